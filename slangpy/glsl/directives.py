"""GLSL's own directives: #version, #extension and its pragmas (GLSL 1.20, 3.3)."""

from typing import Final

from slangpy.base.codes import Code
from slangpy.base.log import Log
from slangpy.base.options import FRAGMENT, Options, Source
from slangpy.base.source import NOWHERE, after, join
from slangpy.base.text import nearest
from slangpy.glsl.dialects import DIALECTS, EXTENSIONS
from slangpy.glsl.sections import cite
from slangpy.preprocessor.directives import Preprocessor
from slangpy.preprocessor.macros import Macro
from slangpy.preprocessor.tokens import INTEGER, LEFT_BRACE, NAME, RIGHT_BRACE, Token, spell

_BEHAVIORS: Final = ("require", "enable", "warn", "disable")
_KNOWN_PRAGMAS: Final = ("optimize(on)", "optimize(off)", "debug(on)", "debug(off)")


class GlslPreprocessor(Preprocessor):
    def __init__(self, source: Source, stage: str, options: Options, log: Log) -> None:
        super().__init__(source, options, log, True)
        self.stage = stage
        self.dialect = DIALECTS[100 if options.webgl else options.std]
        self.has_version = False
        # The behaviour of each extension that is not disabled.
        self.extensions: dict[str, str] = {}
        self.optimize = True
        self.all_invariant = False
        self._braces = 0
        self._tokens_counted = 0

    def begin(self) -> None:
        if self.next_directive_is("version"):
            tokens = self.take_line()
            self._read_version(tokens[1], tokens[2:])
        dialect = self.dialect
        self.log.cite = lambda code: cite(dialect, code)
        self.undefined_names_are_zero = not dialect.is_es
        self.line_offset = 0 if dialect.is_es else 1
        self._predefine("__VERSION__", dialect.version)
        if dialect.is_es:
            self._predefine("GL_ES", 1)
            self._predefine("GL_FRAGMENT_PRECISION_HIGH", 1)
        for name, extension in EXTENSIONS.items():
            if extension.is_es == dialect.is_es:
                self._predefine(name, 1)
                if extension.on_by_default:
                    self.extensions[name] = "enable"

    def _predefine(self, name: str, value: int) -> None:
        body = [Token(INTEGER, self.pool.intern(str(value)), NOWHERE, False)]
        self.add_macro(Macro(self.pool.intern(name), NOWHERE, None, body))

    def _read_version(self, directive: Token, line: list[Token]) -> None:
        if not line or line[0].kind != INTEGER:
            span = line[0].span if line else after(directive.span)
            help = "write #version 110, #version 120 or #version 100"
            self.log.fatal(Code.BAD_DIRECTIVE, span, "#version needs a whole number", help)
        if line[0].text not in ("110", "120", "100"):
            self.log.fatal(
                Code.UNSUPPORTED_VERSION,
                join(line[0].span, line[-1].span),
                f"GLSL version {line[0].text} is not supported",
                "the versions are 110, 120 and 100 (ES); --skip-unsupported passes over others",
            )
        self.dialect = DIALECTS[int(line[0].text)]
        self.has_version = True
        self.expect_nothing(directive, line[1:])
        if self.options.webgl and not self.dialect.is_es:
            help = "write #version 100, or leave the line out"
            self.log.fatal(Code.UNAVAILABLE, line[0].span, "WebGL takes only GLSL ES 1.00", help)

    def other_directive(self, name: Token, line: list[Token]) -> None:
        if name.text == "extension":
            self._read_extension(name, line)
        elif name.text == "version":
            message = "#version must come before everything but comments"
            help = "keep only the first" if self.has_version else "move it to the top of the file"
            self.log.fatal(Code.MISPLACED_DIRECTIVE, name.span, message, help)
        else:
            super().other_directive(name, line)

    def _read_extension(self, directive: Token, line: list[Token]) -> None:
        if len(line) < 3 or line[0].kind != NAME or line[1].text != ":":
            span = join(directive.span, (line or [directive])[-1].span)
            self.log.error(Code.BAD_DIRECTIVE, span, "expected #extension NAME : BEHAVIOR")
            return
        self.expect_nothing(directive, line[3:])
        if self.output:
            message = "#extension must come before any code"
            report = self.log.error(Code.MISPLACED_DIRECTIVE, directive.span, message)
            report.note("the code starts here", self.output[0].span)
            report.help("move it up, to just after #version; some drivers refuse it here")

        name = line[0].text
        behavior = line[2].text
        known = [key for key, value in EXTENSIONS.items() if value.is_es == self.dialect.is_es]
        allowed = _BEHAVIORS[2:] if name == "all" else _BEHAVIORS
        if behavior not in allowed:
            message = f"the behavior of '{name}' must be one of: {', '.join(allowed)}"
            self.log.error(Code.BAD_DIRECTIVE, line[2].span, message)
        elif name != "all" and name not in known:
            message = f"the extension '{name}' is not supported in {self.dialect.name}"
            if behavior == "require":
                report = self.log.error(Code.UNSUPPORTED_EXTENSION, line[0].span, message)
            else:
                report = self.log.warning(Code.UNKNOWN_EXTENSION, line[0].span, message)
            near = nearest(name[7:], [other[7:] for other in known])
            for other in known:
                if other[7:] == near or other == f"GL_{name}":
                    report.help(f"did you mean '{other}'?")
        else:
            for affected in known if name == "all" else [name]:
                self.extensions[affected] = behavior
                if behavior == "disable":
                    del self.extensions[affected]

    def pragma(self, line: list[Token]) -> None:
        text = "".join([token.text for token in line])
        if text in _KNOWN_PRAGMAS and self._open_braces() > 0:
            message = f"'#pragma {spell(line)}' must stand outside all functions"
            self.log.error(Code.MISPLACED_DIRECTIVE, join(line[0].span, line[-1].span), message)
        elif text == "optimize(off)":
            self.optimize = False
        elif text == "STDGLinvariant(all)" and self.dialect.version != 110:
            if self.stage == FRAGMENT and not self.dialect.is_es:
                message = "'#pragma STDGL invariant(all)' is only for vertex shaders"
                self.log.error(Code.BAD_INVARIANT, join(line[0].span, line[-1].span), message)
            self.all_invariant = True

    def _open_braces(self) -> int:
        for token in self.output[self._tokens_counted :]:
            self._braces += (token.kind == LEFT_BRACE) - (token.kind == RIGHT_BRACE)
        self._tokens_counted = len(self.output)
        return self._braces

    def check_operator(self, operator: Token) -> None:
        if operator.text == "#":
            self.log.error(Code.BAD_MACRO, operator.span, "GLSL has no '#' operator, or strings")
        elif self.dialect.is_es:
            self.log.error(Code.BAD_MACRO, operator.span, f"{self.dialect.name} has no '##'")
        else:
            message = "this GLSL has no '##', though most drivers accept it"
            self.log.warning(Code.NON_PORTABLE, operator.span, message)

    def may_change(self, name: Token) -> bool:
        text = name.text
        is_predefined = text in ("__VERSION__", "__LINE__", "__FILE__")
        if text.startswith("GL_") or (is_predefined and self.dialect.is_es):
            message = f"the macro name '{text}' is reserved for OpenGL"
            self.log.error(Code.BAD_MACRO, name.span, message)
            return False
        if not super().may_change(name):
            return False
        if "__" in text:
            message = "macro names with two underscores in a row are reserved"
            self.log.warning(Code.NON_PORTABLE, name.span, message)
        return True

"""HLSL source to units.

The file is checked once, in HLSL's own types. translator.py then copies from it the plain tree
of each entry point, or of every function if no entry point is needed.
"""

from typing import Final

from slangpy.base.atoms import AtomPool
from slangpy.base.codes import Code
from slangpy.base.log import Log, Stop
from slangpy.base.options import FRAGMENT, VERTEX, Options, Source, stage_of
from slangpy.base.source import NOWHERE, SourceFile, make_span
from slangpy.base.text import either, nearest
from slangpy.hlsl import syntax
from slangpy.hlsl.context import FUNCTION, Context
from slangpy.hlsl.effects import Technique
from slangpy.hlsl.entries import Entry, new_translator, stage_of_profile, uniform_facts
from slangpy.hlsl.externals import check_file
from slangpy.hlsl.library import Intrinsics
from slangpy.hlsl.symbols import Routine, Shader
from slangpy.hlsl.words import Words
from slangpy.parsing import lists
from slangpy.parsing.driver import parse
from slangpy.parsing.recovery import Advisor
from slangpy.parsing.tables import Tables
from slangpy.preprocessor.directives import Preprocessor
from slangpy.preprocessor.macros import Macro
from slangpy.preprocessor.scanner import Scan
from slangpy.preprocessor.tokens import NAME, Token
from slangpy.tree import actions
from slangpy.tree.operations import Operation, Symbol
from slangpy.tree.scopes import Overloads
from slangpy.tree.unit import Unit

TABLES: Final = Tables("hlsl", [lists, actions, syntax])


class HlslPreprocessor(Preprocessor):
    def __init__(self, source: Source, options: Options, log: Log) -> None:
        super().__init__(source, options, log, False)
        # Where in the output the packing changes, first to row_major, then back, and so on.
        self.packing_changes: list[int] = []

    def pragma(self, line: list[Token]) -> None:
        other = "column_major" if len(self.packing_changes) % 2 else "row_major"
        if "".join([token.text for token in line]).lower() == f"pack_matrix({other})":
            self.packing_changes.append(len(self.output))

    def redefined(self, macro: Macro, earlier: Macro) -> None:
        report = self.log.warning(Code.BAD_MACRO, macro.span, f"'{macro.name.text}' is redefined")
        report.note("the earlier definition", earlier.span)


class HlslAdvisor(Advisor):
    def advise(self, tokens: list[Token], position: int, log: Log) -> bool:
        if position == 0 or tokens[position - 1].text.lower() != "asm":
            return False
        message = "a shader in Direct3D's assembly language cannot be compiled"
        log.error(Code.INEXPRESSIBLE, tokens[position - 1].span, message)
        return True


def read_hlsl(source: Source, options: Options, log: Log, need_entry: bool) -> list[Unit]:
    log.cite = None
    errors = log.errors
    preprocessor = HlslPreprocessor(source, options, log)
    tokens = preprocessor.run()
    start = preprocessor.file.base
    context = Context(Unit("", make_span(start, start + 1), preprocessor.pool), INTRINSICS, log)
    changes = [*preprocessor.packing_changes, len(tokens)]
    for first, last in zip(changes[::2], changes[1::2], strict=False):
        context.row_major_spans.update([t.span for t in tokens[first:last] if t.kind == NAME])
    externals = _parse(tokens, context)
    context.is_repaired = log.errors > errors
    techniques = check_file(context, externals)
    if log.errors > errors:
        raise Stop

    stage = stage_of(source, options)
    if need_entry:
        shaders = _choose(context, techniques, options.entry, options.technique, stage)
        units = [Entry(context, s).unit(stage_of_profile(s.profile) or stage) for s in shaders]
    else:
        units = [_whole_file(context, stage)]
    effect: dict[str, object] = {
        "buffers": context.buffers,
        "shaders": [shader.facts for shader in context.shaders],
        "techniques": [technique.facts for technique in techniques],
    }
    for unit in units:
        unit.reflection.update(effect)
    return units


def _parse(tokens: list[Token], context: Context) -> list[Operation]:
    classified = Words(context.unit.pool, TABLES.terminals).classify(tokens)
    externals: list[Operation] = parse(TABLES, classified, context.log, HlslAdvisor())
    return externals


def _whole_file(context: Context, stage: str) -> Unit:
    """A file holds the functions of both stages, so they are translated for neither."""
    translator = new_translator(context, "")
    for variable in context.variables:
        if not variable.type.has_sampler:
            translator.copies.of(variable)
    for function in context.routines:
        translator.function(function)
    translator.finish(None)
    translator.unit.stage = stage or FRAGMENT
    translator.unit.reflection = {"uniforms": uniform_facts(context.variables)}
    return translator.unit


def _choose(
    context: Context, techniques: list[Technique], entry: str | None, wanted: str | None, stage: str
) -> list[Shader]:
    """The entry points to compile."""
    log = context.log
    start = context.unit.start
    shaders = context.shaders
    entries = (entry or "main").split(",")
    if wanted is not None:
        named = [technique for technique in techniques if technique.name == wanted]
        if not named:
            names = [f"'{technique.name}'" for technique in techniques[:10]]
            help = f"choose {either(names)}" if names else "the file has no techniques"
            log.fatal(Code.BAD_EFFECT, start, f"there is no technique named '{wanted}'", help)
        shaders = list(dict.fromkeys(named[0].shaders))
        shaders = [shader for shader in shaders if not entry or shader.function.name in entries]
    elif entry or not shaders:
        # Files that are linked share one list of entry points, and each takes those that it has.
        defined = [name for name in entries if context.find(name, FUNCTION) is not None]
        others = [routine.name for routine in context.routines if routine.name not in entries]
        for name in [name for name in entries if defined and name not in defined]:
            near = nearest(name, others)
            if near is not None:
                report = log.warning(
                    Code.MISSING_MAIN, start, f"there is no function '{name}' here"
                )
                report.help(f"did you mean '{near}'?")
        shaders = [_entry_named(context, name, stage) for name in defined or entries]
    shaders = [
        s for s in shaders if not (stage and s.profile) or stage_of_profile(s.profile) == stage
    ]
    if not shaders:
        log.fatal(Code.MISSING_MAIN, start, "the effect has no shader of the kind asked for")
    for shader in shaders:
        kind = stage_of_profile(shader.profile)
        if kind not in ("", VERTEX, FRAGMENT):
            message = (
                f"the {kind} shader '{shader.function.name}' cannot be compiled for this machine"
            )
            help = "pick the others with --technique, --stage or --entry"
            log.fatal(Code.INEXPRESSIBLE, shader.span, message, help)
    return shaders


def _entry_named(context: Context, name: str, stage: str) -> Shader:
    """Of overloads, the last that has a body."""
    symbol = context.find(name, FUNCTION)
    for function in reversed(symbol.functions if isinstance(symbol, Overloads) else []):
        if isinstance(function, Routine) and function.body is not None and not function.is_method:
            profiles = [shader.profile for shader in context.shaders if shader.function is function]
            return Shader(function, profiles[0] if profiles and not stage else "", function.span)
    defined = [function.name for function in context.routines if function.body is not None]
    near = nearest(name, defined)
    help = "define it, or name another with --entry"
    if near or defined:
        listed = either([f"'{word}'" for word in ([near] if near else defined[-6:])])
        help = f"name one with --entry, such as {listed}"
    context.log.fatal(Code.MISSING_MAIN, context.unit.start, f"there is no function '{name}'", help)


def _read_intrinsic(text: str) -> Symbol:
    log = Log(Options())
    file = SourceFile("<built-in>", text)
    log.sources.add(file)
    context = Context(Unit("", NOWHERE, AtomPool()), INTRINSICS, log)
    context.in_library = True
    check_file(context, _parse(Scan(file, context.unit.pool, log).tokens, context))
    assert not log.reports, (log.reports[0].message, text)
    return context.routines[0]


INTRINSICS: Final = Intrinsics(_read_intrinsic)

"""What to tell someone who wrote another version of GLSL, or another language."""

from typing import Final

from slangpy.base.codes import Code
from slangpy.base.log import Log
from slangpy.base.source import join
from slangpy.glsl.dialects import DIALECTS, EXTENSIONS, PRECISIONS, RESERVED, Dialect
from slangpy.parsing.recovery import Advisor
from slangpy.preprocessor.tokens import (
    INTEGER,
    LEFT_BRACE,
    LEFT_BRACKET,
    LEFT_PAREN,
    NAME,
    RIGHT_BRACKET,
    RIGHT_PAREN,
    STRING,
    Token,
)
from slangpy.tree.types import NAMED_TYPES

NEEDS_120: Final = "start the file with #version 120"
PRECISION_HELP: Final = "for an ES shader write #version 100; for both, put it under #ifdef GL_ES"

_LATER: Final = "it came with a later GLSL"
_FOREIGN_WORDS: Final = {
    "texture": f"{_LATER}; use texture2D, textureCube or their like",
    "textureLod": f"{_LATER}; use texture2DLod",
    "textureProj": f"{_LATER}; use texture2DProj",
    "round": f"{_LATER}; use floor(x + 0.5)",
    "trunc": f"{_LATER}; use sign(x) * floor(abs(x))",
    "switch": f"{_LATER}; use if and else",
    **dict.fromkeys(("uint", "uvec2", "uvec3", "uvec4"), f"{_LATER}; use int or ivec"),
    **dict.fromkeys(("texelFetch", "textureSize", "inverse", "determinant", "isnan"), _LATER),
    **dict.fromkeys(("flat", "smooth", "noperspective", "gl_VertexID", "gl_InstanceID"), _LATER),
    **dict.fromkeys(("sinh", "cosh", "tanh", "modf", "layout"), _LATER),
    **{f"{word}{n}": f"GLSL calls it vec{n}" for word in ("float", "half") for n in (2, 3, 4)},
    **{f"float{n}x{n}": f"GLSL calls it mat{n}" for n in (2, 3, 4)},
    **dict.fromkeys(("double", "half", "fixed"), "use float"),
    **dict.fromkeys(("long", "short", "unsigned"), "use int"),
    "lerp": "GLSL calls it mix",
    "frac": "GLSL calls it fract",
    "fmod": "GLSL has mod, which rounds down",
    "rsqrt": "GLSL calls it inversesqrt",
    "atan2": "GLSL calls it atan",
    "saturate": "use clamp(x, 0.0, 1.0)",
    "mul": "use the operator *",
    "tex2D": "GLSL calls it texture2D",
    "ddx": "GLSL calls it dFdx",
    "ddy": "GLSL calls it dFdy",
}


def extension_help(name: str) -> str:
    return f"add '#extension {name} : enable' before any code"


def help_for_word(word: str, dialect: Dialect) -> str | None:
    """How to get a keyword that this dialect lacks, or what to write for a foreign word."""
    for name, extension in EXTENSIONS.items():
        if word in extension.keywords and extension.is_es == dialect.is_es and word != "layout":
            return extension_help(name)
    if word in PRECISIONS or word == "precision":
        return PRECISION_HELP
    if dialect.version == 110 and DIALECTS[120].keywords.get(word, RESERVED) != RESERVED:
        return NEEDS_120
    return _FOREIGN_WORDS.get(word)


class GlslAdvisor(Advisor):
    def __init__(self, dialect: Dialect) -> None:
        self._dialect = dialect

    def advise(self, tokens: list[Token], position: int, log: Log) -> bool:
        token = tokens[position]
        before = tokens[max(position - 1, 0)]
        for earlier in tokens[max(position - 3, 0) : position]:
            if earlier.atom.lost and earlier.text in self._dialect.keywords:
                return True  # a reserved word, which has been reported
            # A qualifier of another version reads as a type, and the error comes after it.
            help = None if earlier.atom.keyword else help_for_word(earlier.text, self._dialect)
            if help and earlier.kind == NAME and _is_qualifier(earlier.text):
                message = f"{self._dialect.name} has no '{earlier.text}'"
                log.error(Code.UNAVAILABLE, earlier.span, message).help(help)
                return True

        if token.kind == STRING:
            log.error(Code.INVALID_CHARACTER, token.span, "GLSL has no strings")
        elif token.kind == LEFT_BRACKET and before.kind == RIGHT_BRACKET:
            log.error(Code.BAD_TYPE, token.span, "an array cannot hold arrays")
        elif token.kind == LEFT_BRACE and before.text == "=":
            report = log.error(Code.SYNTAX, token.span, "this GLSL has no { } initialisers")
            report.help("use a constructor, such as vec2(1.0, 2.0) or float[](1.0, 2.0)")
        elif token.kind == RIGHT_PAREN and _is_cast(tokens, position):
            span = join(tokens[position - 2].span, token.span)
            log.error(Code.SYNTAX, span, "GLSL has no casts").help(f"write {before.text}(value)")
        elif token.text == "=" and before.kind == NAME and tokens[position + 1].kind == INTEGER:
            return self._advise_layout(tokens[max(position - 3, 0)], log)
        else:
            return False
        return True

    def _advise_layout(self, word: Token, log: Log) -> bool:
        if word.text == "layout":
            message = f"{self._dialect.name} has no layout locations"
            log.error(Code.UNAVAILABLE, word.span, message).help("use glBindAttribLocation")
        return word.text == "layout"


def _is_qualifier(word: str) -> bool:
    return word in PRECISIONS or word in (
        "precision",
        "invariant",
        "centroid",
        "flat",
        "smooth",
        "noperspective",
        "layout",
    )


def _is_cast(tokens: list[Token], closing: int) -> bool:
    return tokens[closing - 1].text in NAMED_TYPES and tokens[closing - 2].kind == LEFT_PAREN

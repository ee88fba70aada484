"""Macro definitions."""

from slangpy.base.atoms import Atom
from slangpy.base.codes import Code
from slangpy.base.log import Log
from slangpy.base.source import Span, after
from slangpy.preprocessor.tokens import COMMA, LEFT_PAREN, NAME, PASTE, RIGHT_PAREN, Token, spell


class Macro:
    def __init__(
        self, name: Atom, span: Span, parameters: dict[Atom, int] | None, body: list[Token]
    ) -> None:
        self.name = name
        self.span = span
        self.parameters = parameters  # each one's position; None for a macro without parentheses
        self.body = body
        self.body_spans = [token.span for token in body]
        self.expanding = False

    def is_same_as(self, other: "Macro") -> bool:
        return self.parameters == other.parameters and spell(self.body) == spell(other.body)


def parse_definition(line: list[Token], log: Log) -> Macro | None:
    """The macro that the tokens after #define describe. The first is known to be a name."""
    parameters: dict[Atom, int] | None = None
    position = 1
    if len(line) > 1 and line[1].kind == LEFT_PAREN and not line[1].spaced:
        parameters = {}
        position = _parse_parameters(line, parameters, log)
        if position == 0:
            return None
    body = line[position:]
    for token in body[:1] + body[-1:]:
        if token.kind == PASTE:
            log.error(Code.BAD_MACRO, token.span, "'##' needs a token on each side")
            return None
    return Macro(line[0].atom, line[0].span, parameters, body)


def _parse_parameters(line: list[Token], parameters: dict[Atom, int], log: Log) -> int:
    """The position after the closing parenthesis, or 0 for a malformed list."""
    if len(line) > 2 and line[2].kind == RIGHT_PAREN:
        return 3
    position = 2
    while position + 1 < len(line):
        name, separator = line[position], line[position + 1]
        if name.kind != NAME:
            log.error(Code.BAD_MACRO, name.span, f"expected a parameter's name, not '{name.text}'")
            return 0
        if name.atom in parameters:
            log.error(Code.BAD_MACRO, name.span, f"two parameters are named '{name.text}'")
            return 0
        parameters[name.atom] = len(parameters)
        position += 2
        if separator.kind == RIGHT_PAREN:
            return position
        if separator.kind != COMMA:
            log.error(Code.BAD_MACRO, separator.span, "expected ',' or ')' after a parameter")
            return 0
    log.error(Code.BAD_MACRO, after(line[-1].span), "expected ')' to close the macro's parameters")
    return 0

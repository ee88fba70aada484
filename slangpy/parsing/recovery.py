"""What the parser does at a syntax error: say what is wrong, and find a way to go on.

First it tries small repairs: put in one missing mark, or leave out the token. A repair is
believed if the tables then accept the next several tokens. Failing that, the statement or
declaration at hand is dropped whole. The names in dropped text are marked as lost, so that their
later uses are not reported as undeclared.
"""

from typing import Any, Final

from slangpy.base.atoms import Atom
from slangpy.base.codes import Code
from slangpy.base.log import Log, Report, Stop
from slangpy.base.source import after
from slangpy.base.text import either
from slangpy.parsing.tables import State, Tables
from slangpy.preprocessor.tokens import (
    COMMA,
    END,
    INTEGER,
    INVALID,
    LEFT_BRACE,
    LEFT_PAREN,
    NAME,
    RIGHT_BRACE,
    RIGHT_BRACKET,
    RIGHT_PAREN,
    SEMICOLON,
    STRING,
    TERMINALS,
    Token,
)

_INSERTIONS: Final = [SEMICOLON, RIGHT_PAREN, RIGHT_BRACKET, COMMA, LEFT_PAREN]
_PROOF_LENGTH: Final = 8


def kind_of(token: Token) -> int:
    return token.atom.keyword or token.kind


class Advisor:
    """A language's knowledge of the mistakes that its users make."""

    def advise(self, tokens: list[Token], position: int, log: Log) -> bool:
        """Report the syntax error at a position in better words, if there are any."""
        return False


class Recovery:
    """A grammar must call its lists of statements and of top-level declarations `statements`
    and `externals`, and let them be empty: those are the places where parsing can resume."""

    def __init__(self, tables: Tables, tokens: list[Token], log: Log, advisor: Advisor) -> None:
        self._tables = tables
        self._tokens = tokens
        self._log = log
        self._advisor = advisor
        self._states: list[State] = []
        self._quiet_until = -1

    def recover(
        self, states: list[State], values: list[Any], top: int, position: int
    ) -> tuple[int, int]:
        """The top of the stack and the position in the tokens to go on from."""
        self._states = states[: top + 1]
        tokens = self._tokens
        token = tokens[position]
        known = position <= self._quiet_until or token.kind == INVALID
        if not known and not self._advisor.advise(tokens, position, self._log):
            if position > 0 and self._insert_missing(position):
                return top, position - 1
            self._report(position, [v for v in values[: top + 1] if isinstance(v, Token)])
            if token.kind in (COMMA, RIGHT_PAREN, RIGHT_BRACKET) and self._proves([], position + 1):
                return top, position + 1
        if token.kind == END:
            raise Stop
        return self._drop_statement(values, top, position)

    def _insert_missing(self, position: int) -> bool:
        previous = self._tokens[position - 1]
        for kind in _INSERTIONS:
            # Between two words on one line, a missing operator or a wrong word is more likely.
            unlikely = kind == SEMICOLON and self._runs_on(position)
            if not unlikely and self._proves([kind], position):
                mark = TERMINALS[kind]
                message = f"expected '{mark}' after '{previous.text}'"
                self._log.error(Code.SYNTAX, after(previous.span), message).help(f"add '{mark}'")
                # The token before is consumed, so the mark can take its place.
                self._tokens[position - 1] = Token(kind, Atom(mark, -1), previous.span, False)
                return True
        return False

    def _runs_on(self, position: int) -> bool:
        token = self._tokens[position]
        return (
            not token.starts_line
            and kind_of(token) <= STRING
            and self._tokens[position + 1].text != "="
            and self._log.sources.is_plain(token.span)
        )

    def _proves(self, inserted: list[int], position: int) -> bool:
        upcoming = self._tokens[position : position + _PROOF_LENGTH]
        kinds = inserted + [kind_of(token) for token in upcoming]
        if SEMICOLON in kinds[1:]:
            # Another mistake may follow soon, so the end of the statement is proof enough.
            del kinds[kinds.index(SEMICOLON, 1) + 1 :]
        return self._accepts(kinds)

    def _accepts(self, kinds: list[int]) -> bool:
        stack = self._states.copy()
        for kind in kinds:
            while True:
                target = stack[-1].shifts[kind]
                if target is not None:
                    stack.append(target)
                    break
                rule = stack[-1].reductions[kind]
                if rule is None:
                    return kind == END and stack[-1].accepts
                del stack[len(stack) - rule.length :]
                stack.append(stack[-1].gotos[rule.symbol])
        return True

    def _report(self, position: int, open_tokens: list[Token]) -> Report:
        token = self._tokens[position]
        if token.kind == END:
            span = after(self._tokens[position - 1].span)
            braces = [other for other in open_tokens if other.kind == LEFT_BRACE]
            if braces and self._accepts([RIGHT_BRACE]):
                report = self._log.error(
                    Code.SYNTAX, span, "expected '}' before the end of the file"
                )
                return report.note("this '{' is never closed", braces[-1].span)
            return self._log.error(Code.SYNTAX, span, f"{self._expected()}, but the file ends")
        found = f"the keyword '{token.text}'" if token.atom.keyword else f"'{token.text}'"
        report = self._log.error(Code.SYNTAX, token.span, f"{self._expected()}, not {found}")
        if token.atom.keyword and self._proves([NAME], position + 1):
            report.help("a keyword cannot be a name; choose another")
        elif token.kind == RIGHT_BRACE and self._accepts([END]):
            report.help("it closes nothing; look above for a missing '{' or an early '}'")
        elif token.kind == LEFT_BRACE and position and self._accepts([SEMICOLON]):
            report.help("if a function starts here, the one before it lacks a '}'")
        return report

    def _expected(self) -> str:
        if self._accepts([END]):
            return "expected a declaration"
        if self._accepts([SEMICOLON, SEMICOLON]) and self._accepts([INTEGER, SEMICOLON]):
            is_list = self._resumes(len(self._states) - 1) or self._accepts([RIGHT_BRACE])
            return "expected a statement" if is_list else "expected an expression"
        if self._accepts([INTEGER]):
            return "expected an expression"
        marks = [SEMICOLON, RIGHT_PAREN, RIGHT_BRACKET, TERMINALS.index(":"), COMMA, LEFT_BRACE]
        wanted = [f"'{TERMINALS[kind]}'" for kind in marks if self._accepts([kind])]
        if self._accepts([TERMINALS.index("*")]):
            return f"expected {either([*wanted[:1], 'an operator'])}"
        if self._accepts([NAME]):
            return "expected a type" if self._accepts([NAME, NAME]) else "expected a name"
        others = [
            f"'{name.lower()}'"
            for kind, name in enumerate(self._tables.terminals)
            if not wanted and self._accepts([kind])
        ]
        return f"expected {either((wanted or others)[:4])}"

    def _resumes(self, index: int) -> bool:
        """Whether the state at an index of the stack follows a list of statements or externals."""
        symbols = self._tables.symbols
        return index > 0 and any(
            [
                self._states[index - 1].gotos[symbols.index(name)] is self._states[index]
                for name in ("statements", "externals")
            ]
        )

    def _drop_statement(self, values: list[Any], top: int, position: int) -> tuple[int, int]:
        tokens = self._tokens
        first = position
        while first > 0 and tokens[first - 1].kind not in (SEMICOLON, LEFT_BRACE, RIGHT_BRACE):
            first -= 1
        # The statement before may still be waiting for a token to reduce it: an empty one will do.
        between_statements = first == position and self._accepts([SEMICOLON, SEMICOLON])
        open_braces = 0
        while not between_statements and top > 0 and not self._resumes(top):
            dropped = values[top]
            if isinstance(dropped, Token):
                open_braces += (dropped.kind == LEFT_BRACE) - (dropped.kind == RIGHT_BRACE)
            top -= 1
        end = self._end_of_statement(position, open_braces)
        for token in tokens[first:end]:
            if token.kind == NAME:
                token.atom.lost = True
        self._quiet_until = end
        if not between_statements:
            return top, end
        end = max(end, position + 1)
        tokens[end - 1] = Token(SEMICOLON, Atom(";", -1), tokens[end - 1].span, False)
        return top, end - 1

    def _end_of_statement(self, position: int, open_braces: int) -> int:
        """The position after the ';' or the block that ends the statement holding an error."""
        tokens = self._tokens
        in_header = self._is_in_for_header(position)
        while tokens[position].kind != END:
            kind = tokens[position].kind
            if kind == RIGHT_BRACE and open_braces == 0 and self._is_in_block():
                break
            open_braces += (kind == LEFT_BRACE) - (kind == RIGHT_BRACE)
            in_header = in_header and kind != RIGHT_PAREN
            position += 1
            ended = kind == RIGHT_BRACE or (kind == SEMICOLON and not in_header)
            if ended and open_braces <= 0 and tokens[position].text != "else":
                break
        return position

    def _is_in_for_header(self, position: int) -> bool:
        depth = 0
        for index in range(position - 1, max(position - 200, 0), -1):
            kind = self._tokens[index].kind
            depth += (kind == RIGHT_PAREN) - (kind == LEFT_PAREN)
            if depth < 0 and self._tokens[index - 1].text == "for":
                return True
            if kind in (LEFT_BRACE, RIGHT_BRACE):
                break
        return False

    def _is_in_block(self) -> bool:
        return any([self._resumes(index) for index in range(2, len(self._states))])

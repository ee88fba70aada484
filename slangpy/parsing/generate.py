"""Builds parse tables from a SLY grammar. Only a build, or a changed grammar, needs this.

A grammar is a subclass of `Grammar`. Each action is one line, in one of these forms:

    return p[1]
    return None
    return self.build.binary(p[0], p[1], p[2])      # arguments are p[n] or None

`self.build` holds the language's tree-building functions. Running each action once, on
placeholders, shows which function it calls with which symbols. The tables record just that, so
the driver calls native code directly and a compile never imports SLY or the grammar.
"""

import marshal
from collections.abc import Callable
from typing import Any

import sly

from slangpy.preprocessor.tokens import TERMINALS


class GrammarError(Exception):
    pass


class _StrictLog:
    """SLY only warns of conflicts and unused rules."""

    def warning(self, message: str, *arguments: object) -> None:
        raise GrammarError(message % arguments)

    error = warning


class Grammar(sly.Parser):  # type: ignore[misc]
    log = _StrictLog()
    track_positions = False

    @classmethod
    def _build(cls, definitions: object) -> None:
        if cls is not globals().get("Grammar", cls):
            super()._build(definitions)

    def __init__(self, build: object) -> None:
        self.build = build


class _Recorder:
    def __getattr__(self, function: str) -> Callable[..., tuple[str, list[int]]]:
        return lambda *symbols: (function, [-1 if index is None else index for index in symbols])


def _trace(production: Any, grammar: Grammar) -> tuple[str, list[int]]:
    """The function that an action calls ('' for none), and its arguments' places (-1 for None)."""
    result = production.func(grammar, list(range(production.len)))
    if isinstance(result, tuple):
        return result
    return "", [-1 if result is None else result]


def generate_tables(grammar: type[Grammar], fingerprint: int) -> bytes:
    productions = grammar._grammar.Productions
    table = grammar._lrtable
    terminals = TERMINALS + sorted(set(grammar.tokens) - set(TERMINALS))
    kinds = {name: kind for kind, name in enumerate(terminals)}
    symbols = {name: index for index, name in enumerate(sorted(grammar._grammar.Nonterminals))}
    tracer = grammar(_Recorder())
    rules = [(symbols[rule.name], rule.len, *_trace(rule, tracer)) for rule in productions[1:]]

    states = []
    for state in range(len(table.lr_action)):
        moves = {kinds[name]: move for name, move in table.lr_action[state].items()}
        gotos = {symbols[name]: target for name, target in table.lr_goto[state].items()}
        # Pairs are laid end to end, since flat lists load fastest.
        states.append(
            [
                [number for pair in pairs.items() if pair[1] is not None for number in pair]
                for pairs in (moves, gotos)
            ]
        )
    return marshal.dumps((fingerprint, terminals, list(symbols), rules, states))

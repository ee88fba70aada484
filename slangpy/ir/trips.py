"""How many times a loop goes round, where it counts from one known number to another."""

from collections.abc import Callable
from typing import Final

from slangpy.base.floats import float32
from slangpy.ir.summary import Summaries
from slangpy.tree import primitives as p
from slangpy.tree.operations import Kind, Operation, Variable
from slangpy.tree.types import FLOAT

MOST_TRIPS: Final = 1024
_STEPS: Final = [Kind.UPDATE, Kind.POST_UPDATE, Kind.ASSIGN]


class Count:
    """`counter` goes round `trips` times, unless the loop is left sooner."""

    def __init__(self, counter: Variable, trips: int) -> None:
        self.counter = counter
        self.trips = trips


def body_and_step(
    loop: Operation, summaries: Summaries
) -> tuple[list[Operation], Operation | None]:
    """A loop without a step of its own may end in one: `while (i < 4) { ...; i++; }`."""
    body = loop.children[3 if loop.kind is Kind.FOR else 0]
    statements = body.children if body.kind is Kind.BLOCK else [body]
    if loop.kind is Kind.FOR and (
        loop.children[2].kind is not Kind.BLOCK or loop.children[2].children
    ):
        return statements, loop.children[2]
    if statements and statements[-1].kind in _STEPS and not summaries.of(body).continues:
        return statements[:-1], statements[-1]
    return statements, None


def count_trips(
    loop: Operation, summaries: Summaries, known: Callable[[Operation], float | None]
) -> Count | None:
    """`known` gives the present value of an expression without effects, if that is constant."""
    statements, step = body_and_step(loop, summaries)
    if loop.kind is not Kind.FOR or step is None:
        return None
    condition = loop.children[1]
    test = p.NOT_EQUAL if condition.kind is Kind.NOT_EQUAL else condition.primitive
    if test is None or not test.is_test or len(condition.children) != 2:
        return None
    if step.kind is not Kind.UPDATE and step.kind is not Kind.POST_UPDATE:
        return None

    target, amount = step.children
    counter = target.variable
    left, bound = condition.children
    if left.kind is Kind.CONSTRUCT and left.type is FLOAT:
        left = left.children[0]
    if counter is None or counter.is_global or left.variable is not counter:
        return None
    if any([counter in summaries.of(statement).written for statement in statements]):
        return None
    written = summaries.of(loop).written
    if target.type.size > 1 or not (_is_steady(bound, written) and _is_steady(amount, written)):
        return None

    value, limit, change = known(target), known(bound), known(amount)
    advance = step.primitive.fold if step.primitive is not None else None
    if value is None or limit is None or change is None or advance is None or test.fold is None:
        return None
    for trips in range(MOST_TRIPS + 1):
        if test.fold(value, limit, limit) == 0.0:
            return Count(counter, trips)
        value = float32(advance(value, change, change))
    return None


def _is_steady(operation: Operation, written: dict[Variable, None]) -> bool:
    """Whether an expression has no effects, and the same value in every round."""
    if operation.is_constant:
        return True
    variable = operation.variable
    if variable is not None:
        # Another unit's name for a global would not be among the written.
        return not any([other.name == variable.name for other in written])
    if operation.kind not in (Kind.PRIMITIVE, Kind.CONSTRUCT, Kind.SWIZZLE, Kind.FIELD):
        return False
    return all([_is_steady(child, written) for child in operation.children])

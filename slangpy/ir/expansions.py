"""The primitives that the machine has no opcode for, in terms of those that it has."""

import math
from typing import Final

from slangpy.base.floats import float32
from slangpy.ir.builder import Builder, Rewrite
from slangpy.ir.nodes import Lanes, all_equal, made_by, operand_of
from slangpy.tree import primitives as p

# Lifts a quotient clear of the rounding of RCP and MUL, without carrying it to the next whole
# number while the dividend is below 2^19. GLSL promises 17 bits.
_QUOTIENT_LIFT: Final = 1.0 + 2.0**-20


def are_powers_of_two(lanes: Lanes) -> bool:
    """Whether they are constants that multiply and divide without rounding."""
    return all([lane.is_constant and abs(math.frexp(lane.value)[0]) == 0.5 for lane in lanes])


def _quotient(build: Builder, a: Lanes, b: Lanes, _: Lanes) -> Lanes:
    if all_equal(b, 1.0):
        return a
    scale = build.apply(p.RCP, b)
    if not are_powers_of_two(b):
        scale = build.apply(p.MULTIPLY, scale, build.number(_QUOTIENT_LIFT))
    return build.apply(p.TRUNC, build.apply(p.MULTIPLY, a, scale))


def _mod(build: Builder, x: Lanes, y: Lanes, _: Lanes) -> Lanes:
    if all_equal(y, 1.0):
        return build.apply(p.FRACT, x)
    reciprocal = build.apply(p.RCP, y)
    # No rule may touch this product, since the reasoning below is about its rounding.
    whole = build.apply(p.FLOOR, build.emit(p.MULTIPLY, x, reciprocal, reciprocal))
    rest = build.apply(p.SUBTRACT, x, build.apply(p.MULTIPLY, whole, y))
    if all([lane.is_constant and _divides_exactly(lane.value) for lane in y]):
        return rest
    # A multiple of y, times the rounded 1/y, can fall just short, and leave y where 0 is due.
    in_range = build.apply(p.LESS, build.apply(p.ABS, rest), build.apply(p.ABS, y))
    return build.apply(p.MULTIPLY, rest, in_range)


def _divides_exactly(divisor: float) -> bool:
    """Whether every multiple of it, times its rounded reciprocal, rounds to the right number."""
    if divisor == 0.0 or not math.isfinite(divisor):
        return True
    return abs(float32(1.0 / divisor) * divisor - 1.0) <= 2.0**-25


def negative_where(build: Builder, condition: Lanes) -> Lanes:
    """Lanes that are below zero just where a bool is true: what CMP and KIL test."""
    if build.settings.optimize:
        if made_by(condition, p.LESS):
            if all_equal(operand_of(condition, 1), 0.0):
                return operand_of(condition, 0)
            if all_equal(operand_of(condition, 0), 0.0):
                return build.apply(p.NEGATE, operand_of(condition, 1))
        elif made_by(condition, p.NOT_EQUAL) and all_equal(operand_of(condition, 1), 0.0):
            return build.apply(p.NEGATE, build.apply(p.ABS, operand_of(condition, 0)))
    return build.apply(p.NEGATE, condition)


def _select(build: Builder, condition: Lanes, then: Lanes, otherwise: Lanes) -> Lanes:
    return build.apply(p.IF_NEGATIVE, negative_where(build, condition), then, otherwise)


EXPANSIONS: Final[dict[p.Primitive, Rewrite]] = {
    p.SUBTRACT: lambda build, a, b, _: build.apply(p.ADD, a, build.apply(p.NEGATE, b)),
    p.DIVIDE: lambda build, a, b, _: build.apply(p.MULTIPLY, a, build.apply(p.RCP, b)),
    p.QUOTIENT: _quotient,
    p.MOD: _mod,
    # Unlike x * RSQ(x), this is right at 0.
    p.SQRT: lambda build, a, _, __: build.apply(p.RCP, build.apply(p.RSQ, a)),
    p.GREATER: lambda build, a, b, _: build.apply(p.LESS, b, a),
    p.LESS_EQUAL: lambda build, a, b, _: build.apply(p.GREATER_EQUAL, b, a),
    p.NOT: lambda build, a, _, __: build.apply(p.EQUAL, a, [build.module.zero]),
    p.SELECT: _select,
}

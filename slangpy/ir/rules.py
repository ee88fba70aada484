"""The algebraic rules, tried in order as each componentwise node is about to be made.

A rule gets operands of one length, each all constant or not at all, with the constant of a
commutative primitive on the right. It gives the replacement, or None. An exact rule keeps every
finite result; an inexact one may round differently, and is left out when an output is invariant.
GLSL 1.20 leaves infinities and NaN undefined (4.1.4), so no rule promises to keep them.
"""

from typing import Final

from slangpy.ir.builder import Builder, Rewrite
from slangpy.ir.expansions import EXPANSIONS, are_powers_of_two
from slangpy.ir.nodes import (
    ABSOLUTE,
    MARKS,
    NEGATED,
    Lane,
    Lanes,
    all_equal,
    are_constant,
    made_by,
    operand_of,
    same_lanes,
)
from slangpy.ir.settings import Settings
from slangpy.tree import primitives as p

_OPPOSITE_TESTS: Final = {
    p.LESS: p.GREATER_EQUAL,
    p.GREATER_EQUAL: p.LESS,
    p.EQUAL: p.NOT_EQUAL,
    p.NOT_EQUAL: p.EQUAL,
}
# Adding and taking away a constant above this is a way to round, which must not be undone.
_ROUNDING_ADDEND: Final = 65536.0
# Two addends are joined only if their sum keeps the smaller to within this part of itself.
_ADDEND_ERROR: Final = 2.0**-12


def _is_bool(lane: Lane, depth: int = 3) -> bool:
    """Whether a lane is certain to be 0 or 1."""
    if lane.is_constant:
        return lane.value in (0.0, 1.0)
    primitive = lane.plain.node.primitive
    if primitive is None or lane.key & NEGATED:
        return False
    if depth > 0 and (primitive is p.MULTIPLY or primitive is p.MAX):
        return all([_is_bool(operand_of([lane], n)[0], depth - 1) for n in (0, 1)])
    return primitive.is_test


def _are_bool(lanes: Lanes) -> bool:
    for lane in lanes:
        if not _is_bool(lane):
            return False
    return True


def _with_constant(build: Builder, lanes: Lanes, primitive: p.Primitive) -> list[Lanes]:
    """[x, c] if the lanes are x + c or x * c, for a constant c; otherwise []."""
    marks = lanes[0].key & NEGATED
    if not made_by(lanes, primitive, marks):
        return []
    variable = operand_of(lanes, 0)
    constant = operand_of(lanes, 1)
    if not are_constant(constant):
        return []
    if marks:
        constant = build.module.all_negated(constant)
        variable = build.module.all_negated(variable) if primitive is p.ADD else variable
    return [variable, constant]


def _add(build: Builder, a: Lanes, b: Lanes, _: Lanes) -> Lanes | None:
    """x + 0 = x;  x - x = 0"""
    if all_equal(b, 0.0):
        return a
    if a[0].opposite is b[0] and same_lanes(build.module.all_negated(a), b):
        return [build.module.zero] * len(a)
    return None


def _add_constants(build: Builder, a: Lanes, b: Lanes, _: Lanes) -> Lanes | None:
    """(x + c) + d = x + (c + d)"""
    inner = _with_constant(build, a, p.ADD) if b[0].is_constant else []
    if not inner or any([abs(lane.value) > _ROUNDING_ADDEND for lane in inner[1]]):
        return None
    total = build.apply(p.ADD, inner[1], b)
    for n, lane in enumerate(total):
        # In 1 - x + 1e-8, the small term is all that there is when x is 1.
        c, d = inner[1][n].value, b[n].value
        small, large = (c, d) if abs(c) < abs(d) else (d, c)
        if abs(lane.value - large - small) > _ADDEND_ERROR * abs(small):
            return None
    return build.apply(p.ADD, inner[0], total)


def _multiply(build: Builder, a: Lanes, b: Lanes, _: Lanes) -> Lanes | None:
    """x * 1 = x;  x * -1 = -x;  x * 0 = 0;  (x + c) * 2^n = x * 2^n + c * 2^n, which is a MAD"""
    if not b[0].is_constant:
        return None
    if all_equal(b, 1.0):
        return a
    if all_equal(b, -1.0):
        return build.module.all_negated(a)
    if all_equal(b, 0.0):
        return b
    inner = _with_constant(build, a, p.ADD)
    if not inner or not are_powers_of_two(b):
        return None
    scaled = build.apply(p.MULTIPLY, inner[0], b)
    return build.apply(p.ADD, scaled, build.apply(p.MULTIPLY, inner[1], b))


def _multiply_constants(build: Builder, a: Lanes, b: Lanes, _: Lanes) -> Lanes | None:
    """(x * c) * d = x * (c * d)"""
    inner = _with_constant(build, a, p.MULTIPLY) if b[0].is_constant else []
    if not inner:
        return None
    product = build.apply(p.MULTIPLY, inner[1], b)
    # Two steps may be there to get past the range of a float.
    if not all([1e-18 < abs(lane.value) < 1e18 for lane in product]):
        return None
    return build.apply(p.MULTIPLY, inner[0], product)


def _min(build: Builder, a: Lanes, b: Lanes, _: Lanes) -> Lanes | None:
    """min(x, x) = x;  min(max(x, 0), 1) = saturate(x)"""
    if all_equal(b, 1.0) and made_by(a, p.MAX) and all_equal(operand_of(a, 1), 0.0):
        return build.apply(p.SATURATE, operand_of(a, 0))
    return a if same_lanes(a, b) else None


def _max(build: Builder, a: Lanes, b: Lanes, _: Lanes) -> Lanes | None:
    """max(x, x) = x;  max(min(x, 1), 0) = saturate(x);  max(x, 0) = x for x that is not negative"""
    if all_equal(b, 0.0):
        if made_by(a, p.MIN) and all_equal(operand_of(a, 1), 1.0):
            return build.apply(p.SATURATE, operand_of(a, 0))
        is_absolute = all([lane.key & MARKS == ABSOLUTE for lane in a])
        return a if is_absolute or made_by(a, p.SATURATE) or _are_bool(a) else None
    if all_equal(b, 1.0) and _are_bool(a):
        return b
    return a if same_lanes(a, b) else None


def _saturate(build: Builder, a: Lanes, _: Lanes, __: Lanes) -> Lanes | None:
    """What is in [0, 1] stays;  saturate(max(x, 0)) = saturate(x)"""
    if made_by(a, p.SATURATE) or made_by(a, p.FRACT) or _are_bool(a):
        return a
    if made_by(a, p.MAX) and all_equal(operand_of(a, 1), 0.0):
        return build.apply(p.SATURATE, operand_of(a, 0))
    return None


def _already_whole(build: Builder, a: Lanes, _: Lanes, __: Lanes) -> Lanes | None:
    """Rounding a whole number leaves it."""
    for lane in a:
        primitive = lane.plain.node.primitive
        if primitive is not p.FLOOR and primitive is not p.TRUNC and not _is_bool(lane.plain):
            return None
    return a


def _lerp(build: Builder, t: Lanes, a: Lanes, b: Lanes) -> Lanes | None:
    """At t = 0 or 1, an end;  towards 0, a product"""
    if all_equal(t, 1.0):
        return a
    if all_equal(t, 0.0):
        return b
    return build.apply(p.MULTIPLY, t, a) if all_equal(b, 0.0) else None


def _reciprocal(build: Builder, a: Lanes, _: Lanes, __: Lanes) -> Lanes | None:
    """1 / (1 / x) = x;  1 / (c / x) = x / c"""
    if made_by(a, p.RCP):
        return operand_of(a, 0)
    scaled = _with_constant(build, a, p.MULTIPLY)
    if scaled and made_by(scaled[0], p.RCP):
        return build.apply(p.DIVIDE, operand_of(scaled[0], 0), scaled[1])
    return None


def _pow(build: Builder, a: Lanes, b: Lanes, _: Lanes) -> Lanes | None:
    """x^1 = x;  x^2 = x * x;  2^y = exp2(y);  a vector's x^3 and x^4 are shorter as products"""
    if all_equal(b, 1.0):
        return a
    if all_equal(a, 2.0):
        return build.apply(p.EXP2, b)
    if not all_equal(b, 2.0) and not (len(a) > 2 and (all_equal(b, 3.0) or all_equal(b, 4.0))):
        return None
    square = build.apply(p.MULTIPLY, a, a)
    if b[0].value == 2.0:
        return square
    return build.apply(p.MULTIPLY, square, a if b[0].value == 3.0 else square)


def _equal(build: Builder, a: Lanes, b: Lanes, _: Lanes) -> Lanes | None:
    """For a bool: (t == 1) = t;  (t == 0) is the opposite test"""
    if all_equal(b, 1.0) and _are_bool(a):
        return a
    test = a[0].plain.node.primitive
    if test is None or not test.is_test or not all_equal(b, 0.0) or not made_by(a, test):
        return None
    return build.apply(_OPPOSITE_TESTS[test], operand_of(a, 0), operand_of(a, 1))


def _not_equal(build: Builder, a: Lanes, b: Lanes, _: Lanes) -> Lanes | None:
    """For a bool: (t != 0) = t;  (t != 1) = not t"""
    if all_equal(b, 0.0) and _are_bool(a):
        return a
    return build.apply(p.NOT, a) if all_equal(b, 1.0) and _are_bool(a) else None


def _less(build: Builder, a: Lanes, b: Lanes, _: Lanes) -> Lanes | None:
    """For a bool: (-t < 0) = t"""
    if a[0].key & NEGATED and all_equal(b, 0.0) and _are_bool(build.module.all_negated(a)):
        return build.module.all_negated(a)
    return None


def _select(build: Builder, test: Lanes, a: Lanes, b: Lanes) -> Lanes | None:
    """t ? 1 : 0 = t;  t ? 0 : 1 = not t;  x < y ? x : y = min(x, y), and so on"""
    if all_equal(a, 1.0) and all_equal(b, 0.0):
        return test
    if all_equal(a, 0.0) and all_equal(b, 1.0):
        return build.apply(p.NOT, test)
    if made_by(test, p.LESS):
        left = operand_of(test, 0)
        right = operand_of(test, 1)
        if same_lanes(left, a) and same_lanes(right, b):
            return build.apply(p.MIN, a, b)
        if same_lanes(left, b) and same_lanes(right, a):
            return build.apply(p.MAX, a, b)
    elif (made_by(test, p.GREATER_EQUAL) or made_by(test, p.EQUAL)) and (
        all_equal(operand_of(test, 1), 0.0) or all_equal(operand_of(test, 0), 0.0)
    ):
        # CMP makes the opposite test against zero by itself.
        return build.apply(p.SELECT, build.apply(p.NOT, test), b, a)
    return None


def _if_negative(build: Builder, test: Lanes, a: Lanes, b: Lanes) -> Lanes | None:
    """A choice between equals, or by a constant, is no choice."""
    if test[0].is_constant:
        return [a[n] if test[n].value < 0.0 else b[n] for n in range(len(a))]
    return a if same_lanes(a, b) else None


EXACT_RULES: Final[list[tuple[p.Primitive, Rewrite]]] = [
    (p.ADD, _add),
    (p.MULTIPLY, _multiply),
    (p.MIN, _min),
    (p.MAX, _max),
    (p.SATURATE, _saturate),
    (p.FLOOR, _already_whole),
    (p.TRUNC, _already_whole),
    (p.LERP, _lerp),
    (p.EQUAL, _equal),
    (p.NOT_EQUAL, _not_equal),
    (p.LESS, _less),
    (p.SELECT, _select),
    (p.IF_NEGATIVE, _if_negative),
]
INEXACT_RULES: Final[list[tuple[p.Primitive, Rewrite]]] = [
    (p.ADD, _add_constants),
    (p.MULTIPLY, _multiply_constants),
    (p.RCP, _reciprocal),
    (p.POW, _pow),
]


def _by_primitive(rules: list[tuple[p.Primitive, Rewrite]]) -> list[list[Rewrite]]:
    table: list[list[Rewrite]] = [[] for _ in p.PRIMITIVES]
    for primitive, rewrite in rules + list(EXPANSIONS.items()):
        table[primitive.number].append(rewrite)
    return table


_NO_RULES: Final = _by_primitive([])
_EXACT: Final = _by_primitive(EXACT_RULES)
_ALL: Final = _by_primitive(EXACT_RULES + INEXACT_RULES)


def rewrites_for(settings: Settings) -> list[list[Rewrite]]:
    return _NO_RULES if not settings.optimize else _EXACT if settings.invariant else _ALL

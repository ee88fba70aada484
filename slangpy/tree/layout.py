"""Where the components of a constructor or a product come from.

The evaluator of constants and the IR's lowering both read these, so that they cannot disagree.
"""

from typing import Final

from slangpy.tree.operations import Operation
from slangpy.tree.types import Type

ZERO: Final = -1
ONE: Final = -2


def constructor_picks(type: Type, arguments: list[Operation]) -> list[int]:
    """For each component of a scalar, vector or matrix: an index into all the arguments'
    components laid end to end, or ZERO or ONE (GLSL 1.20, 5.4.2)."""
    first = arguments[0].type
    if len(arguments) > 1 or not (first.is_scalar or (first.is_matrix and type.is_matrix)):
        return list(range(type.size))
    if not type.is_matrix:
        return [0] * type.size
    picks: list[int] = []
    for column in range(type.columns):
        for row in range(type.rows):
            if first.is_scalar:
                picks.append(0 if row == column else ZERO)
            elif column < first.columns and row < first.rows:
                picks.append(column * first.rows + row)
            else:
                picks.append(ONE if row == column else ZERO)
    return picks


def inner_size(left: Type, right: Type) -> int:
    """The length of the sums in a product. A vector is a row on the left, a column on the right."""
    return left.columns if left.is_matrix else right.rows

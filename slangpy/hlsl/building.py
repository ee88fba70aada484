"""Makers of operations, for trees with HLSL's types and for plain ones alike."""

from collections.abc import Callable

from slangpy.base.atoms import Atom
from slangpy.base.source import Span
from slangpy.hlsl.symbols import Declared
from slangpy.tree.operations import (
    NO_CHILDREN,
    Function,
    Kind,
    Operation,
    Storage,
    Variable,
    constant,
    reference,
    typed,
)
from slangpy.tree.primitives import Primitive
from slangpy.tree.types import Type


def apply(primitive: Primitive, type: Type, span: Span, operands: list[Operation]) -> Operation:
    operation = typed(Kind.PRIMITIVE, type, span, operands)
    operation.primitive = primitive
    operation.is_constant &= primitive.is_constant
    return operation


def invoke(function: Function, span: Span, arguments: list[Operation]) -> Operation:
    operation = typed(Kind.CALL, function.result, span, arguments)
    operation.function = function
    operation.is_constant &= function.is_constant
    return operation


def picked(kind: Kind, whole: Operation, picks: list[int], type: Type) -> Operation:
    """A SWIZZLE or a FIELD."""
    operation = typed(kind, type, whole.span, [whole])
    operation.picks = picks
    return operation


def indexed(whole: Operation, index: int, index_type: Type, type: Type) -> Operation:
    position = constant(index_type, [float(index)], whole.span)
    return typed(Kind.INDEX, type, whole.span, [whole, position])


def filled(type: Type, value: float, span: Span) -> Operation:
    return constant(type, [value] * type.size, span)


def assignment(target: Operation, value: Operation) -> Operation:
    operation = typed(Kind.ASSIGN, target.type, target.span, [target, value])
    operation.is_constant = False
    return operation


def declaration(variable: Variable, value: Operation | None) -> Operation:
    statement = Operation(Kind.DECLARE, variable.span, NO_CHILDREN if value is None else [value])
    statement.variable = variable
    return statement


def block(span: Span, statements: list[Operation]) -> Operation:
    return Operation(Kind.BLOCK, span, statements)


def unsupported(feature: str, type: Type, span: Span) -> Operation:
    operation = typed(Kind.UNSUPPORTED, type, span, NO_CHILDREN)
    operation.atom = Atom(feature, -1)
    return operation


def temporary(name: str, type: Type, span: Span) -> Declared:
    variable = Declared(name, type, Storage.LOCAL, span)
    variable.first_read = variable.first_write = span
    return variable


def is_simple(operation: Operation) -> bool:
    """Whether evaluating it twice does no harm, and costs nothing."""
    while operation.kind in (Kind.SWIZZLE, Kind.FIELD, Kind.INDEX):
        if operation.kind is Kind.INDEX and not is_simple(operation.children[1]):
            return False
        operation = operation.children[0]
    return operation.kind is Kind.VARIABLE or operation.kind is Kind.CONSTANT


class Steps:
    """What has to be done before an expression gives its result.

    In an intrinsic, a value is repeated and never held, so that its body stays one that constant
    expressions can run. Nothing there has effects.
    """

    def __init__(self, evaluate: Callable[[Operation], list[float]], in_library: bool) -> None:
        self._evaluate = evaluate
        self._in_library = in_library
        self._steps: list[Operation] = []

    def add(self, step: Operation) -> None:
        self._steps.append(step)

    def declare(self, type: Type, value: Operation | None, span: Span) -> Operation:
        variable = temporary("temp", type, span)
        self.add(declaration(variable, value))
        return reference(variable, span)

    def hold(self, value: Operation) -> Operation:
        """The value in a form that may be used many times."""
        if self._in_library or is_simple(value):
            return value
        if value.is_constant:
            return constant(value.type, self._evaluate(value), value.span)
        return self.declare(value.type, value, value.span)

    def finish(self, result: Operation) -> Operation:
        for step in reversed(self._steps):
            result = typed(Kind.SEQUENCE, result.type, result.span, [step, result])
            result.is_constant = False
        return result

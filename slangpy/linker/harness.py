"""An entry point that calls one function of a unit, so that the function can be run alone.

For `float f(float a, inout vec2 b)` it is:

    void call:f() { out:b = in:b; out:return = f(in:a, out:b); }

A colon keeps the added names apart from the shader's own. A slot is named by what follows it.
"""

from collections.abc import Callable

from slangpy.base.codes import Code
from slangpy.base.log import Log
from slangpy.base.text import either, nearest
from slangpy.tree.operations import Function, Kind, Operation, Storage, Variable, reference, typed
from slangpy.tree.types import VOID, Type
from slangpy.tree.unit import Unit


def wrap_function(unit: Unit, name: str, accepts: Callable[[list[Type]], bool], log: Log) -> None:
    """Make the unit start in a call of the overload whose input types `accepts` likes."""
    function = _choose(unit, name, accepts, log)
    span = function.span

    def add(name: str, type: Type, storage: Storage) -> Operation:
        variable = Variable(name, type, storage, span)
        variable.is_global = True
        if storage is Storage.OUTPUT:
            variable.first_write = span
        else:
            variable.first_read = span
        unit.globals.append(variable)
        return reference(variable, span)

    call = typed(Kind.CALL, function.result, span, [])
    call.function = function
    last = call
    if function.result is not VOID:
        result = add("out:return", function.result, Storage.OUTPUT)
        last = typed(Kind.ASSIGN, function.result, span, [result, call])
    statements: list[Operation] = []
    for number, parameter in enumerate(function.parameters, 1):
        word = parameter.name or f"parameter {number}"
        type = parameter.type
        if parameter.storage in (Storage.OUT, Storage.INOUT):
            argument = add(f"out:{word}", type, Storage.OUTPUT)
            if parameter.storage is Storage.INOUT:
                given = add(f"in:{word}", type, Storage.INPUT)
                statements.append(typed(Kind.ASSIGN, type, span, [argument, given]))
        else:
            storage = Storage.UNIFORM if type.has_sampler else Storage.INPUT
            argument = add(f"in:{word}", type, storage)
        call.children.append(argument)

    wrapper = Function(f"call:{name}", VOID, [], span)
    wrapper.body = Operation(Kind.BLOCK, span, [*statements, last])
    wrapper.calls.append(call)
    unit.functions.append(wrapper)
    unit.entry = wrapper.name


def _choose(unit: Unit, name: str, accepts: Callable[[list[Type]], bool], log: Log) -> Function:
    defined = [function for function in unit.functions if function.body is not None]
    named = [function for function in defined if function.name == name]
    if not named:
        near = nearest(name, [function.name for function in defined])
        help = f"did you mean '{near}'?" if near else None
        log.fatal(Code.UNDECLARED, unit.start, f"the shader defines no function '{name}'", help)
    fitting = [function for function in named if accepts(_input_types(function))]
    if len(fitting) == 1:
        return fitting[0]
    candidates = fitting or named
    help = f"it can be called as {either([f.signature() for f in candidates])}"
    if fitting:
        message = f"the arguments fit more than one overload of '{name}'"
        log.fatal(Code.AMBIGUOUS_CALL, fitting[0].span, message, help)
    log.fatal(Code.NO_MATCHING_FUNCTION, named[0].span, f"the arguments do not fit '{name}'", help)


def _input_types(function: Function) -> list[Type]:
    return [p.type for p in function.parameters if p.storage is not Storage.OUT]

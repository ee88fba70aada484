"""Techniques, passes, and the shaders that their compile expressions name."""

from typing import Final

from slangpy.base.codes import Code
from slangpy.base.text import plural
from slangpy.hlsl.casts import require
from slangpy.hlsl.context import FUNCTION, VARIABLE, Context
from slangpy.hlsl.expressions import check_expression
from slangpy.hlsl.reflection import as_data, describe, spelled, states_of
from slangpy.hlsl.symbols import Routine, Shader, declared
from slangpy.hlsl.syntax import Braces, Group
from slangpy.hlsl.types import INT, Record, family_of
from slangpy.tree.operations import Function, Kind, Operation, Storage, Variable, constant
from slangpy.tree.scopes import Overloads
from slangpy.tree.types import ERROR, without_arrays

# By the first letters of a profile.
SHADER_KINDS: Final = {
    "vs": "vertex",
    "ps": "pixel",
    "gs": "geometry",
    "hs": "hull",
    "ds": "domain",
    "cs": "compute",
}
_SETTERS: Final = {
    f"{verb}{kind}shader": kind for kind in SHADER_KINDS.values() for verb in ("", "set")
}


class Technique:
    def __init__(self, name: str, facts: dict[str, object], shaders: list[Shader]) -> None:
        self.name = name
        self.facts = facts
        self.shaders = shaders


def check_technique(context: Context, technique: Group) -> Technique:
    facts = describe(context, technique.header)
    passes: list[dict[str, object]] = []
    shaders: list[Shader] = []
    for step in technique.children:
        assert isinstance(step, Group)
        passes.append(_check_pass(context, step, shaders))
    facts["passes"] = passes
    return Technique(technique.header.name.text, facts, shaders)


def _check_pass(context: Context, step: Group, shaders: list[Shader]) -> dict[str, object]:
    facts = describe(context, step.header)
    others: list[Operation] = []
    for state in step.children:
        is_assignment = state.kind is Kind.INFIX
        kind = _SETTERS.get((state.children[0] if is_assignment else state).atom.text.lower())
        if kind is None or not state.children:
            others.append(state)
            continue
        value = state.children[-1]
        if value.kind is Kind.INDEX:
            facts[f"{kind}_index"] = spelled(context, value.children[1])
        choices = shaders_of(context, value)
        facts[kind] = [None if shader is None else shader.number for shader in choices]
        for shader in choices:
            if shader is not None and SHADER_KINDS[shader.profile[:2]] != kind:
                is_streamed = kind == "geometry" and shader.profile.startswith("vs")
                if not is_streamed:
                    message = f"a {kind} shader cannot have the profile {shader.profile}"
                    context.log.error(Code.BAD_EFFECT, value.span, message)
            elif shader is not None:
                shaders.append(shader)
    facts["states"] = states_of(context, others)
    return facts


def shaders_of(context: Context, value: Operation) -> list[Shader | None]:
    """The shaders that an effect's expression may give. None stands for NULL."""
    word = value.atom.text.lower()
    if isinstance(value, Braces):
        return [shader for part in value.children for shader in shaders_of(context, part)]
    if value.kind is Kind.INDEX and value.children[0].kind is Kind.NAME:
        choices = shaders_of(context, value.children[0])
        index = require(context, check_expression(context, value.children[1]), INT, "an index")
        if not index.is_constant or index.type is ERROR:
            return choices
        number = int(context.evaluate(index)[0])
        if 0 <= number < len(choices):
            return [choices[number]]
        context.log.error(Code.INDEX_OUT_OF_RANGE, index.span, f"there is no shader {number}")
    elif value.kind in (Kind.NAME, Kind.LITERAL) and word in ("null", "0"):
        return [None]
    elif value.kind is Kind.NAME:
        symbol = context.find(value.atom.text, VARIABLE)
        if symbol is not None and symbol in context.shader_variables:
            context.spend(len(context.shader_variables[symbol]), value.span)
            return context.shader_variables[symbol]
        context.log.error(Code.BAD_EFFECT, value.span, f"'{value.atom.text}' is not a shader")
    elif word in ("compile", "compileshader") and len(value.children) == 2:
        return [_compilation(context, value.children[0], value.children[1])]
    elif word in ("constructgswithso", "bindinterfaces") and value.children:
        return shaders_of(context, value.children[0])
    else:
        report = context.log.error(Code.BAD_EFFECT, value.span, "expected a shader")
        report.help("write compile ps_2_0 f(), or CompileShader(ps_4_0, f())")
    return []


def _compilation(context: Context, profile: Operation, call: Operation) -> Shader | None:
    target = profile.atom.text.lower()
    overloads = context.find(call.atom.text, FUNCTION)
    if target[:2] not in SHADER_KINDS or target[2:3] != "_":
        report = context.log.error(Code.BAD_EFFECT, profile.span, "expected a profile")
        report.help("write one such as vs_3_0 or ps_4_0")
        return None
    if call.kind is not Kind.INVOKE:
        context.log.error(Code.BAD_EFFECT, call.span, "expected a call of the entry point")
        return None
    if not isinstance(overloads, Overloads):
        context.report_unknown(call.atom, call.point, FUNCTION)
        return None
    for function in reversed(overloads.functions):
        parameters = _bound_parameters(function, len(call.children))
        if parameters is not None and isinstance(function, Routine):
            return _bind(context, Shader(function, target, call.span), parameters, call.children)
    wanted = plural(len(list(filter(is_uniform, overloads.functions[-1].parameters))), "argument")
    message = f"'{call.atom.text}' takes {wanted} here, one for each uniform parameter"
    context.log.error(Code.BAD_EFFECT, call.span, message)
    return None


def is_uniform(parameter: Variable) -> bool:
    type = parameter.type
    is_resource = type.has_sampler and family_of(type) not in ("stage", "interface")
    return is_resource or "uniform" in declared(parameter).words


def _bound_parameters(function: Function, count: int) -> list[Variable] | None:
    """Those that a compile expression gives values to. Old effects may leave out `uniform`."""
    uniforms = [parameter for parameter in function.parameters if is_uniform(parameter)]
    if count > len(uniforms):
        uniforms = [
            parameter
            for parameter in function.parameters
            if is_uniform(parameter) or _lacks_semantic(parameter)
        ]
    is_enough = all([parameter.initializer is not None for parameter in uniforms[count:]])
    return uniforms if count <= len(uniforms) and is_enough else None


def _lacks_semantic(parameter: Variable) -> bool:
    is_struct = isinstance(without_arrays(parameter.type), Record)
    return parameter.storage is Storage.IN and not (is_struct or declared(parameter).semantic)


def _bind(
    context: Context, shader: Shader, parameters: list[Variable], arguments: list[Operation]
) -> Shader:
    """The effect's shader with these arguments, which may have been named before."""
    shown: dict[str, object] = {}
    for index, parameter in enumerate(parameters):
        value = parameter.initializer
        if index < len(arguments):
            shown[parameter.name] = spelled(context, arguments[index])
            given = check_expression(context, arguments[index])
            value = require(context, given, parameter.type, f"the argument '{parameter.name}'")
        assert value is not None
        if value.is_constant and ERROR not in (value.type, parameter.type):
            value = constant(value.type, context.evaluate(value), value.span)
            shown[parameter.name] = as_data(value.type, value.value)
        shader.arguments[shader.function.parameters.index(parameter)] = value
    known = context.shader_keys.setdefault(
        (shader.function, shader.profile[:2], str(shown)), shader
    )
    if known is shader:
        shader.number = len(context.shaders)
        shader.facts.update(profile=shader.profile, arguments=shown)
        context.shaders.append(shader)
    return known

"""Running shaders from Python: a whole program on arrays, or one function with arguments."""

import math
import os
from collections.abc import Mapping
from typing import Any, Final

import numpy as np

from slangpy.base import limits
from slangpy.base.options import FRAGMENT, Options, stage_of_name
from slangpy.base.render import render
from slangpy.compiler import Input, compile_function
from slangpy.machine.arrays import run_on_arrays
from slangpy.machine.binding import bind
from slangpy.machine.errors import RunError
from slangpy.machine.glstate import GLState
from slangpy.machine.lanes import Array
from slangpy.machine.shader import Shader
from slangpy.machine.texture import Texture
from slangpy.machine.values import axes_of, nest, numbers, path_of
from slangpy.program.loader import (
    ProgramFormatError,
    parse_json,
    programs_from_json,
    read_programs,
)
from slangpy.program.model import Program
from slangpy.program.slots import DEPTH_COMPONENT, FRAGMENT_OUTPUTS
from slangpy.tree.types import ArrayType, Base, StructType, Type

__all__ = ["ProgramFormatError", "RunError", "Texture", "call", "load_program", "run"]

_NO_FIT: Final = math.inf
_EXTRA_AXIS: Final = 1000
# By the kind of an array's elements, and the type that they are given to.
_CONVERSIONS: Final = {
    ("b", Base.BOOL): 0,
    ("i", Base.INT): 0,
    ("u", Base.INT): 0,
    ("f", Base.FLOAT): 0,
    ("i", Base.FLOAT): 1,
    ("u", Base.FLOAT): 1,
}


def load_program(
    saved: str | os.PathLike[str] | Mapping[str, Any], stage: str | None = None
) -> Program:
    """A program from JSON text, its parsed data or its file.

    A report of `slangc compile --format json` will do; `stage` picks among its programs.
    Raises ProgramFormatError.
    """
    if isinstance(saved, os.PathLike):
        programs = read_programs(os.fspath(saved))
    elif isinstance(saved, str) and saved.lower().endswith(".json"):
        raise ProgramFormatError("a str is JSON text; give a file as a pathlib.Path")
    else:
        programs = programs_from_json(parse_json(saved) if isinstance(saved, str) else saved)
    programs = [program for program in programs if stage in (None, program.stage)]
    if len(programs) != 1:
        kind = f"{stage!r} programs" if stage else "programs; pick one with `stage`"
        raise ProgramFormatError(f"there are {len(programs)} {kind}")
    return programs[0]


def run(
    program: Program,
    inputs: Mapping[str, Any] | None = None,
    uniforms: Mapping[str, Any] | None = None,
    *,
    max_steps: int = limits.STEPS,
) -> dict[str, Array]:
    """Run a program once for each vertex or pixel of `inputs`, and give its outputs by name.

    An input's last axes are those of its type, and the axes before them count invocations. If
    there are two, they are rows and columns of pixels, between which derivatives are taken. A
    sampler's uniform is a Texture or an image. The result of a fragment program also has
    'discard', which is true where it did. Raises RunError.
    """
    if not isinstance(program, Program):
        raise TypeError(f"expected one of a Result's `programs`, not a {type(program).__name__}")
    shader = _prepare(program, uniforms or {}, max_steps)
    if program.stage != FRAGMENT:
        return run_on_arrays(shader, inputs or {}, {})[0]
    depth = {FRAGMENT_OUTPUTS["gl_FragDepth"]: DEPTH_COMPONENT}
    outputs, discarded = run_on_arrays(shader, inputs or {}, depth)
    return {**outputs, "discard": discarded}


def call(
    source: Input,
    name: str,
    *arguments: Any,
    uniforms: Mapping[str, Any] | None = None,
    options: Options | None = None,
    max_steps: int = limits.STEPS,
) -> Any:
    """Call one function of a shader with a value for each `in` and `inout` parameter.

    Gives its return value and then each `out` and `inout` parameter: alone if there is one, and
    as a tuple if there are more. A struct is a dict and an array a list. An argument may have
    extra leading axes, to make many calls at once. A sampler parameter takes no argument: give
    it among the `uniforms`, by its name. Raises RunError.
    """
    options = options or Options()
    # Both a Source and a Path have a name.
    if options.stage is None and stage_of_name(getattr(source, "name", "")) is None:
        options = options._replace(stage=FRAGMENT)
    program = _compile_overload(source, name, arguments, options)
    parameters = dict.fromkeys(str(path_of(slot.name)[0]) for slot in program.inputs)
    shader = _prepare(program, uniforms or {}, max_steps)
    outputs, discarded = run_on_arrays(shader, dict(zip(parameters, arguments, strict=True)), {})
    if discarded.any():
        raise RunError(f"'{name}' discarded the fragment")
    variables = nest({key: part if part.ndim else part.item() for key, part in outputs.items()})
    results = [variables.pop("return")] if "return" in variables else []
    results += variables.values()
    return tuple(results) if len(results) > 1 else next(iter(results), None)


def _prepare(program: Program, uniforms: Mapping[str, Any], max_steps: int) -> Shader:
    shader = Shader(program, max_steps)
    bind([shader], GLState(), uniforms)
    return shader


def _compile_overload(
    source: Input, name: str, arguments: tuple[Any, ...], options: Options
) -> Program:
    """Compile the overload that the arguments fit best. The first try learns which there are."""
    costs: list[float] = []
    allowed = 0.0

    def accepts(types: list[Type]) -> bool:
        costs.append(_cost_of_all(arguments, [type for type in types if not type.has_sampler]))
        return costs[-1] == allowed

    result = compile_function(source, name, accepts, options)
    if not result.ok and 0 < min(costs, default=0) < _NO_FIT:
        allowed = min(costs)
        result = compile_function(source, name, accepts, options)
    if not result.ok:
        raise RunError("".join(map(render, result.diagnostics)).rstrip())
    return result.programs[0]


def _cost_of_all(values: Any, types: list[Type]) -> float:
    return sum(map(_cost, values, types)) if len(values) == len(types) else _NO_FIT


def _cost(value: Any, type: Type) -> float:
    """0 for an exact fit, and more for each conversion and each extra axis."""
    if isinstance(type, StructType):
        if not isinstance(value, Mapping) or set(value) != set(type.field_numbers):
            return _NO_FIT
        return sum(_cost(value[field.name], field.type) for field in type.fields)
    if isinstance(value, Mapping):
        return _NO_FIT
    if isinstance(type, ArrayType):
        is_sequence = isinstance(value, list | tuple) or np.ndim(value) > 0
        return _cost_of_all(value, [type.element] * type.length) if is_sequence else _NO_FIT
    try:
        array = numbers(value, "")
    except RunError:
        return _NO_FIT
    axes = axes_of(type.name)
    extra = array.ndim - len(axes)
    if extra < 0 or array.shape[extra:] != axes:
        return _NO_FIT
    return _CONVERSIONS.get((array.dtype.kind, type.base), _NO_FIT) + _EXTRA_AXIS * extra

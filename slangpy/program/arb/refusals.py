"""What ARB assembly cannot express, and the words that say why."""

from typing import Final

from slangpy.base.options import STAGE_NAMES, VERTEX
from slangpy.program.model import INPUT, OUTPUT, STATE, TEMP, Instruction, Operand, Program
from slangpy.program.opcodes import OPCODES, Form
from slangpy.program.slots import FRAGMENT_INPUTS, VERTEX_OUTPUTS


class InexpressibleError(Exception):
    """An instruction has no counterpart in ARB assembly. `help` is empty if there is none."""

    def __init__(self, instruction: Instruction, message: str, help: str = "") -> None:
        super().__init__(message)
        self.instruction = instruction
        self.message = message
        self.help = help


# What the opcode is to the user, and what to do instead.
_MISSING_OPCODES: Final = {
    "DDX": ("derivatives", "pass the rate of change in a uniform or a varying"),
    "DDY": ("derivatives", "pass the rate of change in a uniform or a varying"),
    "TXL": ("texture lookup at an explicit level of detail", "use a bias instead"),
    "TXD": ("texture lookup with explicit gradients", "use a plain lookup or a bias instead"),
    **{f"NOISE{size}": ("noise functions", "read noise from a texture") for size in range(1, 5)},
}
_MISSING_INPUTS: Final = {
    FRAGMENT_INPUTS["gl_FrontFacing"]: (
        "gl_FrontFacing",
        "write different values to gl_FrontColor and gl_BackColor, and test gl_Color",
    ),
    FRAGMENT_INPUTS["gl_PointCoord"]: (
        "gl_PointCoord",
        "enable GL_COORD_REPLACE, and read gl_TexCoord",
    ),
}
# Parts of state names that a stage's grammar lacks, and the built-in uniforms behind them.
_MISSING_STATE: Final = {".normalScale": "gl_NormalScale", ".spot.cutoff": "a light's spotCutoff"}
_MISSING_VERTEX_STATE: Final = {
    **_MISSING_STATE,
    ".depth.": "gl_DepthRange",
    ".texenv": "gl_TextureEnvColor",
}
_MISSING_FRAGMENT_STATE: Final = {
    **_MISSING_STATE,
    ".texgen": "gl_EyePlane and gl_ObjectPlane",
    ".clip": "gl_ClipPlane",
    ".point.": "gl_Point",
}


def check_expressible(program: Program) -> None:
    for instruction in program.instructions:
        _check_opcode(instruction, program)
        _check_destination(instruction, program)
        for source in instruction.sources:
            _check_source(instruction, source, program)


def unbound_state(name: str, stage: str) -> str | None:
    """The built-in uniform behind a STATE entry, if ARB has no binding for it in this stage."""
    missing = _MISSING_VERTEX_STATE if stage == VERTEX else _MISSING_FRAGMENT_STATE
    for part, variable in missing.items():
        if part in name:
            return variable
    return None


def _lacks(
    instruction: Instruction, program: Program, feature: str, help: str = ""
) -> InexpressibleError:
    message = f"an ARB {STAGE_NAMES[program.stage]} program has no {feature}"
    return InexpressibleError(instruction, message, help)


def _check_opcode(instruction: Instruction, program: Program) -> None:
    opcode = instruction.opcode
    form = OPCODES[opcode].form
    if form is Form.FLOW and opcode != "END" and opcode != "NOP":
        raise _lacks(instruction, program, "branches, loops or calls")
    if form is Form.TEXTURE and program.stage == VERTEX:
        raise _lacks(instruction, program, "texture lookups", "pass the value in an attribute")
    if opcode in _MISSING_OPCODES:
        feature, help = _MISSING_OPCODES[opcode]
        raise _lacks(instruction, program, feature, help)
    if opcode == "ARL" and program.stage != VERTEX:
        raise _lacks(instruction, program, "run-time indexing")
    if form is Form.TEXTURE and program.samplers[instruction.sampler].target.endswith("ARRAY"):
        raise _lacks(instruction, program, "array textures", "use a 3D texture or an atlas")


def _check_destination(instruction: Instruction, program: Program) -> None:
    destination = instruction.destination
    if destination is None:
        return
    if destination.relative:
        raise _lacks(instruction, program, "writes at a run-time index")
    is_vertex_output = program.stage == VERTEX and destination.file == OUTPUT
    if is_vertex_output and destination.index == VERTEX_OUTPUTS["gl_ClipVertex"]:
        help = "pass the distance to the plane in a varying, and discard where it is negative"
        raise _lacks(instruction, program, "gl_ClipVertex", help)


def _check_source(instruction: Instruction, source: Operand, program: Program) -> None:
    if source.relative and source.file in (TEMP, INPUT):
        raise _lacks(instruction, program, "run-time index into anything but uniforms")
    if source.file == INPUT and program.stage != VERTEX and source.index in _MISSING_INPUTS:
        feature, help = _MISSING_INPUTS[source.index]
        raise _lacks(instruction, program, feature, help)
    if source.file == STATE:
        variable = unbound_state(program.parameters[source.index].name, program.stage)
        if variable is not None:
            help = "pass the value in a uniform of your own"
            raise _lacks(instruction, program, f"binding for {variable}", help)

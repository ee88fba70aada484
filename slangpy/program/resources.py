"""What a linked program may use (GLSL 1.20, 4.3.4 to 4.3.6). What is not used does not count."""

from slangpy.base import limits
from slangpy.base.codes import Code
from slangpy.base.log import Log
from slangpy.base.options import STAGE_NAMES, VERTEX
from slangpy.ir.nodes import Memory, Module
from slangpy.program.assembly.tables import is_read
from slangpy.program.model import Program
from slangpy.tree.operations import Storage


def check_resources(module: Module, program: Program, log: Log) -> None:
    read = [memory for memory in module.memories if is_read(memory)]
    uniforms = [memory for memory in read if memory.storage is Storage.UNIFORM]
    inputs = [m for m in read if m.storage is Storage.INPUT and not m.is_builtin]
    stage = STAGE_NAMES[module.stage]

    def check(users: list[Memory], counts: list[int], limit: int, what: str) -> None:
        if sum(counts) > limit:
            largest = users[counts.index(max(counts))]
            message = f"the {stage} shader uses {sum(counts)} {what}, and the limit is {limit}"
            log.error(Code.TOO_MANY_RESOURCES, largest.span, message)

    check(
        uniforms, [m.type.size for m in uniforms], limits.UNIFORM_COMPONENTS, "uniform components"
    )
    if module.stage == VERTEX:
        check(
            inputs, [m.type.registers for m in inputs], limits.VERTEX_ATTRIBUTES, "attribute slots"
        )
    else:
        check(inputs, [m.type.size for m in inputs], limits.VARYING_FLOATS, "varying floats")
    owners = [sampler.name.partition("[")[0].partition(".")[0] for sampler in program.samplers]
    holders = [m for m in module.memories if m.storage is Storage.UNIFORM and m.type.has_sampler]
    if len(owners) > limits.TEXTURE_IMAGE_UNITS:
        check(
            holders, [owners.count(m.name) for m in holders], limits.TEXTURE_IMAGE_UNITS, "samplers"
        )

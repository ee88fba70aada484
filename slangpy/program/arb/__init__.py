"""ARB_vertex_program and ARB_fragment_program text, from programs without flow control."""

from slangpy.base.options import VERTEX
from slangpy.program.arb.addressing import legalize_addressing
from slangpy.program.arb.interface import place_attributes, place_varyings
from slangpy.program.arb.lowering import lower_opcodes
from slangpy.program.arb.refusals import check_expressible
from slangpy.program.arb.registers import allocate_temporaries, split_temporaries
from slangpy.program.arb.text import format_arb
from slangpy.program.model import Program


def emit_arb(programs: list[Program]) -> list[Program]:
    """Rewrite one flat program, or a linked pair with the vertex one first, and set `text`.

    The programs are changed in place, and stay gl_programs that match their text instruction for
    instruction. Raises refusals.InexpressibleError.
    """
    for program in programs:
        check_expressible(program)
    place_varyings(programs)
    for program in programs:
        split_temporaries(program)
        if program.stage == VERTEX:
            place_attributes(program)
            legalize_addressing(program)
        lower_opcodes(program)
        allocate_temporaries(program)
        program.text = format_arb(program)
    return programs

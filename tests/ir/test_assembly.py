"""What assembly promises: no needless copies, shared registers, and the target's numbering."""

import numpy as np
import pytest

import slangpy
from slangpy import Options, Source


def opcodes(program):
    return " ".join(instruction.opcode for instruction in program.instructions[:-1])


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("gl_FragColor = vec4(a.xy * b.xy, dot(a, b), sin(a.x));", "MUL DP4 SIN"),
        ("gl_FragColor = vec4(a.zyx, 1.0);", "SWZ"),
        ("vec4 c = texture2D(s, a.xy); c.w = a.x * a.y; gl_FragColor = c * b;", "TEX MUL MUL"),
        ("gl_FragColor = texture2DProj(s, a.xyz);", "TXP"),
        ("gl_FragColor.x = dot(vec4(a.xyz, 1.0), b);", "DPH"),
        ("if (a.x < 0.0) discard; gl_FragColor = b;", "KIL MOV"),
        ("gl_FragColor = list[n] * list[n].w;", "ARL MUL"),
        (
            "if (a.x != 0.0) gl_FragColor = texture2D(s, a.xy);"
            "else gl_FragColor = texture2D(s, b.xy);",
            "IF TEX ELSE TEX ENDIF",
        ),
        (
            "vec4 c = a * b; while (c.x < 9.0) c += b; gl_FragColor = c * c;",
            "MUL BGNLOOP SGE IF BRK ENDIF ADD ENDLOOP MUL",
        ),
    ],
)
def test_no_copy_is_left(body, expected, build):
    head = "varying vec4 a, b; uniform sampler2D s; uniform vec4 list[9]; uniform int n;"
    assert opcodes(build(f"{head} void main() {{ {body} }}")) == expected


def test_scalars_share_registers_and_temporaries_are_reused(build):
    steps = " ".join(f"x = sin(x * {n}.5) + cos(x);" for n in range(1, 9))
    program = build(f"varying float v; void main() {{ float x = v; {steps} gl_FragColor.x = x; }}")
    assert program.temporaries == 1
    assert len(program.parameters) == 2


def test_two_run_time_indices_in_one_instruction():
    source = "uniform float list[8]; float f(int i, int j) { return list[i] - list[j]; }"
    uniforms = {"list": np.arange(8.0) ** 2}
    assert slangpy.call(source, "f", [1, 7], [2, 3], uniforms=uniforms).tolist() == [-3, 40]


def test_slots_and_state_have_the_targets_numbers_and_names(build):
    program = build(
        """attribute vec2 extra; varying float v;
        void main() {
            gl_Position = ftransform();
            gl_ClipVertex = gl_MultiTexCoord2;
            gl_TexCoord[3].xy = extra;
            v = gl_LightSource[1].spotExponent;
        }""",
        "vert",
    )
    assert [slot.index for slot in program.inputs] == [0, 10, 16]
    assert [slot.index for slot in program.outputs] == [0, 7, 15, 16]
    names = [parameter.name for parameter in program.parameters]
    assert names[0] == "state.matrix.mvp.transpose.row[0]"
    assert names[-1] == "state.light[1].attenuation"
    assert "STATE[4].wwww" in program.text


def test_jumps_name_their_targets(build):
    program = build(
        "uniform float t; void main() { float x = t;"
        "for (;;) { x *= 2.0; if (x < 3.0) continue; if (x > 9.0) break; x += 1.0; }"
        "gl_FragColor.x = x; }"
    )
    targets = {
        (i.opcode, program.instructions[i.target].opcode)
        for i in program.instructions
        if i.target >= 0
    }
    ends = {(opcode, "ENDLOOP") for opcode in ("BGNLOOP", "BRK", "CONT")}
    assert targets == {("IF", "ENDIF"), ("ENDLOOP", "BGNLOOP"), *ends}


def test_linking_drops_what_the_fragment_stage_does_not_read():
    vertex = """varying vec4 unread, half_read; void main() {
        gl_Position = gl_Vertex; unread = sin(gl_Vertex); half_read = cos(gl_Vertex);
        gl_FrontColor = gl_Color; }"""
    fragment = "varying vec4 unread, half_read; void main() { gl_FragColor = half_read.yyyy; }"
    first, second = slangpy.link([Source(vertex, "a.vert"), Source(fragment, "a.frag")]).programs
    assert opcodes(first) == "COS MOV"
    assert [(slot.index, slot.name) for slot in first.outputs[1:]] == [(16, "half_read")]
    assert [(slot.index, slot.name) for slot in second.inputs] == [(14, "half_read")]


def test_too_many_attributes_are_refused():
    source = "attribute mat4 a, b, c, d, e; void main() { gl_Position = a * b * c * d * e[0]; }"
    assert [d.code for d in slangpy.compile(source, Options("vert")).diagnostics] == [
        "too-many-resources"
    ]


def test_the_search_is_never_longer(build):
    source = """varying vec4 a; void main() {
        vec4 s = a; for (int n = 0; n < 12; n++) s = fract(s * a); gl_FragColor = s; }"""
    assert len(build(source, optimize=2).instructions) < len(build(source).instructions)

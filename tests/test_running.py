import json

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import slangpy
from slangpy.program.serial import to_json
from slangpy.running import ProgramFormatError, RunError, Texture, call, load_program, run

LIBRARY = """#version 120
struct Light { vec3 color; float gains[2]; };
uniform Light lights[2];
uniform sampler2D image;
int half_of(int n) { return n / 2; }
float half_of(float x) { return x / 2.0; }
vec2 half_of(vec2 v) { return v / 2.0; }
vec2 turn(mat3x2 m, vec3 v) { return m * v; }
bool split(float x, out int whole, inout vec2 sum) { whole = int(x); sum += x; return x > 0.0; }
Light brighter(Light light) { light.color *= light.gains[1]; return light; }
vec3 shine(int n) { return lights[n].color * lights[n].gains[0]; }
float look(vec2 uv) { return texture2D(image, uv).r; }
float peek(sampler1D ramp, float s) { return texture1D(ramp, s).r; }
float forever(float x) { while (x != 0.5) x += 1.0; return x; }
void cut(float x) { if (x < 0.0) discard; }
"""


def compiled(source, stage):
    result = slangpy.compile(source, slangpy.Options(stage=stage))
    assert result.ok, result.diagnostics
    return result.programs[0]


def test_arguments_pick_the_overload():
    assert repr([call(LIBRARY, "half_of", 7), call(LIBRARY, "half_of", 7.0)]) == "[3, 3.5]"
    assert_array_equal(call(LIBRARY, "half_of", [1, 3]), [0.5, 1.5])
    assert_array_equal(call(LIBRARY, "half_of", np.array([1, 3, 5])), [0, 1, 2])
    assert_array_equal(call(LIBRARY, "half_of", np.ones((3, 2))), np.full((3, 2), 0.5))


def test_matrices_are_lists_of_columns():
    assert_array_equal(call(LIBRARY, "turn", [[1, 2], [3, 4], [5, 6]], [0, 1, 10]), [53, 64])


def test_out_parameters_follow_the_result():
    positive, whole, total = call(LIBRARY, "split", 2.5, (1, 2))
    assert (positive, whole, total.tolist()) == (True, 2, [3.5, 4.5])
    assert call(LIBRARY, "cut", 1) is None


def test_structs_arrays_and_uniforms():
    light = call(LIBRARY, "brighter", {"color": (1, 2, 3), "gains": [5, 2]})
    assert (light["color"].tolist(), light["gains"]) == ([2, 4, 6], [5, 2])
    uniforms = {"lights": [light], "lights[1].color": (1, 1, 1), "lights[1].gains": (7, 0)}
    assert_array_equal(call(LIBRARY, "shine", [0, 1], uniforms=uniforms), [[10, 20, 30], [7] * 3])
    image = Texture([[0.0, 4.0]], wrap="clamp_to_edge")
    assert call(LIBRARY, "look", (0.5, 0), uniforms={"image": image}) == 2
    assert call(LIBRARY, "peek", 0.75, uniforms={"ramp": [3.0, 5.0]}) == 5


@pytest.mark.parametrize(
    ("name", "arguments", "message"),
    [
        ("absent", (), "absent"),
        ("half_of", ("one",), "half_of"),
        ("half_of", (1, 2), "half_of"),
        ("shine", (0.5,), "shine"),
        ("forever", (1,), "endless"),
        ("cut", (-1,), "discarded"),
    ],
)
def test_a_bad_call_is_explained(name, arguments, message):
    with pytest.raises(RunError, match=message):
        call(LIBRARY, name, *arguments, max_steps=1000)


def test_a_vertex_program_on_arrays():
    source = """attribute float size; varying mat2 m;
    void main() { gl_Position = ftransform(); m = mat2(size, 1.0, 2.0, 3.0); }"""
    program = compiled(source, "vert")
    inputs = {"gl_Vertex": [[1, 2, 3], [4, 5, 6]], "size": 9}
    outputs = run(program, inputs, {"gl_ModelViewMatrix": np.diag([2, 2, 2, 1])})
    assert_array_equal(outputs["gl_Position"], [[2, 4, 6, 1], [8, 10, 12, 1]])
    assert_array_equal(outputs["m"], [[[9, 1], [2, 3]]] * 2)
    assert run(program, {"gl_Vertex": np.zeros((0, 4)), "size": 1})["m"].shape == (0, 2, 2)
    for bad in ({"size": 1}, {**inputs, "size": [1, 2, 3]}, {**inputs, "gl_Vertex": 1}):
        with pytest.raises(RunError):
            run(program, bad)


def test_a_fragment_program_on_a_grid_after_saving(tmp_path):
    source = """varying float height;
    void main() { gl_FragDepth = dFdy(height); if (height > 6.5) discard; }"""
    data = to_json(compiled(source, "frag"))
    (tmp_path / "a.json").write_text(json.dumps(data))
    for saved in (data, json.dumps(data), tmp_path / "a.json"):
        outputs = run(load_program(saved), {"height": np.arange(9).reshape(3, 3)})
        assert_array_equal(outputs["discard"].ravel(), np.arange(9) > 6)
        assert_array_equal(outputs["gl_FragDepth"][:2], np.full((2, 3), 3))
    with pytest.raises(ProgramFormatError, match="0 'vert' programs"):
        load_program(data, "vert")


def test_likely_slips_are_named():
    with pytest.raises(ProgramFormatError, match="give a file as a pathlib"):
        load_program("water.json")
    with pytest.raises(TypeError, match="not a Result"):
        run(slangpy.compile("void main() {}", slangpy.Options(stage="frag")))

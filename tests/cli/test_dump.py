import re
import shutil
import subprocess
from pathlib import Path

import pytest

KINDS = ["preprocessed", "tokens", "tree", "scopes", "ir", "program", "callgraph", "cfg"]
LOOP = """uniform float u;
void main() {
    float x = u;
    while (x < 100.0) { if (x > 50.0) { x = sin(x) * cos(x) * tan(x) * exp(x); break; } x *= u; }
    gl_FragColor = vec4(x);
}"""


def edges_of(dot):
    return {(int(a), int(b)) for a, b in re.findall(r"^  n(\d+) -> n(\d+)", dot, re.M)}


def test_preprocessed_text_compiles_to_the_same_program(slangc):
    source = """#extension GL_ARB_shader_texture_lod : enable
#include "more.h"
#pragma optimize(off)
#define MINUS -
#define ID(x) x
#define CAT(a, b) a ## b
uniform sampler2D s;
void main() {
    ID(float)ID(x) = 2 MINUS-ID(-)ID(1.5)+ID(+)CAT(g, ain) * \\
        float(__LINE__) / ID(
        LEVEL);
    gl_FragColor = texture2DLod(s, vec2(x), ID(x));
}"""
    files = {"a.frag": source, "inc/more.h": "\n  uniform float gain;"}
    flags = "--std 120 -I inc -D LEVEL=3 -w"
    text = slangc(f"dump preprocessed a.frag {flags}", files).out
    assert "// inc/more.h:2\n  uniform float gain;\n#pragma optimize(off)\n" in text
    assert slangc("compile b.frag", {"b.frag": text}).out == slangc(f"compile a.frag {flags}").out


def test_tokens_have_their_true_places(slangc):
    out = slangc("dump tokens -w a.frag", {"a.frag": "#line 90\r\nin\\\r\nt /*\n*/ x<=1;"}).out
    assert [line.split() for line in out.splitlines()] == [
        ["a.frag:2:1", "keyword", "int"],
        ["a.frag:4:4", "name", "x"],
        ["a.frag:4:5", "operator", "<="],
        ["a.frag:4:7", "integer", "1"],
        ["a.frag:4:8", "punctuation", ";"],
    ]


def test_a_deep_tree_takes_linear_space(slangc):
    source = f"uniform float u; float f() {{ return {' + '.join(['u'] * 2000)}; }}"
    lines = slangc("dump tree a.frag", {"a.frag": source}).out.splitlines()
    assert len(lines) > 4000
    assert max(map(len, lines)) < 100


def test_the_flow_graph_follows_the_jumps(slangc):
    dot = slangc("dump cfg -O0 a.frag", {"a.frag": LOOP}).out
    opcodes = dict(re.findall(r'"(\d+): (\w+)', dot))
    listing = slangc("compile -O0 a.frag").out
    assert opcodes == dict(re.findall(r"^ *(\d+): +(\w+)", listing, re.M))
    blocks = [int(number) for number in re.findall(r"^  n(\d+) \[", dot, re.M)]

    def places(opcode):
        return [int(index) for index, each in opcodes.items() if each == opcode]

    def successors(index):
        return {b for a, b in edges_of(dot) if a == max(n for n in blocks if n <= index)}

    [start], [end] = places("BGNLOOP"), places("ENDLOOP")
    assert successors(end) == {start}
    assert {frozenset(successors(index)) for index in places("BRK")} == {frozenset([end + 1])}
    assert {len(successors(index)) for index in places("IF")} == {2}
    assert successors(places("END")[0]) == set()


def test_a_linked_call_graph_joins_the_files(slangc):
    files = {"a.frag": "void f(); void main() { f(); }", "b.frag": "void f() {}"}
    assert 'label="void f()", style="dashed"' in slangc("dump callgraph a.frag", files).out
    dot = slangc("dump callgraph --link a.frag b.frag").out
    assert (edges_of(dot), dot.count("void f()"), "dashed" in dot) == ({(0, 1)}, 1, False)


@pytest.mark.skipif(shutil.which("dot") is None, reason="needs Graphviz")
@pytest.mark.parametrize("kind", ["callgraph", "cfg"])
def test_graphviz_shows_a_strange_name_as_it_is(slangc, write, kind):
    name = 'a"];\\N&lt;.frag'
    write({name: LOOP})
    dot = slangc(f"dump {kind} '{name}'").out
    picture = subprocess.run(["dot", "-Tsvg"], input=dot, capture_output=True, text=True)
    assert (picture.returncode, picture.stderr) == (0, "")
    assert ">a&quot;];\\N&amp;lt;.frag" in picture.stdout


@pytest.mark.parametrize("kind", KINDS)
def test_one_bad_file_stops_no_other(slangc, kind):
    files = {"bad.frag": "#error no\n", "a.frag": LOOP, "out": "old"}
    alone = slangc(f"dump {kind} a.frag", files)
    run = slangc(f"dump {kind} bad.frag missing.frag a.frag")
    assert (alone.code, run.code) == (0, 2)
    assert alone.out in run.out
    assert "bad.frag:1:1: error" in run.err
    assert slangc(f"dump {kind} bad.frag -o out").code == 1
    assert Path("out").read_text() == "old"
    assert slangc(f"dump {kind} a.frag -o out").out == ""
    assert Path("out").read_text() == alone.out


def test_only_the_back_ends_kinds_need_an_entry_point(slangc):
    codes = [slangc(f"dump {kind} a.frag", {"a.frag": "void f() {}"}).code for kind in KINDS]
    assert codes == [0, 0, 0, 0, 1, 1, 0, 1]


EFFECT = """#pragma pack_matrix(row_major)
#define ONE 1.#INF
float4x3 m;
float4 vs(float4 sample : POSITION) : POSITION { return mul(sample, m).xyzz; }
float4 ps(sample float4 c : COLOR) : COLOR { return min(ONE, 2.xxxx); }
technique t { pass { VertexShader = compile vs_2_0 vs(); PixelShader = compile ps_2_0 ps(); } }
"""


@pytest.mark.parametrize(
    ("kind", "shown"),
    [
        ("tokens", r"4:18 +name +sample\n(.*\n)*.*5:11 +keyword +sample\n"),
        ("tree", r"^# a.fx\n(.*\n)*.* function vec4 vs\(vec4\)"),
        ("tree --entry ps", r"^# a.fx, fragment stage, entry point ps\n"),
        ("scopes", "'m': uniform float4x3 m"),
        ("callgraph", r'label="vec4 ps\(vec4\)"'),
        ("ir", "entry point vs\n(.*\n)*.*entry point ps\n"),
        ("program", "# a.fx:4: float4 vs"),
        ("cfg", 'digraph "a.fx, fragment stage, entry point ps"'),
    ],
)
def test_hlsl(slangc, kind, shown):
    run = slangc(f"dump {kind} a.fx", {"a.fx": EFFECT})
    assert run.code == 0, run.err
    assert re.search(shown, run.out), run.out


def test_preprocessed_hlsl_compiles_to_the_same_programs(slangc):
    text = slangc("dump preprocessed a.fx", {"a.fx": EFFECT}).out
    again = slangc("compile b.fx", {"b.fx": text}).out
    assert again.replace("b.fx", "a.fx") == slangc("compile a.fx").out != ""

"""The promises of the Python API."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import slangpy
from slangpy import Options, Source

EXAMPLES = sorted((Path(__file__).parent.parent / "examples").glob("*.frag"))


def test_the_public_names():
    assert slangpy.__all__ == [
        *("Diagnostic", "Instruction", "Options", "Program", "ProgramFormatError", "Result"),
        *("RunError", "Source", "Texture"),
        *("call", "check", "compile", "link", "load_program", "run"),
    ]
    assert all(callable(getattr(slangpy, name)) for name in slangpy.__all__)


def test_a_path_and_its_text_give_the_same_program(capsys):
    by_path = slangpy.compile(EXAMPLES[0])
    by_text = slangpy.compile(EXAMPLES[0].read_text(), Options(stage="frag"))
    assert by_path.programs[0].text == by_text.programs[0].text
    assert (by_path.files, by_text.files) == ([str(EXAMPLES[0])], ["<string>"])
    assert capsys.readouterr() == ("", "")


def test_a_wrong_shader_is_a_result_and_a_wrong_request_an_exception(tmp_path):
    result = slangpy.compile(Source("void main() { x; }", "a.vert"))
    assert (result.ok, result.programs) == (False, [])
    assert [(d.file, d.line, d.column) for d in result.diagnostics] == [("a.vert", 1, 15)]
    with pytest.raises(ValueError, match="stage"):
        slangpy.check("void main() {}")
    with pytest.raises(ValueError, match="tuple"):
        slangpy.check("void main() {}", Options("vert", defines="A=1"))
    with pytest.raises(FileNotFoundError):
        slangpy.check(tmp_path / "missing.frag")


def test_no_compile_affects_another():
    meddler = """#version 120
        #define mix max
        invariant gl_Position;
        varying vec4 gl_TexCoord[1];
        float sin(float x) { return 2.0; }
        void main() { gl_Position = vec4(sin(1.0)); gl_TexCoord[0] = gl_Position; }"""
    victim = "void main() { gl_TexCoord[5] = mix(gl_Vertex, sin(gl_Color), 0.5) * 2.0 * 3.0; }"
    before = slangpy.compile(victim, Options("vert")).programs[0].text
    assert slangpy.compile(meddler, Options("vert")).ok
    assert slangpy.compile(victim, Options("vert")).programs[0].text == before


def test_threads_agree_from_a_cold_start():
    script = f"""
import sys, slangpy
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
sys.setswitchinterval(1e-5)
limit = sys.getrecursionlimit()
paths = [Path(name) for name in {[str(path) for path in EXAMPLES]}] * 4
text = lambda path: slangpy.compile(path).programs[0].text
assert list(ThreadPoolExecutor(8).map(text, paths)) == list(map(text, paths))
assert sys.getrecursionlimit() == limit
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_deep_input_is_safe_on_any_thread():
    source = f"varying float x; void main() {{ gl_FragColor.x = x{' + x' * 20_000}; }}"
    assert ThreadPoolExecutor(1).submit(slangpy.check, source, Options("frag")).result().ok


@pytest.mark.parametrize("function", ["check", "compile"])
def test_a_plain_compile_imports_nothing_heavy(function):
    script = f"""
import sys, pathlib, slangpy
assert slangpy.{function}(pathlib.Path({str(EXAMPLES[0])!r})).ok
print(*[name for name in ("numpy", "networkx", "sly", "slangpy.hlsl") if name in sys.modules])
"""
    slangpy.check(EXAMPLES[0])  # a fresh checkout builds its tables first
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == ""

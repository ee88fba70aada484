"""Small sources that multiply the work of lowering are refused, at a place in the source."""

import pytest

import slangpy
from slangpy import Options, Source
from slangpy.base import limits


def each(count, text):
    return " ".join(text.replace("#", str(n)) for n in range(count))


def shader(head, body):
    return f"uniform float u; uniform int k; {head}\nvoid main() {{ {body} }}"


def refusals(source):
    result = slangpy.compile(Source(source, stage="frag"), Options(std=120, warnings=False))
    return [(diagnostic.code, diagnostic.line > 0) for diagnostic in result.diagnostics]


REFUSED = [("limit-exceeded", True)]
GROWING = {
    "variables changed under early returns": lambda n: shader(
        each(n, "float g#;"), each(n, "if (u == #.0) return;") + each(n, "g# = u;")
    ),
    "functions that reach many globals": lambda n: shader(
        each(n, "float g#;")
        + f"void all_of_them() {{ if (false) {{ {each(n, 'g# = u;')} }} }}"
        + each(n, "void f#() { all_of_them(); }"),
        each(n, "f#();"),
    ),
    "loops that are long to count": lambda n: shader(
        "", each(n, "for (int i = 0; i < 5000; i++) gl_FragColor += u;")
    ),
    "uniform arrays that must be listed whole": lambda n: shader(
        each(n, "uniform float a#[16];"), each(n, "gl_FragColor += a#[k];")
    ),
}


@pytest.mark.parametrize("make", GROWING.values(), ids=GROWING)
def test_all_work_counts_toward_the_limit(make, monkeypatch):
    if not limits.__file__.endswith(".py"):
        pytest.skip("the native build's limits cannot be lowered")
    monkeypatch.setattr(limits, "LOWERING_STEPS", 30_000)
    assert refusals(make(20)) == []
    assert refusals(make(250)) == REFUSED


def test_comparing_constants_counts_toward_their_limit(monkeypatch):
    if not limits.__file__.endswith(".py"):
        pytest.skip("the native build's limits cannot be lowered")
    monkeypatch.setattr(limits, "CONSTANT_COMPONENTS", 10_000)
    table = f"const float a[200] = float[]({', '.join(['1.0'] * 200)});"
    assert refusals(shader(table + each(5, "const bool b# = a == a;"), "")) == []
    assert refusals(shader(table + each(99, "const bool b# = a == a;"), "")) == REFUSED

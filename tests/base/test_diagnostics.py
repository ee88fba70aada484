"""Diagnostics as a person sees them."""

import slangpy
from slangpy import Options, Source
from slangpy.base import limits
from slangpy.base.render import render


def shown(text, name="a.frag", options=None):
    diagnostics = slangpy.check(Source(text, name), options).diagnostics
    return "".join(render(diagnostic) for diagnostic in diagnostics)


def test_the_whole_form():
    assert shown("void main() {\n    gl_FragColor = gl_Color * 3;\n}") == (
        "a.frag:2:29: error: cannot multiply 'vec4' by 'int' [operand-types]\n"
        "  2 |     gl_FragColor = gl_Color * 3;\n"
        "    |                             ^ ~\n"
        "  note: GLSL 1.10 never converts int to float\n"
        "  note: see GLSL 1.10, section 5.9\n"
        "  help: write 3.0, or start the file with #version 120\n"
    )


def test_carets_allow_for_tabs_and_for_wide_and_combining_letters():
    assert shown("\t/* \u5149e\u0301 */\tint a = b;").splitlines()[:3] == [
        "a.frag:1:20: error: there is no variable named 'b' [undeclared]",
        "  1 |     /* \u5149e\u0301 */   int a = b;",
        "    | " + " " * 24 + "^",
    ]


def test_a_continued_line_keeps_its_true_places():
    assert "a.frag:3:3: error" in shown("int a = \\\n 1 + \\\n  b;")


def test_a_place_after_line_is_given_both_ways():
    lines = shown("#line 40 2\nint a = b;").splitlines()
    assert lines[0].startswith("a.frag:2:9: error")
    assert "  note: after #line, a driver calls this place 2:41" in lines


def test_the_trail_of_macros():
    assert shown("#define INNER 1 + b\n#define OUTER (INNER)\nint a = OUTER;").splitlines()[:9] == [
        "a.frag:3:9: error: there is no variable named 'b' [undeclared]",
        "  3 | int a = OUTER;",
        "    |         ^^^^^",
        "  note: a.frag:2:16: in the expansion of macro 'OUTER'",
        "  2 | #define OUTER (INNER)",
        "    |                ^^^^^",
        "  note: a.frag:1:19: in the expansion of macro 'INNER'",
        "  1 | #define INNER 1 + b",
        "    |                   ^",
    ]


def test_the_trail_of_includes_and_the_order_of_the_text(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "outer.glsl").write_text('\n#include "inner.glsl"\n')
    (tmp_path / "inner.glsl").write_text("int b = second;\n")
    text = 'int a = first;\n#include "outer.glsl"\nint c = ;'
    lines = shown(text, options=Options(include_dirs=(".",))).splitlines()
    places = [line.partition(": error")[0] for line in lines if ": error" in line]
    assert places == ["a.frag:1:9", "inner.glsl:1:9", "a.frag:3:9"]
    assert [line for line in lines if "included" in line] == [
        "  note: included from outer.glsl:2",
        "  note: included from a.frag:2",
    ]


def test_a_long_line_is_cut_around_the_place():
    _, line, carets = shown("int a = " + "1 + " * 500 + "b" + " + 1" * 500 + ";").splitlines()[:3]
    assert len(line) < 200
    assert line[carets.index("^")] == "b"


def test_only_colour_brings_escapes():
    (diagnostic,) = slangpy.check(Source("int a = b; // \x1b[2J", "a.frag")).diagnostics
    assert "\x1b" not in render(diagnostic)
    assert "\x1b[1;31merror:" in render(diagnostic, color=True)


def test_errors_stop_at_the_limit():
    text = "".join(f"int a{n} = 1.5;\n" for n in range(100))
    codes = [d.code for d in slangpy.check(Source(text, "a.frag")).diagnostics]
    assert codes == ["type-mismatch"] * limits.ERRORS_SHOWN + ["limit-exceeded"]

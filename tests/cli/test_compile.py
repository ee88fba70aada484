import json
import os
from pathlib import Path

import slangpy

VERTEX = "varying vec4 c;\nvoid main() { c = gl_Color; gl_Position = gl_Vertex; }\n"
FRAGMENT = "varying vec4 c;\nvoid main() {\n    gl_FragColor = c * c;\n}\n"
BAD = "void main() { gl_FragColor = oops; }\n"
PAIR = {"a.vert": VERTEX, "a.frag": FRAGMENT}


def text_of(name, **options):
    return slangpy.compile(Path(name), slangpy.Options(**options)).programs[0].text


def files_below(folder):
    return sorted(str(p.relative_to(folder)) for p in Path(folder).rglob("*") if p.is_file())


def test_one_program_is_its_text_alone(slangc):
    assert slangc("compile a.frag", PAIR) == (0, text_of("a.frag"), "")
    assert slangc("compile a.frag --emit arb").out.startswith("!!ARBfp1.0\n")


def test_several_programs_have_headings(slangc):
    out = slangc("compile a.vert a.frag", PAIR).out
    assert out == f"# a.vert\n{text_of('a.vert')}# a.frag\n{text_of('a.frag')}"


def test_a_link_is_one_result(slangc):
    (result,) = slangc("compile --link a.frag a.vert --format json", PAIR).results
    assert result["files"] == ["a.frag", "a.vert"]
    assert [program["stage"] for program in result["programs"]] == ["vert", "frag"]
    assert [each["opcode"] for each in result["programs"][1]["instructions"]] == ["MUL", "END"]


def test_a_failed_result_has_no_programs(slangc):
    assert slangc("compile b.frag --format json", {"b.frag": BAD}).results[0]["programs"] == []


def test_a_failure_leaves_the_output_as_it_was(slangc):
    assert slangc("compile a.frag b.frag -o out", PAIR | {"b.frag": BAD, "out": "old"}).code == 1
    assert slangc("compile b.frag -o out --format json").codes == [["undeclared"]]
    assert Path("out").read_text() == "old"
    assert slangc("compile a.frag -o out") == (0, "", "")
    assert Path("out").read_text() == text_of("a.frag")
    assert sorted(os.listdir()) == ["a.frag", "a.vert", "b.frag", "out"]


def test_json_can_go_to_a_file(slangc):
    assert slangc("compile a.frag --format json -o a.json", PAIR) == (0, "", "")
    assert Path("a.json").read_text() == slangc("compile a.frag --format json").out


def test_an_input_is_never_overwritten(slangc):
    assert slangc("compile a.frag -o ./a.frag", PAIR).code == 2
    assert Path("a.frag").read_text() == FRAGMENT


def test_a_folder_mirrors_the_tree(slangc):
    files = {"src/x/a.frag": FRAGMENT, "src/y/a.frag": FRAGMENT, "src/b.frag": BAD}
    assert slangc("compile src --emit arb -o out/", files).code == 1
    assert files_below("out") == ["x/a.frag.arb", "y/a.frag.arb"]
    assert Path("out/x/a.frag.arb").read_text() == text_of("src/x/a.frag", emit="arb")


def test_a_folder_keeps_the_stages_of_a_link_apart(slangc):
    assert slangc("compile --link a.vert a.frag -o out/ -MF out.d", PAIR).code == 0
    assert files_below("out") == ["a.vert+a.frag.frag.txt", "a.vert+a.frag.vert.txt"]
    assert "out/a.vert+a.frag.frag.txt: \\\n  a.vert \\\n  a.frag\n" in Path("out.d").read_text()


def test_a_walk_leaves_out_the_output_folder(slangc):
    files = {"a.frag": FRAGMENT, "out/old.frag.glsl": BAD}
    assert slangc("compile . -o out", files).code == 0


def test_a_folder_of_json(slangc):
    assert slangc("compile a.vert a.frag -o out/ --format json", PAIR).code == 0
    (result,) = json.loads(Path("out/a.frag.json").read_text())["results"]
    assert result["programs"][0]["text"] == text_of("a.frag")


def test_source_lines_come_from_includes_too(slangc):
    files = {"a.frag": '#include "b.glsl"\n', "b.glsl": FRAGMENT.replace("* c", "* K")}
    out = slangc("compile a.frag -I . -D K=c --source-lines", files).out
    assert "# b.glsl:3: gl_FragColor = c * K;\n  0: MUL" in out


def test_statistics(slangc):
    assert "#   instructions: 1 (1 ALU, 0 texture)\n" in slangc("compile a.frag --stats", PAIR).out
    (program,) = slangc("compile a.frag --stats --format json").results[0]["programs"]
    assert program["statistics"]["alu_instructions"] == 1


def test_both_commands_keep_a_budget(slangc, write):
    write(PAIR | {"card.toml": "[fragment]\nalu_instructions = 0\n"})
    for command in ("check", "compile"):
        run = slangc(f"{command} a.vert a.frag --limits card.toml --format json")
        assert (run.code, run.codes) == (1, [[], ["over-budget"]])


def test_options_that_do_not_go_together(slangc):
    for words in ("--es", "--emit arb --source-lines", "-MT x", "-o ''"):
        assert slangc(f"compile a.frag {words}", PAIR)[:2] == (2, "")

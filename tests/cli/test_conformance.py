import json
import subprocess
from xml.etree import ElementTree

import pytest

from slangpy.cli.main import main

SCRIPT = "[require]\nGLSL >= {}\n[test]\ncolor 0 1 0 1\ndraw rect -1 -1 2 2\nprobe all rgb {} 1 0\n"


@pytest.fixture
def folder(tmp_path):
    for name, version, red in (("a<&\1", "1.10", 0), ("b", "1.10", 1), ("c", "4.60", 0)):
        (tmp_path / f"{name}.shader_test").write_text(SCRIPT.format(version, red))
    return str(tmp_path)


def test_the_table_follows_the_failures(folder, capsys):
    assert main(["conformance", folder]) == 1
    lines = capsys.readouterr().out.splitlines()
    assert lines[0].endswith("b.shader_test") and "expected 1 1 0, observed 0 1 0" in lines[1]
    assert lines[-1].split() == ["total", "1", "1", "1"]


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_json(folder, capsys, jobs):
    main(["conformance", "--format", "json", "-O0", "-j", jobs, folder])
    report = json.loads(capsys.readouterr().out)
    assert report["version"] == 1
    assert [result["status"] for result in report["results"]] == ["pass", "fail", "skip"]
    assert set(report["results"][0]) == {"file", "status", "reason"}


def test_junit(folder):
    main(["conformance", "--format", "junit", "-o", folder + "/report.xml", folder])
    root = ElementTree.parse(folder + "/report.xml").getroot()
    assert root.attrib == {"tests": "3", "failures": "1", "skipped": "1"}
    tags = [[child.tag for child in case] for case in root.iter("testcase")]
    assert tags == [[], ["failure"], ["skipped"]]


def test_exit_codes(folder, tmp_path, monkeypatch):
    (tmp_path / "empty").mkdir()
    assert main(["conformance", folder + "/c.shader_test"]) == 0
    assert main(["conformance", folder + "/missing.shader_test"]) == 2
    assert main(["conformance", folder + "/empty"]) == 2
    monkeypatch.setenv("PIGLIT_SOURCE_DIR", folder + "/empty")
    assert main(["conformance"]) == 2


def test_a_missing_file_does_not_stop_the_others(folder, slangc):
    run = slangc(f"conformance --format json missing.shader_test {folder}/c.shader_test")
    assert (run.code, [result["status"] for result in run.results]) == (2, ["fail", "skip"])


def test_standard_input(start):
    process = start("conformance - -j2 --format json -o -", stdin=subprocess.PIPE)
    out, _ = process.communicate(SCRIPT.format("1.10", 0))
    assert json.loads(out)["results"][0]["status"] == "pass"

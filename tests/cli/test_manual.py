"""The examples in the pages about these commands."""

import re
import shutil
from pathlib import Path

import pytest

from slangpy.cli.arguments import warning_codes

ROOT = Path(__file__).parents[2]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(), re.S)


@pytest.mark.parametrize("command", blocks("commands.md", "sh")[0].splitlines())
def test_the_commands_run(slangc, command):
    shutil.copytree(ROOT / "examples", "examples")
    run = slangc(command.removeprefix("slangc "))
    assert run.code == 0, run.err


@pytest.mark.parametrize("text", blocks("configuration.md", "toml"))
def test_the_configurations_are_read(slangc, text):
    assert slangc("check a.fs", {"slangc.toml": text, "a.fs": "void f();"}) == (0, "", "")


def test_the_diagnostic_is_as_shown(slangc):
    command, shown = blocks("diagnostics.md", "console")[0].split("\n", 1)
    files = {"water.frag": blocks("diagnostics.md", "glsl")[0]}
    assert slangc(command.removeprefix("$ slangc "), files).err == shown


def test_every_warning_is_listed():
    page = (ROOT / "docs" / "diagnostics.md").read_text()
    assert re.findall(r"^\| `([a-z-]+)` \|", page, re.M) == warning_codes()

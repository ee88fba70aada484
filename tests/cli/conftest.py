import json
import os
import shlex
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

import slangpy
from slangpy.cli.main import main


class Run(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def results(self):
        return json.loads(self.out)["results"]

    @property
    def files(self):
        return [" ".join(result["files"]) for result in self.results]

    @property
    def codes(self):
        return [[each["code"] for each in result["diagnostics"]] for result in self.results]


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Writes files below an empty working folder, which has room beside it for outside ones."""
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")

    def write(files):
        for name, text in files.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())

    return write


@pytest.fixture
def slangc(write, capsys):
    """Runs a command in this process, after writing some files."""

    def slangc(command, files=None):
        write(files or {})
        return Run(main(shlex.split(command)), *capsys.readouterr())

    return slangc


@pytest.fixture
def start(write):
    """Starts a command as a process, with the slangpy that the tests import."""

    def start(command, python=("-m", "slangpy"), env=None, **streams):
        env = os.environ | {"PYTHONPATH": str(Path(slangpy.__file__).parents[1])} | (env or {})
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
        return subprocess.Popen(
            [sys.executable, *python, *shlex.split(command)], env=env, text=True, **streams
        )

    return start

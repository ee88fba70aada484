"""Extreme input compiles, or is refused with the right located error."""

import re
from pathlib import Path

import pytest

import slangpy
from slangpy.base import limits
from tools.extremes import EXTREMES, SUFFIXES, write_extreme


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("name", EXTREMES)
def test_extreme_input(name, suffix, tmp_path):
    path = write_extreme(name, suffix, tmp_path)
    result = slangpy.compile(path, slangpy.Options(include_dirs=(str(tmp_path),), warnings=False))
    codes = [diagnostic.code for diagnostic in result.diagnostics]
    assert codes[:1] == [code for code in [EXTREMES[name].code] if code]
    assert all(diagnostic.line > 0 for diagnostic in result.diagnostics)


def test_the_manual_lists_every_limit():
    page = (Path(__file__).parent.parent / "docs" / "limits.md").read_text()
    listed = {
        name: int(value.replace(",", ""))
        for name, value in re.findall(r"`(\w+)` \| ([\d,]+)", page)
    }
    assert listed == {name: value for name, value in vars(limits).items() if name.isupper()}

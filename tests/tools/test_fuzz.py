"""A short, seeded round of the fuzzer for each kind of input."""

from itertools import islice

import pytest

from tools import fuzz


@pytest.fixture(scope="module")
def seeds():
    return fuzz.seeds([])


@pytest.mark.parametrize("kind", ["vert", "frag", "hlsl", "json", "shader_test"])
def test_mutants_get_an_answer(kind, seeds):
    name = f"seed.{kind}"
    tried = list(islice(fuzz.mutants({name: seeds[name]}, 1), 120))
    assert len({text for text, _, _ in tried}) > 60
    for mutant in tried:
        fuzz.target_for(name)(*mutant)

"""Dependency files, as Make and Ninja read them."""

import os
import re

from slangpy.cli.arguments import UsageError


def make_rules(inputs: dict[str, dict[str, None]]) -> str:
    """A rule for each target, then an empty one for each input, so that it can be removed."""
    rules: list[str] = []
    everything: dict[str, None] = {}
    for target, paths in inputs.items():
        escaped = dict.fromkeys([_escape(path) for path in paths])
        rules.append(" \\\n  ".join([f"{_escape(target)}:", *escaped]) + "\n")
        everything.update(escaped)
    return "".join(rules + [f"{path}:\n" for path in everything])


def _escape(path: str) -> str:
    if re.search(r"[\n\r\t;=|]", path):
        raise UsageError(f"a dependency file has no way to write the name {path!r}")
    path = path.replace(os.sep, "/").removeprefix("./").replace("$", "$$")
    return re.sub(r"(\\*)([ #]|:(?!/))", r"\1\1\\\2", path)

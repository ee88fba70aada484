"""Dependency files, as Make and Ninja read them."""

import os
import re
from typing import Final

from slangpy.cli.arguments import UsageError

# As a target, Make would take such a name for a setting (.IGNORE), a pattern or a group.
_SPECIAL_TARGET: Final = r"^\.[^/]*$|%|&$"


def make_rules(inputs: dict[str, dict[str, None]]) -> str:
    """A rule for each target, then an empty one for each input, so that it can be removed."""
    rules: list[str] = []
    everything: dict[str, None] = {}
    for target, paths in inputs.items():
        escaped = dict.fromkeys([_escape(path) for path in paths])
        rules.append(" \\\n  ".join([f"{_escape(target)}:", *escaped]) + "\n")
        everything.update(escaped)
    rules += [f"{path}:\n" for path in everything if not re.search(_SPECIAL_TARGET, path)]
    return "".join(rules)


def _escape(path: str) -> str:
    if re.search(r"[\x00-\x1f;=|]|[\\)]$", path):
        raise UsageError(f"a dependency file has no way to write the name {path!r}")
    path = re.sub(r"^(\./+)+", "", path.replace(os.sep, "/")).replace("$", "$$")
    return re.sub(r"(\\*)([ #]|(?<!^[A-Za-z]):|:(?!/))", r"\1\1\\\2", path)

"""How a test ends."""

from typing import Final, NamedTuple

PASS: Final = "pass"
FAIL: Final = "fail"
SKIP: Final = "skip"


class Verdict(NamedTuple):
    file: str
    status: str
    reason: str = ""


class Failure(Exception):
    """The test fails, or its file is malformed. `line` is 0 if no one line is to blame."""

    def __init__(self, reason: str, line: int = 0) -> None:
        super().__init__(reason)
        self.line = line


class Unsupported(Exception):
    """The test needs something that this compiler or its machine lacks, and is skipped."""

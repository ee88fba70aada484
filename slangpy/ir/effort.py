"""The work spent on lowering a stage, which a small source can multiply without bound."""

from typing import NoReturn

from slangpy.base import limits
from slangpy.base.log import Log
from slangpy.base.source import Span


class Effort:
    """A step is about the time and memory of an operation, a lane or a register of a value."""

    def __init__(self, log: Log) -> None:
        self._log = log
        self._steps = 0

    def spend(self, steps: int, span: Span) -> None:
        self._steps += steps
        if self._steps > limits.LOWERING_STEPS:
            self.refuse(span)

    def refuse(self, span: Span) -> NoReturn:
        message = "the program is too large once its calls, loops and arrays are written out"
        self._log.refuse(span, message)

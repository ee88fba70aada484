"""Room to recurse.

Long flat input makes deep trees, and native code that runs out of stack crashes. The limits bound
the depth; this module supplies a stack that is certain to hold it, whatever thread calls. Only
the pages that are touched take memory.
"""

import _thread
import sys
from collections.abc import Callable
from typing import Final, TypeVar

Result = TypeVar("Result")

_STACK_BYTES: Final = 255 * 1024 * 1024  # the most that Windows allows
_PYTHON_FRAMES: Final = 1_000_000

_roomy_threads: Final[set[int]] = set()
_starting: Final = _thread.allocate_lock()


def with_deep_stack(work: Callable[[], Result]) -> Result:
    """Call `work` on a thread with a large stack, unless this already is one."""
    if _thread.get_ident() in _roomy_threads:
        return work()
    results: list[Result] = []
    failures: list[BaseException] = []
    finished = _thread.allocate_lock()

    def run() -> None:
        _roomy_threads.add(_thread.get_ident())
        try:
            results.append(work())
        except BaseException as failure:
            failures.append(failure)
        _roomy_threads.discard(_thread.get_ident())
        finished.release()

    finished.acquire()
    with _DeepRecursion():
        with _starting:
            usual = _thread.stack_size(_STACK_BYTES)
            try:
                _thread.start_new_thread(run, ())
            finally:
                _thread.stack_size(usual)
        finished.acquire()
    if failures:
        raise failures[0]
    return results[0]


_suspended_limits: Final[list[int]] = []


class _DeepRecursion:
    """Lifts the interpreter's recursion limit until the last of the threads that need it ends."""

    def __enter__(self) -> None:
        with _starting:
            _suspended_limits.append(sys.getrecursionlimit())
            sys.setrecursionlimit(max(_PYTHON_FRAMES, sys.getrecursionlimit()))

    def __exit__(self, *failure: object) -> None:
        with _starting:
            sys.setrecursionlimit(_suspended_limits.pop())

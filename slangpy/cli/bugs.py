"""The report of a fault in the compiler itself."""

import os
import traceback

import slangpy
from slangpy.base.text import printable


def describe_bug(failure: Exception, subject: str = "") -> str:
    frame = traceback.extract_tb(failure.__traceback__)[-1]
    return (
        f"slangc: internal error{f' in {printable(subject)}' if subject else ''}: "
        f"{type(failure).__name__}: {printable(str(failure))[:300]}\n"
        f"  at {os.path.basename(frame.filename)}:{frame.lineno}, slangc {slangpy.__version__}\n"
        "  This is a bug in the compiler. Please report it with the shader and the command.\n"
    )

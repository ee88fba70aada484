"""Makes NumPy cheaper to import, which is the largest cost of a short run."""

import gc
import os
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def quick_imports() -> Iterator[None]:
    # The machine multiplies no large matrices, so it needs no pool of threads.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # What an import makes lives until the end; collecting among it, now or at exit, is wasted.
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        if collecting:
            gc.enable()

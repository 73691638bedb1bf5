"""Every setting that tunes the process for speed or memory. It imports neither NumPy nor Qt.

Each gain is from `bench tuning`, which runs whole processes with and without the function, in turns, on two
cores under Linux. "A score" is the median processor time of 11 repeats of `reviewer score` on the input M.
"The window" is the median of 3 or 4 runs that open M, show every panel, change the IoU ten times and rest.
"""

import gc
import linecache
import os
import sys
from contextlib import suppress
from functools import cache
from typing import Any

_M_ARENA_MAX = -8


def use_one_blas_thread() -> None:
    """Starting more costs more than they save: a score takes 230 ms, not 340. Call it before NumPy loads."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def collect_less_often() -> None:
    """Timed by `gc.callbacks`, the collector takes 0.2 ms of a score, not 11."""
    gc.set_threshold(100_000)


def reuse_large_blocks() -> None:
    """After freeing so large a block, glibc reuses its heap: a score takes 230 ms, not 260, for 9 MB."""
    with suppress(MemoryError):
        bytes(30 << 20)


def exit_without_cleanup(status: int) -> None:
    """Skip the interpreter's shutdown: a score takes 230 ms, not 250. No other thread may be running."""
    for stream in (sys.stdout, sys.stderr):
        with suppress(Exception):  # the caller has reported it, if it could
            stream.flush()
    os._exit(status)


def share_one_heap() -> None:
    """One glibc heap, not one a thread: the window peaks at 342 MB, not 432. Call it before any starts."""
    if glibc := _glibc():
        glibc.mallopt(_M_ARENA_MAX, 1)


def release_free_memory() -> None:
    """Hand glibc's free pages back to the system: the window rests at 309 MB, not 343."""
    if glibc := _glibc():
        glibc.malloc_trim(0)


def forget_source_text() -> None:
    """Drop the source that PySide reads of each imported module: the window rests at 305 MB, not 310."""
    linecache.clearcache()


def switch_threads_sooner() -> None:
    """Pass the GIL on after 1 ms, not 5: beside a busy Python thread, the window paints in 9 ms, not 19."""
    sys.setswitchinterval(0.001)


def freeze_live_objects() -> None:
    """Hide all present objects from the collector: a full collection in the window takes 3 ms, not 51."""
    gc.freeze()


def lower_thread_priority() -> None:
    """For the calling thread. Beside four such that hash without pause, the window paints in 4 ms, not 14."""
    if sys.platform == "linux":  # elsewhere, niceness belongs to the whole process
        with suppress(OSError):
            os.nice(10)


@cache
def _glibc() -> Any:
    import ctypes
    import platform

    return ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None

"""Tuning."""

import gc
import os
import sys
from contextlib import suppress
from functools import cache
from typing import Any

_M_ARENA_MAX = -8


def use_one_blas_thread() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def collect_less_often() -> None:
    gc.set_threshold(100_000)


def reuse_large_blocks() -> None:
    with suppress(MemoryError):
        bytes(30 << 20)


def exit_without_cleanup(status: int) -> None:
    for stream in (sys.stdout, sys.stderr):
        with suppress(Exception):  # the caller has reported it, if it could
            stream.flush()
    os._exit(status)


def share_one_heap() -> None:
    if glibc := _glibc():
        glibc.mallopt(_M_ARENA_MAX, 1)


def release_free_memory() -> None:
    if glibc := _glibc():
        glibc.malloc_trim(0)


def switch_threads_sooner() -> None:
    sys.setswitchinterval(0.001)


def freeze_live_objects() -> None:
    gc.freeze()


def lower_thread_priority() -> None:
    if sys.platform == "linux":  # elsewhere, niceness belongs to the whole process
        with suppress(OSError):
            os.nice(10)


@cache
def _glibc() -> Any:
    """The C library if it is glibc, else None."""
    import ctypes
    import platform

    return ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None

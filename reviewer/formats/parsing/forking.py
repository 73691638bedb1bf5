"""Parsing half of a big file in a copy of this process, since a thread would hold the GIL."""

import os
import pickle
import signal
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar

T = TypeVar("T")


def can_fork() -> bool:
    """Forking is safe only while this is the one thread, as it is early in a command."""
    if sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2:
        return False
    return os.path.isdir("/proc/self/task") and len(os.listdir("/proc/self/task")) == 1


@contextmanager
def in_child(parts: Iterable[T]) -> Iterator[Iterator[T]]:
    """Have a child work through `parts`. The iterator yielded waits for it, then gives them.

    It raises `ValueError` if the child failed, for whatever reason.
    """
    if sys.platform != "linux":
        raise NotImplementedError
    with open(os.memfd_create("rows"), "w+b") as shared:
        child = os.fork()
        if child == 0:
            try:
                for part in parts:
                    pickle.dump(part, shared, pickle.HIGHEST_PROTOCOL)
                shared.flush()
                os._exit(0)
            finally:
                os._exit(1)
        waited = False

        def results() -> Iterator[T]:
            nonlocal waited
            _, status = os.waitpid(child, 0)
            waited = True
            if status:
                raise ValueError("the second half could not be read")
            shared.seek(0)
            while shared.peek(1):
                yield pickle.load(shared)

        try:
            yield results()
        finally:
            if not waited:
                with suppress(OSError):
                    os.kill(child, signal.SIGKILL)
                    os.waitpid(child, 0)

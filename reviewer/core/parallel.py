"""Spreading NumPy and OpenCV work, which releases the GIL, over the cores."""

import os
import threading
from collections.abc import Callable, Sequence
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")

MAX_THREADS = 8


def in_parallel(work: Callable[[T], R], items: Sequence[T], *, worthwhile: bool = True) -> list[R]:
    """`[work(item) for item in items]`, on several threads, of which the caller's is one."""
    results: dict[int, R] = {}
    errors: list[BaseException] = []
    waiting = iter(range(len(items)))

    def drain() -> None:
        try:
            while not errors and (index := next(waiting, None)) is not None:
                results[index] = work(items[index])
        except BaseException as error:
            errors.append(error)

    count = min(len(items), os.cpu_count() or 1, MAX_THREADS) if worthwhile else 1
    others = [threading.Thread(target=drain) for _ in range(count - 1)]
    for thread in others:
        thread.start()
    drain()
    for thread in others:
        thread.join()
    if errors:
        raise errors[0]
    return [results[index] for index in range(len(items))]

"""How long work reports its progress and learns that it should stop."""

from collections.abc import Callable

Progress = Callable[[int, int], None]
"""Called with (done, total), from any thread. It may raise `Cancelled`."""


def silent(done: int, total: int) -> None:
    """The progress callback that shows nothing."""


def stage(progress: Progress, start: int, end: int) -> Progress:
    """For a step that takes the whole work from `start` to `end` hundredths."""
    return lambda done, total: progress(start + (end - start) * done // max(total, 1), 100)

"""How long work reports its progress and learns that it should stop."""

from collections.abc import Callable

Progress = Callable[[int, int], None]
"""Called with (done, total), from any thread. It may raise `Cancelled`."""


def silent(done: int, total: int) -> None:
    """The progress callback that shows nothing."""

"""Caching a result for as long as the snapshot that it came from lives."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar
from weakref import WeakKeyDictionary

from reviewer.metrics.scores import Scores

R = TypeVar("R")


def cached_per(owner: Callable[[Scores], object]) -> Callable[[Callable[[Scores], R]], Callable[[Scores], R]]:
    """Compute once per `owner(scores)`. The result must not refer to its owner, or neither is ever freed."""

    def decorate(compute: Callable[[Scores], R]) -> Callable[[Scores], R]:
        known: WeakKeyDictionary[object, R] = WeakKeyDictionary()

        @wraps(compute)
        def cached(scores: Scores) -> R:
            key = owner(scores)
            if key not in known:
                known[key] = compute(scores)
            return known[key]

        return cached

    return decorate

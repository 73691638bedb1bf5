"""Find out why an object detector is wrong.

The public names load on first use, so that starting the command costs nothing it does not need.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from reviewer.core.release import VERSION

__version__ = VERSION
__all__ = ["InputError", "evaluate", "load", "pick"]

if TYPE_CHECKING:
    from reviewer.core.errors import InputError
    from reviewer.metrics.scores import evaluate
    from reviewer.review.opening import load
    from reviewer.review.picking import pick

_HOMES = {
    "InputError": "core.errors",
    "evaluate": "metrics.scores",
    "load": "review.opening",
    "pick": "review.picking",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'reviewer' has no attribute {name!r}")
    return getattr(import_module(f"reviewer.{_HOMES[name]}"), name)

"""Keeping imports quick once Qt is loaded."""

import builtins

import PySide6.QtCore  # noqa: F401


def drop_feature_hook() -> None:
    """PySide reads the source of every module imported after it, to serve `from __feature__ import`.

    Nothing here uses that, and it makes imports half as slow again.
    """
    builtins.__import__ = getattr(builtins, "__orig_import__", builtins.__import__)

"""A model's boxes for each photo, and their cache on disk."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import numpy as np

from reviewer.core import cache

VERSION = 2
"""Part of every key. Raise it with any change to the boxes that a model gives."""
ROW = np.dtype([("xywh", "<f4", 4), ("score", "<f4"), ("cls", "<i4")])
_Stored = TypeVar("_Stored")


class Found(msgspec.Struct, array_like=True, frozen=True, gc=False):
    """One photo's boxes."""

    size: tuple[int, int]
    rows: bytes
    """`ROW` records by falling score, with the model's own class numbers."""


class Shelf(msgspec.Struct):
    """What one model with one set of settings has found in the photos under one folder."""

    device: str = ""
    photos: dict[bytes, tuple[str, Found]] = {}
    """By `photo_key`: the file's version when it was read, and its boxes."""


def photo_key(path: str, unrotated: bool) -> bytes:
    return os.fsencode(os.path.abspath(path)) + (b"\0unrotated" if unrotated else b"")


def photo_version(path: str) -> str:
    try:
        return repr(cache.stamp(path))
    except OSError:
        return ""


def common_folder(paths: Sequence[str]) -> str:
    folders = {os.path.dirname(path) for path in paths if path}
    try:
        return os.path.commonpath([os.path.abspath(folder) for folder in folders])
    except ValueError:  # there are none, or they are on several drives
        return ""


def entry(kind: str, *key: object) -> Path:
    return cache.entry(kind, VERSION, ROW.descr, *key)


def load(path: Path, kind: type[_Stored]) -> _Stored | None:
    with suppress(OSError, msgspec.MsgspecError, UnicodeError):
        if cache.hit(path):
            return msgspec.msgpack.decode(path.read_bytes(), type=kind)
    return None


def store(path: Path, value: Any) -> None:
    with suppress(OSError), cache.storing(path) as stream:
        stream.write(msgspec.msgpack.encode(value))

"""Names for export, for the images that a label file names by where they lay on somebody's machine."""

import re
import zlib
from collections import Counter
from collections.abc import Sequence
from urllib.parse import unquote

from reviewer.formats.discover.image_names import cleaned, folded, without_suffix
from reviewer.formats.discover.sources import is_photo

_ROOTED = re.compile(r""".*(?::/|\?\w+=|/\.\./)|["']?(?:/|[A-Za-z]:|~[\w.-]*/|%\w+%/|\$\{?\w+\}?/|\.\./)""")
"""A root, share, drive, URL, home folder or variable, or a climb out of the dataset."""
_ESCAPED_SLASH = re.compile(r"%(?:25)*(?:2f|5c)", re.IGNORECASE)


def is_rooted(name: str) -> bool:
    return bool(_ROOTED.match(_plain(name)))


def _plain(name: str) -> str:
    """With forward slashes, even where they were escaped as in a URL."""
    while _ESCAPED_SLASH.search(name):
        name = unquote(name)
    return cleaned(name)


def last_part(name: str) -> str:
    """The file that a path or a URL names. A URL's query may hold that name, or else a secret."""
    name = _plain(name).strip("\"'")
    if re.search(r"://|\?\w+=", name):
        name = cleaned(unquote(name))
        if photo := next(filter(is_photo, re.split("[/?&=#]", name)), None):
            return photo
        name = name.partition("?")[0]
    return re.split("[/:]", name.rstrip("/"))[-1].lstrip(".") or "image"


def aliases(names: Sequence[str], written: Sequence[str]) -> dict[str, str]:
    """A name without folders for each of `names` that was `written` as an absolute path or a URL.

    Namesakes get a checksum of the whole name. Unlike a count, it means one image in any part of the dataset.
    """
    short = {
        name: last_part(path)
        for name, path in zip(names, written, strict=True)
        if ("/" in name or "%" in name) and is_rooted(path)
    }
    if not short:
        return {}
    uses = Counter(folded(without_suffix(short.get(name, name).rpartition("/")[2])) for name in names)
    taken = set(names)
    for name, alias in short.items():
        stem = without_suffix(alias)
        suffix, checksum = alias[len(stem) :], zlib.crc32(name.encode(errors="backslashreplace"))
        while uses[folded(stem)] > 1 and (alias := f"{stem}-{checksum:08x}{suffix}") in taken:
            checksum += 1
        short[name] = alias
        taken.add(alias)
    return short

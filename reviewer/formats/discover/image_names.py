"""Finding an image by any of the names that files call it."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import count

from reviewer.formats.discover.sources import is_photo

MISSING, AMBIGUOUS = -1, -2

DEVKIT = re.compile(r"(?:(?:comp\d\w*?_)?det_[a-z]+\d*|task[12])_(.+)", re.I)
"""The VOC devkit's file for one class, whose name it ends with."""
_UPLOAD = re.compile(r"[0-9a-f]{8}-")
"""What Label Studio puts before the name of an uploaded photo."""


def cleaned(name: str) -> str:
    return name.strip().replace("\\", "/").removeprefix("./")


def without_suffix(name: str) -> str:
    """Only a photo's suffix goes, since stems hold dots too."""
    return name[: name.rfind(".")] if is_photo(name) else name


def folded(name: str) -> str:
    return name.lower() if name.isascii() else unicodedata.normalize("NFC", name).casefold()


def _base(name: str) -> str:
    return folded(name.rpartition("/")[2])


def _stem(name: str) -> str:
    return without_suffix(_base(name))


def _folder_and_stem(name: str) -> str:
    return without_suffix(folded("/".join(name.split("/")[-2:])))


def _number(name: str) -> str:
    stem = _stem(name).removesuffix(".0")
    return stem.lstrip("0") if stem.isdigit() else stem


_SPELLINGS: tuple[Callable[[str], str], ...] = (
    str,
    without_suffix,
    folded,
    lambda name: without_suffix(folded(name)).replace("/", "_"),  # Ultralytics joins subfolders with "_".
    _folder_and_stem,
    _base,
    _stem,
    _number,
)


def _table(positions: Iterable[tuple[str, int]]) -> dict[str, int]:
    table: dict[str, int] = {}
    for key, position in positions:
        table[key] = AMBIGUOUS if key in table else position
    return table


class NameIndex:
    """Looks a name up ever more loosely, until some image has it."""

    def __init__(
        self, names: Sequence[str], *, numbers: bool = True, aliases: Mapping[str, str] = {}
    ) -> None:
        self._names = names
        self._aliased = {without_suffix(alias): name for name, alias in aliases.items()}
        self._spellings = _SPELLINGS if numbers else _SPELLINGS[:-1]
        self._tables: list[dict[str, int]] = []

    def find(self, name: str) -> int:
        """The image's position, `MISSING` or `AMBIGUOUS`."""
        name = cleaned(name)
        found = self._find(name)
        if found == MISSING and self._aliased and (own := self._aliased.get(without_suffix(name))):
            return self._find(own)
        if found == MISSING and _UPLOAD.match(name):
            return self._find(name[9:])
        return self._uploads.get(_stem(name), MISSING) if found == MISSING else found

    @cached_property
    def _uploads(self) -> dict[str, int]:
        return _table((_stem(name[9:]), at) for at, name in enumerate(self._names) if _UPLOAD.match(name))

    def _find(self, name: str) -> int:
        for level, spell in enumerate(self._spellings):
            if level == len(self._tables):
                self._tables.append(_table(zip(map(spell, self._names), count())))
            if (found := self._tables[level].get(spell(name))) is not None:
                return found
        return MISSING

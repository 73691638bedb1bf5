"""Finding an image by any of the names that files call it."""

import unicodedata
from collections.abc import Callable, Sequence

from reviewer.formats.sources import is_photo

MISSING, AMBIGUOUS = -1, -2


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


class NameIndex:
    """Looks a name up ever more loosely, until some image has it."""

    def __init__(self, names: Sequence[str], *, numbers: bool = True) -> None:
        self._names = names
        self._spellings = _SPELLINGS if numbers else _SPELLINGS[:-1]
        self._tables: list[dict[str, int]] = []

    def find(self, name: str) -> int:
        """The image's position, `MISSING` or `AMBIGUOUS`."""
        name = cleaned(name)
        for level, spell in enumerate(self._spellings):
            if level == len(self._tables):
                table: dict[str, int] = {}
                for position, key in enumerate(map(spell, self._names)):
                    table[key] = AMBIGUOUS if key in table else position
                self._tables.append(table)
            if (found := self._tables[level].get(spell(name))) is not None:
                return found
        return MISSING

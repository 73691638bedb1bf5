"""The label formats, by the names that `--format` takes. A format's module is imported when first needed."""

from collections.abc import Iterator, Mapping
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import cast

from reviewer.formats.disk import Disk, split_suffix
from reviewer.formats.format import Format

_CODECS = {
    "coco": ("coco", ".json"),
    "labelme": ("labelme", ".json"),
    "label-studio": ("label_studio", ".json"),
    "voc": ("voc", ".xml"),
    "cvat": ("cvat", ".xml"),
    "yolo": ("yolo", ".txt"),
    "dota": ("dota", ".txt"),
    "csv": ("spreadsheet", ".csv", ".tsv"),
}
"""The module in `codecs`, and the suffixes of its files. The first format of a suffix is its usual one."""
SUFFIXES = frozenset(suffix for _, *suffixes in _CODECS.values() for suffix in suffixes)


class _Formats(Mapping[str, Format]):
    def __getitem__(self, name: str) -> Format:
        return _imported(_CODECS[name][0])

    def __iter__(self) -> Iterator[str]:
        return iter(_CODECS)

    def __len__(self) -> int:
        return len(_CODECS)


FORMATS = _Formats()


@cache
def _imported(module: str) -> Format:
    return cast(Format, import_module(f"reviewer.formats.codecs.{module}").FORMAT)


def suffixes_of(name: str) -> tuple[str, ...]:
    return _CODECS[name][1:]


def formats_of(suffix: str) -> list[str]:
    return [name for name in _CODECS if suffix in suffixes_of(name)]


def recognise(path: str | Path, disk: Disk) -> str | None:
    """The format of a label file, if it is one that can be read."""
    from reviewer.formats.unsupported import foreign_format

    names = formats_of(split_suffix(Path(path).name)[1])
    sample = disk.sample(path) if names else ""
    name = next((name for name in names if FORMATS[name].recognises(sample)), None)
    return None if name and (found := foreign_format(path, disk)) and found.resembles != name else name

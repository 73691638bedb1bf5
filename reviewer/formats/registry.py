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
    "label-studio-min": ("label_studio_min", ".json"),
    "createml-per-image": ("createml_per_image", ".json"),
    "createml": ("createml", ".json"),
    "bdd100k-per-image": ("bdd100k_per_image", ".json"),
    "bdd100k": ("bdd100k", ".json"),
    "darknet-results": ("darknet_results", ".json"),
    "json-lists": ("json_lists", ".json"),
    "ndjson": ("ndjson", ".ndjson"),
    "crowdhuman": ("crowdhuman", ".odgt"),
    "voc": ("voc", ".xml"),
    "cvat": ("cvat", ".xml"),
    "csv": ("spreadsheet", ".csv", ".tsv"),
    "headerless-csv": ("headerless_csv", ".csv", ".tsv", ".txt"),
    "kitti": ("kitti", ".txt"),
    "visdrone": ("visdrone", ".txt"),
    "mot": ("mot", ".txt"),
    "wider-face-results": ("wider_face_results", ".txt"),
    "wider-face": ("wider_face", ".txt"),
    "keras": ("keras", ".txt"),
    "yolo": ("yolo", ".txt"),
    "dota": ("dota", ".txt"),
}
"""The module in `codecs`, and the suffixes of its files. Formats are tried in this order."""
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


def _formats_of(suffix: str) -> list[str]:
    return [name for name in _CODECS if suffix in suffixes_of(name)]


def usual_format(suffix: str) -> str | None:
    """What a file that is not recognised is read as, so that the error says what is wrong with it."""
    return "yolo" if suffix == ".txt" else next(iter(_formats_of(suffix)), None)


def recognise(path: str | Path, disk: Disk) -> str | None:
    """The format of a label file, if it is one that can be read."""
    from reviewer.formats.unsupported import foreign_format

    names = _formats_of(split_suffix(Path(path).name)[1])
    sample = disk.sample(path) if names else ""
    fitting = (name for name in names if FORMATS[name].recognises(sample))
    name = next((name for name in fitting if FORMATS[name].confirms(Path(path), disk)), None)
    return None if name and foreign_format(path, disk) else name

"""The label formats. Each is a module with `recognises` and `read`, and `rewrite` if it is writable."""

from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, cast

from reviewer.formats.disk import Disk, split_suffix
from reviewer.formats.rows import Rows

if TYPE_CHECKING:
    from reviewer.formats.dataset import Dataset
    from reviewer.formats.parsing.edits import Edit


class Codec(Protocol):
    def recognises(self, sample: str) -> bool:
        """Whether a file with this `Disk.sample` is of the format."""

    def read(self, paths: list[str], disk: Disk) -> Rows:
        """One file; or for a per-image format, one key for each of `paths`, in order."""

    def rewrite(self, dataset: "Dataset", path: Path, content: bytes | None, edits: list["Edit"]) -> bytes:
        """`content` with the edits spliced in. Both are UTF-8 without a byte-order mark."""


@dataclass(frozen=True)
class Format:
    title: str
    module: str
    suffixes: tuple[str, ...]
    per_image: bool = False
    writable: bool = True
    flags: frozenset[str] = frozenset()

    @property
    def codec(self) -> Codec:
        return cast(Codec, import_module(f"reviewer.formats.codecs.{self.module}"))


FORMATS = {
    "coco": Format("COCO", "coco", (".json",), flags=frozenset({"crowd", "difficult"})),
    "labelme": Format("LabelMe", "labelme", (".json",), per_image=True, flags=frozenset({"difficult"})),
    "label-studio": Format("Label Studio", "label_studio", (".json",), writable=False),
    "voc": Format("Pascal VOC", "voc", (".xml",), per_image=True, flags=frozenset({"difficult"})),
    "cvat": Format("CVAT", "cvat", (".xml",)),
    "yolo": Format("YOLO", "yolo", (".txt",), per_image=True),
    "csv": Format("CSV", "spreadsheet", (".csv", ".tsv"), writable=False),
}
SUFFIXES = frozenset(suffix for entry in FORMATS.values() for suffix in entry.suffixes)


def recognise(path: str | Path, disk: Disk) -> str | None:
    """The format of a label file, if it is one that can be read."""
    suffix = split_suffix(Path(path).name)[1]
    names = [name for name, entry in FORMATS.items() if suffix in entry.suffixes]
    sample = disk.sample(path) if names else ""
    name = next((name for name in names if FORMATS[name].codec.recognises(sample)), None)
    from reviewer.formats.unsupported import foreign_format

    return None if name and (found := foreign_format(path, disk)) and found.resembles != name else name

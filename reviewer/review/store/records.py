"""What the store and the hand-off file hold. `docs/editing.md` describes both formats.

Records name images and classes, since rows and indices shift when other files change. In the store each
belongs to a label file, and names its image as that file's `ImageKey` does.
"""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from typing import Annotated, Any, Literal, NamedTuple

import numpy as np
from msgspec import Meta, Struct, convert, field, to_builtins
from msgspec.structs import asdict, replace

from reviewer.core.errors import InputError
from reviewer.core.geometry import MAX_COORDINATE, Box
from reviewer.core.shapes import Shape
from reviewer.core.shapes.editing import joined, parts, sound, transformed
from reviewer.core.tables import Label

Ruling = Literal["model wrong", "label wrong", "unsure"]
Keep = Literal["mine", "theirs"]
Side = Annotated[float, Meta(gt=0)]
Size = tuple[Side, Side]
Coordinate = Annotated[float, Meta(gt=-MAX_COORDINATE, lt=MAX_COORDINATE)]


class ShapeRecord(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """The fields of a `Shape`. An empty one says that there is none."""

    corners: tuple[float, ...] = ()
    polygons: tuple[tuple[float, ...], ...] = ()
    runs: str = ""
    size: tuple[int, int] = (0, 0)
    keypoints: tuple[float, ...] = ()
    skeleton: str = ""

    @staticmethod
    def of(shape: Shape | None) -> "ShapeRecord":
        return ShapeRecord(**vars(shape or Shape()))

    @property
    def shape(self) -> Shape | None:
        return joined(parts(Shape(**asdict(self))))

    def __post_init__(self) -> None:
        try:
            sound(self.shape)
        except InputError as error:
            raise ValueError(error) from None


class LabelRecord(Struct, frozen=True, omit_defaults=True):
    cls: str = field(name="class")
    box: Box
    area: float
    crowd: bool = False
    difficult: bool = False
    shape: ShapeRecord | None = None
    """Absent where it follows from the box: see `review.edits.geometry.implied`."""

    @staticmethod
    def of(label: Label, name: str, *, shaped: bool = False) -> "LabelRecord":
        shape = ShapeRecord.of(label.shape) if shaped else None
        return LabelRecord(name, label.box, label.area, label.crowd, label.difficult, shape)


class EditRecord(Struct, frozen=True, omit_defaults=True):
    """What one label has become."""

    image: str
    label: int
    """Its place among the image's original labels, hidden ones included; for a new label, negative."""
    original: LabelRecord | None
    now: LabelRecord | None
    size: Size | None = None
    """The size of the image that the boxes were measured on, if known."""
    from_model: bool = False


class StepRecord(Struct):
    """The part of a step that falls in one label file."""

    number: int
    file: str
    title: str
    undone: bool
    edits: list[EditRecord]
    marks: "dict[StoredMark, bool]" = {}
    """Those that it adds are true, and those that it removes false."""


class FileRecord(Struct):
    """A label file that edits have touched. A hash of None stands for no file."""

    split: str
    source: str
    """The name and the `Origin.key` of the split that it was first edited in."""
    original_hash: str | None
    saved_hash: str | None
    saved: list[EditRecord]
    """The edits that turn the original into the file as last saved."""


class JournalEntry(Struct):
    """A write that a save has promised."""

    file: str
    record: FileRecord
    """What holds once it is done."""
    replaces: str | None
    content: bytes | None


class Mark(Struct, frozen=True, omit_defaults=True):
    """A verdict or tag on a box of the class `subject`, or the dismissal of a suspect of that kind."""

    image: str
    subject: str
    box: tuple[Coordinate, Coordinate, Coordinate, Coordinate]
    verdict: Ruling | None = None
    comment: str = ""
    shape: ShapeRecord | None = None
    """What its object was compared by, if that was more than the box."""
    tag: str = ""


class ImageMark(Struct, frozen=True, omit_defaults=True):
    """A mark on a whole image."""

    image: str
    tag: str = ""


MarkKind = Literal["verdict", "dismissal", "tag", "reviewed", "image tag", "conflict"]
MARK_RECORDS = {
    **dict.fromkeys(("verdict", "dismissal", "tag"), Mark),
    **dict.fromkeys(("reviewed", "image tag"), ImageMark),
    "conflict": EditRecord,
}
"""A conflict is the edit that gave way when a migration joined two histories of one label."""


class StoredMark(NamedTuple):
    file: str
    kind: MarkKind
    record: Any
    """Of the type that `MARK_RECORDS` gives."""


def step_records(
    number: int,
    title: str,
    edits: Mapping[str, list[EditRecord]],
    marks: Mapping[StoredMark, bool],
    *,
    undone: bool = False,
) -> list[StepRecord]:
    """One for each label file that a step concerns. `edits` are by file."""
    files = dict.fromkeys([*edits, *(mark.file for mark in marks)])
    records = {file: StepRecord(number, file, title, undone, edits.get(file, [])) for file in files}
    for mark, added in marks.items():
        records[mark.file].marks[mark] = added
    return list(records.values())


def unsaved_edits(file: FileRecord, steps: Iterable[StepRecord]) -> list[EditRecord]:
    """What each label is that a file's steps leave other than it was saved."""
    saved = {(edit.image, edit.label): edit for edit in file.saved}
    now = {key: replace(edit, now=edit.original) for key, edit in saved.items()}
    now |= {(edit.image, edit.label): edit for step in steps if not step.undone for edit in step.edits}
    return [
        edit for key, edit in now.items() if edit.now != (saved[key].now if key in saved else edit.original)
    ]


def renamed(old: Sequence[str], new: Sequence[str]) -> dict[str, str]:
    """The names that have gone from a class list, each with the unheard-of one that stands in its place."""
    gone, come = set(old) - set(new), set(new) - set(old)
    return {a: b for a, b in zip(old, new, strict=False) if a in gone and b in come}


def to_json(value: object) -> bytes:
    """Unlike msgspec's encoder, this takes file names that are not UTF-8: their bytes become escapes."""
    return _encoder()(value if isinstance(value, str) else to_builtins(value)).encode(
        errors="backslashreplace"
    )


@cache
def _encoder() -> Callable[[object], str]:
    import json

    return json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


def from_json(text: str, kind: Any) -> Any:
    """Raises `ValueError` or `msgspec.ValidationError`."""
    import json

    return convert(json.loads(text), kind)


def rescaled(record: LabelRecord, old: Size | None, new: Size | None) -> LabelRecord:
    """A label on a photo that has been resized since, or that a colleague holds at another size."""
    if old is None or new is None or old == new:
        return record
    across, down = new[0] / old[0], new[1] / old[1]
    x, y, width, height = record.box
    box = x * across, y * down, width * across, height * down
    if record.shape and (shape := record.shape.shape):
        record = replace(
            record, shape=ShapeRecord.of(transformed(shape, np.divide(new, old), np.zeros(2), new))
        )
    return replace(record, box=box, area=record.area * across * down)


def near(first: Box, second: Box, pixels: float) -> bool:
    return all(math.isclose(a, b, abs_tol=pixels) for a, b in zip(first, second, strict=True))

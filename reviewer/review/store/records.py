"""What the store and the hand-off file hold. `docs/editing.md` describes both formats.

Records name images and classes, since rows and indices shift when other files change.
"""

import math
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, convert, field, to_builtins

from reviewer.core.geometry import Box

Ruling = Literal["model wrong", "label wrong", "unsure"]
Keep = Literal["mine", "theirs"]
Side = Annotated[float, Meta(gt=0)]
Size = tuple[Side, Side]
MAX_COORDINATE = 1e9
Coordinate = Annotated[float, Meta(gt=-MAX_COORDINATE, lt=MAX_COORDINATE)]


class LabelRecord(Struct, frozen=True, omit_defaults=True):
    cls: str = field(name="class")
    box: Box
    area: float
    crowd: bool = False
    difficult: bool = False


class EditRecord(Struct, frozen=True, omit_defaults=True):
    """What one label has become."""

    image: str
    label: int
    """Its place among the image's original labels; negative for a new label, and falling with time."""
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


class FileRecord(Struct):
    """A label file that edits have touched. A hash of None stands for no file."""

    key: str
    image: str
    """One of the images that it labels. The file is found through this, never by a stored path."""
    original_hash: str | None
    saved_hash: str | None
    saved: list[EditRecord]
    """The edits that turn the original into the file as last saved."""


class JournalEntry(Struct):
    """A write that a save has promised. `file` is the record that holds once it is done."""

    file: FileRecord
    replaces: str | None
    content: bytes | None


class Mark(Struct, frozen=True, omit_defaults=True):
    """A verdict on a box of the class `subject`, or the dismissal of a suspect of the kind `subject`."""

    image: str
    subject: str
    box: tuple[Coordinate, Coordinate, Coordinate, Coordinate]
    verdict: Ruling | None = None
    comment: str = ""


def to_json(value: object) -> bytes:
    """Unlike msgspec's encoder, this takes file names that are not UTF-8: their bytes become escapes."""
    import json

    text = json.dumps(to_builtins(value), ensure_ascii=False, separators=(",", ":"))
    return text.encode(errors="backslashreplace")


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
    return LabelRecord(record.cls, box, record.area * across * down, record.crowd, record.difficult)


def near(first: Box, second: Box, pixels: float) -> bool:
    return all(math.isclose(a, b, abs_tol=pixels) for a, b in zip(first, second, strict=True))

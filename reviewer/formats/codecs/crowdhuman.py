"""CrowdHuman's `.odgt`: a JSON object for each image, one to a line. The full-body box is the label."""

import msgspec

from reviewer.core.i18n import tr
from reviewer.core.notes import Note
from reviewer.core.photos import SUFFIXES
from reviewer.formats.disk import Disk, split_suffix
from reviewer.formats.format import Format
from reviewer.formats.parsing.json_text import decode_lines
from reviewer.formats.rows import CROWD, Collector, Fault, Rows, as_corners, bad_row


class _Extra(msgspec.Struct, gc=False):
    ignore: bool | int | None = 0


class _Box(msgspec.Struct, gc=False):
    tag: str | int = "person"
    fbox: list[float] = []
    box: list[float] = []
    """In results."""
    score: float | None = None
    extra: _Extra = msgspec.field(default_factory=_Extra)


class _Record(msgspec.Struct, gc=False):
    name: str = msgspec.field(name="ID")
    gtboxes: list[_Box] = []
    dtboxes: list[_Box] | None = None
    width: float | None = None
    height: float | None = None


def recognises(sample: str) -> bool:
    return '"gtboxes"' in sample or '"dtboxes"' in sample


def read(paths: list[str], disk: Disk, *, predictions: bool = False) -> Rows:
    path, collector = paths[0], Collector()
    for place, record in decode_lines(disk.utf8(path), _Record, path, collector.faults):
        name = record.name if split_suffix(record.name)[1] in SUFFIXES else f"{record.name}.jpg"
        image = collector.start(name, record.width, record.height)
        for item in record.dtboxes if predictions and record.dtboxes is not None else record.gtboxes:
            # A "mask" is a crowd, a reflection or a statue. The benchmark ignores what lies inside one.
            name = "person" if item.tag in ("mask", 1) else str(item.tag).strip()
            flags = CROWD * bool(item.tag == "mask" or item.extra.ignore)
            try:
                collector.add(image, name, as_corners(item.fbox or item.box), place, flags, item.score)
            except ValueError:
                collector.faults.append(Fault(image, bad_row(path, place + 1)))
    rows = collector.rows()
    rows.photo_folders = ["CrowdHuman_{split}/Images"]
    if not predictions:
        rows.notes.append(
            Note("full-body", tr("The full-body boxes are read, not the visible or head boxes."))
        )
    return rows


FORMAT = Format(
    "CrowdHuman",
    recognises,
    read,
    flags=frozenset({"crowd"}),
    has_scores=lambda sample: '"dtboxes"' in sample,
    read_predictions=lambda paths, disk: read(paths, disk, predictions=True),
)

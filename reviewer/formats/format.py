"""What a label format is: how its files are recognised, read and rewritten, and what they can hold."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple

from reviewer.core.class_mapping import is_region, spelling
from reviewer.core.geometry import Box
from reviewer.core.shapes import Skeleton
from reviewer.core.tables import Images, Label
from reviewer.formats.disk import Disk
from reviewer.formats.origin import Origin, RowStyle
from reviewer.formats.rows import Rows


class Edit(NamedTuple):
    """A change to one label, as a format's writer sees it."""

    place: int
    """Where the label is in its file; -1 for a new one."""
    before: Label | None
    after: Label | None
    name: str = ""
    class_id: int = -1
    """What the file calls the class of `after`."""
    position: int = -1
    """Where the image is among those of a file of many."""


class Target(NamedTuple):
    """A label file to rewrite, and the split that it was read into."""

    path: Path
    origin: Origin
    images: Images
    skeletons: tuple[Skeleton, ...] = ()


@dataclass(frozen=True)
class Format:
    """Each module in `codecs` that reads labels defines one, as `FORMAT`."""

    title: str
    recognises: Callable[[str], bool]
    """Whether a file with this `Disk.sample` is of the format."""
    read: Callable[[list[str], Disk], Rows]
    """One file; or for a per-image format, one key for each path, in order."""
    rewrite: Callable[[Target, bytes | None, list[Edit]], bytes] | None = None
    """A file's content with the edits spliced in. Both are UTF-8 without a byte-order mark."""
    per_image: bool = False
    """Each image has a label file of its own. Otherwise one file holds a split."""
    confirms: Callable[[Path, Disk], bool] = lambda path, disk: True
    """A further test of a file that it `recognises`, where the sample cannot settle that."""
    predictions_only: bool = False
    splits: Callable[[Path, Disk], list[str]] = lambda path, disk: [""]
    """The splits that a file holds, where "" is whichever its path shows. Several need `Rows.splits`."""
    label_folder: str = ""
    """What its own datasets call the folder of labels."""
    flags: frozenset[str] = frozenset()
    """Which of "crowd" and "difficult" it can store."""
    regions: bool = False
    """A label is an ignore region by its class alone."""
    own_ids: bool = False
    """The file numbers its images and categories, from 1 by custom, and results refer to those numbers."""
    class_list: Literal["never", "if given", "found"] = "never"
    """When classes that are numbers are ids, named by a list in another file."""
    ordered_classes: bool = False
    """The file lists its classes in an order of its own. Otherwise names are sorted."""
    class_order: Callable[[str], Any] = str
    """What they are sorted by."""
    usual_classes: tuple[str, ...] = ()
    """The classes of the dataset that it comes from, in the order that models number them."""
    bare_rows: bool = False
    """Rows are bare numbers, which a configuration or the evidence has to explain."""
    whole_pixels: bool = False
    """Scripts read its pixels as integers, so a file of whole numbers must stay one."""
    shapes: frozenset[str] = frozenset({"box"})
    """What any of its files can hold, of "box", "rotated", "mask" and "raster".

    A split also holds each kind that it uses.
    """
    beside: frozenset[str] = frozenset()
    """The kinds of shape that it stores beside a box. From any other kind, the box is derived."""
    alike: bool = False
    """Its tools need each label of a file to have the same kinds of shape."""
    rectangles: bool = False
    """A rotated box is a centre, two sides and an angle, and not any four corners."""
    several_rings: bool = False
    """A mask may be more than one polygon."""
    raster_corners: bool = False
    """A raster's box runs from its first pixel to its last, and so is one short."""
    areas: bool = False
    """It states each label's area, which is that of its mask."""
    image_sets: bool = False
    """Its splits are lists of images, in `ImageSets/`."""
    photo_in: str = ""
    """A pattern whose group finds the photo's path in a label file."""
    has_scores: Callable[[str], bool] = lambda sample: False
    """Whether a file with this `Disk.sample` holds predictions."""
    read_predictions: Callable[[list[str], Disk], Rows] | None = None
    """In place of `read`, where a file holds predictions beside its labels."""
    style_title: Callable[[RowStyle], str] = lambda style: ""
    """Another title, for files in this style."""
    fit_box: Callable[[RowStyle, Box, tuple[float, float]], Box] = lambda style, box, frame: box
    """An edited box as the format's tools accept it, in an image of this size. It may raise `InputError`."""
    check_class: Callable[[RowStyle, str], None] = lambda style, name: None
    """Raises `InputError` for the name of a new class that its files cannot spell."""
    caches: Callable[[Origin, Iterable[str]], dict[Path, Path]] = lambda origin, folders: {}
    """Other tools' caches of these labels, and of those in `folders`, each with the folder that it is of."""


def usual_first(names: Sequence[str]) -> Callable[[str], tuple[bool, int, str]]:
    """A `class_order`: these classes, then any others, then ignore regions."""
    places = {spelling(name): place for place, name in enumerate(names)}
    return lambda name: (is_region(name), places.get(spelling(name), len(places)), name)

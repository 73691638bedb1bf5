"""What to open, and the options that override what loading would assume."""

import codecs
import math
import os
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Self

from reviewer.core.errors import InputError
from reviewer.core.i18n import tr
from reviewer.core.training import read_training
from reviewer.formats.grouping import Grouping

LAYOUTS = ("xywh", "xyxy", "cxcywh")
Y_FIRST = {"yxhw": "xywh", "yxyx": "xyxy", "cycxhw": "cxcywh"}
"""TensorFlow's layouts, and what each is once x and y have changed places."""
ANGLED = {"cxcywhr": 1.0, "cxcywhd": math.pi / 180}
"""Text rows with an angle after the box, in radians or in degrees, and the radians in one of its units."""

CHOICES: dict[str, tuple[str, ...]] = {
    "format": (
        *(
            "yolo",
            "coco",
            "voc",
            "labelme",
            "cvat",
            "label-studio",
            "label-studio-min",
            "csv",
            "headerless-csv",
        ),
        *("dota", "kitti", "visdrone", "mot", "wider-face", "crowdhuman", "bdd100k", "bdd100k-per-image"),
        *("keras", "createml", "createml-per-image", "ndjson"),
    ),
    "label_layout": (*LAYOUTS, *ANGLED),
    "box_layout": (*LAYOUTS, *Y_FIRST, *ANGLED),
    "box_units": ("pixels", "fractions"),
    "score_column": ("last", "second", "first", "fifth", "none"),
    "class_column": ("first", "second", "fifth", "last"),
    "image_ids": ("id", "name"),
    "class_ids": ("name", "id", "from-0", "from-1", "coco-80", "coco-91", "alphabetical", "overlap"),
}
"""The values of each option that takes one of a few. None lets the evidence decide."""

ALL = "*"
"""The split that stands for all the main ones. So does "all", unless a split has that name."""

PATHS = ("dataset", "images", "classes", "prediction_classes")


@dataclass(frozen=True)
class Layer:
    """One file of remembered choices. An option at its default unsets that of the layers before it."""

    suffix: str
    labels: dict[str, Any] = field(default_factory=dict)
    predictions: dict[str, dict[str, Any]] = field(default_factory=dict)
    unreadable: bool = False
    newer: bool = False
    """A later release wrote it, so it is left alone."""

    def for_run(self, run: Path | None) -> dict[str, Any]:
        """Predictions have a split of their own."""
        labels = {name: value for name, value in self.labels.items() if name != "split" or run is None}
        return labels | self.predictions.get(str(run), {})


@dataclass(frozen=True)
class Inputs:
    dataset: Path
    predictions: tuple[Path, ...] = ()
    images: Path | None = None
    split: tuple[str, ...] = ()
    """The splits to open together. With none, the evidence decides."""
    classes: Path | None = None
    """A class list or YAML that names the labels' class ids."""
    encoding: str = "utf-8"
    format: str | None = None
    """Which labels to open, where a folder holds several formats."""
    label_layout: str | None = None
    """What the four numbers of a plain text label row are."""
    box_layout: str | None = None
    """What the four numbers of a prediction are."""
    box_units: str | None = None
    box_frame: str | None = None
    """The network input that predictions were left in, such as "letterboxed:640", or "photo"."""
    score_column: str | None = None
    class_column: str | None = None
    image_ids: str | None = None
    """Whether a prediction's `image_id` is the COCO id or the file name."""
    class_ids: str | None = None
    """How the predictions' classes are joined to the labels'."""
    prediction_classes: Path | None = None
    """A class list or YAML that names the predictions' class ids."""
    merge: tuple[tuple[str, str], ...] = ()
    """(from, into) class names, applied to labels and predictions alike."""
    hide: tuple[str, ...] = ()
    """Classes whose labels and predictions are left out."""
    only_covered: bool = False
    """Score only the images that have predictions."""
    boxes_only: bool = False
    """Results that have a box are read without their shapes, which is quicker. It is no option of its own."""
    recall: bool | tuple[Layer, ...] = True
    """Fill unset options with the choices stored by `check --remember`, or with these that were read."""

    def __post_init__(self) -> None:
        splits = self.split if isinstance(self.split, list | tuple) else [self.split]
        object.__setattr__(self, "split", tuple(str(name) for name in splits if name not in (None, "")))
        for option, choices in CHOICES.items():
            if getattr(self, option) not in (None, *choices):
                text = tr("{option} must be one of: {choices}.", option=option, choices=", ".join(choices))
                raise InputError(text)
        if self.box_frame is not None:
            from reviewer.formats.options.box_frames import BoxFrame

            BoxFrame.parse(self.box_frame)
        try:
            "a".encode(self.encoding)
        except (LookupError, ValueError):
            text = tr("{name} is not a text encoding. Try utf-8, gbk or cp1252.", name=self.encoding)
            raise InputError(text) from None
        object.__setattr__(self, "encoding", codecs.lookup(self.encoding).name.removesuffix("-sig"))

    @property
    def grouping(self) -> Grouping:
        return Grouping(self.merge, self.hide)

    @classmethod
    def of(cls, dataset: str | os.PathLike[str], **options: Any) -> Self:
        """From plain values. `predictions`, `split` and `hide` take one or several, `merge` a dict.

        A training folder stands for the dataset that it names.
        """
        if unknown := options.keys() - {field.name for field in fields(cls)}:
            raise TypeError(f"unknown input option: {', '.join(sorted(unknown))}")
        given: dict[str, Any] = {name: value for name, value in options.items() if value is not None}
        given["dataset"] = dataset
        given |= {name: absolute(given[name]) for name in PATHS if name in given}
        if training := read_training(given["dataset"]):
            given["dataset"] = training.dataset() or given["dataset"]
        given["predictions"] = tuple(map(absolute, _several(given.get("predictions", ()))))
        given["hide"] = tuple(map(str, _several(given.get("hide", ()))))
        merge = given.get("merge", ())
        pairs = list(merge.items() if isinstance(merge, Mapping) else merge)
        if any(isinstance(pair, str) or len(pair) != 2 or "" in pair for pair in pairs):
            raise InputError(tr("A merge maps class names to the names that they count as."))
        given["merge"] = tuple((str(name), str(into)) for name, into in pairs)
        return cls(**given)


def absolute(path: str | os.PathLike[str]) -> Path:
    """Symbolic links are kept, since labels are looked for beside the link."""
    return Path(os.path.abspath(os.path.expanduser(path)))


def flag(option: str) -> str:
    """How the command line spells an option."""
    return "--" + option.replace("_", "-")


def _several(value: Any) -> Any:
    return (value,) if isinstance(value, str | os.PathLike) else value

"""How to run a model, and the overrides that the window, and nothing else, remembers for each model."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from reviewer.core.errors import InputError
from reviewer.core.files import explained, write_whole
from reviewer.core.i18n import later, tr
from reviewer.core.paths import data_dir
from reviewer.inference.modelfile import identify

DEVICES = {
    "auto": later("Automatic"),
    "cpu": "CPU",
    "cuda": "CUDA",
    "tensorrt": "TensorRT",
    "directml": "DirectML",
    "coreml": "CoreML",
}
COLOURS = {"rgb": "RGB", "bgr": "BGR"}
SCALINGS = {
    "0-1": later("0 to 1"),
    "0-255": later("0 to 255"),
    "imagenet": later("ImageNet mean and deviation"),
}
PADDINGS = {
    "centre": later("Letterbox, centred"),
    "corner": later("Letterbox, top left"),
    "stretch": later("Stretch"),
}
TILES = {"auto": later("Automatic"), "off": later("Off")}
NMS_SETTINGS = ("min_confidence", "nms_iou", "max_boxes", "best_class_only")
"""Those that choose among the network's candidates, and so can change without running it again."""
MIN_TILE = 128
DEFAULT_MAX_BOXES = 300
MAX_BOXES = 30_000
MAX_SIDE = 8192
MAX_BATCH = 256
FORMAT_VERSION = 1

Anchors = tuple[tuple[float, float], ...]


@dataclass(frozen=True)
class ModelSettings:
    """None means "infer it from the model". The defaults suit evaluation."""

    device: str = "auto"
    """One of `DEVICES`, optionally with a card's number, as in "cuda:1"."""
    layout: str | None = None
    size: tuple[int, int] | None = None
    """The input's width and height."""
    colour: str | None = None
    scaling: str | None = None
    padding: str | None = None
    anchors: Anchors | None = None
    """Widths and heights, the finest grid's first: in cells for YOLOv2, else in input pixels."""
    class_names: tuple[str, ...] | None = None
    class_joins: tuple[tuple[str, str], ...] = ()
    """Pairs of a model class and the dataset class that it stands for, or "" to leave it out."""
    min_confidence: float = 0.001
    nms_iou: float = 0.7
    max_boxes: int | None = None
    """Per image. None is 300, or more where the labels are denser than that."""
    best_class_only: bool = False
    batch: int | None = None
    tiles: str | int = "auto"
    """Either "auto", "off", or the long side of a tile in the photo's pixels."""
    half: bool = False
    """Turn the network's arithmetic into float16."""

    def __post_init__(self) -> None:
        if not re.fullmatch(f"({'|'.join(DEVICES)})(:[0-9]{{1,2}})?", self.device):
            _choose("device", self.device, DEVICES)
        _choose("colour", self.colour, COLOURS)
        _choose("scaling", self.scaling, SCALINGS)
        _choose("padding", self.padding, PADDINGS)
        _limit("size", self.size or (), 1, MAX_SIDE)
        _limit("anchors", [side for anchor in self.anchors or () for side in anchor], 0.001, MAX_SIDE)
        _limit("min_confidence", [self.min_confidence], 0, 1)
        _limit("nms_iou", [self.nms_iou], 0, 1)
        _limit("max_boxes", [self.max_boxes], 1, MAX_BOXES)
        _limit("batch", [self.batch], 1, MAX_BATCH)
        _limit("tiles", [self.tile], MIN_TILE, MAX_SIDE)
        _choose("tiles", self.tiles if isinstance(self.tiles, str) else None, TILES)

    @property
    def tile(self) -> int | None:
        """The long side of a tile, if one is set."""
        return None if isinstance(self.tiles, str) else self.tiles

    def how_to_read(self) -> tuple[object, ...]:
        """All that a model's `Profile` depends on."""
        feed = (self.size, self.colour, self.scaling, self.padding)
        return self.layout, feed, self.anchors, len(self.class_names or ())

    def overrides(self) -> dict[str, Any]:
        """The settings that differ from the defaults."""
        return {f.name: getattr(self, f.name) for f in fields(self) if getattr(self, f.name) != f.default}


def _choose(name: str, value: str | None, choices: Collection[str]) -> None:
    if value is not None and value not in choices:
        text = later("The model setting {name} cannot be {value}. Choose one of: {choices}.")
        raise InputError(tr(text, name=name, value=value, choices=", ".join(choices)))


def _limit(name: str, values: Iterable[float | None], least: float, most: float) -> None:
    for value in values:
        if value is not None and not least <= value <= most:
            text = later("The model setting {name} cannot be {value}. It must be from {least} to {most}.")
            raise InputError(tr(text, name=name, value=value, least=least, most=most))


def parse_size(text: str) -> tuple[int, int]:
    if not (found := re.fullmatch(r"(\d{1,9})(?:\s*[xX×*,]\s*(\d{1,9}))?", text)):
        raise InputError(tr("A size is one side, or a width and height such as 1280x736."))
    return int(found[1]), int(found[2] or found[1])


def parse_tiles(text: str) -> str | int:
    if text.lower() in TILES:
        return text.lower()
    if not re.fullmatch(r"\d{1,9}", text):
        raise InputError(tr("Tiles are auto, off, or the side of a tile in pixels, such as 640."))
    return int(text)


def parse_anchors(text: str) -> Anchors:
    """Anchors as darknet's .cfg files and YOLOv5's YAML write them: "10,13, 16,30 ..."."""
    try:
        numbers = [float(word) for word in re.findall(r"[^\s,，;/\[\]()]+", text)]
        return tuple(zip(numbers[::2], numbers[1::2], strict=True))
    except ValueError:
        raise InputError(tr("Anchors are pairs of numbers, such as 10,13 16,30 33,23.")) from None


def settings_of(overrides: Mapping[str, Any]) -> ModelSettings:
    """The inverse of `ModelSettings.overrides`, also after a trip through JSON."""
    import msgspec

    try:
        return msgspec.convert(overrides, ModelSettings)
    except msgspec.ValidationError as error:
        raise InputError(str(error)) from error


def remembered(model: Path) -> ModelSettings:
    """The settings last given to `remember` for a model with this content, else the defaults."""
    import msgspec

    path = _stored_at(model)
    try:
        return settings_of(msgspec.json.decode(path.read_bytes())["settings"])
    except (FileNotFoundError, NotADirectoryError):
        return ModelSettings()
    except (OSError, msgspec.MsgspecError, LookupError, TypeError, ValueError, InputError) as error:
        raise InputError(
            tr("The settings remembered for this model cannot be read. Delete {path}.", path=path)
        ) from error


def remember(model: Path, settings: ModelSettings) -> None:
    """Keep the overrides for this model, wherever its file moves. Raises `InputError` if that fails."""
    import msgspec

    path = _stored_at(model)
    stored = {"version": FORMAT_VERSION, "settings": settings.overrides()}
    with explained(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, msgspec.json.format(msgspec.json.encode(stored)))


def _stored_at(model: Path) -> Path:
    return data_dir() / "models" / f"{identify(model).digest}.json"

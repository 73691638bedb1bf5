"""What a model turned out to be, once its settings and a trial image have been considered."""

from dataclasses import dataclass

from reviewer.inference.settings import Anchors


@dataclass(frozen=True)
class Feed:
    """How a photo becomes the input."""

    size: tuple[int, int] = (640, 640)
    colour: str = "rgb"
    scaling: str = "0-1"
    padding: str = "centre"
    grey: int = 114
    """The level of the padding."""


@dataclass(frozen=True)
class Profile:
    layout: str
    feed: Feed
    anchors: Anchors
    """Empty where the layout needs none."""
    class_count: int | None
    """None where the model emits class numbers and has no names."""
    names: tuple[str, ...]
    """From the metadata; may be empty."""
    needs_nms: bool
    nms_inside: bool
    """The graph has its own NMS, with a confidence floor fixed at export."""
    fixed_size: bool
    fixed_batch: int | None
    inputs: str
    outputs: str

"""What a model turned out to be, once its settings and a trial image have been considered."""

from dataclasses import dataclass
from typing import NamedTuple

from reviewer.core.i18n import tr
from reviewer.core.notes import Note
from reviewer.core.shell import option, pair
from reviewer.inference.settings import Anchors, ModelSettings


@dataclass(frozen=True)
class Feed:
    """Preprocessing: how a photo becomes the input. Cache keys hold its `repr`."""

    size: tuple[int, int] = (640, 640)
    colour: str = "rgb"
    scaling: str = "0-1"
    padding: str = "centre"
    grey: int = 114
    """The level of the padding."""


class Extras(NamedTuple):
    """What a model gives for each box besides its scores."""

    shape: str = "box"
    """One of `SHAPES`."""
    channels: int = 0
    step: int = 1
    """How many of the channels make one keypoint."""


NO_EXTRAS = Extras()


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
    describes_itself: bool = False
    """It has Ultralytics' metadata, so how it takes a photo is known."""
    feed_varies: bool = False
    """That of its `Layout`."""
    extras: Extras = NO_EXTRAS


def remarks(profile: Profile, settings: ModelSettings) -> list[Note]:
    """What a user should know before trusting the figures of such a model."""
    notes = []
    if settings.tile:
        text = tr(
            "The model ran on tiles of {side} pixels. To get these figures, a deployment must tile too.",
            side=settings.tile,
        )
        notes.append(Note("tiled", text, "warning", leads=True))
    if settings.nms_iou != ModelSettings.nms_iou and not (
        profile.needs_nms or settings.tile or settings.class_joins
    ):
        notes.append(Note("nms-unused", tr("The model needs no NMS, so the NMS IoU changes nothing.")))
    if profile.nms_inside:
        text = tr(
            "The model has NMS inside, and drops boxes under the confidence fixed at export (usually "
            "0.25). That lowers its AP; to measure it in full, export the model without NMS."
        )
        notes.append(Note("nms-inside", text, "warning"))
    if profile.anchors and not settings.anchors:
        text = tr(
            "The model does not say what its anchors are, so the standard ones of {layout} are used. "
            "If it was trained with others, give them in the model's settings.",
            layout=profile.layout,
        )
        notes.append(Note("standard-anchors", text))
    return notes


def as_options(
    profile: Profile, settings: ModelSettings, max_boxes: int, nms_iou: float | None
) -> tuple[str, ...]:
    """All that decides the boxes, given or inferred, as the command line spells it."""
    feed = profile.feed
    pairs = [
        ("--layout", profile.layout),
        ("--input-size", "{}x{}".format(*feed.size)),
        ("--colour", feed.colour),
        ("--scaling", feed.scaling),
        ("--padding", feed.padding),
        ("--anchors", " ".join(f"{width:g},{height:g}" for width, height in profile.anchors)),
        ("--tiles", str(settings.tiles)),
        ("--min-conf", str(settings.min_confidence)),
        ("--nms-iou", "" if nms_iou is None else str(nms_iou)),
        ("--max-boxes", str(max_boxes)),
        ("--batch", str(settings.batch or "")),
        ("--device", "" if settings.device == "auto" else settings.device),
        *(("--join", pair(join)) for join in settings.class_joins),
    ]
    names = [("--model-class", name) for name in settings.class_names or ()]
    words = (word for given in (*(one for one in pairs if one[1]), *names) for word in option(*given))
    return (
        *words,
        *["--half"] * settings.half,
        "--best-class-only" if settings.best_class_only else "--no-best-class-only",
    )

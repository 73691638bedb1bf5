"""The scoring protocols, as settings of the one matcher and the one accumulator."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from reviewer.core.errors import InputError
from reviewer.core.i18n import tr
from reviewer.core.tables import Labels

Matching = Literal["best free, last", "best free, first", "best only", "best only, above"]
Interpolation = Literal["101 points", "11 points", "all points", "trapezoids", "trapezoids to (1, 0)"]

COCO_CAP = 100
KEYPOINT_CAP = 20

_ULTRALYTICS_OVERLAPS = {"rotated": "ProbIoU", "keypoints": "OKS by box"}
_OVERLAPS = {"rotated": "polygon IoU", "keypoints": "OKS"}


@dataclass(frozen=True)
class Protocol:
    name: str
    matching: Matching
    """A prediction takes the best label still free (the last or first of equals), or only tries its best.
    With "above", an IoU equal to the threshold is not enough."""
    interpolation: Interpolation
    drops_ignored: bool = False
    """Crowd, difficult and exactly repeated labels absorb nothing, as if they were not there."""
    max_dets: int | None = None
    """How many predictions of one image and class count towards AP and AR."""
    cap_per_image: bool = False
    """`max_dets` is for all the classes of an image together."""
    federated: bool = False
    """An unmatched prediction is ignored where `Images.verified` does not vouch for its class."""
    pixel: float = 0.0
    """Added to every width and height."""
    ties: Literal["image", "file"] = "image"
    """Equal scores go by image and then by file order, or by file order alone."""
    class_blind: bool = False
    shape: str = "box"
    """One of `SHAPES`."""
    overlap: str = ""
    """How rotated boxes or keypoints are compared, on which tools differ. `settle` decides it."""

    @property
    def best_only(self) -> bool:
        return self.matching.startswith("best only")

    def __str__(self) -> str:
        parts = [self.name]
        if self.max_dets != _usual_cap(self.name, self.shape):
            parts.append("no cap" if self.max_dets is None else f"cap {self.max_dets}")
        if self.class_blind:
            parts.append("class-blind")
        return ", ".join(parts)


PROTOCOLS = {
    protocol.name: protocol
    for protocol in (
        Protocol("coco", "best free, last", "101 points", max_dets=COCO_CAP),
        Protocol("voc", "best only", "all points", pixel=1.0),
        Protocol("voc07", "best only", "11 points", pixel=1.0),
        Protocol("ultralytics", "best free, first", "trapezoids", drops_ignored=True),
        Protocol("ultralytics-legacy", "best only", "trapezoids to (1, 0)", drops_ignored=True),
        Protocol("dota", "best only, above", "11 points", pixel=1.0, ties="file"),
        Protocol("lvis", "best free, last", "101 points", max_dets=300, cap_per_image=True, federated=True),
    )
}


def usual_protocol(labels: Labels) -> str:
    return "lvis" if labels.images.verified else "coco"


def _usual_cap(name: str, shape: str) -> int | None:
    cap = PROTOCOLS[name].max_dets
    return KEYPOINT_CAP if cap and shape == "keypoints" else cap


def settle(
    labels: Labels,
    name: str | None = None,
    max_dets: int | None = None,
    class_blind: bool = False,
    shape: str = "box",
) -> Protocol:
    """The named protocol for one of `SHAPES`, with its cap decided. A `max_dets` of 0 means no cap."""
    name = name or usual_protocol(labels)
    if name not in PROTOCOLS:
        raise InputError(
            tr(
                "There is no protocol {name!r}. Choose one of: {names}.",
                name=name,
                names=", ".join(PROTOCOLS),
            )
        )
    if max_dets is not None and max_dets < 0:
        raise InputError(tr("The cap on predictions cannot be negative; 0 means no cap."))
    protocol = replace(PROTOCOLS[name], class_blind=class_blind, max_dets=_usual_cap(name, shape))
    if class_blind or not labels.images.verified:
        protocol = replace(protocol, federated=False)
    if shape != "box":
        overlaps = _ULTRALYTICS_OVERLAPS if name.startswith("ultralytics") else _OVERLAPS
        protocol = replace(protocol, shape=shape, pixel=0.0, overlap=overlaps.get(shape, ""))
    if max_dets is not None:
        return replace(protocol, max_dets=max_dets or None)
    if (
        protocol.max_dets
        and not protocol.cap_per_image
        and _holds_more(labels, protocol.max_dets, class_blind)
    ):
        return replace(protocol, max_dets=None)
    return protocol


def _holds_more(labels: Labels, cap: int, class_blind: bool) -> bool:
    """Whether some image has more than `cap` labels of one class."""
    group = labels.image.astype(np.int64)
    if not class_blind:
        group = np.sort(group * len(labels.classes) + labels.cls)
    return bool((group[cap:] == group[:-cap]).any())

"""What follows a box's classes in the outputs of Ultralytics' and YOLOv5's other tasks."""

from reviewer.inference.layouts.base import Trial
from reviewer.inference.layouts.values import are_probabilities
from reviewer.inference.profile import Extras
from reviewer.inference.runtime.network import Tensor


def declared(trial: Trial) -> Extras:
    """What the metadata or a second output says. A mask has one coefficient for each prototype."""
    match trial.metadata.get("task"), trial.metadata.get("kpt_shape"), trial.find(4):
        case _, _, int(prototypes):
            return Extras("mask", trial.outputs[prototypes].shape[1])
        case "obb", _, _:
            return Extras("rotated", 1)
        case _, [int(count), 2 | 3 as step], _ if count > 0:
            return Extras("keypoints", count * step, step)
    return Extras()


def evident(channels: Tensor) -> Extras:
    """From (channels, boxes) values, for a model without metadata: an angle, or x, y and v of each point."""
    if len(channels) == 1 and abs(channels).max(initial=0) < 7:
        return Extras("rotated", 1)
    if len(channels) and len(channels) % 3 == 0 and are_probabilities(channels[2::3]):
        return Extras("keypoints", len(channels), 3)
    return Extras()

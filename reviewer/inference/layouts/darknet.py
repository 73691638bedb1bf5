"""Darknet conversions that decode their grids themselves, into one output of boxes and one of scores."""

from collections.abc import Sequence

from reviewer.core.i18n import later
from reviewer.inference.layouts.base import Candidates, Decoder, Floor, Layout, Trial
from reviewer.inference.layouts.values import are_probabilities
from reviewer.inference.profile import Feed
from reviewer.inference.runtime.network import Tensor


def read_fractions(trial: Trial) -> Decoder | None:
    """As pytorch-YOLOv4: corners [batch, boxes, 1, 4] in fractions, and scores [batch, boxes, classes]."""
    boxes, scores = trial.find(4), trial.find(3)
    if boxes is None or scores is None:
        return None
    if trial.outputs[boxes].shape != (*trial.outputs[scores].shape[:2], 1, 4):
        return None
    scale = trial.scale

    def decode(outputs: Sequence[Tensor], image: int, floor: Floor) -> Candidates:
        return floor.by_class(outputs[boxes][image, :, 0] * scale, outputs[scores][image])

    return Decoder(decode, are_probabilities(trial.outputs[scores]), trial.outputs[scores].shape[2])


def read_zoo(trial: Trial) -> Decoder | None:
    """As the model zoo's YOLOv3: y1, x1, y2, x2 [batch, boxes, 4], scores [batch, classes, boxes], indices.

    The indices are those of an NMS with a high confidence floor, so they are passed over.
    """
    if len(trial.outputs) != 3:
        return None
    boxes, scores, indices = trial.outputs
    if scores.ndim != 3 or boxes.shape != (len(scores), scores.shape[2], 4) or indices.shape[-1:] != (3,):
        return None

    def decode(outputs: Sequence[Tensor], image: int, floor: Floor) -> Candidates:
        return floor.by_class(outputs[0][image][:, [1, 0, 3, 2]], outputs[1][image].T)

    return Decoder(decode, are_probabilities(scores), scores.shape[1])


LAYOUTS = [
    Layout("darknet", later("Darknet, decoded"), read_fractions, Feed((416, 416), padding="stretch")),
    Layout("yolov3-zoo", later("YOLOv3 from the ONNX model zoo"), read_zoo, Feed((416, 416), grey=128)),
]

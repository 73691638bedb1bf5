"""One output of corners in pixels, [batch, cells, 4], and one of class scores.

Three families share this, and differ in how a photo is prepared. The outputs' order tells them apart.
"""

from collections.abc import Sequence
from functools import partial

from reviewer.inference.layouts.base import Candidates, Decoder, Floor, Layout, Trial
from reviewer.inference.layouts.values import are_fractions, are_ordered, are_probabilities
from reviewer.inference.profile import Feed
from reviewer.inference.runtime.network import Tensor


def read(trial: Trial, *, boxes: int, classes_first: bool = False) -> Decoder | None:
    """`boxes` is the place of the corners among the first two outputs. YOLO-NAS can have more after them."""
    if [out.ndim for out in trial.outputs[:2]] != [3, 3]:
        return None

    def tables(outputs: Sequence[Tensor], image: int) -> tuple[Tensor, Tensor]:
        scores = outputs[1 - boxes][image]
        return outputs[boxes][image], scores.T if classes_first else scores

    def decode(outputs: Sequence[Tensor], image: int, floor: Floor) -> Candidates:
        return floor.by_class(*tables(outputs, image))

    corners, scores = tables(trial.outputs, 0)
    if corners.shape != (len(scores), 4) or not scores.size:
        return None
    # The model zoo's YOLOv3 begins with the same two outputs, but has y before x.
    alone = all(out.dtype.kind == "f" for out in trial.outputs)
    in_pixels = are_ordered(corners) and not are_fractions(corners) and corners.mean() > 0
    return Decoder(decode, bool(alone and in_pixels) and are_probabilities(scores), scores.shape[1])


LAYOUTS = [
    Layout("yolo-nas", "YOLO-NAS", partial(read, boxes=0), Feed(), True),
    Layout("pp-yoloe", "PP-YOLOE", partial(read, boxes=0, classes_first=True), Feed(padding="stretch"), True),
    Layout("damo-yolo", "DAMO-YOLO", partial(read, boxes=1), Feed(scaling="0-255", padding="stretch"), True),
]

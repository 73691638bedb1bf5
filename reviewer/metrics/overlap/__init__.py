"""How much two objects overlap. Every IoU that decides or explains a status comes from an `Overlap`.

`box_iou` and `box_pairs` compare upright boxes that are in no table, such as a stored verdict's.
"""

from reviewer.core.tables import Labels
from reviewer.metrics.overlap.boxes import Overlap
from reviewer.metrics.overlap.join import Pairs, box_iou, box_pairs
from reviewer.metrics.protocols import PROTOCOLS, Protocol

__all__ = ["Overlap", "Pairs", "box_iou", "box_pairs", "overlap_for"]


def overlap_for(labels: Labels, protocol: Protocol = PROTOCOLS["coco"]) -> Overlap:
    """The overlap that a protocol scores by. It adds no pixel to boxes that are not in pixels."""
    if protocol.shape == "rotated":
        from reviewer.metrics.overlap.rotated import PolygonOverlap, ProbOverlap

        return ProbOverlap() if protocol.overlap == "ProbIoU" else PolygonOverlap()
    if protocol.shape == "mask":
        from reviewer.metrics.overlap.masks import MaskOverlap

        return MaskOverlap()
    if protocol.shape == "keypoints":
        from reviewer.metrics.overlap.keypoints import KeypointOverlap

        return KeypointOverlap(by_box=protocol.overlap == "OKS by box")
    return Overlap(protocol.pixel if protocol.pixel and not labels.images.nominal.any() else 0.0)

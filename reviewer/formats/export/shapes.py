"""Shapes as YOLO's rows and COCO's fields spell them."""

from typing import Any

import numpy as np

from reviewer.core.arrays import Floats
from reviewer.core.i18n import later
from reviewer.core.notes import Note, count_note
from reviewer.core.shapes import Rotated, Shape, Skeleton
from reviewer.core.shapes.rings import clipped, one_ring, traced
from reviewer.core.tables import Boxes, Labels
from reviewer.formats.codecs.class_lists import yaml_scalar
from reviewer.formats.export.constraints import fits_whole, upright_points
from reviewer.formats.parsing.edits import tidy


def yolo_numbers(table: Boxes, row: int, shape: str, box: Floats) -> Floats:
    """What follows the class in a row, given its `box` as YOLO has it. A label is cut at its image's
    edges, unless it is a rotated box that Ultralytics takes whole.

    Ultralytics refuses a file of mixed rows, so an object with no outline is written as its box's corners.
    """
    assert table.shapes is not None
    image, is_label = int(table.image[row]), isinstance(table, Labels)

    def fractions(points: Floats) -> Floats:
        scaled: Floats = points / table.images.frames[image]
        return scaled.clip(0, 1) if is_label else scaled

    def upright(points: Floats) -> Floats:
        return upright_points(points, table.images, image) if is_label else points

    if shape == "keypoints" and table.shapes.keypoints is not None:
        points = table.shapes.keypoints.points[row]
        placed = fractions(upright(points[:, :2])) * points.any(axis=1, keepdims=True)
        return np.append(box, np.column_stack([placed, points[:, 2]]))
    own, frame = table.shapes.take(np.array([row])), table.images.frames[image]
    outlines = own.outline(0)
    if own.mask is not None and (size := own.mask.parsed().size[0]).all():  # A raster covers its image.
        drawn_on = frame[::-1] if is_label and table.images.unrotated[image] else frame
        outlines["mask"] = [ring * drawn_on / size for ring in traced(own.mask.bitmap(0))]
    rings = [
        ring
        for ring in outlines.get(shape) or outlines.get("rotated") or outlines.get("mask", [])
        if len(ring) > 2 and (np.ptp(ring, axis=0) > 0).all()
    ]
    if not rings or (shape == "rotated" and list(map(len, rings)) != [4]):
        return fractions(Rotated.upright(table.xywh[row : row + 1]).corners[0]).ravel()
    ring = upright(one_ring(rings))
    if "rotated" in outlines and fits_whole(np.append(ring.min(axis=0), ring.max(axis=0)), frame):
        return np.ravel(ring / frame)
    if is_label and shape == "mask" and len(cut := clipped(ring, tuple(frame))) > 2:
        ring = cut
    return fractions(ring).ravel()


def yolo_pose_settings(labels: Labels) -> list[str]:
    """The lines of `data.yaml` for poses. It can describe only one skeleton, so the longest is taken."""
    assert labels.shapes is not None
    assert labels.shapes.keypoints is not None
    count = labels.shapes.keypoints.points.shape[1]
    skeleton = next((one for one in labels.shapes.skeletons if len(one.names) == count), Skeleton.of(count))
    place = {name: at for at, name in enumerate(skeleton.names)}
    mirrored = (
        "right".join(part.replace("right", "left") for part in name.split("left")) for name in skeleton.names
    )
    flipped = [place.get(name, at) for at, name in enumerate(mirrored)]
    names = ", ".join(map(yaml_scalar, skeleton.names))
    return [
        f"kpt_shape: [{count}, 3]",
        *([f"flip_idx: {flipped}"] if flipped != sorted(flipped) else []),
        *(
            [f"kpt_oks_sigmas: {list(skeleton.sigmas)}"]
            if skeleton.sigmas != Skeleton.of(count).sigmas
            else []
        ),
        "kpt_names:",
        *(f"  {cls}: [{names}]" for cls in range(len(labels.classes))),
    ]


def yolo_losses(labels: Labels, shape: str) -> list[Note]:
    """On the masks that a YOLO row can only come near."""
    if labels.shapes is None or shape != "mask":
        return []
    written, masks = ~labels.crowd, labels.shapes.mask
    traced = 0 if masks is None else int(np.count_nonzero(masks.rasters & written))
    text = later("YOLO holds no painted masks, so they are traced as polygons: {n}.")
    notes = count_note(traced, "masks-traced", text, "warning")
    text = later("Labels with no mask are written as the corners of their box: {n}.")
    return notes + count_note(
        int(np.count_nonzero(written & ~labels.shapes.present)), "boxes-as-masks", text, "warning"
    )


def coco_fields(shape: Shape | None) -> dict[str, Any]:
    """A label's or a result's `segmentation` and `keypoints`, of which it has those that it needs."""
    fields: dict[str, Any] = {}
    if shape and shape.runs:
        fields["segmentation"] = {"size": shape.size[::-1], "counts": shape.runs}
    elif shape and shape.polygons:
        fields["segmentation"] = [list(map(tidy, ring)) for ring in shape.polygons]
    if shape and shape.keypoints:
        fields["keypoints"] = list(map(tidy, shape.keypoints))
    return fields


def coco_label_fields(labels: Labels, row: int) -> dict[str, Any]:
    """COCO has no rotated boxes, so one is a polygon. pycocotools needs each field on every label."""
    if (shapes := labels.shapes) is None:
        return {}
    shape = shapes.record(row)
    fields = coco_fields(shape)
    if shapes.rotated is not None or shapes.mask is not None:
        fields.setdefault("segmentation", [list(map(tidy, shape.corners))] if shape and shape.corners else [])
    if shapes.keypoints is not None:
        points = fields.setdefault("keypoints", [0] * (3 * shapes.keypoints.points.shape[1]))
        fields["num_keypoints"] = sum(visibility > 0 for visibility in points[2::3])
    return fields


def coco_category_fields(labels: Labels, cls: int) -> dict[str, Any]:
    """The skeleton of a class's first label that has one."""
    keypoints = labels.shapes.keypoints if labels.shapes else None
    if keypoints is None or not len(used := keypoints.skeleton[keypoints.present & (labels.cls == cls)]):
        return {}
    skeleton = keypoints.skeletons[used[0]]
    fields = {"keypoints": skeleton.names, "skeleton": [[a + 1, b + 1] for a, b in skeleton.edges]}
    return fields | (
        {} if skeleton.sigmas == Skeleton.of(len(skeleton.names)).sigmas else {"sigmas": skeleton.sigmas}
    )

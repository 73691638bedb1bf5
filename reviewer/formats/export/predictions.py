"""Writing predictions as a file that can be opened again."""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from reviewer.core.errors import InputError
from reviewer.core.files import creating, explained, replacing
from reviewer.core.i18n import tr
from reviewer.core.tables import Labels, Predictions
from reviewer.formats import rewriting
from reviewer.formats.dataset import Dataset
from reviewer.formats.discover.image_names import without_suffix
from reviewer.formats.disk import Disk
from reviewer.formats.export.labels import file_names, placed, require_sizes
from reviewer.formats.export.shapes import coco_fields
from reviewer.formats.export.writers import lines, yolo_rows
from reviewer.metrics.shape_choice import choose_shape

_BLOCK = 20_000
_ARRAY = "[ \t\n"
"""An array of results has no room for a field that says who wrote it, so its spacing does."""


def export_predictions(predictions: Predictions, target: Path, *, dataset: Dataset | None = None) -> None:
    """Write COCO results to a .json file, replacing earlier results; or YOLO text to a new or empty folder.

    With `dataset`, the JSON uses its image and category ids, as pycocotools expects.
    """
    if target.suffix.lower() == ".json":
        _write_results(predictions, target, dataset)
        return
    require_sizes(predictions, fractions=True)
    names = file_names(predictions.images, range(len(predictions.images)))
    scores = predictions.score if predictions.scored else None
    shape = choose_shape(Labels.build(predictions.images, (), (), (), ()), [predictions])
    with creating(target) as temporary:
        placed(temporary / "classes.txt").write_bytes(lines(predictions.classes))
        for row, name in names.items():
            placed(temporary / f"{without_suffix(name)}.txt").write_bytes(
                yolo_rows(predictions, row, shape, scores)
            )


def refuse_other_results(path: Path) -> None:
    """Raise `InputError` if `path` holds anything but what `_write_results` wrote, such as another tool's."""
    with explained(path):
        sample = Disk().sample(path) if path.is_file() else ""
    listed = sample.startswith('{"images": [{"id": ') and '"width"' not in sample and '"area"' not in sample
    own = sample.startswith(_ARRAY) or (
        listed and (re.search(r'"score":\d[^"]*\}\]\}$', sample) or sample.endswith(_ARRAY + "]}"))
    )
    if sample and not own:
        text = tr(
            "{path} exists and does not hold predictions that this program wrote. Choose another name.",
            path=path,
        )
        raise InputError(text)


def _write_results(predictions: Predictions, target: Path, dataset: Dataset | None) -> None:
    """A plain array where the dataset's ids say it all; else a COCO file, whose lists carry the names."""
    require_sizes(predictions, fractions=False)
    names, classes = predictions.images.public_names, predictions.classes
    coco = dataset if dataset and dataset.rules.own_ids else None
    image_ids: Sequence[int | str] = (coco and coco.image_ids) or range(1, len(names) + 1)
    own = coco.own_names(classes) if coco else classes
    known = rewriting.class_ids(coco.origin, own) if coco else {}
    class_ids = [known.get(name, number) for number, name in enumerate(own, 1)]
    plain = (
        coco
        and coco.image_ids
        and {classes[cls] for cls in np.unique(predictions.cls)} <= set(coco.labels.classes)
    )
    lists = {
        "images": [{"id": key, "file_name": name} for key, name in zip(image_ids, names, strict=True)],
        "categories": [{"id": key, "name": name} for key, name in zip(class_ids, classes, strict=True)],
    }
    refuse_other_results(target)
    with explained(target), replacing(placed(target)) as temporary, temporary.open("wb") as stream:
        stream.write((_ARRAY if plain else f'{json.dumps(lists)[:-1]}, "annotations": {_ARRAY}').encode())
        for start in range(0, len(predictions), _BLOCK):
            block = predictions.take(slice(start, start + _BLOCK))
            columns = (column.tolist() for column in (block.image, block.cls, block.score))
            items = [
                {"image_id": image_ids[image], "category_id": class_ids[cls], **geometry}
                | ({"score": score} if predictions.scored else {})
                for geometry, image, cls, score in zip(
                    _geometry(block, "poly" if plain else "obb"), *columns, strict=True
                )
            ]
            stream.write(b"," * (start > 0) + msgspec.json.encode(items)[1:-1])
        stream.write(b"]" if plain else b"]}")


def _geometry(block: Predictions, corners_key: str) -> list[dict[str, Any]]:
    """Each result's box and shape. A box that only bounds the shape is left out, as it would set the size."""
    results: list[dict[str, Any]] = [{"bbox": box} for box in block.xywh.tolist()]
    if (shapes := block.shapes) is None:
        return results
    rectangles = None if shapes.rotated is None else shapes.rotated.rectangles()
    for row, result in enumerate(results):
        shape = shapes.record(row)
        result |= coco_fields(shape)
        if shape and shape.corners and rectangles is not None:
            result |= {"rbox": rectangles[row].tolist(), corners_key: shape.corners}
        if shape and shapes.derived:
            del result["bbox"]
    return results

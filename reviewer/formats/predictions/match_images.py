"""Joining the predictions' images to the dataset's, by COCO id or by file name."""

from collections import defaultdict
from pathlib import Path

import numpy as np

from reviewer.core.arrays import Ints
from reviewer.core.errors import InputError
from reviewer.core.geometry import MAX_COORDINATE
from reviewer.core.i18n import later, tr
from reviewer.core.notes import LeftOut, Note
from reviewer.formats.dataset import Dataset
from reviewer.formats.discover.image_names import AMBIGUOUS, MISSING, NameIndex, cleaned
from reviewer.formats.evidence import Reading, Targets, decide, sample_of
from reviewer.formats.options.inputs import CHOICES, Inputs
from reviewer.formats.predictions.files import several_sets
from reviewer.formats.rows import Rows, to_xywh, whole

_IDS_READ_AS = {
    "id": later("Each image_id is read as the COCO id."),
    "name": later("Each image_id is read as a file name."),
}


def join_images(rows: Rows, dataset: Dataset, inputs: Inputs, path: Path) -> tuple[Ints, list[Note]]:
    """The dataset's image for each of `rows.keys`, or `MISSING` or `AMBIGUOUS`."""
    join, notes = _join(rows, dataset, inputs.image_ids)
    _refuse_several_runs(rows, join, dataset, path)
    if len(join) and not (join >= 0).any():
        text = tr(
            "No prediction in {path} belongs to one image of this dataset: it names “{key}”, "
            "and the dataset has “{name}”. Check the dataset and --split.",
            path=path,
            key=rows.keys[0],
            name=dataset.images.names[0],
        )
        raise InputError(text)
    return join, notes + _unjoined_notes(rows, join)


def _refuse_several_runs(rows: Rows, join: Ints, dataset: Dataset, path: Path) -> None:
    """Subfolders that the dataset does not have, with files for the same images, are different runs."""
    if rows.image_ids is not None or (join >= 0).all():
        return
    index = NameIndex(dataset.images.names, aliases=dataset.images.aliases)
    folders = [cleaned(key).rpartition("/")[0] for key in rows.keys]
    lost = [key for key in np.flatnonzero(join < 0).tolist() if index.find(rows.keys[key]) >= 0]
    if tied := sorted({folders[key] for key in lost if join[key] == AMBIGUOUS}):
        raise several_sets(path, tied)
    outranked = {folders[key] for key in lost}
    for key in np.flatnonzero(join >= 0).tolist():
        image = dataset.images.paths[join[key]] or dataset.images.names[join[key]]
        if folders[key] in outranked and folders[key].rpartition("/")[2] not in cleaned(image).split("/"):
            join[key] = MISSING


def _join(rows: Rows, dataset: Dataset, choice: str | None) -> tuple[Ints, list[Note]]:
    """Where the COCO ids and the file names lead to different images, the overlaps decide."""
    if not dataset.image_ids or choice == "name":
        return _by_name(rows, dataset), []
    by_id = _by_id(rows, dataset.image_ids)
    bare = rows.image_ids is not None and rows.keys[:1] == [str(key) for key in rows.image_ids[:1]]
    if choice == "id" or (bare and (by_id >= 0).all() and _ids_are_names(dataset)):
        return by_id, []
    joins = {"id": by_id, "name": _by_name(rows, dataset)}
    usual, other = ("id", "name") if bare else ("name", "id")
    if not (joins[usual] >= 0).any():
        return joins[other], []
    contested = (joins[other] >= 0) & (joins[other] != joins[usual])
    if not contested.any() or not (bare or (joins[usual] < 0).any()):
        return joins[usual], []
    choice = decide(_readings(rows, joins, dataset), usual)[0]
    text = tr(_IDS_READ_AS[choice])
    return joins[choice], [Note("image-ids", text, option="image_ids", choices=CHOICES["image_ids"])]


def _ids_are_names(dataset: Dataset) -> bool:
    pairs = zip(dataset.images.names, dataset.image_ids or (), strict=True)
    return all(name.lstrip("0").startswith(f"{key}.") for name, key in pairs)


def _by_name(rows: Rows, dataset: Dataset) -> Ints:
    """Where names from several folders fit one image, only those from the image's own folder are its."""
    images = dataset.images
    index = NameIndex(images.names, aliases=images.aliases)
    join = np.array(list(map(index.find, rows.keys)), np.int32)
    for key in np.flatnonzero(join == AMBIGUOUS).tolist() if images.splits else ():
        *parents, name = cleaned(rows.keys[key]).split("/")  # Such as val/labels/0001, for val/0001.jpg.
        if split := next((parent for parent in reversed(parents) if parent in images.splits), None):
            join[key] = index.find(f"{split}/{name}")
    claims = np.bincount(join[join >= 0], minlength=len(images))
    rivals = defaultdict(list)
    for key in np.flatnonzero((join >= 0) & (claims[join] > 1)).tolist():
        rivals[int(join[key])].append(key)
    for image, keys in rivals.items():
        folders = {key: set(cleaned(rows.keys[key]).split("/")[:-1]) for key in keys}
        own = set(cleaned(images.paths[image] or images.names[image]).split("/")[:-1])
        fit = {key: (len(folder & own), -len(folder - own)) for key, folder in folders.items()}
        best = [key for key in keys if fit[key] == max(fit.values())]
        join[keys] = MISSING
        join[best] = image if all(folders[key] == folders[best[0]] for key in best) else AMBIGUOUS
    return join


def _by_id(rows: Rows, image_ids: tuple[int | str, ...]) -> Ints:
    exact = {str(image_id): row for row, image_id in enumerate(image_ids)}
    keys = rows.keys if rows.image_ids is None else [str(key) for key in rows.image_ids]
    found = [exact[key] if key in exact else exact.get(str(whole(key)), MISSING) for key in keys]
    return np.array(found, np.int32)


def _readings(rows: Rows, joins: dict[str, Ints], dataset: Dataset) -> dict[str, Reading]:
    sample = sample_of(len(rows.image), rows.score)
    values = np.nan_to_num(rows.values[sample]).clip(-MAX_COORDINATE, MAX_COORDINATE)
    boxes = to_xywh(values, rows.layout or "xywh")
    return {
        name: Reading(Targets(dataset.labels, join[rows.image[sample]]).fit(boxes), bool((join >= 0).all()))
        for name, join in joins.items()
    }


def _unjoined_notes(rows: Rows, join: Ints) -> list[Note]:
    notes = []
    texts = {
        MISSING: later("Predictions for images outside the dataset are left out: {n}, such as “{key}”."),
        AMBIGUOUS: later("Predictions whose name fits several images are left out: {n}, such as “{key}”."),
    }
    for state, code in ((MISSING, "unmatched-images"), (AMBIGUOUS, "ambiguous-images")):
        if (join == state).any() and (count := len(keys := rows.image[join[rows.image] == state])):
            text = tr(texts[state], n=count, key=rows.keys[keys[0]])
            notes.append(Note(code, text, "warning", left_out=LeftOut(rows=count)))
    return notes

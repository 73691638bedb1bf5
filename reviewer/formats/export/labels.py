"""Writing labels as a new YOLO, COCO or VOC dataset."""

import os
import re
import shutil
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from reviewer.core.arrays import Ints
from reviewer.core.errors import InputError
from reviewer.core.files import creating
from reviewer.core.i18n import later, tr
from reviewer.core.notes import Note
from reviewer.core.progress import Progress, silent
from reviewer.core.tables import Boxes, Images, Labels
from reviewer.formats.discover.image_names import folded, without_suffix
from reviewer.formats.discover.sources import split_in
from reviewer.formats.export.writers import WRITERS, Names, Writer
from reviewer.metrics.shape_choice import choose_shape

KINDS = tuple(WRITERS)


def export_labels(
    labels: Labels,
    kind: str,
    target: Path,
    *,
    images: Ints | None = None,
    shape: str | None = None,
    copy_photos: bool = False,
    progress: Progress = silent,
) -> list[Note]:
    """Write a dataset into a new or empty folder; for COCO, `target` may be a new .json file instead.

    Splits stay apart, except in that one file. Returns what the format could not hold. On any failure,
    nothing is left behind. YOLO holds one `shape`, by default the richest. COCO holds all, unless "box".
    """
    rows: list[int] = list(range(len(labels.images))) if images is None else np.unique(images).tolist()
    writer, labels = WRITERS[kind], labels.take(np.isin(labels.image, rows))
    asked, shape = shape, choose_shape(labels, [], shape) if writer.holds_shapes != "none" else "box"
    if (asked if writer.holds_shapes == "all" else shape) == "box":
        labels = replace(labels, shapes=None)
    single = target.suffix.lower() == writer.one_file != ""
    if single and copy_photos:
        raise InputError(tr("To copy the photos too, export to a folder, not to a .json file."))
    require_sizes(labels, fractions=writer.fractions)
    labels, changes = writer.fitted(labels)
    names, absent = (
        {"": file_names(labels.images, rows)} if single else _by_split(labels.images, rows, writer),
        [],
    )
    photos = {
        f"{writer.photos.format(split=split)}/{name}": row
        for split, own in names.items()
        for row, name in own.items()
    }
    with creating(target) as temporary:
        for done, (name, content) in enumerate(writer.files(labels, names, shape)):
            progress(min(done, len(photos)), len(photos) * (1 + copy_photos))
            placed(temporary if single else temporary / name).write_bytes(content)
        for done, (name, row) in enumerate(photos.items() if copy_photos else ()):
            progress(len(photos) + done, 2 * len(photos))
            if os.path.isfile(photo := labels.images.paths[row]):
                shutil.copyfile(photo, placed(temporary / name))
            else:
                absent.append(row)
    return changes + writer.notes(labels, names, shape) + _losses(labels, writer, names, absent)


def _by_split(images: Images, rows: list[int], writer: Writer) -> Names:
    if not images.splits:
        return {"": file_names(images, rows)}
    shared, names = file_names(images, rows), dict[str, dict[int, str]]()
    for split, members in images.splits.items():
        own = [row for row in rows if members[row]]
        folder = re.sub(
            r"\W", "_", ("/" in split and split_in(split)) or split
        )  # Some are named by their file.
        while folded(folder) in map(folded, names):
            folder += "_"
        if own:
            names[folder] = (
                file_names(images, own, split) if "{" in writer.photos else {row: shared[row] for row in own}
            )
    return names or {"": {}}


def placed(path: Path) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def file_names(images: Images, rows: Sequence[int], split: str = "") -> dict[int, str]:
    """Names that stay inside the folder, and whose label files differ on any file system."""
    names, taken = {}, {"classes"}
    for row in rows:
        parts = (
            images.public_names[row]
            .removeprefix(f"{split}/")
            .replace("\\", "/")
            .replace(":", "_")
            .replace("\0", "_")
            .split("/")
        )
        name = "/".join(part for part in parts if part.strip(". ")) or "image"
        stem = first = without_suffix(name)
        suffix = name[len(stem) :] or os.path.splitext(images.paths[row])[1]
        while folded(stem) in taken:
            stem = f"{first}_{row}" if stem == first else f"{stem}_"
        taken.add(folded(stem))
        names[row] = stem + suffix
    return names


def require_sizes(boxes: Boxes, *, fractions: bool) -> None:
    images = boxes.images
    unknown = (np.isnan(images.frames[:, 0]) if fractions else images.nominal)[boxes.image]
    if unknown.any():
        name = images.names[boxes.image[unknown.argmax()]]
        raise InputError(
            tr("This format needs the size of {name}. Name the photos' folder with --images.", name=name)
        )


def _losses(labels: Labels, writer: Writer, names: Names, absent: list[int]) -> list[Note]:
    public = labels.images.public_names
    renamed = sum(
        without_suffix(public[row]) not in (without_suffix(name), f"{split}/{without_suffix(name)}")
        for split, own in names.items()
        for row, name in own.items()
    )
    found = (
        (writer.crowds, np.count_nonzero(labels.crowd)),
        (writer.difficult, np.count_nonzero(labels.difficult)),
        (("renamed", later("Images were renamed, so that each has its own label file: {n}.")), renamed),
        (("photos-not-copied", later("Photos that were not found are not copied: {n}.")), len(absent)),
    )
    notes = [Note(note[0], tr(note[1], n=count), "warning") for note, count in found if note and count]
    if labels.shapes:
        return [*notes, Note("no-attributes", tr("Boxes and shapes are exported, but no attributes."))]
    return [
        *notes,
        Note("boxes-only", tr("Only boxes are exported: no polygons, masks, keypoints or attributes.")),
    ]

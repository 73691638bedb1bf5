"""Problems in labels and photos, each as a note that leads to its images."""

from collections.abc import Sequence

import numpy as np

from reviewer.core import photos
from reviewer.core.arrays import Floats, Ints
from reviewer.core.errors import InputError
from reviewer.core.i18n import later, tr
from reviewer.core.notes import LeftOut, Note, count_note
from reviewer.core.tables import Images, Labels
from reviewer.formats.disk import Disk
from reviewer.formats.rows import Fault, outside

SHOWN_FAULTS = 10

_PROBLEMS = {
    "repeated-boxes": later("Labels that repeat another exactly: {n}, first in {name}."),
    "zero-area-boxes": later("Labels with no area: {n}, first in {name}."),
    "inverted-boxes": later("Labels with their corners the wrong way round: {n}, first in {name}."),
    "out-of-image-boxes": later("Labels that reach outside their image: {n}, first in {name}."),
    "unreadable-photos": later("Photos that are missing or damaged: {n}, first {name}."),
    "undecodable-photos": later(
        "HEIC, HEIF or raw DNG photos, which cannot be shown, measured or run: {n}, first {name}. "
        "Convert them to JPEG or PNG."
    ),
    "size-mismatch": later("Photos whose size is not the declared one, which is used: {n}, first {name}."),
    "unrotated": later(
        "Photos that were labelled without their EXIF rotation, and are shown so: {n}, first {name}."
    ),
}


def _notes(names: Sequence[str], found: dict[str, Ints]) -> list[Note]:
    """`found` has, for some of `_PROBLEMS`, the image of each case."""
    notes = []
    for code, rows in found.items():
        if len(rows):
            text, images = tr(_PROBLEMS[code], n=len(rows), name=names[rows[0]]), sorted(set(rows.tolist()))
            notes.append(Note(code, text, "info" if code == "unrotated" else "warning", tuple(images)))
    return notes


def measured(
    names: list[str], paths: list[str], declared: Floats | None, fractions: bool, disk: Disk
) -> tuple[Images, list[Note]]:
    """Images with the size that their labels declare, else that of the photo."""
    actual, turned = np.full((len(names), 2), np.nan), np.zeros(len(names), bool)
    declared, unreadable, undecodable = actual.copy() if declared is None else declared, [], []
    for row, path in disk.reporting(paths if any(paths) else []):
        if path:
            disk.watch(path)
            try:
                header = photos.header(path)
                actual[row], turned[row] = header[:2], header.turned
            except photos.UnknownType:
                undecodable.append(row)
            except InputError:
                unreadable.append(row)
    stated = np.isfinite(declared[:, 0] + declared[:, 1])
    differs = stated & np.isfinite(actual[:, 0]) & (declared != actual).any(axis=1)
    unrotated = differs & turned & (declared == actual[:, ::-1]).all(axis=1)
    size = np.where(stated[:, None], declared, actual)
    images = Images.build(names, paths, size, np.isnan(size[:, 0]) & fractions, unrotated)
    found = {
        "unreadable-photos": np.array(unreadable, np.int64),
        "undecodable-photos": np.array(undecodable, np.int64),
        "size-mismatch": np.flatnonzero(differs & ~unrotated),
        "unrotated": np.flatnonzero(unrotated),
    }
    notes = _notes(names, found)
    if not any(paths):
        text = tr("No photos were found. Scoring works without them.")
        notes.append(Note("no-photos", text, option="images"))
    text = later("Images of unknown size: {n}. They are scored, but figures by size are undefined.")
    return images, notes + count_note(int(images.nominal.sum()), "no-sizes", text)


def label_problems(labels: Labels, inverted_images: Ints) -> list[Note]:
    found = {
        "repeated-boxes": labels.image[labels.repeats()],
        "zero-area-boxes": labels.image[labels.xywh[:, 2] * labels.xywh[:, 3] == 0],
        "inverted-boxes": inverted_images,
        "out-of-image-boxes": labels.image[outside(labels.xywh, labels.images.frames[labels.image])],
    }
    notes = _notes(labels.images.names, found)
    text = later("Ignore regions, inside which no prediction of any class is an FP: {n}.")
    regions = labels.image[labels.regions]
    notes += count_note(len(regions), "ignore-regions", text, images=tuple(np.unique(regions).tolist()))
    if len(found["out-of-image-boxes"]) >= max(len(labels) / 3, 10):
        text = tr(
            "{share}% of labels reach outside their image. They may be corners written as sizes, "
            "or made for photos of another size.",
            share=100 * len(found["out-of-image-boxes"]) // len(labels),
        )
        notes.append(Note("labels-misfit", text, "warning", leads=True))
    return notes


def fault_notes(faults: list[Fault]) -> list[Note]:
    """The first rows or files that could not be read, then a count of the rest."""

    def note(text: str, group: list[Fault]) -> Note:
        images, files = {fault.image for fault in group} - {-1}, sum(fault.whole_file for fault in group)
        left_out = LeftOut(files, len(group) - files)
        return Note("unreadable", text, "warning", tuple(sorted(images)), left_out=left_out)

    notes = [note(fault.text, [fault]) for fault in faults[:SHOWN_FAULTS]]
    if rest := faults[SHOWN_FAULTS:]:
        notes.append(note(tr("More rows or files that cannot be read: {n}.", n=len(rest)), rest))
    return notes

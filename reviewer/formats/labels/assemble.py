"""From a source's files to a split: read the rows, pair the photos, name the classes."""

import os
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from reviewer.core.errors import InputError
from reviewer.core.i18n import later, tr
from reviewer.core.notes import LeftOut, Note, count_note
from reviewer.core.tables import Labels
from reviewer.formats.discover.copies import Bypassed, bypass_note
from reviewer.formats.discover.image_names import cleaned, without_suffix
from reviewer.formats.discover.links import link_places
from reviewer.formats.discover.photo_pairing import locate, pair
from reviewer.formats.discover.sources import LABEL_FOLDERS, Source, is_data_folder, is_photo
from reviewer.formats.discover.splits import main_splits
from reviewer.formats.disk import Disk
from reviewer.formats.labels import checks
from reviewer.formats.labels.classes import Classes, label_classes
from reviewer.formats.labels.public_names import aliases
from reviewer.formats.options.inputs import Inputs
from reviewer.formats.origin import Origin, RowStyle
from reviewer.formats.registry import FORMATS
from reviewer.formats.rows import CROWD, DIFFICULT, SHAPE, Rows, inverted, to_xywh, turned
from reviewer.formats.split import Split
from reviewer.formats.unsupported import foreign_format, refusal


@dataclass
class _Read:
    """A source's rows, with `rows.image`, `rows.size` and `rows.faults` in the order of `names`."""

    rows: Rows
    names: list[str]
    photos: list[str]
    files: list[str]
    place: Path
    """The label file, or the label folder."""
    aliases: dict[str, str]
    locked: dict[int, str] = field(default_factory=dict)
    absent: int = 0
    """How many images have no label file."""
    bypassed: Bypassed | None = None
    positions: tuple[int, ...] = ()


def assemble(source: Source, sources: list[Source], inputs: Inputs, disk: Disk) -> Split:
    read = (_read_per_image if FORMATS[source.format].per_image else _read_one_file)(source, inputs, disk)
    rows = read.rows
    if rows.faults and not len(rows.image):
        raise InputError(rows.faults[0].text)
    if not source.file and (not len(rows.image) or 2 * read.absent > len(read.names)):
        from reviewer.formats.discover.unread_files import unread_file_notes

        rows.notes += unread_file_notes(sources, source, read.names, bool(len(rows.image)), inputs, disk)
    images, photo_notes = checks.measured(read.names, read.photos, rows.size, rows.units == "fractions", disk)
    images = replace(images, aliases=read.aliases, attributes=rows.image_attributes)
    scale = images.frames[rows.image] if rows.units == "fractions" else None
    if not rows.certain:
        from reviewer.formats.labels.layout import infer_layout

        infer_layout(rows, images, scale, source, inputs)
    classes = label_classes(rows, source, read.place, inputs, disk)

    cls, kept = classes.position[rows.cls], np.argsort(rows.image, kind="stable")
    marks = (np.zeros(len(cls), np.int8) if rows.flags is None else rows.flags.astype(np.int8))[kept]
    boxes, shapes = to_xywh(rows.values, rows.layout, scale), rows.shapes
    if rows.angle is not None:
        boxes, shapes = turned(boxes, rows.angle)
    elif shapes and scale is not None:
        shapes = shapes.transformed(scale, np.zeros_like(scale), scale)
    labels = Labels.build(
        images,
        classes.declared,
        rows.image[kept],
        cls[kept],
        boxes[kept],
        np.nan if rows.area is None else rows.area[kept],
        marks & CROWD > 0,
        marks & DIFFICULT > 0,
        shapes and shapes.take(kept),
    )
    labels = replace(labels, attributes={name: one.take(kept) for name, one in rows.attributes.items()})
    origin = _origin(read, source, sources, classes, disk)
    notes = [
        *_source_notes(source, list(origin.splits), not inputs.split),
        *checks.fault_notes(rows.faults),
        *rows.notes,
        *classes.notes,
        *photo_notes,
        *checks.label_problems(labels, np.sort(rows.image[kept][inverted(rows.values[kept], rows.layout)])),
    ]
    if origin.unreadable:
        text = tr("Images whose labels cannot be read are not scored: {n}.", n=len(origin.unreadable))
        left_out = LeftOut(images=len(origin.unreadable))
        notes.append(Note("images-not-scored", text, "warning", origin.unreadable, left_out=left_out))
    places = np.zeros(len(cls), np.int32) if rows.place is None else rows.place.astype(np.int32)
    return Split(labels, tuple(notes), origin, places[kept], marks)


def _read_per_image(source: Source, inputs: Inputs, disk: Disk) -> _Read:
    pairing = pair(source, inputs.images, disk)
    pairs = pairing.pairs
    if not pairs:
        raise InputError(tr("No labels or photos were found in {path}.", path=source.place))
    present = np.array([row for row, item in enumerate(pairs) if item.present], np.int32)
    paths = [pairs[row].label for row in present.tolist()]
    rows = _read_files(source, paths, pairing.folder, inputs, disk)
    names = [item.name for item in pairs]
    for row, key in zip(present.tolist(), rows.keys, strict=True):
        if not pairs[row].photo and is_photo(key) and not is_photo(names[row]):
            names[row] += key[key.rfind(".") :]
    rows.renumber(present, len(pairs))
    rows.faults.sort(key=lambda fault: fault.image)
    text = later("{fault} Fix the file, then open the dataset again to edit it.")
    locked = pairing.locked | {fault.image: tr(text, fault=fault.text) for fault in reversed(rows.faults)}

    blank = np.bincount(rows.image, minlength=len(pairs)) == 0
    blank[[fault.image for fault in rows.faults]] = False
    empty = tuple(present[blank[present]].tolist())
    absent = tuple(row for row, item in enumerate(pairs) if not item.present)
    text = later("Images whose label file is empty count as background: {n}.")
    rows.notes += count_note(len(empty), "empty-label-files", text, images=empty)
    text, most = later("Images with no label file count as background: {n}."), len(absent) > len(paths)
    rows.notes += count_note(len(absent), "missing-label-files", text, "warning" if most else "info", absent)
    if absent and paths:
        from reviewer.formats.discover.unread_files import other_format_notes

        rows.notes += other_format_notes([pairs[row].label for row in absent], disk)
    rows.notes += pairing.notes
    if pairing.bypassed:
        rows.notes.insert(0, bypass_note(pairing.bypassed, source.root))
    photos, files = [item.photo for item in pairs], [item.label for item in pairs]
    short = aliases(names, _listed_paths(names, files, source.root)) if source.lists else {}
    return _Read(rows, names, photos, files, pairing.folder, short, locked, len(absent), pairing.bypassed)


def _listed_paths(names: list[str], files: list[str], root: Path) -> list[str]:
    """The names, made absolute if the folder that the listed photos share is as high up as `/home`."""
    inside = os.path.join(root, "")
    depths = ((file.count(os.sep) - name.count("/"), file) for name, file in zip(names, files, strict=True))
    far = any(
        depth <= 2 and (depth < inside.count(os.sep) or not file.startswith(inside)) for depth, file in depths
    )
    return [f"/{name}" for name in names] if far else names


def _read_files(source: Source, paths: list[str], folder: Path, inputs: Inputs, disk: Disk) -> Rows:
    if not FORMATS[source.format].bare_rows:
        return FORMATS[source.format].read(paths, disk)
    from reviewer.formats.codecs.yolo_shapes import label_rows, read_sixth_column
    from reviewer.formats.discover.configs import class_file_near, keypoints_near, skeleton_in
    from reviewer.formats.parsing.text_rows import read_rows

    keypoints = source.keypoints or (None if source.standard else keypoints_near(folder, disk))
    rows = label_rows(read_rows(paths, disk), keypoints)
    if rows.keypoints and rows.shapes and rows.shapes.keypoints is not None:
        skeleton = skeleton_in(source.class_file or class_file_near(folder, disk), rows.keypoints[0], disk)
        rows.shapes = replace(rows.shapes, keypoints=replace(rows.shapes.keypoints, skeletons=(skeleton,)))
    read_sixth_column(rows, inputs.label_layout, folder)
    if rows.score is not None:
        text = tr("Some label rows have a sixth column, such as a score. It is kept, and not used.")
        rows.notes.append(Note("extra-column", text))
    return rows


def _read_one_file(source: Source, inputs: Inputs, disk: Disk) -> _Read:
    path = str(source.place)
    if (found := foreign_format(path, disk)) and found.resembles != inputs.format:
        raise refusal(path, found)
    rows = FORMATS[source.format].read([path], disk)
    if found:
        text = tr(
            "{path} seems to hold {format}. "
            "It is read as plain {plain}, so these are not its own tools' figures.",
            path=path,
            format=tr(found.title),
            plain=FORMATS[source.format].title,
        )
        rows.notes.append(Note("read-in-part", text, "warning", leads=True))
    if rows.keys and not len(rows.image):
        rows.notes.append(Note("no-labels", tr("{path} lists images, but no boxes.", path=path), "warning"))
    if not rows.keys:
        raise InputError(rows.faults[0].text if rows.faults else tr("{path} lists no images.", path=path))
    count = len(rows.keys)
    order = list(range(count)) if rows.image_ids else sorted(range(count), key=rows.keys.__getitem__)
    keys = [rows.keys[position] for position in order]
    rows.renumber(np.argsort(order).astype(np.int32), count)
    rows.image_attributes = {name: one.take(np.array(order)) for name, one in rows.image_attributes.items()}
    photos, notes = locate(keys, source, inputs.images, disk)
    text = later("Images that are listed more than once are scored once for each: {n}.")
    rows.notes += notes + count_note(count - len(set(keys)), "repeated-images", text, "warning")
    names = _unique_names(keys)
    positions = () if rows.image_ids else tuple(order)
    return _Read(rows, names, photos, [path], source.place, aliases(names, keys), positions=positions)


def _unique_names(keys: list[str]) -> list[str]:
    """Relative names that cannot climb out of a folder."""
    names: dict[str, int] = {}
    for key in keys:
        name = cleaned(key)
        if "/" in name or name in ("", ".", ".."):
            parts = (part for part in name.split("/") if part not in ("", ".", ".."))
            name = "/".join(part for part in parts if not part.endswith(":")) or "image"
        first = name
        while name in names:
            names[first] += 1
            name = f"{without_suffix(first)} ({names[first]}){first[len(without_suffix(first)) :]}"
        names[name] = 1
    return list(names)


def _source_notes(source: Source, splits: list[str], by_default: bool) -> list[Note]:
    notes = []
    if len(splits) > 1:
        others = ", ".join(name for name in splits if name != source.split)
        text = tr("The split is “{split}”. The others are: {others}.", split=source.split, others=others)
        notes.append(Note("split", text, option="split", choices=tuple(splits)))
    if source.absent:
        text = later("The configuration names data that was not found: {entries}.")
        text = tr(text, entries="; ".join(source.absent))
        wanted = (f"{source.split}:", "val") if by_default else (f"{source.split}:",)
        missed = LeftOut(sum(entry.startswith(wanted) for entry in source.absent))
        notes.append(Note("absent-splits", text, "warning" if missed.files else "info", left_out=missed))
    return notes


def _title(source: Source) -> str:
    """The nearest folder that is not just part of the layout, and the split."""
    names = (folder.name for folder in (source.root, *source.root.parents))
    name = next((name for name in names if not is_data_folder(name)), "")
    return f"{name} · {source.split}" if name and source.split not in name else name or source.split


def _store_folder(source: Source, place: Path) -> Path:
    """The folder that holds the label file or the label folder, or else the labels themselves."""
    holder = next((p for p in (place, place.parent) if p.name.lower() in LABEL_FOLDERS), None)
    return place.parent if place in (source.file, *source.lists) else holder.parent if holder else place


def _origin(read: _Read, source: Source, sources: list[Source], classes: Classes, disk: Disk) -> Origin:
    rows, place, store = read.rows, read.place, _store_folder(source, read.place)
    splits = {other.split: str(_store_folder(other, other.place)) for other in sources}
    key = place.relative_to(store).as_posix()
    subsets = [path.name for path in (*source.lists, source.image_set) if path]
    subsets += [os.path.relpath(part.labels, store).replace(os.sep, "/") for part in source.parts[1:]]
    shaped = 0 if rows.flags is None else np.count_nonzero(rows.flags & SHAPE)
    labelled = set(rows.image.tolist()) if rows.faults else set()
    return Origin(
        format=source.format,
        name=_title(source),
        root=str(source.root),
        place=str(place),
        store_folder=str(store),
        key="|".join([source.format, key, *subsets]),
        split=source.split,
        splits=splits | {source.split: str(store)},
        may_overlap=any(other.lists or other.parts[1:] for other in sources),
        main_splits=main_splits(sources, source, disk),
        encoding=disk.encoding,
        files=read.files,
        lists=tuple(map(str, source.lists)),
        hashes={path: disk.hashes[path] for path in read.files if path in disk.hashes},
        locked=read.locked,
        unreadable=tuple(sorted({fault.image for fault in rows.faults} - labelled - {-1})),
        declared=classes.declared,
        declared_ids=classes.ids,
        named=classes.named,
        class_file=str(classes.file or ""),
        image_ids=None if rows.image_ids is None else tuple(rows.image_ids),
        positions=read.positions,
        style=RowStyle(
            rows.layout,
            rows.units,
            bool(2 * shaped > len(rows.image)),
            rows.keypoints,
            classes.ids is None,
            rows.dialect,
        ),
        bypassed=str(read.bypassed[1]) if read.bypassed else "",
        link_places=link_places(source, sources, place, read.files, disk),
    )

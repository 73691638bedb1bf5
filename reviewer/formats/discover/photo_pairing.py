"""Pairing photos with their label files, and finding the photos that one label file lists."""

import os
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from reviewer.core.errors import InputError
from reviewer.core.i18n import later, tr
from reviewer.core.notes import LeftOut, Note, count_note
from reviewer.core.photos import SUFFIXES
from reviewer.formats.discover.copies import Bypassed, local_copy
from reviewer.formats.discover.image_names import MISSING, NameIndex, cleaned, folded, without_suffix
from reviewer.formats.discover.sources import (
    PHOTO_FOLDERS,
    Part,
    Source,
    is_label_file,
    is_other_text,
    is_photo,
    labels_for,
    possible_paths,
    written_path,
)
from reviewer.formats.disk import Disk, split_suffix
from reviewer.formats.options.inputs import absolute
from reviewer.formats.parsing.text_rows import filled_lines
from reviewer.formats.registry import suffixes_of

_LOOKED_INTO = 200
_BACKUP = re.compile(
    r"(?<![a-z])(old|bak|back.?ups?|copy|orig(inal)?s?|prev(ious)?|te?mp|trash)(?![a-z])|备份|旧|副本", re.I
)


class Pair(NamedTuple):
    name: str
    photo: str
    label: str
    """Where the label file is, or would be."""
    present: bool


@dataclass
class Pairing:
    pairs: list[Pair]
    folder: Path
    """The label folder of most images."""
    locked: dict[int, str] = field(default_factory=dict)
    notes: list[Note] = field(default_factory=list)
    bypassed: Bypassed | None = None

    def warn(self, code: str, text: str, names: list[str], left_out: LeftOut, **fields: object) -> None:
        """Note the files or images in `names`, if there are any. `text` counts them and names the first."""
        if names:
            text = tr(text, n=len(names), name=names[0], **fields)
            self.notes.append(Note(code, text, "warning", left_out=left_out))


def pair(source: Source, images: Path | None, disk: Disk) -> Pairing:
    """The images of a format with a file for each, sorted by name."""
    suffix = suffixes_of(source.format)[0]
    groups: list[tuple[Part, list[str] | None]] = [(part, None) for part in source.parts]
    in_lists = [group for path in source.lists for group in _listed(path, source.root, disk)]
    groups += [(part, names) for part, names, _ in in_lists]
    if not groups:
        raise InputError(tr("No labels or photos were found in {path}.", path=source.place))
    top = _common([part.photos or part.labels for part, _ in groups])
    pairs: dict[str, Pair] = {}
    orphans: list[str] = []
    absent: list[str] = []
    sizes = Counter[Path]()
    for part, listed in groups:
        prefix = "".join(f"{name}/" for name in (part.photos or part.labels).parts[len(top.parts) :])
        found, unpaired = _pair_part(part, images or part.photos, listed, suffix, disk)
        if listed is not None:
            labelled = any(item.present for item in found)
            gone = {item.name for item in found if not _exists(item, labelled, disk)}
            found, absent = [item for item in found if item.name not in gone], [*absent, *sorted(gone)]
        renamed = (item._replace(name=prefix + item.name) for item in found) if prefix else found
        pairs |= {item.name: item for item in renamed}
        orphans += unpaired
        sizes[part.labels] += len(found)
    pairing = Pairing([pairs[name] for name in sorted(pairs)], sizes.most_common(1)[0][0])
    pairing.bypassed = next((bypassed for *_, bypassed in in_lists if bypassed), source.bypassed)
    if source.image_set:
        orphans = _keep_image_set(pairing, source.image_set, orphans, disk)
    text = later("Listed images that were not found or are of no known type: {n}, such as {name}.")
    pairing.warn("listed-not-found", text, absent, LeftOut(images=len(absent)))
    text = later("Label files with no photo are not scored: {n}, such as {name}.")
    pairing.warn("labels-without-image", text, orphans, LeftOut(files=len(orphans)))
    _lock_shared_files(pairing, disk)
    return pairing


def _exists(item: Pair, labelled: bool, disk: Disk) -> bool:
    """Whether a listed image is there. Among labels with no photos, one with no label file is background."""
    if not is_photo(item.name):
        return False
    return item.present or (disk.is_file(Path(item.photo)) if item.photo else labelled)


def _common(folders: list[Path]) -> Path:
    levels = zip(*(folder.parts for folder in folders), strict=False)
    return Path(*(level[0] for level in takewhile(lambda level: len(set(level)) == 1, levels)))


def _listed(path: Path, root: Path, disk: Disk) -> list[tuple[Part, list[str], Bypassed | None]]:
    """The photos of a list file, by the folder that they are in here."""
    by_folder = defaultdict(list)
    for line in filled_lines(path, disk):
        folder, slash, name = cleaned(line.strip('"')).rpartition("/")
        if split_suffix(name)[1] and not name.startswith("#"):
            by_folder[folder + slash].append(name)
    groups = []
    for folder, names in by_folder.items():
        places = possible_paths(folder, (path.parent, root, root.parent), root)
        found = (p for p in places if disk.is_folder(p) or disk.is_folder(labels_for(p, disk)))
        photos, bypassed = local_copy(next(found, places[0]), root, disk)
        groups.append((Part(labels_for(photos, disk), photos, ("",)), names, bypassed))
    return groups


def _pair_part(
    part: Part, folder: Path | None, listed: list[str] | None, suffix: str, disk: Disk
) -> tuple[list[Pair], list[str]]:
    """The pairs, and the label files that have no photo."""
    label_at, photo_at = os.path.join(part.labels, ""), os.path.join(folder or "", "")
    photos = listed or (disk.files(folder, SUFFIXES) if folder else [])
    if part.subfolders is None:
        labels = disk.files(part.labels, (suffix,))
    else:
        subfolders = dict.fromkeys([*part.subfolders, *(photo[: photo.rfind("/") + 1] for photo in photos)])
        names = (at + name for at in subfolders for name in disk.listing(part.labels / at)[1])
        labels = [name for name in names if name.lower().endswith(suffix)]
    label_of = {name[: -len(suffix)]: name for name in labels}
    if not photos:
        kept = (name for name in labels if is_label_file(part.labels, name, disk))
        return [Pair(name[: -len(suffix)], "", _native(label_at + name), True) for name in kept], []

    owners = {photo: label_of[stem] for photo in photos if (stem := without_suffix(photo)) in label_of}
    index, taken = NameIndex(photos, numbers=False), set(owners.values())
    label_folders = _label_subfolders(labels)
    for stem, name in label_of.items():
        if name in taken or (found := index.find(stem)) < 0 or (photo := photos[found]) in owners:
            continue
        if (
            "/" not in stem
            or (stem.rpartition("/")[0] in label_folders and "/" not in photo)
            or folded(stem) == folded(without_suffix(photo))
        ):
            owners[photo] = name
            taken.add(name)
    there = not listed or any(map(is_photo, disk.listing(photo_at)[1]))
    pairs = []
    for photo in photos:
        name = owners.get(photo) or without_suffix(photo) + suffix
        present = photo in owners and not _is_class_list(name)
        path = _native(photo_at + photo) if there else ""
        pairs.append(Pair(photo, path, _native(label_at + name), present))
    orphans = [] if listed else [n for n in labels if n not in taken and is_label_file(part.labels, n, disk)]
    others = {name for name in orphans[:_LOOKED_INTO] if is_other_text(part.labels / name, disk)}
    return pairs, [name for name in orphans if name not in others]


def _label_subfolders(labels: list[str]) -> set[str]:
    """The subfolders that the label files are sorted into, if they are. A backup is not one of them."""
    top = {name for name in labels if "/" not in name}
    inner = [name.rpartition("/") for name in labels if "/" in name]
    backups = {folder for folder, _, name in inner if name in top or _BACKUP.search(folder)}
    folders = [folder for folder, _, _ in inner if folder not in backups]
    return set(folders) if len(folders) > len(top) else set()


def _native(path: str) -> str:
    return path.replace("/", os.sep)


def _is_class_list(path: str) -> bool:
    return path[-12:].lower() in ("classes.txt", "/classes.txt", "\\classes.txt")


def _keep_image_set(pairing: Pairing, path: Path, orphans: list[str], disk: Disk) -> list[str]:
    """Keep the images that the list names. Returns its orphans."""
    names = filled_lines(path, disk)
    index = NameIndex([item.name for item in pairing.pairs])
    rows = {name: row if (row := index.find(name)) >= 0 else index.find(name.split()[0]) for name in names}
    pairing.pairs = [pairing.pairs[row] for row in sorted(set(rows.values())) if row >= 0]
    orphans = [name for name in orphans if split_suffix(name)[0] in rows]
    orphaned = {split_suffix(name)[0] for name in orphans}
    missing = [name for name, row in rows.items() if row < 0 and name not in orphaned]
    text = later("{path} lists images that were not found: {n}, such as {name}.")
    pairing.warn("listed-not-found", text, missing, LeftOut(images=len(missing)), path=path)
    return orphans


def _canonical(path: str, disk: Disk) -> str:
    """The same for two names of one file: through a link, or where the system ignores case."""
    if path in disk.kinds and os.path.islink(path):
        path = os.path.normpath(os.path.join(os.path.dirname(path), os.readlink(path)))
    return path.casefold() if sys.platform in ("win32", "darwin") else path


def _lock_shared_files(pairing: Pairing, disk: Disk) -> None:
    """Refuse to save where one image's labels would replace another's."""
    files = [_canonical(item.label, disk) for item in pairing.pairs]
    owners, pairs = Counter(files), pairing.pairs
    shared = [row for row, item in enumerate(pairs) if owners[files[row]] > 1 or _is_class_list(item.label)]
    text = later("{path} does not belong to {name} alone, so its labels cannot be saved. Rename the photo.")
    pairing.locked = {row: tr(text, path=pairs[row].label, name=pairs[row].name) for row in shared}
    if shared:
        text = later("Photos that share a label file cannot be edited: {n}, such as {name}. Rename them.")
        text = tr(text, n=len(shared), name=pairs[shared[0]].name)
        pairing.notes.append(Note("shared-label-file", text, "warning", tuple(shared)))


def locate(
    names: Sequence[str], source: Source, usual: Sequence[str], images: Path | None, disk: Disk
) -> tuple[list[str], list[Note]]:
    """The path of each photo that one label file names, or "" throughout if their folder is not found.

    `usual` is as `Rows.photo_folders`.
    """
    source = replace(source, split=source.subset or source.split)
    if images and source.subset and disk.is_folder(images / source.subset):
        images /= source.subset
    own = [
        absolute(source.place.parent / written_path(text.replace("{split}", source.split))) for text in usual
    ]
    sample = [cleaned(name) for name in names[:: len(names) // 20 + 1]]
    folder = images or max(
        [*own, *_photo_folders(source, disk)], key=lambda place: _photos_found(place, sample, disk)
    )
    if not images and not _photos_found(folder, sample, disk):
        return [""] * len(names), []
    photos = disk.files(folder, SUFFIXES)
    index, at = NameIndex(photos, numbers=False), os.path.join(folder, "")
    found = [(index.find(name), cleaned(name)) for name in names]
    exact = {row for row, name in found if row >= 0 and photos[row] == name}
    # A photo that one name spells exactly is no other name's.
    found = [(MISSING if row in exact and photos[row] != name else row, name) for row, name in found]
    files = (photos[row] if row >= 0 else name.rpartition("/")[2].replace("\0", "") for row, name in found)
    unlisted = len(photos) - len({row for row, _ in found if row >= 0})
    text = later("Photos in {path} that the labels do not list are not scored: {n}.")
    notes = count_note(unlisted, "photos-not-listed", text, path=folder)
    return [_native(at + file) for file in files], notes


def _photo_folders(source: Source, disk: Disk) -> list[Path]:
    home = source.place.parent
    above = home.name.lower().startswith(("annotation", "label")) or home.name == source.split
    bases = [home, home.parent] if above else [home]
    usual = (*PHOTO_FOLDERS, "data")
    tops = [base / name for base in bases for name in disk.listing(base)[0] if name.lower() in usual]
    inner = [name for name in (source.split, source.place.stem, source.place.stem.rpartition("_")[2]) if name]
    splits = [base / name for base in (*tops, *bases) for name in inner]
    return [*splits, *(split / "images" for split in splits), *tops, *bases]


def _photos_found(folder: Path, sample: list[str], disk: Disk) -> int:
    if not disk.is_folder(folder):
        return 0
    stems = {folded(without_suffix(name)) for name in disk.listing(folder)[1] if is_photo(name)}
    ends = [folded(without_suffix(name.rpartition("/")[2])) for name in sample]
    return sum(
        end in stems
        or end[9:] in stems
        or ("/" in name and ".." not in name and disk.is_file(folder / name.lstrip("/")))
        for name, end in zip(sample, ends, strict=True)
    )

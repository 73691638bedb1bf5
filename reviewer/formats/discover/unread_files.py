"""Files that may be labels and that loading did not read. A dataset never opens without naming them."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path

import msgspec

from reviewer.core.errors import AmbiguousInput, InputError
from reviewer.core.i18n import later, tr
from reviewer.core.notes import LeftOut, Note
from reviewer.formats import unsupported
from reviewer.formats.codecs import coco_results
from reviewer.formats.discover.image_names import without_suffix
from reviewer.formats.discover.sources import Source, is_label_name
from reviewer.formats.disk import Disk, split_suffix
from reviewer.formats.options.inputs import Inputs
from reviewer.formats.parsing import json_text, xml_text
from reviewer.formats.registry import FORMATS, SUFFIXES, recognise, suffixes_of

_SUFFIXES = SUFFIXES | unsupported.SUFFIXES | {".mat", ".pkl", ".xlsx", ".geojson", ".parquet", ".zip"}
_DEPTH, _FOLDERS, _OF_A_KIND = 4, 200, 5


def unread_file_notes(
    sources: Sequence[Source], source: Source, photos: list[str], labelled: bool, inputs: Inputs, disk: Disk
) -> list[Note]:
    """For a split whose `photos` mostly have no labels. `labelled` says that some do."""
    own = tuple(place for other in sources for place in (other.file, *other.lists) if place)
    suffixes = suffixes_of(source.format)
    folders = [part.labels for other in sources if not other.unlabelled for part in other.parts]
    paths = [
        path
        for path in _candidates(source.root, inputs, disk)
        if str(path) not in disk.hashes
        and path not in own
        and not (path.suffix.lower() in suffixes and (source.lists or any(map(path.is_relative_to, folders))))
    ]
    if not labelled and not inputs.format and all(other.unlabelled or other is source for other in sources):
        _refuse(paths, inputs.dataset if disk.is_folder(inputs.dataset) else inputs.dataset.parent, disk)
    stems = {without_suffix(name.rpartition("/")[2]) for name in photos}
    likely = [path for path in paths if _seems_labels(path, stems, disk)]
    if not (shown := likely or ([] if labelled else paths)):
        return []
    names = ", ".join(path.relative_to(source.root).as_posix() for path in shown[:5]) + "…" * (len(shown) > 5)
    text = tr(
        "These files are not read as labels: {names}. If they are the labels, open one of them.", names=names
    )
    return [Note("not-labels", text, "warning", leads=bool(likely) and not labelled)]


def other_format_notes(absent: list[str], disk: Disk) -> list[Note]:
    """Where label files are `absent`, those of another format that stand in their place and hold boxes."""
    stems = {split_suffix(path)[0] for path in absent}
    files = (os.path.join(at, name) for at in {*map(os.path.dirname, absent)} for name in disk.listing(at)[1])
    found = sorted(
        path
        for path in files
        if path.lower().endswith((".xml", ".json"))
        and split_suffix(path)[0] in stems
        and disk.is_file(Path(path))
        and re.search('<object>|"points"', disk.sample(path))
    )
    if not found:
        return []
    text = tr(
        "Label files of another format are not read, so their images count as background: "
        "{n}, such as {name}.",
        n=len(found),
        name=os.path.basename(found[0]),
    )
    return [Note("not-labels", text, "warning", left_out=LeftOut(len(found)))]


def nothing_found(path: Path, inputs: Inputs, disk: Disk) -> InputError:
    """The error for a place with no labels that can be read, and no photos."""
    paths = list(_candidates(path, inputs, disk))
    unsupported.refuse_foreign(paths, disk)
    if not paths:
        return InputError(tr("No labels or photos were found in {path}.", path=path))
    text = later("No labels or photos were found in {path}. These files are not labels: {names}.")
    return InputError(tr(text, path=path, names=", ".join(found.name for found in paths[:5])))


def _candidates(root: Path, inputs: Inputs, disk: Disk) -> Iterator[Path]:
    """The first few files of each suffix in the folders nearest the top."""
    level = [root]
    for _ in range(_DEPTH):
        found, below = list[Path](), []
        for folder in level[:_FOLDERS]:
            with suppress(InputError):
                folders, files = disk.listing(folder)
                below += [folder / name for name in folders if name != "runs"]
                by_suffix = defaultdict[str, list[Path]](list)
                for name in files:
                    suffix = split_suffix(name)[1]
                    if suffix in _SUFFIXES and len(by_suffix[suffix]) < _OF_A_KIND and is_label_name(name):
                        by_suffix[suffix].append(folder / name)
                found += chain(*by_suffix.values())
        yield from (path for path in found if path not in inputs.predictions)
        level = [folder for folder in below if folder not in inputs.predictions]


def _refuse(paths: list[Path], opened: Path, disk: Disk) -> None:
    """Raises for a format with no reader, and for a damaged file, which may well have been labels."""
    for path in (path for path in paths if path.is_relative_to(opened)):
        if (found := unsupported.foreign_format(path, disk)) and not found.predictions:
            advice = tr("To open the photos without it, give --format yolo.")
            raise AmbiguousInput(f"{unsupported.refusal(path, found)} {advice}", "format", ["yolo"])
        if path.suffix.lower() == ".json":
            json_text.decode(disk.utf8(path), msgspec.Raw, path)
        elif path.suffix.lower() == ".xml":
            xml_text.parse(disk.text(path), path)


def _seems_labels(path: Path, stems: set[str], disk: Disk) -> bool:
    try:
        sample, found = disk.sample(path), unsupported.foreign_format(path, disk)
    except InputError:
        return True
    if found:
        return not found.predictions
    if name := recognise(path, disk):
        return bool(sample) and not FORMATS[name].has_scores(sample)
    return path.stem in stems and not coco_results.recognises(sample)

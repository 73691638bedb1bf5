"""Reading a file or folder of predictions into rows, in each order that its columns could be in."""

from dataclasses import replace
from pathlib import Path

from reviewer.core.errors import InputError
from reviewer.core.i18n import later, tr
from reviewer.formats.codecs import coco_results
from reviewer.formats.dataset import Dataset
from reviewer.formats.discover.sources import is_label_file
from reviewer.formats.disk import CONFIG_SUFFIXES, Disk, split_suffix
from reviewer.formats.options.inputs import Inputs
from reviewer.formats.predictions.box_readings import Columns
from reviewer.formats.registry import FORMATS, recognise, suffixes_of, usual_format
from reviewer.formats.unsupported import refuse_foreign

_ULTRALYTICS = "predictions.json"
_LOOKED_INTO = 50


def read_predictions(path: Path, dataset: Dataset, inputs: Inputs, disk: Disk) -> list[Columns]:
    name, place, files = find_predictions(path, disk)
    if name == "results":
        try:
            return [
                Columns(coco_results.read(place, disk, dataset.point_counts, boxes_only=inputs.boxes_only))
            ]
        except InputError:
            refuse_foreign([place], disk)
            raise
    rules = FORMATS[name]
    read = rules.read_predictions or rules.read
    if not rules.per_image:
        rows = read([str(place)], disk)
        if len(set(rows.splits)) > 1:  # Names can repeat between them.
            rows.keys = [f"{split}/{key}" for split, key in zip(rows.splits, rows.keys, strict=True)]
        return [Columns(rows)]
    paths, keys = [str(place / file) for file in files], [split_suffix(file)[0] for file in files]
    if not rules.bare_rows:
        return [Columns(replace(read(paths, disk), keys=keys))]
    from reviewer.formats.predictions.text_files import read_text

    return read_text(paths, keys, dataset, inputs, path, disk)


def find_predictions(path: Path, disk: Disk) -> tuple[str, Path, list[str]]:
    """The format, or "results" for COCO's; and the one file, or the folder and the files in it."""
    if disk.is_folder(path):
        return _in_folder(path, disk)
    if not disk.is_file(path):
        raise InputError(tr("There is no file or folder at {path}.", path=path))
    suffix = split_suffix(path.name)[1]
    if suffix in CONFIG_SUFFIXES:
        return _in_folder(path.parent, disk)
    sample = disk.sample(path) if suffix == ".json" else ""
    if '"image_id"' in sample and coco_results.recognises(sample):
        return "results", path, []
    if (name := recognise(path, disk)) is None:
        refuse_foreign([path], disk)
        name = "results" if suffix == ".json" else usual_format(suffix)
    if name is None:
        raise InputError(tr("{path} is not a folder or a prediction file of a known format.", path=path))
    per_image = name in FORMATS and FORMATS[name].per_image
    return (name, path.parent, [path.name]) if per_image else (name, path, [])


def _in_folder(folder: Path, disk: Disk) -> tuple[str, Path, list[str]]:
    from reviewer.formats.discover.folders import label_files_in

    if _ULTRALYTICS in disk.listing(folder)[1]:
        return find_predictions(folder / _ULTRALYTICS, disk)
    everything = [folder / prefix / name for prefix, names in disk.walk(folder) for name in names]
    runs = [path for path in everything if path.name == _ULTRALYTICS]
    found = [
        (name, path)
        for prefix, names in disk.walk(folder)
        for name, path, _ in label_files_in(folder / prefix, names, disk)
        if not any(path.is_relative_to(run.parent) for run in runs)
    ]

    def label_files(suffixes: tuple[str, ...]) -> list[str]:
        return [file for file in disk.files(folder, suffixes) if is_label_file(folder, file, disk)]

    formats = {name for name, _ in found if FORMATS[name].per_image}
    whole = runs + [path for name, path in found if name not in formats]
    if len(formats) == 1 and not runs:
        name = formats.pop()
        return name, folder, label_files(suffixes_of(name))
    jsons = [path for path in everything if path.suffix.lower() == ".json" and path not in whole]
    whole += [path for path in jsons[:_LOOKED_INTO] if coco_results.recognises(disk.sample(path))]
    if len(whole) == 1 and not formats:
        return find_predictions(whole[0], disk)
    refuse_foreign(whole[:_LOOKED_INTO] or everything[:_LOOKED_INTO], disk)
    if whole or formats:
        sets = [*whole, *(path.parent for name, path in found if name in formats)]
        raise several_sets(folder, [path.relative_to(folder).as_posix() for path in sets])
    # Ultralytics leaves an empty "labels" folder when it finds nothing.
    if (texts := label_files((".txt",))) or not everything or "labels" in disk.listing(folder)[0]:
        return "yolo", folder, texts
    if len(jsons) == 1:  # Reading it says what is wrong with it.
        return "results", jsons[0], []
    text = later("No predictions were found in {path}, which holds files such as {names}.")
    raise InputError(tr(text, path=folder, names=", ".join(path.name for path in everything[:3])))


def several_sets(folder: Path, names: list[str]) -> InputError:
    return InputError(
        tr("{path} holds several sets of boxes. Name one: {names}.", path=folder, names=", ".join(names[:5]))
    )

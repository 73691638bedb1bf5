"""Reading a file or folder of predictions into rows, in each order that its columns could be in."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from reviewer.core.class_mapping import spelling
from reviewer.core.errors import InputError
from reviewer.core.i18n import tr
from reviewer.formats.codecs import coco_results
from reviewer.formats.dataset import Dataset
from reviewer.formats.discover.image_names import DEVKIT, NameIndex
from reviewer.formats.discover.sources import is_label_file
from reviewer.formats.disk import Disk, split_suffix
from reviewer.formats.options.inputs import Inputs
from reviewer.formats.predictions.columns import Columns, text_columns
from reviewer.formats.registry import FORMATS, recognise
from reviewer.formats.rows import Rows

if TYPE_CHECKING:
    from reviewer.formats.parsing.text_rows import TextRows

_ULTRALYTICS = "predictions.json"
_LOOKED_INTO = 50


def read_predictions(path: Path, dataset: Dataset, inputs: Inputs, disk: Disk) -> list[Columns]:
    name, place, files = find_predictions(path, disk)
    if name == "results":
        try:
            return [Columns(coco_results.read(place, disk))]
        except InputError:
            _refuse_foreign([place], disk)
            raise
    if name == "label-studio":
        from reviewer.formats.codecs.label_studio import read_tasks

        return [Columns(read_tasks(str(place), disk, predictions=True))]
    if not FORMATS[name].per_image:
        return [Columns(FORMATS[name].codec.read([str(place)], disk))]
    paths, keys = [str(place / file) for file in files], [split_suffix(file)[0] for file in files]
    if name != "yolo":
        return [Columns(replace(FORMATS[name].codec.read(paths, disk), keys=keys))]
    from reviewer.formats.parsing.text_rows import read_rows

    table = read_rows(paths, disk)
    if _is_devkit(table, keys, dataset):
        return [Columns(_devkit_rows(table, keys, dataset))]
    orders = text_columns(table, dataset.origin.style.keypoints, inputs, path)
    return [replace(order, rows=replace(order.rows, keys=keys)) for order in orders]


def find_predictions(path: Path, disk: Disk) -> tuple[str, Path, list[str]]:
    """The format, or "results" for COCO's; and the one file, or the folder and the files in it."""
    if disk.is_folder(path):
        return _in_folder(path, disk)
    if not disk.is_file(path):
        raise InputError(tr("There is no file or folder at {path}.", path=path))
    suffix = split_suffix(path.name)[1]
    if suffix in (".yaml", ".yml", ".data"):
        return _in_folder(path.parent, disk)
    if suffix == ".json" and coco_results.recognises(disk.sample(path)):
        return "results", path, []
    if (name := recognise(path, disk)) is None:
        _refuse_foreign([path], disk)
        name = {".json": "results", ".csv": "csv", ".tsv": "csv", ".xml": "voc", ".txt": "yolo"}.get(suffix)
    if name is None:
        raise InputError(tr("{path} is not a folder or a prediction file of a known format.", path=path))
    return (
        (name, path.parent, [path.name]) if name in FORMATS and FORMATS[name].per_image else (name, path, [])
    )


def _in_folder(folder: Path, disk: Disk) -> tuple[str, Path, list[str]]:
    from reviewer.formats.discover.folders import label_files_in

    if _ULTRALYTICS in disk.listing(folder)[1]:
        return find_predictions(folder / _ULTRALYTICS, disk)
    everything = [folder / prefix / name for prefix, names in disk.walk(folder) for name in names]
    runs = [path for path in everything if path.name == _ULTRALYTICS]
    found = [
        item for prefix, names in disk.walk(folder) for item in label_files_in(folder / prefix, names, disk)
    ]
    found = [item for item in found if not any(item[1].is_relative_to(run.parent) for run in runs)]
    formats = {name for name, _, _ in found if FORMATS[name].per_image}
    whole = runs + [path for name, path, _ in found if name not in formats]
    if len(formats) == 1 and not runs:
        name = formats.pop()
        return (
            name,
            folder,
            [f for f in disk.files(folder, FORMATS[name].suffixes) if is_label_file(folder, f, disk)],
        )
    jsons = [path for path in everything if path.suffix.lower() == ".json" and path not in whole][
        :_LOOKED_INTO
    ]
    whole += [path for path in jsons if coco_results.recognises(disk.sample(path))]
    if len(whole) == 1 and not formats:
        return find_predictions(whole[0], disk)
    _refuse_foreign(whole[:_LOOKED_INTO] or everything[:_LOOKED_INTO], disk)
    if whole or formats:
        sets = [*whole, *(path.parent for name, path, _ in found if name in formats)]
        raise several_sets(folder, [path.relative_to(folder).as_posix() for path in sets])
    texts = [file for file in disk.files(folder, (".txt",)) if is_label_file(folder, file, disk)]
    # Ultralytics leaves an empty "labels" folder when it finds nothing.
    if texts or not everything or "labels" in disk.listing(folder)[0]:
        return "yolo", folder, texts
    if len(jsons) == 1:  # Reading it says what is wrong with it.
        return "results", jsons[0], []
    names = ", ".join(path.name for path in everything[:3])
    raise InputError(
        tr(
            "No predictions were found in {path}, which holds files such as {names}.",
            path=folder,
            names=names,
        )
    )


def several_sets(folder: Path, names: list[str]) -> InputError:
    return InputError(
        tr("{path} holds several sets of boxes. Name one: {names}.", path=folder, names=", ".join(names[:5]))
    )


def _refuse_foreign(paths: list[Path], disk: Disk) -> None:
    from reviewer.formats.unsupported import refuse_foreign

    refuse_foreign(paths, disk)


def _is_devkit(table: "TextRows", keys: list[str], dataset: Dataset) -> bool:
    """The VOC devkit has a file for each class, whose rows start with the image."""
    if any(DEVKIT.fullmatch(key.rpartition("/")[2]) for key in keys):
        return True
    index = NameIndex(dataset.images.names)
    return not any(index.find(key) >= 0 for key in keys[:200]) and any(
        _class_of_file(key, dataset) in dataset.origin.declared for key in keys[:200] if not key.isdigit()
    )


def _class_of_file(key: str, dataset: Dataset) -> str:
    stem = key.rpartition("/")[2]
    if found := DEVKIT.fullmatch(stem):
        return found[1]
    ends = [
        name
        for name in dataset.origin.declared
        if spelling(name) == spelling(stem) or stem.endswith(f"_{name}")
    ]
    return max(ends, key=len, default=stem)


def _devkit_rows(table: "TextRows", keys: list[str], dataset: Dataset) -> Rows:
    table.drop(table.count != 5)
    classes = [_class_of_file(key, dataset) for key in keys]
    rows = Rows(table.words, classes, table.word, table.file, table.columns(1, 4), "xyxy", certain=False)
    rows.score, rows.faults = table.columns(0, 1)[:, 0], [fault._replace(image=-1) for fault in table.faults]
    return rows

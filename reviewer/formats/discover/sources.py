"""One split's labels and photos on disk, and the folder conventions that lead from one to the other."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from reviewer.core.photos import SUFFIXES as PHOTO_SUFFIXES
from reviewer.formats.disk import Disk
from reviewer.formats.options.inputs import absolute
from reviewer.formats.registry import recognise

LABEL_FOLDERS = ("labels", "annotations", "labeltxt", "标签", "标注")
PHOTO_FOLDERS = ("images", "jpegimages", "imgs", "img", "image", "image_2", "photos", "图片", "图像")
ROLES = {"train": "^train|训练", "val": "^val|验证", "test": "^test|测试"}

_SPLIT = re.compile(
    r"(?<![a-z])(trainval|train(?:ing)?|val(?:id(?:ation)?)?|test(?:ing|-dev)?)\d*(?![a-z])", re.I
)
_NOT_LABELS = re.compile(
    r"(readme.*|licen[sc]e|notes?|requirements|(.*[_ .-])?(classes|labels|names|list|log|info|map)"
    r"|(train|val|valid|test|trainval)(20\d\d)?)\.txt"
)


@dataclass(frozen=True)
class Part:
    """A folder with a label file for each image, and the folder of those images."""

    labels: Path
    photos: Path | None
    subfolders: tuple[str, ...] | None = None
    """Besides the photos' own, the only relative folders to take labels from, as `Disk.walk` names them."""


@dataclass(frozen=True)
class Source:
    format: str
    root: Path
    split: str = ""
    file: Path | None = None
    """The one file of all the labels; otherwise there are `parts` or `lists`."""
    subset: str = ""
    """What `file` calls this split, if it names its own."""
    parts: tuple[Part, ...] = ()
    lists: tuple[Path, ...] = ()
    """Files that list photos by path."""
    image_set: Path | None = None
    """A file that lists the images of `parts` to take."""
    class_file: Path | None = None
    keypoints: tuple[int, int] | None = None
    standard: bool = False
    """A YOLO configuration says that the rows are YOLO's."""
    absent: tuple[str, ...] = ()
    """Splits that the configuration names and that were not found."""
    bypassed: tuple[Path, Path] | None = None
    """Where the configuration leads away from like data beside it: the place that is read, and the other."""
    unlabelled: bool = False

    @property
    def place(self) -> Path:
        return self.file or (self.parts[0].labels if self.parts else self.lists[0])

    @property
    def places(self) -> list[Path]:
        """Its label file, photo lists and label folders."""
        return [path for path in (self.file, *self.lists, *(part.labels for part in self.parts)) if path]


def split_in(name: str) -> str:
    """The split that a file or folder name mentions, such as "val2017"."""
    found = _SPLIT.search(name)
    return found[0] if found else ""


def role_of(split: str) -> str:
    """The one of `ROLES` that a split's name gives it; else ""."""
    return next(
        (role for role, words in ROLES.items() if re.search(words, split_in(split) or split, re.I)), ""
    )


def without_split(name: str) -> str:
    """What the files of one dataset's splits have in common."""
    return _SPLIT.sub("", name)


def is_split(name: str) -> bool:
    return bool(_SPLIT.fullmatch(name))


def is_data_folder(name: str) -> bool:
    """Whether a folder's name only says that it holds labels, photos or a split."""
    return name.lower() in LABEL_FOLDERS + PHOTO_FOLDERS or is_split(name)


def is_layout_folder(name: str) -> bool:
    """Whether a folder lies within a dataset, by its name. Darknet's are such as obj_train_data."""
    return is_data_folder(name) or name.startswith("obj_")


def split_of(file: Path) -> str:
    """The split that a label file's name or folder shows, or ""."""
    return split_in(file.stem) or split_of_folder(file.parent)


def split_of_folder(folder: Path) -> str:
    return next((name for name in (folder.name, folder.parent.name) if is_split(name)), "")


def split_rank(split: str) -> int:
    """Validation is preferred, then test, then the whole dataset."""
    name = split_in(split).lower()
    return 0 if name.startswith("val") else 1 if name.startswith("test") else 3 if name else 2


def is_label_name(name: str) -> bool:
    return not _NOT_LABELS.fullmatch(name.rpartition("/")[2].lower())


def is_label_file(folder: Path, name: str, disk: Disk) -> bool:
    """A photo may be called test2004 or notes, so a name such as a list's is settled by the content."""
    if is_label_name(name):
        return True
    return not is_other_text(folder / name, disk) and (not disk.is_empty(folder / name) or name[-5].isdigit())


def is_other_text(path: Path, disk: Disk) -> bool:
    """Whether a file holds text, and no box."""
    from reviewer.formats.codecs.yolo import row_widths

    sample = disk.sample(path) if path.suffix.lower() == ".txt" and disk.is_file(path) else ""
    return bool(sample) and not row_widths(sample) and not recognise(path, disk)


def is_photo(name: str) -> bool:
    return name[name.rfind(".") :].lower() in PHOTO_SUFFIXES


def has_photos(folder: Path, disk: Disk) -> bool:
    return any(any(map(is_photo, files)) for _, files in disk.walk(folder))


def parallel_folders(folder: Path, old: Iterable[str], new: Iterable[str], disk: Disk) -> list[Path]:
    """The existing folders with one of `new` for the path's last part in `old`: images/val → labels/val."""
    parts = folder.parts
    for at in range(len(parts) - 1, 0, -1):
        if parts[at].lower() in old:
            siblings = disk.listing(Path(*parts[:at]))[0]
            names = (sibling for name in new for sibling in siblings if sibling.lower() == name)
            paths = (Path(*parts[:at], name, *parts[at + 1 :]) for name in names)
            return [path for path in paths if disk.is_folder(path)]
    return []


def labels_for(photos: Path, disk: Disk) -> Path:
    """Where YOLO's labels are, or would be, for a folder of photos."""
    if found := parallel_folders(photos, ("images", "jpegimages"), ("labels",), disk):
        return found[0]
    beside = any(name.lower().endswith(".txt") and is_label_name(name) for name in disk.listing(photos)[1])
    at = max((at for at, part in enumerate(photos.parts) if part == "images"), default=0)
    near = at and at >= len(photos.parts) - 2
    return Path(*photos.parts[:at], "labels", *photos.parts[at + 1 :]) if near and not beside else photos


def written_path(text: str) -> PurePosixPath:
    """A path as any system writes it."""
    return PurePosixPath(text.strip().strip('"').replace("\\", "/").replace("\0", ""))


def possible_paths(text: str, bases: Iterable[Path], home: Path) -> list[Path]:
    """Where a configured path may be: under each base, then ever shorter ends of it under `home`."""
    path = written_path(text)
    parts = [part for part in path.parts if part not in ("/", "..")]
    # "train/images" must not shrink to "images", which could be another split's.
    of_split = len(parts) > 1 and any(map(is_split, parts[-2:])) and "." not in parts[-1]
    shortest = 2 if of_split else 1
    ends = [home.joinpath(*parts[-count:]) for count in range(min(len(parts), 8), shortest - 1, -1)]
    if parts and is_split(parts[-1]):
        ends.append(home / parts[-1])
    return [absolute(guess) for guess in (*(base / path for base in bases), *ends)]

"""Where labels came from."""

from dataclasses import dataclass


@dataclass(frozen=True)
class RowStyle:
    """How a text dataset spells its rows, which new rows must follow."""

    layout: str = "cxcywh"
    units: str = "fractions"
    polygons: bool = False
    keypoints: tuple[int, int] | None = None
    """How many, and the numbers in each."""
    by_name: bool = False
    dialect: str = ""
    """What the files call a rotated box, where a format's tools differ in that."""


@dataclass(frozen=True)
class Origin:
    """Where a split's labels came from, and all that saving needs to know of it."""

    format: str
    """A key of `FORMATS`."""
    name: str
    root: str
    place: str
    """The label file, or the folder of label files."""
    store_folder: str
    """The folder that `.reviewer/` goes in."""
    key: str
    """Tells apart the splits of one store folder."""
    split: str
    splits: dict[str, str]
    """The name of each of the dataset's splits, and its store folder."""
    main_splits: tuple[str, ...]
    """Those that "all splits" stands for."""
    may_overlap: bool
    """Whether splits with different store folders could share label files."""
    encoding: str
    files: list[str]
    """Each image's label file, or the one file of them all."""
    lists: tuple[str, ...]
    """The files that list the photos, if any do."""
    hashes: dict[str, str]
    stamps: dict[str, int]
    """The SHA-256 of each label file as it was read, and their `Disk.stamps_read`."""
    list_hashes: dict[str, str]
    """The SHA-256 of the lists of classes and of photos."""
    locked: dict[int, str]
    """Why an image's labels must not be saved."""
    unreadable: tuple[int, ...]
    """Images whose labels are unknown, so that they cannot be scored."""
    declared: tuple[str, ...]
    """The files' own classes, before any were merged or hidden."""
    declared_ids: tuple[int, ...] | None
    named: bool
    """False where the classes are only numbers."""
    class_file: str
    """The list that names the ids, or the one to create; "" if the label files name them."""
    image_ids: tuple[int | str, ...] | None
    positions: tuple[int, ...]
    """Where each image is among those of the one label file."""
    style: RowStyle
    file_names: tuple[str, ...] = ()
    """Where the one label file holds other splits too: a name for each image that is unique in the file."""
    sharing: tuple[str, ...] = ()
    """Those other splits."""
    bypassed: str = ""
    """The like data that is not read, such as the original that a copy's configuration still names."""
    link_places: tuple[str, ...] = ()
    """The label folders, label files and photo lists that may lead to one of `files` by another name."""

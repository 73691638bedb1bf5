"""Where the opened dataset ends, judged by real paths, and which of its files another split shares."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from reviewer.formats.discover.image_names import without_suffix
from reviewer.formats.discover.links import link_folders
from reviewer.formats.discover.sources import (
    LABEL_FOLDERS,
    PHOTO_FOLDERS,
    is_layout_folder,
    is_photo,
    is_split,
    parallel_folders,
    split_in,
    split_of,
)
from reviewer.formats.disk import Disk
from reviewer.formats.origin import Origin
from reviewer.formats.registry import FORMATS, suffixes_of


class Boundary:
    """Tells which files a save may write. It caches the folders' real paths, so make one for each save."""

    def __init__(self, origin: Origin) -> None:
        self._origin, self._per_image = origin, FORMATS[origin.format].per_image
        self._real = cache(os.path.realpath)
        self._stems = cache(_photo_stems)
        root, holder, place = Path(origin.root), Path(origin.store_folder), Path(origin.place)
        self._holder, self._place = holder, place
        part = root.is_relative_to(holder) and (place.is_relative_to(root) or is_layout_folder(root.name))
        self.home = holder if part else root.parent if _describes_parent(origin) else root
        """The folder that was opened, or that holds the file or the label folder that was."""
        self._top = _above_layout(self.home)
        """Where `home` is one split, the folder of them all."""

    def real(self, path: Path) -> str:
        """The file that writing to `path` would change."""
        folder, name = os.path.split(path)
        return os.path.realpath(path) if os.path.islink(path) else os.path.join(self._real(folder), name)

    def holds(self, path: Path) -> bool:
        return self._under(self.real(path), self.home)

    def holds_shared(self, path: Path) -> bool:
        """For what belongs to all splits, such as the class list. It may lie above the one that is open."""
        above = path.is_relative_to(self._top) and not path.is_relative_to(self.home)
        return self.holds(path) or (above and self._under(self.real(path), self._top))

    def same_entry(self, one: Path, other: Path) -> bool:
        """Whether two paths differ only by linked folders."""
        return one.name == other.name and self._real(str(one.parent)) == self._real(str(other.parent))

    def other_names(self, paths: Collection[Path]) -> dict[Path, list[Path]]:
        """The other splits' label files that symbolic links make one with any of `paths`.

        Hard links need no care, since a save replaces only the name that it writes to.
        """
        if not paths:
            return {}
        by_folder = defaultdict[str, list[str]](list)
        reals = {self.real(path): path for path in paths}
        for real in reals:
            by_folder[os.path.dirname(real)].append(os.path.basename(real))
        suffixes = suffixes_of(self._origin.format)
        identities = cache(lambda: {_inode(real) for real in reals})
        found = defaultdict(list)
        linked = [path for path in paths if os.path.islink(path)]
        for folder, links in self._label_folders(suffixes, bool(linked)):
            names = {*by_folder.get(self._real(folder), ())}
            names.update(link.name for link in links if _inode(link.path) in identities())
            for name in names:
                real = self.real(other := Path(folder, name))
                if (own := reals.get(real, other)) == other or not self._of_another_split(other, own):
                    continue
                # Splits that link to one label folder share only the files whose photos they both have.
                in_use = self._stems(other.parent) if self.same_entry(other, own) else ()
                if not in_use or other.stem in in_use:
                    found[own].append(other)
        for path in linked:
            if path not in found and self._is_label_file(target := Path(self.real(path))):
                found[path].append(target)
        return found

    def _is_label_file(self, real: Path) -> bool:
        """Whether a file of no known split is still an image's label file in this dataset."""
        if not (self._per_image and self._under(str(real), self._top)):
            return False
        return is_layout_folder(real.parent.name) or real.stem in self._stems(real.parent)

    def _of_another_split(self, other: Path, own: Path) -> bool:
        """One file of all the labels may have a second name that is no split's, such as latest.json."""
        return self._per_image or len({split_of(other), split_of(own)} - {""}) == 2

    def _label_folders(
        self, suffixes: tuple[str, ...], own_too: bool
    ) -> Iterator[tuple[str, list[os.DirEntry[str]]]]:
        """Each of the splits' label folders and their subfolders, with the links in it."""
        place = self._place if self._per_image else self._place.parent
        folders = set(self._parallel_to(place)) - {place}
        folders.update(map(self._as_opened, link_folders(self._origin)))
        pending = [str(folder) for folder in (*folders, *[place] * own_too)]
        seen = set()
        while pending:
            if (folder := pending.pop()) not in seen:
                seen.add(folder)
                special = _links_and_folders(folder)
                yield folder, [e for e in special if e.is_symlink() and e.name.lower().endswith(suffixes)]
                pending += [e.path for e in special if self._per_image and e.is_dir(follow_symlinks=False)]

    def _as_opened(self, folder: Path) -> Path:
        """A configuration may give the real path of a dataset that was opened through a link."""
        holder = self._holder
        real = self._real(str(holder))
        return holder / folder.relative_to(real) if folder.is_relative_to(real) else folder

    def _parallel_to(self, place: Path) -> Iterator[Path]:
        """Splits that loading may not have found, by their path: labels/train or train/labels for val's."""
        top = self._top if place.is_relative_to(self._top) else self._holder
        labels = any(name.lower() in LABEL_FOLDERS for name in place.parts[-2:])
        for level in (place, *place.parents):
            if level == top or not level.is_relative_to(top):
                return
            inside = level.parent.is_relative_to(self.home)
            any_name = labels and level.name.lower() not in LABEL_FOLDERS
            for entry in _links_and_folders(str(level.parent)):
                named = (any_name or split_in(entry.name)) if inside else is_split(entry.name)
                if named and entry.is_dir() and self._real(entry.path) != self._real(str(self.home)):
                    yield Path(entry.path, place.relative_to(level))

    def _under(self, real: str, folder: Path) -> bool:
        inside = os.path.join(self._real(str(folder)), "")
        return os.path.normcase(os.path.join(real, "")).startswith(os.path.normcase(inside))


def _describes_parent(origin: Origin) -> bool:
    """Whether the opened file lies in a subfolder of its dataset, such as configs, that holds no data."""
    root = Path(origin.root)
    if Path(origin.bypassed).is_relative_to(root) or Path(origin.place).is_relative_to(root):
        return False
    above = os.path.realpath(root.parent) == os.path.realpath(_above_layout(Path(origin.store_folder)))
    return above and not any(is_layout_folder(entry.name) for entry in _links_and_folders(str(root)))


def _above_layout(folder: Path) -> Path:
    return _above_layout(folder.parent) if is_layout_folder(folder.name) else folder


def _links_and_folders(folder: str) -> list[os.DirEntry[str]]:
    with suppress(OSError), os.scandir(folder) as entries:
        return [e for e in entries if not e.is_file(follow_symlinks=False) and e.name[0] != "."]
    return []


def _inode(path: str) -> tuple[int, int] | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_dev, status.st_ino


def _photo_stems(labels: Path) -> set[str]:
    disk = Disk()
    folders = (labels, *parallel_folders(labels, LABEL_FOLDERS, PHOTO_FOLDERS, disk))
    return {without_suffix(name) for folder in folders for name in disk.listing(folder)[1] if is_photo(name)}

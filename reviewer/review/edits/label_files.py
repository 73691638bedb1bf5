"""The label files that edits touch: their original bytes, and whether another program has changed them."""

import hashlib
import time
from dataclasses import dataclass, field
from pathlib import Path

from reviewer.core.cache import settled, stamp
from reviewer.core.files import patiently, unreadable
from reviewer.core.i18n import tr
from reviewer.core.lazy import lazy
from reviewer.formats.dataset import Dataset
from reviewer.formats.disk import hash_of
from reviewer.review.errors import Outdated
from reviewer.review.store.records import FileRecord


@dataclass(eq=False)
class LabelFile:
    key: str
    """Its absolute path, by which the store knows it."""
    record: FileRecord
    original: bytes | None
    """None also where the format cannot be saved, so that there is nothing to restore."""
    stored: bool = False
    """The store has its record and its original."""
    ids: set[int] = field(default_factory=set)
    """Every label of it that an edit has touched."""

    @lazy
    def path(self) -> Path:
        return Path(self.key)


class LabelFiles:
    def __init__(self, dataset: Dataset) -> None:
        self._dataset = dataset
        self.tracked: dict[str, LabelFile] = {}
        self.of_label: dict[int, LabelFile] = {}
        self.conflicts: set[Path] = set()
        lists = {split.origin.class_file for split in dataset.splits} - {""}
        self.class_hashes = {path: hash_of(path) for path in lists}
        """What each class list held when it was loaded or last saved."""
        self._of_image: dict[int, LabelFile] = {}
        self._seen: dict[str, tuple[int, str | None]] = {}
        """As `Origin.stamps` and `Origin.hashes`, for the files that have been read since."""

    def touch(self, label_id: int, image: int) -> LabelFile:
        """The file of a label, whose original is kept from now on."""
        if image not in self._of_image:
            dataset, split = self._dataset, self._dataset.home(image)[0]
            key = str(dataset.label_file(image)) if dataset.writable else dataset.image_key(image)[0]
            if key not in self.tracked:
                original = self._as_loaded(Path(key)) if dataset.writable else None
                content_hash = digest(original)
                record = FileRecord(split.name, split.origin.key, content_hash, content_hash, [])
                self.tracked[key] = LabelFile(key, record, original)
            self._of_image[image] = self.tracked[key]
        file = self.of_label[label_id] = self._of_image[image]
        file.ids.add(label_id)
        return file

    def check_class_list(self) -> None:
        """Rows must not be written with ids from a list that has changed since."""
        for path, known in self.class_hashes.items():
            if hash_of(path) != known:
                raise _outdated(path)

    def changed_on_disk(self) -> list[Path]:
        """Only files with a new stamp are read, and those only once. Saving never relies on stamps."""
        changed = {Path(path) for path, known in self._expected().items() if self._has_changed(path, known)}
        return sorted(changed | self.conflicts)

    def are_current(self) -> bool:
        """Whether loading again would find what is here. It reads every file, whatever its stamp."""
        splits, expected = self._dataset.splits, self._expected()
        lists = {path: known for split in splits for path, known in split.origin.list_hashes.items()}
        same = (hash_of(path) == known for path, known in (lists | expected).items())
        return not self.conflicts and all(split.same_surroundings() for split in splits) and all(same)

    def _expected(self) -> dict[str, str | None]:
        origin = self._dataset.origin
        expected = {path: origin.hashes.get(path) for path in origin.files if path} | self.class_hashes
        if self._dataset.writable:
            expected |= {key: file.record.saved_hash for key, file in self.tracked.items()}
        return expected

    def _has_changed(self, path: str, known: str | None) -> bool:
        origin, now = self._dataset.origin, time.time_ns()
        try:
            status = stamp(path)
        except OSError:
            return known is not None
        seen, found = self._seen.get(path) or (origin.stamps.get(path), origin.hashes.get(path))
        if seen != hash(status):
            found = hash_of(path)
            if found and settled(status, now):
                self._seen[path] = hash(status), found
        return found != known

    def _as_loaded(self, path: Path) -> bytes | None:
        content = read(path)
        if digest(content) != self._dataset.read_hash(path):
            raise _outdated(path)
        return content


def read(path: Path) -> bytes | None:
    try:
        with patiently(lambda: open(path, "rb", buffering=0)) as stream:
            return stream.read()
    except FileNotFoundError:
        return None
    except OSError as error:
        raise unreadable(path, error) from error


def digest(content: bytes | None) -> str | None:
    return None if content is None else hashlib.sha256(content).hexdigest()


def _outdated(path: str | Path) -> Outdated:
    return Outdated(tr("Another program has changed {path}. Reload, then try again.", path=path))

"""The label files that edits touch: their original bytes, and whether another program has changed them."""

import hashlib
from dataclasses import dataclass, field
from pathlib import Path

from reviewer.core.cache import stamp
from reviewer.core.files import unreadable
from reviewer.core.i18n import tr
from reviewer.core.lazy import lazy
from reviewer.formats.dataset import Dataset
from reviewer.review.errors import Outdated
from reviewer.review.store.records import FileRecord

_CLOCK_SLACK_NS = 60 * 10**9
"""A file server's clock may lag. Saving never relies on stamps."""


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
    def __init__(self, dataset: Dataset, loaded_ns: int) -> None:
        """`loaded_ns` is the time just before the dataset was read."""
        self._dataset = dataset
        self._loaded_ns = loaded_ns
        self.tracked: dict[str, LabelFile] = {}
        self.of_label: dict[int, LabelFile] = {}
        self.conflicts: set[Path] = set()
        lists = {split.origin.class_file for split in dataset.splits} - {""}
        self.class_hashes = {path: _hash_of(path) for path in lists}
        """What each class list held when it was loaded or last saved."""
        self._of_image: dict[int, LabelFile] = {}
        self._seen: dict[str, tuple[object, str | None]] = {}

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
            if _hash_of(path) != known:
                raise _outdated(path)

    def changed_on_disk(self) -> list[Path]:
        """Only files stamped since about the time of loading are read, and those only once."""
        origin = self._dataset.origin
        expected = {path: origin.hashes.get(path) for path in origin.files if path} | self.class_hashes
        if self._dataset.writable:
            expected |= {key: file.record.saved_hash for key, file in self.tracked.items()}
        changed = {Path(path) for path, known in expected.items() if self._has_changed(path, known)}
        return sorted(changed | self.conflicts)

    def _has_changed(self, path: str, known: str | None) -> bool:
        try:
            status = stamp(path)
        except OSError:
            return known is not None
        old = max(status[1], status[2]) < self._loaded_ns - _CLOCK_SLACK_NS
        if known and (old or self._seen.get(path) == (status, known)):
            return False
        found = _hash_of(path)
        self._seen[path] = status, found
        return found != known

    def _as_loaded(self, path: Path) -> bytes | None:
        content = read(path)
        if digest(content) != self._dataset.read_hash(path):
            raise _outdated(path)
        return content


def read(path: Path) -> bytes | None:
    try:
        with open(path, "rb", buffering=0) as stream:
            return stream.read()
    except FileNotFoundError:
        return None
    except OSError as error:
        raise unreadable(path, error) from error


def digest(content: bytes | None) -> str | None:
    return None if content is None else hashlib.sha256(content).hexdigest()


def _hash_of(path: str) -> str | None:
    try:
        with open(path, "rb") as stream:
            return digest(stream.read())
    except OSError:
        return None


def _outdated(path: str | Path) -> Outdated:
    return Outdated(tr("Another program has changed {path}. Reload, then try again.", path=path))

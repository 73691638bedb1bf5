"""Where the file system ignores case, `labels/Val` and `labels/val` are one folder with one review."""

from collections.abc import Iterable


class Spellings:
    """A store keeps each path as it was first spelt. This pairs it with the open dataset's spelling."""

    def __init__(self, own: Iterable[str] = ()) -> None:
        """`own` are the paths that the dataset has rows under."""
        self._own = {path.lower(): path for path in own}
        self._stored: dict[str, str] = {}

    def learn(self, stored: Iterable[str]) -> None:
        """Of a path that is stored in several spellings, the dataset's own wins and the others stay apart."""
        for path in sorted(stored, key=lambda path: (self._own.get(path.lower()) != path, path)):
            self.as_opened(path)

    def as_opened(self, stored: str) -> str:
        own = self._own.get(stored.lower(), stored)
        return own if self._stored.setdefault(own, stored) == stored else stored

    def as_stored(self, path: str) -> str:
        return self._stored.get(path, path)

"""The ways in which an edit or a save can be refused."""

from collections.abc import Sequence
from pathlib import Path

from reviewer.core.errors import InputError
from reviewer.core.text import tr


class SaveConflict(InputError):
    """Another program changed `paths`, so nothing was written. Call `Review.resolve` for each."""

    def __init__(self, paths: Sequence[Path]) -> None:
        super().__init__(
            tr(
                "Nothing was saved, because another program has changed these files: {names}. "
                "Reload them, or keep your version with a backup of theirs.",
                names=", ".join(path.name for path in paths[:5]) + (", …" if len(paths) > 5 else ""),
            )
        )
        self.paths = list(paths)


class Outdated(InputError):
    """Another program or window got there first, and nothing was changed. `Review.reload` catches up."""

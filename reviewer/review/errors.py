"""The ways in which an edit or a save can be refused."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from reviewer.core.errors import InputError
from reviewer.core.i18n import tr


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


class OutsideDataset(InputError):
    """Saving would change files in `folders`, which the user did not open. `allow_outside` lets it."""

    def __init__(self, paths: Iterable[Path], *, interrupted: bool = False) -> None:
        paths = sorted(set(paths))
        self.folders = {path.parent for path in paths}
        places = paths if len(paths) <= 3 else sorted(self.folders)
        self.places = "\n".join([*map(str, places[:5]), *["…"] * (len(places) > 5)])
        if interrupted:
            text = tr(
                "A save had been interrupted. Its edits to files outside the dataset or split that you "
                "opened are kept until you save again:\n{places}",
                places=self.places,
            )
        else:
            text = tr(
                "Nothing was saved, because it would change files outside the dataset or split that you "
                "opened:\n{places}\nPass allow_outside=True to write there, or save a copy.",
                places=self.places,
            )
        super().__init__(text)


class BoxAsMask(InputError):
    """A new label has only a box, and its file would hold that as a mask. `box_as_mask` lets it."""

    def __init__(self, optional: bool) -> None:
        self.optional = optional
        """The file could also hold the box with no mask."""
        super().__init__(
            tr(
                "The other labels in this file are masks, so this box would be saved as a rectangular mask. "
                "Give the label a shape, or pass box_as_mask=True."
            )
        )


class Outdated(InputError):
    """Another program or window got there first, and nothing was changed. `Review.reload` catches up."""

"""Notes: what loading assumed, skipped or doubts."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from reviewer.core.i18n import tr

Level = Literal["info", "warning"]


class LeftOut(NamedTuple):
    """How much of what the user gave is in no figure, though they did not ask to leave it out."""

    files: int = 0
    rows: int = 0
    """Labels or predictions, in files that are otherwise read."""
    images: int = 0

    @property
    def text(self) -> str:
        """One sentence, or "" if nothing is left out."""
        counts = (
            tr("files: {n}", n=self.files),
            tr("rows: {n}", n=self.rows),
            tr("images: {n}", n=self.images),
        )
        shown = ", ".join(text for text, count in zip(counts, self, strict=True) if count)
        return tr("Some data is left out of these figures ({counts}).", counts=shown) if shown else ""


NOTHING = LeftOut()


@dataclass(frozen=True)
class Note:
    code: str
    """A stable name for this kind of note, such as "class-offset"."""
    text: str
    level: Level = "info"
    images: tuple[int, ...] = ()
    """Rows of the image table that show it."""
    option: str = ""
    """The input option that changes the assumption, if one does."""
    choices: tuple[str, ...] = ()
    leads: bool = False
    """The figures may not mean what they seem to, so this warning is shown before them."""
    left_out: LeftOut = NOTHING


def count_note(
    n: int,
    code: str,
    text: str,
    level: Level = "info",
    images: tuple[int, ...] = (),
    *,
    leads: bool = False,
    left_out: LeftOut = NOTHING,
    **fields: object,
) -> list[Note]:
    """A note on `n` things, unless there are none. `text` is translated, and given `n` and the `fields`."""
    return [Note(code, tr(text, n=n, **fields), level, images, leads=leads, left_out=left_out)] if n else []


def leading_first(notes: Iterable[Note]) -> tuple[Note, ...]:
    return tuple(sorted(notes, key=lambda note: not note.leads))


def by_urgency(notes: Iterable[Note]) -> list[Note]:
    return sorted(leading_first(notes), key=lambda note: note.level != "warning")


def left_out(notes: Iterable[Note]) -> LeftOut:
    return LeftOut(*map(sum, zip(*(note.left_out for note in notes), strict=True)))


def cautions(notes: Iterable[Note]) -> list[str]:
    """What must be read before any figure: the leading warnings, then how much is left out."""
    notes = list(notes)
    return [text for text in (*(note.text for note in notes if note.leads), left_out(notes).text) if text]

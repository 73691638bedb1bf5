"""Notes: what loading assumed, skipped or doubts."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Note:
    code: str
    """A stable name for this kind of note, such as "class-offset"."""
    text: str
    level: Literal["info", "warning"] = "info"
    images: tuple[int, ...] = ()
    """Rows of the image table that show it."""
    option: str = ""
    """The input option that changes the assumption, if one does."""
    choices: tuple[str, ...] = ()

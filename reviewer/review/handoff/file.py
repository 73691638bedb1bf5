"""One small file of edits and verdicts, to send to a colleague. `docs/editing.md` describes it."""

from collections.abc import Callable
from pathlib import Path

import msgspec
from msgspec.structs import replace

from reviewer.core.errors import InputError
from reviewer.core.files import explained, refuse_other_data, unreadable, write_whole
from reviewer.core.i18n import tr
from reviewer.review.edits.recorder import Ledger
from reviewer.review.marks.verdicts import Rulings
from reviewer.review.store.records import EditRecord, Mark, from_json, to_json

FORMAT = "reviewer hand-off"
SIGNATURE = rb'\{\s*"format":\s*"reviewer hand-off"'
VERSION = 1
MAX_BYTES = 256 << 20


class Header(msgspec.Struct):
    format: str
    version: int


class Handoff(Header):
    edits: list[EditRecord]
    verdicts: list[Mark]
    dismissals: list[Mark]
    reviewed: list[str]

    def renamed(self, name: Callable[[str], str]) -> "Handoff":
        """With other names for the images."""
        return replace(
            self,
            edits=[replace(edit, image=name(edit.image)) for edit in self.edits],
            verdicts=[replace(mark, image=name(mark.image)) for mark in self.verdicts],
            dismissals=[replace(mark, image=name(mark.image)) for mark in self.dismissals],
            reviewed=[name(image) for image in self.reviewed],
        )


def write_handoff(path: Path, ledger: Ledger, rulings: Rulings) -> None:
    handoff = Handoff(
        FORMAT,
        VERSION,
        ledger.edits(ledger.history.net),
        list(rulings.verdicts),
        list(rulings.dismissals),
        sorted(rulings.reviewed_names),
    )
    if aliases := ledger.dataset.images.aliases:
        handoff = handoff.renamed(lambda name: aliases.get(name, name))
    if ledger.dataset.read_hash(path.absolute()) is not None:
        raise InputError(tr("{path} is one of the dataset's own files. Choose another name.", path=path))
    refuse_other_data(path, SIGNATURE)
    with explained(path):
        write_whole(path, to_json(handoff) + b"\n")


def read_handoff(path: Path) -> Handoff:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(tr("{path} is too large to be an exported review.", path=path))
        content = from_json(path.read_text(encoding="utf-8-sig"), object)
        header = msgspec.convert(content, Header)
        if header.format != FORMAT:
            raise InputError(tr("{path} is not an exported review.", path=path))
        if header.version > VERSION:
            raise InputError(
                tr("{path} was written by a newer version of reviewer. Upgrade to open it.", path=path)
            )
        return msgspec.convert(content, Handoff)
    except OSError as error:
        raise unreadable(path, error) from error
    except UnicodeError as error:
        raise InputError(tr("{path} is not UTF-8 text, as an exported review is.", path=path)) from error
    except (ValueError, msgspec.ValidationError, RecursionError) as error:
        message = tr("{path} is not an exported review, or is damaged: {reason}", path=path, reason=error)
        raise InputError(message) from error

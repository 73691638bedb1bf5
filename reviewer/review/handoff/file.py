"""One small file of edits and marks, to send to a colleague. `docs/editing.md` describes it."""

from pathlib import Path

import msgspec
from msgspec.structs import asdict, replace

from reviewer.core.errors import InputError
from reviewer.core.files import explained, refuse_other_data, unreadable, write_whole
from reviewer.core.i18n import tr
from reviewer.review.edits.recorder import Recorder
from reviewer.review.store.records import EditRecord, ImageMark, Mark, from_json, to_json

FORMAT = "reviewer hand-off"
SIGNATURE = rb'\{\s*"format":\s*"reviewer hand-off"'
VERSION = 4
MAX_BYTES = 256 << 20


class Header(msgspec.Struct):
    format: str
    version: int


class Part(msgspec.Struct, omit_defaults=True):
    """The work on one split. Images go by the names that the split exports."""

    edits: list[EditRecord]
    verdicts: list[Mark]
    dismissals: list[Mark]
    reviewed: list[str]
    split: str = ""
    knows_shapes: bool = False
    """Without it, a label with only a box means what it does in the store."""
    image_tags: list[ImageMark] = []
    error_tags: list[Mark] = []


class Handoff(Part):
    more: list[Part] = []
    """The other splits' parts, which need version 2."""


def write_handoff(path: Path, recorder: Recorder) -> None:
    dataset = recorder.dataset
    parts = {split: Part([], [], [], [], split.name, True) for split in dataset.splits}

    def place(file: str, name: str) -> tuple[Part, str]:
        split, row = dataset.home(dataset.image_rows[file, name])
        return parts[split], split.images.public_names[row]

    for file in recorder.files.tracked.values():
        for edit in recorder.edits(file.ids & recorder.history.net.keys(), current=True):
            part, name = place(file.key, edit.image)
            part.edits.append(replace(edit, image=name))
    for key, kind, mark in recorder.history.marks:
        if kind != "conflict" and (key, mark.image) in dataset.image_rows:
            part, name = place(key, mark.image)
            if kind == "reviewed":
                part.reviewed.append(name)
            elif kind == "image tag":
                part.image_tags.append(replace(mark, image=name))
            else:
                lists = {"verdict": part.verdicts, "dismissal": part.dismissals, "tag": part.error_tags}
                lists[kind].append(replace(mark, image=name))
    first, *more = [p for p in parts.values() if p != Part([], [], [], [], p.split, True)] or [
        parts[dataset.splits[0]]
    ]
    labels = (label for part in parts.values() for edit in part.edits for label in (edit.original, edit.now))
    tagged = any(part.image_tags or part.error_tags for part in parts.values())
    shaped = any(label and label.shape for label in labels)
    header = Header(FORMAT, 4 if tagged else 3 if shaped else 2 if more else 1)
    handoff = {**asdict(header), **msgspec.to_builtins(first), **({"more": more} if more else {})}
    if dataset.read_hash(path.absolute()) is not None:
        raise InputError(tr("{path} is one of the dataset's own files. Choose another name.", path=path))
    refuse_other_data(path, SIGNATURE)
    with explained(path):
        write_whole(path, to_json(handoff) + b"\n")


def read_handoff(path: Path) -> list[Part]:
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
        handoff = msgspec.convert(content, Handoff)
        return [handoff, *handoff.more]
    except OSError as error:
        raise unreadable(path, error) from error
    except UnicodeError as error:
        raise InputError(tr("{path} is not UTF-8 text, as an exported review is.", path=path)) from error
    except (ValueError, msgspec.ValidationError, RecursionError) as error:
        message = tr("{path} is not an exported review, or is damaged: {reason}", path=path, reason=error)
        raise InputError(message) from error

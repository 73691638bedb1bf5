"""Checking what a caller asks for, before it becomes a step. Labels here are as stored."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

from reviewer.core.errors import InputError
from reviewer.core.geometry import MAX_COORDINATE, Box
from reviewer.core.i18n import tr
from reviewer.core.tables import Label
from reviewer.formats.rows import FIXED
from reviewer.review.edits.history import Change
from reviewer.review.edits.recorder import Recorder

NEW = -1
"""The id of a label that has yet to get one."""


def text(value: object) -> str:
    """Anything else would be stored, and then make the store unreadable."""
    if not isinstance(value, str):
        raise InputError(tr("A name, title or comment must be text, not {value}.", value=repr(value)))
    return str(value)


def class_name(name: str) -> str:
    name = text(name).strip()
    if not name or not name.replace("\u3000", " ").isprintable():
        raise InputError(tr("A class needs a name, on one line."))
    return name


def finite_box(box: Iterable[float]) -> Box:
    try:
        x, y, width, height = map(float, box)
    except (TypeError, ValueError):
        x = y = width = height = math.nan
    if not all(abs(value) < MAX_COORDINATE for value in (x, y, width, height)):
        raise InputError(tr("A box needs four finite numbers: x, y, width and height."))
    return x, y, width, height


def free_id(recorder: Recorder, label_id: int) -> int:
    """A new id, or that of a removed label which is to come back."""
    if label_id == NEW:
        return recorder.ids.new_id()
    if label_id not in recorder.files.of_label or recorder.history.now(label_id):
        raise InputError(tr("A new label takes the id -1, not {id}.", id=label_id))
    return label_id


def real_changes(recorder: Recorder, asked: Sequence[tuple[int, Label | None]]) -> list[Change]:
    """What giving each id its label would change. Of several labels for one id, the last holds."""
    now = recorder.history.now
    changes = {i: Change(now(i), label and checked(recorder, i, label)) for i, label in asked}
    return [change for change in changes.values() if change.before != change.after]


def checked(recorder: Recorder, label_id: int, asked: Label) -> Label:
    """A label that can be saved, with the area that follows from its box."""
    dataset, first, image = recorder.dataset, recorder.history.first(label_id), int(asked.image)
    known = [label for label in (first, recorder.history.now(label_id)) if label]
    if known and image != known[0].image:
        raise InputError(tr("A label cannot move to another image. Remove it and add a new one."))
    box, style = finite_box(asked.box), dataset.home(image)[0].origin.style
    if all(box != label.box for label in known):
        if dataset.has_mark(label_id, image, FIXED):
            raise InputError(tr("This label's box only follows its shape, so it cannot be changed."))
        if min(box[2:]) <= 0:
            raise InputError(tr("A box needs a width and a height above zero."))
        frame = dataset.images.frame(image)
        box = dataset.snapped(label_id, image, dataset.rules.fit_box(style, box, frame) if frame else box)
    if asked.cls >= len(dataset.labels.classes):
        dataset.rules.check_class(style, recorder.ids.classes[asked.cls])
    flags = bool(asked.crowd), bool(asked.difficult)
    label = Label(
        label_id, image, int(asked.cls), box, _area(first, box), *flags, first.shape if first else None
    )
    if "crowd" not in dataset.flags and label.crowd != bool(first and first.crowd):
        raise InputError(tr("This format cannot store whether a label is a crowd."))
    if "difficult" not in dataset.flags and label.difficult != bool(first and first.difficult):
        raise InputError(tr("This format cannot store whether a label is difficult."))
    return label


def storable(recorder: Recorder, label: Label | None) -> Label | None:
    """A label as its file would hold it: the very same, unless its box has to be rounded."""
    if label is None or (box := recorder.dataset.snapped(label.id, label.image, label.box)) == label.box:
        return label
    first = recorder.history.first(label.id)
    return label if first and first.box == label.box else replace(label, box=box, area=_area(first, box))


def _area(first: Label | None, box: Box) -> float:
    """An outline's area scales with its box."""
    if first is None:
        return box[2] * box[3]
    if box[2:] == first.box[2:]:
        return first.area
    was, now = first.box[2] * first.box[3], box[2] * box[3]
    return now if was in (0, first.area) else first.area * now / was

"""Checking what a caller asks for, before it becomes a step. Labels here are as stored."""

import math
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial

from reviewer.core.errors import InputError
from reviewer.core.geometry import MAX_COORDINATE, Box
from reviewer.core.i18n import tr
from reviewer.core.shapes import Masks, Shape
from reviewer.core.shapes.editing import sound
from reviewer.core.tables import Label
from reviewer.review.edits.geometry import is_derived, placed
from reviewer.review.edits.history import Change
from reviewer.review.edits.recorder import Recorder

NEW = -1
"""The id of a label that has yet to get one."""
MAX_TAG = 80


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


def tag(name: str) -> str:
    name = " ".join(unicodedata.normalize("NFC", text(name)).split())
    if not 0 < len(name) <= MAX_TAG or any(unicodedata.category(char) in ("Cc", "Cs") for char in name):
        raise InputError(tr("A tag needs 1 to {most} characters of text.", most=MAX_TAG))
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


def real_changes(
    recorder: Recorder,
    asked: Sequence[tuple[int, Label | None]],
    *,
    from_model: bool = False,
    box_as_mask: bool | None = False,
) -> list[Change]:
    """What giving each id its label would change. Of several labels for one id, the last holds."""
    now, check = recorder.history.now, partial(checked, from_model=from_model, box_as_mask=box_as_mask)
    changes = {i: Change(now(i), label and check(recorder, i, label)) for i, label in asked}
    return [change for change in changes.values() if change.before != change.after]


def checked(
    recorder: Recorder,
    label_id: int,
    asked: Label,
    *,
    from_model: bool = False,
    box_as_mask: bool | None = False,
) -> Label:
    """A label that can be saved, with the area that follows from its box or its mask."""
    dataset, first, image = recorder.dataset, recorder.history.first(label_id), int(asked.image)
    known = [label for label in (recorder.history.now(label_id), first) if label]
    if known and image != known[0].image:
        raise InputError(tr("A label cannot move to another image. Remove it and add a new one."))
    box, style = finite_box(asked.box), dataset.home(image)[0].origin.style
    shape = asked.shape if any(asked.shape == label.shape for label in known) else sound(asked.shape)
    flags = bool(asked.crowd), bool(asked.difficult)
    asked = Label(label_id, image, int(asked.cls), box, 0, *flags, shape)
    same = (label for label in known if (label.box, label.shape) == (box, asked.shape))
    base, name = next(same, known[0] if known else None), recorder.ids.classes[asked.cls]
    box, shape = placed(dataset, base, asked, name, from_model=from_model, box_as_mask=box_as_mask)
    if asked.cls >= len(dataset.labels.classes):
        dataset.rules.check_class(style, name)
    area = _area(first, box)
    if dataset.rules.areas and shape and (shape.polygons or shape.runs):
        area = _mask_area(known[::-1], box, shape)
    label = Label(label_id, image, int(asked.cls), box, area, *flags, shape)
    if "crowd" not in dataset.flags and label.crowd != bool(first and first.crowd):
        raise InputError(tr("This format cannot store whether a label is a crowd."))
    if "difficult" not in dataset.flags and label.difficult != bool(first and first.difficult):
        raise InputError(tr("This format cannot store whether a label is difficult."))
    return label


def storable(recorder: Recorder, label: Label | None) -> Label | None:
    """A label as its file would hold it: the very same, unless its box has to be rounded."""
    if label is None or (box := recorder.dataset.snapped(label.image, label.box)) == label.box:
        return label
    first = recorder.history.first(label.id)
    fixed = (first and first.box == label.box) or is_derived(recorder.dataset, label)
    return label if fixed else replace(label, box=box, area=_area(first, box))


def _mask_area(known: Sequence[Label], box: Box, shape: Shape) -> float:
    """A mask that is as large as it was keeps its stated area, unless the file states its boxes' areas."""
    same = [label for label in known if label.shape == shape]
    if not same:
        area, *earlier = Masks.of([shape, *(label.shape or Shape() for label in known)]).area().tolist()
        same = [label for label, was in zip(known, earlier, strict=True) if math.isclose(area, was)]
        if not same:
            return float(area)
    label = same[0]
    of_box = math.isclose(label.area, label.box[2] * label.box[3], rel_tol=1e-4) and label.box[2:] != box[2:]
    of_box = of_box and not math.isclose(label.area, Masks.of([shape]).area()[0], rel_tol=1e-4)
    return _area(label, box) if of_box else label.area


def _area(first: Label | None, box: Box) -> float:
    """A stated area scales with its box."""
    if first is None:
        return box[2] * box[3]
    if box[2:] == first.box[2:]:
        return first.area
    was, now = first.box[2] * first.box[3], box[2] * box[3]
    return now if was in (0, first.area) else first.area * now / was

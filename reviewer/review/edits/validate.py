"""Checking what a caller asks for, before it becomes a step."""

import math
import operator
from collections.abc import Iterable, Sequence
from dataclasses import replace

from reviewer.core.errors import InputError
from reviewer.core.geometry import Box
from reviewer.core.i18n import tr
from reviewer.core.tables import Images, Label
from reviewer.formats.dataset import Dataset
from reviewer.review.edits.history import Change
from reviewer.review.edits.label_ids import Codec
from reviewer.review.edits.recorder import Ledger
from reviewer.review.store.records import MAX_COORDINATE

NEW = -1
"""The id of a label that has yet to get one."""


def image_row(images: Images, image: int | str) -> int:
    row = images.index.get(images.own_name(image), -1) if isinstance(image, str) else operator.index(image)
    if not 0 <= row < len(images):
        raise InputError(tr("The dataset has no image {image}.", image=image))
    return row


def class_index(codec: Codec, cls: int | str) -> int:
    index = codec.find_class(cls) if isinstance(cls, str) else operator.index(cls)
    if index is None or not 0 <= index < len(codec.classes):
        raise InputError(tr("There is no class {name}. Add it first.", name=cls))
    return index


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


def existing(ledger: Ledger, label_id: int) -> Label:
    label = ledger.history.now(operator.index(label_id))
    if label is None:
        raise InputError(tr("There is no label with the id {id}.", id=label_id))
    return label


def reverting(ledger: Ledger, ids: Iterable[int]) -> list[Change]:
    """The changes that return labels to their originals."""
    history = ledger.history
    return [
        Change(history.now(i) if i in history.net else existing(ledger, i), history.first(i))
        for i in map(operator.index, ids)
    ]


def settle(
    ledger: Ledger, pairs: Sequence[tuple[Label | None, Label | None]]
) -> tuple[list[Change], list[int]]:
    """The real changes among (before, after) pairs, and the id of each pair's label.

    `before` only says which label is meant. Of several pairs on one label, the last holds.
    """
    changes: dict[int, Change] = {}
    ids = []
    for before, after in pairs:
        if before is not None:
            now: Label | None = existing(ledger, before.id)
            label_id = int(before.id)
        elif after is None:
            raise InputError(tr("A change needs a label before it or after it."))
        else:
            now, label_id = None, _free_id(ledger, int(after.id))
        changes[label_id] = Change(now, after and checked(ledger, label_id, after))
        ids.append(label_id)
    return [change for change in changes.values() if change.before != change.after], ids


def checked(ledger: Ledger, label_id: int, asked: Label) -> Label:
    """A label that can be saved, with the area that follows from its box."""
    first = ledger.history.first(label_id)
    known = [label for label in (first, ledger.history.now(label_id)) if label]
    image = image_row(ledger.dataset.images, asked.image)
    if known and image != known[0].image:
        raise InputError(tr("A label cannot move to another image. Remove it and add a new one."))
    box = finite_box(asked.box)
    if all(box != label.box for label in known):
        if min(box[2:]) <= 0:
            raise InputError(tr("A box needs a width and a height above zero."))
        box = ledger.dataset.snapped(label_id, image, _trainable(ledger.dataset, image, box))
    cls = class_index(ledger.codec, asked.cls)
    if all(cls != label.cls for label in known) and len(members := ledger.dataset.members(cls)) > 1:
        message = tr(
            "“{name}” stands for several classes in the files: {members}. "
            "Open the dataset without this merge to choose one.",
            name=ledger.codec.classes[cls],
            members=", ".join(members),
        )
        raise InputError(message)
    if all(cls != label.cls for label in known):
        ledger.dataset.refuse_unspellable(ledger.codec.classes[cls])
    label = Label(label_id, image, cls, box, box[2] * box[3], bool(asked.crowd), bool(asked.difficult))
    flags = ledger.dataset.flags
    if "crowd" not in flags and label.crowd != bool(first and first.crowd):
        raise InputError(tr("This format cannot store whether a label is a crowd."))
    if "difficult" not in flags and label.difficult != bool(first and first.difficult):
        raise InputError(tr("This format cannot store whether a label is difficult."))
    return replace(label, area=_area(first, box)) if first else label


def storable(ledger: Ledger, label: Label | None) -> Label | None:
    """A label as its file would hold it: the very same, unless its box has to be rounded."""
    if label is None or (box := ledger.dataset.snapped(label.id, label.image, label.box)) == label.box:
        return label
    first = ledger.history.first(label.id)
    if first and first.box == label.box:
        return label
    return replace(label, box=box, area=_area(first, box) if first else box[2] * box[3])


def _trainable(dataset: Dataset, image: int, box: Box) -> Box:
    """Ultralytics drops an image with a fraction outside 0 to 1, so such a box is cut at the edges."""
    style, size = dataset.origin.style, dataset.images.frame(image)
    if dataset.format != "yolo" or style.units != "fractions" or size is None:
        return box
    (x, y, width, height), (across, down) = box, size
    left, top, right, bottom = max(x, 0.0), max(y, 0.0), min(x + width, across), min(y + height, down)
    centred = 0 <= x + width / 2 <= across and 0 <= y + height / 2 <= down
    fits = centred and width <= across and height <= down and not style.keypoints
    if fits or (left, top, right, bottom) == (x, y, x + width, y + height):
        return box
    if right <= left or bottom <= top:
        raise InputError(tr("A box must lie at least partly inside its image."))
    return left, top, right - left, bottom - top


def _area(first: Label, box: Box) -> float:
    """An outline's area scales with its box."""
    if box[2:] == first.box[2:]:
        return first.area
    was, now = first.box[2] * first.box[3], box[2] * box[3]
    return now if was in (0, first.area) else first.area * now / was


def _free_id(ledger: Ledger, label_id: int) -> int:
    """A new id, or that of a removed label which is to come back."""
    if label_id == NEW:
        return ledger.codec.new_id()
    if label_id not in ledger.files.of_label or ledger.history.now(label_id):
        raise InputError(tr("A new label takes the id -1, not {id}.", id=label_id))
    return label_id

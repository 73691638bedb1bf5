"""Merging a colleague's edits and verdicts into mine.

Their labels are found by box and class, not by row, so their copy of the dataset need not be the same bytes.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from reviewer.core.class_mapping import join_by_name
from reviewer.core.errors import InputError
from reviewer.core.i18n import tr
from reviewer.core.tables import Label, Labels
from reviewer.metrics.overlap import box_iou
from reviewer.review.edits import validate
from reviewer.review.edits.history import Change
from reviewer.review.edits.recorder import Ledger
from reviewer.review.handoff.file import Handoff
from reviewer.review.marks.verdicts import REPLACE_IOU, Rulings, Verdict
from reviewer.review.store.records import EditRecord, LabelRecord, Mark, near, rescaled

SAME_PIXELS = 0.02
"""Boxes this close are one box, rounded differently."""
ROUNDED_PIXELS = 1.0
"""How far a box can move by being saved in whole pixels."""


@dataclass(frozen=True, eq=False)
class LabelConflict:
    """We both changed one label, or both added one on the same object. None is no label."""

    image: int
    mine: Label | None
    theirs: Label | None
    from_model: bool = False


@dataclass(frozen=True, eq=False)
class VerdictConflict:
    image: int
    mine: Verdict
    theirs: Verdict


MergeConflict = LabelConflict | VerdictConflict


@dataclass
class MergeResult:
    edits: int = 0
    """How many of their edits were applied."""
    verdicts: int = 0
    already: int = 0
    """How many of their edits and verdicts I had too."""
    conflicts: list[MergeConflict] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    """Why each edit or verdict that cannot be used here was left out."""


class Merge:
    """Sorts a hand-off file into what to apply and what conflicts. It changes only the class list."""

    def __init__(self, ledger: Ledger, rulings: Rulings, handoff: Handoff) -> None:
        self._ledger = ledger
        self._rulings = rulings
        self._claimed: set[int] = set()
        self._classes: dict[str, int] = {}
        self.result = MergeResult()
        self.changes: list[Change] = []
        self.from_model: set[int] = set()
        self.verdicts: list[Mark] = []
        entries: list[EditRecord | Mark] = [*handoff.edits, *handoff.verdicts]
        for entry in entries:
            try:
                image = validate.image_row(ledger.dataset.images, entry.image)
                if isinstance(entry, Mark):
                    self._verdict(image, entry)
                else:
                    self._edit(image, entry)
            except InputError as error:
                self.result.skipped.append(tr("{image}: {reason}", image=entry.image, reason=error))
        self.result.edits, self.result.verdicts = len(self.changes), len(self.verdicts)

    def _edit(self, image: int, edit: EditRecord) -> None:
        history = self._ledger.history
        start, drawn = (self._label(image, edit, record) for record in (edit.original, edit.now))
        theirs = validate.storable(self._ledger, drawn)
        label_id = self._find(history.original, start, SAME_PIXELS)
        if label_id is None:  # They may have started from labels that I had saved.
            label_id = self._find(history.labels, start, ROUNDED_PIXELS)
            untouched = label_id is not None
        else:
            untouched = label_id not in history.net
        twins = (self._find(history.labels, label, SAME_PIXELS) for label in (theirs, drawn))
        if label_id is None and (theirs is None or any(twin is not None for twin in twins)):
            self.result.already += 1
            return
        if label_id is None:
            label_id = self._rival(start or theirs, any_label=start is not None)
            untouched = start is None and label_id is None
        mine = None if label_id is None else history.now(label_id)
        if _same(validate.storable(self._ledger, mine), theirs):
            self.result.already += 1
            return
        if theirs:
            label_id = self._ledger.codec.new_id() if label_id is None else label_id
            theirs = validate.checked(self._ledger, label_id, theirs)
        change = Change(mine, theirs)
        self._ledger.files.touch(change.label.id, image)
        if not untouched:
            self.result.conflicts.append(LabelConflict(image, mine, theirs, edit.from_model))
            return
        self.changes.append(change)
        if edit.from_model:
            self.from_model.add(change.label.id)

    def _verdict(self, image: int, mark: Mark) -> None:
        if mark.verdict is None:
            return
        cls = self._class(mark.subject)
        name, box = self._ledger.codec.classes[cls], mark.box
        mine = self._rulings.verdicts.find(mark.image, name, box, REPLACE_IOU)
        if (
            mine is None
            or mine.verdict is None
            or (mine.verdict == mark.verdict and mark.comment and not mine.comment)
        ):
            self.verdicts.append(Mark(mark.image, name, box, mark.verdict, mark.comment))
        elif mine.verdict == mark.verdict and mark.comment in ("", mine.comment):
            self.result.already += 1
        else:
            sides = (
                Verdict(image, cls, mine.box, mine.verdict, mine.comment),
                Verdict(image, cls, box, mark.verdict, mark.comment),
            )
            self.result.conflicts.append(VerdictConflict(image, *sides))

    def _class(self, name: str) -> int:
        if name not in self._classes:
            codec = self._ledger.codec
            (index,), _ = join_by_name([name], codec.classes)
            self._classes[name] = (
                int(index) if index < len(codec.classes) else codec.add_class(validate.class_name(name))
            )
        return self._classes[name]

    def _label(self, image: int, edit: EditRecord, record: LabelRecord | None) -> Label | None:
        if record is None:
            return None
        record = rescaled(record, edit.size, self._ledger.dataset.images.frame(image))
        box = validate.finite_box(record.box)
        return Label(
            validate.NEW, image, self._class(record.cls), box, record.area, record.crowd, record.difficult
        )

    def _find(self, labels: Labels, wanted: Label | None, pixels: float) -> int | None:
        """Claim a label like `wanted`, so that of two equal rows each is found once."""
        if wanted is None:
            return None
        rows = labels.in_image(wanted.image)
        close = np.abs(labels.xywh[rows] - wanted.box).max(axis=1, initial=0) <= pixels
        alike = (labels.cls[rows] == wanted.cls) & (labels.crowd[rows] == wanted.crowd)
        found = labels.ids[rows][close & alike & (labels.difficult[rows] == wanted.difficult)]
        return self._claim(found.tolist())

    def _rival(self, label: Label | None, *, any_label: bool) -> int | None:
        """Claim a label of mine on the same object: one that I added, unless `any_label`."""
        assert label is not None
        history = self._ledger.history
        rows = history.labels.in_image(label.image)
        ids, overlap = history.labels.ids[rows], box_iou(np.array(label.box), history.labels.xywh[rows])
        mine = (ids >= len(history.original)) | any_label
        order = np.argsort(-overlap, kind="stable")
        return self._claim(ids[order][(mine & (overlap >= REPLACE_IOU))[order]].tolist())

    def _claim(self, ids: list[int]) -> int | None:
        free = next((label_id for label_id in ids if label_id not in self._claimed), None)
        if free is not None:
            self._claimed.add(free)
        return free


def _same(mine: Label | None, theirs: Label | None) -> bool:
    if mine is None or theirs is None:
        return mine is theirs
    alike = replace(theirs, id=mine.id, box=mine.box, area=mine.area) == mine
    return alike and near(mine.box, theirs.box, SAME_PIXELS)


def merge(ledger: Ledger, rulings: Rulings, handoff: Handoff, title: str) -> MergeResult:
    """Apply all that does not conflict. The edits are one step."""
    handoff = handoff.renamed(ledger.dataset.images.own_name)
    plan = Merge(ledger, rulings, handoff)
    if plan.changes:
        ledger.commit(plan.changes, title, plan.from_model, merge=False)
    rulings.verdicts.put(plan.verdicts)
    known = ledger.dataset.images.index
    rulings.dismissals.put([mark for mark in handoff.dismissals if mark.image in known])
    rulings.set_reviewed((name for name in handoff.reviewed if name in known), True)
    return plan.result


def take_theirs(ledger: Ledger, rulings: Rulings, conflicts: Sequence[MergeConflict]) -> None:
    """Settle conflicts for the colleague, whatever my labels have become since."""
    changes, from_model, marks = [], set(), []
    for conflict in conflicts:
        if isinstance(conflict, VerdictConflict):
            theirs, image = conflict.theirs, ledger.dataset.images.names[conflict.image]
            marks.append(
                Mark(image, ledger.codec.classes[theirs.cls], theirs.box, theirs.verdict, theirs.comment)
            )
            continue
        label_id = Change(conflict.mine, conflict.theirs).label.id
        if (now := ledger.history.now(label_id)) != conflict.theirs:
            changes.append(Change(now, conflict.theirs))
        if conflict.from_model:
            from_model.add(label_id)
    if changes:
        ledger.commit(changes, tr("Take a colleague's edits"), from_model, merge=False)
    rulings.verdicts.put(marks)

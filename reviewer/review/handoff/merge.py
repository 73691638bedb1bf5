"""Merging a colleague's edits and verdicts into mine.

Their labels are found by box and class, not by row, so their copy of the dataset need not be the same bytes.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from msgspec import structs

from reviewer.core.class_mapping import join_by_name, spelling
from reviewer.core.errors import InputError
from reviewer.core.i18n import tr
from reviewer.core.shapes.editing import distance, joined
from reviewer.core.shapes.editing import parts as parts_of
from reviewer.core.tables import Label, Labels
from reviewer.formats.capacity import Capacity
from reviewer.metrics.overlap import box_iou
from reviewer.review.edits import validate
from reviewer.review.edits.geometry import implied, placed
from reviewer.review.edits.history import Change
from reviewer.review.edits.recorder import Recorder
from reviewer.review.handoff.conflicts import MergeConflict, VerdictConflict, label_conflict
from reviewer.review.handoff.file import Part
from reviewer.review.handoff.marks import AddedMarks
from reviewer.review.handoff.names import class_of, image_of
from reviewer.review.marks.rulings import Rulings
from reviewer.review.marks.verdicts import REPLACE_IOU, Verdict, Verdicts
from reviewer.review.projection import Projection
from reviewer.review.store.records import EditRecord, LabelRecord, Mark, near, rescaled

SAME_PIXELS = 0.02
"""Boxes this close are one box, rounded differently."""
ROUNDED_PIXELS = 1.0
"""How far a box can move by being saved in whole pixels."""


@dataclass
class MergeResult:
    edits: int = 0
    """How many of their edits were applied."""
    verdicts: int = 0
    already: int = 0
    """How many of their edits, verdicts and tags I had too."""
    conflicts: list[MergeConflict] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    """Why each edit, verdict or tag that cannot be used here was left out."""
    tags: int = 0


class Merge:
    """Sorts a hand-off file into what to apply and what conflicts. It changes only the class list."""

    def __init__(
        self,
        recorder: Recorder,
        shown: Projection,
        verdicts: Verdicts,
        parts: Sequence[Part],
    ) -> None:
        self._box_as_mask = "mask" not in recorder.dataset.rules.beside
        """A colleague's new box is not left out for want of a mask."""
        self._recorder, self._shown, self._verdicts = recorder, shown, verdicts
        self._claimed: set[int] = set()
        self._classes: dict[str, int] = {}
        self._my_classes = set(map(spelling, recorder.ids.classes))
        self.result = MergeResult()
        self.changes: list[Change] = []
        self.from_model: set[int] = set()
        self.verdicts: list[tuple[int, Mark]] = []
        for part in parts:
            entries: list[EditRecord | Mark] = [*part.edits, *part.verdicts]
            for entry in entries:
                try:
                    image = image_of(shown, part, entry.image)
                    if isinstance(entry, Mark):
                        self._verdict(image, entry)
                    else:
                        self._edit(shown.stored_image(image), entry, part.knows_shapes)
                except InputError as error:
                    self.result.skipped.append(tr("{image}: {reason}", image=entry.image, reason=error))
        self.result.edits, self.result.verdicts = len(self.changes), len(self.verdicts)

    def _edit(self, image: int, edit: EditRecord, knows_shapes: bool) -> None:
        recorder, history = self._recorder, self._recorder.history
        edit = self._in_my_classes(image, edit)
        start, drawn = (self._label(image, edit, record) for record in (edit.original, edit.now))
        label_id = self._find(history.original, start, SAME_PIXELS)
        if label_id is None:  # They may have started from labels that I had saved.
            label_id = self._find(history.labels, start, ROUNDED_PIXELS)
            untouched, found = label_id is not None, history.now
        else:
            untouched, found = label_id not in history.net, history.first
        own = None if label_id is None else found(label_id)
        if start and drawn and own and start.cls == drawn.cls:
            drawn = replace(drawn, cls=own.cls)  # They may have seen it under the name of a merge.
        drawn = drawn and self._in_my_shapes(own, start, drawn, knows_shapes)
        theirs = validate.storable(recorder, drawn)
        if label_id is None:
            twins = (self._find(history.labels, label, SAME_PIXELS, exact=True) for label in (theirs, drawn))
            if theirs is None or any(twin is not None for twin in twins):
                self.result.already += 1
                return
            label_id = self._rival(start or theirs, any_label=start is not None)
            untouched = start is None and label_id is None
        mine = None if label_id is None else history.now(label_id)
        if _same(validate.storable(recorder, mine), theirs):
            self.result.already += 1
            return
        if theirs:
            label_id = recorder.ids.new_id() if label_id is None else label_id
            theirs = validate.checked(recorder, label_id, theirs, box_as_mask=self._box_as_mask)
        change = Change(mine, theirs)
        recorder.files.touch(change.label.id, image)
        if untouched:
            self.changes.append(change)
            if edit.from_model:
                self.from_model.add(change.label.id)
        elif conflict := label_conflict(self._shown, change, edit.from_model):
            self.result.conflicts.append(conflict)
        else:
            raise InputError(tr("It conflicts with your edit in a hidden class. Show that, and merge again."))

    def _in_my_shapes(
        self, own: Label | None, start: Label | None, drawn: Label, knows_shapes: bool
    ) -> Label:
        """Their label as my file would hold it. What they left of `start` stays as it is in my `own`."""
        dataset, name = self._recorder.dataset, self._recorder.ids.classes[drawn.cls]
        if Capacity.of(*dataset.home(drawn.image)).holds == {"box"}:
            return replace(drawn, shape=None)
        if own and start and start.box == drawn.box and own.shape:
            drawn = replace(drawn, box=own.box)
        if not knows_shapes:
            return replace(drawn, shape=implied(dataset, own, drawn.image, drawn.box, name))
        kept = parts_of(start.shape if start and own else None)
        shape = joined({kind: part for kind, part in parts_of(drawn.shape).items() if part != kept.get(kind)})
        if not (shape or (own and own.shape)):
            return replace(drawn, shape=None)
        asked = replace(drawn, id=own.id if own else drawn.id, shape=shape)
        box, shape = placed(dataset, own, asked, name, from_model=False, box_as_mask=self._box_as_mask)
        return replace(drawn, box=box, shape=shape)

    def _in_my_classes(self, image: int, edit: EditRecord) -> EditRecord:
        """A class that I lack, such as a merge of theirs, is that of my label with the very box."""
        if (was := edit.original) is None or spelling(was.cls) in self._my_classes:
            return edit
        labels = self._recorder.history.original
        rows, box = labels.in_image(image), rescaled(was, edit.size, labels.images.frame(image)).box
        same = labels.cls[rows][np.abs(labels.xywh[rows] - box).max(axis=1, initial=0) <= SAME_PIXELS]
        if len(same) != 1:
            return edit
        name, now = labels.classes[same[0]], edit.now
        now = structs.replace(now, cls=name) if now and now.cls == was.cls else now
        return structs.replace(edit, original=structs.replace(was, cls=name), now=now)

    def _verdict(self, image: int, mark: Mark) -> None:
        if mark.verdict is None:
            return
        shown, box, shape = self._shown, mark.box, mark.shape.shape if mark.shape else None
        name = class_of(self._recorder, shown, mark.subject)
        target = shown.grouping.targets([name])[0]
        shown.add_classes([target] if target else [])
        theirs = self._verdicts.mark(image, name, box, mark.verdict, mark.comment, shape)
        mine = self._verdicts.find(image, target or name, box, shape, REPLACE_IOU)
        if (
            mine is None
            or mine.verdict is None
            or (mine.verdict == mark.verdict and mark.comment and not mine.comment)
        ):
            self.verdicts.append((image, theirs))
        elif mine.verdict == mark.verdict and mark.comment in ("", mine.comment):
            self.result.already += 1
        elif not target:
            raise InputError(tr("It conflicts with your edit in a hidden class. Show that, and merge again."))
        else:
            cls = shown.class_index(target)
            sides = Verdict.of(image, cls, mine), Verdict.of(image, cls, mark)
            self.result.conflicts.append(VerdictConflict(image, *sides))

    def _class(self, name: str) -> int:
        """One of the files' classes. A name that only my merge gives stands for its first member."""
        if name not in self._classes:
            ids = self._recorder.ids
            known = {own: at for at, own in enumerate(ids.classes)} | self._shown.grouping.shown(ids.classes)
            (index,), names = join_by_name([name], list(known))
            exact = ids.find_class(name)
            index = known.get(names[index]) if exact is None else exact
            self._classes[name] = ids.add_class(validate.class_name(name)) if index is None else index
        return self._classes[name]

    def _label(self, image: int, edit: EditRecord, record: LabelRecord | None) -> Label | None:
        if record is None:
            return None
        record = rescaled(record, edit.size, self._recorder.dataset.images.frame(image))
        box, cls, flags = (
            validate.finite_box(record.box),
            self._class(record.cls),
            (record.crowd, record.difficult),
        )
        return Label(
            validate.NEW, image, cls, box, record.area, *flags, record.shape.shape if record.shape else None
        )

    def _find(
        self, labels: Labels, wanted: Label | None, pixels: float, *, exact: bool = False
    ) -> int | None:
        """Claim a label like `wanted`, so that of two equal rows each is found once.

        That with the nearest shape comes first. With `exact`, the shape too must be within `pixels`.
        """
        if wanted is None:
            return None
        rows = labels.in_image(wanted.image)
        close = np.abs(labels.xywh[rows] - wanted.box).max(axis=1, initial=0) <= pixels
        close &= (labels.crowd[rows] == wanted.crowd) & (labels.difficult[rows] == wanted.difficult)
        found = np.flatnonzero(close) + rows.start
        if wanted.shape and labels.shapes:
            apart = np.array([distance(wanted.shape, labels.shapes.record(row)) for row in found.tolist()])
            found = found[np.argsort(apart, kind="stable")][: np.sum(apart <= pixels) if exact else None]
        ids, cls, names = labels.ids[found], labels.cls[found], self._recorder.ids.classes
        mine, *theirs = self._shown.grouping.targets([names[at] for at in (wanted.cls, *cls)])
        merged = [
            label_id for label_id, name in zip(ids.tolist(), theirs, strict=True) if mine and name == mine
        ]
        return self._claim(ids[cls == wanted.cls].tolist() + merged)

    def _rival(self, label: Label | None, *, any_label: bool) -> int | None:
        """Claim a label of mine on the same object: one that I added, unless `any_label`."""
        assert label is not None
        history = self._recorder.history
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
    alike = replace(theirs, id=mine.id, box=mine.box, area=mine.area, shape=mine.shape) == mine
    return (
        alike
        and near(mine.box, theirs.box, SAME_PIXELS)
        and distance(mine.shape, theirs.shape) <= SAME_PIXELS
    )


def merge(
    recorder: Recorder,
    shown: Projection,
    rulings: Rulings,
    parts: Sequence[Part],
    title: str,
) -> MergeResult:
    """Apply all that does not conflict, as one step."""
    plan = Merge(recorder, shown, rulings.verdicts, parts)
    added = AddedMarks(recorder, shown, rulings, parts)
    plan.result.tags = added.tags
    plan.result.already += added.known_tags
    plan.result.skipped += added.skipped
    with recorder.step(title):
        recorder.commit(plan.changes, title, plan.from_model)
        recorder.commit_marks(rulings.verdicts.put(plan.verdicts) | added.changes, title)
    return plan.result

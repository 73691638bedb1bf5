"""Two versions of one label or verdict, and choosing between them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from reviewer.core.i18n import tr
from reviewer.core.tables import Label
from reviewer.review.edits.history import Change
from reviewer.review.edits.recorder import Recorder
from reviewer.review.marks.verdicts import Verdict, Verdicts
from reviewer.review.projection import Projection
from reviewer.review.store.records import Keep, StoredMark


@dataclass(frozen=True, eq=False)
class LabelConflict:
    """We both changed one label, or both added one on the same object. None is no label."""

    image: int
    mine: Label | None
    theirs: Label | None
    from_model: bool
    to_store: Change
    """`mine` and `theirs` with the files' own image and class."""
    stored: StoredMark | None = None
    """The store's record of it, if it is left from a migration."""


@dataclass(frozen=True, eq=False)
class VerdictConflict:
    image: int
    mine: Verdict
    theirs: Verdict


MergeConflict = LabelConflict | VerdictConflict


def stored_conflicts(
    recorder: Recorder, shown: Projection, marks: Sequence[StoredMark]
) -> list[LabelConflict]:
    """Those that a migration left, among the labels that are shown."""
    conflicts = []
    for mark in marks:
        if mark in recorder.history.marks and (found := recorder.ids.locate(mark.file, mark.record)):
            change = Change(recorder.history.now(found[0]), recorder.ids.decode(mark.record, *found))
            if change.before != change.after and (
                conflict := label_conflict(shown, change, mark.record.from_model)
            ):
                conflicts.append(replace(conflict, stored=mark))
    return conflicts


def settle(recorder: Recorder, verdicts: Verdicts, conflicts: Sequence[MergeConflict], keep: Keep) -> None:
    """Keeping theirs takes it, whatever my labels have become since."""
    changes, from_model, marks = {}, set(), []
    for conflict in conflicts if keep == "theirs" else ():
        if isinstance(conflict, VerdictConflict):
            marks.append((conflict.image, verdicts.given(**vars(conflict.theirs))))
            continue
        label_id, theirs = conflict.to_store.label.id, conflict.to_store.after
        if (now := recorder.history.now(label_id)) != theirs:
            changes[label_id] = Change(now, theirs)
        if conflict.from_model:
            from_model.add(label_id)
    with recorder.step(title := tr("Take a colleague's edits")):
        recorder.commit(list(changes.values()), title, from_model)
        recorder.commit_marks(verdicts.put(marks), title)
    recorder.set_marks({c.stored: False for c in conflicts if isinstance(c, LabelConflict) and c.stored})


def label_conflict(shown: Projection, change: Change, from_model: bool) -> LabelConflict | None:
    """None if either side is out of sight."""
    mine, theirs = map(shown.shown, change)
    if (bool(mine), bool(theirs)) != tuple(map(bool, change)):
        return None
    return LabelConflict(Change(mine, theirs).label.image, mine, theirs, from_model, change)

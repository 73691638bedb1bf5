"""The words for verdicts and for changes to labels, in the window and in reports."""

from collections import Counter
from collections.abc import Sequence

from reviewer.core.i18n import later, tr
from reviewer.review.edits.history import NetChange
from reviewer.review.store.records import Ruling

VERDICTS: dict[Ruling, str] = {
    "model wrong": later("Model wrong"),
    "label wrong": later("Label wrong"),
    "unsure": later("Unsure"),
}
CHANGES = {
    "added": later("Added"),
    "removed": later("Removed"),
    "class_and_box": later("Class and box changed"),
    "class": later("Class changed"),
    "box": later("Box changed"),
    "class_and_shape": later("Class and shape changed"),
    "shape": later("Shape changed"),
    "flag": later("Flag changed"),
}


def change_kind(change: NetChange) -> str:
    """A key of `CHANGES`."""
    before, after = change.before, change.after
    if before is None or after is None:
        return "added" if before is None else "removed"
    redrawn = ["shape"] if before.shape != after.shape else ["box"] * (before.box != after.box)
    parts = ["class"] * (before.cls != after.cls) + redrawn
    return "_and_".join(parts) or "flag"


def change_counts(changes: Sequence[NetChange]) -> dict[str, int]:
    kinds = Counter(map(change_kind, changes))
    added, removed = kinds["added"], kinds["removed"]
    return {
        "count": len(changes),
        "added": added,
        "removed": removed,
        "edited": len(changes) - added - removed,
    }


def change_summary(changes: Sequence[NetChange]) -> str:
    counts = {name: f"{count:,}" for name, count in change_counts(changes).items()}
    return tr("Labels changed: {count} ({added} added, {removed} removed, {edited} edited).", **counts)


def change_title(change: NetChange, classes: Sequence[str]) -> str:
    """As in "Added: cat". A new class alone needs no words: "cat → dog"."""
    kind = change_kind(change)
    names = " → ".join(dict.fromkeys(classes[label.cls] for label in (change.before, change.after) if label))
    return names if kind == "class" else tr("{change}: {name}", change=tr(CHANGES[kind]), name=names)

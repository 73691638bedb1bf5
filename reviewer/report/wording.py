"""The reports' words for verdicts and for changes to labels."""

from reviewer.core.i18n import later
from reviewer.review.edits.history import NetChange

RULINGS = {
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
    "flag": later("Flag changed"),
}


def change_kind(change: NetChange) -> str:
    """A key of `CHANGES`."""
    before, after = change.before, change.after
    if before is None or after is None:
        return "added" if before is None else "removed"
    parts = ["class"] * (before.cls != after.cls) + ["box"] * (before.box != after.box)
    return "_and_".join(parts) or "flag"

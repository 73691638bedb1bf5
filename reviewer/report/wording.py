"""The words and number formats that the kinds of report share."""

from reviewer.core.i18n import later, tr
from reviewer.metrics.glossary import FIGURES, formatted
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
HEADLINE = ("map50", "map50_95", "precision", "recall", "f1")
COUNTS = ("tp", "fp", "fn")


def change_kind(change: NetChange) -> str:
    """A key of `CHANGES`."""
    before, after = change.before, change.after
    if before is None or after is None:
        return "added" if before is None else "removed"
    parts = ["class"] * (before.cls != after.cls) + ["box"] * (before.box != after.box)
    return "_and_".join(parts) or "flag"


def change_title(change: NetChange) -> str:
    return tr(CHANGES[change_kind(change)])


def figure_title(name: str) -> str:
    return tr(FIGURES[name].title)


def shown(name: str, value: float | None) -> str:
    """A figure as the window shows it, with thousands separated."""
    return f"{int(value):,}" if value is not None and FIGURES[name].is_count else formatted(name, value)


def points(fraction: float | None) -> str:
    return formatted("ap", fraction)


def difference(name: str, before: float | None, after: float | None) -> str:
    if before is None or after is None:
        return "–"
    return f"{int(after - before):+,}".replace("-", "−") if FIGURES[name].is_count else signed(after - before)


def signed(fraction: float | None) -> str:
    return "–" if fraction is None else f"{fraction * 100:+z.1f}".replace("-", "−")


def class_columns(iou: float, beta: float, scored: bool) -> list[str]:
    """The figures of the class table, which is sorted by the first."""
    names = ["f1", *(["f_beta"] if beta != 1 else []), "precision", "recall", *COUNTS, "scored_labels"]
    return ["map50", "map50_95", *(["ap"] if iou != 0.5 else []), *names] if scored else names

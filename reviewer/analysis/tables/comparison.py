"""The table of two runs' differences."""

from collections.abc import Sequence

from reviewer.analysis.comparison import BROKE, CHANGE_TITLES, FIXED, Comparison, Difference
from reviewer.analysis.tables import Column, Table, attribute
from reviewer.analysis.tables.figures import class_column, figure_column
from reviewer.core.i18n import later, tr
from reviewer.metrics.glossary import FIGURES

CHANGES = (*FIXED, *BROKE)
_SHORT = {"found": later("+TP"), "fp_removed": later("−FP"), "lost": later("−TP"), "fp_added": later("+FP")}


def difference_columns(differences: Sequence[Difference], a: str, b: str) -> list[Column]:
    """`a` and `b` are the titles of the two runs' values."""
    chance = tr("Resampling the images gives a difference in this range 95% of the time.")
    return [
        attribute(differences, "a", a, "share"),
        attribute(differences, "b", b, "share"),
        attribute(differences, "delta", tr("Difference"), "change")._replace(short="B − A"),
        attribute(differences, "low", tr("95% interval, from"), "change"),
        attribute(differences, "high", tr("95% interval, to"), "change"),
        attribute(differences, "interval_text", tr("95% interval"), tip=chance),
        Column("outcome", "", ["better" if d.better else "worse" if d.worse else "" for d in differences]),
    ]


def comparison_table(found: Comparison, classes: Sequence[int | None], runs: Sequence[str] = "AB") -> Table:
    """The headline figure of the two `runs`, and what was fixed and broke, for each of `classes`."""
    titles = (tr("{figure} of {run}", figure=tr(FIGURES[found.headline].title), run=run) for run in runs)
    counts = {kind: [found.count(kind, cls) for cls in classes] for kind in CHANGES}
    return Table(
        tr("Comparison"),
        class_column(found.classes, classes),
        figure_column("scored_labels", [found.a.value("scored_labels", cls) for cls in classes]),
        *difference_columns([found.difference(found.headline, cls) for cls in classes], *titles),
        *(Column(k, tr(CHANGE_TITLES[k]), counts[k], "count", short=tr(_SHORT[k])) for k in CHANGES),
    )

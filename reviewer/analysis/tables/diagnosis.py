"""The tables that say where the AP is lost: by type of error, and by slice."""

from collections.abc import Sequence
from math import isclose

from reviewer.analysis.causes import Cause, causes
from reviewer.analysis.costs import costs, recoverable
from reviewer.analysis.slices import Slice
from reviewer.analysis.tables import Column, Table, Values, attribute
from reviewer.analysis.tables.figures import COUNTS, figure_column
from reviewer.analysis.terms import with_overlap
from reviewer.core.i18n import tr
from reviewer.metrics.scores import Scores


def cause_column(keys: Values, shape: str) -> Column:
    return Column("cause", tr("Type"), keys, words={cause.key: cause.title_for(shape) for cause in Cause})


def error_type_table(scores: Scores, cls: int | None) -> Table:
    """A row for each `Cause`, in its order."""
    found, column = causes(scores), -1 if cls is None else cls
    count_tip = tr("The errors at this confidence. An FP and the FN on the same object count once.")
    gain_tip = tr(
        "The points of AP that fixing only this type would add. Like AP, it covers predictions of "
        "every confidence. The gains do not add up. For Missed, it is the gain from finding the labels "
        "counted here."
    )
    return Table(
        tr("Error types"),
        cause_column([cause.key for cause in Cause], scores.shape),
        Column("meaning", tr("Meaning"), [cause.meaning_for(scores.shape) for cause in Cause], "long_text"),
        Column("errors", tr("Errors"), found.counts[:, column].tolist(), "count", count_tip),
        figure_column("fp", found.fp[:, column].tolist()),
        figure_column("fn", found.fn[:, column].tolist()),
        Column("recoverable", tr("AP gain"), [recoverable(scores, c, cls) for c in Cause], "share", gain_tip),
        Column("ap_cost", tr("AP gain by TIDE"), [costs(scores).gain(c, cls) for c in Cause], "share"),
    )


def slice_table(slices: Sequence[Slice], names: Sequence[str] = (), shape: str = "box") -> Table:
    """`names` stand in for the slices' own."""
    titles = {one.dimension.key: one.dimension.title for one in slices}
    recall_tip = tr("The share of the slice's labels that are found at this confidence.")
    ap_tip = tr("AP at this IoU. Each class weighs as much as it has labels in the slice.")
    mean_tip = tr("AP at this IoU, with every class that has labels in the slice weighing alike.")
    return Table(
        tr("Slices"),
        Column("by", tr("Sliced by"), [one.dimension.key for one in slices], words=titles),
        Column("name", tr("Slice"), names or [one.name for one in slices], "long_text"),
        attribute(slices, "images", tr("Images"), "count"),
        attribute(slices, "labels", tr("Labels"), "count"),
        *(figure_column(name, [getattr(one, name) for one in slices]) for name in COUNTS),
        attribute(slices, "recall", tr("Recall"), "share", recall_tip),
        attribute(slices, "ap", tr("AP"), "share", with_overlap(ap_tip, shape)),
        attribute(slices, "mean_ap", "mAP", "share", with_overlap(mean_tip, shape)),
    )


def ap_columns(slices: Sequence[Slice]) -> tuple[str, ...]:
    """Of `slice_table`, without an mAP that repeats the AP, as it does for one class."""
    alike = all(one.ap is None or isclose(one.ap, one.mean_ap or 0) for one in slices)
    return ("ap",) if alike else ("ap", "mean_ap")

"""The table of advised thresholds."""

from collections.abc import Sequence

from reviewer.analysis.advisor import Point
from reviewer.analysis.tables import Column, Table, attribute
from reviewer.analysis.tables.figures import COUNTS, figure_column
from reviewer.core.i18n import tr


def threshold_table(names: Sequence[str], points: Sequence[Point], beta: float) -> Table:
    return Table(
        tr("Thresholds"),
        Column("name", tr("Class"), names),
        attribute(points, "labels", tr("Labels"), "count"),
        attribute(points, "conf", tr("Confidence"), "threshold"),
        *(figure_column(name, [getattr(one, name) for one in points]) for name in ("precision", "recall")),
        attribute(points, "f_beta", f"F{beta:g}", "share"),
        attribute(points, "fp_per_image", tr("FPs per image"), "number")._replace(short=tr("FP/image")),
        *(figure_column(name, [getattr(one, name) for one in points]) for name in COUNTS),
    )

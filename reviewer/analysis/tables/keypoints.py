"""The table of which keypoints fail most."""

from collections.abc import Sequence

from reviewer.analysis.tables import Table, attribute
from reviewer.core.i18n import tr
from reviewer.metrics.keypoint_errors import KeypointFigures


def keypoint_table(rows: Sequence[KeypointFigures]) -> Table:
    """A row for each keypoint. It names the skeleton where there are several."""
    several = len({row.skeleton for row in rows}) > 1
    return Table(
        tr("Keypoints of the TPs, worst first"),
        *([attribute(rows, "skeleton", tr("Class"))] if several else []),
        attribute(rows, "name", tr("Keypoint")),
        attribute(rows, "labelled", tr("Labels"), "count"),
        attribute(rows, "similarity", tr("Similarity"), "share", tr("The mean of this point's term in OKS.")),
        attribute(rows, "misplaced", tr("Misplaced"), "share", tr("The share with a similarity under 0.5.")),
        attribute(
            rows, "distance", tr("Median distance"), "pixels", tr("From the label's point, in pixels.")
        ),
    )

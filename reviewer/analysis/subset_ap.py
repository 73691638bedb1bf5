"""What `average_precision` needs for a part of a match, from its TPs' and FPs' places in the ranking."""

from typing import NamedTuple

import numpy as np

from reviewer.core.arrays import Ints
from reviewer.metrics.match import Match


class Counted(NamedTuple):
    """The prediction rows that count towards AP: those within the cap and not ignored."""

    tps: Ints
    labels: Ints
    """The label row of each TP."""
    fps: Ints


def counted(match: Match) -> Counted:
    within_cap = match.scorer.ranking.sizes != 0
    hits = match.true & within_cap.take(match.prediction)
    within_cap[match.prediction] = within_cap[match.excused] = False
    return Counted(match.prediction[hits], match.label[hits], np.flatnonzero(within_cap))


def ranks(tps: Ints, found: Ints, fps: Ints, starts: Ints) -> tuple[Ints, Ints]:
    """Each TP's rank in its curve, from 1, and each curve's length, given the rising places of TPs and FPs.

    Curve `c` holds places `starts[c]:starts[c + 1]` and `found[c]` TPs. A TP ranks before an FP of its place.
    """
    edges = np.searchsorted(fps, starts)
    seen = np.searchsorted(fps, tps) + np.arange(1, len(tps) + 1)
    seen -= (edges[:-1] + np.cumsum(found) - found).repeat(found)
    return seen, found + np.diff(edges)

"""AP for a chosen part of a match, from the places that its TPs and FPs have in the ranking."""

from typing import NamedTuple

import numpy as np

from reviewer.core.arrays import Floats, Ints
from reviewer.metrics.average import average_precision
from reviewer.metrics.match import Match
from reviewer.metrics.protocols import Interpolation


class Counted(NamedTuple):
    """The prediction rows that count towards AP: those within the cap and not ignored."""

    tps: Ints
    labels: Ints
    """The label row of each TP."""
    fps: Ints


def counted(match: Match) -> Counted:
    within_cap = match.scorer.ranking.sizes != 0
    hits = match.true & within_cap.take(match.prediction)
    within_cap[match.prediction] = False
    return Counted(match.prediction[hits], match.label[hits], np.flatnonzero(within_cap))


def ap_from_places(
    tps: Ints, found: Ints, fps: Ints, starts: Ints, wanted: Ints, rule: Interpolation
) -> Floats:
    """The AP of consecutive curves, as for `ranks`. Curve `c` has `wanted[c]` labels."""
    seen, totals = ranks(tps, found, fps, starts)
    ap: Floats = average_precision(seen, found[None], wanted, totals[None], rule)[0]
    return ap


def ranks(tps: Ints, found: Ints, fps: Ints, starts: Ints) -> tuple[Ints, Ints]:
    """Each TP's rank in its curve, from 1, and each curve's length, given the rising places of TPs and FPs.

    Curve `c` holds places `starts[c]:starts[c + 1]` and `found[c]` TPs. A TP ranks before an FP of its place.
    """
    edges = np.searchsorted(fps, starts)
    seen = np.searchsorted(fps, tps) + np.arange(1, len(tps) + 1)
    seen -= (edges[:-1] + np.cumsum(found) - found).repeat(found)
    return seen, found + np.diff(edges)

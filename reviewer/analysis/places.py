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
    """The AP of consecutive curves, given the rising places of all their TPs and of all their FPs.

    Curve `c` holds places `starts[c]:starts[c + 1]`, `found[c]` TPs and `wanted[c]` labels.
    A TP ranks before an FP of the same place.
    """
    edges = np.searchsorted(fps, starts)
    seen = np.searchsorted(fps, tps) + np.arange(1, len(tps) + 1)
    seen -= (edges[:-1] + np.cumsum(found) - found).repeat(found)
    ap: Floats = average_precision(seen, found[None], wanted, (found + np.diff(edges))[None], rule)[0]
    return ap

"""The finding that some of the scored photos have leaked from training."""

from collections.abc import Sequence

from reviewer.analysis.examples import Examples, status_examples
from reviewer.analysis.findings.finding import Finding, make_finding
from reviewer.analysis.slices.facets import Facet
from reviewer.analysis.slices.leakage import leaks
from reviewer.core.i18n import tr
from reviewer.metrics.match import Status
from reviewer.metrics.scores import Scores

LEADING_SHARE = 0.05
"""With this share of the photos leaked, the other findings rest on a doubtful score."""


def with_leakage(
    found: list[Finding], scores: Scores, cls: int | None, facets: Sequence[Facet] | None
) -> list[Finding]:
    if not (known := leaks(scores, facets)) or not known.leaked:
        return found

    def find(scores: Scores) -> Examples:
        right = status_examples(scores, Status.TP, cls)
        return right.take(known.images[right.images(scores)])

    finding = make_finding(
        scores, "leakage", known.text(cls), cls, tr("True positives in leaked photos"), find
    )
    return [finding, *found] if known.leaked >= LEADING_SHARE * known.held_out else [*found, finding]

"""The few sentences that say where a run goes wrong, each with its examples."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from reviewer.analysis.causes import Cause, causes, unfound_twins
from reviewer.analysis.examples import Examples, error_examples, status_examples
from reviewer.analysis.findings.by_slice import slice_findings
from reviewer.analysis.findings.finding import FEWEST_ERRORS, Finding, make_finding, of_cause
from reviewer.analysis.findings.leakage import with_leakage
from reviewer.analysis.findings.low_confidence import under_threshold
from reviewer.analysis.findings.weak_slices import FEWEST_LABELS
from reviewer.analysis.findings.whole_model import costliest, main_problems
from reviewer.analysis.photo_traits import Traits
from reviewer.analysis.slices.dimensions import dimensions
from reviewer.analysis.slices.facets import Facet
from reviewer.analysis.terms import terms
from reviewer.core.i18n import later, tr
from reviewer.metrics.match import Status
from reviewer.metrics.scores import Scores

FEWEST_CONFUSED_IMAGES = 3
"""A confusion must occur in this many images, since the boxes of one image fail together."""
CLASS_GAP = 0.1
CONFUSED_SHARE = 0.05
LOW_CONFIDENCE_SHARE = 0.25
UNLABELLED_SHARE = 0.1
FAR_OFF_SHARE = 0.1

__all__ = ["Finding", "findings", "no_findings"]


def findings(
    scores: Scores,
    cls: int | None = None,
    traits: Traits | None = None,
    facets: Sequence[Facet] | None = None,
) -> list[Finding]:
    """About one class or all: the whole model, then classes, then slices. Chance results are left out."""
    return with_leakage(_of_the_model(scores, cls, traits, facets), scores, cls, facets)


def _of_the_model(
    scores: Scores, cls: int | None, traits: Traits | None, facets: Sequence[Facet] | None
) -> list[Finding]:
    found = main_problems(scores, cls)
    if not len(scores.scorer.predictions) or scores.count("scored_labels", cls) < FEWEST_LABELS:
        return found
    return [
        *found,
        *_far_off(scores, cls),
        *(_weakest_class(scores) if cls is None else ()),
        *_unlabelled(scores, cls),
        *_confusion(scores, cls),
        *slice_findings(scores, cls, dimensions(scores.scorer.labels, traits, scores.shape, facets)),
        *(() if any(one.cause == Cause.LOW_CONFIDENCE for one in found) else _low_confidence(scores, cls)),
    ]


def no_findings(scores: Scores, cls: int | None = None) -> str:
    """What to say where there are none."""
    if not scores.value("scored_labels", cls):
        return tr("There are no labels to judge the predictions by.")
    if scores.value("fp", cls) or scores.value("fn", cls):
        return tr("Nothing stands out in a sample of this size.")
    return tr("There are no errors at these thresholds.")


def _weakest_class(scores: Scores) -> Iterator[Finding]:
    ap = scores.column("ap")[:-1]
    judged = np.flatnonzero((scores.scorer.wanted[0] >= FEWEST_LABELS) & ~np.isnan(ap))
    if len(judged) < 2:
        return
    cls = int(judged[ap[judged].argmin()])
    others = float(np.nanmean(np.delete(ap, cls)))
    if others - ap[cls] >= CLASS_GAP:
        text = tr(
            "{name} lags behind: its AP is {ap}, against a mean of {others} for the other classes.",
            name=scores.scorer.classes[cls],
            ap=f"{ap[cls] * 100:.1f}",
            others=f"{others * 100:.1f}",
        )
        if worst := costliest(scores, cls):
            gain, cause = worst
            why = later("Its costliest error is “{cause}”: {gain:.1f} points.")
            text = f"{text} {tr(why, cause=cause.title_for(scores.shape), gain=gain * 100)}"
        found = make_finding(scores, "class", text, cls, tr("All errors"), partial(error_examples, cls=cls))
        yield replace(found, text=text)  # which names the class already


def _unlabelled(scores: Scores, cls: int | None) -> Iterator[Finding]:
    """An image that nobody has labelled looks like background, and turns every find into an FP."""

    def find(scores: Scores) -> Examples:
        wrong, bare = status_examples(scores, Status.FP, cls), np.diff(scores.scorer.labels.starts) == 0
        return wrong.take(bare[wrong.images(scores)])

    examples, total = find(scores), scores.count("fp", cls)
    if len(examples) >= max(FEWEST_ERRORS, UNLABELLED_SHARE * total):
        text = tr(
            "{count} of the {total} FPs are in images with no labels at all. Such images: {images}.",
            count=f"{len(examples):,}",
            total=f"{total:,}",
            images=f"{len(np.unique(examples.images(scores))):,}",
        )
        title = tr("False positives in images without labels")
        yield make_finding(scores, "unlabelled", text, cls, title, find)


def _far_off(scores: Scores, cls: int | None) -> Iterator[Finding]:
    """A mirrored pose or a crosswise box is typed as background and a miss, which would mislead."""

    def find(scores: Scores) -> Examples:
        rows = causes(scores).examples(Cause.BACKGROUND, cls).prediction
        twins = unfound_twins(scores, rows)
        return Examples(twins, rows).take(np.append(scores.scorer.counted, False)[twins])

    examples, total = find(scores), scores.count("fp", cls)
    if len(examples) >= max(FEWEST_ERRORS, FAR_OFF_SHARE * total):
        text = tr(
            "{count} of the {total} FPs are on a labelled object, but their {shapes} fit so badly "
            "that they count as background, and the label as missed.",
            count=f"{len(examples):,}",
            total=f"{total:,}",
            **terms(scores.shape),
        )
        yield make_finding(scores, "far_off", text, cls, tr("False positives on labelled objects"), find)


def _confusion(scores: Scores, cls: int | None) -> Iterator[Finding]:
    """The commonest confusion that affects a real share of its class."""
    counts, names = scores.confusion.matrix[:-1, :-1], scores.scorer.classes
    actual, predicted = np.nonzero(counts >= FEWEST_ERRORS)
    share = counts[actual, predicted] / scores.scorer.wanted[0, actual]
    notable = (actual != predicted) & (share >= CONFUSED_SHARE)
    if cls is not None:
        notable &= (actual == cls) | (predicted == cls)
    order = np.argsort(-counts[actual, predicted], kind="stable")
    for n in order[notable[order]]:
        find = partial(_confused, actual[n], predicted[n])
        examples = find(scores)
        if len(np.unique(examples.images(scores))) >= FEWEST_CONFUSED_IMAGES:
            pair = {"actual": names[actual[n]], "predicted": names[predicted[n]]}
            text = later("{actual} is taken for {predicted} {count} times, which is {share} of its labels.")
            text = tr(text, count=f"{len(examples):,}", share=f"{share[n]:.0%}", **pair)
            title = tr("{actual} taken for {predicted}", **pair)
            yield Finding("confusion", text, int(actual[n]), examples, title, find)
            return


def _confused(actual: int, predicted: int, scores: Scores) -> Examples:
    return Examples(*scores.confusion.cell(actual, predicted))


def _low_confidence(scores: Scores, cls: int | None) -> Iterator[Finding]:
    count, total = causes(scores).count(Cause.LOW_CONFIDENCE, cls), scores.count("fn", cls)
    if count >= max(FEWEST_ERRORS, LOW_CONFIDENCE_SHARE * total):
        yield of_cause(scores, *under_threshold(scores, cls), Cause.LOW_CONFIDENCE, cls)

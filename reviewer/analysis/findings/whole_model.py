"""The findings about the model as a whole, most important first."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from reviewer.analysis.causes import Cause, causes
from reviewer.analysis.costs import recoverable
from reviewer.analysis.examples import Examples, error_examples
from reviewer.analysis.findings.finding import FEWEST_ERRORS, Finding, make_finding, of_cause
from reviewer.analysis.findings.low_confidence import under_threshold
from reviewer.analysis.findings.weak_slices import FEWEST_LABELS
from reviewer.analysis.terms import terms
from reviewer.core.i18n import later, tr
from reviewer.metrics.scores import Scores

SMALLEST_GAIN = 0.005
SMALLEST_DROP = 0.05
RARE_SHARE = 0.1
"""Rare classes are named where they hold at most this share of the labels, and cause such a drop in mAP."""
TIGHT_IOU = 0.75

_COSTLIEST = {
    Cause.WRONG_CLASS: later("Wrong classes cost the most: fixing them would add {gain} points of AP."),
    Cause.LOCALISATION: later(
        "Poorly placed {shapes} cost the most: fixing them would add {gain} points of AP."
    ),
    Cause.BOTH: later(
        "Predictions wrong in class and place cost the most: without them AP would gain {gain} points."
    ),
    Cause.DUPLICATE: later("Duplicates cost the most: without them AP would gain {gain} points."),
    Cause.BACKGROUND: later(
        "Predictions where nothing is labelled cost the most: without them AP would gain {gain} points."
    ),
    Cause.MISSED: later("Missed labels cost the most: finding them would add {gain} points of AP."),
}

Weighted = tuple[float, Finding]
"""With its weight: the AP that it costs, as a fraction, or over 1 where most boxes fail."""


class _Failure(NamedTuple):
    """Most labels, or most predictions, are errors."""

    weight: float
    kind: str
    cause: Cause
    """The commonest type."""
    text: str
    why: str


def main_problems(scores: Scores, cls: int | None) -> list[Finding]:
    failures = [*_few_found(scores, cls), *_few_right(scores, cls)]
    rare = [*_rare_classes(scores)] if cls is None else []
    found = [*rare, *_loose(scores, cls)]
    if (worst := costliest(scores, cls)) and scores.count("scored_labels", cls) >= FEWEST_LABELS:
        gain, cause = worst
        text = tr(_COSTLIEST[cause], gain=f"{gain * 100:.1f}", **terms(scores.shape))
        if same := next((failure for failure in failures if failure.cause == cause), None):
            failures.remove(same)
            found.append((same.weight, of_cause(scores, "cost", f"{text} {same.text}", cause, cls)))
        elif causes(scores).count(cause, cls) >= FEWEST_ERRORS or not (failures or rare):
            found.append((gain, of_cause(scores, "cost", text, cause, cls)))
    for weight, kind, cause, text, why in failures:
        found.append((weight, of_cause(scores, kind, f"{text} {why}".rstrip(), cause, cls)))
    return [finding for _, finding in sorted(found, key=lambda weighted: -weighted[0])]


def costliest(scores: Scores, cls: int | None) -> tuple[float, Cause] | None:
    """The largest gain and its type, unless that is slight or has no error to show at this confidence."""
    gains = ((recoverable(scores, cause, cls) or 0.0, cause) for cause in _COSTLIEST)
    gain, cause = max(gains, key=lambda pair: pair[0])
    return (gain, cause) if gain >= SMALLEST_GAIN and causes(scores).count(cause, cls) else None


def _few_found(scores: Scores, cls: int | None) -> Iterator[_Failure]:
    by_cause, labels = causes(scores).fn[:, -1 if cls is None else cls], scores.count("scored_labels", cls)
    cause, fn = Cause(int(by_cause.argmax())), int(by_cause.sum())
    if fn < FEWEST_ERRORS or 2 * fn <= labels:
        return
    text = tr("Most labels are not found: {fn} of {labels}.", fn=f"{fn:,}", labels=f"{labels:,}")
    kind, why = "recall", _commonest(cause.title_for(scores.shape), by_cause[cause])
    if not len(scores.scorer.predictions):
        text, why = tr("The run has no predictions, so all {labels} labels are missed.", labels=f"{fn:,}"), ""
    elif cause == Cause.LOW_CONFIDENCE:
        kind, why = under_threshold(scores, cls)
    yield _Failure(1 + fn / labels, kind, cause, text, why)


def _few_right(scores: Scores, cls: int | None) -> Iterator[_Failure]:
    """Not where the FPs are few beside the labels, nor where they are the FNs seen from the other side."""
    found, column, labels = causes(scores), -1 if cls is None else cls, scores.count("scored_labels", cls)
    by_cause, tp = found.fp[:, column], scores.count("tp", cls)
    cause, fp = Cause(int(by_cause.argmax())), int(by_cause.sum())
    if fp >= FEWEST_ERRORS and fp > tp and 2 * found.fn[cause, column] <= labels and 0 < labels < 2 * fp:
        sentence = later("Most predictions at this confidence are FPs: {fp} of {total}.")
        text = tr(sentence, fp=f"{fp:,}", total=f"{fp + tp:,}")
        yield _Failure(
            1 + fp / labels,
            "precision",
            cause,
            text,
            _commonest(cause.title_for(scores.shape), by_cause[cause]),
        )


def _commonest(title: str, count: int) -> str:
    return tr("The commonest type is “{cause}”: {count}.", cause=title, count=f"{count:,}")


def _rare_classes(scores: Scores) -> Iterator[Weighted]:
    """A class with one label weighs as much in the mean as any other, and so in every gain."""
    ap, labels = scores.column("ap"), scores.scorer.wanted[0]
    common = labels >= FEWEST_LABELS
    rare = np.flatnonzero(~common & (labels > 0))
    if not common.any() or labels[rare].sum() > RARE_SHARE * labels.sum():
        return
    without = float(ap[:-1][common].mean())
    if (drop := without - ap[-1]) >= SMALLEST_DROP:
        text = tr(
            "Classes with under {fewest} labels lower the mean AP from {without} to {ap}, on few examples. "
            "Such classes: {classes}. Their labels: {labels}. The weakest: {name}.",
            fewest=FEWEST_LABELS,
            without=f"{without * 100:.1f}",
            ap=f"{ap[-1] * 100:.1f}",
            classes=len(rare),
            labels=f"{labels[rare].sum():,}",
            name=scores.scorer.classes[rare[ap[rare].argmin()]],
        )

        def find(scores: Scores) -> Examples:
            errors, scorer = error_examples(scores), scores.scorer
            return errors.take(np.isin(errors.either(scorer.label_cls, scorer.prediction_cls), rare))

        # Twice, so that it comes before a gain that is mostly theirs.
        weight = min(2 * drop, 1)
        yield weight, make_finding(scores, "rare", text, None, tr("Errors of the rare classes"), find)


def _loose(scores: Scores, cls: int | None) -> Iterator[Weighted]:
    """Boxes that only just pass are no errors at this IoU, yet they decide mAP50-95."""

    def find(scores: Scores) -> Examples:
        match = scores.match
        loose = match.true & match.reaching(scores.limits) & (match.pair_iou < TIGHT_IOU)
        loose &= cls is None or match.cls == cls
        return Examples(match.label[loose], match.prediction[loose])

    examples, tp = find(scores), scores.count("tp", cls)
    if len(examples) >= FEWEST_LABELS and 2 * len(examples) > tp:
        text = tr(
            "The {shapes} are loose: {count} of the {total} TPs have an {overlap} under {iou:g}, "
            "which lowers mAP50-95.",
            count=f"{len(examples):,}",
            total=f"{tp:,}",
            iou=TIGHT_IOU,
            **terms(scores.shape),
        )
        weight = len(examples) / scores.count("scored_labels", cls) / 2  # half of mAP50-95's thresholds
        yield weight, make_finding(scores, "loose", text, cls, tr("Loose true positives"), find)

"""What to do about each finding."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from reviewer.analysis.advisor import FEW_LABELS, Goal, advise
from reviewer.analysis.causes import Cause
from reviewer.analysis.examples import Examples
from reviewer.analysis.findings import Finding
from reviewer.analysis.findings.low_confidence import best_lies_lower
from reviewer.analysis.suspects import Suspects
from reviewer.core.i18n import later, tr
from reviewer.core.tables import Predictions
from reviewer.metrics.confidence import ClassThresholds
from reviewer.metrics.scores import Scores

SMALLEST_GAIN = 1.0
"""A better threshold is mentioned where it adds this many points to the F-score."""
LIKELY = 0.5
"""The score from which a suspect counts towards a finding."""
STEPS = 3

_BY_CAUSE = {
    Cause.WRONG_CLASS: later(
        "Check that the classes are labelled consistently, then add examples of those it mixes up."
    ),
    Cause.LOCALISATION: later("Check that the labels are drawn by one rule, then try a larger input size."),
    Cause.BOTH: later(
        "Look at the places where objects of different classes overlap, and add examples of them."
    ),
    Cause.DUPLICATE: later("Lower the IoU threshold of non-maximum suppression."),
    Cause.BACKGROUND: later("Label those that are real objects, and train on the others as background."),
    Cause.MISSED: later("Check that these labels are right, then add training images that look like them."),
}
_BY_KIND = {
    "leakage": later(
        "Keep each scene in one split, and train again. The Copies view can write such a split."
    ),
    "rare": later("Label more examples of those classes before you trust their AP, or the mean."),
    "loose": _BY_CAUSE[Cause.LOCALISATION],
    "far_off": later("Check that the labels and the model agree on angles, coordinates and keypoint order."),
    "class": later("Check this class's labels first, then give it more training images."),
    "unlabelled": later("See whether those images are really background, or were never labelled."),
    "confusion": later(
        "Check that the two are labelled consistently, or merge them if the difference does not matter."
    ),
    "threshold": later(
        "If a miss costs more than a false alarm, lower the threshold. That needs no retraining."
    ),
    "low_confidence": later("Add training examples like those that the model is unsure of, or train longer."),
    "fp:position": later(
        "Check that objects cut off by the edge are labelled by one rule, then train on such places."
    ),
    "fp:size": later("Check that objects of that size are labelled, or drop such predictions in deployment."),
    "size": later("Choose an input size that suits these objects, and add training examples of this size."),
    "aspect": later("Add training examples of this shape, and check the anchors if the model has any."),
    "angle": later("Rotate the training images through all angles in augmentation."),
    "keypoints": later(
        "Add training examples that are partly hidden or cut off, or crop more in augmentation."
    ),
    "position": later("Add training examples with objects there, or shift and crop more in augmentation."),
    "crowding": later(
        "Add crowded scenes to the training set, and check that non-maximum suppression keeps neighbours."
    ),
    "brightness": later("Add training images in such light, or vary the exposure more in augmentation."),
    "blur": later("Improve the focus or the shutter speed, or add blur to the augmentation."),
    "folder": later("Find out how that folder's images or labels differ, and cover it in the training set."),
}
_OF_A_GROUP = later("Find out how those images or their labels differ, and add training images like them.")
_BY_KIND |= dict.fromkeys(("family", "tag", "split", "image"), _OF_A_GROUP)
_BY_KIND["fp"] = later("See whether the FPs there are real objects, and train on the others as background.")
_POOR_SHAPE = {
    "rotated": later(
        "Check that the labels are drawn by one rule, then rotate the images more in augmentation."
    ),
    "mask": later(
        "Check that the labels treat holes and hidden parts by one rule, then try a larger input size."
    ),
    "keypoints": later(
        "See which keypoints fail most, and check that flips in augmentation swap left and right."
    ),
}
"""In place of the advice on poor boxes."""
_OTHERWISE = later("Add training examples of this kind.")


class Recommendation(NamedTuple):
    kind: str
    text: str
    action: str
    examples: Examples | None = None


def advised(found: Sequence[Finding], shape: str) -> Iterator[Recommendation]:
    for finding in found:
        otherwise = _OTHERWISE if finding.cause is None else _BY_CAUSE.get(finding.cause, _OTHERWISE)
        general = re.split("[.:]", finding.kind)[0]  # as "image" is of "image.weather"
        action = _BY_KIND.get(finding.kind) or _BY_KIND.get(general, otherwise)
        if action == _BY_CAUSE[Cause.LOCALISATION]:
            action = _POOR_SHAPE.get(shape, action)
        yield Recommendation(finding.kind, finding.text, tr(action), finding.examples)


def doubtful_labels(found: Suspects, unlabelled: str) -> Iterator[Recommendation]:
    if count := int((found.score >= LIKELY).sum()):
        sentence = later("Some errors may be in the labels: {total} are suspect, {count} of them strongly.")
        text = tr(sentence, total=f"{len(found):,}", count=f"{count:,}")
        text = f"{text} {unlabelled}".rstrip()
        yield Recommendation("suspects", text, tr("Check the suspect labels before you retrain."))


def better_threshold(
    scores: Scores, cls: int | None, deployed: Predictions | None
) -> Iterator[Recommendation]:
    """`deployed` is for a model's own run, which keeps more classes per box than deployment would."""
    if not scores.scorer.predictions.scored:
        return
    advice = advise(scores, Goal("f_beta", scores.beta), deployed=deployed)
    point = advice.overall if cls is None else advice.classes[cls]
    if point.conf is None or point.labels < FEW_LABELS:
        return
    conf = float(f"{point.conf:.2g}")
    comparable = cls is not None or not isinstance(scores.conf, ClassThresholds)
    if comparable and conf < scores.threshold(cls) and not best_lies_lower(scores, cls, scores.beta):
        return
    now, best = (100 * (each.value("f_beta", cls) or 0) for each in (scores, scores.at(conf)))
    if best - now >= SMALLEST_GAIN:
        sentence = later(
            "A confidence threshold of {conf:g} would raise F{beta:g} from {now:.1f} to {best:.1f}."
        )
        action = tr("Confirm it on other images, then deploy with it. That needs no retraining.")
        text = tr(sentence, conf=conf, beta=scores.beta, now=now, best=best)
        yield Recommendation("advice", text, action)


def next_steps(points: Sequence[Recommendation]) -> dict[int, Recommendation]:
    """The few to open with, by their places: the gravest, those that need no retraining, then the next.

    No two ask for the same thing.
    """
    steps: dict[str, int] = {}
    for at in sorted(
        range(len(points)), key=lambda at: at > 0 and points[at].kind not in ("suspects", "advice")
    ):
        steps.setdefault("threshold" if points[at].kind in ("threshold", "advice") else points[at].action, at)
    return {at: points[at] for at in list(steps.values())[:STEPS]}

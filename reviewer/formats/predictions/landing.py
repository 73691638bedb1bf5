"""Whether a run's confident predictions land on the labels, and the leading warning where few do."""

from dataclasses import replace
from functools import partial

import numpy as np

from reviewer.core.arrays import Ints
from reviewer.core.i18n import later, tr
from reviewer.core.notes import Note
from reviewer.core.runs import Run
from reviewer.core.tables import Labels, Predictions
from reviewer.formats.evidence import CONFIDENT, Reading, Targets, sample_of
from reviewer.metrics.federated import excused

_CODE = "few-land"
FEW = 33
"""A smaller percentage of confident predictions on labels is more often a misreading than a model's fault."""
_ENOUGH = 10
"""Boxes needed to say where a class lands, or that chance does as well."""
_BESIDE_PAIRS = 5000
_LIVE_CAUSES = later("the model's layout, colours or scaling are misread, or it detects other objects")
_SAVED_CAUSES = later(
    "the predictions are of another split or dataset, or their columns or frame are misread"
)


def with_landing(run: Run, labels: Labels) -> Run:
    """A live model's run with its leading warning, if one is due. Its first few boxes are not judged."""
    landing = Landing(labels, run.predictions)
    early = run.covered is not None and len(landing.reading.fit) < 3 * _ENOUGH
    others = (note for note in run.notes if note.code != _CODE)
    return replace(run, notes=(*([] if early else landing.notes(live=True)), *others))


class Landing:
    """A sample of all the confident predictions, or of the best where none is confident."""

    def __init__(self, labels: Labels, predictions: Predictions) -> None:
        least = 1 if predictions.score.max(initial=0) >= CONFIDENT else min(len(labels), 50)
        judged = (
            ~excused(labels, predictions) if labels.images.verified else None
        )  # LVIS leaves much unlabelled.
        among = judged if judged is not None and judged.any() else None
        sample = sample_of(len(predictions), predictions.score, least, among=among)
        targets, boxes = Targets(labels, predictions.image[sample]), predictions.xywh[sample]
        self.reading, self.chance = Reading(targets.fit(boxes)), targets.by_chance(boxes)
        landed, label = targets.landed(boxes)
        beside = ((predictions.image[sample] + step) % len(labels.images) for step in (-1, 1))
        self._beside = [Reading(Targets(labels, image, _BESIDE_PAIRS).fit(boxes)) for image in beside]
        self._predicted, self._image = predictions.cls[sample[landed]], predictions.image[sample[landed]]
        self._labelled: Ints = labels.cls[label]
        self._classes, self._judged = predictions.classes, len(labels) and len(sample)

    @property
    def certain(self) -> bool:
        """The predictions clearly belong to these images."""
        return self.reading.percent >= 50 and self.reading.beats(self.chance)

    def notes(self, *, live: bool = False) -> list[Note]:
        """The leading warning, if one is due. `live` is for a model that was run here."""
        if not self._judged:
            return []
        neighbours = (other for other in self._beside if other.beats(self.reading) and other.percent >= FEW)
        if better := next(neighbours, None):
            text = tr(
                "{share}% of confident predictions land on a label, but {beside}% would on the neighbouring "
                "image's, so the images may be numbered differently.",
                share=self.reading.percent,
                beside=better.percent,
            )
        elif finding := self._few_land():
            text = later(
                "{finding} Likely causes: {causes}; many objects have no label; or the model is weak."
            )
            text = tr(text, finding=finding, causes=tr(_LIVE_CAUSES if live else _SAVED_CAUSES))
        elif finding := self._wrong_classes():
            text = tr(
                "{finding} The model's classes may be in another order, or have other names. See {option}.",
                finding=finding,
                option="--join" if live else "--class-ids",
            )
        else:
            return []
        return [Note(_CODE, text, "warning", leads=True)]

    def _few_land(self) -> str:
        share = self.reading.percent
        if share < FEW:
            return tr("Only {share}% of confident predictions land on a label.", share=share)
        # Large, central objects are hit by the predictions of any image.
        won, lost = self.reading.against(self.chance)
        if share < 90 and lost >= _ENOUGH / 2 and won < 1.5 * lost:
            return tr(
                "{share}% of confident predictions land on a label, but {chance}% would on another image's.",
                share=share,
                chance=self.chance.percent,
            )
        return ""

    def _wrong_classes(self) -> str:
        right = self._predicted == self._labelled
        if 2 * np.count_nonzero(right) < len(right) or 100 * right.sum() < FEW * len(self.reading.fit):
            return tr(
                "{share}% of confident predictions land on a label, but only {right}% on one of their class.",
                share=self.reading.percent,
                right=round(100 * np.count_nonzero(right) / len(self.reading.fit)),
            )
        # A model confuses classes now and then. Only a wrong join leaves both classes next to never right.
        if right.all():
            return ""
        count = len(self._classes)
        keys = self._predicted.astype(np.int64) * count + self._labelled
        pairs, hits = np.unique(keys[~right], return_counts=True)
        tally = partial(np.bincount, minlength=count)
        correct, made, landed_on = map(tally, (self._predicted[right], self._predicted, self._labelled))
        predicted, labelled = np.divmod(pairs, count)
        moved = (hits >= 0.7 * made[predicted]) & (correct[labelled] <= 0.2 * landed_on[labelled])
        for at in np.flatnonzero(moved)[np.argsort(-hits[moved], kind="stable")].tolist():
            back = labelled[at] * count + predicted[at]
            images = len(set(self._image[keys == pairs[at]].tolist()))
            swapped = back in pairs[moved] and hits[at] > 1
            if swapped or (images > 1 and hits[at] >= (0.01 if images > 2 else 0.2) * len(keys)):
                return tr(
                    "Predictions of “{predicted}” mostly land on labels of “{labelled}”, which are hardly "
                    "ever predicted as that.",
                    predicted=self._classes[predicted[at]],
                    labelled=self._classes[labelled[at]],
                )
        return ""

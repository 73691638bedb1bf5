"""The errors marked "model wrong" under several runs, for the window, the commands and the reports."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from reviewer.analysis.comparison.marked import Outcome, Outcomes
from reviewer.analysis.slices.filters import Subset
from reviewer.analysis.tables import Column, Table
from reviewer.core.arrays import take_or
from reviewer.core.geometry import Box, as_box
from reviewer.core.i18n import tr
from reviewer.core.lazy import lazy
from reviewer.core.tables import Labels, Predictions
from reviewer.metrics.match import Status
from reviewer.metrics.scores import Scores
from reviewer.report.verdicts import outcome_column
from reviewer.review.marks.listing import VerdictList


class Drawn(NamedTuple):
    table: Labels | Predictions
    row: int
    status: Status

    @property
    def caption(self) -> str:
        table, name = self.table, self.table.classes[self.table.cls[self.row]]
        return (
            f"{name} {table.score[self.row]:.2f}" if isinstance(table, Predictions) and table.scored else name
        )


class MarkedErrors:
    """The errors marked "model wrong", and what each of some runs makes of them. Any thread may read it."""

    def __init__(
        self,
        verdicts: VerdictList,
        scores: Sequence[Scores],
        names: Sequence[str],
        subset: Subset,
        class_name: str | None = None,
    ) -> None:
        """The `scores` are unfiltered. They share labels and IoU, so they agree on what is one error."""
        self.scores, self.names = scores, names
        self.verdicts = verdicts.model_wrong.within(subset.images, class_name)
        if subset.labels is not None:
            first = self.verdicts.outcomes(scores[0])
            ids = take_or(scores[0].scorer.labels.ids, first.examples.label, len(subset.labels))
            self.verdicts = self.verdicts.take(subset.labels.take(ids, mode="clip") | ~first.on_label)
        self.outcomes: list[Outcomes] = [self.verdicts.outcomes(each) for each in scores]
        self.errors = self.outcomes[0].errors
        """Rows of `verdicts` and of each of `outcomes`."""
        self.entries = [self.verdicts.entries[row] for row in self.errors]

    def __len__(self) -> int:
        return len(self.errors)

    def sentence(self, run: int, beside: int) -> str:
        """On one run, and on another if that does not make them all, as when they were marked in a third."""
        sentences = [self.outcomes[run].sentence(self.names[run])]
        if fixed := self.outcomes[beside].fixed:
            sentences.append(
                tr("{run} gets {fixed} of them right.", run=self.names[beside], fixed=f"{fixed:,}")
            )
        return " ".join(sentences)

    def beside(self, first: int, second: int) -> Table:
        """`table`, with the outcomes of two runs as "a" and "b"."""
        *subject, comment = self.table.columns
        outcomes = (outcome_column(k, k.upper(), self.outcome(at)) for k, at in (("a", first), ("b", second)))
        return Table(self.table.title, *subject, *outcomes, comment)

    def drawn(self, place: int, run: int) -> list[Drawn]:
        """What a run has of an error: the label, the prediction that finds it, and the FP that is left."""
        scores, found, row = self.scores[run], self.outcomes[run].examples, self.errors[place]
        labels, predictions = scores.scorer.labels, scores.scorer.predictions
        label, fp, drawn = int(found.label[row]), int(found.prediction[row]), []
        if not scores.scorer.covered_images[self.entries[place].image]:
            return []
        if label >= 0 and (status := Status(scores.label_status[label])) == Status.TP:
            drawn.append(Drawn(predictions, int(scores.match.label_prediction[label]), status))
        elif label >= 0:
            drawn.append(Drawn(labels, label, status))
        return drawn + [Drawn(predictions, fp, Status.FP)] * (fp >= 0)

    def around(self, place: int, runs: Sequence[int]) -> list[Box]:
        """The boxes that a picture of an error must hold, so that these runs share one frame."""
        drawn = [as_box(one.table.xywh[one.row]) for run in runs for one in self.drawn(place, run)]
        return [*(self.verdicts.entries[row].box for row in self.members[place]), *drawn]

    def outcome(self, run: int) -> list[str]:
        return [Outcome(value).key for value in self.outcomes[run].outcome[self.errors]]

    def outcome_of(self, place: int, run: int) -> Outcome:
        return Outcome(self.outcomes[run].outcome[self.errors[place]])

    def unfixed_first(self, run: int) -> list[int]:
        """Places in `errors`."""
        ranks = self.verdicts.images.ranks[[entry.image for entry in self.entries]]
        order: list[int] = np.lexsort((ranks, -self.outcomes[run].outcome[self.errors])).tolist()
        return order

    @lazy
    def members(self) -> list[list[int]]:
        """For each error, the rows of its verdicts, that of the label first."""
        members = {error: [error] for error in self.errors.tolist()}
        for row, error in enumerate(self.outcomes[0].error.tolist()):
            members[error] += [row] * (row != error)
        return list(members.values())

    @lazy
    def table(self) -> Table:
        """Without the outcomes."""
        entries, on_label = self.verdicts.entries, self.outcomes[0].on_label
        kinds = {"fn": "FN", "fp": "FP", "fn_and_fp": "FN + FP"}
        kind = [
            "fp" if not on_label[r].any() else "fn" if on_label[r].all() else "fn_and_fp"
            for r in self.members
        ]
        classes = [
            " → ".join(dict.fromkeys(entries[row].class_name for row in rows)) for rows in self.members
        ]
        comments = [
            " ".join(dict.fromkeys(entries[row].mark.comment for row in rows)).strip()
            for rows in self.members
        ]
        titles = self.verdicts.images.titles
        return Table(
            tr("Marked errors"),
            Column("image", tr("Image"), [titles[entry.image] for entry in self.entries], "long_text"),
            Column("class", tr("Class"), classes),
            Column("error", tr("Error"), kind, words=kinds),
            Column("comment", tr("Comment"), comments, "long_text"),
        )

"""All that a report says, gathered once for every format."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date
from typing import NamedTuple

import numpy as np

from reviewer.analysis.comparison import Comparison, compare, distinct_names
from reviewer.analysis.findings import findings
from reviewer.analysis.photo_traits import Traits, even_sample, sample_traits
from reviewer.analysis.slices import Slice, slices
from reviewer.analysis.slices.facets import Facet
from reviewer.analysis.slices.filters import Subset
from reviewer.analysis.slices.leakage import Leaks, leaks
from reviewer.analysis.suspects import Suspects, unlabelled_text
from reviewer.analysis.tables import Table
from reviewer.analysis.tables.diagnosis import error_type_table
from reviewer.analysis.tables.figures import classes_in_use
from reviewer.analysis.tables.runs import run_table
from reviewer.core.arrays import Bools, Ints
from reviewer.core.errors import InputError
from reviewer.core.geometry import as_box
from reviewer.core.i18n import later, tr
from reviewer.core.lazy import lazy
from reviewer.core.names import without_hashes
from reviewer.core.notes import cautions
from reviewer.core.parallel import in_parallel
from reviewer.core.progress import Progress, silent
from reviewer.core.runs import attributed
from reviewer.formats.options.remembered import recalled
from reviewer.metrics.confidence import Confidence
from reviewer.metrics.scores import Scores
from reviewer.report.advice import Recommendation, advised, better_threshold, doubtful_labels, next_steps
from reviewer.report.destination import input_paths
from reviewer.report.marked_errors import MarkedErrors
from reviewer.report.mistakes import Mistakes
from reviewer.report.privacy import Scrubber, encodable
from reviewer.report.provenance import Input, inputs, options
from reviewer.review.calls.slicing import Where, conditions, filter_text
from reviewer.review.marks.verdicts import Verdict
from reviewer.review.review import Review
from reviewer.review.suspects import suspect_queue

MAX_MEASURED = 500
"""Measuring a photo means decoding it, so past this many a sample is taken."""


class Compared(NamedTuple):
    """The report's run and another, in the order in which they were loaded."""

    first: str
    second: str
    result: Comparison
    runs: tuple[int, int]
    """Their places in `Content.runs`."""


class Content:
    """A snapshot of a review's active run, limited to a class and some images. Its texts name no folder.

    Making one is quick, and belongs on the review's thread. Any thread may then read it, which does the work.
    """

    def __init__(
        self,
        review: Review,
        iou: float = 0.5,
        conf: Confidence = 0.25,
        beta: float = 1.0,
        cls: int | None = None,
        images: Bools | None = None,
        message: str = "",
        listed: Bools | None = None,
        where: Where = (),
    ) -> None:
        """The `images` that pass `where` are scored. Only the `listed` have their errors and marks shown."""
        if review.run is None:
            raise InputError(tr("A report needs predictions. Open some, or run a model."))
        self.review, self.dataset, self.images = review, review.dataset, review.images
        self.cls, self.shape, self.date = cls, review.shape, date.today().isoformat()
        self.chosen = np.ones(len(self.images), bool) if images is None else np.array(images, bool)
        self.scrub = Scrubber(
            [*input_paths(review), self.dataset.root, self.dataset.store_folder], self.images.aliases
        )
        shown = [at for at, run in enumerate(review.runs) if run.covers_any or at == review.active]
        self.runs, self.active = [review.runs[at] for at in shown], shown.index(review.active)
        self._given, self._deployment = recalled(review.inputs), review.deployment()
        self._unfiltered = [review.scores(iou, conf, beta=beta, run=run) for run in shown]
        self.whole = self._unfiltered[self.active]
        self._original = review.scores(iou, conf, beta=beta, original=True) if review.edit_count else None
        self.classes = [encodable(name) for name in self.whole.scorer.classes]
        self.box_classes = [encodable(name) for name in review.classes]
        """The boxes' own classes, which differ from `classes` only where scoring is class-blind."""
        if self.chosen.shape != (len(self.images),) or not (cls is None or 0 <= cls < len(self.classes)):
            raise InputError(tr("The filter does not fit this dataset."))
        self.where, self._gather_facets = conditions(where), review.gather_facets()
        passing, self._labels = review.subset(where)
        self.chosen &= passing
        self.listed = self.chosen if listed is None else self.chosen & listed
        if not self.listed.any():
            raise InputError(tr("No image passes the filter."))

        self.title = self.scrub.name(self.dataset.name)
        self.message = encodable(message.strip())
        self.run_names = [self.scrub.name(name) for name in distinct_names(self.runs)]
        self.notes = [
            replace(note, text=self.scrub(note.text))
            for note in attributed(review.notes, self.runs, self.run_names)
        ]
        self.cautions = cautions(self.notes)
        self.warnings = [note.text for note in self.notes if note.level == "warning" and not note.leads]
        self.changes = [
            change
            for change in review.changes()
            if any(label and self.covers(label.image, label.cls) for label in (change.before, change.after))
        ]
        self.verdicts = [
            replace(verdict, comment=self.scrub(verdict.comment))
            for verdict in review.verdicts
            if self.covers(verdict.image, verdict.cls)
        ]
        self._verdict_list, self.image_tags = review.verdict_list(), review.image_tags()
        self.reviewed = review.reviewed & self.listed
        self.progress: Progress = silent
        """Told of the slow parts of gathering."""

    @property
    def run_name(self) -> str:
        return self.run_names[self.active]

    @property
    def scored(self) -> bool:
        return self.whole.scorer.predictions.scored

    def covers(self, image: int, cls: int) -> bool:
        return bool(self.listed[image]) and (
            self.cls in (None, cls) or self.whole.scorer.protocol.class_blind
        )

    def figure(self, name: str) -> float | None:
        """A figure of what the report covers."""
        return self.scores.value(name, self.cls)

    @lazy
    def scores(self) -> Scores:
        return self.whole.within(self.chosen, self._labels)

    @lazy
    def original(self) -> Scores | None:
        """The scores on the labels before any edit, if there is one."""
        return self._original and self._original.within(self.chosen, self._labels)

    @lazy
    def leaks(self) -> Leaks | None:
        """If some of the photos are known to have leaked."""
        found = leaks(self.scores, self.facets)
        return found if found and found.leaked else None

    @lazy
    def image_names(self) -> list[str]:
        return [encodable(name) for name in self.images.public_names]

    @lazy
    def image_titles(self) -> Sequence[str]:
        return without_hashes(self.image_names)

    @lazy
    def image_rows(self) -> Ints:
        """The images that are scored and listed."""
        return np.flatnonzero(self._scored & self.listed)

    @property
    def _scored(self) -> Bools:
        covered = self.scores.scorer.covered
        return self.chosen if covered is None else covered

    @lazy
    def class_rows(self) -> list[int]:
        """The classes with labels or FPs, or the one that was asked for."""
        if self.cls is not None:
            return [self.cls]
        return classes_in_use(self.scores)

    @lazy
    def weakest_first(self) -> list[int]:
        """`class_rows` by rising mAP50, or F1 without scores. Classes without a value come last."""
        values = np.nan_to_num(self.scores.column("map50" if self.scored else "f1"), nan=np.inf)
        return sorted(self.class_rows, key=lambda cls: values[cls])

    @lazy
    def scope(self) -> list[str]:
        """Sentences on what is left out, if anything is."""
        sentences, total, scored = [], len(self.images), self.scores.images
        if self.cls is not None:
            sentences.append(tr("This report covers only the class {name}.", name=self.classes[self.cls]))
        if (covered := self.whole.images) < total:
            sentences.append(tr("The run covers {some} of the {total} images.", some=covered, total=total))
        if self.where:
            sentences.append(self.scrub(filter_text(self.where)))
        if scored < covered:
            sentence = later("A filter limits this report to {some} of {total} images.")
            sentences.append(tr(sentence, some=scored, total=total))
        if (listed := len(self.image_rows)) < scored:
            sentence = later("The figures cover all {total} images; the lists and pictures, {some} of them.")
            sentences.append(tr(sentence, some=listed, total=scored))
        name, title = ("map50", "mAP50") if self.scored else ("f1", "F1")
        overall = self.whole.value(name)
        if overall is not None and (self.cls is not None or self.scores is not self.whole):
            sentence = later("Without the filter, {figure} is {value:.1f}.")
            sentences.append(tr(sentence, figure=title, value=overall * 100))
        return sentences

    @lazy
    def mistakes(self) -> Mistakes:
        return Mistakes(self.scores, self.cls, self.listed)

    @lazy
    def causes(self) -> Table:
        """The error types, the largest AP gain first."""
        table = error_type_table(self.scores, self.cls)
        gains, counts = table["recoverable"].values, table["errors"].values
        return table.take(sorted(range(len(table)), key=lambda row: (-(gains[row] or 0), -counts[row])))

    @lazy
    def error_verdicts(self) -> dict[int, Verdict]:
        """By row of `mistakes`: the verdict on its FP, or else on its label."""
        found, errors = {}, self.mistakes
        for row in np.flatnonzero(np.isin(errors.image, [one.image for one in self.verdicts])).tolist():
            fp = errors.fp_class[row], self.scores.scorer.predictions, errors.prediction[row]
            fn = errors.fn_class[row], self.scores.scorer.labels, errors.label[row]
            ruled = (
                self.review.verdict_for(
                    int(table.image[at]),
                    int(table.cls[at]),
                    as_box(table.xywh[at]),
                    self.scores,
                    shape=table.shapes.record(at) if table.shapes else None,
                )
                for counted_as, table, at in (fp, fn)
                if counted_as >= 0
            )
            if verdict := next(filter(None, ruled), None):
                found[row] = replace(verdict, comment=self.scrub(verdict.comment))
        return found

    @lazy
    def photographed(self) -> list[int]:
        return [row for row in np.flatnonzero(self._scored).tolist() if self.images.paths[row]]

    @lazy
    def measured(self) -> set[int]:
        """The images whose brightness and blur are measured: all with a photo, or an even sample of them."""
        return even_sample(self.photographed, MAX_MEASURED)

    @lazy
    def traits(self) -> Traits:
        return sample_traits(self.images, self.measured, self.progress)

    def while_measuring(self, *steps: Callable[[], object]) -> None:
        """Take these steps while the photos are measured, which leaves the interpreter mostly idle."""
        _ = self.measured
        in_parallel(lambda group: [step() for step in group], [steps, (lambda: self.traits,)])

    @lazy
    def facets(self) -> list[Facet]:
        return self._gather_facets()

    @lazy
    def slices(self) -> list[Slice]:
        return slices(self.scores, self.cls, self.traits, self.facets)

    def slice_name(self, piece: Slice) -> str:
        return self.scrub.folders(piece.name) if piece.dimension.key == "folder" else self.scrub(piece.name)

    @lazy
    def suspects(self) -> Suspects:
        """They are judged on the whole dataset and by every run, and then filtered."""
        found = suspect_queue(self.review, learn=False, progress=self.progress)
        blind = self.whole.scorer.protocol.class_blind
        kept = self.listed[found.image]
        if self.cls is not None and not blind:
            kept &= (found.cls == self.cls) | (found.seen_cls == self.cls)
        return found.take(kept)

    @property
    def unlabelled(self) -> str:
        """The sentence on the shown classes that are widely unlabelled, or ""."""
        classes = self.suspects.unlabelled
        return encodable(unlabelled_text([each for each in classes if self.cls in (None, each.cls)]))

    @lazy
    def findings(self) -> list[Recommendation]:
        points = [
            *advised(findings(self.scores, self.cls, self.traits, self.facets), self.shape),
            *doubtful_labels(self.suspects, self.unlabelled),
            *better_threshold(self.scores, self.cls, self._deployment(self.progress)),
        ]
        return [
            point._replace(
                text=(self.scrub.folders if point.kind in ("folder", "fp:folder") else self.scrub)(point.text)
            )
            for point in points
        ]

    @lazy
    def next_steps(self) -> dict[int, Recommendation]:
        """What the report opens with, by place in `findings`."""
        return next_steps(self.findings)

    @lazy
    def _run_scores(self) -> list[Scores]:
        return [
            self.scores if each is self.whole else each.within(self.chosen, self._labels)
            for each in self._unfiltered
        ]

    @lazy
    def run_table(self) -> Table:
        """It has no rows unless a run is live."""
        table = run_table(self.runs, self.run_names, self._run_scores, self.cls, self.scrub)
        return table if any(run.device for run in self.runs) else table.take([])

    @lazy
    def comparisons(self) -> list[Compared]:
        scores = self._run_scores
        pairs = [sorted((other, self.active)) for other in range(len(scores)) if other != self.active]
        names, progress = self.run_names, self.progress
        return [
            Compared(names[a], names[b], compare(scores[a], scores[b], progress=progress), (a, b))
            for a, b in pairs
        ]

    @property
    def run_verdicts(self) -> list[str]:
        """For each pair of runs: which is better, and how many of the marked errors the later has fixed."""
        sentences = []
        for first, second, result, (a, b) in self.comparisons:
            sentences += [result.verdict(first, second)] if self.cls is None else []
            sentences += [self.marked.sentence(b, a)] if self.marked else []
        return sentences

    @lazy
    def marked(self) -> MarkedErrors:
        """It is empty unless there is another run."""
        subset = Subset(self.listed & (len(self.runs) > 1), self._labels)
        scorer = self.whole.scorer
        name = None if self.cls is None or scorer.protocol.class_blind else scorer.classes[self.cls]
        return MarkedErrors(self._verdict_list, self._unfiltered, self.run_names, subset, name)

    @lazy
    def inputs(self) -> list[Input]:
        found = inputs(self.dataset, self._given, self.runs, edited=self._original is not None)
        return [
            entry._replace(name=self.scrub.name(entry.name), options=self.scrub(entry.options))
            for entry in found
        ]

    @lazy
    def options(self) -> list[str]:
        return [self.scrub(option) for option in options(self._given)]

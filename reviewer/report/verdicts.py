"""Listing, filtering and searching verdicts, for the window and the commands."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from reviewer.analysis.comparison.marked import Outcome
from reviewer.analysis.tables import Column, Table, Values
from reviewer.core.arrays import Ints
from reviewer.core.i18n import tr
from reviewer.core.lazy import lazy
from reviewer.metrics.scores import Scores
from reviewer.report.wording import VERDICTS
from reviewer.review.marks.listing import VerdictList


@dataclass(frozen=True)
class Query:
    """What a verdict must be to be listed. An empty field allows any."""

    verdict: str = ""
    class_name: str = ""
    tag: str = ""
    """Of its box or of its image."""
    outcome: str = ""
    """The `key` of an `Outcome`."""
    text: str = ""
    """Words that its comment, image, class and tags hold between them, in any case."""


class VerdictRows:
    """Verdicts as one run shows them. Any thread may read it. Without a run, none has an outcome."""

    def __init__(self, verdicts: VerdictList, scores: Scores, *, has_run: bool) -> None:
        self.verdicts, self.scores, self.entries = verdicts, scores, verdicts.entries
        self.outcomes = verdicts.outcomes(scores) if has_run else None
        self.tags = verdicts.tags(scores)
        self.image_tags = list(map(verdicts.image_tags, range(len(verdicts))))
        keys = iter([Outcome(value).key for value in self.outcomes.outcome] if self.outcomes else ())
        self.outcome = [next(keys, None) if e.mark.verdict == "model wrong" else None for e in self.entries]

    def matching(self, query: Query) -> Ints:
        """Their rows, with the images in natural order."""
        words, ranks = query.text.casefold().split(), self.verdicts.images.ranks
        rows = [
            row
            for row, entry in enumerate(self.entries)
            if query.verdict in ("", entry.mark.verdict)
            and query.class_name in ("", entry.class_name)
            and query.tag in ("", *self.tags[row], *self.image_tags[row])
            and query.outcome in ("", self.outcome[row])
            and all(word in self._texts[row] for word in words)
        ]
        return np.array(sorted(rows, key=lambda row: ranks[self.entries[row].image]), np.int64)

    @lazy
    def table(self) -> Table:
        titles, entries = self.verdicts.images.titles, self.entries
        return Table(
            tr("Verdicts"),
            Column("image", tr("Image"), [titles[entry.image] for entry in entries], "long_text"),
            Column("class", tr("Class"), [entry.class_name for entry in entries]),
            verdict_column([entry.mark.verdict for entry in entries]),
            outcome_column("outcome", tr("In this run"), self.outcome),
            *tag_columns(self.tags, self.image_tags),
            Column("comment", tr("Comment"), [entry.mark.comment for entry in entries], "long_text"),
        )

    @lazy
    def _texts(self) -> list[str]:
        images = self.verdicts.images
        return [
            " ".join([e.mark.comment, images.titles[e.image], e.class_name, *own, *of_image]).casefold()
            for e, own, of_image in zip(self.entries, self.tags, self.image_tags, strict=True)
        ]


def verdict_column(rulings: Values) -> Column:
    return Column("verdict", tr("Verdict"), rulings, words={k: tr(v) for k, v in VERDICTS.items()})


def outcome_column(key: str, title: str, outcomes: Values) -> Column:
    return Column(key, title, outcomes, words={None: "", **{one.key: one.title for one in Outcome}})


def tag_columns(of_boxes: Sequence[Sequence[str]], of_images: Sequence[Sequence[str]]) -> list[Column]:
    return [
        Column("tags", tr("Tags"), [", ".join(tags) for tags in of_boxes]),
        Column("image_tags", tr("Image's tags"), [", ".join(tags) for tags in of_images]),
    ]

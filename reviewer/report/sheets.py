"""A report's content as rows of plain values, for the workbook, CSV and JSON. Undefined is None."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from reviewer.analysis.causes import Cause
from reviewer.analysis.comparison import BROKE, CHANGE_TITLES, FIXED
from reviewer.core.i18n import tr
from reviewer.core.progress import Progress
from reviewer.core.tables import Label
from reviewer.metrics.glossary import FIGURES
from reviewer.report import wording
from reviewer.report.content import Content
from reviewer.report.privacy import encodable

BLOCK = 2048

Value = str | int | float | bool | None
Kind = Literal["text", "name", "count", "share", "number", "pixels"]
"""A name is long text, and a share a fraction that is shown as a percentage."""


class Column(NamedTuple):
    key: str
    """Its name in CSV and JSON, in any language."""
    title: str
    kind: Kind = "text"


@dataclass(frozen=True)
class Table:
    title: str
    columns: Sequence[Column]
    count: int
    rows: Iterable[Sequence[Value]]
    """To be read once."""

    def read(self, progress: Progress) -> Iterator[Sequence[Value]]:
        for done, row in enumerate(self.rows):
            if not done % BLOCK:
                progress(done, self.count)
            yield row


def figure_columns(names: Iterable[str]) -> list[Column]:
    return [Column(n, wording.figure_title(n), "count" if FIGURES[n].is_count else "share") for n in names]


def classes(content: Content) -> Table:
    names = list(
        dict.fromkeys([*wording.class_columns(content.scores.iou, content.scores.beta, True), *FIGURES])
    )
    figures = content.scores.classes
    rows = [[content.classes[cls], *(figures[cls][name] for name in names)] for cls in content.class_rows]
    return Table(tr("Classes"), [Column("name", tr("Class")), *figure_columns(names)], len(rows), rows)


def images(content: Content) -> Table:
    """Worst first."""
    counts = content.scores.per_image(content.cls)
    order = content.image_rows[np.argsort(-counts[1:, content.image_rows].sum(axis=0), kind="stable")]
    columns = [_image(), *figure_columns(wording.COUNTS), Column("reviewed", tr("Reviewed"))]
    names = (content.image_names[image] for image in order.tolist())
    rows = zip(names, *counts[:, order].tolist(), content.reviewed[order].tolist(), strict=True)
    return Table(tr("Images"), columns, len(order), rows)


def errors(content: Content) -> Table:
    columns = [
        _image(),
        Column("cause", tr("Type")),
        *figure_columns(("fp", "fn")),
        Column("label_class", tr("Label's class")),
        Column("predicted_class", tr("Predicted class")),
        Column("confidence", tr("Confidence"), "number"),
        Column("iou", tr("IoU"), "number"),
        *_box("label_", tr("Label")),
        *_box("predicted_", tr("Prediction")),
        _units(),
        Column("verdict", tr("Verdict")),
        Column("comment", tr("Comment"), "name"),
    ]
    return Table(tr("Errors"), columns, len(content.mistakes), _error_rows(content))


def _error_rows(content: Content) -> Iterator[Sequence[Value]]:
    found = content.mistakes
    names, box_classes = np.array(content.image_names, object), np.array([*content.box_classes, None], object)
    keys, units = np.array([cause.key for cause in Cause], object), np.array(_UNITS, object)
    for start in range(0, len(found), BLOCK):
        rows = slice(start, start + BLOCK)
        image = found.image[rows]
        boxes = np.c_[found.label_box[rows], found.predicted_box[rows]].round(3)
        columns = [
            *(names[image], keys[found.cause[rows]], found.fp[rows].astype(int), found.fn[rows].astype(int)),
            *(box_classes[found.label_class[rows]], box_classes[found.predicted_class[rows]]),
            *map(_defined, (found.score[rows], found.iou[rows].round(6), *boxes.T)),
            units[content.images.nominal[image].astype(int)],
        ]
        for row, cells in enumerate(zip(*(column.tolist() for column in columns), strict=True), start):
            verdict = content.error_verdicts.get(row)
            yield *cells, *((verdict.verdict, verdict.comment) if verdict else (None, None))


def causes(content: Content) -> Table:
    columns = [
        *(Column("cause", tr("Type")), Column("meaning", tr("Meaning"), "name")),
        *(Column("errors", tr("Errors"), "count"), *figure_columns(("fp", "fn"))),
        *(Column("recoverable", tr("AP cost"), "share"), Column("ap_cost", tr("AP cost by TIDE"), "share")),
    ]
    rows = [[row.cause.key, row.cause.meaning, *row[1:]] for row in content.causes]
    return Table(tr("Error types"), columns, len(rows), rows)


def slices(content: Content) -> Table:
    names = ("labels", *wording.COUNTS, "recall", "ap", "mean_ap")
    columns = [
        *(Column("by", tr("Sliced by")), Column("name", tr("Slice"), "name")),
        *(Column("labels", tr("Labels"), "count"), *figure_columns(names[1:-1])),
        Column("mean_ap", tr("AP, classes weighing alike"), "share"),
    ]
    rows = [
        [one.dimension.key, content.slice_name(one), *(getattr(one, name) for name in names)]
        for one in content.slices
    ]
    return Table(tr("Slices"), columns, len(rows), rows)


def suspects(content: Content) -> Table:
    columns = [
        *(_image(), Column("kind", tr("Doubt")), Column("score", tr("Score"), "number")),
        *(Column("class", tr("Class")), Column("reason", tr("Reason"), "name")),
        *(Column("suggestion", tr("Suggestion"), "name"), *_box("", tr("Box")), _units()),
    ]
    rows: Iterable[list[Value]] = (
        [
            *(content.image_names[one.image], one.kind.key, one.score),
            *map(encodable, (one.class_name, one.reason, one.suggestion)),
            *(*one.box, _units_of(content, one.image)),
        ]
        for one in content.suspects
    )
    return Table(tr("Suspect labels"), columns, len(content.suspects), rows)


def changes(content: Content) -> Table:
    columns = [
        *(_image(), Column("change", tr("Change"))),
        *(Column("before_class", tr("Class before")), *_box("before_", tr("Before"))),
        *(Column("after_class", tr("Class after")), *_box("after_", tr("After")), _units()),
        *(Column("from_model", tr("From the model")), Column("saved", tr("Saved"))),
    ]

    def cells(label: Label | None) -> Sequence[Value]:
        return [content.box_classes[label.cls], *label.box] if label else [None] * 5

    rows = [
        [
            *(content.image_names[change.label.image], wording.change_kind(change)),
            *(*cells(change.before), *cells(change.after), _units_of(content, change.label.image)),
            *(change.from_model, change.saved),
        ]
        for change in content.changes
    ]
    return Table(tr("Changes"), columns, len(rows), rows)


def verdicts(content: Content) -> Table:
    columns = [
        *(_image(), Column("class", tr("Class")), Column("verdict", tr("Verdict"))),
        *(Column("comment", tr("Comment"), "name"), *_box("", tr("Box")), _units()),
    ]
    rows: list[list[Value]] = [
        [
            *(content.image_names[one.image], content.box_classes[one.cls], one.verdict, one.comment),
            *(*one.box, _units_of(content, one.image)),
        ]
        for one in content.verdicts
    ]
    return Table(tr("Verdicts"), columns, len(rows), rows)


def comparison(content: Content) -> Table:
    """For each pair of runs, a row for each class, and one with no class for all."""
    shares = {"a": tr("First"), "b": tr("Second"), "delta": tr("Difference")}
    shares |= {"low": tr("95% interval, from"), "high": tr("95% interval, to")}
    columns = [
        *(Column("run_a", tr("First run")), Column("run_b", tr("Second run"))),
        *(Column("class", tr("Class")), Column("figure", tr("Figure"))),
        *(Column(key, title, "share") for key, title in shares.items()),
        *(Column(kind, tr(CHANGE_TITLES[kind]), "count") for kind in (*FIXED, *BROKE)),
    ]
    rows = [
        [
            *(first, second, None if cls is None else content.classes[cls], result.headline),
            *(getattr(result.difference(result.headline, cls), key) for key in shares),
            *(result.count(kind, cls) for kind in (*FIXED, *BROKE)),
        ]
        for first, second, result in content.comparisons
        for cls in dict.fromkeys((content.cls, *content.class_rows))
    ]
    return Table(tr("Comparison"), columns, len(rows), rows)


_UNITS = ("pixels", "thousandths")
"""Boxes of an image of unknown size are in thousandths of its sides."""


def _units_of(content: Content, image: int) -> str:
    return _UNITS[int(content.images.nominal[image])]


def _units() -> Column:
    return Column("units", tr("Units"))


def _image() -> Column:
    return Column("image", tr("Image"), "name")


def _box(prefix: str, subject: str) -> list[Column]:
    titles = {"x": "x", "y": "y", "width": tr("width"), "height": tr("height")}
    return [
        Column(prefix + key, tr("{box}: {side}", box=subject, side=title), "pixels")
        for key, title in titles.items()
    ]


def _defined(values: NDArray[Any]) -> NDArray[Any]:
    cells = values.astype(object)
    cells[~np.isfinite(values)] = None
    return cells

"""A report's tables, as the XLSX, JSON and CSV reports hold them."""

from collections.abc import Mapping, Sequence

import numpy as np

from reviewer.analysis.causes import Cause
from reviewer.analysis.suspects import TITLES, shape_entry
from reviewer.analysis.tables import Column, Table, Values, attribute
from reviewer.analysis.tables.comparison import CHANGES, comparison_table
from reviewer.analysis.tables.diagnosis import cause_column, slice_table
from reviewer.analysis.tables.figures import (
    COUNTS,
    class_table,
    distinct_figures,
    figure_column,
    figure_table,
    split_table,
)
from reviewer.analysis.tables.keypoints import keypoint_table
from reviewer.analysis.tables.shapes import misfit_columns, shape_columns
from reviewer.analysis.terms import overlap_name
from reviewer.core.arrays import Bools, Ints
from reviewer.core.i18n import tr
from reviewer.core.shapes.editing import joined, parts
from reviewer.core.tables import Label
from reviewer.metrics.glossary import FIGURES
from reviewer.report import wording
from reviewer.report.content import Content
from reviewer.report.privacy import encodable
from reviewer.report.verdicts import outcome_column, verdict_column

_AP_FIGURES = ("map50", "map50_95", "ap")
_COUNTED_FIGURES = ("f1", "f_beta", "precision", "recall", *COUNTS, "scored_labels")


def classes(content: Content) -> Table:
    """With every figure."""
    figures = dict.fromkeys([*distinct_figures(content.scores, _AP_FIGURES + _COUNTED_FIGURES), *FIGURES])
    return class_table(content.scores, content.class_rows, figures, content.classes)


def main_figures(content: Content, classes: Sequence[int | None]) -> Table:
    """The class table with the figures that fit on a page."""
    figures = distinct_figures(content.scores, _AP_FIGURES * content.scored + _COUNTED_FIGURES)
    return class_table(content.scores, classes, figures, content.classes)


def images(content: Content) -> Table:
    """Worst first."""
    counts = content.scores.per_image(content.cls)
    order = content.image_rows[np.argsort(-counts[1:, content.image_rows].sum(axis=0), kind="stable")]
    reviewed = Column("reviewed", tr("Reviewed"), content.reviewed[order])
    return Table(
        tr("Images"),
        _image(content, order),
        *map(figure_column, COUNTS, counts[:, order]),
        reviewed,
        *_split(content, order),
        _image_tags(content, order)._replace(key="tags", title=tr("Tags")),
    )


def errors(content: Content) -> Table:
    found, names = content.mistakes, np.array([*content.box_classes, None], object)
    scorer, (rulings, comments) = content.scores.scorer, np.full((2, len(found)), None)
    for row, verdict in content.error_verdicts.items():
        rulings[row], comments[row] = verdict.verdict, verdict.comment
    tagged = {
        tag: (found.fn_class >= 0) & np.isin(found.label, rows.label)
        | (found.fp_class >= 0) & np.isin(found.prediction, rows.prediction)
        for tag, rows in content.review.error_tags(content.scores).items()
    }
    return Table(
        tr("Errors"),
        _image(content, found.image),
        cause_column(np.array([cause.key for cause in Cause], object)[found.cause], content.shape),
        figure_column("fp", found.fp.astype(np.int8)),
        figure_column("fn", found.fn.astype(np.int8)),
        Column("label_class", tr("Label's class"), names[found.label_class]),
        Column("predicted_class", tr("Predicted class"), names[found.predicted_class]),
        Column("confidence", tr("Confidence"), found.score, "number"),
        Column("iou", overlap_name(content.shape), found.iou.round(6), "number"),
        *_box("label_", tr("Label"), found.label_box.round(3)),
        *_box("predicted_", tr("Prediction"), found.predicted_box.round(3)),
        *shape_columns(content.shape, "label_", tr("Label"), scorer.labels, found.label),
        *shape_columns(content.shape, "predicted_", tr("Prediction"), scorer.predictions, found.prediction),
        *misfit_columns(content.scores, found.examples),
        _units(content, found.image),
        *_split(content, found.image),
        Column("tags", tr("Tags"), _joined(content, tagged, len(found))),
        _image_tags(content, found.image),
        verdict_column(rulings),
        Column("comment", tr("Comment"), comments, "long_text"),
    )


def splits(content: Content) -> Table:
    return split_table(content.scores, content.cls)


def runs(content: Content) -> Table:
    return content.run_table


def keypoints(content: Content) -> Table:
    """It has no rows unless keypoints are scored."""
    rows = content.scores.keypoints(content.cls)
    named = [row._replace(skeleton=encodable(row.skeleton), name=encodable(row.name)) for row in rows]
    return Table(tr("Keypoints"), *keypoint_table(named).columns)


def coco_figures(content: Content) -> Table:
    return figure_table([content.scores], content.cls, content.scores.coco_names)


def causes(content: Content) -> Table:
    return content.causes


def slices(content: Content) -> Table:
    table = slice_table(content.slices, [content.slice_name(one) for one in content.slices], content.shape)
    return table.pick("by", "name", "labels", *COUNTS, "recall", "ap", "mean_ap")


def suspects(content: Content) -> Table:
    found, titles = list(content.suspects), {kind.key: tr(title) for kind, title in TITLES.items()}
    return Table(
        tr("Suspect labels"),
        _image(content, content.suspects.image),
        Column("kind", tr("Doubt"), [one.kind.key for one in found], words=titles),
        attribute(found, "score", tr("Score"), "number"),
        Column("class", tr("Class"), [encodable(one.class_name) for one in found]),
        Column("reason", tr("Reason"), [encodable(one.reason) for one in found], "long_text"),
        Column("suggestion", tr("Suggestion"), [encodable(one.suggestion) for one in found], "long_text"),
        *_box("", tr("Box"), [one.box for one in found]),
        *_shapes(
            content, "suggested_shape", tr("Suggested shape"), [(one.after, one.before) for one in found]
        ),
        _units(content, content.suspects.image),
    )


def changes(content: Content) -> Table:
    found, titles = content.changes, {key: tr(title) for key, title in wording.CHANGES.items()}
    rows = [change.label.image for change in found]

    def side(prefix: str, class_title: str, title: str, labels: list[Label | None]) -> list[Column]:
        names = [label and content.box_classes[label.cls] for label in labels]
        boxes = [label.box if label else (np.nan,) * 4 for label in labels]
        return [Column(f"{prefix}class", class_title, names), *_box(prefix, title, boxes)]

    return Table(
        tr("Changes"),
        _image(content, rows),
        Column("change", tr("Change"), [wording.change_kind(change) for change in found], words=titles),
        *side("before_", tr("Class before"), tr("Before"), [change.before for change in found]),
        *side("after_", tr("Class after"), tr("After"), [change.after for change in found]),
        *_shapes(content, "before_shape", tr("Shape before"), [(one.before, one.after) for one in found]),
        *_shapes(content, "after_shape", tr("Shape after"), [(one.after, one.before) for one in found]),
        _units(content, rows),
        attribute(found, "from_model", tr("From the model")),
        attribute(found, "saved", tr("Saved")),
    )


def verdicts(content: Content) -> Table:
    found, rows = content.verdicts, [one.image for one in content.verdicts]
    tags = (content.review.tags_for(v.image, v.cls, v.box, content.whole, shape=v.shape) for v in found)
    return Table(
        tr("Verdicts"),
        _image(content, rows),
        Column("class", tr("Class"), [content.box_classes[one.cls] for one in found]),
        verdict_column([one.verdict for one in found]),
        attribute(found, "comment", tr("Comment"), "long_text"),
        *_box("", tr("Box"), [one.box for one in found]),
        _units(content, rows),
        Column("tags", tr("Tags"), [", ".join(map(content.scrub, own)) or None for own in tags]),
        _image_tags(content, rows),
    )


def marked_errors(content: Content) -> Table:
    """For each pair of runs, a row for each error marked "model wrong". Those not fixed come first."""
    marked, pairs = content.marked, [pair.runs for pair in content.comparisons]
    rows = [(a, b, place) for a, b in pairs for place in marked.unfixed_first(b)]
    places, outcomes = [place for *_, place in rows], list(map(marked.outcome, range(len(content.runs))))
    table, images = marked.table.take(places), [marked.entries[place].image for place in places]
    return Table(
        table.title,
        Column("run_a", tr("First run"), [content.run_names[a] for a, _, _ in rows]),
        Column("run_b", tr("Second run"), [content.run_names[b] for _, b, _ in rows]),
        _image(content, images),
        table["class"]._replace(values=list(map(encodable, table["class"].values))),
        table["error"],
        outcome_column("a", tr("First"), [outcomes[a][place] for a, _, place in rows]),
        outcome_column("b", tr("Second"), [outcomes[b][place] for _, b, place in rows]),
        table["comment"]._replace(values=list(map(content.scrub, table["comment"].values))),
        *_box("", tr("Box"), [marked.entries[place].box for place in places]),
        _units(content, images),
    )


def comparison(content: Content) -> Table:
    """For each pair of runs, a row for each class, and one with no class for all."""
    pairs, classes = content.comparisons, list(dict.fromkeys((content.cls, *content.class_rows)))
    keys, titles = ("a", "b", "delta", "low", "high", *CHANGES), {"a": tr("First"), "b": tr("Second")}
    tables = [comparison_table(pair.result, classes).pick(*keys).columns for pair in pairs]
    names = [None if cls is None else content.classes[cls] for cls in classes]
    return Table(
        tr("Comparison"),
        Column("run_a", tr("First run"), [pair.first for pair in pairs for _ in classes]),
        Column("run_b", tr("Second run"), [pair.second for pair in pairs for _ in classes]),
        Column("class", tr("Class"), names * len(pairs)),
        Column("figure", tr("Figure"), [pair.result.headline for pair in pairs for _ in classes]),
        *(
            Column(key, titles.get(key, same[0].title), [v for one in same for v in one.values], same[0].kind)
            for key, same in zip(keys, zip(*tables, strict=True), strict=False)
        ),
    )


def _split(content: Content, rows: Ints) -> list[Column]:
    """There is no such column unless there are several splits."""
    images = content.images
    return [Column("split", tr("Split"), list(map(images.split_of, rows)))] if images.splits else []


def _image(content: Content, rows: Values) -> Column:
    return Column("image", tr("Image"), np.array(content.image_names, object)[rows], "long_text")


def _units(content: Content, rows: Values) -> Column:
    """Boxes of an image of unknown size are in thousandths of its sides."""
    units = np.array(["pixels", "thousandths"], object)
    return Column("units", tr("Units"), units[content.images.nominal[rows].astype(int)])


def _image_tags(content: Content, rows: Values) -> Column:
    tagged = {tag: has[rows] for tag, has in content.image_tags.items()}
    return Column("image_tags", tr("Image's tags"), _joined(content, tagged, len(rows)))


def _joined(content: Content, tagged: Mapping[str, Bools], count: int) -> Values:
    """Each row's tags as one text, or None."""
    texts = np.full(count, None)
    for tag, has in zip(map(content.scrub, tagged), tagged.values(), strict=True):
        texts[has] = [f"{text}, {tag}" if text else tag for text in texts[has]]
    return texts


def _box(prefix: str, subject: str, boxes: Values) -> list[Column]:
    """Four columns, from (n, 4) boxes."""
    titles = {"x": "x", "y": "y", "width": tr("width"), "height": tr("height")}
    return [
        Column(prefix + key, tr("{box}: {side}", box=subject, side=title), values, "pixels")
        for (key, title), values in zip(titles.items(), np.reshape(boxes, (-1, 4)).T, strict=True)
    ]


def _shapes(
    content: Content, key: str, title: str, pairs: Sequence[tuple[Label | None, Label | None]]
) -> list[Column]:
    """The shapes in which the first of each pair differs from the second. Plain boxes have no column."""
    if not content.whole.scorer.labels.shapes and not any(
        one and one.shape for pair in pairs for one in pair
    ):
        return []
    kinds = ([parts(label.shape if label else None) for label in pair] for pair in pairs)
    changed = ({kind: part for kind, part in own.items() if part != other.get(kind)} for own, other in kinds)
    return [Column(key, title, [shape_entry(joined(each)) for each in changed], "long_text")]


ALL = {
    "splits": splits,
    "classes": classes,
    "keypoints": keypoints,
    "causes": causes,
    "slices": slices,
    "suspects": suspects,
    "runs": runs,
    "comparison": comparison,
    "marked_errors": marked_errors,
    "verdicts": verdicts,
    "changes": changes,
    "per_image": images,
    "errors": errors,
}
"""By their keys in the JSON report."""

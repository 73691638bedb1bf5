"""Choosing the errors, suspects, verdicts and changes that a report pictures, and captioning them."""

from dataclasses import dataclass

import numpy as np

from reviewer.analysis.causes import Cause
from reviewer.analysis.examples import Examples
from reviewer.analysis.explain import explain
from reviewer.analysis.suspects import Kind
from reviewer.core.arrays import Floats, Ints, run_heads
from reviewer.core.i18n import tr
from reviewer.core.shapes.editing import parts
from reviewer.report.content import Content
from reviewer.report.marked_errors import Drawn
from reviewer.report.mistakes import Mistakes
from reviewer.report.pictures.crops import Outline, Spot, error_spot
from reviewer.report.wording import VERDICTS, change_title
from reviewer.review.edits.history import NetChange
from reviewer.review.marks.verdicts import Verdict

ERROR_LIMITS = 360, 600
"""How many errors get pictures: within these, enough for one of each class and cause."""
PER_FINDING = 3
MAX_SUSPECTS = 18
MAX_OTHERS = 24
"""How many verdicts, changes and marked errors get pictures."""


@dataclass(frozen=True)
class Tile:
    spots: tuple[Spot, ...]
    """One, or a before and an after."""
    title: str
    text: str
    cls: int = -1
    comment: str = ""


@dataclass(frozen=True)
class Gallery:
    cause: Cause
    totals: dict[int, int]
    """How many errors each class has, pictured or not."""
    tiles: list[Tile]


def error_galleries(content: Content) -> list[Gallery]:
    errors = content.mistakes
    chosen = _pictured_rows(errors, len(content.classes))
    galleries = []
    for cause in (Cause[key.upper()] for key in content.causes["cause"].values):
        counts = np.bincount(errors.cls[errors.cause == cause.value])
        totals = {cls: count for cls, count in enumerate(counts.tolist()) if count}
        tiles = [_error_tile(content, row) for row in chosen[errors.cause[chosen] == cause.value].tolist()]
        galleries.append(Gallery(cause, totals, tiles))
    return [gallery for gallery in galleries if gallery.totals]


def finding_tiles(content: Content) -> list[list[Tile]]:
    """For each finding, its worst few errors, from different images."""
    errors, tiles = content.mistakes, []
    weight, none = _weight(errors), np.zeros(0, int)
    for point in content.findings:
        examples = point.examples or Examples(none, none)
        meant = (errors.fp_class >= 0) & np.isin(errors.prediction, examples.prediction)
        rows = np.flatnonzero(meant | (errors.fn_class >= 0) & np.isin(errors.label, examples.label))
        rows = rows[np.argsort(-weight[rows], kind="stable")]
        firsts = np.sort(np.unique(errors.image[rows], return_index=True)[1])[:PER_FINDING]
        pictured = [_error_tile(content, row) for row in rows[firsts].tolist()]
        tiles.append(suspect_tiles(content)[:PER_FINDING] if point.kind == "suspects" else pictured)
    return tiles


def suspect_tiles(content: Content) -> list[Tile]:
    tiles, labels = [], content.suspects.labels
    for one in content.suspects.take(slice(MAX_SUSPECTS)):
        outlines = [Outline.of_label(one.before, "label", content.shape, labels)] if one.before else []
        if one.after and one.kind != Kind.WRONG_CLASS:
            outlines.append(Outline.of_label(one.after, "fp", content.shape, labels))
        title = tr("{change}: {name}", change=one.title, name=one.class_name)
        tiles.append(Tile((Spot(one.image, tuple(outlines)),), title, one.reason, comment=one.suggestion))
    return tiles


def verdict_tiles(content: Content) -> list[Tile]:
    """Those with a comment first."""
    verdicts = sorted(content.verdicts, key=lambda verdict: not verdict.comment)[:MAX_OTHERS]
    return [
        Tile(
            (Spot(verdict.image, (_judged(content, verdict),)),),
            tr(VERDICTS[verdict.verdict]),
            content.box_classes[verdict.cls],
            comment=verdict.comment,
        )
        for verdict in verdicts
    ]


def _judged(content: Content, verdict: Verdict) -> Outline:
    """A verdict keeps only a box, so its shape is that of the label or prediction with that box."""
    for table in content.whole.scorer.labels, content.whole.scorer.predictions:
        span = table.in_image(verdict.image)
        for row in (
            np.flatnonzero(np.isclose(table.xywh[span], verdict.box, atol=0.01).all(axis=1)) + span.start
        ):
            return Outline.of_row(table, row, "label", content.shape)
    return Outline(verdict.box, "label")


def marked_tiles(content: Content, runs: tuple[int, int]) -> list[Tile]:
    """Each marked error under two runs. Those that the second has not fixed come first."""
    marked, tiles = content.marked, []
    table = marked.beside(*runs)
    for place in marked.unfixed_first(runs[1])[:MAX_OTHERS]:
        image, around = marked.entries[place].image, tuple(marked.around(place, runs))
        spots = (
            Spot(image, tuple(_outline(content, one) for one in marked.drawn(place, run)), around)
            for run in runs
        )
        title = tr("{change}: {name}", change=table["b"].text(place), name=table["class"].text(place))
        comment = content.scrub(table["comment"].text(place))
        tiles.append(Tile(tuple(spots), title, table["error"].text(place), comment=comment))
    return tiles


def _outline(content: Content, drawn: Drawn) -> Outline:
    return Outline.of_row(drawn.table, drawn.row, drawn.status.name.lower(), content.shape)


def change_tiles(content: Content) -> list[Tile]:
    return [_change_tile(content, change) for change in content.changes[:MAX_OTHERS]]


def _change_tile(content: Content, change: NetChange) -> Tile:
    """It draws what has changed, whichever shape is scored."""
    sides, labels = (change.before, change.after), content.whole.scorer.labels
    shapes = [content.shape]
    if change.before and change.after:
        old, new = parts(change.before.shape), parts(change.after.shape)
        moved = ["box"] if change.before.box != change.after.box else shapes
        shapes = [kind for kind in old | new if old.get(kind) != new.get(kind)] or moved
    drawn = [tuple(Outline.of_label(one, "label", s, labels) for s in shapes) if one else () for one in sides]
    both = tuple(box for outlines in drawn for outline in outlines for box in outline.extents)
    spots = (Spot(change.label.image, outlines, both) for outlines in drawn)
    title = change_title(change, content.box_classes)
    return Tile(tuple(spots), title, tr("Taken from the model.") if change.from_model else "")


def _error_tile(content: Content, row: int) -> Tile:
    errors = content.mistakes
    classes = (errors.fn_class[row], errors.fp_class[row])
    title = " → ".join(dict.fromkeys(content.classes[cls] for cls in classes if cls >= 0))
    if errors.fp_class[row] >= 0 and content.scored:
        title += f" {errors.score[row]:.2f}"
    why = explain(content.scores, label=int(errors.label[row]), prediction=int(errors.prediction[row]))
    spot = error_spot(errors, row)
    if why.prediction >= 0 and why.label >= 0 and why.kind in (Cause.BACKGROUND, Cause.MISSED):
        scorer = content.scores.scorer  # The two are on one object, and the sentence speaks of both.
        label = Outline.of_row(scorer.labels, why.label, "label" if why.iou is None else "fn", content.shape)
        found = Outline.of_row(scorer.predictions, why.prediction, "fp", content.shape)
        spot = Spot(spot.image, (label, found))
    verdict = content.error_verdicts.get(row)
    ruling = tr(VERDICTS[verdict.verdict]) if verdict else ""
    return Tile((spot,), title, why.text, int(errors.cls[row]), ruling)


def _pictured_rows(errors: Mistakes, class_count: int) -> Ints:
    """The rows to picture, worst first: the most confident FPs and the largest misses.

    Causes take turns, and within a cause so do classes, the one with the most errors first.
    """
    weight = _weight(errors)
    group = errors.cause.astype(np.int64) * class_count + errors.cls
    order = np.lexsort((-weight, group))
    order = order[np.lexsort((-np.bincount(group)[group[order]], _ranks(group[order]), errors.cause[order]))]
    limit = np.clip(np.count_nonzero(np.bincount(group)), *ERROR_LIMITS)
    return order[np.argsort(_ranks(errors.cause[order]), kind="stable")[:limit]]


def _weight(errors: Mistakes) -> Floats:
    """An FP's score; for an FN alone, a number under 1 that grows with its size."""
    side = np.sqrt(errors.label_box[:, 2:].prod(axis=1))
    return np.where(errors.fp_class >= 0, errors.score, side / (side + 100))


def _ranks(groups: Ints) -> Ints:
    """Each element's position in its run of equal values."""
    rows = np.arange(len(groups))
    return rows - np.maximum.accumulate(rows * run_heads(groups))

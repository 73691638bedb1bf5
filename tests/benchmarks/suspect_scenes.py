"""Made-up crowded and dense scenes, the mistakes that are planted in labels, and who has found them."""

from dataclasses import replace

import numpy as np

from reviewer.analysis.suspects import Kind
from reviewer.analysis.suspects.features import overlap_of, unjudged
from reviewer.analysis.suspects.table import seen_table
from reviewer.core.geometry import from_corners, to_corners
from reviewer.core.tables import Images, Labels, Predictions
from reviewer.metrics.overlap import box_iou
from reviewer.metrics.shape_choice import choose_shape


def shifted(rng, box, size):
    return np.r_[box[:2] + rng.uniform(0.15, 0.35, 2) * rng.choice([-1, 1], 2) * box[2:], box[2:]]


def shifted_and_clipped(rng, box, size):
    return from_corners(np.clip(to_corners(shifted(rng, box, size)), 0, np.tile(size, 2)))


def resized(rng, box, size):
    sides = box[2:] * rng.uniform(1.35, 1.8) ** rng.choice([-1, 1])
    return np.r_[box[:2] + (box[2:] - sides) / 2, sides]


def spoil(labels, seed, misplace=shifted):
    """The labels with one deleted, reclassified or misplaced in a tenth of the images, and those images.

    Any label may be chosen, even a difficult one that no model is expected to see.
    """
    rng, count = np.random.default_rng(seed), len(labels.images)
    cls, boxes, keep = labels.cls.copy(), labels.xywh.copy(), np.ones(len(labels), bool)
    chosen = rng.choice(np.unique(labels.image), count // 10, replace=False)
    for turn, image in enumerate(chosen):
        row = rng.integers(labels.starts[image], labels.starts[image + 1])
        if turn % 3 == 0:
            keep[row] = False
        elif turn % 3 == 1:
            cls[row] = (cls[row] + rng.integers(1, len(labels.classes))) % len(labels.classes)
        else:
            boxes[row] = misplace(rng, boxes[row], labels.images.size[image])
    return replace(labels, cls=cls, xywh=boxes).take(keep), np.isin(np.arange(count), chosen)


def thinned(labels, predictions, share, seed):
    """The labels that are left when this share is deleted, and the deleted ones. It may differ by label."""
    judged = ~unjudged(labels, overlap_of(labels, choose_shape(labels, [predictions])))
    gone = (np.random.default_rng(seed).random(len(labels)) < share) & judged
    return labels.take(~gone), labels.take(gone)


def jittered(rng, boxes, spread):
    return from_corners(to_corners(boxes) + rng.normal(0, spread, boxes.shape) * np.tile(boxes[:, 2:], 2))


def with_repeats(labels, share, seed):
    """This share of the labels drawn a second time, each edge about 2% off; and the ids of both of each."""
    rng = np.random.default_rng(seed)
    twice = labels.take(rng.random(len(labels)) < share)
    ids = twice.ids + labels.ids.max() + 1
    both = labels.followed_by(replace(twice, ids=ids, xywh=jittered(rng, twice.xywh, 0.02)))
    return both.take(np.argsort(both.image, kind="stable")), np.append(twice.ids, ids)


def street(seed, count=200, groups=8):
    """People in close groups, and a model that is less sure of hidden ones with NMS at an IoU of 0.7."""
    rng, drawn, found = np.random.default_rng(seed), [], []
    for image in range(count):
        group = np.arange(groups).repeat(rng.integers(1, 7, groups))
        height = rng.uniform(60, 260, groups)[group] * rng.normal(1, 0.06, len(group))
        width = height * rng.normal(0.4, 0.04, len(group))
        x = rng.uniform(200, 1600, groups)[group] + rng.normal(0, 0.9, len(group)) * width
        people = np.c_[x, 400 - 0.1 * height + rng.normal(0, 0.03, len(group)) * height, width, height]
        hidden = np.triu(box_iou(people[:, None], people), 1).max(axis=0)
        seen = np.vstack([jittered(rng, people, 0.035), jittered(rng, people, 0.15)])
        seen[len(people) :: 2, 0] = rng.uniform(0, 1800, len(seen[len(people) :: 2]))
        score = np.r_[rng.beta(8, 2, len(people)) * (1 - hidden), rng.beta(1, 6, len(people))]
        close, kept = box_iou(seen[:, None], seen) > 0.7, []
        for row in np.argsort(-score):
            if not close[row, kept].any():
                kept.append(row)
        drawn.append(np.c_[np.full(len(people), image), people])
        found.append(np.c_[np.full(len(kept), image), seen[kept], score[kept]])
    images = Images.build([f"{image}.jpg" for image in range(count)], size=(1920, 1080))
    drawn, found = np.vstack(drawn), np.vstack(found)
    return Labels.build(images, ["person"], drawn[:, 0], 0 * drawn[:, 0], drawn[:, 1:]), Predictions.build(
        images, ["person"], found[:, 0], 0 * found[:, 0], found[:, 1:5], found[:, 5]
    )


def dense(count, seed=0):
    """One image with this many labels and five times the predictions. Its area grows with the count."""
    rng, side = np.random.default_rng(seed), 40 * count**0.5
    boxes = np.c_[rng.uniform(0, side - 30, (3 * count, 2)), rng.uniform(15, 30, (3 * count, 2))]
    near = [jittered(rng, boxes[:count], spread) for spread in (0.04, 0.12, 0.12)]
    score = np.r_[rng.beta(8, 2, count), rng.beta(1, 8, 4 * count)]
    images, zeros = Images.build(["slide.png"], size=side), np.zeros(5 * count, int)
    return Labels.build(images, ["cell"], zeros[:count], zeros[:count], boxes[:count]), Predictions.build(
        images, ["cell"], zeros, zeros, np.vstack([*near, boxes[count:]]), score
    )


def deleted_under(table, gone, shape):
    """Per row of a table: the row of the deleted label that it overlaps most, by 0.5 or more; or -1."""
    pairs = overlap_of(gone, shape).pairs(table, slice(None), gone, slice(None), 0.5)
    pairs, under = pairs.take(np.argsort(pairs.iou)), np.full(len(table), -1)
    under[pairs.prediction] = pairs.label
    return under


def restored(found, gone):
    """Per suspect: the row of the deleted label that its first fix adds again, or -1."""
    order, under = np.argsort(found.image, kind="stable"), np.empty(len(found), int)
    each = found.take(order)
    columns = each.image, each.seen_cls, each.seen_xywh, each.seen_run, each.seen_row
    under[order] = deleted_under(seen_table(each.labels, each.runs, each.shape, *columns), gone, each.shape)
    return np.where(found.kind == Kind.MISSING, under, -1)


def restored_by_rule(labels, predictions, gone):
    """The same for the rule "confident unmatched predictions first"."""
    shape, every = choose_shape(labels, [predictions]), slice(None)
    matched = overlap_of(labels, shape).pairs(predictions, every, labels, every, 0.5, same_class=True)
    unmatched = predictions.take(~np.isin(np.arange(len(predictions)), matched.prediction))
    return deleted_under(unmatched, gone, shape)[np.argsort(-unmatched.score, kind="stable")]


def first_finds(mistakes):
    """Marks the first place of each mistake in a queue, where -1 is none."""
    first = np.zeros(len(mistakes), bool)
    first[np.unique(mistakes, return_index=True)[1]] = True
    return first & (mistakes >= 0)


def queue_ap(mistakes, total):
    """The average precision of a queue, out of `total` mistakes."""
    hits = first_finds(mistakes)
    return (hits * np.cumsum(hits) / np.arange(1, len(hits) + 1)).sum() / total

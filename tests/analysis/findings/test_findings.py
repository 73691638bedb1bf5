"""What is said first about models whose fault is known."""

from dataclasses import replace

import numpy as np
import pytest

from reviewer.analysis.advisor import advise
from reviewer.analysis.causes import Cause, causes
from reviewer.analysis.comparison import compare
from reviewer.analysis.costs import costs, recoverable
from reviewer.analysis.findings import findings, no_findings
from reviewer.analysis.slices import slices
from reviewer.core.tables import Images, Labels, Predictions
from reviewer.metrics.protocols import PROTOCOLS
from reviewer.metrics.scores import evaluate
from tests.analysis.error_scenes import CLASSES, street

IMAGES = Images.build([f"{'ab'[n // 50]}/{n}.jpg" for n in range(100)], size=(1000, 1000))
ROW = np.arange(400)
LABELS = Labels.build(IMAGES, CLASSES, ROW // 4, ROW % 2, [(100 + row % 4 * 200, 100, 80, 80) for row in ROW])
RARE = replace(LABELS, cls=np.where(ROW == 0, 2, LABELS.cls))


def boxes(rows=ROW, score=0.9, dx=0, dy=0, swap=False):
    """Predictions made from some of the labels."""
    some = LABELS.take(rows)
    return some.image, some.cls ^ swap, some.xywh + np.array([dx, dy, 0, 0]), np.full(len(some), score)


def scored(*parts, labels=LABELS):
    columns = map(np.concatenate, zip(*parts, strict=True))
    return evaluate(labels, Predictions.build(IMAGES, CLASSES, *columns))


MODELS = {
    "nearly all missed": ([boxes(ROW[:6])], Cause.MISSED, "Most labels are not found: 394 of 400."),
    "missed, with faint mix-ups": (
        [boxes(ROW[:6]), boxes(ROW[6:300], 0.02, swap=True)],
        Cause.MISSED,
        "Most labels are not found: 394 of 400.",
    ),
    "timid": ([boxes(score=0.1)], Cause.LOW_CONFIDENCE, "400 of the 400 FNs are found, but under"),
    "nearly all FP": (
        [boxes(score=0.5), *(boxes(dy=dy) for dy in (200, 400, 600))],
        Cause.BACKGROUND,
        "are FPs: 1,200 of 1,600.",
    ),
    "FPs that leave AP whole": (
        [boxes(), *(boxes(score=0.5, dy=dy) for dy in (200, 400))],
        Cause.BACKGROUND,
        "are FPs: 800 of 1,200.",
    ),
    "no predictions": ([boxes(ROW[:0])], Cause.MISSED, "no predictions, so all 400 labels are missed"),
    "too loose to match": ([boxes(dx=35)], Cause.LOCALISATION, "Poorly placed boxes cost the most"),
    "loose": ([boxes(dx=20), boxes(ROW[:8], dy=300)], None, "loose: 400 of the 400 TPs"),
    "classes swapped": ([boxes(swap=True)], Cause.WRONG_CLASS, "Wrong classes cost the most"),
}


@pytest.mark.parametrize("model", MODELS)
def test_the_first_finding_names_the_fault_and_every_one_has_examples(model):
    parts, cause, words = MODELS[model]
    found = findings(scored(*parts))
    assert (found[0].cause, words in found[0].text) == (cause, True), found[0].text
    assert all(len(finding.examples) for finding in found)
    assert {finding.cause for finding in found} <= {cause, None, Cause.BACKGROUND if cause is None else None}


def test_a_perfect_model_is_told_so():
    scores = scored(boxes())
    assert (findings(scores), no_findings(scores)) == ([], "There are no errors at these thresholds.")


def test_one_label_of_a_rare_class_is_named_as_that_and_does_not_sink_its_slice():
    scores = scored(boxes(), labels=RARE)
    (first,) = findings(scores)
    assert (first.kind, first.examples.label.tolist()) == ("rare", [0])
    assert "to 66." in first.text
    (piece,) = [piece for piece in slices(scores) if piece.name == "a"]
    assert (piece.labels, piece.fp, piece.fn) == (200, 1, 1)
    assert piece.mean_ap < 0.67 < 0.98 < piece.ap


def test_misses_are_worth_what_is_missing_beside_tides_figure():
    scores = scored(boxes(ROW[:6]), boxes(ROW[6:300], 0.02, swap=True))
    assert costs(scores).gain(Cause.MISSED) < 0.02 < 0.97 < recoverable(scores, Cause.MISSED)


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_the_worth_of_misses_is_what_scoring_again_with_them_found_gives(protocol):
    for seed in range(6):
        labels, given = street(seed)
        given = given.take((given.image % 3 > 0) & (given.cls != seed))
        scores = evaluate(labels, given, protocol=protocol, conf=seed / 6)
        missed = labels.take(np.sort(causes(scores).examples(Cause.MISSED).label))
        columns = [
            np.concatenate([getattr(t, name) for t in (given, missed)]) for name in ("image", "cls", "xywh")
        ]
        more = Predictions.build(
            labels.images, CLASSES, *columns, np.append(given.score, np.full(len(missed), scores.conf))
        )
        gained = evaluate(labels, more, protocol=protocol).column("ap") - scores.column("ap")
        worth = [recoverable(scores, Cause.MISSED, cls) for cls in (0, 1, 2, None)]
        np.testing.assert_allclose(worth, gained, atol=1e-12)


def test_every_table_counts_the_same_labels():
    scores = scored(boxes(), labels=replace(LABELS, crowd=ROW < 3, difficult=ROW > 397))
    counts = {
        scores.scored_labels,
        scores.tp + scores.fn,
        compare(scores, scores).as_dict()["labels"],
        advise(scores).overall.labels,
        sum(piece.labels for piece in slices(scores) if piece.dimension.key == "folder"),
    }
    assert (counts, scores.labels) == ({395}, 400)

from dataclasses import replace

import numpy as np
import pytest

from reviewer.core.errors import Cancelled, InputError
from reviewer.core.tables import Images, Predictions
from reviewer.formats.export import KINDS, export_labels, export_predictions
from tests.formats import samples as s
from tests.formats.samples import EXPECTED, load, rows


@pytest.mark.parametrize("kind", KINDS)
def test_an_export_opens_as_the_same_dataset(tmp_path, kind):
    labels = load(tmp_path / "set", s.coco()).labels
    export_labels(labels, kind, tmp_path / "all", copy_photos=True)
    again = load(tmp_path / "all")
    assert (again.format, rows(again.labels), len(again.images)) == (kind, EXPECTED, 3)
    export_labels(labels, kind, tmp_path / "part", images=np.array([1]), copy_photos=True)
    assert rows(load(tmp_path / "part").labels) == EXPECTED[3:]


@pytest.mark.parametrize(("kind", "code"), [("yolo", "crowd-dropped"), ("voc", "crowd-as-difficult")])
def test_what_the_target_cannot_hold_is_said(tmp_path, kind, code):
    labels = load(tmp_path / "set", s.coco()).labels
    labels = labels.changed(put=[replace(labels.record(0), crowd=True)])
    assert [note.code for note in export_labels(labels, kind, tmp_path / "out")] == [code, "boxes-only"]


def test_nothing_is_overwritten_or_left_half_written(tmp_path):
    dataset = load(tmp_path / "set", s.coco())
    s.write(tmp_path, {"a.json": s.labelme_file("a", [{"label": "cat", "score": 0.9}])})
    before = {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")}

    def cancel(done, total):
        if done == 2:
            raise Cancelled

    for target in (tmp_path / "set", tmp_path / "set/labels.json"):
        with pytest.raises(InputError, match="already exists"):
            export_labels(dataset.labels, "coco", target)
    for target in (tmp_path / "set/labels.json", tmp_path / "a.json"):
        with pytest.raises(InputError, match="does not hold predictions"):
            export_predictions(Predictions.build(dataset.images, s.CLASSES), target)
    with pytest.raises(Cancelled):
        export_labels(dataset.labels, "yolo", tmp_path / "out", progress=cancel)
    assert {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")} == before


@pytest.mark.parametrize("kind", ["yolo", "voc"])
def test_names_neither_leave_the_folder_nor_collide(tmp_path, kind):
    labels = load(tmp_path / "set", s.coco()).labels
    images = Images.build(["../../a.jpg", "/A.png", "C:\\b.jpg"], size=(200, 100))
    export_labels(replace(labels, images=images), kind, tmp_path / "deep/out")
    assert {path.name for path in (*tmp_path.iterdir(), *(tmp_path / "deep").iterdir())} == {
        "set",
        "deep",
        "out",
    }
    assert np.bincount(load(tmp_path / "deep/out").labels.image, minlength=3).sum() == 5


@pytest.mark.parametrize("target", ["p.json", "text"])
@pytest.mark.parametrize("extra", [False, True])
@pytest.mark.parametrize("sample", [s.yolo, s.coco])
def test_predictions_read_back_without_any_evidence(tmp_path, sample, target, extra):
    dataset = load(tmp_path / "set", sample())
    columns = ([2, 2], [1, 2 + extra], [[1, 2, 30, 40], [50, 50, 5, 5]], [0.5, 0.001])
    predictions = Predictions.build(dataset.images, (*s.CLASSES, "bird"), *columns)
    for _ in range(1 + target.endswith(".json")):  # Earlier results are replaced.
        export_predictions(predictions, tmp_path / target, dataset=dataset)
    again = s.run(tmp_path / "set", tmp_path / target).predictions
    assert (rows(again), again.score.tolist()) == (rows(predictions), [0.5, 0.001])

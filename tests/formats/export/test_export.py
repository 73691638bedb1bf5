from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image, ImageOps

from reviewer.core.errors import Cancelled, InputError
from reviewer.core.tables import Images, Predictions
from reviewer.formats.export.labels import KINDS, export_labels
from reviewer.formats.export.predictions import export_predictions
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


def with_boxes(folder, *boxes):
    file = s.coco_file()
    file["annotations"] = [{"id": i, "image_id": 1, "category_id": 1, "bbox": b} for i, b in enumerate(boxes)]
    return load(folder, s.photos() | {"labels.json": file}).labels


def test_yolo_boxes_are_cut_at_the_edge_and_those_outside_left_out(tmp_path):
    labels = with_boxes(tmp_path / "set", [-8, 20, 220, 40], [200, 0, 9, 9], [0, -30, 9, 9], [0, 0, 200, 100])
    notes = {note.code: note.text for note in export_labels(labels, "yolo", tmp_path / "out")}
    assert (tmp_path / "out/labels/a.txt").read_text() == "0 0.5 0.4 1 0.4\n0 0.5 0.5 1 1\n"
    assert ("1, first in a.jpg" in notes["boxes-cut"], "2, first" in notes["boxes-outside"]) == (True, True)


def test_voc_gets_whole_numbers_and_no_box_collapses(tmp_path):
    labels = with_boxes(tmp_path / "set", [10.4, 20.5, 30.3, 9.9], [5.1, 5.1, 0.2, 0.2], [1, 2, 3, 4])
    assert "2, first in a.jpg" in export_labels(labels, "voc", tmp_path / "out")[0].text
    boxes = ElementTree.parse(tmp_path / "out/Annotations/a.xml").iter("bndbox")
    assert [[int(side.text) for side in box] for box in boxes] == [
        [10, 21, 41, 30],
        [5, 5, 6, 6],
        [1, 2, 4, 6],
    ]


@pytest.mark.parametrize("orientation", [5, 6, 7, 8])
def test_yolo_boxes_turn_with_a_photo_that_was_labelled_without_its_rotation(tmp_path, orientation):
    picture, exif = Image.new("L", (s.WIDTH, s.HEIGHT)), Image.Exif()
    picture.paste(255, (10, 20, 50, 50))  # The first label.
    exif[0x0112] = orientation
    picture.save(s.write(tmp_path / "set", s.coco()) / "images/a.jpg", exif=exif, quality=100)
    export_labels(load(tmp_path / "set").labels, "yolo", tmp_path / "out", copy_photos=True)
    with Image.open(tmp_path / "out/images/a.jpg") as photo:
        x1, y1, x2, y2 = ImageOps.exif_transpose(photo).point(lambda value: value > 127).getbbox()
    assert load(tmp_path / "out").labels.xywh[0] == pytest.approx([x1, y1, x2 - x1, y2 - y1])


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

import csv
import json
import re
from dataclasses import replace

import cv2
import numpy as np
import openpyxl
import pytest

import reviewer
from reviewer.cli import main
from reviewer.core import palette
from reviewer.core.crops import ShapeLines
from reviewer.core.progress import silent
from reviewer.core.shapes.editing import distance, with_points
from reviewer.core.tables import Images
from reviewer.report import exports
from reviewer.report.kinds.html.outlines import MOST_POINTS, svg_paths
from reviewer.report.pictures.crops import Outline, Spot, thumbnails
from reviewer.report.pictures.drawing import draw
from reviewer.report.writing import KINDS, write_report
from tests.analysis.planted_shapes import CELL, CELLS, CLASSES, SHAPES, planted

PLAN = [*["right"] * 6, "localisation", "background", "missed", "wrong_class", "bad_label"]
POINTS = ["<b>nose</b>", "=1+1", *map(str, range(15))]


@pytest.fixture(params=SHAPES)
def shape(request):
    return request.param


@pytest.fixture
def files(tmp_path, shape):
    """A COCO dataset with photos, and its results."""
    labels, predictions, _ = planted(shape, 0, PLAN, 12)

    def entries(table):
        for row in range(len(table)):
            record = table.shapes.record(row)
            geometry = {"keypoints": record.keypoints} if record.keypoints else {}
            if shape != "keypoints":
                geometry = {"segmentation": record.polygons or [record.corners]}
            place = {"image_id": int(table.image[row]) + 1, "category_id": int(table.cls[row]) + 1}
            yield {"id": row + 1, **place, "bbox": table.xywh[row].tolist(), **geometry}

    (root := tmp_path / "data").mkdir()
    for name in labels.images.names:
        (root / name).write_bytes(cv2.imencode(".jpg", np.full((CELL, CELL * CELLS, 3), 90, np.uint8))[1])
    size, points = (
        {"width": CELL * CELLS, "height": CELL},
        {"keypoints": POINTS} if shape == "keypoints" else {},
    )
    dataset = {
        "images": [{"id": at, "file_name": name, **size} for at, name in enumerate(labels.images.names, 1)],
        "annotations": list(entries(labels)),
        "categories": [{"id": at, "name": name, **points} for at, name in enumerate(CLASSES, 1)],
    }
    results = [
        {**entry, "score": s} for entry, s in zip(entries(predictions), predictions.score, strict=True)
    ]
    (root / "labels.json").write_text(json.dumps(dataset))
    (root / "results.json").write_text(json.dumps(results))
    return root / "labels.json", root / "results.json"


@pytest.fixture
def edited(files, shape):
    """A review in which the second point of the first label has moved, within its box."""
    review = reviewer.load(*files, shape=shape)
    label = review.labels.record(0)

    def nudged(points):
        return np.where(np.arange(len(points))[:, None] == 1, 0.8 * points + 0.2 * points[:1], points)

    review.apply([(label, replace(label, shape=with_points(label.shape, nudged)))], "Nudge")
    return review


def test_every_report_names_the_shape_and_shows_an_edit_of_it(edited, shape, out):
    for kind in KINDS:
        write_report(edited, out / f"r{kind}")
    page, text = ((out / name).read_text("utf-8") for name in ("r.html", "r.md"))
    report, book = json.loads((out / "r.json").read_bytes()), openpyxl.load_workbook(out / "r.xlsx")
    noun = {"rotated": "rotated box", "mask": "mask", "keypoints": "pose"}[shape]
    assert all(f"Poor {noun}" in each and edited.scores().scored_by in each for each in (page, text))
    assert "Shape changed" in page
    assert re.search(f'<path class="{"dots" if shape == "keypoints" else "rings"} fp" d="M', page)
    assert '<rect class="halo"' not in page

    (change,) = report["changes"]
    assert (report["shape"], change["change"]) == (shape, "shape")
    assert change["before_shape"].keys() == change["after_shape"].keys()
    assert change["before_shape"] != change["after_shape"]
    row = dict(zip(*book["Changes"].values, strict=True))
    assert json.loads(row["Shape after"]) == change["after_shape"]
    assert all(one["suggested_shape"] for one in report["suspects"] if one["kind"] == "missing")

    with (out / "r.csv").open(encoding="utf-8-sig") as stream:
        poor = next(row for row in csv.DictReader(stream) if row["cause"] == "localisation")
    key = {"rotated": "turn", "mask": "covered", "keypoints": "keypoints_off"}[shape]
    assert re.match(
        {"rotated": r"38\.0", "mask": r"0\.3|0\.9|1\.0", "keypoints": "3, 4, 5"}[shape], poor[key]
    )
    write_report(edited, out / "r.csv")  # It is still known for a report, and so is replaced.

    posed = shape == "keypoints"
    assert report["coco"] == edited.scores().coco
    assert len(report.get("keypoints", ())) == 34 * posed
    assert any(name.startswith("Keypoints") for name in book.sheetnames) == posed
    for each in page, text:
        assert [word in each for word in ("AR75", "Misplaced", "OKS")] == [posed] * 3
        assert "<b>nose" not in each
    assert ("IoU" in re.sub(r'"data:[^"]*"', "", page + text)) != posed


def test_the_relabel_export_and_the_review_file_keep_an_edited_shape(edited, files, shape, out):
    request, wanted = exports.Request(edited), edited.labels.record(0).shape
    exports.labels(request, out / "again", kind="coco", photos=True)(silent)
    exports.review_file(request, out / "review.json")(silent)
    other = reviewer.load(*files, shape=shape, resume=False)
    other.merge_review(out / "review.json")
    for review in reviewer.load(out / "again"), other:
        assert distance(review.labels.record(0).shape, wanted) < 0.01


@pytest.mark.parametrize("command", ["errors", "thresholds", "compare", "suspects"])
def test_each_command_goes_by_the_shape(files, shape, command, capsys):
    words = [command, str(files[0]), *["-p", str(files[1])] * (1 + (command == "compare")), "--shape", shape]
    assert main(words) == 0
    assert ("OKS" in capsys.readouterr().out) == (shape == "keypoints")
    assert main([*words, "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    if command == "suspects":
        assert all("shape" in one["suggestion"] for one in found if one["kind"] == "badly_placed")
        assert "badly_placed" in [one["kind"] for one in found]
    else:
        assert found.get("runs", [found])[0]["shape"] == shape


def test_a_crop_s_lines_lie_on_their_object(tmp_path):
    """Also where the labels were made on a smaller copy."""
    photo, ring = np.zeros((800, 1200, 3), np.uint8), np.array([(900, 500), (1150, 560), (980, 760)])
    cv2.imwrite(str(tmp_path / "a.png"), cv2.fillPoly(photo, [ring], (255, 255, 255)))
    spot = Spot(0, (Outline((0, 0, 1, 1), "fp", ShapeLines([ring / 2])),))
    (crop,) = thumbnails(
        Images.build(["a.png"], [tmp_path / "a.png"], (600, 400)), [spot], 100, 50_000, silent
    )
    bright = cv2.imdecode(np.frombuffer(crop.jpeg, np.uint8), cv2.IMREAD_GRAYSCALE) > 60
    assert crop.outlines[0].lines.bounds == pytest.approx(cv2.boundingRect(bright.astype(np.uint8)), abs=2)


def test_a_photo_shows_the_shape_and_not_its_box():
    diamond = ShapeLines([np.array([(100.0, 40), (160, 100), (100, 160), (40, 100)])])
    pixels = draw(np.zeros((200, 200, 3), np.uint8), [Outline((40, 40, 120, 120), "tp", diamond)], [" "])
    assert pixels[130, 129, ::-1].tolist() == list(bytes.fromhex(palette.TP[1:]))
    assert not pixels[150:, 150:].any()


@pytest.mark.parametrize("far", [0, 1e9])
def test_any_shape_can_be_drawn(far):
    points = np.array([(5, 5, 1), (5 + far, 5, 2)], float)
    lines = ShapeLines([points[:, :2], points[:1, :2]], points[None, :, :2], points)
    assert draw(np.zeros((64, 64, 3), np.uint8), [Outline((0, 0, 1, 1), "fn", lines)], ["a"]).any()


def test_a_ragged_mask_is_thinned_for_the_page():
    rng, angles = np.random.default_rng(0), np.linspace(0, 2 * np.pi, 5000)
    ragged = 168 + np.c_[np.cos(angles), np.sin(angles)] * rng.uniform(140, 150, (5000, 1))
    specks = [rng.uniform(0, 336, 2) + rng.random((4, 2)) for _ in range(500)]
    path = svg_paths(ShapeLines([*specks, ragged]), 336)["rings"]
    assert len(re.findall(r"[\d.]+", path)) <= 2 * MOST_POINTS
    assert np.ptp(np.array(path[1 : path.index("z")].split(), float)) > 270

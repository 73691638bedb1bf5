"""Rotated boxes, masks and keypoints, read from each format and written to those that hold them."""

import base64
import io
import json
import math
import random
import re
from contextlib import suppress

import numpy as np
import pytest
from PIL import Image

import reviewer
from reviewer.cli import main
from reviewer.core.errors import InputError
from reviewer.core.shapes import Shape
from reviewer.core.shapes.run_lengths import Bitmap
from reviewer.formats.export.labels import export_labels
from reviewer.formats.export.predictions import export_predictions
from tests.formats import samples as s
from tests.metrics.shaped_scenes import coco_scene, opened, pycocotools_figures

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:pycocotools")
SIZE = s.WIDTH, s.HEIGHT
TURNED = [116, 18, 140, 50, 84, 92, 60, 60]  # 40 by 70 about (100, 55)
ANGLE = math.atan2(4, 3)
RING = [20, 10, 80, 10, 80, 60, 50, 30, 20, 60]
POSE = [30, 20, 2, 50, 40, 1, 0, 0, 0]
PIXELS = np.array([[1, 1, 0], [0, 1, 1]], bool)
RASTER = {"size": [s.HEIGHT, s.WIDTH], "counts": Bitmap(7, 4, PIXELS).encoded(SIZE)}


def text(numbers, separator=" "):
    return separator.join(f"{number:.9g}" for number in numbers)


def fractions(numbers, step=2):
    return text((np.reshape(numbers, (-1, step)) / (*SIZE, 1)[:step]).ravel())


def yolo(row, config=""):
    return {
        "data.yaml": f"val: images\nnames: [cat]\n{config}",
        "labels/a.txt": row,
        "images/a.jpg": s.photo(),
    }


def coco(category=None, **fields):
    image = {"id": 1, "file_name": "a.jpg", "width": s.WIDTH, "height": s.HEIGHT}
    annotations, categories = (
        [{"image_id": 1, "category_id": 1, **fields}],
        [{"id": 1, "name": "cat", **(category or {})}],
    )
    return {"labels.json": {"images": [image], "annotations": annotations, "categories": categories}}


def labelme(kind, numbers, **fields):
    shape = {"label": "cat", "shape_type": kind, "points": np.reshape(numbers, (-1, 2)).tolist(), **fields}
    return {
        "a.json": {"shapes": [shape], "imagePath": "a.jpg", "imageWidth": s.WIDTH, "imageHeight": s.HEIGHT}
    }


def cvat(element, labels=""):
    meta = f"<meta><task><labels>{labels}</labels></task></meta>"
    image = f'<image name="a.jpg" width="200" height="100">{element}</image>'
    return {"a.xml": f"<annotations>{meta}{image}</annotations>"}


def png():
    Image.fromarray(PIXELS).save(stream := io.BytesIO(), "PNG")
    return base64.b64encode(stream.getvalue()).decode()


def result(**fields):
    return {
        "run/results.json": [{"image_id": 1, "file_name": "a.jpg", "category_id": 1, "score": 0.9, **fields}]
    }


def open_both(tmp_path, labels, predictions, **options):
    run = s.write(tmp_path, predictions) / "run"
    return reviewer.load(s.write(tmp_path / "set", labels), run, **options)


ROBNDBOX = f"<robndbox><cx>100</cx><cy>55</cy><w>40</w><h>70</h><angle>{ANGLE}</angle></robndbox>"
ROTATED = {
    "yolo": yolo(f"0 {fractions(TURNED)}"),
    "radians": yolo(f"0 {fractions([100, 55, 40, 70])} {ANGLE - math.tau}"),
    "degrees": yolo(f"0 {fractions([100, 55, 40, 70])} {math.degrees(ANGLE) - 360}"),
    "dota": {"labelTxt/a.txt": f"imagesource:x\ngsd:1\n{text(TURNED)} cat 0\n", "images/a.jpg": s.photo()},
    "dota under a yaml": yolo(f"{text(TURNED)} cat"),
    "coco": coco(obb=[100, 55, 40, 70, ANGLE]),
    "rolabelimg": {
        "a.xml": f"<annotation><object><name>cat</name>{ROBNDBOX}</object></annotation>",
        "a.jpg": s.photo(),
    },
    "x-anylabeling": labelme("rotation", TURNED),
    "cvat": cvat(f'<box label="cat" xtl="80" ytl="20" xbr="120" ybr="90" rotation="{math.degrees(ANGLE)}"/>'),
}
POLYGONS = {
    "yolo": yolo(f"0 {fractions(RING)}"),
    "coco": coco(segmentation=[RING]),
    "labelme": labelme("polygon", RING),
    "cvat": cvat('<polygon label="cat" points="20,10;80,10;80,60;50,30;20,60"/>'),
}
RASTERS = {
    "coco": coco(segmentation=RASTER),
    "coco's list": coco(segmentation=RASTER | {"counts": [704, 1, 99, 2, 99, 1, 19094]}),
    "labelme": labelme("mask", [7, 4, 9, 5], mask=png()),
    "cvat": cvat('<mask label="cat" rle="0, 2, 2, 2" left="7" top="4" width="3" height="2"/>'),
}
SVG = '&lt;line data-node-from="1" data-node-to="2"&gt;&lt;c data-node-id="1" data-label-name="nose"&gt;'
SVG += '&lt;c data-node-id="2" data-label-name="paw"&gt;'
NAMES = ["nose", "paw", "tail"]
POSES = {
    "yolo": yolo(f"0 .2 .3 .2 .4 {fractions(POSE, 3)}", f"kpt_shape: [3, 3]\nkpt_names: {{0: {NAMES}}}"),
    "coco": coco({"keypoints": NAMES, "skeleton": [[1, 2]]}, bbox=[20, 10, 40, 40], keypoints=POSE),
    "cvat": cvat(
        '<skeleton label="cat"><points label="paw" occluded="1" points="50,40"/>'
        '<points label="nose" points="30,20"/></skeleton>',
        f"<label><name>cat</name><type>skeleton</type><svg>{SVG}</svg></label>"
        + "".join(f"<label><name>{name}</name><parent>cat</parent></label>" for name in NAMES),
    ),
}


@pytest.mark.parametrize("name", ROTATED)
def test_rotated_boxes_are_read(tmp_path, name):
    review = reviewer.load(s.write(tmp_path, ROTATED[name]))
    label = review.labels.record(0)
    assert (review.shape, review.classes) == ("rotated", ("cat",))
    assert (*label.shape.corners, *label.box) == pytest.approx([*TURNED, 60, 18, 80, 74])


@pytest.mark.parametrize("name", POLYGONS)
def test_polygons_are_read(tmp_path, name):
    label = reviewer.load(s.write(tmp_path, POLYGONS[name])).labels.record(0)
    assert (*label.shape.polygons[0], *label.box) == pytest.approx([*RING, 20, 10, 60, 50])


@pytest.mark.parametrize("name", RASTERS)
def test_rasters_are_read(tmp_path, name):
    shape = reviewer.load(s.write(tmp_path, RASTERS[name])).labels.record(0).shape
    assert (shape.runs, shape.size) == (RASTER["counts"], SIZE)


@pytest.mark.parametrize("name", POSES)
def test_poses_are_read_with_their_skeleton(tmp_path, name):
    review = reviewer.load(s.write(tmp_path, POSES[name]))
    (skeleton,) = review.labels.shapes.skeletons
    assert review.labels.record(0).shape.keypoints == pytest.approx(POSE)
    assert (review.classes, list(skeleton.names)) == (("cat",), NAMES)
    assert skeleton.edges == (() if name == "yolo" else ((0, 1),))


def test_ellipses_and_circles_are_polygons(tmp_path):
    ellipse = cvat('<ellipse label="cat" cx="50" cy="50" rx="30" ry="10" rotation="90"/>')
    for name, files, box in (
        ("a", ellipse, [40, 20, 20, 60]),
        ("b", labelme("circle", [9, 9, 9, 4]), [4, 4, 10, 10]),
    ):
        shapes = reviewer.load(s.write(tmp_path / name, files)).labels.shapes
        assert shapes.bounds()[0] == pytest.approx(box)
        assert shapes.area()[0] == pytest.approx(math.pi / 4 * box[2] * box[3], rel=0.01)


def test_a_yaml_gives_the_sigmas_or_is_refused(tmp_path):
    row, config = "0 .2 .3 .2 .4 .1 .2 -1 -1", "kpt_shape: [2, 2]\nkpt_oks_sigmas: "
    labels = reviewer.load(s.write(tmp_path / "a", yolo(row, config + "[.1, .3]"))).labels
    assert labels.shapes.skeletons[0].sigmas == (0.1, 0.3)
    assert labels.shapes.keypoints.labelled.tolist() == [[True, False]]
    with pytest.raises(InputError, match="kpt_oks_sigmas must be 2 numbers"):
        reviewer.load(s.write(tmp_path / "b", yolo(row, config + "[.1]")))


@pytest.mark.parametrize(
    ("shape", "labels", "predictions"),
    [
        ("rotated", ROTATED["dota"], {"run/Task1_cat.txt": f"a 0.9 {text(TURNED)}"}),
        ("rotated", ROTATED["yolo"], {"run/a.txt": f"0 {fractions(TURNED)} 0.9"}),
        ("rotated", ROTATED["yolo"], {"run/a.txt": f"0 100 55 40 70 {ANGLE + math.pi} 0.9"}),
        ("rotated", ROTATED["yolo"], {"run/a.txt": f"0 0.9 100 55 40 70 {math.degrees(ANGLE) + 180}"}),
        ("rotated", ROTATED["cvat"], result(rbox=[100, 55, 40, 70, ANGLE])),
        ("rotated", coco(segmentation=[TURNED]), result(poly=TURNED)),
        ("mask", ROTATED["yolo"], result(segmentation=[[*TURNED, *TURNED[-2:]]])),
        ("mask", POLYGONS["coco"], {"run/a.txt": f"0 {fractions(RING)} 0.9"}),
        ("mask", RASTERS["cvat"], result(segmentation=RASTER, bbox=[7, 4, 3, 2])),
        ("keypoints", POSES["coco"], {"run/a.txt": f"0 .2 .3 .2 .4 {fractions(POSE, 3)} 0.9"}),
        ("keypoints", POSES["yolo"], result(keypoints=[30, 20, 50, 40, 9, 9], bbox=[20, 10, 40, 40])),
        ("box", POLYGONS["coco"], result(bbox=[20, 10, 60, 50], segmentation=[])),
    ],
)
def test_predictions_meet_their_labels_by_the_richest_shared_shape(tmp_path, shape, labels, predictions):
    scores = open_both(tmp_path, labels, predictions).scores()
    assert (scores.shape, scores.tp, scores.cautions) == (shape, 1, [])
    assert scores.mean_iou == pytest.approx(1)


def test_an_angle_that_could_be_a_score_is_one_only_on_request(tmp_path):
    folder = s.write(tmp_path, yolo(f"0 {fractions([100, 55, 40, 70])} {ANGLE}"))
    assert reviewer.load(folder).shape == "box"
    review = reviewer.load(folder, label_layout="cxcywhr")
    assert review.labels.record(0).shape.corners == pytest.approx(TURNED)


def test_shapes_follow_their_boxes_out_of_a_networks_frame(tmp_path):
    block = np.ones((20, 30), bool)
    labels = coco(segmentation={"size": [100, 200], "counts": Bitmap(40, 10, block).encoded(SIZE)})
    padded = {
        "size": [400, 400],
        "counts": Bitmap(80, 120, block.repeat(2, 0).repeat(2, 1)).encoded((400, 400)),
    }
    review = open_both(tmp_path, labels, result(segmentation=padded), box_frame="letterboxed:400")
    assert review.predictions.shapes.record(0) == review.labels.record(0).shape


def test_a_raster_of_another_size_is_stretched_with_a_caution(tmp_path):
    half = {"size": [50, 100], "counts": Bitmap(10, 5, np.ones((10, 20), bool)).encoded((100, 50))}
    labels = coco(segmentation=[[20, 10, 60, 10, 60, 30, 20, 30, 20, 20]])
    scores = open_both(tmp_path, labels, result(segmentation=half, bbox=[20, 10, 40, 20])).scores()
    assert scores.mean_iou == 1
    assert "stretched" in scores.cautions[0]


def test_polygons_with_no_photo_meet_rasters_by_their_size(tmp_path):
    raster = {"size": [100, 200], "counts": Bitmap(20, 10, np.ones((20, 40), bool)).encoded(SIZE)}
    labels = {"labels/a.txt": "0 .1 .1 .3 .1 .3 .3 .1 .3 .1 .2"}
    assert open_both(tmp_path, labels, result(segmentation=raster)).scores().mean_iou == 1


def test_what_cannot_be_read_is_counted(tmp_path):
    files = result(segmentation=RASTER)
    files["run/results.json"] += result(segmentation=RASTER | {"counts": "1O"}, bbox=[1, 1, 2, 2])[
        "run/results.json"
    ]
    assert open_both(tmp_path / "a", RASTERS["coco"], files).scores().left_out.rows == 1

    labels = coco(segmentation=[[7, 4, 10, 4, "x", 6]], bbox=[7, 4, 3, 2])
    scores = open_both(tmp_path / "b", labels, result(segmentation=RASTER)).scores()
    assert scores.mean_iou == pytest.approx(4 / 6)
    assert "filled box: 1" in scores.cautions[0]

    review = open_both(tmp_path / "c", RASTERS["coco"], result(segmentation={"size": 5}, bbox=[7, 4, 3, 2]))
    assert review.shape == "box"
    assert "Only the predictions' boxes" in review.scores().cautions[0]
    with pytest.raises(InputError, match="segmentation"):
        open_both(tmp_path / "d", RASTERS["coco"], result(segmentation={"size": 5}))


def test_the_shape_follows_the_runs_and_the_users_choice(tmp_path):
    labels = coco(segmentation=[RING], keypoints=POSE, bbox=[20, 10, 60, 50], area=1800)
    review = open_both(tmp_path, labels, result(segmentation=[RING], keypoints=POSE))
    assert (review.shapes, review.shape) == (("box", "mask", "keypoints"), "keypoints")
    review.set_shape("mask")
    review.add_run(review.read_run(s.write(tmp_path / "boxes", result(bbox=[20, 10, 60, 50])) / "run"))
    assert (review.shapes, review.scores().scored_by) == (("box",), "coco, box")
    with pytest.raises(InputError, match="--shape"):
        review.set_shape("keypoints")
    review.remove_run(1)
    assert review.scores().scored_by == "coco, mask"


def test_shapes_survive_splits_hidden_classes_and_edits(tmp_path):
    rows = {
        "train": f"1 {fractions(RING)}\n0 {fractions([*RING[2:], 9, 9])}",
        "val": f"0 {fractions(TURNED)}",
    }
    files = {"data.yaml": "train: images/train\nval: images/val\nnames: [cat, dog]"}
    for split, row in rows.items():
        files |= {f"labels/{split}/a.txt": row, f"images/{split}/a.jpg": s.photo()}
    review = reviewer.load(s.write(tmp_path, files), split=["train", "val"], hide="dog")
    before = [review.labels.record(row).shape for row in range(2)]
    assert (*before[0].polygons[0], *before[1].corners) == pytest.approx([*RING[2:], 9, 9, *TURNED])
    review.change_label(review.labels.ids[0], cls=review.add_class("bird"))
    added = Shape(polygons=((1, 1, 5, 5, 1, 5),))
    review.add_label(0, "cat", shape=added)
    review.remove_label(review.labels.ids[2])
    review.undo()
    assert [review.labels.record(row).shape for row in range(3)] == [before[0], added, before[1]]


def test_the_command_names_the_shape(tmp_path, capsys):
    opened(tmp_path, *coco_scene(0, "keypoints"))
    command = [
        "score",
        str(tmp_path / "labels.json"),
        "-p",
        str(tmp_path / "results.json"),
        "--class-ids",
        "id",
    ]
    for options, shape, count in ([], "keypoints", 10), (["--shape", "box"], "box", 12):
        assert main([*command, "--json", *options]) == 0
        printed = json.loads(capsys.readouterr().out)
        assert (printed["protocol"], printed["shape"], len(printed["coco"])) == ("coco", shape, count)
    assert main(command) == 0
    printed = capsys.readouterr().out
    assert all(words in printed for words in ("protocol coco, keypoints", "AR75", "right_ankle"))


@pytest.mark.parametrize("kind", ["yolo", "coco"])
@pytest.mark.parametrize(
    "files", [ROTATED["dota"], POLYGONS["cvat"], POSES["cvat"]], ids=["rotated", "mask", "pose"]
)
def test_labels_are_exported_with_their_shape(tmp_path, kind, files):
    def numbers(review):
        shape = review.labels.record(0).shape
        return [*shape.corners, *sum(shape.polygons, ()), *shape.keypoints]

    review = reviewer.load(s.write(tmp_path / "set", files | {"images/a.jpg": s.photo()}))
    export_labels(review.labels, kind, tmp_path / "out", copy_photos=True)
    again = reviewer.load(tmp_path / "out", shape=review.shape)
    assert numbers(again) == pytest.approx(numbers(review))
    assert [one.names for one in again.labels.shapes.skeletons] == [
        one.names for one in review.labels.shapes.skeletons
    ]
    export_labels(review.labels, kind, tmp_path / "boxes", shape="box", copy_photos=True)
    assert reviewer.load(tmp_path / "boxes").labels.shapes is None


def test_a_raster_is_traced_over_its_whole_image(tmp_path):
    half = {"size": [50, 100], "counts": Bitmap(10, 5, np.ones((10, 20), bool)).encoded((100, 50))}
    review = reviewer.load(s.write(tmp_path / "set", coco(segmentation=half) | {"a.jpg": s.photo()}))
    notes = export_labels(review.labels, "yolo", tmp_path / "out", copy_photos=True)
    assert notes[0].code == "masks-traced"
    assert reviewer.load(tmp_path / "out").labels.xywh[0] == pytest.approx([20, 10, 40, 20])


def test_a_mask_in_parts_is_one_yolo_ring_that_turns_with_its_photo(tmp_path):
    parts = [[10, 10, 30, 10, 30, 30, 10, 30], [50, 10, 60, 10, 60, 30, 50, 30]]
    review = reviewer.load(
        s.write(tmp_path / "set", coco(segmentation=parts) | {"a.jpg": s.photo(orientation=6)})
    )
    export_labels(review.labels, "yolo", tmp_path / "out", copy_photos=True)
    shapes = reviewer.load(tmp_path / "out").labels.shapes
    assert (*shapes.bounds()[0], *shapes.area()) == pytest.approx([70, 10, 20, 50, 600])


@pytest.mark.parametrize("seed", [0, 1])
@pytest.mark.parametrize(("shape", "kind"), [("mask", "segm"), ("keypoints", "keypoints"), ("rotated", "")])
def test_exported_results_score_the_same(tmp_path, shape, kind, seed):
    review = opened(tmp_path, *coco_scene(seed, shape))
    export_labels(review.labels, "coco", tmp_path / "new.json")
    export_predictions(review.predictions, tmp_path / "run.json", dataset=review.dataset)
    written = [json.loads((tmp_path / name).read_text()) for name in ("new.json", "run.json")]
    figures = pycocotools_figures(*written, kind) if kind else opened(tmp_path, *written).scores().coco
    assert figures == pytest.approx(review.scores().coco, abs=1e-9)


RUNS = [
    result(segmentation=RASTER, keypoints=POSE, poly=TURNED),
    result(segmentation=[RING], rbox=[100, 55, 40, 70, ANGLE], bbox=[20, 10, 60, 50]),
    {"run/Task1_cat.txt": f"a 0.9 {text(TURNED)}"},
    {"run/a.txt": f"0 {fractions(RING)} 0.9"},
    {"run/a.txt": "0 100 55 40 70 -1.5 0.9"},
    {"run/a.txt": f"0 .2 .3 .2 .4 {fractions(POSE, 3)} 0.9"},
]
ODD = ["0", "-1", "1e8", "-1e8", "1e300", "1e999", "NaN", "", "0.5", "null", '"x"', "[]", "1, 2", "9" * 25]


@pytest.mark.parametrize("seed", range(6))
def test_an_odd_number_gives_figures_or_a_message(tmp_path, seed):
    rng = random.Random(seed)
    for case in range(25):
        files = [
            dict(rng.choice([*rng.choice([ROTATED, POLYGONS, RASTERS, POSES]).values()])),
            dict(rng.choice(RUNS)),
        ]
        side = rng.choice(files)
        name = rng.choice([name for name in side if not name.endswith(".jpg")])
        content = side[name] if isinstance(side[name], str) else json.dumps(side[name])
        if places := list(re.finditer(r"-?[\d.]*\d", content)):
            start, end = rng.choice(places).span()
            side[name] = content[:start] + rng.choice(ODD) + content[end:]
        with suppress(InputError):
            review = open_both(tmp_path / str(case), *files)
            for shape in review.shapes:
                review.set_shape(shape)
                for protocol in "coco", "ultralytics":
                    review.set_protocol(protocol)
                    json.dumps(review.scores().as_dict(), allow_nan=False)
            export_predictions(review.predictions, tmp_path / f"{case}.json")
            export_labels(review.labels, rng.choice(["yolo", "coco"]), tmp_path / f"{case}-out")

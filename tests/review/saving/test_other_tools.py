"""What Save writes suits the tool that owns the format, and is what the review showed."""

import base64
import io
import json
import math
import random
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

import reviewer
from reviewer.formats.dataset import Dataset
from reviewer.formats.loading import load_dataset
from tests.formats import samples as s
from tests.review import datasets

BOX = 12.346, 20.5, 30.3, 0.2


def saved(review):
    """Save, and check that the files then hold the boxes that were shown."""
    shown = review.labels.xywh
    review.save()
    assert load_dataset(review.inputs).labels.xywh == pytest.approx(shown, abs=2e-3)


def voc_numbers(path):
    return [side.text for box in ElementTree.parse(path).iter("bndbox") for side in box]


def test_voc_files_of_whole_numbers_stay_so(root):
    folder = datasets.voc(root) / "Annotations"
    (folder / "图 4.xml").unlink()
    decimal = folder / "图 3.xml"
    decimal.write_bytes(decimal.read_bytes().replace(b"</xmax>", b".5</xmax>"))
    review = reviewer.load(root)
    review.change_label(0, box=BOX)
    for image in (1, 3, 4, 5):
        review.add_label(image, 0, BOX)
    saved(review)
    assert voc_numbers(folder / "图 0.xml")[:4] == ["12", "21", "43", "22"]
    assert all(text.isdigit() for path in set(folder.iterdir()) - {decimal} for text in voc_numbers(path))
    assert voc_numbers(decimal)[-4] == "12.346"


def test_a_stored_edit_between_pixels_opens_as_it_was_and_is_rounded_by_save(root, monkeypatch):
    with monkeypatch.context() as older:
        older.setattr(Dataset, "snapped", lambda self, image, box: box)
        reviewer.load(datasets.voc(root), resume=True).change_label(0, box=BOX)
    review = reviewer.load(root, resume=True)
    assert review.labels.record(0).box == BOX
    review.save()
    assert voc_numbers(root / "Annotations" / "图 0.xml")[:4] == ["12", "21", "43", "22"]
    for shown in (review, reviewer.load(root, resume=True)):
        assert (shown.labels.record(0).box, shown.unsaved) == ((12, 21, 31, 1), 0)


def test_stored_edits_between_pixels_do_not_conflict_with_the_same_in_a_hand_off(root, tmp_path, monkeypatch):
    with monkeypatch.context() as older:
        older.setattr(Dataset, "snapped", lambda self, image, box: box)
        review = reviewer.load(datasets.voc(root), resume=True)
        review.change_label(0, box=BOX)
        review.add_label(1, 0, BOX)
        review.export_review(tmp_path / "review.json")
    result = reviewer.load(root, resume=True).merge_review(tmp_path / "review.json")
    assert (result.edits, result.already, result.conflicts) == (0, 2, [])


@pytest.mark.parametrize(
    ("layout", "row"),
    [
        ("xywh", "10 20 31 41"),
        ("xyxy", "10 20 31 41"),
        ("cxcywh", "50 50 31 41"),
        (None, "10 20 41 20 39 50 25 61"),
    ],
)
def test_text_rows_of_whole_pixels_stay_so(tmp_path, layout, row):
    review = reviewer.load(s.write(tmp_path, {"a.txt": f"cat {row}\n"}), label_layout=layout)
    review.change_label(0, box=(12.346, 20.5, 30.3, 17.7))
    review.add_label(0, 0, (40.2, 7.7, 15.1, 20), box_as_mask=True)
    saved(review)
    assert all(word.isdigit() for word in (tmp_path / "a.txt").read_text().split() if word != "cat")


def keypoints(path, step):
    """Each row's points, and which of them Ultralytics takes as labelled."""
    rows = np.loadtxt(path, ndmin=2)
    points = rows[:, 5:].reshape(len(rows), -1, step)
    assert rows.min() >= -0.01, "or it drops the image"
    assert points[..., :2].max() <= 1.01
    return (points[..., 2] > 0 if step == 3 else (points >= 0).all(axis=2)).tolist()


@pytest.mark.parametrize("points", [".1 .5 -0.001 -0.001 .9 .5", ".1 .5 2 .3 .3 0 .9 .5 1"])
@pytest.mark.parametrize("x", [0, 160])
def test_keypoints_keep_whether_they_are_labelled_and_new_ones_are_not(tmp_path, points, x):
    step = len(points.split()) // 3
    config = f"val: images\nnames: [cat]\nkpt_shape: [3, {step}]"
    s.write(tmp_path, s.photos() | {"data.yaml": config, "labels/a.txt": f"0 .5 .5 .2 .2 {points}\n"})
    review = reviewer.load(tmp_path)
    review.change_label(0, box=(x, 70, 40, 20))
    review.add_label(0, 0, (10, 10, 20, 20))
    saved(review)
    assert keypoints(tmp_path / "labels/a.txt", step) == [[True, False, True], [False] * 3]


def labelme(folder, shape):
    return reviewer.load(
        s.write(folder, s.photos("") | {"a.json": s.labelme_file("a", [{"label": "p"} | shape])})
    )


def shape_in(folder):
    return json.loads((folder / "a.json").read_bytes())["shapes"][0]


@pytest.mark.parametrize(
    "box", [(20.4, 10.7, 90.3, 30.2), (30, 30, 60, 40), (150, 60, 50, 40), (-1, -9, 30, 30)]
)
def test_a_labelme_mask_fits_its_points_and_its_photo(tmp_path, box):
    bitmap = Image.new("L", (61, 41))
    bitmap.paste(1, (0, 0, 30, 41))
    bitmap.paste(1, (0, 20, 61, 22))
    bitmap.save(png := io.BytesIO(), "PNG")
    mask = base64.b64encode(png.getvalue()).decode()
    review = labelme(tmp_path, {"points": [[10, 10], [70, 50]], "shape_type": "mask", "mask": mask})
    review.change_label(0, box=box)
    assert not review.changes()[0].mask_kept
    saved(review)
    shape = shape_in(tmp_path)
    (x1, y1), (x2, y2) = np.array(shape["points"]).astype(int)
    pixels = np.array(Image.open(io.BytesIO(base64.b64decode(shape["mask"]))))
    assert pixels.shape == np.zeros((s.HEIGHT, s.WIDTH))[y1 : y2 + 1, x1 : x2 + 1].shape
    assert (pixels[:, 0].all(), pixels[:, -1].all(), pixels.mean()) == (
        True,
        False,
        pytest.approx(0.5, abs=0.05),
    )


def test_a_damaged_mask_is_named_and_left_alone(tmp_path):
    review = labelme(tmp_path, {"points": [[10, 10], [70, 50]], "shape_type": "mask", "mask": "AAAA"})
    review.change_label(0, box=(1, 1, 9, 9))
    with pytest.raises(reviewer.InputError, match=r"a\.json has a damaged mask"):
        review.save()
    assert shape_in(tmp_path)["points"] == [[10, 10], [70, 50]]


def test_a_stretched_circle_stays_round(tmp_path):
    review = labelme(tmp_path, {"points": [[50, 50], [60, 50]], "shape_type": "circle"})
    review.change_label(0, box=(10, 10, 80, 40))
    saved(review)
    assert np.hypot(*((np.array(shape_in(tmp_path)["points"]) - (50, 30)) / (40, 20)).T) == pytest.approx(1)


def turned(centre, width, height, degrees):
    turn = complex(math.cos(math.radians(degrees)), math.sin(math.radians(degrees)))
    offsets = [complex(x * width, y * height) / 2 for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1))]
    return np.array([centre + offset * turn for offset in offsets])


def as_labelme(kind):
    def build(folder, degrees):
        points = [[p.real, p.imag] for p in turned(100 + 50j, 60, 25, degrees)]
        return labelme(
            folder, {"points": points, "shape_type": kind} | ({"direction": 0} if kind == "rotation" else {})
        )

    def corners(folder):
        shape = shape_in(folder)
        points = np.array(shape["points"]) @ (1, 1j)
        assert shape["shape_type"] == kind
        if kind == "rotation":
            assert np.exp(1j * shape["direction"]) == pytest.approx(np.sign(points[1] - points[0]), abs=1e-4)
        return points

    return build, corners


def as_obb(folder, degrees):
    row = " ".join(
        f"{p.real / s.WIDTH:.4f} {p.imag / s.HEIGHT:.4f}" for p in turned(100 + 50j, 60, 25, degrees)
    )
    return reviewer.load(s.write(folder, s.photos("") | {"a.txt": f"0 {row}"}))


def obb_corners(folder):
    return np.loadtxt(folder / "a.txt")[1:].reshape(4, 2) @ (s.WIDTH, s.HEIGHT * 1j)


def as_cvat(folder, degrees):
    box = f'<box label="a" xtl="70" ytl="37.5" xbr="130" ybr="62.5" rotation="{degrees}"/>'
    return reviewer.load(
        s.write(folder, {"a.xml": f'<annotations><image name="a.jpg">{box}</image></annotations>'})
    )


def cvat_corners(folder):
    box = ElementTree.parse(folder / "a.xml").find("image/box")
    x1, y1, x2, y2, degrees = (float(box.get(name)) for name in ("xtl", "ytl", "xbr", "ybr", "rotation"))
    return turned(complex(x1 + x2, y1 + y2) / 2, x2 - x1, y2 - y1, degrees)


ROTATED = {
    "labelme": as_labelme("oriented_rectangle"),
    "x-anylabeling": as_labelme("rotation"),
    "obb": (as_obb, obb_corners),
    "cvat": (as_cvat, cvat_corners),
}


@pytest.mark.parametrize("degrees", [0.5, 20, 45, 90, 130, 290])
@pytest.mark.parametrize("kind", ROTATED)
def test_a_rotated_rectangle_stays_one_and_fills_its_box(tmp_path, kind, degrees):
    build, corners = ROTATED[kind]
    review, rng = build(tmp_path, degrees), random.Random(degrees)
    for _ in range(5):
        review.change_label(0, box=(5, 5, rng.uniform(10, 180), rng.uniform(10, 90)))
        saved(review)
        a, b, c, d = corners(tmp_path)
        assert (a + c, np.angle((c - b) / (b - a))) == pytest.approx((b + d, math.pi / 2), abs=1e-4)


@pytest.mark.parametrize("kind", ROTATED)
def test_a_rotated_rectangle_keeps_its_angle_where_it_can(tmp_path, kind):
    build, corners = ROTATED[kind]
    review = build(tmp_path, 20)
    review.change_label(0, box=(5, 5, 80, 46))
    saved(review)
    a, b, *_ = corners(tmp_path)
    assert np.angle(b - a, deg=True) == pytest.approx(20, abs=0.05)

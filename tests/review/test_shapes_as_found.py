"""Files as people have them: a few outlines among boxes, corners past the edge, poses with no visibility."""

import json

import numpy as np
import pytest

import reviewer
from reviewer.core.shapes.editing import moved
from reviewer.review.errors import BoxAsMask
from tests.formats import samples as s

BOX_ROW, POLYGON_ROW = "0 0.5 0.5 0.2 0.2\n", "0 0.1 0.1 0.3 0.1 0.2 0.4 0.15 0.4 0.1 0.3\n"


def yolo(root, config="", **rows):
    files = {"data.yaml": f"val: images\nnames: [cat]\n{config}"}
    for stem, text in rows.items():
        files |= {f"labels/{stem}.txt": text, f"images/{stem}.jpg": s.photo()}
    return s.write(root / "set", files)


def widths(path):
    return [len(row.split()) for row in path.read_text().splitlines()]


def test_a_box_can_be_added_anywhere_in_a_dataset_of_boxes(root):
    folder = yolo(root, a=BOX_ROW * 3, b=POLYGON_ROW, c=BOX_ROW + POLYGON_ROW)
    review = reviewer.load(folder, resume=True)
    with pytest.raises(BoxAsMask):  # The window still asks.
        review.add_label("b.jpg", 0, (10, 10, 30, 20), box_as_mask=None)
    for image in range(3):
        review.add_label(image, 0, (10, 10, 30, 20))
    review.close()
    reviewer.load(folder, resume=True).save()
    assert [widths(folder / f"labels/{stem}.txt") for stem in "abc"] == [[5] * 4, [11, 9], [5, 11, 5]]


def test_an_outline_of_four_points_does_not_make_boxes_rotated(root):
    review = reviewer.load(yolo(root, a=BOX_ROW * 2, b="0 0.1 0.1 0.3 0.1 0.25 0.4 0.1 0.3"))
    review.save_copy(root / "out", kind="yolo")
    assert (review.shape, widths(next(root.glob("out/**/a.txt")))) == ("box", [5, 5])


def test_a_coco_copy_keeps_a_few_outlines(root):
    review = reviewer.load(yolo(root, a=BOX_ROW * 2, b=POLYGON_ROW))
    review.save_copy(root / "out.json")
    assert reviewer.load(root / "out.json").labels.shapes.present.tolist() == [False, False, True]


def test_a_converted_copy_is_in_the_shape_that_was_asked_for(root):
    review = reviewer.load(yolo(root, a=POLYGON_ROW), shape="box")
    review.save_copy(root / "out", kind="yolo")
    review.save_copy(root / "out.json")
    assert widths(next(root.glob("out/**/a.txt"))) == [5]
    assert reviewer.load(root / "out.json").labels.shapes


def test_a_point_at_the_origin_with_no_visibility_is_unlabelled(root):
    folder = yolo(root, "kpt_shape: [2, 2]", a="0 0.5 0.5 0.4 0.4 0.5 0.5 0 0")
    review = reviewer.load(folder)
    shape = review.labels.record(0).shape
    review.change_label(0, shape=moved(shape, 0.1 * s.WIDTH, 0))
    review.save()
    assert shape.keypoints[2::3] == (2, 0)
    assert (folder / "labels/a.txt").read_text().split()[5:] == ["0.6", "0.5", "0", "0"]


@pytest.mark.parametrize(
    ("row", "written", "codes"),
    [
        ("-0.1 0.3 0.1 0.1 0.3 0.3 0.1 0.5", "-0.1 0.3 0.1 0.1 0.3 0.3 0.1 0.5", []),
        ("-0.2 0.3 0.2 0.1 0.2 0.5", "0 0.2 0.2 0.1 0.2 0.5 0 0.4", ["boxes-cut"]),
    ],
)
def test_an_export_bends_no_side_that_crosses_the_edge(root, row, written, codes):
    notes = reviewer.load(yolo(root, a=f"0 {row}")).save_copy(root / "out", kind="yolo")
    numbers = next(root.glob("out/**/a.txt")).read_text().split()[1:]
    assert np.array(numbers, float) == pytest.approx(np.array(written.split(), float))
    assert [note.code for note in notes if note.level == "warning"] == codes


@pytest.mark.parametrize("filler", [[[0] * 6], [[10, 10, 30, 20]]])
def test_a_polygon_of_no_area_is_exported_as_its_box(root, filler):
    file = {
        "images": [{"id": 1, "file_name": "a.jpg", "width": 100, "height": 100}],
        "categories": [{"id": 1, "name": "cat"}],
        "annotations": [
            {"id": 1, "image_id": 1, "category_id": 1, "bbox": [10, 10, 30, 20], "segmentation": filler}
        ],
    }
    review = reviewer.load(s.write(root / "set", {"a.json": json.dumps(file)}))
    review.save_copy(root / "out", kind="yolo")
    assert next(root.glob("out/**/a.txt")).read_text() == "0 0.1 0.1 0.4 0.1 0.4 0.3 0.1 0.3\n"

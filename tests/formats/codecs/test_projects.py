"""Datasets as they lie in a YOLO user's project, and what a weak model leaves there."""

import os

import numpy as np
import pytest

import reviewer
from reviewer.core.errors import AmbiguousInput, InputError
from reviewer.formats.parsing import forking, json_blocks
from tests.formats import samples as s
from tests.formats.samples import EXPECTED, load, rows


def under(folder, files):
    return {folder + name: content for name, content in files.items()}


def test_a_path_may_count_from_the_top_of_the_project(tmp_path):
    config = "ultralytics/cfg/datasets/mine.yaml"
    s.write(tmp_path, {config: "path: datasets/mine\n" + s.yolo()["data.yaml"]})
    with pytest.raises(InputError, match="Check its “path”"):
        load(tmp_path / config)
    s.write(tmp_path, under("datasets/mine/", s.yolo()))
    assert rows(load(tmp_path / config).labels) == EXPECTED


def test_runs_are_not_labels_at_any_depth(tmp_path):
    files = {name: content for name, content in s.yolo().items() if name != "data.yaml"}
    files |= under("yolov5/runs/val/exp/", {"labels/a.txt": "0 0.5 0.5 0.1 0.1\n"})
    assert load(tmp_path, files).place == tmp_path / "labels"


def test_chinese_folder_names_pair(tmp_path):
    files = {
        name.replace("JPEGImages", "图片").replace("Annotations", "标注"): c for name, c in s.voc().items()
    }
    assert all(load(tmp_path, files).images.paths)


def test_photos_named_like_lists_keep_their_predictions(tmp_path):
    files = {}
    for stem in ("test", "test1", "train2", "val2017"):
        row = s.yolo_row(0, 10, 10, 50, 50)
        files |= {
            f"images/{stem}.jpg": s.photo(),
            f"labels/{stem}.txt": row,
            f"runs/{stem}.txt": f"{row} 0.9",
        }
    assert reviewer.load(s.write(tmp_path, files), tmp_path / "runs").scores().tp == 4


def test_a_model_that_found_nothing_has_an_ap_of_zero(tmp_path):
    (s.write(tmp_path, s.yolo()) / "runs" / "labels").mkdir(parents=True)
    assert reviewer.load(tmp_path, tmp_path / "runs" / "labels").scores().map50 == 0


def scene(folder, pairs):
    """An image for each (label, prediction) pair of rows."""
    files = {"data.yaml": "val: images\nnames: [c, b, a]\n"}
    for image, (label, prediction) in enumerate(pairs):
        files |= {f"labels/{image}.txt": label, f"runs/{image}.txt": f"{prediction} 0.9"}
    return reviewer.load(s.write(folder, files), folder / "runs").predictions


def test_a_model_that_favours_the_wrong_class_is_not_taken_for_an_offset(tmp_path):
    box = "0.5 0.5 0.2 0.2"
    assert set(scene(tmp_path, [(f"{int(i % 5 == 0)} {box}", f"1 {box}") for i in range(50)]).cls) == {1}


def test_one_class_against_another_could_be_either_so_it_is_asked(tmp_path):
    with pytest.raises(AmbiguousInput, match="--class-ids"):
        scene(tmp_path, [("0 0.5 0.5 0.2 0.2", "1 0.5 0.5 0.2 0.2")] * 50)


def test_a_few_lucky_overlaps_do_not_change_a_weak_models_layout(tmp_path):
    labels = ["0 0.6 0.6 0.2 0.2" if image % 10 == 0 else "0 0.1 0.1 0.1 0.1" for image in range(60)]
    predictions = scene(tmp_path, [(label, "0 0.5 0.5 0.2 0.2") for label in labels])
    assert np.allclose(predictions.xywh, (400, 400, 200, 200))


@pytest.mark.skipif(not hasattr(os, "memfd_create"), reason="only Linux forks")
def test_results_are_read_in_one_process_if_the_system_refuses_a_second(tmp_path, monkeypatch):
    refused = []

    def fork():
        refused.append(True)
        raise BlockingIOError

    monkeypatch.setattr(os, "fork", fork)
    monkeypatch.setattr(forking, "can_fork", lambda: True)
    monkeypatch.setattr(json_blocks, "SHARED_FROM_BYTES", 0)
    s.write(tmp_path, under("set/", s.coco()) | {"p.json": s.results(lambda stem: s.STEMS.index(stem) + 1)})
    assert rows(s.run(tmp_path / "set", tmp_path / "p.json").predictions) == EXPECTED
    assert refused


def test_no_errors_at_all_and_a_class_with_no_labels(tmp_path):
    files = under("set/", s.yolo() | {"data.yaml": "val: images\nnames: [cat, dog, 安全帽, bird]\n"})
    perfect = s.results(first=0)
    stray = perfect[0] | {"image_id": "c", "category_id": 3}
    s.write(tmp_path, files | {"perfect.json": perfect, "stray.json": [*perfect, stray]})
    for name, fp in (("perfect.json", 0), ("stray.json", 1)):
        scores = reviewer.load(tmp_path / "set", tmp_path / name).scores(conf=0)
        assert (scores.tp, scores.fp, scores.fn, scores.map50) == (5, fp, 0, pytest.approx(1))
        assert [(row.ap, row.fp) for row in scores.classes if row.name == "bird"] == [(None, fp)]

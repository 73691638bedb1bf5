import json

import pytest

import reviewer
from reviewer import InputError
from reviewer.cli import main
from reviewer.inference.settings import ModelSettings
from reviewer.report.writing import write_report
from reviewer.review.demo import demo_copy


def test_a_live_models_classes_are_merged_and_hidden_like_the_labels():
    dataset, model = demo_copy()
    plain = {row.name: row.predictions for row in reviewer.load(dataset, model=model).scores().classes}
    review = reviewer.load(dataset, model=model, hide="chip", merge={"LED": "diode"})
    regrouped = {row.name: row.predictions for row in review.scores().classes}
    assert regrouped.keys() == plain.keys() - {"chip", "LED"}
    assert regrouped["diode"] > plain["diode"]
    assert review.scores().map50 > 0.85


def test_a_live_run_extends_to_the_splits_that_are_shown(boards):
    dataset, model = boards
    review = reviewer.load(dataset, model=model)
    run_id, val = review.run.id, review.scores().coco
    review.show_splits("train", "val")
    assert (len(review.runs), review.run.id, review.scores().images) == (1, run_id, 8)
    assert review.scores(split="val").coco == val
    assert (
        review.scores(split="train").coco == reviewer.load(dataset, model=model, split="train").scores().coco
    )


def test_every_run_comes_back_with_its_id_and_name(boards, tmp_path):
    dataset, model = boards
    saved = tmp_path / "saved.json"
    assert main(["predict", str(dataset), "--model", str(model), "-o", str(saved)]) == 0
    review = reviewer.load(dataset, saved, model=model, resume=True)
    review.select_run(
        review.add_run(review.job(model, ModelSettings(nms_iou=0.2, class_joins=(("LED", "diode"),))).run())
    )
    review.rename_run(0, " 基线\n")
    expected = [(run.id, run.name, review.scores(run=at).coco) for at, run in enumerate(review.runs)]
    assert [name for _, name, _ in expected] == ["基线", "detector", "detector (2)"]

    later = reviewer.load(dataset, resume=True)
    assert [(run.id, run.name, later.scores(run=at).coco) for at, run in enumerate(later.runs)] == expected
    assert (later.active, reviewer.load(dataset).runs) == (2, ())
    later.remove_run(1)
    assert [run.name for run in reviewer.load(dataset, saved, resume=True).runs] == ["基线", "detector (2)"]
    with pytest.raises(InputError, match="needs a name"):
        later.rename_run(0, " ")

    away = saved.rename(tmp_path / "away")
    last = reviewer.load(dataset, resume=True)
    assert (last.run.id, "saved.json is no longer there" in last.notes_of(0)[0].text) == (
        expected[2][0],
        True,
    )
    last.rename_run(1, "kept")
    away.rename(saved)
    last = reviewer.load(dataset, resume=True)
    assert (last.runs[0].name, last.scores(run=0).coco) == expected[0][1:]
    last.add_run(last.job(model).run())
    assert last.runs[-1].id == 4


def test_a_run_comes_back_with_its_own_options_and_not_those_of_the_next(boards, tmp_path):
    dataset, model = boards
    first, second = tmp_path / "first", tmp_path / "second"
    for folder in first, second:
        assert main(["predict", str(dataset), "--model", str(model), "-o", str(folder)]) == 0
        min(folder.glob("board*")).unlink()
    reviewer.load(dataset, first, resume=True, only_covered=True)
    for given, options, images in (second, {}, [3, 2]), (first, {"only_covered": True}, [2, 3]):
        review = reviewer.load(dataset, given, resume=True, **options)
        assert [review.scores(run=run).images for run in (0, 1)] == images


def test_the_run_of_another_split_waits_for_it_and_stays_out_of_reports(boards, tmp_path):
    dataset, model = boards
    for split in "val", "train":
        path = tmp_path / f"{split}.json"
        assert main(["predict", str(dataset), "--split", split, "--model", str(model), "-o", str(path)]) == 0
        review = reviewer.load(dataset, path, split=split, resume=True)
    assert [(run.name, run.covers_any) for run in review.runs] == [("train", True), ("val", False)]
    write_report(review, tmp_path / "report.json")
    report = json.loads((tmp_path / "report.json").read_bytes())
    assert (report["comparison"], report["cautions"]) == ([], [])
    review.show_splits("val")
    assert (review.run.name, review.scores().images) == ("val", 3)

import json
import shutil

import cv2
import pytest

import reviewer
from reviewer.cli import main
from reviewer.core import photos
from reviewer.core.errors import InputError
from reviewer.review.calls import looking
from reviewer.review.demo import demo_copy


@pytest.fixture
def run(capsys):
    def run(*words, status=0):
        assert main(list(map(str, words))) == status
        return capsys.readouterr()

    return run


@pytest.fixture
def spoiled(boards):
    """The few boards, where the first label of one has the wrong class."""
    dataset, model = boards
    review = reviewer.load(dataset, split="all")
    label = review.labels.record(0)
    review.change_label(label.id, cls=(label.cls + 3) % 6)
    review.save()
    return dataset, model, review.images.names[label.image], review.classes[label.cls]


@pytest.fixture
def unlabelled(tmp_path):
    """Six new boards, a smaller copy of one, a photo that `boards` has, and a broken file."""
    folder, every = tmp_path / "新 photos", sorted((demo_copy()[0].parent / "images").iterdir())
    folder.mkdir()
    for photo in every[20:26]:
        shutil.copy(photo, folder)
    shutil.copy(every[0], folder / "known.jpg")
    cv2.imencode(".png", cv2.resize(photos.decode(every[20]), None, fx=0.8, fy=0.8))[1].tofile(
        folder / "copy.png"
    )
    (folder / "broken.jpg").write_bytes(b"")
    return folder


def test_suspects_need_no_predictions(run, spoiled):
    dataset, model, image, name = spoiled
    for options, source in ((), "colour and gradients"), (("--embedder", model), "detector.onnx"):
        printed = run("suspects", dataset, "--all-splits", "--json", *options)
        found = [(one["image"], one["suggestion"]["class"]) for one in json.loads(printed.out)]
        assert (image, name) in found[:2]
        assert source in printed.err
    assert "looks like" not in run("suspects", dataset, "--all-splits", "--no-pixels").out


def test_a_large_dataset_is_looked_at_only_when_asked(run, spoiled, monkeypatch, tmp_path):
    dataset, model, *_ = spoiled
    monkeypatch.setattr(looking, "UNASKED_PHOTOS", 2)
    given = dataset, "--all-splits", "--model", model
    assert "only with --pixels" in run("suspects", *given).err
    assert "features of detector.onnx" in run("suspects", *given, "--pixels").err
    assert "looks like" in run("suspects", dataset, "--all-splits").out


def test_a_report_lists_the_labels_that_look_like_another_class(run, spoiled, tmp_path):
    dataset, _, image, _ = spoiled
    row = {"image_id": image, "category_id": 0, "bbox": [0, 0, 5, 5], "score": 0.1}
    (tmp_path / "p.json").write_text(json.dumps([row]))
    for option, listed in ("--pixels", True), ("--no-pixels", False):
        report = tmp_path / f"{listed}.json"
        run(
            "report",
            dataset,
            "--all-splits",
            "-p",
            tmp_path / "p.json",
            "--class-ids",
            "from-0",
            "-o",
            report,
            option,
        )
        assert ("looks like the labels" in report.read_text("utf-8")) == listed


def test_more_like_finds_labels_and_photos_in_every_shown_split(boards):
    review = reviewer.load(boards[0], split="all")
    label = review.labels.record(0)
    found = review.more_like(label.image, label.box, top=8)
    assert (found[0].label, round(found[0].similarity, 3)) == (label, 1)
    assert {one.split for one in found} == {"train", "val"}
    assert [one.label.cls for one in found[:3]] == [label.cls] * 3
    review.remove_label(label.id)
    assert label not in [one.label for one in review.more_like(label.image, label.box)]
    assert [(one.image, one.label) for one in review.more_like(3, top=1)] == [(3, None)]
    with pytest.raises(InputError, match="Cannot read"):
        review.set_embedder(boards[0].with_name("absent.onnx"))


def test_pick_skips_copies_says_why_and_exports(run, boards, unlabelled, tmp_path):
    dataset, model = boards
    printed = run(
        "pick", unlabelled, "--model", model, "--dataset", dataset, "--json", "-o", tmp_path / "out"
    )
    found = json.loads(printed.out)
    names = [one["image"] for one in found]
    assert len(names) == 6
    assert not {"known.jpg", "broken.jpg"} & set(names)
    assert all(one["reason"] for one in found)
    assert [one["score"] for one in found] == sorted((one["score"] for one in found), reverse=True)
    exported = reviewer.load(tmp_path / "out")
    assert (sorted(exported.images.names), exported.classes) == (
        sorted(names),
        reviewer.load(dataset).classes,
    )
    assert len(exported.labels) > 30
    assert len(json.loads(run("pick", unlabelled, "--model", model, "--json").out)) == 7


def test_pick_follows_the_errors_marked_model_wrong(boards, unlabelled):
    dataset, model = boards
    assert not any("Looks like" in one.why for one in reviewer.pick(unlabelled, model, dataset))
    with reviewer.load(dataset, resume=True, split="train") as review:
        label = review.labels.record(0)
        review.set_verdict([(label.image, label.cls, label.box)], "model wrong")
    assert review.images.names[label.image] in reviewer.pick(unlabelled, model, dataset, top=1)[0].why


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ("--top -1", "negative"),
        ("--conf 2", "from 0 to 1"),
        ("--to voc", "-o"),
        ("--to voc -o new.json", "holds COCO"),
        ("--split val", "--dataset"),
        ("--embedder absent.onnx", "Cannot read"),
        ("-o .", "already exists"),
    ],
)
def test_pick_refuses_bad_options(run, unlabelled, options, said, monkeypatch):
    monkeypatch.chdir(unlabelled)
    assert said in run("pick", unlabelled, "--model", demo_copy()[1], *options.split(), status=2).err


def test_pick_refuses_too_many_photos_at_once(run, unlabelled, monkeypatch):
    monkeypatch.setattr("reviewer.review.picking.MAX_PHOTOS", 8)
    assert "these are 9" in run("pick", unlabelled, "--model", demo_copy()[1], status=2).err


def test_unlabelled_photos_have_no_precision(run, unlabelled):
    scores = json.loads(run("score", unlabelled, "--model", demo_copy()[1], "--json").out)
    assert scores["fp"]
    assert {row[name] for row in (scores, *scores["classes"]) for name in ("precision", "f1")} == {None}
    assert "reviewer pick" in scores["cautions"][0]

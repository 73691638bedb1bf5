"""Which stored choices reach a command. `release-0.1.1/` holds files that that release wrote."""

import hashlib
import json
import os
import shutil
from pathlib import Path

import pytest

import reviewer
from reviewer.cli import main
from reviewer.core.paths import resource
from reviewer.formats.options.inputs import Inputs
from reviewer.formats.options.remembered import pinned, recalled
from reviewer.gui.dialogs.open.diagnosis import Choices
from reviewer.inference.settings import ModelSettings, remembered
from reviewer.review.opening import open_review
from tests.formats import samples as s

RELEASED = Path(__file__).with_name("release-0.1.1")
STORED_FOR_A = "--split train --merge cat=dog --hide '安全帽' --only-covered"


@pytest.fixture(autouse=True)
def dataset(tmp_path, monkeypatch):
    """The working folder has `set`, whose train split lacks one of val's three images, and two runs."""
    files = s.yolo()
    config = files.pop("data.yaml").replace("val: images", "train: train/images\nval: valid/images")
    s.write(tmp_path / "set" / "valid", files)
    s.write(tmp_path / "set" / "train", {name: one for name, one in files.items() if "/b." not in name})
    s.write(tmp_path, {"set/data.yaml": config, "a.json": s.results()[:3], "b.json": s.results(first=0)})
    monkeypatch.chdir(tmp_path)
    return tmp_path / "set"


@pytest.fixture
def released(dataset, home):
    """The dialog chose for a.json, and `check --remember` for b.json."""
    file = home / "data" / "choices" / f"{hashlib.sha256(os.fsencode(dataset)).hexdigest()[:32]}.json"
    file.parent.mkdir(parents=True)
    root = json.dumps(f"{dataset.parent}{os.sep}")[1:-1]
    file.write_text((RELEASED / "choices.json").read_text().replace("ROOT/", root))
    return file


@pytest.fixture
def run(capsys):
    def run(line):
        assert main(line.split()) == 0
        return capsys.readouterr()

    return run


def in_window(run="a.json"):
    return pinned(Inputs.of("set", predictions=run), window=True)


def choose_in_dialog(**options):
    choices = Choices.of(Inputs.of("set", predictions="a.json"))
    for name, value in options.items():
        choices = choices.with_option(name, value, choices.shared.predictions[0])
    return choices.settled()


def test_the_dialogs_choices_stay_in_the_window(run):
    before = run("score set -p a.json --json")
    choose_in_dialog(split="train", hide=("dog",), class_ids="from-0")
    assert run("score set -p a.json --json") == before
    assert reviewer.load("set", "a.json").dataset.origin.split == "val"
    own, other = recalled(in_window()), recalled(in_window("b.json"))
    assert (own.split, own.hide, own.class_ids) == (("train",), ("dog",), "from-0")
    assert (other.split, other.hide, other.class_ids) == ((), ("dog",), None)


def test_the_window_overrules_and_unsets_what_check_stored(run):
    run("check set -p a.json --split train --hide dog --remember")
    assert recalled(in_window()).hide == ("dog",)
    choose_in_dialog(split="val", hide=None)
    run("check set -p a.json --only-covered --remember")
    shown = recalled(in_window())
    assert (shown.split, shown.hide, shown.only_covered) == (("val",), (), True)
    said = run("score set -p a.json").err
    assert "note: Remembered choices apply: --split train --hide dog --only-covered." in said


def test_each_file_keeps_its_own_choices_where_they_cannot_be_stored(home):
    (home / "data").touch()
    choices = Choices.of(Inputs.of("set", predictions=["a.json", "b.json"]))
    a, b = choices.shared.predictions
    inputs = choices.with_option("class_ids", "from-1", a).with_option("class_ids", "from-0", b).settled()
    assert (recalled(inputs, a).class_ids, recalled(inputs, b).class_ids) == ("from-1", "from-0")


def test_each_run_keeps_and_names_its_own_choices(run):
    run("check set -p b.json --class-ids from-0 --remember")
    run("check set -p b.json -p a.json --hide dog --remember")
    said = run("compare set -p a.json -p b.json --resamples 100").err
    assert [line for line in said.splitlines() if "Remembered" in line] == [
        "note: Remembered choices apply: --hide dog. [--no-recall]",
        "note: b.json: Remembered choices apply: --class-ids from-0. [--no-recall]",
    ]


def test_an_open_review_is_not_changed_by_what_is_stored_later(run):
    review = reviewer.load("set", "a.json")
    run("check set --hide dog --remember")
    review.reload()
    assert review.classes == s.CLASSES


@pytest.mark.usefixtures("released")
@pytest.mark.parametrize("command", ["score", "errors", "check", "convert --to coco -o out"])
def test_the_releases_choices_apply_with_a_warning(run, command):
    (line,) = [line for line in "".join(run(f"{command} set -p a.json")).splitlines() if STORED_FOR_A in line]
    assert line.strip().startswith("warning:")
    assert all(advice in line for advice in ("--remember", "--forget"))


@pytest.mark.usefixtures("released")
def test_the_releases_choices_open_whole(run):
    for review, level in ((reviewer.load("set", "a.json"), "warning"), (open_review(in_window()), "info")):
        assert (review.dataset.origin.split, review.classes, review.scores().images) == ("train", ("dog",), 1)
        assert (review.notes[0].level, STORED_FOR_A in review.notes[0].text) == (level, True)
    assert recalled(in_window("b.json")).class_ids == "from-0"
    assert json.loads(run("score set -p a.json --json --no-recall").out)["images"] == 3


def test_the_releases_choices_are_confirmed_file_by_file_and_only_by_check(run, released):
    content = released.read_bytes()
    choose_in_dialog()
    assert "earlier release" in run("score set -p a.json").err
    assert "earlier release" not in run("check set -p a.json --remember").out
    assert f"note: Remembered choices apply: {STORED_FOR_A}." in run("score set -p a.json").err
    assert "earlier release apply: --class-ids from-0." in run("score set -p b.json").err
    assert released.read_bytes() == content


@pytest.mark.usefixtures("released")
@pytest.mark.parametrize("clearing", ["--forget", "-p a.json --no-recall --remember"])
def test_stored_choices_can_be_cleared(run, clearing):
    run("check set -p a.json --class-ids from-0 --remember")
    run(f"check set {clearing}")
    assert run("score set -p a.json") == run("score set -p a.json --no-recall")


def test_a_choice_that_stops_loading_can_be_cleared(run, dataset):
    run("check set --split train --remember")
    (dataset / "data.yaml").write_text("val: valid/images\nnames: [a, b, c]\n")
    assert main(["check", "set"]) == 2
    run("check set --forget")


def test_choices_that_cannot_be_read_are_not_passed_over(run, released):
    released.write_text('{"version": 1, "lab')
    assert f"warning: The choices in {released} cannot be read" in run("score set -p a.json").err


@pytest.mark.usefixtures("released")
def test_predict_says_which_choices_it_follows(run, dataset):
    shutil.copy(resource("demo", "detector.onnx"), "m.onnx")
    run("check set --split train --remember")
    said = run("predict set/data.yaml --model m.onnx -o train.json")
    assert "for 2 images" in said.out
    assert "Remembered choices apply: --split train." in said.err
    assert "for 3 images" in run("predict set/data.yaml --model m.onnx -o val.json --no-recall").out


def test_the_releases_model_settings_are_the_windows_alone(run, home):
    shutil.copy(resource("demo", "detector.onnx"), "m.onnx")
    before = run("score set --model m.onnx --json"), reviewer.load("set", model="m.onnx").run.options
    shutil.copytree(RELEASED / "models", home / "data" / "models")
    assert remembered(Path("m.onnx")) == ModelSettings(
        colour="bgr", nms_iou=0.5, class_joins=(("chip", ""),), best_class_only=True
    )
    assert (
        run("score set --model m.onnx --json"),
        reviewer.load("set", model="m.onnx").run.options,
    ) == before

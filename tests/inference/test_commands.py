import json
import shlex

import numpy as np
import pytest

import reviewer
from reviewer.cli import main
from reviewer.core.paths import resource
from reviewer.formats.options.inputs import Inputs
from reviewer.formats.options.remembered import remember
from reviewer.inference.runtime import devices, nvidia
from tests.inference.graphs import colour_meter, dataset, replaying


@pytest.fixture
def photos(tmp_path):
    (tmp_path / "photos").mkdir()
    dataset(tmp_path / "photos", 2)
    (tmp_path / "photos" / "broken.jpg").write_bytes(b"oops")
    return tmp_path / "photos"


@pytest.fixture
def predict(tmp_path):
    meter = colour_meter(tmp_path / "m.onnx")

    def predict(source, output, *options, model=meter):
        return main(["predict", str(source), "--model", str(model), "-o", str(output), *options])

    return predict


def test_yolo_text_has_no_file_for_a_skipped_photo(tmp_path, photos, predict, capsys):
    assert predict(photos, tmp_path / "out", "--best-class-only") == 0
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == [
        "classes.txt",
        "照片000.txt",
        "照片001.txt",
    ]
    row = np.loadtxt(tmp_path / "out" / "照片001.txt")
    assert row == pytest.approx([0, 0.375, 0.5625, 0.5, 0.625, 131 / 255])
    printed = capsys.readouterr()
    assert "broken.jpg" in printed.err
    assert "2 predictions for 2 images" in printed.out


def test_json_of_a_folder_names_its_images_and_classes(tmp_path, photos, predict):
    assert predict(photos, tmp_path / "out.json") == 0
    written = json.loads((tmp_path / "out.json").read_bytes())
    assert [image["file_name"] for image in written["images"]] == ["照片000.png", "照片001.png"]
    assert [category["name"] for category in written["categories"]] == ["red", "green", "blue"]
    assert [box["bbox"] for box in written["annotations"]] == [[25, 25, 100, 62.5]] * 6


def test_json_of_a_coco_dataset_uses_its_ids_and_scores_as_the_live_run_does(
    tmp_path, photos, predict, capsys
):
    label = {"id": 1, "image_id": 77, "category_id": 9, "bbox": [25, 25, 100, 60], "area": 6000, "iscrowd": 0}
    coco = {
        "images": [{"id": 77, "file_name": "photos/照片000.png", "width": 200, "height": 100}],
        "categories": [{"id": 4, "name": "blue"}, {"id": 9, "name": "Red"}],
        "annotations": [label],
    }
    labels, output = tmp_path / "instances.json", tmp_path / "out.json"
    labels.write_text(json.dumps(coco))
    assert predict(labels, output, "--join", "green=") == 0
    assert [(box["image_id"], box["category_id"]) for box in json.loads(output.read_bytes())] == [
        (77, 9),
        (77, 4),
    ]
    for run in (["-p", str(output)], ["--model", str(tmp_path / "m.onnx"), "--join", "green="]):
        capsys.readouterr()
        assert main(["score", str(labels), "--json", *run]) == 0
        scores = json.loads(capsys.readouterr().out)
        assert (scores["tp"], scores["fp"], scores["fn"]) == (1, 1, 0)
    assert predict(labels, labels) == 2
    assert json.loads(labels.read_bytes()) == coco


def test_an_ambiguous_layout_names_the_option_that_settles_it(tmp_path, photos, predict, capsys):
    model = replaying(tmp_path / "v1.onnx", np.zeros((1, 7, 7, 30)), shape=(1, 3, 448, 448))
    assert predict(photos, tmp_path / "out.json", model=model) == 2
    assert "--layout from: yolov1-cells" in capsys.readouterr().err
    assert not (tmp_path / "out.json").exists()
    assert predict(photos, tmp_path / "out.json", "--layout=yolov1-cells", model=model) == 0


def test_doctor_says_what_runs_and_why_the_card_does_not(monkeypatch, capsys):
    monkeypatch.setattr(nvidia, "survey", lambda: nvidia.Nvidia(present=True))
    monkeypatch.setattr(devices, "packages", lambda: {"onnxruntime": "1", "onnxruntime-gpu": "1"})
    assert main(["doctor"]) == 0
    printed = capsys.readouterr().out
    assert "driver is not installed" in printed
    assert "overwrite each other" in printed
    assert main(["doctor", "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert found["obstacles"]["cpu"] == ""
    assert found["obstacles"][found["default"]] == ""
    assert found["default"] != "cuda"


@pytest.mark.parametrize(
    ("output", "message"), [("out.txt", "a folder for YOLO"), ("photos", "already exists")]
)
def test_a_wrong_output_is_refused_before_the_model_runs(tmp_path, photos, predict, capsys, output, message):
    assert predict(photos, tmp_path / output, model=tmp_path / "absent.onnx") == 2
    assert message in capsys.readouterr().err


def test_a_report_gives_the_options_that_repeat_a_live_run(tmp_path):
    def report(*options):
        inputs = [resource("demo", "data.yaml"), "--model", resource("demo", "detector.onnx"), *options]
        outputs = ["-o", tmp_path / "r.json", "-o", tmp_path / "r.html"]
        assert main(["report", *map(str, (*inputs, *outputs, "--name", "board_0"))]) == 0
        return json.loads((tmp_path / "r.json").read_bytes())

    first = report("--nms-iou", "0.35", "--colour", "bgr", "--join", "0=")
    options = first["inputs"][-1]["options"]
    assert all(
        part in options for part in ("--nms-iou 0.35", "--layout yolo", "--input-size", "--max-boxes 300")
    )
    assert options in (tmp_path / "r.html").read_text("utf-8")
    assert report(*shlex.split(options))["errors"] == first["errors"]


def test_classes_remembered_as_hidden_do_not_change_what_is_saved(tmp_path, predict):
    source, model = resource("demo", "data.yaml"), resource("demo", "detector.onnx")
    assert predict(source, tmp_path / "before.json", model=model) == 0
    remember(Inputs.of(source, hide=[reviewer.load(source).classes[0]]))
    assert predict(source, tmp_path / "after.json", model=model) == 0
    assert json.loads((tmp_path / "before.json").read_bytes()) == json.loads(
        (tmp_path / "after.json").read_bytes()
    )

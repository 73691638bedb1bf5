"""A gate never passes on less data than it was given, and doubt leads every command's output."""

import json

import pytest

from reviewer.cli import main
from reviewer.review.demo import demo_copy
from tests.formats import samples as s

RIGHT = [item | {"score": 0.9} for item in s.results()]
ZEROS = b"\0" * 60
HARMS = {
    "zero-filled label files": ({"labels/b.txt": ZEROS}, RIGHT, {"files": 1, "images": 1}),
    "a bad label row": ({"labels/c.txt": "0 .5 .5 .1 .1\n0 .5"}, RIGHT, {"rows": 1}),
    "a label file with no photo": ({"labels/z.txt": "0 .5 .5 .1 .1"}, RIGHT, {"files": 1}),
    "a folder of the split is gone": ({"data.yaml": "val: [images, more]\nnc: 3"}, RIGHT, {"files": 1}),
    "predictions of unknown images": ({}, [*RIGHT, RIGHT[0] | {"image_id": "z"}], {"rows": 1}),
    "a prediction with no score": ({}, [*RIGHT, RIGHT[0] | {"score": None}], {"rows": 1}),
}


@pytest.fixture
def command(tmp_path, capsys):
    def command(name, *options, files=None, predictions=RIGHT):
        s.write(tmp_path / "set", s.yolo() | (files or {}))
        s.write(tmp_path, {"p.json": predictions})
        runs = ["-p", str(tmp_path / "p.json")] * (2 if name == "compare" else 1)
        return main([name, str(tmp_path / "set"), *runs, *options]), *capsys.readouterr()

    return command


@pytest.mark.parametrize(
    "gate", [("score", "--fail-under", "map50=0.5"), ("compare", "--fail-on-regression")]
)
@pytest.mark.parametrize("harm", HARMS)
def test_a_gate_fails_as_bad_input_when_anything_is_left_out(command, gate, harm):
    assert command(*gate)[0] == 0
    given = dict(zip(("files", "predictions"), HARMS[harm], strict=False))
    status, out, err = command(*gate, **given)
    assert (status, out.startswith("WARNING: Some data is left out")) == (2, True)
    assert "The gate cannot pass" in err
    assert command(*gate, "--allow-left-out", **given)[0] == 0


@pytest.mark.parametrize("harm", HARMS)
def test_what_is_left_out_is_counted_beside_the_score(command, harm):
    files, predictions, counts = HARMS[harm]
    status, out, _ = command("score", "--json", files=files, predictions=predictions)
    assert (status, json.loads(out)["left_out"]) == (0, {"files": 0, "rows": 0, "images": 0} | counts)


def test_a_photo_that_a_model_cannot_read_stops_a_gate(capsys):
    dataset, model = demo_copy()
    arguments = ["score", str(dataset), "--model", str(model), "--fail-under", "map50=0.5"]
    assert main(arguments) == 0
    next((dataset.parent / "images").rglob("*.jpg")).write_bytes(ZEROS)
    assert main(arguments) == 2
    assert "(images: 1)" in capsys.readouterr().err


def test_what_the_user_leaves_out_stops_no_gate(command):
    status, out, _ = command("score", "--fail-under", "map50=0.9", "--hide", "cat", "--only-covered")
    assert (status, out.startswith("2 of 3 images")) == (0, True)


@pytest.mark.parametrize(
    "name", ["score", "errors", "suspects", "thresholds", "protocols", "compare", "check"]
)
def test_predictions_that_miss_the_labels_lead_the_output(command, name):
    astray = [item | {"bbox": [i, 90, 5, 5]} for i, item in enumerate(s.results(file_name="a.jpg"))]
    status, out, _ = command(name, predictions=astray)
    assert (status, out.startswith("WARNING: Only 0% of confident predictions land")) == (0, True)
    _, out, err = command(name, "--json", predictions=astray)
    assert json.loads(out) == [] or "Only 0% of confident" in out
    assert name == "check" or err.startswith("WARNING: Only 0%")


def test_they_lead_every_report(command, tmp_path):
    from openpyxl import load_workbook

    astray = [item | {"bbox": [i, 90, 5, 5]} for i, item in enumerate(s.results(file_name="a.jpg"))]
    paths = {kind: tmp_path / f"report.{kind}" for kind in ("html", "md", "json", "xlsx")}
    outputs = [part for path in paths.values() for part in ("-o", str(path))]
    assert command("report", *outputs, files={"labels/b.txt": ZEROS}, predictions=astray)[0] == 0
    cells = load_workbook(paths.pop("xlsx"))["Summary"].iter_rows(values_only=True)
    for text in (str(list(cells)), *(path.read_text("utf-8") for path in paths.values())):
        assert text.index("Only 0%") < text.index("Some data is left out") < text.lower().index("map50")

"""A model's classes join the labels' alike, whether it is run or its predictions are read."""

import json

import numpy as np
import pytest

from reviewer.cli import main
from tests.inference.graphs import paint, replaying

LABELLED = ["aeroplane", "sofa", "tvmonitor", "pottedplant", "car", "bus"]
MODEL = ["kite", "bus", "car", "potted plant", "tv", "couch", "airplane", "zebra"]


@pytest.fixture
def command(tmp_path, capsys):
    """Runs a command on VOC labels. The model finds each label, a kite, and the bus as a car too."""
    for folder in ("JPEGImages", "Annotations"):
        (tmp_path / "voc" / folder).mkdir(parents=True)
    paint(tmp_path / "voc/JPEGImages/a.png")
    objects = "".join(
        f"<object><name>{name}</name><bndbox><xmin>{25 * at}</xmin><ymin>25</ymin>"
        f"<xmax>{25 * at + 25}</xmax><ymax>75</ymax></bndbox></object>"
        for at, name in enumerate(LABELLED)
    )
    (tmp_path / "voc/Annotations/a.xml").write_text(f"<annotation>{objects}</annotation>")
    output = np.zeros((1, 4 + len(MODEL), 84))
    for at in range(7):
        output[0, :4, at], output[0, 4 + 6 - at, at] = (8 * at + 4, 32, 8, 16), 0.9 - at / 100
    output[0, 4 + MODEL.index("car"), LABELLED.index("bus")] = 0.5
    replaying(tmp_path / "m.onnx", output, names=dict(enumerate(MODEL)))

    def command(name, *arguments, source="voc"):
        capsys.readouterr()
        assert main([name, str(tmp_path / source), *map(str, arguments)]) == 0
        return capsys.readouterr().out

    return command


def outcome(printed):
    scores = json.loads(printed)
    counts = {row["name"]: (row["tp"], row["fp"], row["fn"]) for row in scores["classes"]}
    notes = [note for note in scores["notes"] if "labels lack" in note]
    return {name: row for name, row in counts.items() if any(row)}, scores["map50"], notes


@pytest.mark.parametrize("saved", ["out.json", "out"])
@pytest.mark.parametrize("source", [("voc", "--images"), ("voc/JPEGImages",)], ids=["labels", "photos"])
@pytest.mark.parametrize(
    ("options", "changed"),
    [
        ("", {}),
        ("--merge bus=car", {"bus": None, "car": (2, 1, 0)}),
        ("--merge sofa=home --merge tvmonitor=home", {"sofa": None, "tvmonitor": None, "home": (2, 0, 0)}),
        ("--merge kite=aeroplane", {"kite": None, "aeroplane": (1, 1, 0)}),
        ("--hide aeroplane --hide Kite", {"aeroplane": None, "kite": None}),
        ("--merge sofa=bus --hide bus", {"sofa": None, "bus": None}),
    ],
)
def test_saved_predictions_score_as_the_model_does(tmp_path, command, saved, source, options, changed):
    model, images = tmp_path / "m.onnx", [source[1], tmp_path / "voc/JPEGImages"] if source[1:] else []
    command("predict", "--model", model, "-o", tmp_path / saved, *images, source=source[0])
    live = outcome(command("score", "--json", "--model", model, *options.split()))
    assert outcome(command("score", "--json", "-p", tmp_path / saved, *options.split())) == live
    expected = dict.fromkeys(LABELLED, (1, 0, 0)) | {"car": (1, 1, 0), "kite": (0, 1, 0)} | changed
    assert live[0] == {name: row for name, row in expected.items() if row}
    assert ["(kite)" in note for note in live[2]] == [True] * ("kite" in live[0])


def test_a_listed_class_without_boxes_keeps_its_synonym_apart(tmp_path, command):
    (tmp_path / "run").mkdir()
    (tmp_path / "run/classes.txt").write_text("couch\nsofa")
    (tmp_path / "run/a.txt").write_text("0 0.1875 0.5 0.125 0.5 0.9")
    counts = outcome(command("score", "--json", "-p", tmp_path / "run"))[0]
    assert (counts["couch"], counts["sofa"]) == ((0, 1, 0), (0, 0, 1))

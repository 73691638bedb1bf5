import json

import pytest

from reviewer.cli import errors, main
from reviewer.core.paths import resource


@pytest.fixture
def arguments(tmp_path):
    """One label is found, one is taken for another class, and one box is on background."""
    boxes = [[10, 10, 20, 20], [100, 10, 50, 50], [200, 100, 50, 50]]
    labels = {
        "images": [{"id": 1, "file_name": "a.jpg", "width": 300, "height": 200}],
        "categories": [{"id": 1, "name": "安全帽"}, {"id": 2, "name": "Vest"}],
        "annotations": [{"id": n, "image_id": 1, "category_id": n, "bbox": boxes[n - 1]} for n in (1, 2)],
    }
    predictions = [
        {"image_id": 1, "category_id": 1, "bbox": box, "score": score}
        for box, score in zip(boxes, (0.8, 0.7, 0.9), strict=True)
    ]
    (tmp_path / "labels.json").write_text(json.dumps(labels))
    (tmp_path / "run.json").write_text(json.dumps(predictions))
    return ["errors", str(tmp_path / "labels.json"), "-p", str(tmp_path / "run.json")]


def test_json_gives_each_type_its_gain_and_count(arguments, capsys):
    assert main([*arguments, "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    types = {row.pop("type"): row for row in result["types"]}
    assert result["ap"] == 0.25
    assert types["wrong_class"] == {"gain": 0.5, "recoverable": 0.5, "count": 1, "fp": 1, "fn": 1}
    assert types["background"] == {"gain": 0.25, "recoverable": 0.25, "count": 1, "fp": 1, "fn": 0}
    assert types["low_confidence"]["gain"] is None
    assert [row["types"][0]["gain"] for row in result["classes"]] == [0, 1]
    assert [(row["name"], row["recall"]) for row in result["slices"][:2]] == [
        ("16–32 px", 1),
        ("32–96 px", 0),
    ]


def test_the_table_follows_one_class(arguments, capsys):
    assert main([*arguments, "--only", "Vest"]) == 0
    lines = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    assert lines[0].endswith("AP of Vest 0.0")
    assert lines[4].startswith("Wrong class 100.0 1 0 1")


def test_an_unknown_class_is_refused_with_the_choices(arguments, capsys):
    assert main([*arguments, "--only", "Hat"]) == 2
    assert "安全帽, Vest" in capsys.readouterr().err


def test_the_safety_dataset_loses_most_to_background(data, capsys):
    folder = data / "ppe"
    main(
        ["errors", str(folder / "data.yaml"), "-p", str(folder / "predictions.json"), "--no-photos", "--json"]
    )
    result = json.loads(capsys.readouterr().out)
    assert [sum(row[name] for row in result["types"]) for name in ("fp", "fn")] == [329, 246]
    assert max(result["types"], key=lambda row: row["gain"] or 0)["type"] == "background"
    assert result["findings"][0]["examples"] == 233


def test_many_photos_are_sampled_unless_all_are_asked_for(monkeypatch, capsys):
    monkeypatch.setattr(errors, "MEASURED_UNASKED", 12)
    demo, measured = resource("demo"), {}
    for option in ("--json", "--all-photos"):
        main(["errors", str(demo / "data.yaml"), "--model", str(demo / "detector.onnx"), "--json", option])
        result = json.loads(capsys.readouterr().out)
        count = sum(piece["images"] for piece in result["slices"] if piece["by"] == "brightness")
        measured[option] = count, any("--all-photos" in note for note in result["notes"])
    assert measured == {"--json": (12, True), "--all-photos": (result["images"], False)}

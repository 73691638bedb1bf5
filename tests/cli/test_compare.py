"""`reviewer suspects`, `thresholds` and `compare`."""

import hashlib
import json

import pytest

import reviewer
from reviewer.analysis.suspects import suspects
from reviewer.cli import main
from reviewer.core.paths import resource
from reviewer.review.demo import demo_copy

BOXES = [[20 + 120 * place, 50, 80, 80] for place in range(3)]


@pytest.fixture
def files(tmp_path):
    """40 images with three objects each. One label is absent; "weak" misses a third, and "rare" one class."""
    objects = [
        {"image_id": image, "category_id": 2 if place == 0 and image < 8 else 1, "bbox": box}
        for image in range(1, 41)
        for place, box in enumerate(BOXES)
    ]
    dataset = {
        "images": [{"id": i, "file_name": f"{i}.jpg", "width": 400, "height": 200} for i in range(1, 41)],
        "categories": [{"id": 1, "name": "cat"}, {"id": 2, "name": "安全帽"}],
        "annotations": [{**row, "id": i} for i, row in enumerate(objects[:-1], 1)],
    }
    good = [{**row, "score": 0.6 + i / 400} for i, row in enumerate(objects)]
    good += [{**row, "bbox": [5, 150, 30, 30], "score": 0.1} for row in objects[::3]]
    runs = {"good": good, "weak": [row for row in good if row["bbox"] != BOXES[1]]}
    runs["rare"] = [row for row in good if row["category_id"] == 1]
    runs["same"] = good
    runs["unscored"] = objects
    (tmp_path / "set").mkdir()
    paths = {name: tmp_path / f"{name}.json" for name in runs} | {"labels": tmp_path / "set" / "labels.json"}
    for name, content in (*runs.items(), ("labels", dataset)):
        paths[name].write_text(json.dumps(content))
    return paths


@pytest.fixture
def command(files, capsys):
    def run(name, runs, *options):
        inputs = [part for run in runs.split() for part in ("-p", str(files[run]))]
        status = main([name, str(files["labels"]), *inputs, *options])
        out, err = capsys.readouterr()
        return status, json.loads(out) if "--json" in options and out else out, err

    return run


def test_suspects_prints_the_documented_list(command):
    status, found, _ = command("suspects", "good", "--json")
    assert status == 0
    assert list(found[0]) == ["image", "kind", "score", "box", "class", "suggestion"]
    assert [found[0][key] for key in ("image", "kind", "box", "class")] == [
        "40.jpg",
        "missing",
        BOXES[2],
        "cat",
    ]
    assert (found[0]["suggestion"]["action"], found[0]["suggestion"]["box"]) == ("add", BOXES[2])
    assert "40.jpg  Missing" in command("suspects", "good weak", "--top", "1")[1]
    assert command("suspects", "good", "--kind", "repeated")[1] == "No label looks wrong.\n"
    assert command("suspects", "good", "--top", "-1")[0] == 2


def test_a_dismissed_suspect_stays_dismissed(command, files):
    with reviewer.load(files["labels"], files["good"], resume=True) as review:
        first = suspects(review.labels, review.runs)[0]
        review.dismiss(first.image, first.kind.key, first.box)
    _, found, err = command("suspects", "good", "--json")
    assert first.as_dict() not in found
    assert "left out: 1" in err


def test_thresholds_meet_the_goal_when_given_to_score(command):
    _, advice, _ = command("thresholds", "good", "--recall", "0.5", "--json")
    assert advice["goal"] == {"kind": "recall", "value": 0.5}
    assert [row["name"] for row in advice["classes"]] == ["cat", "安全帽"]
    _, scores, _ = command("score", "good", "--conf", str(advice["overall"]["conf"]), "--json")
    assert scores["recall"] == advice["overall"]["recall"] == 60 / 119
    assert "out of reach" in command("thresholds", "weak", "--recall", "0.9")[1]
    assert "FP per image" in command("thresholds", "good", "--fp-per-image", "0")[1]


def test_thresholds_explains_bad_input(command):
    assert command("thresholds", "good", "--precision", "90")[0] == 2
    assert command("thresholds", "good weak")[0] == 2
    status, _, err = command("thresholds", "unscored")
    assert (status, "no scores" in err) == (2, True)


def test_thresholds_of_a_live_model_count_the_best_class_only(capsys):
    demo = resource("demo")
    assert main(["thresholds", str(demo), "--model", str(demo / "detector.onnx"), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["best_class_only"]


def test_compare_measures_each_run_against_the_first(command):
    status, found, _ = command("compare", "good weak same", "--json")
    weak, same = found["runs"]
    assert (status, found["baseline"], weak["name"], weak["lost"]) == (0, "good", "weak", 40)
    assert weak["ap"]["low"] <= weak["ap"]["delta"] <= weak["ap"]["high"] < 0
    assert (weak["regression"], same["regression"], same["ap"]["delta"]) == (True, False, 0)


def test_only_a_regression_fails_the_gate(command):
    status, out, err = command("compare", "good weak", "--fail-on-regression")
    assert (status, "安全帽" in out, "failed: weak is worse than good" in err) == (1, True, True)
    for runs in ("weak good", "good same", "good unscored"):
        assert command("compare", runs, "--fail-on-regression")[0] == 0
    assert command("compare", "good")[0] == 2


def test_a_gain_overall_can_hide_a_class_that_got_worse(command):
    assert command("compare", "rare weak", "--fail-on-regression")[0] == 0
    status, _, err = command("compare", "rare weak", "--fail-on-regression", "--any-class")
    assert (status, "weak is worse on cat" in err) == (1, True)


def test_variants_are_named_runs_with_their_settings_and_times(capsys, tmp_path):
    dataset, model = map(str, demo_copy())
    given = [dataset, "--model", model, "--variant", "<b>loose=--nms-iou 0.95 --max-boxes 50"]
    assert main(["compare", *given, "--json"]) == 0
    usual, loose = json.loads(capsys.readouterr().out)["all_runs"]
    assert (loose["run"], loose["map50"] < usual["map50"]) == ("<b>loose", True)
    assert loose["settings"] == "448x448, tiles off, NMS 0.95, --max-boxes 50"
    assert usual["milliseconds"] == pytest.approx(loose["milliseconds"])
    assert usual["milliseconds"] > 0
    outputs = [tmp_path / f"report.{kind}" for kind in ("html", "md", "json", "xlsx")]
    assert main(["report", *given, *(f"-o{path}" for path in outputs)]) == 0
    page, markdown, plain = (path.read_text("utf-8") for path in outputs[:3])
    assert "&lt;b&gt;loose</text>" in page
    assert "NMS 0.95" in markdown
    assert json.loads(plain)["runs"] == [usual, loose]


@pytest.mark.parametrize("variant", ["--nms-iou=0.5", "tight", 'a=--layout "x'])
def test_a_variant_needs_a_name_and_options(capsys, variant):
    dataset, model = map(str, demo_copy())
    assert main(["compare", dataset, "--model", model, f"--variant={variant}"]) == 2
    assert "takes a name and model options" in capsys.readouterr().err


def test_exported_thresholds_are_scored_and_a_rare_class_gets_the_overall_one(command, tmp_path):
    path = tmp_path / "thresholds.json"
    printed = command("thresholds", "good", "--json", "-o", str(path))[1]
    written = json.loads(path.read_bytes())
    assert written == printed["deploy"]
    assert written["classes"][1] == {"id": 2, "name": "安全帽", "conf": written["overall"]["conf"]}
    assert written["expected"]["precision"] > 0.9
    written["classes"][1]["conf"] = 1
    path.write_text(json.dumps(written), "utf-8-sig")
    scores = command("score", "good", "--json", "--conf-file", str(path))[1]
    assert (scores["class_conf"]["安全帽"], [row["tp"] for row in scores["classes"]]) == (1, [112, 0])
    for name in ("errors", "protocols", "thresholds"):
        assert command(name, "good", "--conf-file", str(path))[0] == 0
    assert command("compare", "good weak", "--conf-file", str(path), "--json")[1]["runs"]
    assert command("score", "good", "--conf-file", str(path), "--hide", "安全帽")[0] == 0
    for kind in ("html", "xlsx", "md", "json", "csv"):
        assert command("report", "good", "--conf-file", str(path), "-o", str(tmp_path / f"r.{kind}"))[0] == 0
    assert "confidence by class" in (tmp_path / "r.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("classes", "cause"),
    [
        ('{"name": "cta", "conf": 0.5}', "not scored here: cta"),
        ('{"name": "cat", "conf": 50}', "from 0 to 1"),
        ('{"name": "cat", "conf": 0.5}, {"name": "cat", "conf": 0.6}', "two thresholds"),
        ('{"name": "cat"}', "conf"),
    ],
)
def test_a_doubtful_thresholds_file_is_refused(command, tmp_path, classes, cause):
    (path := tmp_path / "t.json").write_text(f'{{"overall": {{"conf": 0.3}}, "classes": [{classes}]}}')
    status, _, error = command("score", "good", "--conf-file", str(path))
    assert (status, cause in error) == (2, True)


def test_a_live_models_thresholds_have_its_own_ids_and_hash(tmp_path, capsys):
    dataset, model = demo_copy()
    names = reviewer.load(dataset).classes
    options = ["--model", str(model), "--merge", f"{names[0]}={names[1]}", "--json"]
    assert main(["thresholds", str(dataset), *options]) == 0
    written = json.loads(capsys.readouterr().out)["deploy"]
    first, second, *_ = written["classes"]
    assert first == {"id": 0, "name": names[0], "conf": second["conf"], "scored_as": names[1]}
    assert written["model"]["sha256"] == hashlib.sha256(model.read_bytes()).hexdigest()
    assert " --best-class-only" in written["model"]["options"]

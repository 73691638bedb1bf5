import json

from reviewer.cli import main
from tests.formats import samples as s


def test_json_has_the_counts_and_each_finding_with_its_images(tmp_path, capsys):
    s.write(tmp_path, {"p.json": s.results()})
    assert (
        main(["check", str(s.write(tmp_path / "set", s.yolo())), "-p", str(tmp_path / "p.json"), "--json"])
        == 0
    )
    found = json.loads(capsys.readouterr().out)
    assert (found["images"], found["labels"], found["classes"]) == (3, 5, list(s.CLASSES))
    assert (
        found["runs"][0]["predictions_by_class"]
        == found["labels_by_class"]
        == {"cat": 2, "dog": 2, "安全帽": 1}
    )
    findings = {finding["code"]: finding for finding in found["findings"]}
    assert findings["empty-label-files"]["images"] == ["c.jpg"]
    assert findings["class-offset"]["option"] == "--class-ids"


def test_options_apply_and_can_be_remembered(tmp_path, capsys):
    folder = str(s.write(tmp_path, s.coco()))
    assert main(["check", folder, "--merge", "cat=dog", "--remember"]) == 0
    capsys.readouterr()
    main(["check", folder])
    assert "cat → dog" in capsys.readouterr().out
    main(["check", folder, "--no-recall"])
    assert "cat → dog" not in capsys.readouterr().out


def test_bad_input_exits_with_2(tmp_path, capsys):
    assert main(["check", str(tmp_path / "gone")]) == 2
    assert "gone" in capsys.readouterr().err

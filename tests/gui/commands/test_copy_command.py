"""The copied command gives the window's figures, and nothing else carries them into a command."""

import json
import shlex
from types import SimpleNamespace

import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from reviewer.cli import main
from reviewer.gui.commands import copy_command
from reviewer.inference.settings import ModelSettings, remember
from reviewer.review.demo import demo_copy
from tests.gui.driver import in_dialog, wait_until


@pytest.fixture(autouse=True)
def system(monkeypatch):
    QApplication.clipboard().clear()
    monkeypatch.setattr(copy_command, "sys", system := SimpleNamespace(platform="linux"))
    return system


@pytest.fixture
def figures(capsys):
    """Those of a command, or of some scores, without the notes."""

    def figures(source):
        if isinstance(source, list):
            capsys.readouterr()
            assert main([*map(str, source), "--json"]) == 0
            found = json.loads(capsys.readouterr().out)
        else:
            found = json.loads(json.dumps(source.as_dict()).replace("NaN", "null"))
        return found | dict.fromkeys(("notes", "cautions", "left_out"))

    return figures


def copied(app):
    app.window.commands.by_name["copy_command"].trigger()
    program, *arguments = shlex.split(QApplication.clipboard().text())
    assert program == "reviewer"
    return arguments


def test_saved_predictions_with_the_dialogs_choices(app, tiny, figures):
    (tiny.root / "data.yaml").write_text("train: few.txt\nval: images\nnames: [-cat, 帽 & $x]\n", "utf-8")
    (tiny.root / "few.txt").write_text("./images/a.png\n./images/b.png\n./images/d.png\n")
    second = tiny.predictions.with_name("100% b.json")
    second.write_text(
        json.dumps([row for row in json.loads(tiny.predictions.read_text()) if row["image_id"] == "a"])
    )
    plain = ["score", tiny.root, "-p", second, "--class-ids", "from-0"]
    before = figures(plain)

    def choose(dialog):
        dialog.choose("split", "train")
        dialog.choose("hide", ("-cat",))
        dialog.choose("only_covered", True, second)
        wait_until(lambda: dialog.diagnosis)
        dialog.accept()

    app.open(tiny.root, [tiny.predictions, second], class_ids="from-0")
    in_dialog(app, app.window.commands.by_name["assumptions"], choose)
    app.settle()
    assert figures(plain) == before
    assert main(["check", str(tiny.root), "--merge=-cat=帽 & $x", "--remember"]) == 0
    app.session.set_protocol("voc", 1, False)
    app.session.set(iou=0.3, conf=0.75, beta=2.0)
    for run, images in enumerate((3, 1)):
        app.session.select_run(run)
        assert app.session.scores.images == images
        assert figures(copied(app)) == figures(app.session.scores)
    assert app.window.status.remark.text == "Command copied."

    assert app.open(tiny.root, second).scores.images == 1


def test_a_live_model_with_its_remembered_settings(app, figures, home, monkeypatch):
    dataset, model = demo_copy()
    names = ("-a=1", "connector", "capacitor", "resistor", "LED", "diode")
    joins = (("-a=1", "chip"), ("resistor", ""))
    remember(model, ModelSettings("cpu", colour="bgr", class_names=names, class_joins=joins, nms_iou=0.4))
    session = app.open(dataset, model=model, hide="connector")
    session.set(conf=0.4)
    assert "bgr" in session.review.run.options
    monkeypatch.setenv("REVIEWER_HOME", str(home / "another user"))
    assert figures(copied(app)) == figures(session.scores)


def test_it_says_what_makes_the_window_differ(opened, figures):
    session, saved = opened.session, figures(opened.session.scores)
    session.attempt(lambda: session.review.remove_label(session.review.labels.ids[0]))
    session.set(name="a", cls=0)
    assert figures(copied(opened)) == saved
    assert opened.window.status.remark.text == (
        "Command copied. It leaves out the unsaved edits. It ignores the name filter. It scores every class."
    )
    session.set(name="", cls=None)
    opened.press("Ctrl+S")
    opened.settle()
    assert figures(copied(opened)) == figures(session.scores) != saved
    assert opened.window.status.remark.text == "Command copied."


def test_the_search_finds_it(opened):
    def search(picker):
        QTest.keyClicks(picker.focusWidget(), "as a command")
        opened.press("Return", on=picker.focusWidget())

    in_dialog(opened, "Ctrl+K", search)
    assert QApplication.clipboard().text().startswith("reviewer score ")


def test_windows_asks_for_the_shell_only_where_it_matters(opened, tiny, user, system):
    system.platform = "win32"
    copy = opened.window.commands.by_name["copy_command"].trigger
    copy()
    assert (user.asked, f'score "{tiny.root}" -p' in QApplication.clipboard().text()) == ([], True)
    run = tiny.predictions.rename(tiny.predictions.with_name("$a.json"))
    opened.open(tiny.root, run)
    for user.answer, quote in enumerate("'\""):
        copy()
        assert f"-p {quote}{run}{quote}" in QApplication.clipboard().text()


def test_a_merged_class_with_an_equals_sign(app, tiny, figures):
    (tiny.root / "data.yaml").write_text("val: images\nnames: [size=s, size=m]\n")
    session = app.open(tiny.root, tiny.predictions, merge={"size=s": "size=m"}, class_ids="from-0")
    assert session.review.classes == ("size=m",)
    assert figures(copied(app)) == figures(session.scores)

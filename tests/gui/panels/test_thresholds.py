import json

from PySide6.QtWidgets import QApplication

from reviewer.gui.panels.registry import PANELS
from tests.gui.driver import click_cell


def test_applying_the_advice_gives_the_counts_that_it_promised(opened):
    panel = opened.panel("advisor")
    panel.goal.setCurrentText("Precision of at least")
    opened.settle()
    assert panel.summary.text() == "All classes: a confidence of 0.899 gives a precision of at least 90.0%."
    panel.apply_button.click()
    opened.settle()
    assert (opened.session.setting.conf, opened.session.scores.tp, opened.session.scores.fp) == (0.899, 2, 0)
    assert not panel.apply_button.isEnabled()
    click_cell(panel.table, 2, 0)
    opened.settle()
    panel.apply_button.click()
    assert opened.session.setting.conf == 0.949


def test_a_goal_out_of_reach_says_so(opened):
    panel = opened.panel("advisor")
    panel.goal.setCurrentText("Recall of at least")
    opened.settle()
    assert "no threshold gives a recall of at least 90.0%" in panel.summary.text()


def test_counts_and_bins_open_their_boxes(opened):
    panel, session = opened.panel("advisor"), opened.session
    for column in (7, 8, 9):
        opened.panel("advisor")
        click_cell(panel.table, 0, column)
        assert len(session.examples.find(session.view)) == int(panel.table.text(0, column)) > 0
    panel.diagram.picked.emit(0.9)
    assert session.view.predictions.score[session.examples.find(session.view).prediction].tolist() == [
        0.9,
        0.95,
    ]


def test_export_writes_the_advice_and_follows_edits(opened, user, tmp_path):
    panel, session = opened.panel("advisor"), opened.session
    session.attempt(lambda: session.review.remove_label(0))
    opened.settle()
    user.path = tmp_path / "thresholds.json"
    panel.export_button.click()
    written = json.loads(user.path.read_text("utf-8"))
    conf = panel.advice.overall.conf
    assert (panel.advice.overall.labels, written["classes"][1]) == (
        5,
        {"id": 1, "name": "安全帽", "conf": conf},
    )
    panel.export_button.click()
    assert not user.told
    user.path.write_text('{"images": []}')
    panel.export_button.click()
    assert ("Choose another name" in user.told[-1], user.path.read_text()) == (True, '{"images": []}')
    user.path = tmp_path / "absent" / "thresholds.json"
    panel.export_button.click()
    assert "Cannot write" in user.told[-1]


def test_the_goal_is_typed_as_a_percentage_and_remembered(opened, tiny):
    panel = opened.panel("advisor")
    panel.goal.setCurrentText("Recall of at least")
    panel.value.setValue(95)
    opened.settle()
    opened.open(tiny.root, tiny.predictions)
    panel = opened.panel("advisor")
    assert (panel.advice.goal.kind, panel.advice.goal.value, panel.value.text()) == ("recall", 0.95, "95.0%")


def test_thresholds_by_class_apply_everywhere_and_are_remembered(opened, tiny, user, tmp_path, monkeypatch):
    monkeypatch.setattr("reviewer.analysis.deployment.FEW_LABELS", 1)
    panel, toolbar = opened.panel("advisor"), opened.window.toolbar
    promised = panel.advice.combined
    panel.each_button.click()
    opened.settle()
    scores = opened.session.scores
    assert (scores.tp, scores.fp) == (promised.tp, promised.fp)
    assert (toolbar.conf.name.text(), panel.each_button.isEnabled()) == ("By class", False)
    for info in PANELS:
        opened.panel(info.name)
    user.path = tmp_path / "thresholds.json"
    opened.panel("advisor").export_button.click()
    opened.window.commands.by_name["copy_command"].trigger()
    assert f"--conf-file {user.path}" in QApplication.clipboard().text()

    opened.open(tiny.root, tiny.predictions)
    assert opened.session.setting.conf == scores.conf
    toolbar.conf.slider.setValue(30)
    assert (opened.session.setting.conf, toolbar.conf.name.text()) == (0.3, "Confidence")
    opened.window.commands.by_name["conf_file"].trigger()
    assert opened.session.setting.conf == scores.conf
    opened.session.set_protocol("coco", None, True)
    assert opened.session.scores.conf == scores.conf.overall

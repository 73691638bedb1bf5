"""Moving between splits, and keeping runs, in the window."""

import pytest
from PySide6.QtWidgets import QInputDialog

import reviewer
from reviewer.gui.commands import loading
from reviewer.gui.dialogs.conflicts import ChoiceDialog
from reviewer.gui.widgets import prompts
from tests.gui.driver import in_dialog, wait_until
from tests.review import datasets
from tests.review.store.migration.test_migration import OTHER, unpacked
from tests.review.test_splits import perfect


def pick(app, *path):
    """Choose an entry of the toolbar's split menu."""
    menu = app.window.toolbar.splits.menu()
    menu.aboutToShow.emit()
    for title in path:
        action = next(action for action in menu.actions() if action.text() == title)
        menu = action.menu()
    action.trigger()
    app.settle()


def test_the_switch_shows_only_where_there_are_splits(opened):
    assert not opened.window.toolbar.splits.isVisible()
    assert not opened.window.commands.by_name["next_split"].isEnabled()


def test_switching_keeps_the_run_the_edits_and_the_place(app, boards):
    dataset, model = boards
    session = app.open(dataset, model=model)
    review, toolbar = session.review, app.window.toolbar
    assert (toolbar.splits.isVisible(), toolbar.splits.text()) == (True, "val")
    session.set(conf=0.4, cls=review.class_index("resistor"))
    session.go_to(2)
    session.attempt(lambda: review.remove_label(review.labels.ids[0]))
    name, run_id, val = review.images.names[2], review.run.id, session.scores.coco

    pick(app, "train")
    assert (toolbar.splits.text(), session.scores.images, [run.id for run in review.runs]) == (
        "train",
        5,
        [run_id],
    )
    assert (session.setting.conf, review.classes[session.setting.cls], review.unsaved) == (0.4, "resistor", 1)
    assert app.window.windowTitle().startswith("• demo · train")

    app.press("Ctrl+T")
    app.settle()
    assert (review.images.names[session.image], session.scores.coco) == (name, val)

    pick(app, "Show together", "train")
    assert (toolbar.splits.text(), review.images.names[session.image]) == ("All splits", name)
    assert session.scores.splits["val"].coco == val
    assert "mAP50 by split: val" in app.window.header.remark.text
    table = app.panel("figures").splits
    resistors = session.scores.splits["train"].value("map50", session.setting.cls)
    assert [table.text(1, 0), table.text(1, 1)] == ["train", f"{100 * resistors:.1f}"]


def test_a_split_that_the_run_does_not_cover_has_no_figures(app, tmp_path):
    dataset = datasets.yolo_splits(tmp_path / "set")
    app.open(dataset, [perfect(dataset, "train", tmp_path / "train.json")], split=["train", "val"])
    table = app.panel("figures").splits
    assert [[table.text(row, column) for column in (0, 1, 6)] for row in (0, 1)] == [
        ["train", "100.0", "0"],
        ["val", "–", "–"],
    ]


def test_undo_says_when_it_reaches_another_split(app, tmp_path):
    session = app.open(datasets.yolo_splits(tmp_path / "set"))
    session.attempt(lambda: session.review.remove_label(0))
    pick(app, "train")
    app.press("Ctrl+Z")
    assert session.review.unsaved == 0
    assert "not shown" in app.window.status.remark.text


def test_unsaved_edits_of_other_splits_are_counted_and_saved_after_reopening(app, tmp_path):
    dataset = datasets.coco_splits(tmp_path / "set")
    reviewer.load(dataset, resume=True, split="train").remove_label(0)
    review = app.open(dataset).review
    assert (review.splits, review.unsaved) == (("valid",), 1)
    app.press("Ctrl+S")
    assert len(reviewer.load(dataset, split="train").labels) == 14


def test_the_toolbar_stays_whole_with_all_splits_shown(app, tmp_path):
    app.open(datasets.yolo_splits(tmp_path / "set"), split="all")
    assert app.window.toolbar.widgetForAction(app.window.commands.by_name["export"]).isVisible()


def test_the_runs_their_names_and_the_splits_come_back(app, boards):
    dataset, model = boards
    session = app.open(dataset, model=model)

    def rename(dialog):
        assert isinstance(dialog, QInputDialog)
        dialog.setTextValue("<b>基线")
        dialog.accept()

    def lower_the_nms_iou(dialog):
        dialog.form.nms_iou.setValue(0.3)
        dialog.accept()
        wait_until(lambda: not dialog.isVisible())

    in_dialog(app, "F2", rename)
    in_dialog(app, app.window.commands.by_name["model_again"], lower_the_nms_iou)
    app.settle()
    pick(app, "train")
    review = session.review
    before = [
        (run.id, run.name, run.settings, review.scores(run=at).coco) for at, run in enumerate(review.runs)
    ]
    assert [(name, settings) for _, name, settings, _ in before] == [
        ("<b>基线", {}),
        ("detector", {"nms_iou": 0.3}),
    ]

    assert loading.close_review(app.window.context)
    review = app.open(dataset).review
    assert (review.splits, review.active) == (("train",), 1)
    assert [
        (r.id, r.name, r.settings, review.scores(run=at).coco) for at, r in enumerate(review.runs)
    ] == before
    assert app.open(dataset, split="val").review.splits == ("val",)


def test_a_run_that_is_taken_out_of_the_inputs_stays_out(opened, tiny):
    def clear(dialog):
        dialog.choose("predictions", ())
        wait_until(lambda: dialog.diagnosis)
        dialog.accept()

    in_dialog(opened, opened.window.commands.by_name["assumptions"], clear)
    opened.settle()
    assert opened.session.review.runs == ()


def test_edits_that_collided_in_an_old_store_are_asked_about_on_opening(app, tmp_path, monkeypatch):
    def take_the_other(dialog):
        assert isinstance(dialog, ChoiceDialog)
        dialog._all_theirs()
        return True

    monkeypatch.setattr(prompts, "run", take_the_other)
    review = app.open(dataset := unpacked("collided-yolo", tmp_path)).review
    assert review.labels.xywh[2] == pytest.approx(OTHER)
    assert not reviewer.load(dataset, resume=True).edit_conflicts

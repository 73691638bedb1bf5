"""Leaving, coming back, and files that change under the window."""

import sys

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel, QMenu, QSlider, QTabBar

from reviewer.gui.app import ErrorReporter
from reviewer.gui.commands import loading, saving
from reviewer.gui.commands.registry import MENUS
from reviewer.gui.dialogs import conflicts
from reviewer.gui.shell.window import Window
from reviewer.gui.state import opening
from tests.gui.driver import Driver, in_dialog, wait_until
from tests.review import datasets


def delete_a_label(app):
    app.click(320, 120)
    app.press("Del")


def test_unsaved_edits_and_their_undo_come_back(opened, tiny, user):
    delete_a_label(opened)
    user.answer = None
    assert not loading.close_review(opened.window.context)
    user.answer = 1
    opened.open(tiny.root, tiny.predictions)
    assert opened.window.status.unsaved.text() == "Unsaved edits: 1"
    assert len((tiny.labels / "a.txt").read_text().splitlines()) == 3
    opened.press("Ctrl+Z")
    assert opened.header("fn") == "3"


def test_closing_offers_to_save(opened, tiny):
    delete_a_label(opened)
    opened.press("Ctrl+W")
    assert len((tiny.labels / "a.txt").read_text().splitlines()) == 2


def test_a_file_changed_elsewhere_is_offered_for_reload(opened, tiny, user):
    (tiny.labels / "c.txt").write_text("1 0.75 0.5 0.25 0.5\n")
    opened.window.file_watcher.check()
    opened.settle()
    assert "c.txt" in user.asked[0]
    assert opened.header("tp") == "4"


def test_saving_over_a_changed_file_asks_first(opened, tiny, user, monkeypatch):
    delete_a_label(opened)
    theirs = "1 0.5 0.5 0.2 0.2\n"
    (tiny.labels / "a.txt").write_text(theirs)
    panel, behind = opened.panel("classes"), []
    monkeypatch.setattr(conflicts.ChoiceDialog, "ask", lambda _: behind.append(panel.isVisible()) or {})
    assert not saving.save(opened.window.context)
    assert (tiny.labels / "a.txt").read_text() == theirs
    assert behind == [True]
    opened.window.file_watcher.check()
    opened.settle()
    assert user.asked == [], "a conflict that was put off is not raised again until Save"

    monkeypatch.setattr(conflicts.ChoiceDialog, "ask", lambda _: {0: "theirs"})
    assert saving.save(opened.window.context)
    opened.settle()
    assert ((tiny.labels / "a.txt").read_text(), len(opened.session.view.labels)) == (theirs, 4)


def linked_out(app, tiny, tmp_path):
    """Delete a label whose file is a link out of the dataset. Returns the file that it leads to."""
    original = (tiny.labels / "a.txt").rename(tmp_path / "a.txt")
    (tiny.labels / "a.txt").symlink_to(original)
    app.open(tiny.root, tiny.predictions)
    delete_a_label(app)
    return original


def test_save_asks_once_before_it_writes_outside_the_dataset(app, tiny, user, tmp_path):
    original = linked_out(app, tiny, tmp_path)
    user.path = tmp_path / "copy"
    for user.answer, safe, rows in ((None, False, 3), (0, True, 3), (1, True, 2)):
        assert (saving.save(app.window.context), len(original.read_text().splitlines())) == (safe, rows)
    assert len((user.path / "labels" / "a.txt").read_text().splitlines()) == 2
    app.press("Ctrl+Z", "Ctrl+S")
    assert len(original.read_text().splitlines()) == 3
    assert [str(original) in question for question in user.asked] == [True] * 3


def test_keeping_mine_asks_before_it_writes_outside_the_dataset(app, tiny, user, tmp_path, monkeypatch):
    original = linked_out(app, tiny, tmp_path)
    original.write_text("")
    monkeypatch.setattr(conflicts.ChoiceDialog, "ask", lambda _: {0: "mine"})
    for user.answer, safe, rows in ((None, False, 0), (1, True, 2)):
        assert (saving.save(app.window.context), len(original.read_text().splitlines())) == (safe, rows)


def test_a_read_only_format_offers_a_copy(app, tmp_path, user):
    (tmp_path / "boxes.csv").write_text(
        "file,class,xmin,ymin,xmax,ymax\na.jpg,cat,10,10,60,60\na.jpg,cat,70,70,90,90\n"
    )
    app.open(tmp_path / "boxes.csv")
    app.click(30, 30)
    user.path = tmp_path / "copy" / "labels.json"
    app.press("Del", "Ctrl+S")
    assert "cannot be saved in place" in user.asked[0]
    assert user.path.read_text().count("bbox") == 1


def test_a_copy_of_a_coco_file_keeps_all_that_it_holds(app, tmp_path, user):
    app.open(labels := datasets.coco(tmp_path / "set"))
    user.path = tmp_path / "copy.json"
    assert saving.save_copy(app.window.context)
    assert user.path.read_bytes() == labels.read_bytes()


def test_a_damaged_photo_shows_the_reason_and_browsing_goes_on(app, tiny):
    photo = tiny.root / "images" / "a.png"
    photo.write_bytes(photo.read_bytes()[:60])
    app.open(tiny.root, tiny.predictions)
    assert "a.png" in app.canvas.photo.problem
    app.press("D")
    app.settle()
    assert app.canvas.photo.picture is not None


def test_the_layout_is_remembered_and_can_be_reset(opened, tiny):
    docks = opened.window.workspace.docks
    docks["classes"].close()
    opened.open(tiny.root, tiny.predictions)
    assert docks["classes"].isHidden()
    opened.window.commands.by_name["reset_layout"].trigger()
    opened.settle()
    assert opened.window.workspace.hosts["classes"].panel.isVisible()
    assert docks["classes"].width() >= 380


def test_the_next_window_restores_the_docks_with_one_tab_bar_a_group(opened, tiny, qtbot):
    opened.panel("roc")
    loading.close_review(opened.window.context)
    second = Driver(Window())
    qtbot.addWidget(second.window)
    second.window.show()
    for _ in range(2):
        second.open(tiny.root, tiny.predictions)
        bars = second.window.findChildren(QTabBar, options=Qt.FindChildOption.FindDirectChildrenOnly)
        fronts = [bar.tabText(bar.currentIndex()) for bar in bars if bar.isVisible() and bar.count()]
        assert sorted(fronts) == ["Boxes", "Classes", "Errors", "Image list", "ROC"]


def test_commands_can_be_searched_and_run(opened):
    def act(dialog):
        QTest.keyClicks(dialog.field, "raise iou")
        QTest.keyClick(dialog.field, Qt.Key.Key_Return)

    in_dialog(opened, "Ctrl+K", act)
    assert opened.session.setting.iou == 0.55


def test_no_key_is_taken_twice_and_the_sheet_lists_them_all(opened):
    commands = [command for menu in MENUS.values() for command in menu if command and command.keys]
    keys = [key for command in commands for key in command.keys]
    assert len(keys) == len(set(keys))
    shown = set()
    in_dialog(opened, "F1", lambda sheet: shown.update(label.text() for label in sheet.findChildren(QLabel)))
    assert {command.title.rstrip("…") for command in commands} <= shown


def test_an_unexpected_exception_is_logged_and_keeps_the_edits(opened, tiny, user, home):
    delete_a_label(opened)
    try:
        raise ZeroDivisionError("planted")
    except ZeroDivisionError:
        ErrorReporter(opened.window).report(*sys.exc_info())
    wait_until(lambda: user.told)
    log = home / "data" / "errors.log"
    assert str(log) in user.told[0]
    assert "ZeroDivisionError: planted" in log.read_text()
    assert opened.session.review.unsaved == 1


def test_a_fault_while_loading_returns_to_the_welcome_page(app, tiny, qtbot, monkeypatch):
    monkeypatch.setattr(opening, "load", lambda *_: 1 / 0)
    with qtbot.captureExceptions() as raised:
        app.open(tiny.root)
    assert [kind for kind, *_ in raised] == [ZeroDivisionError]
    assert app.window.welcome.isVisible()
    assert app.window.focusWidget().text() == "Open a dataset…"


def test_without_predictions_the_list_counts_labels(app, tiny):
    app.open(tiny.root)
    table = app.panel("images").table
    table.horizontalHeader().sectionClicked.emit(1)
    table.horizontalHeader().sectionClicked.emit(1)
    app.settle()
    assert [table.text(row, 1) for row in range(4)] == ["0", "1", "2", "3"]


def test_thresholds_open_on_the_class_in_focus(opened):
    opened.session.set(cls=1)
    opened.settle()
    assert opened.panel("advisor").summary.text().startswith("安全帽")


def test_the_list_keeps_the_current_image_in_view_when_its_order_changes(opened):
    table = opened.panel("images").table
    table.setFixedHeight(60)
    opened.session.set(order="name", reverse=True)
    opened.settle()
    assert table.items[table.currentIndex().row()] == opened.session.image
    assert table.viewport().rect().intersects(table.visualRect(table.currentIndex()))


def test_what_is_left_out_is_counted_above_the_figures(app, tiny):
    app.open(tiny.root, tiny.predictions)
    caution = app.window.header.caution
    assert not caution.isVisible()
    (tiny.labels / "c.txt").write_bytes(b"\0" * 30)
    app.open(tiny.root, tiny.predictions)
    assert caution.isVisible()
    assert caution.line.shown() == "Some data is left out of these figures (files: 1, images: 1)."


def test_the_tone_keys_and_sliders_share_one_bounded_tone(opened):
    opened.press(*["B"] * 6)
    opened.window.commands.by_name["less_contrast"].trigger()
    assert opened.canvas.display.tone == (100, -20)
    menu = opened.window.image_tab.findChild(QMenu)
    menu.aboutToShow.emit()
    assert [slider.value() for slider in menu.findChildren(QSlider)] == [100, -20]
    menu.actions()[-1].trigger()
    assert opened.canvas.display.tone == (0, 0)


def test_with_nothing_open_only_commands_that_need_no_review_run(app, user):
    actions = app.window.commands.by_name
    for action in actions.values():
        if not action.isEnabled():
            action.trigger()
    for name in ("stop", "next_part", "previous_part", "explain", "about"):
        actions[name].trigger()
    assert (app.window.welcome.isVisible(), len(user.told)) == (True, 1)

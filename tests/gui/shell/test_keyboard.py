"""Working without a mouse, and keys after a click."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractItemView, QApplication, QPushButton, QToolTip

from reviewer.formats.options.inputs import Inputs
from reviewer.gui.commands import loading
from reviewer.gui.panels.registry import PANELS
from reviewer.gui.widgets.keyboard import reached_by_keys
from tests.gui.driver import click_cell, in_dialog, wait_until


def enter(app, name):
    app.window.commands.by_name[f"panel_{name}"].trigger()
    app.settle()
    return app.window.workspace.hosts[name].panel


def holder_in_focus(app):
    hosts, focus = app.window.workspace.hosts, QApplication.focusWidget()
    return next((name for name, h in hosts.items() if h is focus or h.isAncestorOf(focus)), None)


def choose_from_menu(app, title):
    menu = QApplication.activePopupWidget()
    menu.setActiveAction(next(action for action in menu.actions() if action.text() == title))
    app.press("Return")
    app.window.activateWindow()
    wait_until(app.window.isActiveWindow)
    app.settle()


def test_f6_visits_each_part_once_and_ctrl_tab_reaches_every_panel(opened):
    parts, reached = [], set()
    for _ in range(9):
        opened.press("F6")
        assert reached_by_keys(QApplication.focusWidget())
        parts.append(holder_in_focus(opened))
        for _ in range(12 if parts[-1] or opened.canvas.hasFocus() else 0):  # whole rounds of up to 4, or 6
            opened.press("Ctrl+Tab")
            opened.settle()
            reached.add(holder_in_focus(opened))
    assert parts == ["images", "boxes", "classes", "pr", "errors", None, None, None, None]
    assert opened.canvas.hasFocus()
    assert reached == {None, *(info.name for info in PANELS)}


@pytest.mark.parametrize("key", ["Space", "Return"])
def test_a_button_reached_by_keys_can_be_pressed(opened, key):
    opened.click(320, 120)
    opened.press("Del")
    panel = enter(opened, "changes")
    opened.press("Down", "Tab")
    assert panel.revert.hasFocus()
    opened.press(key)
    assert (opened.session.review.edit_count, opened.session.review.reviewed.any()) == (0, False)


def test_del_in_changes_takes_the_change_back(opened):
    opened.click(320, 120)
    opened.press("Right")
    enter(opened, "changes")
    opened.press("Down", "Del")
    assert (opened.session.review.edit_count, len(opened.session.review.labels)) == (0, 6)


def test_after_a_click_the_keys_stay_with_the_photo(opened):
    table = opened.panel("images").table
    click_cell(table, 1, 0)
    opened.press("Tab")
    assert (table.hasFocus(), reached_by_keys(table), len(opened.session.selected)) == (True, False, 1)
    opened.press("Space")
    assert opened.session.review.reviewed[2]


def test_choosing_a_class_by_keys_edits_nothing(opened):
    opened.click(260, 150)
    box = opened.window.toolbar.classes
    box.setFocus(Qt.FocusReason.ShortcutFocusReason)
    opened.press("M", "Down", "Down")
    assert (box.hasFocus(), opened.session.setting.cls, opened.session.review.edit_count) == (True, 1, 0)
    opened.press("Esc")
    assert opened.canvas.hasFocus()


def test_tab_leaves_a_field_and_commits_it(opened):
    field = opened.window.toolbar.conf.field
    field.setFocus()
    field.selectAll()
    QTest.keyClicks(field, "0.4")
    opened.press("Tab")
    assert (opened.session.setting.conf, field.hasFocus(), opened.session.selection) == (0.4, False, ())


def test_tables_are_sorted_from_their_menu(opened):
    table = enter(opened, "classes").table
    opened.press("Shift+F10")
    choose_from_menu(opened, "Sort by AP")
    assert table.text(0, 0) == "安全帽"
    enter(opened, "images")
    opened.press("Shift+F10")
    choose_from_menu(opened, "Sort by FN")
    assert opened.session.setting.order == "fn"


def test_a_curve_is_read_with_the_arrows_and_picked_with_enter(opened):
    plot = enter(opened, "f1").plot
    opened.press("Right", "Right")
    assert "confidence 0.600" in plot.readout.text
    opened.press("Return")
    assert opened.session.setting.conf == 0.6


def test_a_figure_is_explained_on_request(opened):
    enter(opened, "errors")
    opened.press("Down", "Shift+F1")
    assert "at this confidence" in QToolTip.text()
    QToolTip.hideText()


def test_arrows_pan_unless_they_have_a_label_to_nudge(opened):
    view = opened.canvas.viewport
    opened.click(180, 90)
    opened.press("F")
    before = view.x
    opened.press("Ctrl+Right")
    panned = view.x
    opened.press("Esc", "Right")
    assert view.x < panned < before
    assert opened.session.review.edit_count == 0


def test_enter_adds_the_box_that_w_began(opened):
    opened.press("W")
    in_dialog(opened, "Return", lambda dialog: dialog.accept())
    assert opened.session.review.changes()[0].after.box == (100, 50, 200, 100)


def test_a_right_click_selects_a_box_and_offers_its_commands(opened):
    QTest.mouseClick(opened.canvas, Qt.MouseButton.RightButton, pos=opened.point(320, 120))
    choose_from_menu(opened, "Delete")
    assert opened.session.review.changes()[0].before.box == (300, 100, 40, 40)


def test_the_ring_waits_behind_a_dialog(opened):
    button = opened.window.header.protocol
    button.setFocus(Qt.FocusReason.ShortcutFocusReason)
    for key in ("Return", "Space"):
        in_dialog(opened, key, lambda dialog: wait_until(dialog.isActiveWindow))
    assert (reached_by_keys(button), opened.session.review.reviewed.any()) == (True, False)


def test_a_digit_on_a_slider_relabels_nothing(opened):
    opened.click(320, 120)
    opened.window.toolbar.conf.slider.setFocus(Qt.FocusReason.ShortcutFocusReason)
    opened.press("2")
    assert opened.session.review.edit_count == 0


@pytest.mark.parametrize("name", ["gallery", "slices", "advisor", "errors"])
def test_esc_returns_to_the_photo_with_its_selection(opened, name):
    opened.click(320, 120)
    enter(opened, name)
    assert isinstance(QApplication.focusWidget(), QAbstractItemView) or name == "gallery"
    opened.press("Esc")
    assert (opened.canvas.hasFocus(), len(opened.session.selected)) == (True, 1)


def test_an_enlarged_matrix_takes_the_keys_and_makes_way_for_its_examples(opened):
    panel = enter(opened, "confusion")
    opened.press("Tab", "Tab", "Return")
    wait_until(panel.matrix.hasFocus)
    assert opened.window.workspace.docks["confusion"].isFloating()
    opened.press("Return")
    opened.settle()
    assert not opened.window.workspace.docks["confusion"].isFloating()
    assert holder_in_focus(opened) == "gallery"


def test_enter_presses_a_ringed_link_in_a_dialog(app, tiny):
    tiny.predictions.rename(tiny.root / "predictions.json")

    def act(dialog):
        wait_until(lambda: dialog.diagnosis and dialog.isActiveWindow())
        link = next(b for b in dialog.findChildren(QPushButton) if b.text() == "Add them")
        wait_until(link.isVisible)
        link.setFocus(Qt.FocusReason.ShortcutFocusReason)
        app.press("Return")
        wait_until(lambda: dialog.diagnosis)
        assert (dialog.isVisible(), len(dialog.diagnosis.runs)) == (True, 1)

    in_dialog(app, lambda: loading.choose(app.window.context, Inputs.of(tiny.root)), act)

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication, QMenu

from reviewer.gui.commands import loading
from tests.gui.driver import wait_until


def choose(menu, *path):
    menu.aboutToShow.emit()
    for title in path:
        action = next(action for action in menu.actions() if action.text().partition("\t")[0] == title)
        menu = next((sub for sub in menu.findChildren(QMenu) if sub.menuAction() is action), None)
    action.trigger()


def tag(session, images, value=True):
    session.attempt(lambda: session.review.tag_images(images, "night", value), labels=False)


def test_a_tag_narrows_the_scores_follows_tagging_and_is_remembered(opened, tiny):
    panel, session = opened.panel("images"), opened.session
    tag(session, [1, 2])
    choose(panel.groups, "Tag", "night")
    opened.settle()
    assert (opened.header("tp"), opened.header("fp"), sorted(session.view.listed)) == ("2", "1", [1, 2])
    assert panel.where.text == "tag=night"
    assert "tag=night" in opened.window.header.remark.text
    tag(session, [2], False)
    assert (session.scores.fp, session.view.listed.tolist()) == (0, [1])

    choose(panel.groups, "Tag", "Leave out", "night")
    loading.close_review(opened.window.context)
    session = opened.open(tiny.root, tiny.predictions)
    assert (session.setting.where, session.scores.tp) == (("tag!=night",), 1)
    opened.panel("images").lift.click()
    assert session.scores.tp == 3


def test_a_remembered_filter_whose_group_is_gone_is_lifted(opened, tiny):
    tag(opened.session, [1])
    opened.session.set(where=("tag=night",))
    tag(opened.session, [1], False)
    assert opened.panel("slices").hint(opened.session.view) == "No image passes the filter."
    loading.close_review(opened.window.context)
    assert opened.open(tiny.root, tiny.predictions).scores.images == 4


def test_a_slice_becomes_the_filter(opened):
    table = opened.panel("slices").table
    tag(opened.session, [0])
    opened.settle()
    table.scrollToBottom()
    table.customContextMenuRequested.emit(QPoint(5, table.rowViewportPosition(len(table.items) - 2) + 3))
    wait_until(QApplication.activePopupWidget)
    menu = QApplication.activePopupWidget()
    choose(menu, "Score only this slice")
    menu.close()
    assert opened.session.setting.where == ("tag=night",)

"""Every page, panel and dialog fits a small screen, and names its controls."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible
from PySide6.QtWidgets import QAbstractButton, QLabel, QTabBar, QWidget

from reviewer.core.i18n import set_language
from reviewer.gui.widgets import theme
from tests.gui.tour import tour

ROOM = 1366, 700
"""What a 1366 × 768 screen leaves, beside a task bar and a title bar."""


@pytest.fixture(params=[("light", "en"), ("dark", "zh_CN")], ids=" ".join)
def dressed(request, qapp):
    theme.apply(request.param[0])
    set_language(request.param[1])
    yield
    set_language("en")
    theme.apply("dark")


def faults(top):
    least = top.minimumSizeHint()
    if least.width() > ROOM[0] or least.height() > ROOM[1]:
        yield "too large", least
    for widget in filter(QWidget.isVisible, top.findChildren(QWidget)):
        stop = widget.focusPolicy() & Qt.FocusPolicy.TabFocus and not widget.focusProxy()
        spoken = QAccessible.queryAccessibleInterface(widget).text(QAccessible.Text.Name)
        if stop and not (spoken or widget.accessibleName() or isinstance(widget, QTabBar)):
            yield "no name", type(widget).__name__
        if isinstance(widget, QLabel) and widget.wordWrap():
            cut = widget.heightForWidth(widget.width()) > widget.height()
        else:
            worded = isinstance(widget, QLabel | QAbstractButton) and widget.text()
            cut = worded and widget.minimumSizeHint().width() > widget.width()
        if cut:
            yield "cut", widget.text()


def test_nothing_is_cut_or_unnamed(dressed, app, tiny, tmp_path, user):
    found, user.answer = {}, 1

    def look(name, widget):
        assert widget.isVisible()
        found[name] = list(faults(widget))

    tour(app, tiny.root, tiny.predictions, tmp_path, look)
    assert len(found) > 40
    assert {name: listed for name, listed in found.items() if listed} == {}

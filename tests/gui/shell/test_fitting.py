"""Docks, columns, lines and captions keep what matters in view."""

from PySide6.QtCore import QPoint, QRectF, QSizeF
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest

from reviewer.gui.widgets import theme
from reviewer.gui.widgets.basic import Line
from reviewer.gui.widgets.columns import Column
from reviewer.gui.widgets.overlay import place_caption
from reviewer.gui.widgets.tables import Table
from tests.gui.driver import LEFT, PLAIN


def widths(app, window_width):
    app.window.resize(window_width, 768)
    app.settle()
    docks = app.window.workspace.docks
    return docks["images"].width(), docks["classes"].width()


def colors_in(table, column):
    picture, left = table.viewport().grab().toImage(), table.columnViewportPosition(column)
    across = range(left, left + table.columnWidth(column))
    return [picture.pixel(x, y) for x in across for y in range(min(picture.height(), 150))]


def test_docks_shrink_with_the_photo_and_grow_back(opened):
    assert widths(opened, 1366) == (320, 390)
    left, right = widths(opened, 1050)
    assert left > 240
    assert right > 300
    assert widths(opened, 1366) == (320, 390)


def test_a_dragged_width_outlasts_resizing_and_reopening(opened, tiny):
    window = opened.window
    edge = window.workspace.docks["images"].geometry().topRight() + QPoint(3, 60)
    QTest.mouseMove(window, edge)
    QTest.mousePress(window, LEFT, PLAIN, edge)
    QTest.mouseMove(window, edge + QPoint(60, 0))
    opened.settle()
    QTest.mouseRelease(window, LEFT, PLAIN, edge + QPoint(60, 0))
    opened.settle()
    dragged = widths(opened, 1366)
    assert dragged[0] > 360
    widths(opened, 1000)
    opened.open(tiny.root, tiny.predictions)
    assert widths(opened, 1366) == dragged


def test_the_confusion_matrix_comes_back_in_front(opened):
    panel = opened.panel("confusion")
    for _ in range(2):
        panel.enlarge_requested.emit()
        opened.settle()
    assert panel.isVisible()
    assert not opened.window.workspace.docks["confusion"].isFloating()


def test_spare_columns_give_way_to_names(qtbot):
    table, name = Table("table"), "Safety_boots"
    qtbot.addWidget(table)
    table.show()
    figures = [Column("n", str, 6, spare=spare) for spare in (0, 2, 1)]
    table.show_items(1, [Column("Class", lambda _: name, longest=name), *figures])
    needed, each = table.fontMetrics().horizontalAdvance(name) + 11, table.columnWidth(1)
    for room, hidden in ((3, []), (2, [2]), (1, [2, 3]), (3, [])):
        table.resize(needed + room * each + 8, 100)
        assert [column for column in range(4) if table.isColumnHidden(column)] == hidden
        assert table.columnWidth(0) >= needed


def test_the_sorted_column_shows_its_direction(opened):
    header = opened.panel("classes").table.horizontalHeader()
    for arrow in "↑↓":
        header.sectionClicked.emit(1)
        assert header.model().headerData(1, header.orientation()) == f"AP{arrow}"


def test_error_bars_and_intervals_are_drawn(app, tiny):
    other = tiny.predictions.with_name("other.json")
    other.write_bytes(tiny.predictions.read_bytes())
    app.open(tiny.root, [tiny.predictions, other])
    colors = theme.colors()
    assert colors_in(app.panel("errors").table, 1).count(QColor(colors.accent).rgb()) > 500
    assert colors_in(app.panel("compare").table, 5).count(QColor(colors.faint).rgb()) > 40


def test_a_line_is_cut_only_where_it_does_not_fit(qtbot):
    line = Line(lines=2)
    qtbot.addWidget(line)
    line.set_text("mmmmmmmm mmmmmmmm")
    line.resize(line.fontMetrics().horizontalAdvance("m" * 9), 40)
    assert line.shown() == line.text
    line.set_text("mmmmm mmmmm mmmmm")
    assert line.shown().startswith("mmmmm mmmmm")
    assert line.shown().endswith("…")


def test_a_caption_keeps_off_small_neighbours():
    area, box, size = QRectF(0, 0, 400, 400), QRectF(100, 100, 30, 30), QSizeF(80, 15)
    above, below = QRectF(90, 75, 50, 20), QRectF(90, 135, 50, 20)
    assert place_caption(box, size, area, [], [box]).bottom() <= box.top()
    assert place_caption(box, size, area, [], [box, above]).top() >= box.bottom()
    assert place_caption(box, size, area, [QRectF(0, 0, 9, 9)], [box, above, below]) is None
    assert place_caption(box, size, area, [], [box, above, below]) is not None

"""The panels follow the one operating point and the one filter."""

import pytest
from PySide6.QtCore import QPoint, QPointF
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from reviewer.gui.panels.registry import PANELS
from reviewer.metrics.glossary import FIGURES
from tests.gui.driver import LEFT, PLAIN, click_cell, in_dialog, wait_until


def column(table, index):
    return [table.text(row, index) for row in range(len(table.items))]


def click_heading(table, index):
    header = table.horizontalHeader()
    QTest.mouseClick(header.viewport(), LEFT, PLAIN, QPoint(header.sectionViewportPosition(index) + 12, 8))


def test_images_are_listed_worst_first_and_can_be_filtered(opened):
    panel = opened.panel("images")
    assert column(panel.table, 0) == ["a.png", "c.png", "b.png", "d.png"]
    click_cell(panel.table, 1, 0)
    assert opened.session.image == 2
    opened.session.set(show="clean")
    opened.settle()
    assert (column(panel.table, 0), opened.session.image, opened.header("fp")) == (["b.png", "d.png"], 1, "3")

    QTest.keyClicks(panel.search, "B.")
    wait_until(lambda: opened.session.setting.name)
    assert (opened.header("tp"), opened.header("fp")) == ("2", "0")
    assert "Covers 1 of 4 images" in opened.window.header.remark.text
    opened.session.set(name="nothing")
    opened.settle()
    assert (opened.session.image, len(panel.table.items)) == (-1, 0)


def test_picking_a_class_focuses_every_panel(opened):
    table = opened.panel("classes").table
    click_heading(table, 1)
    assert column(table, 0) == ["安全帽", "cat"]
    click_cell(table, 0, 0)
    opened.settle()
    assert [opened.header(name) for name in ("tp", "fp", "fn")] == ["1", "2", "2"]
    assert opened.window.toolbar.classes.currentText() == "安全帽"
    assert set(column(opened.panel("boxes").table, 1)) == {"安全帽"}
    assert "d.png" not in column(opened.panel("images").table, 0)
    (_, point) = opened.panel("pr").plot.markers
    assert (point.x, point.y) == pytest.approx((1 / 3, 1 / 3))
    click_cell(table, 0, 0)
    assert opened.session.setting.cls is None


def test_a_curve_reads_out_the_confidence_and_a_click_sets_it(opened):
    plot = opened.panel("pr").plot
    spot = plot.widget.mapFromScene(plot.item.getViewBox().mapViewToScene(QPointF(2 / 6, 1)))
    QTest.mouseClick(plot.widget.viewport(), LEFT, PLAIN, spot)
    assert "confidence 0.900" in plot.readout.text
    assert (opened.session.setting.conf, opened.header("tp"), opened.header("fp")) == (0.9, "2", "0")


def test_the_roc_panel_falls_back_to_froc_where_no_image_lacks_the_class(opened):
    panel = opened.panel("roc")
    assert panel.plot.readout.text.startswith("AUC")
    opened.session.set(name="a.png", cls=0)
    opened.settle()
    assert "FROC" in panel.plot.readout.text


def test_a_confusion_cell_leads_to_its_examples(opened):
    matrix = opened.panel("confusion").matrix
    assert matrix.counts.tolist() == [[2, 0, 1], [1, 1, 1], [0, 2, 0]]
    QTest.mouseClick(matrix.viewport(), LEFT, PLAIN, matrix.cell_rect(1, 0).center())
    examples = opened.session.examples.find(opened.session.view)
    assert (examples.label.tolist(), examples.prediction.tolist()) == ([1], [1])
    assert opened.window.workspace.hosts["gallery"].isVisible()


def test_every_figure_is_listed_with_its_formula(opened):
    table = opened.panel("figures").table
    row = list(FIGURES).index("accuracy")
    assert (len(table.items), table.text(row, 1)) == (len(FIGURES), "75.0")
    assert "finds nothing" in table.model().index(row, 0).data(3)


def test_a_hidden_panel_does_no_work_and_catches_up(opened):
    pr = opened.panel("pr")
    opened.panel("roc")
    markers = pr.plot.markers
    opened.session.set(conf=0.9)
    opened.settle()
    assert pr.plot.markers is markers
    assert opened.panel("pr").plot.markers[1].y == 1


def test_the_protocol_dialog_compares_and_switches(opened):
    def act(dialog):
        opened.settle()
        assert column(dialog.side_by_side, 0) == [
            "coco",
            "voc",
            "voc07",
            "ultralytics",
            "ultralytics-legacy",
            "dota",
        ]
        assert column(dialog.way, 0)[:2] == ["Matching", "Interpolation"]
        dialog.blind.click()

    in_dialog(opened, opened.window.commands.by_name["scoring"], act)
    assert (opened.window.header.protocol.text(), opened.header("tp")) == ("Protocol: coco, class-blind", "4")


def test_no_panel_flashes_up_as_a_window(opened):
    for place in PANELS:
        assert opened.panel(place.name).isVisible()
        assert opened.window.isActiveWindow()


def test_with_many_classes_background_comes_first_and_leads_to_its_examples(app, data):
    session = app.open(data / "coco-val50", data / "coco-val50" / "predictions" / "yolov8n.json")
    matrix = app.panel("confusion").matrix
    assert matrix.names[0] == "background"
    QTest.mouseClick(matrix.viewport(), LEFT, PLAIN, matrix.cell_rect(1, 0).center())
    examples = session.examples.find(session.view)
    assert len(examples) == matrix.counts[1, 0] > 0
    assert (examples.prediction == -1).all()


def test_the_photo_can_be_copied_and_saved(opened, user, tmp_path):
    user.path = tmp_path / "view.png"
    for name in ("copy_view", "save_view"):
        opened.window.commands.by_name[name].trigger()
    assert QApplication.clipboard().image().size() == QImage(str(user.path)).size() == opened.canvas.size()

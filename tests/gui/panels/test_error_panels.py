import cv2
import numpy as np
from PySide6.QtTest import QTest

from reviewer.analysis.causes import Cause
from reviewer.analysis.findings import whole_model as main_problems
from reviewer.gui.panels import findings as slices
from tests.gui.driver import LEFT, PLAIN, click_cell


def column(table, index):
    return [table.text(row, index) for row in range(len(table.items))]


def shown(app):
    """What the gallery holds, which must be in front."""
    app.settle()
    gallery = app.window.workspace.hosts["gallery"].panel
    assert gallery.isVisible()
    return gallery.title.text, len(gallery.grid.listing)


def test_each_bar_leads_to_as_many_examples_as_it_counts(opened):
    table = opened.panel("errors").table
    assert column(table, 2) == ["1", "1", "0", "0", "1", "0", "1"]
    for cause in Cause:
        click_cell(table, cause.value, 1)
        assert shown(opened) == (cause.title, int(table.text(cause.value, 2)))


def test_the_chart_follows_the_class_and_edits(opened):
    panel, session = opened.panel("errors"), opened.session
    session.set(cls=0)
    opened.settle()
    # cat ranks TP, FP, TP, TP. Without the FP, precision rises from 3/4 to 1 at 67 of 101 recalls.
    assert column(panel.table, 1) == ["16.6", *["0.0"] * 5, "–"]
    assert panel.caption.text == "cat · AP at IoU 0.50, coco"
    session.attempt(lambda: session.review.change_label(int(session.review.labels.ids[1]), cls=0))
    opened.settle()
    assert (panel.table.text(0, 1), panel.table.text(0, 2)) == ("0.0", "0")


def test_each_count_of_a_slice_leads_to_its_boxes(opened):
    table = opened.panel("slices").table
    row = column(table, 1).index("32–96 px")
    for index, title, count in ((2, "Labels", 3), (6, "False positives", 2), (7, "False negatives", 2)):
        opened.panel("slices")
        assert table.text(row, index) == str(count)
        click_cell(table, row, index)
        assert shown(opened) == (f"{title} (Box size: 32–96 px)", count)


def test_a_finding_leads_to_its_examples_and_a_small_sample_has_none(opened, monkeypatch):
    panel = opened.panel("slices")
    assert [panel.findings.count(), panel.findings.item(0).text()[:18]] == [1, "Nothing stands out"]
    monkeypatch.setattr(main_problems, "FEWEST_LABELS", 1)
    panel.refresh()
    opened.settle()
    first = panel.findings.item(0)
    assert first.text().startswith("Wrong classes cost the most")
    QTest.mouseClick(panel.findings.viewport(), LEFT, PLAIN, panel.findings.visualItemRect(first).center())
    assert shown(opened) == ("Wrong class", 1)


def test_many_photos_are_measured_only_on_request(app, tiny, monkeypatch):
    photo = tiny.root / "images" / "c.png"
    photo.write_bytes(cv2.imencode(".png", cv2.imdecode(np.fromfile(photo, np.uint8), 1) // 4)[1])
    monkeypatch.setattr(slices, "MEASURED_UNASKED", 2)
    app.open(tiny.root, tiny.predictions)
    panel = app.panel("slices")
    assert "Brightness" not in column(panel.table, 0)
    QTest.mouseClick(panel.measure_button, LEFT)
    app.settle()
    assert "Brightness" in column(panel.table, 0)
    assert not panel.measure_button.isVisible()

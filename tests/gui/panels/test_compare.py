import json

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel

from tests.gui.driver import click_cell

CHANGE_COLUMNS = {6: "found", 7: "fp_removed", 8: "lost", 9: "fp_added"}


@pytest.fixture
def two(app, tiny):
    """A second run that places c's box well, loses one of b's, and has a new FP in d."""
    rows = [row for row in json.loads(tiny.predictions.read_text()) if row["score"] != 0.95]
    rows[-1]["bbox"][0] = 200
    rows.append({"image_id": "d", "category_id": 0, "bbox": [5, 5, 30, 30], "score": 0.4})
    second = tiny.predictions.with_name("second.json")
    second.write_text(json.dumps(rows))
    app.open(tiny.root, [tiny.predictions, second])
    return app


def test_with_one_run_it_says_how_to_add_another(opened):
    shown = [label.text() for label in opened.panel("compare").findChildren(QLabel) if label.isVisible()]
    assert len(shown) == 1
    assert "Model menu" in shown[0]


def test_each_count_opens_its_boxes_under_the_run_that_shows_them(two):
    session = two.session
    expected = {"found": ("c", 1), "fp_removed": ("c", 0), "lost": ("b", 1), "fp_added": ("d", 1)}
    for column, kind in CHANGE_COLUMNS.items():
        panel = two.panel("compare")
        assert panel.table.text(0, column) == "1"
        click_cell(panel.table, 0, column)
        two.settle()
        (image,) = session.examples.find(session.view).images(session.scores)
        assert (session.view.images.names[image][0], session.review.active) == expected[kind]
    session.attempt(lambda: session.review.add_label("d.png", 0, (5, 5, 30, 30)))
    assert len(session.examples.find(session.view)) == 0


def test_it_follows_the_threshold_the_filter_and_a_swap(two):
    panel, session = two.panel("compare"), two.session
    before = panel.comparison.difference().delta
    panel.swap.click()
    two.settle()
    assert panel.comparison.difference().delta == -before != 0
    assert "predictions differs from second" in panel.summary.text()
    session.set(conf=0.55)
    two.settle()
    assert [panel.table.text(0, column) for column in CHANGE_COLUMNS] == ["1", "0", "0", "0"]
    session.set(name="a.")
    two.settle()
    assert (panel.comparison.images, panel.comparison.difference().delta) == (1, 0)
    assert [[trace.name for trace in plot.traces] for plot in panel.plots] == [["A", "B"]] * 2


def test_side_by_side_steps_through_the_images_that_differ(two):
    panel, session = two.panel("compare"), two.session
    panel.beside.click()
    panel.sides.on.click()
    two.settle()
    assert panel.sides.name.text == "c.png"
    assert [title.text for title in panel.sides.titles] == [
        f"A: TP 0, FP 1, FN 1 · {session.review.runs[0].name}",
        "B: TP 1, FP 0, FN 0 · second",
    ]
    assert panel.sides.photos[0].grab().toImage() != panel.sides.photos[1].grab().toImage()
    QTest.mouseClick(panel.sides.photos[1], Qt.MouseButton.LeftButton)
    assert (session.review.active, two.canvas.isVisible()) == (1, True)


def test_removing_a_run_empties_the_panel(two):
    panel = two.panel("compare")
    two.session.attempt(lambda: two.session.review.remove_run(1))
    two.settle()
    assert panel.comparison is None

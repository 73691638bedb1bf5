import pytest
from PySide6.QtTest import QTest

from reviewer.gui.shell import leakage
from reviewer.gui.state import copy_search
from tests.analysis.copies.scenes import leaky
from tests.gui.driver import LEFT, click_cell, in_dialog, wait_until


@pytest.fixture
def root(tmp_path):
    leaky(tmp_path / "set")
    return tmp_path / "set"


def test_the_window_finds_leaks_by_itself_shows_them_and_repairs_the_split(app, root, user, monkeypatch):
    monkeypatch.setattr(leakage, "DELAY_MS", 0)
    session, stat = app.open(root, root.with_name("results.json")), app.window.leak_stat
    wait_until(stat.isVisible)
    assert (stat.title, stat.value, app.header("map50")) == ("mAP50 without 2 leaked", "25.7", "50.5")
    assert "Without them, mAP50 is 25.7" in app.panel("slices").findings.item(0).text()

    QTest.mouseClick(stat, LEFT)
    assert session.front == "copies"
    panel = app.panel("copies")
    assert [panel.table.text(1, column) for column in range(4)] == [
        "Altered copy",
        "val · v1.png",
        "train · t1.png",
        "1",
    ]
    click_cell(panel.table, 1, 0)
    assert [photo.outlines[1].captions for photo in panel.pair.photos] == [[], ["no"]]

    in_dialog(app, panel.repair.click, lambda dialog: dialog.accept())
    assert (root.with_name("set-repaired") / "data.yaml").is_file()
    assert "set-repaired" in user.told[-1]

    QTest.mouseClick(panel.pair.photos[1], LEFT)
    wait_until(lambda: session.review.splits == ("train",) and session.front == "image")
    assert session.view.images.names[session.image] == "t1.png"
    session.attempt(
        lambda: session.review.remove_label(int(session.review.labels.ids[session.review.labels.cls == 1][0]))
    )
    panel = app.panel("copies")
    assert (panel.table.selected_items(), panel.table.text(1, 3), stat.isVisible()) == ([1], "", False)


def test_a_label_of_a_class_that_the_files_lack_is_shown(app, root):
    session = app.open(root)
    review = session.review
    review.add_class("new")
    assert session.attempt(lambda: review.change_label(int(review.labels.ids[0]), cls="new"))
    panel = app.panel("copies")
    click_cell(panel.table, 0, 0)
    assert set(panel.pair.photos[0].outlines[1].captions) == {"new"}


def test_a_large_dataset_waits_to_be_asked_and_a_search_can_be_stopped(app, root, monkeypatch):
    monkeypatch.setattr(copy_search, "UNASKED", 13)
    app.open(root)
    panel = app.panel("copies")
    assert "only when you ask" in panel.empty.text()
    panel.look.click()
    assert app.window.search_status.isVisible()
    panel.stop.click()
    app.settle()
    assert (app.session.review.copies, app.window.search_status.isVisible()) == (None, False)
    panel.look.click()
    app.settle()
    panel.shows.select("differ")
    app.settle()
    assert panel.table.items.tolist() == [1]

"""Tagging, the list of verdicts, undoing marks, and the marked errors in Compare."""

import pytest
from PySide6.QtTest import QTest

from tests.gui.driver import CTRL, LEFT, click_cell, in_dialog
from tests.gui.panels.test_compare import two  # noqa: F401


def tag(app, key, name):
    def name_it(picker):
        picker.field.setText(name)
        app.press("Return", on=picker.field)

    in_dialog(app, key, name_it)
    app.settle()


def select(app, image, *, label=None, prediction=None):
    view = app.session.view
    row = view.images.names.index(f"{image}.png")
    table, place = (view.labels, label) if label is not None else (view.predictions, prediction)
    app.session.reveal(**{"label" if label is not None else "prediction": table.in_image(row).start + place})
    app.canvas.setFocus()
    return app.session.image, app.session.selection


def column(table, index):
    return [table.text(row, index) for row in range(len(table.items))]


@pytest.fixture
def marked(two):  # noqa: F811
    """In the first run: c's miss, which the second finds, and a's ghost are the model's fault."""
    two.session.select_run(0)
    for image, box, key in ("c", {"label": 0}, "Z"), ("a", {"prediction": 2}, "Z"), ("a", {"label": 2}, "X"):
        select(two, image, **box)
        two.press(key)
    tag(two, "G", "Far away")
    return two


def test_undo_takes_back_each_kind_of_decision_in_turn_and_shows_it(opened):
    session, review, said, places = opened.session, opened.session.review, [], []
    session.said.connect(said.append)
    places.append(select(opened, "a", prediction=2))
    opened.press("Z")
    places.append(select(opened, "c", label=0))
    tag(opened, "G", "dark")
    places.append(select(opened, "b", label=1))
    opened.press("Del")
    select(opened, "a", label=0)
    opened.press("Space")
    opened.panel("slices")
    opened.press("Ctrl+Z")
    assert (session.front, session.image, review.reviewed.any()) == ("image", places[0][0], False)
    for place, title in zip(
        reversed(places), ("Delete", "Add the tag “dark”", "Give a verdict"), strict=True
    ):
        opened.press("Ctrl+Z")
        assert ((session.image, session.selection), said[-1]) == (place, f"Undone: {title}")
    assert (review.verdicts, review.tags, review.edit_count) == ([], [], 0)
    opened.press("Ctrl+Shift+Z", "Ctrl+Shift+Z")
    assert (len(review.verdicts), review.tags, session.image) == (1, ["dark"], places[1][0])


def test_images_are_tagged_one_at_a_time_by_selection_and_all_at_once(opened):
    review, table = opened.session.review, opened.panel("images").table
    click_cell(table, 0, 0)
    QTest.mouseClick(table.viewport(), LEFT, CTRL, table.visualRect(table.model().index(2, 0)).center())
    tag(opened, "Shift+G", "夜间")
    assert column(table, 4) == ["夜间", "", "夜间", ""]
    tag(opened, "Ctrl+G", "夜间")
    assert review.image_tags()["夜间"].all()
    click_cell(table, 1, 0)
    tag(opened, "G", "夜间")
    assert column(table, 4) == ["夜间", "", "夜间", "夜间"]
    opened.press("Ctrl+Z", "Ctrl+Z")
    assert review.image_tags()["夜间"].sum() == 2


def test_the_gallery_tags_its_whole_selection_in_one_step(opened):
    review, gallery = opened.session.review, opened.panel("gallery")
    opened.press("Ctrl+A", on=gallery.grid)
    tag(opened, "G", "glare")
    assert len(review.error_tags(opened.session.scores)["glare"]) == 6
    tag(opened, "G", "glare")
    assert review.tags == []
    opened.press("Ctrl+Z")
    assert len(review.error_tags(opened.session.scores)["glare"]) == 6


def test_verdicts_are_listed_filtered_searched_and_opened(marked):
    panel, session = marked.panel("verdicts"), marked.session
    assert column(panel.table, 2) == ["Model wrong", "Label wrong", "Model wrong"]
    panel.search.setText("far")
    marked.settle()
    assert column(panel.table, 2) == ["Label wrong"]
    panel.search.clear()
    panel.kind.select("fixed")
    marked.settle()
    assert not len(panel.table.items)
    session.select_run(1)
    marked.settle()
    assert column(panel.table, 0) == ["c.png"]
    click_cell(panel.table, 0, 0)
    assert session.view.images.names[session.image] == "c.png"
    marked.press("C")
    panel.kind.select("unsure")
    marked.settle()
    assert column(panel.table, 0) == ["c.png"]
    panel.gallery.click()
    marked.settle()
    assert (session.front, len(session.examples.find(session.view))) == ("gallery", 1)


def test_compare_says_how_many_are_fixed_and_shows_each_under_both_runs(marked):
    panel, session = marked.panel("compare"), marked.session
    assert panel.fixes.text() == "second fixes 1 of 2 errors marked “model wrong”."
    panel.fixed.click()
    page = panel.marked
    assert column(page.table, 4) == ["Still wrong", "Fixed"]
    click_cell(page.table, 1, 0)
    assert [[one.status.name for one in photo.outlines] for photo in page.photos] == [["FN"], ["TP"]]
    page.photos[1].clicked.emit()
    assert (session.front, session.review.active, session.view.images.names[session.image]) == (
        "image",
        1,
        "c.png",
    )
    marked.press(*["Ctrl+Z"] * 4)
    marked.panel("compare")
    assert "with Z" in panel.fixes.text()
    assert not page.isVisible()

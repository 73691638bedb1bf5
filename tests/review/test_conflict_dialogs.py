import pytest
from PySide6.QtCore import Qt

import reviewer
from reviewer.gui.dialogs.conflicts import ChoiceDialog, resolve_file_conflicts, resolve_merge_conflicts
from reviewer.gui.widgets import prompts
from tests.review import datasets


@pytest.fixture
def answer(qtbot, monkeypatch):
    """Click one cell in each row of the next dialog, then Apply. With no columns, put it off."""

    def prepare(*columns):
        def execute(dialog):
            dialog.show()
            for index, column in enumerate(columns):
                assert not dialog.buttons.ok.isEnabled()
                cell = dialog.table.visualRect(dialog.table.model().index(index, column))
                qtbot.mouseClick(dialog.table.viewport(), Qt.MouseButton.LeftButton, pos=cell.center())
            dialog.buttons.ok.click()
            dialog.hide()
            return dialog.result()

        monkeypatch.setattr(ChoiceDialog, "exec", execute)

    return prepare


def test_each_file_goes_the_way_that_was_chosen(yolo, first_file, answer):
    review, second_file = reviewer.load(yolo, resume=True), first_file.with_stem("图 1")
    review.remove_label(0)
    review.remove_label(3)
    for path in first_file, second_file:
        path.write_bytes(b"")
    review.reload()
    answer()
    assert not resolve_file_conflicts(None, review)
    assert not review.backup_folder.exists()
    answer(1, 2)
    assert resolve_file_conflicts(None, review)
    assert [len(path.read_bytes().splitlines()) for path in (first_file, second_file)] == [2, 0]
    assert sorted(path.suffix for path in review.backup_folder.iterdir()) == [".mine", ".original", ".theirs"]


def test_each_merge_conflict_goes_the_way_that_was_chosen(yolo, tmp_path, answer, monkeypatch):
    mine, theirs = reviewer.load(yolo), reviewer.load(datasets.yolo(tmp_path / "theirs"))
    for review, cls, verdict in (mine, 1, "unsure"), (theirs, 2, "label wrong"):
        review.change_label(0, cls=cls)
        review.change_label(3, cls=cls)
        review.set_verdict([(0, 0, (1, 1, 9, 9))], verdict, "<b>")
    theirs.export_review(tmp_path / "sent.json")
    answer(1, 2, 2)
    resolve_merge_conflicts(None, mine, mine.merge_review(tmp_path / "sent.json"))
    assert (mine.labels.cls[[0, 3]].tolist(), mine.verdicts[0].verdict) == ([1, 2], "label wrong")

    told = []
    monkeypatch.setattr(prompts, "tell", lambda parent, text, problem: told.append(text))
    resolve_merge_conflicts(None, theirs, theirs.merge_review(tmp_path / "sent.json"))
    assert told == ["Edits merged: 0. Verdicts merged: 0. Already the same: 3."]

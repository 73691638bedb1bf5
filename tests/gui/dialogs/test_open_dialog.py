import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QDialog, QLabel, QPushButton

from reviewer.formats.loading import load_dataset, load_run
from reviewer.formats.options.inputs import Inputs
from reviewer.gui.dialogs.open.dialog import OpenDialog
from tests.formats import samples as s
from tests.formats.test_cases import CASES, READ
from tests.gui.driver import click_cell


@pytest.fixture
def opened(qtbot, user):
    """Open the dialog, and wait for its diagnosis."""

    def opened(dataset=None, **options):
        dialog = OpenDialog(None, dataset and Inputs.of(dataset, **options))
        qtbot.addWidget(dialog)
        dialog.wait = lambda: qtbot.waitUntil(lambda: dialog.diagnosis is not None)
        dialog.show()
        if dataset:
            dialog.wait()
        return dialog

    return opened


def findings(dialog):
    return "\n".join(label.text() for label in dialog.findings.widget().findChildren(QLabel))


def pick(dialog, value):
    box = next(box for box in dialog.findings.widget().findChildren(QComboBox) if box.findData(value) >= 0)
    box.setCurrentIndex(box.findData(value))
    box.activated.emit(box.currentIndex())
    dialog.wait()


def click(dialog, title):
    [button for button in dialog.findChildren(QPushButton) if button.text() == title][-1].click()
    dialog.wait()


def runs(inputs):
    dataset = load_dataset(inputs)
    return [load_run(path, dataset, inputs) for path in inputs.predictions]


def test_picking_files_shows_the_evidence_and_a_preview(opened, user, qtbot, tmp_path):
    dialog = opened()
    assert not dialog.buttons.ok.isEnabled()
    user.path = s.write(tmp_path / "set", s.yolo())
    dialog.fields.dataset.pick_folder()
    user.path = s.write(tmp_path, {"p.json": s.results(), "m.onnx": b""}) / "p.json"
    dialog.fields.runs.add_file()
    user.path = tmp_path / "m.onnx"
    dialog.fields.model.pick_file()
    dialog.wait()
    assert "label classes + 1: 100% of confident boxes agree" in findings(dialog)
    qtbot.waitUntil(lambda: dialog.photo.outlines != ())
    assert dialog.photo.outlines[-1].captions == ["cat 0.90", "dog 0.68", "安全帽 0.46"]
    assert dialog.width() <= 1366
    assert dialog.height() <= 700
    dialog.buttons.ok.click()
    assert (dialog.inputs().predictions, dialog.model()) == ((tmp_path / "p.json",), tmp_path / "m.onnx")


def test_it_asks_and_remembers_the_answer_for_that_file_only(opened, tmp_path):
    folder = s.write(tmp_path / "set", s.yolo())
    s.write(tmp_path, {"run/c.txt": "cat 0.9 30 30 50 50", "p.json": s.results()})
    both = [tmp_path / "run", tmp_path / "p.json"]
    dialog = opened(folder, predictions=both)
    assert "Which is right?" in findings(dialog)
    assert not dialog.buttons.ok.isEnabled()
    pick(dialog, "xyxy")
    dialog.accept()
    first, second = runs(dialog.inputs())
    assert (s.rows(first.predictions), s.rows(second.predictions)) == (
        [("c", "cat", 30, 30, 20, 20)],
        s.EXPECTED,
    )
    again = opened(folder, predictions=both)
    assert again.buttons.ok.isEnabled()
    click(again, "Restore defaults")
    assert "Which is right?" in findings(again)


def test_one_click_scores_only_the_covered_part(opened, tmp_path):
    s.write(tmp_path, {"p.json": s.results()[:3]})
    dialog = opened(s.write(tmp_path / "set", s.yolo()), predictions=tmp_path / "p.json")
    click(dialog, "Score only the covered images")
    dialog.accept()
    assert runs(dialog.inputs())[0].covered.tolist() == [True, False, False]


def test_the_table_merges_and_hides_and_accepting_waits_for_the_result(opened, qtbot, tmp_path):
    dialog = opened(s.write(tmp_path, s.coco()))
    table = dialog.table
    dialog.tabs.setCurrentIndex(1)
    click_cell(table, 0, 4)
    choices = table.findChild(QComboBox).view()
    assert choices.isVisible()
    qtbot.keyClick(choices, Qt.Key.Key_Down)
    qtbot.keyClick(choices, Qt.Key.Key_Return)
    dialog.wait()
    assert not choices.isVisible()
    assert [table.text(row, 2) for row in range(3)] == ["–", "4", "1"]
    click_cell(table, 2, 0)
    dialog.accept()
    qtbot.waitUntil(lambda: dialog.result() == QDialog.DialogCode.Accepted)
    assert load_dataset(dialog.inputs()).labels.classes == ("dog",)


def test_an_error_is_shown_as_text_and_the_encoding_fixes_it(opened, qtbot, tmp_path):
    dialog = opened(s.write(tmp_path, {"a.txt": "0 .5 .5 .1 .1", "classes.txt": "<b>安全帽".encode("gbk")}))
    assert "classes.txt is not utf-8" in findings(dialog)
    assert {label.textFormat() for label in dialog.findings.findChildren(QLabel)} == {Qt.TextFormat.PlainText}
    qtbot.keyClick(dialog.fields.encoding, Qt.Key.Key_Down)
    dialog.wait()
    assert dialog.table.names == ["<b>安全帽"]


def test_the_format_is_asked_for_and_can_be_changed_afterwards(opened, tmp_path):
    dialog = opened(s.write(tmp_path, s.coco() | s.voc()))
    pick(dialog, "voc")
    assert "Pascal VOC" in findings(dialog)
    pick(dialog, "coco")
    assert dialog.diagnosis.dataset.format == "coco"


def test_predictions_beside_the_dataset_are_offered_and_not_assumed(opened, tiny):
    beside = tiny.predictions.rename(tiny.root / "predictions.json")
    dialog = opened(tiny.root)
    assert ("predictions.json looks like predictions." in findings(dialog), dialog.diagnosis.runs) == (
        True,
        (),
    )
    click(dialog, "Add them")
    assert [run.source for run in dialog.diagnosis.runs] == [beside]
    assert "looks like" not in findings(dialog)


def test_a_frame_that_was_found_can_be_overruled_and_taken_back(opened):
    case = CASES / "boxes-in-input-pixels"
    dialog = opened(case / "ds", predictions=case / "pred.json")
    assert "640×640 frame" in findings(dialog)
    pick(dialog, "photo")
    assert "Only 0% of confident predictions" in findings(dialog)
    assert "You chose this" in findings(dialog)


@pytest.mark.parametrize(("case", "title", "labels"), [(case, *rest[:2]) for case, *rest in READ])
def test_each_format_opens_under_its_own_name(opened, case, title, labels):
    dataset = opened(CASES / case).diagnosis.dataset
    assert (dataset.format_title, len(dataset.labels)) == (title, labels)


def test_a_project_offers_its_subsets(opened):
    dialog = opened(CASES / "cvat-project")
    box = dialog.fields.split
    box.setCurrentIndex(box.findData("Train"))
    box.activated.emit(box.currentIndex())
    dialog.wait()
    assert len(dialog.diagnosis.dataset.labels) == 4


def test_rows_of_another_format_under_a_yaml_are_named_and_offered(opened, tmp_path):
    dialog = opened(s.write(tmp_path, s.yolo() | {f"labels/{n}.txt": "10,6,20,15,1,4,0,0" for n in "abc"}))
    assert "VisDrone" in findings(dialog)
    pick(dialog, "visdrone")
    assert dialog.diagnosis.dataset.labels.classes == ("car",)


def test_the_table_works_by_keys_and_a_merge_can_be_taken_back(opened, qtbot, tmp_path):
    dialog = opened(s.write(tmp_path, s.coco()), merge=(("cat", "dog"),))
    table = dialog.table
    dialog.tabs.setCurrentIndex(1)
    table.setCurrentIndex(table.model().index(0, 2))
    qtbot.keyClick(table, Qt.Key.Key_F2)
    chooser = table.findChild(QComboBox)
    assert chooser.currentText() == "dog"
    chooser.hidePopup()
    qtbot.keyClick(chooser, Qt.Key.Key_Home)
    assert dialog.choices.shared.merge == ()
    qtbot.keyClick(table, Qt.Key.Key_Space)
    assert dialog.choices.shared.hide == ("cat",)

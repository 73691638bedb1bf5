import threading

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QDialog, QWidget

from reviewer.gui.dialogs.model.dialog import ModelDialog
from reviewer.gui.widgets import prompts
from reviewer.inference.runtime.network import Network
from reviewer.inference.settings import ModelSettings, remembered
from tests.inference.graphs import colour_meter, dataset, replaying


@pytest.fixture
def model(tmp_path):
    return colour_meter(tmp_path / "m.onnx")


@pytest.fixture
def settle(qtbot):
    return lambda dialog: qtbot.waitUntil(lambda: not dialog._pause.isActive() and not dialog.task.busy)


@pytest.fixture
def opened(qtbot, settle, tmp_path):
    window = QWidget()
    qtbot.addWidget(window)

    def opened(model, **settings):
        dialog = ModelDialog(
            window, model, dataset(tmp_path, 2, ["Red", "<b>sky</b>"]), 1, ModelSettings(**settings)
        )
        dialog.show()
        settle(dialog)
        return dialog

    return opened


def test_it_shows_what_was_inferred_without_running_on_the_gui_thread(opened, model, monkeypatch):
    threads, run = set(), Network.run
    monkeypatch.setattr(Network, "run", lambda *args: threads.add(threading.current_thread()) or run(*args))
    dialog = opened(model)
    assert "YOLOv8" in dialog.form.layouts.currentText()
    assert dialog.form.input_size.placeholderText().startswith("64×64")
    assert dialog.photo.outlines[-1].boxes[0].tolist() == [25, 25, 100, 62.5]
    assert dialog.photo.outlines[-1].captions == ["Red 0.51", "green 0.49", "blue 0.47"]
    assert threads
    assert threading.main_thread() not in threads
    assert dialog.settings() == ModelSettings()
    assert dialog.frameSize().width() <= 1366
    assert dialog.frameSize().height() <= 700


def test_enter_accepts_a_change_once_it_has_worked_and_remembers_it(qtbot, opened, model):
    dialog = opened(model, nms_iou=0.5, class_joins=(("other", "dataset"),))
    dialog.form.colour.choose("bgr")
    dialog.form.preset.setCurrentIndex(1)
    with qtbot.waitSignal(dialog.accepted):
        qtbot.keyClick(dialog, Qt.Key.Key_Return)
    assert dialog.photo.outlines[-1].captions == ["blue 0.51"]
    expected = ModelSettings(
        colour="bgr", nms_iou=0.5, class_joins=(("other", "dataset"),), best_class_only=True
    )
    assert dialog.settings() == remembered(model) == expected


def test_cancel_remembers_nothing_and_defaults_can_be_restored(opened, settle, model):
    dialog = opened(model, colour="bgr", max_boxes=1, class_joins=(("red", ""),))
    dialog.restore_defaults()
    settle(dialog)
    assert dialog.settings() == ModelSettings()
    dialog.form.colour.choose("bgr")
    settle(dialog)
    dialog.reject()
    assert remembered(model) == ModelSettings()


def test_the_class_table_corrects_a_join(qtbot, opened, settle, model):
    dialog = opened(model)
    dialog.tabs.setCurrentIndex(1)
    dialog.classes.edit_cell(dialog.classes.model().index(2, 2))
    chooser = dialog.classes.findChild(QComboBox)
    qtbot.keyClick(chooser, Qt.Key.Key_End)
    settle(dialog)
    assert dialog.settings().class_joins == (("blue", "<b>sky</b>"),)
    assert [dialog.classes.model().index(row, 2).data() for row in range(3)] == [
        "Red",
        "Not in the dataset",
        "<b>sky</b>",
    ]


def test_names_can_be_loaded(tmp_path, opened, settle, model, monkeypatch):
    (tmp_path / "names.txt").write_text("a\nb\nred\n")
    monkeypatch.setattr(prompts, "pick_file", lambda *_: tmp_path / "names.txt")
    dialog = opened(model)
    dialog.pick_names()
    settle(dialog)
    assert dialog.photo.outlines[-1].captions == ["a 0.51", "b 0.49", "Red 0.47"]


def test_it_asks_when_the_layout_is_ambiguous(tmp_path, opened, settle):
    dialog = opened(replaying(tmp_path / "v1.onnx", np.zeros((1, 7, 7, 30)), shape=(1, 3, 448, 448)))
    assert (dialog.form.layouts.count(), dialog.buttons.ok.isEnabled()) == (3, False)
    dialog.form.layouts.setCurrentIndex(2)
    settle(dialog)
    dialog.buttons.ok.click()
    assert (dialog.result(), dialog.settings().layout) == (QDialog.DialogCode.Accepted, "yolov1-cells-sqrt")


def test_standard_anchors_are_an_override_only_once_edited(tmp_path, opened, settle):
    dialog = opened(replaying(tmp_path / "v2.onnx", np.full((1, 40, 2, 2), -9.0)))
    standard = dialog.form.anchors.text()
    dialog.next_photo()
    settle(dialog)
    assert (standard[:7], dialog.settings().anchors) == ("0.57273", None)
    dialog.form.anchors.setText(standard.replace("0.57273", "2"))
    settle(dialog)
    assert dialog.settings().anchors[0] == (2, 0.677385)


def test_what_cannot_work_is_explained_and_not_accepted(tmp_path, opened, settle, model):
    (tmp_path / "best.pt").write_bytes(b"PK")
    assert "yolo export" in opened(tmp_path / "best.pt").message.text()
    dialog = opened(model)
    dialog.form.layouts.choose("yolov3")
    dialog.accept()
    settle(dialog)
    assert "do not fit" in dialog.message.text()
    assert dialog.isVisible()
    assert remembered(model) == ModelSettings()

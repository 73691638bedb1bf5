import json
import threading
from pathlib import Path

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QApplication, QPushButton

import reviewer
from reviewer.gui.dialogs.export.choices import GROUPS
from reviewer.gui.dialogs.export.dialog import ExportDialog
from reviewer.gui.platform.tasks import Waiting
from reviewer.gui.state.session import Session
from reviewer.report.pictures import folders

TITLES = [choice.title for choices in GROUPS.values() for choice in choices]


@pytest.fixture
def shown(monkeypatch):
    """What the desktop was asked to open."""
    paths = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: paths.append(Path(url.toLocalFile())))
    return paths


@pytest.fixture
def session(qtbot, tiny):
    return Session(reviewer.load(tiny.root, tiny.predictions))


@pytest.fixture
def out(tmp_path):
    (tmp_path / "out").mkdir()
    return tmp_path / "out"


@pytest.fixture
def export(qtbot, user, shown):
    def run(session, title, target, *, filtered=False, format=0, message=""):
        dialog = ExportDialog(None, session)
        qtbot.addWidget(dialog)
        dialog.open()
        titles = [dialog.kinds.item(row).text() for row in range(dialog.kinds.count())]
        dialog.kinds.setCurrentRow(titles.index(title))
        dialog.form.formats.setCurrentIndex(format)
        dialog.form.target.setText(str(target))
        dialog.form.message.setPlainText(message)
        if filtered:
            dialog.form.filtered.click()
        dialog.buttons.ok.click()
        return dialog

    return run


@pytest.mark.parametrize("title", TITLES)
def test_each_export_is_written_and_shown(export, session, out, shown, title):
    dialog = export(session, title, out / "result")
    (result,) = out.iterdir()
    assert result.name == "result" + dialog.form.format.suffix
    assert result.stat().st_size if result.is_file() else list(result.iterdir())
    assert shown == [out if result.suffix == ".json" else result]
    assert dialog.status.text().startswith("Exported")
    assert dialog.width() <= 1366
    assert dialog.height() <= 700


@pytest.mark.parametrize("setting", [{"conf": 0.65, "iou": 0.7}, {"cls": 1}, {"name": "a.", "cls": 0}])
def test_a_report_s_figures_are_the_window_s(export, session, out, setting):
    session.set(**setting)
    assert export(session, "JSON", out / "a.json", filtered=True).result()
    document = json.loads((out / "a.json").read_bytes())
    for name in ("ap", "map50_95", "tp", "fp", "fn", "precision", "recall"):
        assert document[name] == session.scores.value(name, session.view.cls)


def test_only_the_listed_images_go_out_for_relabelling(export, session, out):
    session.set(show="errors")
    export(session, "Dataset to relabel", out / "some", filtered=True, format=1)
    export(session, "Dataset to relabel", out / "all")
    assert sorted(path.stem for path in out.glob("some/images/*")) == ["a", "c"]
    assert reviewer.load(out / "some").dataset.format == "coco"
    assert len(list(out.glob("all/images/*"))) == 4


def test_exported_predictions_score_the_same(export, session, tiny, out):
    export(session, "Predictions", out / "run.json")
    assert reviewer.load(tiny.root, out / "run.json").scores().coco == session.scores.coco


def test_an_input_is_refused_and_a_report_is_replaced_only_on_request(export, session, tiny, out, user):
    before = tiny.predictions.read_bytes()
    for title in ("JSON", "Predictions", "Review file"):
        dialog = export(session, title, tiny.predictions)
        assert "under review" in dialog.status.text()
        assert dialog.isVisible()
    assert tiny.predictions.read_bytes() == before
    (out / "a.md").write_text("mine")
    assert "not an earlier export" in export(session, "Markdown", out / "a.md").status.text()
    assert ((out / "a.md").read_text("utf-8"), user.asked) == ("mine", [])
    export(session, "Markdown", out / "b.md")
    first = (out / "b.md").read_bytes()
    session.set(conf=0.65)
    for user.answer, kept in ((None, True), (0, False)):
        export(session, "Markdown", out / "b.md")
        assert ((out / "b.md").read_bytes() == first) == kept


def test_listing_only_the_images_with_errors_leaves_the_figures_as_the_window_has_them(export, session, out):
    session.set(show="errors")
    export(session, "JSON", out / "a.json", filtered=True)
    document = json.loads((out / "a.json").read_bytes())
    assert (document["ap"], document["tp"]) == (session.scores.ap, session.scores.tp)
    assert sorted(row["image"] for row in document["per_image"]) == ["a.png", "c.png"]


def test_a_picture_replaces_only_an_earlier_one(opened, tiny, user, out):
    photo = tiny.root / "images" / "a.png"
    before = photo.read_bytes()
    for user.path in (out / "view.png", out / "view.png", photo):
        opened.window.commands.by_name["save_view"].trigger()
    assert (len(user.told), photo.read_bytes()) == (1, before)
    assert (out / "view.png").read_bytes().startswith(b"\x89PNG")


def test_cancel_stops_the_work_and_leaves_nothing(export, session, out, shown, qtbot, monkeypatch):
    go_on, draw = threading.Event(), folders.draw

    def held(*arguments):
        go_on.wait(10)
        return draw(*arguments)

    def cancel():
        if isinstance(waiting := QApplication.activeModalWidget(), Waiting):
            waiting.findChild(QPushButton).click()
            go_on.set()

    monkeypatch.setattr(folders, "draw", held)
    clicker = QTimer(interval=20)
    clicker.timeout.connect(cancel)
    clicker.start()
    dialog = export(session, "Annotated photos", out / "photos")
    clicker.stop()
    assert dialog.status.text().startswith("Cancelled")
    assert (list(out.iterdir()), shown, dialog.buttons.ok.isEnabled()) == ([], [], True)


def test_warnings_keep_the_dialog_open(export, session, tiny, out):
    (tiny.root / "images" / "a.png").unlink()
    dialog = export(session, "Dataset to relabel", out / "some")
    assert dialog.isVisible()
    assert "not copied: 1" in dialog.status.text()


def test_without_a_run_only_labels_and_the_review_are_offered(export, tiny, out):
    dialog = export(Session(reviewer.load(tiny.root)), "Labels", out / "voc", format=2)
    items = map(dialog.kinds.item, range(dialog.kinds.count()))
    assert [item.text() for item in items if item.flags()] == ["Dataset to relabel", "Labels", "Review file"]
    assert len(list(out.glob("voc/Annotations/*.xml"))) == 4


def test_the_window_exports_a_page_with_its_unsaved_edits(opened, out, shown):
    session = opened.window.session
    session.attempt(lambda: session.review.remove_label(session.review.labels.ids[0]))

    def fill_in():
        dialog = opened.window.findChild(ExportDialog)
        dialog.form.target.setText(str(out / "a"))
        dialog.buttons.ok.click()

    QTimer.singleShot(0, fill_in)
    opened.window.commands.by_name["export"].trigger()
    assert shown == [out / "a.html"]
    assert f'data-figure="fp">{session.scores.fp}<' in shown[0].read_text("utf-8")
    assert "Removed: cat" in shown[0].read_text("utf-8")


@pytest.mark.parametrize(
    ("title", "kept"),
    [
        ("Web page", "&lt;b&gt;Use *0.3*\n10. 猫 91%/72% a/b"),
        ("Markdown", "\\<b\\>Use \\*0.3\\*\n\n10\\. 猫 91%/72% a/b"),
    ],
)
def test_a_message_stands_in_the_report_as_text(export, session, out, title, kept):
    export(session, title, out / "report", message="<b>Use *0.3*\n10. 猫 91%/72% a/b")
    assert kept in next(out.iterdir()).read_text("utf-8")


def test_only_voc_is_said_to_drop_shapes():
    labels = next(choice for choice in GROUPS["Data"] if choice.title == "Labels")
    assert [one.title for one in labels.formats if "Only boxes" in " ".join(one.caveats)] == ["Pascal VOC"]

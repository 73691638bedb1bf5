"""Every page, panel and dialog in turn. To save a picture of each:

QT_SCALE_FACTOR=2 python -m tests.gui.tour FOLDER [--theme light] [--language zh_CN] [--dataset YOLO_FOLDER]
"""

import argparse
import json
import os
import shutil
import tempfile
from pathlib import Path

from PySide6.QtWidgets import QApplication

import reviewer
from reviewer.analysis.examples import error_examples
from reviewer.gui import app as application
from reviewer.gui.commands import loading
from reviewer.gui.dialogs.conflicts import resolve_merge_conflicts
from reviewer.gui.dialogs.pick import PickDialog
from reviewer.gui.panels.registry import PANELS
from reviewer.gui.platform import preferences
from reviewer.gui.state import editing
from reviewer.gui.state.scene import Pick
from reviewer.gui.widgets import prompts
from reviewer.review.demo import demo_copy
from reviewer.review.picking import Picker
from tests.gui import shaped
from tests.gui.driver import Driver, in_dialog

DIALOGS = (
    "assumptions",
    "class",
    "coordinates",
    "comment",
    "tag",
    "focus",
    "scoring",
    "preferences",
    "search",
    "shortcuts",
)


def tour(app, dataset, predictions, scratch, look):
    """Call `look(name, widget)` at each stop. It edits the YOLO `dataset`, so give it a copy."""
    window, actions = app.window, app.window.commands.by_name

    def visit(name, opener, pages=lambda dialog: [""]):
        def act(dialog):
            for page in pages(dialog):
                app.settle()
                look(f"{name}{page}", dialog)

        in_dialog(app, opener, act)

    app.settle()
    look("welcome", window)
    visit("open", actions["open"])
    app.open(dataset)
    look("labels only", window)
    session = app.open(dataset, [predictions, _weaker(predictions, scratch / "weaker.json")])
    label = _edit_beside_a_colleague(session, dataset, scratch / "colleague.json")
    _mark_errors(session)
    for info in PANELS:
        panel = app.panel(info.name)
        if info.name == "suspects":
            panel.table.selectRow(0)
            app.settle()
        look(info.name, window)
        if info.name == "compare":
            panel.fixed.click()
            app.settle()
            look("marked errors", window)
        window.show_image()
    actions["cleaning"].trigger()
    actions["suspect_grid"].trigger()
    app.settle()
    app.press("Home")
    app.settle()
    look("cleaning", window)
    actions["cleaning"].trigger()
    window.show_image()
    session.go_to(label.image, [Pick(True, label.id)])
    actions["more_like"].trigger()
    app.panel("gallery").grid.pick(0)
    app.settle()
    look("look-alikes", window)
    window.show_image()
    session.go_to(label.image, [Pick(True, label.id)])
    for name in DIALOGS:
        visit(name, actions[name], _tabs if name == "assumptions" else lambda dialog: [""])
    visit("export", actions["export"], _exports)
    merged = session.review.merge_review(scratch / "colleague.json")
    visit("merge", lambda: resolve_merge_conflicts(window, session.review, merged))
    stem = Path(session.review.images.names[label.image]).stem
    next(dataset.rglob(f"{stem}.txt")).write_text("")
    visit("conflicts", actions["reload"])
    for kind in shaped.masks, shaped.keypoints, shaped.rotated:
        session = app.open(*kind(scratch / kind.__name__ / "set"))
        session.reveal(label=1)
        if actions["brush"].isVisible():
            actions["brush"].trigger()
        app.panel("classes")
        look(kind.__name__, window)
    visit("rotated coordinates", actions["coordinates"])
    app.open(*demo_copy()[:1], model=demo_copy()[1])
    visit("model", actions["model_settings"])
    for photo in sorted((demo_copy()[0].parent / "images").iterdir())[:3]:
        (folder := scratch / "unlabelled").mkdir(exist_ok=True)
        shutil.copy(photo, folder)
    picker = Picker(None, demo_copy()[1], None, 0.25)
    visit("pick", lambda: prompts.run(PickDialog(window, picker, folder)))
    loading.close_review(window.context)
    app.settle()
    look("recent", window)


def _weaker(predictions, target):
    rows = json.loads(predictions.read_text())
    target.write_text(json.dumps([row for index, row in enumerate(rows) if index % 5]))
    return target


def _edit_beside_a_colleague(session, dataset, hand_off):
    colleague, review = reviewer.load(dataset), session.review
    label = review.labels.record(0)
    colleague.remove_label(label.id)
    colleague.export_review(hand_off)
    session.attempt(lambda: review.change_label(label.id, cls=1 - min(label.cls, 1)))
    return label


def _mark_errors(session):
    errors = error_examples(session.scores).take(slice(8))
    editing.give_verdict(session, errors, "model wrong", "Against the light")
    session.attempt(lambda: session.review.tag_images(errors.images(session.scores).tolist(), "backlit"))


def _tabs(dialog):
    for index in range(dialog.tabs.count()):
        dialog.tabs.setCurrentIndex(index)
        yield f" {index}"


def _exports(dialog):
    for index in range(dialog.kinds.count()):
        if dialog.kinds.item(index).flags():
            dialog.kinds.setCurrentRow(index)
            yield f" {index}"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--theme", choices=("dark", "light"), default="dark")
    parser.add_argument("--language", choices=("en", "zh_CN"), default="en")
    parser.add_argument(
        "--dataset", type=Path, default=Path("../shared/data/ppe"), help="with predictions.json"
    )
    args = parser.parse_args()
    args.folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        os.environ["REVIEWER_HOME"] = name
        dataset = shutil.copytree(args.dataset, scratch / args.dataset.name, copy_function=shutil.copyfile)
        for folder in (dataset, *dataset.rglob("*/")):
            folder.chmod(0o755)
        for key in ("theme", "language"):
            preferences.stored().setValue(key, getattr(args, key))
        _, window = application.start(None)
        prompts.ask = lambda *_: 1
        app = Driver(window)

        def look(name, widget):
            widget.grab().save(str(args.folder / f"{name}.png"))

        tour(app, dataset, dataset / "predictions.json", scratch, look)
        QApplication.quit()


if __name__ == "__main__":
    main()

"""Seeded random use. `REVIEWER_ACTIONS=10000` makes the long run, which also checks for flat memory."""

import gc
import os
import random
from pathlib import Path

from PySide6.QtCore import QCoreApplication, QEvent
from PySide6.QtWidgets import QApplication

import reviewer
from reviewer.core.tuning import release_free_memory
from reviewer.formats.options.inputs import Inputs
from reviewer.gui.canvas.tools import SketchTool
from reviewer.gui.commands import loading, runs, saving
from reviewer.gui.panels.registry import PANELS
from reviewer.gui.state.opening import OpenRequest
from reviewer.gui.state.view import SHOWS
from reviewer.gui.widgets import theme
from reviewer.inference.settings import ModelSettings
from reviewer.metrics.protocols import PROTOCOLS
from reviewer.review.demo import demo_copy
from tests.gui import shaped
from tests.gui.driver import CTRL, PLAIN, in_dialog
from tests.review.editor import marks_of

ACTIONS = int(os.environ.get("REVIEWER_ACTIONS", 400))
BROWSING = [
    "D",
    "D",
    "A",
    "Tab",
    "Tab",
    "Tab",
    "Shift+Tab",
    "N",
    "F",
    "Ctrl+F",
    "+",
    "H",
    "L",
    "Space",
    "Esc",
]
EDITING = [
    "M",
    "M",
    "Del",
    "2",
    "Right",
    "Alt+Up",
    "Ctrl+D",
    "Shift+D",
    "X",
    "Z",
    "Z",
    "K",
    "Ctrl+Z",
    "Ctrl+Z",
    "Ctrl+Shift+Z",
]


class Monkey:
    def __init__(self, app, tiny, user, seed):
        self.app, self.window, self.user, self.rng = app, app.window, user, random.Random(seed)
        (dataset, self.model), self.marks_checked = demo_copy(), 0
        self.openings = [
            OpenRequest(Inputs.of(dataset), self.model),
            OpenRequest(Inputs.of(tiny.root, predictions=tiny.predictions)),
        ]

    def act(self):
        weights = {
            self.browse: 30, self.edit: 22, self.mouse: 10, self.slide: 12, self.filter: 7, self.dock: 9,
            self.roam: 6, self.tag: 4, self.infer: 2, self.rules: 1, self.save: 1, self.reopen: 1,
            self.more_like: 3, self.splits: 2, self.app.settle: 4,
        }  # fmt: skip
        if self.app.session:
            self.rng.choices(list(weights), list(weights.values()))[0]()
        elif self.window.context.loading.busy and self.rng.random() < 0.8:
            self.app.settle()
        else:
            self.reopen()
        QApplication.processEvents()
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def browse(self):
        self.window.show_image()
        self.app.press(self.rng.choice(BROWSING), on=self.app.canvas)

    def edit(self):
        self.window.show_image()
        self.app.press(self.rng.choice(EDITING), on=self.app.canvas)

    def tag(self):
        def name_it(picker):
            picker.field.setText(self.rng.choice(["night", "遮挡"]))
            self.app.press("Return", on=picker.field)

        if self.app.session.image >= 0 and len(self.app.session.view.listed):
            command = self.rng.choice(["tag", "tag", "tag_image", "tag_listed"])
            in_dialog(self.app, self.window.commands.by_name[command], name_it)

    def more_like(self):
        self.window.commands.by_name["more_like"].trigger()
        self.window.activateWindow()

    def splits(self):
        self.app.press(self.rng.choice(["Ctrl+T", "Ctrl+Shift+T"]), on=self.window)
        self.window.activateWindow()

    def roam(self):
        for key in self.rng.choices(["F6", "F6", "Shift+F6", "Ctrl+Tab", "Ctrl+2", "Down", "Right"], k=3):
            self.app.press(key)

    def mouse(self):
        width, height = self.app.canvas.viewport.frame
        start, end = ((self.rng.uniform(0, width), self.rng.uniform(0, height)) for _ in range(2))
        self.app.canvas.use(None)
        if self.rng.random() < 0.2:
            self.app.window.commands.by_name["draw"].trigger()
        self.app.click(*start)
        self.app.drag(start, end)

    def slide(self):
        self.rng.choice([self.window.toolbar.iou, self.window.toolbar.conf]).slider.setValue(
            self.rng.randint(0, 100)
        )

    def filter(self):
        classes = [None] * 4 + list(range(len(self.app.session.review.classes)))
        options = {"cls": classes, "show": ["all"] * 8 + list(SHOWS), "name": ["", "", "", "1", "a", "?"]}
        field = self.rng.choice(list(options))
        self.app.session.set(**{field: self.rng.choice(options[field])})

    def dock(self):
        workspace, chance = self.window.workspace, self.rng.random()
        if chance < 0.08:
            workspace.reset()
        elif chance < 0.2:
            self.rng.choice(list(workspace.docks.values())).close()
        elif chance < 0.25:
            self.rng.choice(list(workspace.docks.values())).setFloating(True)
        else:
            workspace.show(self.rng.choice(PANELS).name)
        self.window.activateWindow()

    def infer(self):
        live, chance = self.window.context.live, self.rng.random()
        if chance < 0.5:
            runs.run_model(
                self.window.context, self.model, ModelSettings(nms_iou=self.rng.randint(30, 90) / 100)
            )
        elif chance < 0.6:
            runs.remove_run(self.window.context)
        else:
            live.pause() if live.running else live.resume()

    def rules(self):
        self.app.session.set_protocol(self.rng.choice(list(PROTOCOLS)), None, self.rng.random() < 0.2)
        if self.rng.random() < 0.1:
            theme.apply(self.rng.choice(["dark", "light"]))

    def save(self):
        saving.save(self.window.context) if self.rng.random() < 0.7 else saving.reload(self.window.context)

    def reopen(self):
        self.user.answer = self.rng.choice([0, 1])
        loading.open_review(self.window.context, self.rng.choice(self.openings))
        self.user.answer = 0

    def check_marks(self):
        """The store has what the window has, and the history leads to no marks and back."""
        review = self.app.session.review
        marks, steps = marks_of(review), 0
        loaded = review._state.recorder.dataset.split_names  # those out of sight too
        assert marks_of(reviewer.load(review.dataset.root, split=loaded or None)) == marks
        while review.undo():
            steps += 1
        assert not any([marks_of(review), review.tags, review.verdicts, review.reviewed.any()])
        for _ in range(steps):
            review.redo()
        assert marks_of(review) == marks
        self.app.session.refresh()
        self.marks_checked += len(marks)

    def check_figures(self):
        self.app.settle()
        if session := self.app.session:
            self.check_marks()
            session.set(name="")
            self.window.context.live.resume()
            self.app.settle()
            review, now, rules = session.review, session.setting, session.review.protocol
            if not review.run or review.run.covered is None:
                fresh = reviewer.evaluate(
                    review.labels,
                    review.predictions,
                    protocol=rules.name,
                    iou=now.iou,
                    conf=now.conf,
                    class_blind=rules.class_blind,
                    shape=rules.shape,
                )
                unnoted = {"notes": [], "cautions": []}
                assert session.scores.as_dict() | unnoted == fresh.as_dict() | unnoted
                return True
        return False


class ShapeMonkey(Monkey):
    def __init__(self, app, tiny, user, seed):
        super().__init__(app, tiny, user, seed)
        kinds = shaped.masks, shaped.keypoints, shaped.rotated, shaped.outlines
        sets = (kind(tiny.root.parent / kind.__name__ / "set") for kind in kinds)
        self.openings = [OpenRequest(Inputs.of(labels, predictions=results)) for labels, results in sets]

    def infer(self):
        self.reopen()

    def dock(self):
        self.mouse() if self.rng.random() < 0.8 else super().dock()

    def mouse(self):
        """On a label's handles, with any tool."""
        app, rng, session = self.app, self.rng, self.app.session
        self.window.show_image()
        session.select(rng.sample(session.scene.picks, min(len(session.scene), 1)))
        app.press(rng.choice(["W", "Shift+W", "P", "R", "Shift+R", "Shift+S", "}", "T", "T"]), on=app.canvas)
        for _ in range(rng.randint(1, 4)):
            handles, anywhere = app.canvas.handles, [(rng.uniform(0, 400), rng.uniform(0, 200)) for _ in "ab"]
            start = rng.choice([p for p in (handles.points if handles else ()) if p[0] > 0] or anywhere)
            app.drag(start, rng.choice([start, anywhere[1]]), rng.choice([PLAIN, PLAIN, CTRL]))
        if isinstance(app.canvas.tool, SketchTool) and app.canvas.tool.sketch.clicks:
            app.press(rng.choice(["Return", "Return", "Backspace", "Tab", "Esc"]), on=app.canvas)


def test_random_use_of_shapes_ends_with_right_figures(app, tiny, user):
    monkey = ShapeMonkey(app, tiny, user, int(os.environ.get("REVIEWER_SEED", 1)))
    for step in range(1, ACTIONS + 1):
        monkey.act()
        if step % 100 == 0:
            monkey.check_figures()
    assert set(user.told) <= {"A shape needs an area above zero."}  # a random drag can flatten one


def resident_megabytes():
    gc.collect()
    release_free_memory()  # as the application does every few seconds
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6


def test_random_use_ends_with_right_figures_and_no_complaint(app, tiny, user):
    monkey, memory, checks = Monkey(app, tiny, user, int(os.environ.get("REVIEWER_SEED", 1))), [], 0
    for step in range(1, ACTIONS + 1):
        monkey.act()
        if step % 100 == 0:
            checks += monkey.check_figures()
            if ACTIONS >= 5000 and step % 500 == 0:
                loading.close_review(
                    app.window.context
                )  # or the bounded photo caches, full or not, would hide a trend
                app.settle()
                memory.append(resident_megabytes())
    assert user.told == []
    assert checks >= ACTIONS // 200
    assert monkey.marks_checked
    if memory:
        fifth = len(memory) // 5
        peaks = [round(max(memory[start : start + fifth])) for start in range(0, 5 * fifth, fifth)]
        print("peak resident MB in each fifth of the run:", peaks)
        assert peaks[-1] < peaks[1] * 1.15

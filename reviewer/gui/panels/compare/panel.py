"""Two runs against each other."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QComboBox, QSplitter, QStackedWidget

from reviewer.analysis.comparison import Comparison, Difference, compare, distinct_names
from reviewer.analysis.comparison.changes import CHANGE_TITLES, ChangeKind, Changes, carried, on_common_ground
from reviewer.analysis.examples import Examples
from reviewer.core.i18n import tr
from reviewer.core.progress import Progress
from reviewer.gui.panel import Panel
from reviewer.gui.panels.compare.sides import Sides
from reviewer.gui.panels.compare.table import CHANGE_COLUMNS, DifferenceTable
from reviewer.gui.platform.tasks import Work
from reviewer.gui.state.session import Session
from reviewer.gui.state.view import View, named
from reviewer.gui.widgets import theme
from reviewer.gui.widgets.basic import choice, label, row, tool_button
from reviewer.gui.widgets.plots import Chart, Marker, Plot, Trace
from reviewer.metrics.curves import FROC_RANGE, froc
from reviewer.metrics.glossary import formatted
from reviewer.metrics.scorer import Scorer
from reviewer.metrics.scores import Scores


class _Shown(NamedTuple):
    basis: tuple[object, ...]
    """What the resampling depends on."""
    runs: tuple[int, int]
    names: tuple[str, str]
    found: Comparison
    differences: list[Difference]
    """Overall, then for each class."""
    cls: int | None
    charts: tuple[Chart, Chart]


class ComparePanel(Panel):
    lane = "compare"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._shown: _Shown | None = None
        self._focus: int | None = None
        self._followed = session.view.cls
        self._names: list[str] = []
        self.first, self.second = choice(tr("Run A, the baseline")), choice(tr("Run B"))
        for box in (self.first, self.second):
            box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
            box.setMinimumContentsLength(14)
            box.currentIndexChanged.connect(self.refresh)
        self.swap = tool_button(tr("Swap the runs"), "swap-horizontal", self._swap)
        self.beside = tool_button(tr("Side by side"), "compare", self._turn_page, show_title=True)
        self.beside.setCheckable(True)
        self.verdict, self.remark = label(role="heading", wrap=True), label(role="muted", wrap=True)
        self.table, self.sides = DifferenceTable(), Sides(session)
        self.pr, self.roc = Plot(tr("Precision against recall")), Plot(tr("ROC"))
        plots, split, self.pages = QSplitter(), QSplitter(Qt.Orientation.Vertical), QStackedWidget()
        for parent, children in ((plots, (self.pr, self.roc)), (split, (self.table, plots))):
            parent.setChildrenCollapsible(False)
            for child in children:
                parent.addWidget(child)
            parent.setSizes([1000, 1000])
        self.pages.addWidget(split)
        self.pages.addWidget(self.sides)
        runs = label("A", "muted"), self.first, self.swap, label("B", "muted"), self.second
        self.body.addLayout(row(*runs, None, self.beside, margins=(10, 6, 8, 4)))
        self.body.addLayout(row(self.verdict, margins=(10, 2, 10, 0)))
        self.body.addLayout(row(self.remark, margins=(10, 2, 10, 6)))
        self.body.addWidget(self.pages, 1)
        self.table.chosen.connect(self._choose)
        self.table.pressed_cell.connect(self._show_cell)
        self.sides.opened.connect(self._open_side)
        for plot in (self.pr, self.roc):
            plot.picked.connect(self._set_confidence)
        self.task.progressed.connect(self._advance)

    @property
    def comparison(self) -> Comparison | None:
        return self._shown.found if self._shown else None

    def hint(self, view: View) -> str:
        if len(self.session.review.runs) > 1:
            return ""
        self._shown = None
        return tr("To compare runs, load two or more: add predictions or run a model, from the Model menu.")

    def job(self, view: View) -> Work[_Shown]:
        if view.cls != self._followed:
            self._focus = self._followed = view.cls
        self._list_runs()
        setting, known, focus = view.setting, self._shown, self._focus
        runs = self.first.currentIndex(), self.second.currentIndex()
        names = self._names[runs[0]], self._names[runs[1]]
        scorers = [self.session.review.scorer(run) for run in runs]
        basis = *scorers, setting.iou, setting.name

        def work(progress: Progress) -> _Shown:
            if known is None or known.basis != basis:
                a, b = (_scores(scorer, view) for scorer in scorers)
                found = compare(a, b, progress=progress)
            else:
                found = known.found if known.found.a.conf == setting.conf else known.found.at(setting.conf)
            differences = [
                found.difference(found.headline, cls) for cls in (None, *range(len(found.classes)))
            ]
            cls = focus if (focus or 0) < len(found.classes) else None
            found.changes.per_image()  # finds the changes here, and not while the table is filled
            return _Shown(basis, runs, names, found, differences, cls, _charts(found, cls))

        return work

    def present(self, result: _Shown) -> None:
        self._shown, found = result, result.found
        self.verdict.setText(found.verdict(*result.names))
        self.remark.setText(
            tr(
                "{images} images in both runs. Protocol {protocol}, IoU {iou:g}, confidence {conf:g}.",
                images=found.images,
                protocol=found.a.protocol,
                iou=found.a.iou,
                conf=found.a.conf,
            )
        )
        self.table.show_comparison(found, result.differences)
        self.table.select_items([0 if result.cls is None else result.cls + 1], scroll=False)
        self.sides.show_comparison(found, result.names)
        for plot, chart in zip((self.pr, self.roc), result.charts, strict=True):
            plot.show_chart(chart)

    def show_change(self, kind: ChangeKind, cls: int | None = None) -> None:
        """Open the gallery on what was fixed or broke, under the run that shows it."""
        review = self.session.review
        if self._shown and max(runs := self._shown.runs) < len(review.runs):
            self._select_run(runs[kind != "fp_removed"])
            title = tr(
                "{change}: {b} against {a}",
                change=tr(CHANGE_TITLES[kind]),
                a=self._shown.names[0],
                b=self._shown.names[1],
            )
            self.session.show_examples(title, _Finder([review.scorer(run) for run in runs], kind, cls))

    def _list_runs(self) -> None:
        names = distinct_names(self.session.review.runs)
        if names != self._names:
            self._names = names
            for box, default in ((self.first, 0), (self.second, len(names) - 1)):
                with QSignalBlocker(box):
                    box.clear()
                    box.addItems(names)
                    box.setCurrentIndex(default)

    def _advance(self, done: int, total: int) -> None:
        if self.task.busy:
            self.remark.setText(tr("Resampling the images… {share:.0%}", share=done / total))

    def _choose(self, items: list[int]) -> None:
        self._focus = items[0] - 1 if items and items[0] else None
        self.refresh()

    def _show_cell(self, item: int, column: int) -> None:
        if column in CHANGE_COLUMNS:
            self.show_change(CHANGE_COLUMNS[column], item - 1 if item else None)

    def _swap(self) -> None:
        first, second = self.first.currentIndex(), self.second.currentIndex()
        self.first.setCurrentIndex(second)
        self.second.setCurrentIndex(first)

    def _turn_page(self) -> None:
        self.pages.setCurrentIndex(int(self.beside.isChecked()))

    def _set_confidence(self, conf: float) -> None:
        self.session.set(conf=min(max(conf, 0.0), 1.0))

    def _open_side(self, side: int) -> None:
        if self._shown and self._shown.runs[side] < len(self.session.review.runs):
            self._select_run(self._shown.runs[side])
            self.session.revealed.emit(False)

    def _select_run(self, index: int) -> None:
        session = self.session
        if index != session.review.active:
            session.select_run(index)
            session.said.emit(tr("Now showing {name}.", name=session.review.runs[index].name))


def _scores(scorer: Scorer, view: View) -> Scores:
    """A run's scores at the view's operating point, under its filter."""
    setting = view.setting
    if setting.name:
        scorer = scorer.within(named(scorer.labels.images, setting.name))
    return Scores(scorer, setting.iou, setting.conf)


class _Finder:
    """One kind of change, for a gallery that follows edits and thresholds."""

    def __init__(self, scorers: list[Scorer], kind: ChangeKind, cls: int | None) -> None:
        self._scorers, self._kind, self._cls = scorers, kind, cls
        self._known: tuple[object, tuple[Scores, Scores]] | None = None

    def __call__(self, view: View) -> Examples:
        protocol = view.scores.scorer.protocol
        basis = view.labels, protocol, view.setting.iou, view.setting.name
        if self._known is None or self._known[0] != basis:
            scorers = (
                old
                if (old.labels, old.protocol) == basis[:2]
                else Scorer(view.labels, old.predictions, protocol, old.covered)
                for old in self._scorers
            )
            self._known = basis, on_common_ground(*(_scores(scorer, view) for scorer in scorers))
        changes = Changes(*(scores.at(view.setting.conf) for scores in self._known[1]))
        source = changes.owner(self._kind).scorer.predictions
        return carried(changes.examples(self._kind, self._cls), source, view.predictions)


def _charts(found: Comparison, cls: int | None) -> tuple[Chart, Chart]:
    """Both runs' PR curves, and their ROC curves."""
    colors, both = theme.colors(), (found.a, found.b)
    rocs = [scores.presence.roc(cls) for scores in both]
    if is_froc := not len(rocs[0].x):
        rocs = [froc(scores.sweep(cls), found.images) for scores in both]
    top, prs, traces, markers = FROC_RANGE if is_froc else 1.0, [], [], []
    for letter, scores, color, roc in zip("AB", both, (colors.warning, colors.accent), rocs, strict=True):
        sweep, dashed = scores.sweep(cls), letter == "A"
        prs.append(Trace(letter, sweep.recall, sweep.precision, color, sweep.confidence, dashed=dashed))
        traces.append(Trace(letter, roc.x, roc.y, color, roc.confidence, dashed=dashed, top_x=top))
        recall, precision = np.array([scores.value(name, cls) for name in ("recall", "precision")], float)
        markers.append(Marker(recall, precision, color))
    name = tr("All classes") if cls is None else found.classes[cls]
    pr = Chart(prs, tr("Recall"), tr("Precision"), markers, tr("{name}. A is dashed, B is solid.", name=name))
    a, b = (formatted("image_auc", roc.area) for roc in rocs)
    if is_froc:
        caption = tr("FROC, as no image lacks the class. Area: A {a}, B {b}.", a=a, b=b)
        return pr, Chart(traces, tr("FPs per image"), tr("Recall"), [], caption, (0, top))
    caption = tr("Image ROC. Area: A {a}, B {b}.", a=a, b=b)
    return pr, Chart(traces, tr("False positive rate"), tr("True positive rate"), [], caption)

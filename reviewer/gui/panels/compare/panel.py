"""Two runs against each other."""

from typing import NamedTuple

import numpy as np

from reviewer.analysis import tables
from reviewer.analysis.charts import default_roc, figure_or_nan, roc_curve
from reviewer.analysis.comparison import Comparison, compare, distinct_names
from reviewer.analysis.comparison.changes import CHANGE_TITLES, ChangeKind, Changes, carried, on_common_ground
from reviewer.analysis.examples import Examples
from reviewer.analysis.tables.comparison import CHANGES, comparison_table
from reviewer.analysis.tables.figures import class_title
from reviewer.analysis.tables.runs import run_table
from reviewer.analysis.terms import overlap_name
from reviewer.core.i18n import later, tr
from reviewer.core.progress import Progress
from reviewer.gui.panels.compare.marked import MarkedPage
from reviewer.gui.panels.compare.runs import AllRuns
from reviewer.gui.panels.compare.sides import Sides
from reviewer.gui.panels.compare.table import columns
from reviewer.gui.panels.overview import OverviewPanel, class_of
from reviewer.gui.platform.tasks import Work
from reviewer.gui.state.session import Session
from reviewer.gui.state.view import View, unfiltered
from reviewer.gui.widgets import theme
from reviewer.gui.widgets.basic import choice, column, label, pages, row, tool_button, widget_of
from reviewer.gui.widgets.plots import Chart, Marker, Trace
from reviewer.metrics.scorer import Scorer
from reviewer.metrics.scores import Scores
from reviewer.report.marked_errors import MarkedErrors


class _Shown(NamedTuple):
    basis: tuple[object, ...]
    """What the resampling depends on."""
    runs: tuple[int, int]
    names: tuple[str, str]
    found: Comparison
    table: tables.Table
    """A row for all classes, then one for each."""
    cls: int | None
    charts: tuple[Chart, Chart]
    all_runs: tables.Table
    marked: MarkedErrors


class ComparePanel(OverviewPanel):
    lane = "compare"

    def __init__(self, session: Session) -> None:
        super().__init__(session, tr("Differences by class"), (tr("Precision against recall"), tr("ROC")))
        self._shown: _Shown | None = None
        self._names: list[str] = []
        self.first, self.second = (
            choice(name, letters=14) for name in (tr("Run A, the baseline"), tr("Run B"))
        )
        for box in (self.first, self.second):
            box.currentIndexChanged.connect(self.refresh)
        self.swap = tool_button(tr("Swap the runs"), "swap-horizontal", self._swap)
        self.beside = tool_button(tr("Side by side"), "compare", self._turn_page, show_title=True)
        self.beside.setCheckable(True)
        self.listing = tool_button(tr("All runs"), "chart-scatter-plot", self._turn_page, show_title=True)
        self.listing.setCheckable(True)
        self.fixed = tool_button(tr("Marked errors"), "flag-checkered", self._turn_page, show_title=True)
        self.fixed.setCheckable(True)
        self.fixes = label(wrap=True)
        self._fixes_row = widget_of(row(self.fixes, self.fixed, margins=(10, 0, 8, 4), grow=self.fixes))
        self.sides, self.all_runs, self.marked = Sides(session), AllRuns(), MarkedPage(session)
        self.pages = pages(self.split, self.sides, self.all_runs, self.marked)
        runs = label("A", "muted"), self.first, self.swap, label("B", "muted"), self.second
        self.lay_out(
            *runs,
            None,
            self.beside,
            self.listing,
            content=widget_of(column(self._fixes_row, self.pages, spacing=0, grow=self.pages)),
        )
        self.marked.run_wanted.connect(self._select_run)
        session.marks_changed.connect(self.refresh)
        self.table.pressed_cell.connect(self._show_cell)
        self.all_runs.table.pressed_cell.connect(self._open_run)
        self.sides.opened.connect(self._open_side)
        for plot in self.plots:
            plot.picked.connect(self.set_confidence)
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
        self._list_runs()
        setting, known, focus = view.setting, self._shown, self.chosen_class(view)
        runs = self.first.currentIndex(), self.second.currentIndex()
        names = self._names[runs[0]], self._names[runs[1]]
        review, all_names = self.session.review, self._names
        all_runs, all_scorers = review.runs, [review.scorer(run) for run in range(len(review.runs))]
        scorers = [all_scorers[run] for run in runs]
        basis = *scorers, setting.iou, view.subset.key
        verdicts = review.verdict_list().within(view.subset.images, view.class_name)

        def work(progress: Progress) -> _Shown:
            if known is None or known.basis != basis:
                a, b = (_scores(scorer, view) for scorer in scorers)
                found = compare(a, b, progress=progress)
            else:
                found = known.found if known.found.a.conf == setting.conf else known.found.at(setting.conf)
            table = comparison_table(found, [None, *range(len(found.classes))])
            cls = focus if (focus or 0) < len(found.classes) else None
            every = [_scores(scorer, view) for scorer in all_scorers]
            listed = run_table(all_runs, all_names, every, cls)
            if verdicts:
                every = list(map(unfiltered, every, all_scorers))
            marked = MarkedErrors(verdicts, every, all_names, view.subset)
            return _Shown(basis, runs, names, found, table, cls, _charts(found, cls), listed, marked)

        return work

    def present(self, result: _Shown) -> None:
        self._shown, found = result, result.found
        self.summary.setText(found.verdict(*result.names))
        text = later(
            "{images} images in both runs. Protocol {protocol}, {overlap} {iou:g}, confidence {conf:g}."
        )
        a = found.a
        self.remark.setText(
            tr(
                text,
                images=found.images,
                protocol=a.scored_by,
                overlap=overlap_name(a.shape),
                iou=a.iou,
                conf=a.conf,
            )
        )
        involved = [cls + 1 for cls in range(len(found.classes)) if found.involves(cls)]
        self.table.show_items(np.array([0, *involved]), columns(result.table))
        self.select_class(result.cls)
        self.sides.show_comparison(found, result.names)
        self.all_runs.show_runs(result.all_runs)
        for plot, chart in zip(self.plots, result.charts, strict=True):
            plot.show_chart(chart)
        self._show_marked(result.marked, result.runs)

    def _show_marked(self, marked: MarkedErrors, runs: tuple[int, int]) -> None:
        advice = tr("Mark errors as “model wrong” with Z, to learn here how many of them another run fixes.")
        self.fixes.setText(marked.sentence(runs[1], runs[0]) if marked else advice)
        if self.fixed.isChecked() and not marked:
            self.fixed.click()
        self.fixed.setVisible(bool(marked))
        self.marked.show_errors(marked, runs)

    def _show_cell(self, item: int, column: int) -> None:
        """Open the gallery on what was fixed or broke, under the run that shows it."""
        review, kind = self.session.review, next((k for k in CHANGES if k == self.table.key(column)), None)
        if kind and self._shown and max(runs := self._shown.runs) < len(review.runs):
            self._select_run(runs[kind != "fp_removed"])
            a, b = self._shown.names
            title = tr("{change}: {b} against {a}", change=tr(CHANGE_TITLES[kind]), a=a, b=b)
            finder = _ChangeFinder([review.scorer(run) for run in runs], kind, class_of(item))
            self.session.show_examples(title, finder)

    def _list_runs(self) -> None:
        names = distinct_names(self.session.review.runs)
        if names != self._names:
            self._names = names
            self.first.offer(dict(enumerate(names)), 0)
            self.second.offer(dict(enumerate(names)), len(names) - 1)

    def _advance(self, done: int, total: int) -> None:
        if self.task.busy:
            self.remark.setText(tr("Resampling the images… {share:.0%}", share=done / total))

    def _swap(self) -> None:
        first, second = self.first.currentIndex(), self.second.currentIndex()
        self.first.setCurrentIndex(second)
        self.second.setCurrentIndex(first)

    def _turn_page(self) -> None:
        buttons = self.beside, self.listing, self.fixed
        for button in buttons:
            button.setChecked(button.isChecked() and button is self.sender())
        self.pages.setCurrentIndex(sum(page for page, one in enumerate(buttons, 1) if one.isChecked()))

    def _open_side(self, side: int) -> None:
        if self._shown:
            self._select_run(self._shown.runs[side])
            self.session.revealed.emit(False)

    def _open_run(self, item: int, column: int) -> None:
        self._select_run(item)

    def _select_run(self, index: int) -> None:
        session = self.session
        if index != session.review.active and index < len(session.review.runs):
            session.select_run(index)
            session.said.emit(tr("Now showing {name}.", name=session.review.runs[index].name))


def _scores(scorer: Scorer, view: View) -> Scores:
    """A run's scores at the view's operating point, under its filter."""
    setting = view.setting
    return Scores(scorer.within(*view.subset), setting.iou, setting.conf)


class _ChangeFinder:
    """One kind of change, for a gallery that follows edits and thresholds."""

    def __init__(self, scorers: list[Scorer], kind: ChangeKind, cls: int | None) -> None:
        self._scorers, self._kind, self._cls = scorers, kind, cls
        self._known: tuple[object, tuple[Scores, Scores]] | None = None

    def __call__(self, view: View) -> Examples:
        protocol = view.scores.scorer.protocol
        basis = view.labels, protocol, view.setting.iou, view.subset.key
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
    kind, prs, traces, markers = default_roc(found.a, cls), [], [], []
    rocs = [roc_curve(scores, cls, kind) for scores in both]
    for letter, scores, color, roc in zip("AB", both, (colors.warning, colors.accent), rocs, strict=True):
        sweep, dashed = scores.sweep(cls), letter == "A"
        prs.append(Trace(letter, sweep.recall, sweep.precision, color, sweep.confidence, dashed=dashed))
        traces.append(Trace(letter, roc.x, roc.y, color, roc.confidence, dashed=dashed, top_x=roc.x_limit))
        recall, precision = (figure_or_nan(scores, name, cls) for name in ("recall", "precision"))
        markers.append(Marker(recall, precision, color))
    name = class_title(found.classes, cls)
    pr = Chart(prs, tr("Recall"), tr("Precision"), markers, tr("{name}. A is dashed, B is solid.", name=name))
    a, b = (tables.format_value(roc.area) for roc in rocs)
    caption = tr("Image ROC. Area: A {a}, B {b}.", a=a, b=b)
    if kind == "froc_auc":
        caption = tr("FROC, as no image lacks the class. Area: A {a}, B {b}.", a=a, b=b)
    return pr, Chart(traces, *rocs[0].axes, [], caption, (0, rocs[0].x_limit))

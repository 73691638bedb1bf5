"""The threshold advisor."""

from typing import NamedTuple

import msgspec
import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDoubleSpinBox, QPushButton, QSplitter

from reviewer.analysis.advisor import (
    BINS,
    FEW_LABELS,
    SIGNATURE,
    Advice,
    Goal,
    GoalKind,
    Point,
    Reliability,
    advise,
    deployed,
    in_bin,
    reliability,
)
from reviewer.analysis.comparison.changes import carried
from reviewer.analysis.examples import Examples, status_examples
from reviewer.core.errors import InputError
from reviewer.core.files import explained, refuse_other_data, write_whole
from reviewer.core.i18n import later, tr
from reviewer.core.progress import Progress
from reviewer.gui.panel import Panel
from reviewer.gui.panels.thresholds.charts import curves_chart, reliability_chart
from reviewer.gui.platform.tasks import Work
from reviewer.gui.state.session import Session
from reviewer.gui.state.view import View
from reviewer.gui.widgets import prompts, theme
from reviewer.gui.widgets.basic import choice, label, row, tool_button
from reviewer.gui.widgets.plots import Chart, Plot
from reviewer.gui.widgets.tables import Column, Table, longest
from reviewer.metrics.glossary import formatted
from reviewer.metrics.match import Status
from reviewer.metrics.scores import Scores


class _Asking(NamedTuple):
    title: str
    value: float
    least: float
    most: float
    step: float
    percent: bool = False


_GOALS: dict[GoalKind, _Asking] = {
    "f_beta": _Asking(later("Best F-score, with beta"), 1, 0.1, 10, 0.5),
    "recall": _Asking(later("Recall of at least"), 0.9, 0.001, 1, 0.01, True),
    "precision": _Asking(later("Precision of at least"), 0.9, 0.001, 1, 0.01, True),
    "fp_per_image": _Asking(later("FPs per image, at most"), 0.1, 0, 1000, 0.05),
}
_BEHIND_COLUMN = {3: Status.FP, 4: Status.FN, 6: Status.FP, 7: Status.TP, 8: Status.FP, 9: Status.FN}
_GALLERIES = {
    Status.TP: later("True positives at confidence {conf:g}"),
    Status.FP: later("False positives at confidence {conf:g}"),
    Status.FN: later("False negatives at confidence {conf:g}"),
}


class _Shown(NamedTuple):
    basis: tuple[object, ...]
    """The scorer, the IoU and whether the run is live."""
    advice: Advice
    cls: int | None
    reliability: Reliability
    curves: Chart


class AdvisorPanel(Panel):
    """The table's item 0 is all classes, and item `c + 1` is class `c`."""

    lane = "analysis"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._shown: _Shown | None = None
        self._focus = self._followed = session.view.cls
        self.goal = choice(tr("Goal"), [tr(asking.title) for asking in _GOALS.values()])
        self.value = QDoubleSpinBox()
        self.value.setKeyboardTracking(False)
        self.value.setAccessibleName(tr("Target"))
        self.apply_button = QPushButton(tr("Apply to all classes"))
        self.apply_button.setProperty("role", "primary")
        self.apply_button.setToolTip(
            tr("The window has one threshold. Export them to deploy one for each class.")
        )
        self.export_button = tool_button(
            tr("Export as JSON…"), "export-variant", self.export, show_title=True
        )
        self.summary, self.remark = label(role="heading", wrap=True), label(role="muted", wrap=True)
        self.table = Table(tr("Thresholds"))
        self.curves, self.diagram = Plot(tr("Scores against confidence")), Plot(tr("Reliability diagram"))
        self.diagram.value_name = tr("from")
        plots, split = QSplitter(), QSplitter(Qt.Orientation.Vertical)
        for parent, children in ((plots, (self.curves, self.diagram)), (split, (self.table, plots))):
            parent.setChildrenCollapsible(False)
            for child in children:
                parent.addWidget(child)
            parent.setSizes([1000, 1000])
        goal = label(tr("Goal"), "muted"), self.goal, self.value
        self.body.addLayout(row(*goal, None, self.export_button, self.apply_button, margins=(10, 6, 8, 4)))
        self.body.addLayout(row(self.summary, margins=(10, 2, 10, 0)))
        self.body.addLayout(row(self.remark, margins=(10, 2, 10, 6)))
        self.body.addWidget(split, 1)
        kind, target = session.goal
        self.goal.setCurrentIndex(list(_GOALS).index(kind) if kind in _GOALS else 0)
        self._ask()
        self.value.setValue(target * self._scale)
        self.goal.currentIndexChanged.connect(self._ask)
        self.value.valueChanged.connect(self.refresh)
        self.apply_button.clicked.connect(self.apply)
        self.table.chosen.connect(self._choose)
        self.table.pressed_cell.connect(self._show_cell)
        self.curves.picked.connect(self._set_confidence)
        self.diagram.picked.connect(self._show_bin)

    @property
    def advice(self) -> Advice | None:
        return self._shown.advice if self._shown else None

    def job(self, view: View) -> Work[_Shown]:
        if view.cls != self._followed:
            self._focus = self._followed = view.cls
        run, known = self.session.review.run, self._shown
        goal = Goal(list(_GOALS)[self.goal.currentIndex()], round(self.value.value() / self._scale, 6))
        live, self.session.goal = bool(run and run.device), (goal.kind, goal.value)
        cls = self._focus if (self._focus or 0) < len(view.scores.scorer.classes) else None
        basis = view.scores.scorer, view.scores.iou, live

        def work(progress: Progress) -> _Shown:
            if known is None or known.basis != basis:
                advice = advise(view.scores, goal, best_class_only=live)
            elif (known.advice.goal, known.cls) == (goal, cls):
                return known._replace(curves=curves_chart(known.advice, cls, view.setting.conf))
            else:
                advice = known.advice.for_goal(goal)
            curves = curves_chart(advice, cls, view.setting.conf)
            return _Shown(basis, advice, cls, reliability(advice.scores, cls), curves)

        return work

    def present(self, result: _Shown) -> None:
        self._shown = result
        advice, cls = result.advice, result.cls
        points = [advice.overall, *advice.classes]
        items = np.array([item for item, point in enumerate(points) if not item or point.labels])
        self.table.show_items(items, _columns(advice, points))
        self.table.select_items([0 if cls is None else cls + 1], scroll=False)
        point = advice.point(cls)
        self.summary.setText(_summary(advice, cls))
        self.remark.setText(" ".join(_remarks(advice, cls)))
        applies = point.conf is not None and point.conf != self.session.setting.conf
        if self.apply_button.hasFocus() and not applies:
            self.table.setFocus()
        self.apply_button.setEnabled(applies)
        self.curves.show_chart(result.curves)
        self.diagram.show_chart(reliability_chart(result.reliability))

    def release(self) -> None:
        self._shown = None

    def apply(self) -> None:
        if self._shown and (conf := self._shown.advice.point(self._shown.cls).conf) is not None:
            self._set_confidence(conf)
            self.session.said.emit(tr("The confidence is now {conf:g}, for every class.", conf=conf))

    def export(self) -> None:
        if not (advice := self.advice):
            return
        if (
            path := prompts.pick_target(self, tr("Export the thresholds"), "JSON (*.json)", "thresholds.json")
        ) is None:
            return
        text = msgspec.json.format(msgspec.json.encode(advice.as_dict()), indent=2) + b"\n"
        try:
            refuse_other_data(path, SIGNATURE)
            with explained(path):
                write_whole(path, text)
        except InputError as error:
            prompts.tell(self, str(error))
        else:
            self.session.said.emit(tr("Wrote {path}", path=path))

    def _ask(self) -> None:
        asking = list(_GOALS.values())[self.goal.currentIndex()]
        self._scale = scale = 100 if asking.percent else 1
        self.value.setDecimals(1 if asking.percent else 3)
        self.value.setSuffix("%" * asking.percent)
        self.value.setRange(asking.least * scale, asking.most * scale)
        self.value.setSingleStep(asking.step * scale)
        self.value.setValue(asking.value * scale)
        self.refresh()

    def _choose(self, items: list[int]) -> None:
        self._focus = items[0] - 1 if items and items[0] else None
        self.refresh()

    def _set_confidence(self, conf: float) -> None:
        self.session.set(conf=min(max(conf, 0.0), 1.0))

    def _show_cell(self, item: int, column: int) -> None:
        cls = item - 1 if item else None
        if not self.advice or column not in _BEHIND_COLUMN or (conf := self.advice.point(cls).conf) is None:
            return
        status, advised = _BEHIND_COLUMN[column], _Advised(self.advice)

        def find(view: View) -> Examples:
            scores = advised.following(view).at(conf)
            return carried(status_examples(scores, status, cls), scores.scorer.predictions, view.predictions)

        self.session.show_examples(tr(_GALLERIES[status], conf=conf), find)

    def _show_bin(self, start: float) -> None:
        if not self._shown:
            return
        index, cls, advised = round(start * BINS), self._shown.cls, _Advised(self._shown.advice)

        def find(view: View) -> Examples:
            scores = advised.following(view)
            rows = in_bin(scores, index, cls)
            return carried(
                Examples(scores.match.prediction_label[rows], rows),
                scores.scorer.predictions,
                view.predictions,
            )

        title = tr(
            "Predictions with confidence {low:g} to {high:g}", low=index / BINS, high=(index + 1) / BINS
        )
        self.session.show_examples(title, find)


class _Advised:
    """The boxes that the advice is about, for a gallery that follows the view."""

    def __init__(self, advice: Advice) -> None:
        self._live = advice.best_class_only
        self._known: tuple[object, Scores] = None, advice.scores

    def following(self, view: View) -> Scores:
        basis = view.scores.scorer, view.scores.iou
        if self._known[0] != basis:
            self._known = basis, deployed(view.scores) if self._live else view.scores
        return self._known[1]


def _columns(advice: Advice, points: list[Point]) -> list[Column]:
    names, colors = [tr("All classes"), *advice.scores.scorer.classes], theme.colors()

    def figure(title: str, field: str, width: int, pattern: str = "", help: str = "") -> Column:
        values = [getattr(point, field) for point in points]

        def text(item: int) -> str:
            value = values[item]
            if field == "conf":
                return points[item].conf_text
            return format(value, pattern) if pattern and value is not None else formatted("precision", value)

        def color(item: int) -> str | None:
            point = points[item]
            if field == "conf" and not point.met:
                return colors.warning
            return colors.accent if field == "conf" else colors.muted if point.labels < FEW_LABELS else None

        spare = {"tp": 3, "labels": 2, "f_beta": 1}.get(field, 0)
        return Column(title, text, width, keys=np.array(values, float), color=color, help=help, spare=spare)

    click = tr("Click to see the boxes.")
    return [
        Column(tr("Class"), names.__getitem__, longest=longest(names)),
        figure(tr("Labels"), "labels", 4, "d"),
        figure(tr("Confidence"), "conf", 7, help=tr("Amber where the goal is out of reach.")),
        figure(tr("P"), "precision", 5, help=click),
        figure(tr("R"), "recall", 5, help=click),
        figure(f"F{advice.goal.beta:g}", "f_beta", 5),
        figure(tr("FP/image"), "fp_per_image", 7, ".3f", click),
        *(
            figure(name.upper(), name, len(str(advice.overall.labels)) + 1, "d", click)
            for name in ("tp", "fp", "fn")
        ),
    ]


def _summary(advice: Advice, cls: int | None) -> str:
    point, name = advice.point(cls), tr("All classes") if cls is None else advice.scores.scorer.classes[cls]
    if point.conf is None:
        return tr("{name}: no threshold finds anything.", name=name)
    if not point.met:
        return tr(
            "{name}: no threshold gives {goal}. The closest is {conf}.",
            name=name,
            goal=advice.goal,
            conf=point.conf_text,
        )
    return tr(
        "{name}: a confidence of {conf} gives {goal}.", name=name, conf=point.conf_text, goal=advice.goal
    )


def _remarks(advice: Advice, cls: int | None) -> list[str]:
    scores, combined = advice.scores, advice.combined
    remarks = [tr("Protocol {protocol}, IoU {iou:g}.", protocol=scores.protocol, iou=scores.iou)]
    if advice.best_class_only:
        remarks.append(tr("Each box counts with its best class only, as in deployment."))
    if advice.point(cls).labels < FEW_LABELS:
        remarks.append(tr("With so few labels, it may not hold on new images."))
    elif cls is None and len(advice.classes) > 1:
        p, r = (formatted("precision", value) for value in (combined.precision, combined.recall))
        remarks.append(tr("With a threshold for each class: P {p}, R {r}.", p=p, r=r))
    if any(point.labels and not point.met for point in advice.classes):
        remarks.append(tr("Amber: out of reach, so the closest is shown."))
    return remarks

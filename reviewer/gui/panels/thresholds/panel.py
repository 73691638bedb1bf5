"""The threshold advisor."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from PySide6.QtWidgets import QDoubleSpinBox

from reviewer.analysis import advisor, tables
from reviewer.analysis.advisor import BINS, FEW_LABELS, Advice, Goal, GoalKind, Point, Reliability
from reviewer.analysis.comparison.changes import carried
from reviewer.analysis.deployment import Expected, expected, own_thresholds, to_deploy
from reviewer.analysis.examples import Examples, status_examples
from reviewer.analysis.tables import format_value
from reviewer.analysis.tables.figures import class_title
from reviewer.analysis.tables.thresholds import threshold_table
from reviewer.analysis.terms import overlap_name
from reviewer.core.i18n import later, tr
from reviewer.core.progress import Progress, silent
from reviewer.gui.panels.overview import OverviewPanel, class_of
from reviewer.gui.panels.thresholds.charts import curves_chart, reliability_chart
from reviewer.gui.platform.tasks import Work
from reviewer.gui.state.session import Session
from reviewer.gui.state.view import View
from reviewer.gui.widgets import prompts, theme
from reviewer.gui.widgets.basic import accessible, choice, label, push_button, tool_button
from reviewer.gui.widgets.columns import Column
from reviewer.gui.widgets.plots import Chart
from reviewer.metrics.match import Status
from reviewer.metrics.scores import Scores


class _GoalInput(NamedTuple):
    """The spin box of a kind of goal."""

    title: str
    value: float
    least: float
    most: float
    step: float
    percent: bool = False


_GOALS: dict[GoalKind, _GoalInput] = {
    "f_beta": _GoalInput(later("Best F-score, with beta"), 1, 0.1, 10, 0.5),
    "recall": _GoalInput(later("Recall of at least"), 0.9, 0.001, 1, 0.01, True),
    "precision": _GoalInput(later("Precision of at least"), 0.9, 0.001, 1, 0.01, True),
    "fp_per_image": _GoalInput(later("FPs per image, at most"), 0.1, 0, 1000, 0.05),
}
_BEHIND_COLUMN = {"tp": Status.TP, "fp": Status.FP, "fn": Status.FN}
_BEHIND_COLUMN |= {"precision": Status.FP, "recall": Status.FN, "fp_per_image": Status.FP}
"""The boxes that a click in each column shows."""
_SPARE = {"tp": 3, "labels": 2, "f_beta": 1}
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
    expected: Expected | None


class AdvisorPanel(OverviewPanel):
    lane = "analysis"

    def __init__(self, session: Session) -> None:
        super().__init__(
            session, tr("Thresholds"), (tr("Scores against confidence"), tr("Reliability diagram"))
        )
        self._shown: _Shown | None = None
        self.goal = choice(tr("Goal"), {kind: wanted.title for kind, wanted in _GOALS.items()})
        self.value = accessible(QDoubleSpinBox(), tr("Target"))
        self.value.setKeyboardTracking(False)
        self.apply_button = push_button(tr("Apply to all"), self.apply, "primary")
        self.apply_button.setToolTip(tr("Every class gets the threshold of the selected row."))
        self.each_button = push_button(tr("Apply by class"), self.apply_each)
        each = later(
            "Each class with {count} labels or more gets its own threshold, and the rest the overall one."
        )
        self.each_button.setToolTip(tr(each, count=FEW_LABELS))
        self.export_button = tool_button(tr("Export…"), "export-variant", self.export, show_title=True)
        self.export_button.setToolTip(tr("Write the thresholds to deploy, as JSON."))
        self.curves, self.diagram = self.plots
        self.diagram.value_name = tr("from")
        goal = label(tr("Goal"), "muted"), self.goal, self.value
        self.lay_out(*goal, None, self.export_button, self.each_button, self.apply_button, content=self.split)
        kind, target = session.goal
        self.goal.select(kind)
        self._follow_goal()
        self.value.setValue(target * self._scale)
        self.goal.currentIndexChanged.connect(self._follow_goal)
        self.value.valueChanged.connect(self.refresh)
        self.table.pressed_cell.connect(self._show_cell)
        self.curves.picked.connect(self.set_confidence)
        self.diagram.picked.connect(self._show_bin)

    @property
    def advice(self) -> Advice | None:
        return self._shown.advice if self._shown else None

    def job(self, view: View) -> Work[_Shown]:
        deployment, known = self.session.review.deployment(), self._shown
        goal = Goal(self.goal.currentData(), round(self.value.value() / self._scale, 6))
        self.session.goal = goal.kind, goal.value
        cls = self.chosen_class(view)
        cls = cls if (cls or 0) < len(view.scores.scorer.classes) else None
        basis = view.scores.scorer, view.scores.iou

        def work(progress: Progress) -> _Shown:
            in_force = view.scores.threshold(cls)
            if known is None or known.basis != basis:
                advice = advisor.advise(view.scores, goal, deployed=deployment(progress))
            elif (known.advice.goal, known.cls) == (goal, cls):
                return known._replace(curves=curves_chart(known.advice, cls, in_force))
            else:
                advice = known.advice.for_goal(goal)
            held_out = known.expected if known and advice is known.advice else expected(advice)
            curves = curves_chart(advice, cls, in_force)
            return _Shown(basis, advice, cls, advisor.reliability(advice.scores, cls), curves, held_out)

        return work

    def present(self, result: _Shown) -> None:
        self._shown = result
        advice, cls = result.advice, result.cls
        points = [advice.overall, *advice.classes]
        items = np.array([item for item, point in enumerate(points) if not item or point.labels])
        self.table.show_items(items, _columns(advice, points))
        self.select_class(cls)
        point = advice.point(cls)
        self.summary.setText(_summary(advice, cls))
        self.remark.setText(" ".join(_remarks(advice, cls, result.expected)))
        by_class = to_deploy(advice) if _differ(advice) else None
        for button, conf in ((self.apply_button, point.conf), (self.each_button, by_class)):
            applies = conf is not None and conf != self.session.setting.conf
            if button.hasFocus() and not applies:
                self.table.setFocus()
            button.setEnabled(applies)
        self.export_button.setEnabled(advice.overall.conf is not None)
        self.curves.show_chart(result.curves)
        self.diagram.show_chart(reliability_chart(result.reliability))

    def release(self) -> None:
        self._shown = None

    def apply(self) -> None:
        if self._shown and (conf := self._shown.advice.point(self._shown.cls).conf) is not None:
            self.set_confidence(conf)
            self.session.said.emit(tr("The confidence is now {conf:g}, for every class.", conf=conf))

    def apply_each(self) -> None:
        if self.advice:
            thresholds = to_deploy(self.advice)
            self.session.set(conf=thresholds)
            text = later("Classes with a threshold of their own: {count}. The rest have {conf:g}.")
            self.session.said.emit(tr(text, count=len(thresholds.classes), conf=thresholds.overall))

    def export(self) -> None:
        from reviewer.report import thresholds

        review, shown, title = self.session.review, self._shown, tr("Export the thresholds")
        if not (shown and review.run):
            return
        text = thresholds.as_bytes(
            thresholds.as_dict(shown.advice, shown.expected, review.run, review.dataset)
        )
        if path := prompts.save_as(self, title, "thresholds.json", text, advisor.SIGNATURE):
            self.session.said.emit(tr("Wrote {path}", path=path))
            if (written := to_deploy(shown.advice)) == self.session.setting.conf:
                self.session.setting = replace(self.session.setting, conf=replace(written, source=str(path)))

    def _follow_goal(self) -> None:
        wanted = _GOALS[self.goal.currentData()]
        self._scale = scale = 100 if wanted.percent else 1
        self.value.setDecimals(1 if wanted.percent else 3)
        self.value.setSuffix("%" * wanted.percent)
        self.value.setRange(wanted.least * scale, wanted.most * scale)
        self.value.setSingleStep(wanted.step * scale)
        self.value.setValue(wanted.value * scale)
        self.refresh()

    def _show_cell(self, item: int, column: int) -> None:
        cls, status = class_of(item), _BEHIND_COLUMN.get(self.table.key(column))
        if not self.advice or status is None or (conf := self.advice.point(cls).conf) is None:
            return
        finder = _AdvisedExamples(self.session, lambda scores: status_examples(scores.at(conf), status, cls))
        self.session.show_examples(tr(_GALLERIES[status], conf=conf), finder)

    def _show_bin(self, start: float) -> None:
        if not self._shown:
            return
        index, cls = round(start * BINS), self._shown.cls

        def find(scores: Scores) -> Examples:
            rows = advisor.in_bin(scores, index, cls)
            return Examples(scores.match.prediction_label[rows], rows)

        title = tr(
            "Predictions with confidence {low:g} to {high:g}", low=index / BINS, high=(index + 1) / BINS
        )
        self.session.show_examples(title, _AdvisedExamples(self.session, find))


class _AdvisedExamples:
    """What `find` picks among the boxes that the advice is about, for a gallery that follows the view."""

    def __init__(self, session: Session, find: Callable[[Scores], Examples]) -> None:
        self._predictions, self._deployment = session.view.predictions, session.review.deployment()
        self._find = find
        self._known: tuple[object, Scores] = None, session.scores

    def __call__(self, view: View) -> Examples:
        basis = view.scores.scorer, view.scores.iou
        if self._known[0] != basis:
            deployed = self._deployment(silent) if view.predictions is self._predictions else None
            self._known = basis, advisor.as_deployed(view.scores, deployed)
        scores = self._known[1]
        return carried(self._find(scores), scores.scorer.predictions, view.predictions)


def _columns(advice: Advice, points: list[Point]) -> list[Column]:
    names, colors = [tr("All classes"), *advice.scores.scorer.classes], theme.colors()
    name, *figures = threshold_table(names, points, advice.goal.beta).columns

    def figure(data: tables.Column) -> Column:
        if data.key == "conf":
            shades = [colors.accent if point.met else colors.warning for point in points]
            return Column.of(data, color=shades.__getitem__, help=tr("Amber where the goal is out of reach."))
        tip = tr("Click to see the boxes.") if data.key in _BEHIND_COLUMN else ""
        return Column.of(data, color=muted, help=tip, spare=_SPARE.get(data.key, 0))

    def muted(item: int) -> str | None:
        return colors.muted if points[item].labels < FEW_LABELS else None

    return [Column.of(name), *map(figure, figures)]


def _differ(advice: Advice) -> bool:
    """Whether any class would be deployed with another threshold than the overall one."""
    return bool(set(own_thresholds(advice).values()) - {advice.overall.conf})


def _summary(advice: Advice, cls: int | None) -> str:
    point, name = advice.point(cls), class_title(advice.scores.scorer.classes, cls)
    fields = {"name": name, "goal": advice.goal, "conf": point.conf_text}
    if point.conf is None:
        return tr("{name}: no threshold finds anything.", name=name)
    if not point.met:
        return tr("{name}: no threshold gives {goal}. The closest is {conf}.", **fields)
    return tr("{name}: a confidence of {conf} gives {goal}.", **fields)


def _remarks(advice: Advice, cls: int | None, held_out: Expected | None) -> list[str]:
    scores = advice.scores
    remarks = [
        tr(
            "Protocol {protocol}, {overlap} {iou:g}.",
            overlap=overlap_name(scores.shape),
            protocol=scores.scored_by,
            iou=scores.iou,
        )
    ]
    if advice.best_class_only:
        remarks.append(tr("Each box counts with its best class only, as in deployment."))
    if advice.point(cls).labels < FEW_LABELS:
        remarks.append(tr("With so few labels, it may not hold on new images."))
    elif cls is None and held_out:
        one, each = ({"p": format_value(way.precision), "r": format_value(way.recall)} for way in held_out)
        remarks.insert(0, tr("Expect on new images, by cross-validation: P {p}, R {r}.", **one))
        if _differ(advice):
            remarks[1:1] = filter(None, [tr("By class: P {p}, R {r}.", **each), held_out.remark(advice.goal)])
    if any(point.labels and not point.met for point in advice.classes):
        remarks.append(tr("Amber: out of reach, so the closest is shown."))
    return remarks

"""The curve panels. Each marks the operating point, and a click on a curve moves it there."""

import math

import numpy as np

from reviewer.analysis.charts import ROC_TITLES, default_roc, figure_or_nan, pr_curve, roc_curve
from reviewer.analysis.tables import format_value
from reviewer.analysis.terms import overlap_name
from reviewer.core.i18n import later, tr
from reviewer.gui.panel import Panel
from reviewer.gui.platform.tasks import Work
from reviewer.gui.state.session import Session
from reviewer.gui.state.view import View
from reviewer.gui.widgets import theme
from reviewer.gui.widgets.basic import choice, tip
from reviewer.gui.widgets.plots import Chart, Marker, Plot, Trace
from reviewer.metrics.curves import Sweep
from reviewer.metrics.glossary import FIGURES
from reviewer.metrics.scorer import STANDARD_IOUS


class CurvePanel(Panel):
    title: str

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.plot = Plot(tr(self.title))
        self.set_body(self.plot)
        self.plot.picked.connect(self.pick)

    def hint(self, view: View) -> str:
        if view.has_run and not view.predictions.scored:
            return tr("These predictions have no scores, so there are no curves.")
        if view.has_run and view.scores.images and not view.scores.value("scored_labels", view.cls):
            return tr("There are no labels to find, so there are no curves.")
        return super().hint(view)

    def present(self, chart: Chart) -> None:
        self.plot.show_chart(chart)
        self.plot.readout.setToolTip(tip(f"{chart.caption}\n{chart.explanation}".strip()))

    def pick(self, confidence: float) -> None:
        """Round down, so that the box behind the point stays in."""
        self.session.set(conf=min(max(math.floor(confidence * 1000 + 1e-9) / 1000, 0), 1))


def _subject(view: View) -> str:
    scores = view.scores
    name = tr("All classes pooled") if view.cls is None else scores.scorer.classes[view.cls]
    return tr(
        "{subject} · {protocol}, {overlap} {iou:.2f}",
        subject=name,
        overlap=overlap_name(scores.shape),
        protocol=scores.scored_by,
        iou=scores.iou,
    )


class PrPanel(CurvePanel):
    title = later("Precision against recall")

    def job(self, view: View) -> Work[Chart]:
        self.plot.readout.set_lines(1 if view.scores.shape == "box" else 2)  # A shape's name needs room.
        return lambda progress: _pr_chart(view)


def _pr_chart(view: View) -> Chart:
    sweep, smoothed, colors = view.scores.sweep(view.cls), pr_curve(view.scores, view.cls), theme.colors()
    even = sweep.break_even
    traces = [
        Trace(tr("precision"), sweep.recall, sweep.precision, colors.muted, sweep.confidence, width=1),
        Trace(tr("smoothed"), smoothed.x, smoothed.y, colors.accent, filled=True),
    ]
    markers = [Marker(even, even, colors.muted, "d"), Marker(*smoothed.point, colors.text)]
    caption = tr("◆ break-even {value} · {subject}", value=format_value(even), subject=_subject(view))
    explanation = tr(
        "The thin line is the raw curve, the thick one its smoothed envelope. The dot is the operating point."
    )
    return Chart(traces, *smoothed.axes, markers, caption, explanation=explanation)


class RocPanel(CurvePanel):
    title = later("ROC")

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.kind = choice(tr("Kind of ROC curve"), ROC_TITLES)
        self.plot.footer.addWidget(self.kind)
        self.kind.currentIndexChanged.connect(self.refresh)

    def job(self, view: View) -> Work[Chart]:
        kind = self.kind.currentData()
        return lambda progress: _roc_chart(view, kind)


def _roc_chart(view: View, kind: str) -> Chart:
    colors, lead, top = theme.colors(), "", 1.0
    if kind == "image_auc" and (kind := default_roc(view.scores, view.cls)) == "froc_auc":
        lead = tr("No image lacks the class, so this is the FROC. ")
    roc = roc_curve(view.scores, view.cls, kind)
    if kind == "froc_auc":
        needed = max(roc.point[0] * 1.1, min(float(roc.x.max(initial=0)), 5))
        top = next((float(size) for size in (0.1, 0.5, 1, 2, 5, 10, 20, 50) if size >= needed), needed)
    traces = [Trace(roc.axes[1].lower(), roc.x, roc.y, colors.accent, roc.confidence, filled=True, top_x=top)]
    if kind != "froc_auc":
        traces.append(Trace(tr("chance"), np.arange(2.0), np.arange(2.0), colors.faint, width=1, dashed=True))
    caption = lead + tr("AUC {value} · {subject}", value=format_value(roc.area), subject=_subject(view))
    explanation = f"{roc.meaning}\n{FIGURES[kind].explanation()}"
    return Chart(traces, *roc.axes, [Marker(*roc.point, colors.text)], caption, (0, top), explanation)


class ConfidencePanel(CurvePanel):
    title = later("Precision, recall and F1 against confidence")

    def job(self, view: View) -> Work[Chart]:
        return lambda progress: _confidence_chart(view)


def confidence_traces(sweep: Sweep, beta: float) -> list[Trace]:
    """Precision, recall and the F-score, against confidence."""
    at, colors = sweep.confidence, theme.colors()
    return [
        Trace(tr("precision"), at, sweep.precision, colors.warning, at, width=1),
        Trace(tr("recall"), at, sweep.recall, colors.good, at, width=1, dashed=True),
        Trace(f"F{beta:g}", at, sweep.f_score(beta), colors.accent, at),
    ]


def _confidence_chart(view: View) -> Chart:
    scores = view.scores
    traces = confidence_traces(scores.sweep(view.cls), scores.beta)
    f_score, caption = traces[-1], tr("Precision thin, recall dashed.")
    if len(f_score.x):
        best = int(f_score.y.argmax())
        caption = tr(
            "Best {name} {value} at {conf:.3f} · precision thin, recall dashed",
            name=f_score.name,
            value=format_value(f_score.y[best]),
            conf=np.floor(f_score.x[best] * 1000 + 1e-6) / 1000,  # rounded up, it would leave that box out
        )
    markers = [
        Marker(scores.threshold(view.cls), figure_or_nan(scores, "f_beta", view.cls), theme.colors().text)
    ]
    return Chart(traces, tr("Confidence"), f_score.name, markers, caption, explanation=_subject(view))


class IouPanel(CurvePanel):
    title = later("AP against IoU")

    def present(self, chart: Chart) -> None:
        self.plot.value_name = chart.x_title
        super().present(chart)

    def job(self, view: View) -> Work[Chart]:
        return lambda progress: _iou_chart(view)

    def pick(self, confidence: float) -> None:
        self.session.set(iou=round(confidence, 2))


def _iou_chart(view: View) -> Chart:
    scores, colors, ious = view.scores, theme.colors(), np.array(STANDARD_IOUS)
    trace = Trace(tr("AP"), ious, scores.ap_by_iou(view.cls), colors.accent, ious, filled=True)
    mean = format_value(scores.value("map50_95", view.cls))
    caption = tr("Its mean is mAP50-95: {value} ({protocol})", value=mean, protocol=scores.scored_by)
    marker = Marker(scores.iou, figure_or_nan(scores, "ap", view.cls), colors.text)
    return Chart(
        [trace], overlap_name(scores.shape), tr("AP"), [marker], caption, (0.5 if scores.iou >= 0.5 else 0, 1)
    )

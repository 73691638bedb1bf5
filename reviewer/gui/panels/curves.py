"""The curve panels. Each marks the operating point, and a click on a curve moves it there."""

import math

import numpy as np

from reviewer.core.i18n import later, tr
from reviewer.gui.panel import Panel
from reviewer.gui.platform.tasks import Work
from reviewer.gui.state.session import Session
from reviewer.gui.state.view import View
from reviewer.gui.widgets import theme
from reviewer.gui.widgets.basic import choice, tip
from reviewer.gui.widgets.plots import Chart, Marker, Plot, Trace
from reviewer.metrics import curves
from reviewer.metrics.glossary import FIGURES, formatted
from reviewer.metrics.scorer import STANDARD_IOUS


class CurvePanel(Panel):
    def __init__(self, session: Session, name: str) -> None:
        super().__init__(session)
        self.plot = Plot(name)
        self.body.addWidget(self.plot)
        self.plot.picked.connect(self.pick)

    def hint(self, view: View) -> str:
        if view.has_run and not view.predictions.scored:
            return tr("These predictions have no scores, so there are no curves.")
        if view.has_run and not view.scores.value("scored_labels", view.cls):
            return tr("There are no labels to find, so there are no curves.")
        return super().hint(view)

    def present(self, chart: Chart) -> None:
        self.plot.show_chart(chart)
        self.plot.readout.setToolTip(tip(f"{chart.caption}\n{chart.explanation}".strip()))

    def pick(self, confidence: float) -> None:
        """Round down, so that the box behind the point stays in."""
        self.session.set(conf=min(max(math.floor(confidence * 1000 + 1e-9) / 1000, 0), 1))


def _figure(view: View, name: str) -> float:
    value = view.scores.value(name, view.cls)
    return math.nan if value is None else value


def _subject(view: View) -> str:
    scores = view.scores
    name = tr("All classes pooled") if view.cls is None else scores.scorer.classes[view.cls]
    return tr("{subject} · {protocol}, IoU {iou:.2f}", subject=name, protocol=scores.protocol, iou=scores.iou)


class PrPanel(CurvePanel):
    def __init__(self, session: Session) -> None:
        super().__init__(session, tr("Precision against recall"))

    def job(self, view: View) -> Work[Chart]:
        return lambda progress: _pr_chart(view)


def _pr_chart(view: View) -> Chart:
    sweep, colors = view.scores.sweep(view.cls), theme.colors()
    even = sweep.break_even
    smoothed = np.append(0, sweep.recall), np.append(sweep.smoothed_precision[:1], sweep.smoothed_precision)
    traces = [
        Trace(tr("precision"), sweep.recall, sweep.precision, colors.muted, sweep.confidence, width=1),
        Trace(tr("smoothed"), smoothed[0][: len(smoothed[1])], smoothed[1], colors.accent, filled=True),
    ]
    markers = [
        Marker(even, even, colors.muted, "d"),
        Marker(_figure(view, "recall"), _figure(view, "precision"), colors.text),
    ]
    caption = tr(
        "◆ break-even {value} · {subject}", value=formatted("break_even", even), subject=_subject(view)
    )
    explanation = tr(
        "The thin line is the raw curve, the thick one its smoothed envelope. The dot is the operating point."
    )
    return Chart(traces, tr("Recall"), tr("Precision"), markers, caption, explanation=explanation)


ROC_KINDS = {"image_auc": later("Image ROC"), "froc_auc": later("FROC"), "box_auc": later("Box ROC")}
_ROC_MEANINGS = {
    "image_auc": later(
        "Images that hold the class and are found, against those that lack it and raise an alarm."
    ),
    "froc_auc": later("The share of labels found, against the FPs per image that it costs."),
    "box_auc": later("How well scores separate TPs from FPs."),
}


class RocPanel(CurvePanel):
    def __init__(self, session: Session) -> None:
        super().__init__(session, tr("ROC"))
        self.kind = choice(tr("Kind of ROC curve"), [tr(title) for title in ROC_KINDS.values()])
        self.plot.footer.addWidget(self.kind)
        self.kind.currentIndexChanged.connect(self.refresh)

    def job(self, view: View) -> Work[Chart]:
        kind = list(ROC_KINDS)[self.kind.currentIndex()]
        return lambda progress: _roc_chart(view, kind)


def _roc_chart(view: View, kind: str) -> Chart:
    scores, colors, lead, top = view.scores, theme.colors(), "", 1.0
    if kind == "image_auc" and math.isnan(_figure(view, "fpr")):
        kind, lead = "froc_auc", tr("No image lacks the class, so this is the FROC. ")
    if kind == "image_auc":
        curve, point = scores.presence.roc(view.cls), (_figure(view, "fpr"), _figure(view, "sensitivity"))
        titles = tr("Image FPR"), tr("Sensitivity")
    elif kind == "froc_auc":
        curve, titles = (
            curves.froc(scores.sweep(view.cls), scores.images),
            (tr("FPs per image"), tr("Recall")),
        )
        point = _figure(view, "fp") / max(scores.images, 1), _figure(view, "recall")
        needed = max(point[0] * 1.1, min(float(curve.x.max(initial=0)), 5))
        top = next((float(size) for size in (0.1, 0.5, 1, 2, 5, 10, 20, 50) if size >= needed), needed)
    else:
        sweep = scores.sweep(view.cls)
        curve, titles = curves.box_roc(sweep), (tr("Share of FPs kept"), tr("Share of TPs kept"))
        point = _figure(view, "fp") / sweep.fp.max(initial=1), _figure(view, "tp") / sweep.tp.max(initial=1)
    traces = [
        Trace(titles[1].lower(), curve.x, curve.y, colors.accent, curve.confidence, filled=True, top_x=top)
    ]
    if kind != "froc_auc":
        traces.append(Trace(tr("chance"), np.arange(2.0), np.arange(2.0), colors.faint, width=1, dashed=True))
    caption = lead + tr("AUC {value} · {subject}", value=formatted(kind, curve.area), subject=_subject(view))
    explanation = f"{tr(_ROC_MEANINGS[kind])}\n{FIGURES[kind].explanation()}"
    return Chart(traces, *titles, [Marker(*point, colors.text)], caption, (0, top), explanation)


class ConfidencePanel(CurvePanel):
    def __init__(self, session: Session) -> None:
        super().__init__(session, tr("Precision, recall and F1 against confidence"))

    def job(self, view: View) -> Work[Chart]:
        return lambda progress: _confidence_chart(view)


def _confidence_chart(view: View) -> Chart:
    scores, colors = view.scores, theme.colors()
    sweep, name = scores.sweep(view.cls), f"F{scores.beta:g}"
    at, f = sweep.confidence, sweep.f_score(scores.beta)
    traces = [
        Trace(tr("precision"), at, sweep.precision, colors.warning, at, width=1),
        Trace(tr("recall"), at, sweep.recall, colors.good, at, width=1, dashed=True),
        Trace(name, at, f, colors.accent, at),
    ]
    caption = tr("Precision thin, recall dashed.")
    if len(at):
        best = int(f.argmax())
        caption = tr(
            "Best {name} {value} at {conf:.3f} · precision thin, recall dashed",
            name=name,
            value=formatted("f1", f[best]),
            conf=np.floor(at[best] * 1000 + 1e-6) / 1000,  # rounded up, it would leave that box out
        )
    markers = [Marker(scores.conf, _figure(view, "f_beta"), colors.text)]
    return Chart(traces, tr("Confidence"), name, markers, caption, explanation=_subject(view))


class IouPanel(CurvePanel):
    def __init__(self, session: Session) -> None:
        super().__init__(session, tr("AP against IoU"))
        self.plot.value_name = tr("IoU")

    def job(self, view: View) -> Work[Chart]:
        return lambda progress: _iou_chart(view)

    def pick(self, confidence: float) -> None:
        self.session.set(iou=round(confidence, 2))


def _iou_chart(view: View) -> Chart:
    scores, colors, ious = view.scores, theme.colors(), np.array(STANDARD_IOUS)
    trace = Trace(tr("AP"), ious, scores.ap_by_iou(view.cls), colors.accent, ious, filled=True)
    mean = formatted("map50_95", _figure(view, "map50_95"))
    caption = tr("Its mean is mAP50-95: {value} ({protocol})", value=mean, protocol=scores.protocol)
    marker = Marker(scores.iou, _figure(view, "ap"), colors.text)
    return Chart([trace], tr("IoU"), tr("AP"), [marker], caption, (0.5 if scores.iou >= 0.5 else 0, 1))

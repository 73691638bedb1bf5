"""The threshold advisor's two plots."""

import numpy as np

from reviewer.analysis.advisor import Advice, Reliability
from reviewer.core.i18n import tr
from reviewer.gui.panels.curves import confidence_traces
from reviewer.gui.widgets import theme
from reviewer.gui.widgets.plots import Chart, Marker, Trace


def curves_chart(advice: Advice, cls: int | None, in_force: float) -> Chart:
    point, traces = advice.point(cls), confidence_traces(advice.scores.sweep(cls), advice.goal.beta)
    threshold = Trace("", np.full(2, in_force), np.array([0.0, 1.0]), theme.colors().faint, width=1)
    values = point.precision, point.recall, point.f_beta
    markers = [
        Marker(point.conf, value, trace.color)
        for value, trace in zip(values, traces, strict=True)
        if point.conf is not None and value is not None
    ]
    caption = tr("Thin: precision. Dashed: recall. Thick: {name}.", name=traces[-1].name)
    return Chart([*traces, threshold], tr("Confidence"), tr("Score"), markers, caption)


def reliability_chart(found: Reliability) -> Chart:
    colors, filled, ideal = theme.colors(), found.counts > 0, np.array([0.0, 1.0])
    x, y = found.confidence[filled], found.precision[filled]
    traces = [
        Trace("", ideal, ideal, colors.faint, width=1, dashed=True),
        Trace(tr("share of TP"), x, y, colors.accent, found.edges[:-1][filled]),
    ]
    markers = [Marker(*place, colors.accent) for place in zip(x.tolist(), y.tolist(), strict=True)]
    caption = tr("Too few predictions to judge the scores.")
    if found.error is not None:
        caption = tr("Scores are off by {gap:.1f} points on average.", gap=found.error * 100)
    return Chart(traces, tr("Confidence"), tr("Share of TP"), markers, caption)

"""A pyqtgraph plot of curves whose points can be read out and clicked."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QWidget

from reviewer.gui.widgets.basic import accessible, column

# isort: split
import pyqtgraph as pg  # after PySide6, so that it picks that binding

from reviewer.analysis.charts import thinned
from reviewer.core.arrays import Floats
from reviewer.core.i18n import tr
from reviewer.gui.widgets import theme
from reviewer.gui.widgets.basic import Line, row, text_height
from reviewer.gui.widgets.screenshots import PictureMenu

KEY_STEPS = 50
_STEPS: dict[int, int] = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}


@dataclass(frozen=True, eq=False)
class Trace:
    name: str
    x: Floats
    y: Floats
    color: str
    values: Floats | None = None
    """What lies behind each point, such as its confidence. It makes the curve readable and clickable."""
    width: float = 2.0
    dashed: bool = False
    filled: bool = False
    top_x: float = 1.0
    """The end of the x axis."""
    drawn: tuple[Floats, Floats] = field(init=False)
    """The points to draw. On a large run choosing them takes a while, so make traces on a worker."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "drawn", thinned(self.x, self.y, self.top_x))


@dataclass(frozen=True)
class Marker:
    x: float
    y: float
    color: str
    symbol: str = "o"
    text: str = ""
    text_y: float = 0.0


@dataclass(frozen=True)
class Chart:
    traces: list[Trace]
    x_title: str
    y_title: str
    markers: list[Marker]
    caption: str
    x_range: tuple[float, float] = (0, 1)
    explanation: str = ""
    y_range: tuple[float, float] = (0, 1)


class Plot(QWidget):
    """Built once; `show_chart` updates its data. Below it is `caption`, or the point under the mouse."""

    picked = Signal(float)
    """The user clicked a point with this value."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.value_name = tr("confidence")
        self.traces: Sequence[Trace] = ()
        self.markers: Sequence[Marker] = ()
        self.readout = Line()
        self.widget = accessible(pg.PlotWidget(parent=self, enableMenu=False), name)
        self.widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.widget.setMinimumSize(120, 70)
        self.item = self.widget.getPlotItem()
        self.item.hideButtons()
        self.item.setMouseEnabled(False, False)
        self.item.disableAutoRange()
        self.item.setContentsMargins(2, 6, 12, 0)
        self.item.showGrid(x=True, y=True, alpha=0.18)
        for side in ("left", "bottom"):
            self.item.getAxis(side).enableAutoSIPrefix(False)
            self.item.getAxis(side).setStyle(maxTickLevel=0)
        self.item.getAxis("bottom").setHeight(2 * text_height(self) + 4)
        self.item.getViewBox().sigResized.connect(self._fit_y)
        self._curves: list[pg.PlotCurveItem] = []
        self._dots, self._hover = pg.ScatterPlotItem(), pg.ScatterPlotItem(size=9, brush=None)
        for dots in (self._dots, self._hover):
            dots.setZValue(10)
            self.item.addItem(dots)
        self._axes: tuple[str, str, tuple[float, float], tuple[float, float], theme.Colors] | None = None
        self._caption, self._names = "", list[pg.TextItem]()
        self.footer = row(self.readout, margins=(8, 0, 6, 2), grow=self.readout)
        self.setLayout(column(self.widget, self.footer, spacing=0, grow=self.widget))
        self._pointed: tuple[float, float] | None = None
        """The x and the value of the point being read."""
        for part in (self.widget, self.widget.viewport()):
            part.installEventFilter(self)
        PictureMenu(self)

    def show_chart(self, chart: Chart) -> None:
        traces, markers, caption = chart.traces, chart.markers, chart.caption
        self._set_axes(chart.x_title, chart.y_title, chart.x_range, chart.y_range)
        self.traces, self.markers, self._caption = traces, markers, caption
        while len(self._curves) < len(traces):
            self._curves.append(pg.PlotCurveItem(antialias=True))
            self.item.addItem(self._curves[-1])
        for index, curve in enumerate(self._curves):
            curve.setVisible(index < len(traces))
        for curve, trace in zip(self._curves, traces, strict=False):
            fill = QColor(trace.color)
            fill.setAlpha(26)
            style = Qt.PenStyle.DashLine if trace.dashed else Qt.PenStyle.SolidLine
            pen = pg.mkPen(trace.color, width=trace.width * self.devicePixelRatioF(), style=style)
            curve.setData(*trace.drawn, pen=pen, brush=fill, fillLevel=0 if trace.filled else None)
        edge = pg.mkPen(theme.colors().panel, width=1.5)
        self._dots.setData(
            [
                {"pos": (m.x, m.y), "brush": QColor(m.color), "symbol": m.symbol, "pen": edge, "size": 11}
                for m in markers
                if np.isfinite([m.x, m.y]).all()
            ]
        )
        while self._names:
            self.item.removeItem(self._names.pop())
        for marker in (marker for marker in markers if marker.text):
            self._names.append(name := pg.TextItem(f" {marker.text}", theme.colors().text, anchor=(0, 0.5)))
            name.setPos(marker.x, marker.text_y)
            self.item.addItem(name)
        self.readout.set_text(caption)

    def eventFilter(self, watched: object, event: QEvent) -> bool:
        kind = event.type()
        if kind == QEvent.Type.KeyPress and isinstance(event, QKeyEvent):
            return self._press(event.key())
        if kind in (QEvent.Type.Leave, QEvent.Type.FocusOut):
            self._pointed = None
            self._hover.clear()
            self.readout.set_text(self._caption)
        elif (
            isinstance(event, QMouseEvent)
            and watched is not self.widget
            and kind in (QEvent.Type.MouseMove, QEvent.Type.MouseButtonPress)
        ):
            self._point_at(event.position(), bool(event.buttons() & Qt.MouseButton.LeftButton))
        return False

    def _point_at(self, position: QPointF, pressed: bool) -> None:
        box = self.item.getViewBox()
        point = box.mapSceneToView(self.widget.mapToScene(position.toPoint()))
        across, down = box.viewPixelSize()
        nearest = []
        for trace in self.traces:
            if trace.values is not None and len(trace.x):
                gaps = np.nan_to_num(
                    np.hypot((trace.x - point.x()) / across, (trace.y - point.y()) / down), nan=1e9
                )
                nearest.append((gaps.min(), trace, int(gaps.argmin())))
        if nearest:
            _, trace, index = min(nearest, key=lambda found: found[0])
            self._read(trace, index)
        if pressed and self._pointed:
            self.picked.emit(self._pointed[1])

    def _press(self, key: int) -> bool:
        """Left and Right walk along the last readable curve, from the last marker. Enter picks."""
        trace = next((t for t in reversed(self.traces) if t.values is not None and len(t.x)), None)
        if key in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self._pointed:
            self.picked.emit(self._pointed[1])
        elif trace and self._axes and (step := _STEPS.get(key)):
            here = self._pointed[0] if self._pointed else self.markers[-1].x if self.markers else 0.0
            ahead = np.nan_to_num((trace.x - np.nan_to_num(here)) * step, nan=-1)
            stride = np.ptp(self._axes[2]) / KEY_STEPS
            if (ahead > 0).any():
                self._read(trace, int(np.where(ahead > 0, np.abs(ahead - stride), np.inf).argmin()))
        else:
            return False
        return True

    def _read(self, trace: Trace, index: int) -> None:
        assert trace.values is not None
        assert self._axes
        x, y, value, name = float(trace.x[index]), trace.y[index], float(trace.values[index]), trace.name
        self._pointed = x, value
        self._hover.setData([x], [y], pen=pg.mkPen(theme.colors().text, width=1.5))
        across = {} if self._axes[0] == self.value_name else {self._axes[0].lower(): x}
        parts = {self.value_name: value, **across, name: y}
        self.readout.set_text("  ·  ".join(f"{title} {number:.3f}" for title, number in parts.items()))
        self.widget.setAccessibleDescription(self.readout.text)

    def _set_axes(
        self, x_title: str, y_title: str, x_range: tuple[float, float], y_range: tuple[float, float]
    ) -> None:
        colors = theme.colors()
        if self._axes == (x_title, y_title, x_range, y_range, colors):
            return
        self._axes = x_title, y_title, x_range, y_range, colors
        self.widget.setBackground(colors.panel)
        for side, title, span in (("bottom", x_title, x_range), ("left", y_title, y_range)):
            axis = self.item.getAxis(side)
            axis.setPen(colors.faint)
            axis.setTextPen(colors.muted)
            axis.setLabel(title, color=colors.muted)
            axis.setTicks(
                [[(tick, f"{round(tick, 3):g}") for tick in np.linspace(span[0], span[1], 6).tolist()]]
            )
        self.item.setXRange(*x_range, padding=0.025)
        self._fit_y()

    def _fit_y(self) -> None:
        """Leave half a line at each end, or pyqtgraph drops those two ticks' text."""
        line = self.fontMetrics().height() + 3
        self.item.setYRange(
            *(self._axes[3] if self._axes else (0, 1)),
            padding=line / 2 / max(self.item.getViewBox().height() - line, line),
        )

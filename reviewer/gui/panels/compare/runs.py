"""All the runs in one table, and the accuracy of the live ones against their time."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter

from reviewer.analysis import tables
from reviewer.analysis.charts import accuracy_by_time
from reviewer.core.i18n import tr
from reviewer.gui.widgets import theme
from reviewer.gui.widgets.columns import Column
from reviewer.gui.widgets.plots import Chart, Marker, Plot
from reviewer.gui.widgets.tables import Table


class AllRuns(QSplitter):
    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Vertical)
        self.table, self.plot = Table(tr("Runs")), Plot(tr("Accuracy against time"))
        self.setChildrenCollapsible(False)
        self.addWidget(self.table)
        self.addWidget(self.plot)
        self.setSizes([700, 1300])

    def show_runs(self, runs: tables.Table) -> None:
        settings = runs["settings"]
        spare = {"images": 4, "device": 3, "f1": 2, "map50": 1}
        columns = [Column.of(one, spare=spare.get(one.key, 0)) for one in runs.columns if one is not settings]
        self.table.show_items(
            len(runs), [*columns, Column.of(settings, tooltip=settings.text, longest="0" * 34)]
        )
        scatter = accuracy_by_time(runs)
        self.plot.setVisible(scatter is not None)
        if scatter:
            markers = [
                Marker(x, y, theme.colors().accent, text=name, text_y=at) for name, x, y, at in scatter.points
            ]
            self.plot.show_chart(
                Chart([], *scatter.axes, markers, scatter.meaning, scatter.x_range, y_range=scatter.y_range)
            )

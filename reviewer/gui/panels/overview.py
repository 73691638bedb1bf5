"""What the Thresholds and Compare tabs share: a conclusion, a table of the classes, and two plots."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter, QWidget

from reviewer.gui.panel import Panel
from reviewer.gui.state.session import Session
from reviewer.gui.state.view import View
from reviewer.gui.widgets.basic import column, label, row
from reviewer.gui.widgets.plots import Plot
from reviewer.gui.widgets.tables import Table


def class_of(item: int) -> int | None:
    """The table's item 0 is all classes, and item `c + 1` is class `c`."""
    return item - 1 if item else None


class OverviewPanel(Panel):
    """The plots are of the class that was last chosen, whether in the table or for the whole window."""

    def __init__(self, session: Session, table_name: str, plot_names: tuple[str, str]) -> None:
        super().__init__(session)
        self._chosen = self._followed = session.view.cls
        self.summary, self.remark = label(role="heading", wrap=True), label(role="muted", wrap=True)
        self.table, self.plots = Table(table_name), [Plot(name) for name in plot_names]
        beside, self.split = QSplitter(), QSplitter(Qt.Orientation.Vertical)
        for parent, children in ((beside, self.plots), (self.split, (self.table, beside))):
            parent.setChildrenCollapsible(False)
            for child in children:
                parent.addWidget(child)
            parent.setSizes([1000, 1000])
        self.table.chosen.connect(self._choose)

    def lay_out(self, *controls: QWidget | None, content: QWidget) -> None:
        texts = column(self.summary, self.remark, margins=(10, 2, 10, 6), spacing=2)
        self.set_body(row(*controls, margins=(10, 6, 8, 4)), texts, content, grow=content)

    def chosen_class(self, view: View) -> int | None:
        if view.cls != self._followed:
            self._chosen = self._followed = view.cls
        return self._chosen

    def select_class(self, cls: int | None) -> None:
        self.table.select_items([0 if cls is None else cls + 1], scroll=False)

    def set_confidence(self, conf: float) -> None:
        self.session.set(conf=min(max(conf, 0.0), 1.0))

    def _choose(self, items: list[int]) -> None:
        self._chosen = class_of(items[0]) if items else None
        self.refresh()

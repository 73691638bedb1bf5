"""Every figure, for the class in focus, for each split and overall."""

from reviewer.analysis.tables.figures import class_title, figure_table
from reviewer.core.i18n import tr
from reviewer.gui.panel import Panel
from reviewer.gui.platform.tasks import Work
from reviewer.gui.state.session import Session
from reviewer.gui.state.view import View
from reviewer.gui.widgets.columns import Column
from reviewer.gui.widgets.tables import Table
from reviewer.metrics.glossary import FIGURES

NAMES = list(FIGURES)
Cells = list[tuple[str, list[str]]]
"""The title of each column, and the text of each figure in it."""


class FiguresPanel(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.table = Table(tr("All figures"))
        self.set_body(self.table)
        self.table.pressed_cell.connect(self._show_examples)

    def job(self, view: View) -> Work[tuple[View, Cells]]:
        def compute(progress: object) -> tuple[View, Cells]:
            scores, cls = view.scores, view.cls
            columns = [(class_title(scores.scorer.classes, cls), scores, cls)]
            columns += [(name, each, cls) for name, each in scores.splits.items()]
            columns += [(tr("All classes"), scores, None)] * (cls is not None)
            return view, [
                (title[:16], [column.text(0) for column in figure_table([each], of, NAMES).columns])
                for title, each, of in columns
            ]

        return compute

    def present(self, result: tuple[View, Cells]) -> None:
        view, values = result
        scores, titles = view.scores, [tr(figure.title) for figure in FIGURES.values()]
        titles[NAMES.index("f_beta")] += f" (β = {scores.beta:g})"
        titles[NAMES.index("ap")] = tr("AP at {iou:.2f}", iou=scores.iou)

        def explanation(item: int) -> str:
            return FIGURES[NAMES[item]].explanation()

        columns = [
            Column(tr("Protocol: {name}", name=scores.protocol), titles.__getitem__, tooltip=explanation)
        ]
        for title, texts in values:
            columns.append(Column(title, texts.__getitem__, 8, tooltip=explanation))
        self.table.show_items(len(NAMES), columns)

    def _show_examples(self, item: int, column: int) -> None:
        if column:
            self.session.show_figure(NAMES[item])

"""Every figure, overall and for the class in focus, under the main ones of each split."""

from reviewer.analysis import tables
from reviewer.analysis.tables.figures import class_title, figure_table, split_table
from reviewer.analysis.terms import with_overlap
from reviewer.core.i18n import tr
from reviewer.gui.panel import Panel
from reviewer.gui.platform.tasks import Work
from reviewer.gui.state.session import Session
from reviewer.gui.state.view import View
from reviewer.gui.widgets.columns import Column
from reviewer.gui.widgets.tables import Table
from reviewer.metrics.glossary import FIGURES
from reviewer.metrics.scores import Scores

NAMES = list(FIGURES)
_BY_SPLIT = ("split", "map50", "map50_95", "precision", "recall", "fp", "fn")


class FiguresPanel(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.table = Table(tr("All figures"))
        self.splits = Table(tr("Splits"))
        self.set_body(self.splits, self.table, grow=self.table)
        self.table.pressed_cell.connect(self._show_examples)

    def job(self, view: View) -> Work[tuple[list[Column], tables.Table]]:
        return lambda progress: (_columns(view.scores, view.cls), split_table(view.scores, view.cls))

    def present(self, result: tuple[list[Column], tables.Table]) -> None:
        columns, splits = result
        self.splits.setVisible(bool(splits))
        self.splits.show_items(len(splits), [Column.of(splits[key]) for key in _BY_SPLIT])
        self.splits.setFixedHeight(self.splits.height_for(min(len(splits), 4)))
        self.table.show_items(len(NAMES), columns)

    def _show_examples(self, item: int, column: int) -> None:
        if column:
            self.session.show_figure(NAMES[item])


def _columns(scores: Scores, cls: int | None) -> list[Column]:
    titles = [with_overlap(tr(figure.title), scores.shape) for figure in FIGURES.values()]
    titles[NAMES.index("f_beta")] += f" (β = {scores.beta:g})"
    titles[NAMES.index("ap")] = tr("AP at {iou:.2f}", iou=scores.iou)

    def explanation(item: int) -> str:
        return with_overlap(FIGURES[NAMES[item]].explanation(), scores.shape)

    def values(title: str, of: Scores, cls: int | None) -> Column:
        texts = [column.text(0) for column in figure_table([of], cls, NAMES).columns]
        return Column(title[:16], texts.__getitem__, 8, tooltip=explanation)

    return [
        Column(tr("Protocol: {name}", name=scores.scored_by), titles.__getitem__, tooltip=explanation),
        values(class_title(scores.scorer.classes, cls), scores, cls),
        *([] if cls is None else [values(tr("All classes"), scores, None)]),
    ]

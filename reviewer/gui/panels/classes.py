"""The per-class table. Picking a class focuses every panel on it."""

import numpy as np

from reviewer.core.i18n import tr
from reviewer.gui.panel import Panel
from reviewer.gui.state.session import Session
from reviewer.gui.state.view import View
from reviewer.gui.widgets import theme
from reviewer.gui.widgets.keyboard import TAKES_LETTERS
from reviewer.gui.widgets.tables import Column, Table, longest
from reviewer.metrics.glossary import FIGURES, formatted
from reviewer.metrics.match import Status

COLUMNS = ("ap", "map50_95", "precision", "recall", "tp", "fp", "fn")
_SPARE = {"tp": 4, "precision": 3, "recall": 2, "map50_95": 1}
_STATUSES = {"tp": Status.TP, "fp": Status.FP, "fn": Status.FN}


class ClassesPanel(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.table = Table(tr("Classes"))
        self.table.setProperty(TAKES_LETTERS, True)
        self.body.addWidget(self.table)
        self._just_focused = False
        self.table.chosen.connect(self._focus)
        self.table.pressed_cell.connect(self._press)

    def hint(self, view: View) -> str:
        return "" if view.scores.scorer.classes else tr("No classes yet. Press W to draw the first label.")

    def present(self, view: View) -> None:
        scores, names = view.scores, view.scores.scorer.classes
        titles = {
            "ap": tr("AP"),
            "map50_95": "50-95",
            "precision": tr("P"),
            "recall": tr("R"),
            "labels": tr("Labels"),
        }

        def figure(name: str) -> Column:
            values = scores.column(name)
            color = theme.status_color(_STATUSES[name]) if name in _STATUSES else None
            heading = tr(
                "{figure} ({protocol}, IoU {iou:.2f})",
                figure=tr(FIGURES[name].title),
                protocol=scores.protocol,
                iou=scores.iou,
            )
            return Column(
                titles.get(name, tr(FIGURES[name].title)),
                lambda cls: formatted(name, values[cls]),
                max(len(str(values[:-1].max(initial=0))), 2) if FIGURES[name].is_count else 3.8,
                keys=values,
                color=lambda _: color,
                bar=(lambda cls: float(values[cls])) if name == "ap" else None,
                help=f"{heading}\n{FIGURES[name].explanation()}",
                spare=_SPARE.get(name, 0),
            )

        keys = [name.casefold() for name in names]
        name = Column(tr("Class"), names.__getitem__, keys=keys, longest=longest(names))
        used = np.flatnonzero((scores.column("labels") + scores.column("predictions"))[:-1])
        self.table.show_items(used, [name, *map(figure, COLUMNS if view.has_run else ("labels",))])
        self.table.select_items(
            [] if view.cls is None else [view.cls], scroll=self.table.selected_items() != [view.cls]
        )

    def _focus(self, classes: list[int]) -> None:
        if not self.session.review.protocol.class_blind:
            self._just_focused = True
            self.session.set(cls=classes[0] if classes else None)

    def _press(self, cls: int, column: int) -> None:
        """A count leads to its examples. Clicking the class in focus again returns to all classes."""
        name = COLUMNS[column - 1] if column and self.session.view.has_run else ""
        if name in _STATUSES:
            self.session.show_figure(name)
        elif not self._just_focused:
            self.session.set(cls=None)
        self._just_focused = False

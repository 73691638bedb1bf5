"""The per-class table. Picking a class focuses every panel on it."""

import numpy as np

from reviewer.analysis import tables
from reviewer.analysis.tables.figures import class_table
from reviewer.analysis.terms import overlap_name
from reviewer.core.i18n import tr
from reviewer.gui.panel import Panel
from reviewer.gui.panels.keypoints import KeypointTable
from reviewer.gui.platform.tasks import Work
from reviewer.gui.state.session import Session
from reviewer.gui.state.view import View
from reviewer.gui.widgets import theme
from reviewer.gui.widgets.columns import Column
from reviewer.gui.widgets.keyboard import TAKES_LETTERS
from reviewer.gui.widgets.tables import Table
from reviewer.metrics.keypoint_errors import KeypointFigures
from reviewer.metrics.match import Status

COLUMNS = ("ap", "map50_95", "precision", "recall", "tp", "fp", "fn")
_SPARE = {"tp": 4, "precision": 3, "recall": 2, "map50_95": 1}
_STATUSES = {"tp": Status.TP, "fp": Status.FP, "fn": Status.FN}
_UNLIMITED = (1 << 24) - 1
"""Qt's largest widget."""
Shown = tuple[View, list[KeypointFigures]]


class ClassesPanel(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.table = Table(tr("Classes"))
        self.table.setProperty(TAKES_LETTERS, True)
        self.keypoints = KeypointTable(session)
        self.set_body(self.table, self.keypoints)
        self._just_focused = False
        self.table.chosen.connect(self._focus)
        self.table.pressed_cell.connect(self._press)

    def hint(self, view: View) -> str:
        return "" if view.scores.scorer.classes else tr("No classes yet. Press W to draw the first label.")

    def job(self, view: View) -> Work[Shown] | None:
        posed = view.scores.shape == "keypoints"
        return (lambda _: (view, view.scores.keypoints(view.cls))) if posed else None

    def present(self, result: View | Shown) -> None:
        view, points = (result, []) if isinstance(result, View) else result
        scores, names = view.scores, view.scores.scorer.classes
        table = class_table(scores, range(len(names)), COLUMNS if view.has_run else ("labels",))
        setting = {"protocol": scores.scored_by, "overlap": overlap_name(scores.shape), "iou": scores.iou}

        def figure(data: tables.Column) -> Column:
            color = theme.status_color(_STATUSES[data.key]) if data.key in _STATUSES else None
            bar = (lambda cls: float(data.values[cls])) if data.key == "ap" else None
            tip = (
                tr("{figure} ({protocol}, {overlap} {iou:.2f})", figure=data.title, **setting)
                + f"\n{data.tip}"
            )
            return Column.of(data, color=lambda _: color, bar=bar, help=tip, spare=_SPARE.get(data.key, 0))

        used = np.array(view.used_classes, np.int64)
        self.table.show_items(used, [Column.of(table["name"]), *map(figure, table.columns[1:])])
        self.keypoints.show_points(points)
        self.table.setMaximumHeight(self.table.height_for(min(len(used), 2)) if points else _UNLIMITED)
        self.table.select_items(
            [] if view.cls is None else [view.cls], scroll=self.table.selected_items() != [view.cls]
        )

    def _focus(self, classes: list[int]) -> None:
        if not self.session.review.protocol.class_blind:
            self._just_focused = True
            self.session.set(cls=classes[0] if classes else None)

    def _press(self, cls: int, column: int) -> None:
        """A count leads to its examples. Clicking the class in focus again returns to all classes."""
        if (name := self.table.key(column)) in _STATUSES:
            self.session.show_figure(name)
        elif not self._just_focused:
            self.session.set(cls=None)
        self._just_focused = False

"""The table of which keypoints fail most. A row leads to the poses that misplace its point."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from reviewer.analysis.examples import Examples, status_examples
from reviewer.analysis.tables.keypoints import keypoint_table
from reviewer.core.i18n import tr
from reviewer.gui.state.session import Session
from reviewer.gui.state.view import View
from reviewer.gui.widgets.columns import Column
from reviewer.gui.widgets.tables import Table
from reviewer.metrics.keypoint_errors import MISPLACED, KeypointFigures
from reviewer.metrics.match import Status
from reviewer.metrics.overlap.keypoints import KeypointOverlap, keypoints_of

_SPARE = {"labelled": 2, "distance": 1}


class KeypointTable(Table):
    """It takes no room while it has no rows."""

    def __init__(self, session: Session) -> None:
        super().__init__(tr("Keypoints of the TPs, worst first"))
        self._session = session
        self._points: Sequence[KeypointFigures] = ()
        self.pressed_cell.connect(self._show_examples)
        self.hide()

    def show_points(self, points: Sequence[KeypointFigures]) -> None:
        self._points = points
        self.setVisible(bool(points))
        if points:
            columns = keypoint_table(points).columns
            self.show_items(len(points), [Column.of(data, spare=_SPARE.get(data.key, 0)) for data in columns])

    def _show_examples(self, item: int) -> None:
        point = self._points[item]
        self._session.show_examples(tr("Misplaced: {name}", name=point.name), partial(_misplacing, point))


def _misplacing(point: KeypointFigures, view: View) -> Examples:
    """The TPs that misplace one keypoint."""
    scorer, found = view.scores.scorer, status_examples(view.scores, Status.TP, view.cls)
    wrong = np.zeros(len(found), bool)
    if isinstance(scorer.overlap, KeypointOverlap):
        poses = scorer.overlap.compare(scorer.predictions, found.prediction, scorer.labels, found.label)
        pairs, labels = np.arange(len(found)), keypoints_of(scorer.labels, found.label)
        misplaced = (poses.similarities(pairs, pairs)[0] < MISPLACED) & poses.labelled
        for number, skeleton in enumerate(labels.skeletons if len(found) else ()):
            if skeleton.name == point.skeleton and point.name in skeleton.names:
                wrong |= (labels.skeleton == number) & misplaced[:, skeleton.names.index(point.name)]
    return found.take(wrong)

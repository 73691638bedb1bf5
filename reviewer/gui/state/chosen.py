"""The selection as the commands see it, whether it was made on the photo or in the gallery."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from reviewer.analysis.examples import Examples
from reviewer.analysis.explain import Explanation, explain
from reviewer.analysis.fixes import fix_title
from reviewer.core.arrays import Ints, ranges, take_or
from reviewer.core.lazy import lazy
from reviewer.core.tables import Labels
from reviewer.gui.state.view import View
from reviewer.metrics.match import Status

if TYPE_CHECKING:
    from reviewer.analysis.suspects import Suspects


@dataclass(frozen=True, eq=False)
class Chosen:
    """The selected objects. Rows are those of `view`, which may be a moment behind the review."""

    view: View
    examples: Examples
    """An entry for each object. A TP has both rows, as has a tile of an FP and an FN."""
    suspects: "Suspects | None" = None
    """The same objects, where they are shown as suspects. Another run's may have no entry in `examples`."""
    dismissed: bool = False
    """Those suspects are dismissed ones."""
    in_sight: bool = True
    """Whether they were all on screen as they were selected."""
    photos: Ints | None = None
    """The selected images, where the tiles are whole photos and no object is selected."""

    @staticmethod
    def nothing(view: View) -> "Chosen":
        return Chosen(view, Examples.of_labels(np.zeros(0, np.int64)))

    def __len__(self) -> int:
        return len(self.examples if self.suspects is None else self.suspects)

    @lazy
    def images(self) -> Ints:
        """Those that the objects are in, each once."""
        if self.photos is not None:
            return self.photos
        return np.unique(self.suspects.image if self.suspects else self.examples.images(self.view.scores))

    @lazy
    def label_ids(self) -> Ints:
        rows = self.examples.label
        return np.unique(self.view.labels.ids[rows[rows >= 0]])

    @lazy
    def why(self) -> Explanation | None:
        """Of a single object."""
        if not len(self) == len(self.examples) == 1 or not self.view.has_run:
            return None
        return explain(self.view.scores, label=self.examples.label[0], prediction=self.examples.prediction[0])

    @lazy
    def predictions(self) -> Ints:
        """Their rows. A single label brings the prediction that explains its status."""
        rows = np.array([self.why.prediction]) if self.why else self.examples.prediction
        return rows[rows >= 0]

    @lazy
    def judged(self) -> Examples:
        """The boxes that a verdict or a tag goes to: the label of a TP, and both an FP and its FN."""
        label, prediction = self.examples.label, self.examples.prediction
        alone = (prediction >= 0) & (self._label_status != Status.TP.value)
        return Examples.joined(
            Examples.of_labels(label[label >= 0]), Examples.of_predictions(prediction[alone])
        )

    @lazy
    def fixable(self) -> bool:
        """Whether the model has a fix for a single object; of several, whether any is an error."""
        if self.why:
            return bool(fix_title(self.view.scores, self.why))
        return self.view.has_run and bool(np.isin(self._label_status, (-1, Status.FN.value)).any())

    @lazy
    def fixes(self) -> tuple[bool, bool]:
        """Whether any of the suspects has a first fix, and a second."""
        found = self.suspects
        if found is None:
            return False, False
        if len(found) == 1:
            return bool((one := found[0]).changes), bool(one.alternatives)
        return True, bool((found.rival >= 0).any())

    def outdated(self, labels: Labels) -> bool:
        """Whether their images have been edited since `view`. A fix made twice would add its label twice."""
        old = self.view.labels
        if labels is old:
            return False
        starts = ((table.starts[self.images], table.starts[self.images + 1]) for table in (old, labels))
        was, now = (ranges(start, stop - start) for start, stop in starts)
        return not all(
            np.array_equal(a[was], b[now]) for a, b in ((old.cls, labels.cls), (old.xywh, labels.xywh))
        )

    @lazy
    def _label_status(self) -> Ints:
        return take_or(self.view.scores.label_status, self.examples.label, -1)

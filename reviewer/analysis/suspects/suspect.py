"""One suspect, and the words for each kind."""

from dataclasses import dataclass
from typing import Any

from reviewer.analysis.suspects.candidates import Kind
from reviewer.core.geometry import Box
from reviewer.core.i18n import later, tr
from reviewer.core.shapes import Shape
from reviewer.core.tables import Label

TITLES = {
    Kind.MISSING: later("Missing"),
    Kind.WRONG_CLASS: later("Wrong class"),
    Kind.BADLY_PLACED: later("Badly placed"),
    Kind.SPURIOUS: later("Spurious"),
    Kind.REPEATED: later("Repeated"),
}
_ACTIONS = dict(zip(Kind, ("add", "change_class", "move", "remove", "remove"), strict=True))
SUGGESTIONS = {
    Kind.MISSING: later("Add a label: {name}"),
    Kind.WRONG_CLASS: later("Change the class to {other}"),
    Kind.BADLY_PLACED: later("Move the label to the predicted {shape}"),
    Kind.SPURIOUS: later("Remove the label"),
    Kind.REPEATED: later("Remove the repeated label"),
}
REASONS = {
    Kind.MISSING: later("The model sees {name} here, and there is no label."),
    Kind.WRONG_CLASS: later("Labelled {name}, but the model sees {other} here."),
    Kind.BADLY_PLACED: later(
        "The model draws this {name} differently: the two {shapes} have an {overlap} of {iou:.2f}."
    ),
    Kind.SPURIOUS: later("The model sees nothing here, though it seldom overlooks {name} at this size."),
    Kind.REPEATED: later("This {name} lies on another label of {other}, with an {overlap} of {iou:.2f}."),
}
LOOKS_ALIKE = later("Labelled {name}, but it looks like the labels of {other}.")


@dataclass(frozen=True)
class Suspect:
    """One row of `Suspects`."""

    kind: Kind
    score: float
    image: int
    image_name: str
    box: Box
    """The suspect label's, or where the missing one would be."""
    class_name: str
    suggestion: str
    reason: str
    before: Label | None
    after: Label | None
    """What the label should be. An added one has the id -1."""
    after_class_name: str | None
    by_hand: bool = False
    """The label's box follows its shape, and the model gives only a box. So there are no `changes`."""
    alternatives: tuple["Suspect", ...] = ()
    """The other sensible fixes, which are less likely. Each has this one's score and reason."""
    unlabelled_share: float | None = None
    """For a missing label of a class that is widely unlabelled, the share of that class."""

    @property
    def title(self) -> str:
        return tr(TITLES[self.kind])

    @property
    def changes(self) -> list[tuple[Label | None, Label | None]]:
        """The fix, for `Review.apply`."""
        return [] if self.by_hand else [(self.before, self.after)]

    def as_dict(self) -> dict[str, Any]:
        """One entry of `reviewer suspects --json`."""
        entry = {
            "image": self.image_name,
            "kind": self.kind.key,
            "score": self.score,
            "box": list(self.box),
            "class": self.class_name,
            "suggestion": {
                "action": _ACTIONS[self.kind],
                "class": self.after_class_name,
                "box": list(self.after.box) if self.after else None,
                **({"shape": shape_entry(self.after.shape)} if self.after and self.after.shape else {}),
                "reason": self.reason,
            },
        }
        if self.alternatives:
            entry["alternatives"] = [other.as_dict() for other in self.alternatives]
        if self.unlabelled_share:
            entry["unlabelled_share"] = self.unlabelled_share
        return entry


def shape_entry(shape: Shape | None) -> dict[str, Any] | None:
    """For JSON: those of a shape's fields that it has."""
    if shape is None:
        return None
    return {key: value for key, value in vars(shape).items() if value != getattr(Shape, key)}

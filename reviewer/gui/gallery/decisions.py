"""What the keys do to the selected tiles, and to suspects wherever they are shown."""

from dataclasses import replace

from PySide6.QtWidgets import QWidget

from reviewer.analysis.suspects import Kind, Suspects
from reviewer.core.arrays import Bools
from reviewer.core.i18n import later, tr
from reviewer.core.tables import Label
from reviewer.gui.gallery.listing import Listing
from reviewer.gui.state import editing
from reviewer.gui.state.session import Session
from reviewer.gui.widgets import prompts

FIX_KEY, DISMISS_KEY = "Y", "K"
DISMISS_TIP = later("Keep the labels as they are, and do not raise this again")


def dismiss_title(back: bool) -> str:
    return tr("Bring back ({key})", key=DISMISS_KEY) if back else tr("Dismiss ({key})", key=DISMISS_KEY)


def edit_labels(parent: QWidget, session: Session, listing: Listing, chosen: Bools, cls: int | None) -> None:
    """Give the tiles' labels a class or, with None, delete them. A tile of a prediction has no label."""
    rows = listing.subjects.label[chosen]
    labels = [listing.view.labels.record(row) for row in dict.fromkeys(rows[rows >= 0].tolist())]
    changes: list[tuple[Label, Label | None]]
    if not labels:
        session.said.emit(tr("Only labels can be edited; this box is the model's."))
        return
    if cls is None:
        title, changes = tr("Delete"), [(label, None) for label in labels]
        question = tr("Delete {count} labels?", count=len(labels))
    else:
        title, changes = tr("Change the class"), [(label, replace(label, cls=cls)) for label in labels]
        question = tr("Change {count} labels to {name}?", count=len(labels), name=session.review.classes[cls])
    if (len(labels) == 1 or _agreed(parent, question)) and editing.apply(session, changes, title):
        session.said.emit(tr("Done: {fix}. Ctrl+Z takes it back.", fix=title))


def fix_suspects(parent: QWidget, session: Session, suspects: Suspects) -> bool:
    """As one undo step. Repeated labels are found without a model, so theirs is no fix from it."""
    changes = [change for suspect in suspects for change in suspect.changes]
    if not changes:
        session.said.emit(tr("This label's box follows its shape, so a box cannot fix it. Edit the shape."))
        return False
    question = tr("Apply {count} suggested fixes?", count=len(changes))
    if left := len(suspects) - len(changes):
        question += "\n\n" + tr("Left out, since their shapes must be edited by hand: {count}.", count=left)
    if len(suspects) > 1 and not _agreed(parent, question):
        return False
    title = suspects[0].suggestion if len(suspects) == 1 else tr("Fix suspect labels")
    if done := editing.apply(
        session, changes, title, from_model=bool((suspects.kind != Kind.REPEATED).any())
    ):
        session.said.emit(tr("Done: {fix}. Ctrl+Z takes it back.", fix=title))
    return done


def dismiss_suspects(session: Session, suspects: Suspects, value: bool) -> bool:
    """Set them aside, or bring them back."""
    review, targets = session.review, map(suspects.target, range(len(suspects)))
    return session.attempt(
        lambda: [review.dismiss(*target[:3], value, shape=target[3]) for target in targets], labels=False
    )


def _agreed(parent: QWidget, question: str) -> bool:
    return prompts.ask(parent, question, [tr("Apply")]) is not None

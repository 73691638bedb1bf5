"""What loading assumed, skipped or doubts. A note about some images leads to them."""

from PySide6.QtWidgets import QListWidgetItem

from reviewer.core.i18n import tr
from reviewer.core.notes import Note, by_urgency
from reviewer.core.runs import attributed
from reviewer.gui.panel import Panel
from reviewer.gui.state.session import Session
from reviewer.gui.state.view import View
from reviewer.gui.widgets import theme
from reviewer.gui.widgets.basic import SentenceList, label


class NotesPanel(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.list = SentenceList(tr("Notes"), self._list_images)
        self.list.setSpacing(4)
        self.list.setVerticalScrollMode(SentenceList.ScrollMode.ScrollPerPixel)
        self.list.setResizeMode(SentenceList.ResizeMode.Adjust)
        text = tr(
            "As of loading; F5 reads the files again. To change an assumption, use File › Change inputs "
            "and assumptions."
        )
        advice = label(text, "muted", wrap=True)
        advice.setMargin(6)
        self.set_body(self.list, advice)
        self._shown: tuple[list[Note], theme.Colors] | None = None

    def hint(self, view: View) -> str:
        return "" if self.session.review.notes else tr("Everything loaded as written.")

    def present(self, view: View) -> None:
        review, colors = self.session.review, theme.colors()
        notes = by_urgency(attributed(review.notes, review.runs, [run.name for run in review.runs]))
        if self._shown != (notes, colors):
            self._shown = notes, colors
            self.list.clear()
            for note in notes:
                icon = theme.note_icon(note.level)
                text = tr("{note}\nClick to list these images.", note=note.text) if note.images else note.text
                self.list.addItem(QListWidgetItem(icon, text))

    def _list_images(self, item: QListWidgetItem) -> None:
        if self._shown and (images := self._shown[0][self.list.row(item)].images):
            self.session.set(only=images, cls=None, name="", show="all")
            self.session.revealed.emit(False)
            self.session.said.emit(tr("Listing only this note's images. A and D move through them."))

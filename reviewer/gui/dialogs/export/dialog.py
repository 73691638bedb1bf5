"""The Export dialog: reports, pictures, labels, predictions and the review file."""

from pathlib import Path

from PySide6.QtCore import QSize, Qt, QUrl
from PySide6.QtGui import QColor, QDesktopServices
from PySide6.QtWidgets import QDialog, QListWidget, QListWidgetItem, QWidget

from reviewer.core.errors import Cancelled, InputError
from reviewer.core.i18n import tr
from reviewer.gui.dialogs.export.choices import GROUPS, Choice
from reviewer.gui.dialogs.export.form import ExportForm
from reviewer.gui.platform.tasks import wait_for
from reviewer.gui.state.session import Session
from reviewer.gui.widgets import prompts, theme
from reviewer.gui.widgets.basic import ButtonBox, accessible, column, label, row, tip


class ExportDialog(QDialog):
    """It does the export itself, and is accepted once that is done, unless there are warnings to read."""

    def __init__(self, parent: QWidget | None, session: Session) -> None:
        super().__init__(parent, modal=True)
        self._session = session
        self._choices: dict[int, Choice] = {}
        self.kinds = accessible(QListWidget(), tr("What to export"))
        self._list_choices()
        first = min(self._choices)
        self.form = ExportForm(session, self._choices[first])
        self.status = label(wrap=True, selectable=True)
        self.buttons = ButtonBox(self, tr("Export"), tr("Close"))
        self.setWindowTitle(tr("Export"))
        self._lay_out()
        self.kinds.setCurrentRow(first)
        self.kinds.currentRowChanged.connect(self._choose)

    def _list_choices(self) -> None:
        height = self.fontMetrics().height() + 12
        for group, choices in GROUPS.items():
            heading, font = QListWidgetItem(tr(group), self.kinds), self.font()
            font.setBold(True)
            heading.setFont(font)
            heading.setFlags(Qt.ItemFlag.NoItemFlags)
            heading.setForeground(QColor(theme.colors().muted))
            for choice in choices:
                item = QListWidgetItem(theme.icon(choice.icon), tr(choice.title), self.kinds)
                if choice.needs_run and not self._session.review.runs:
                    item.setFlags(Qt.ItemFlag.NoItemFlags)
                    item.setToolTip(tip(tr("This needs predictions. Open some, or run a model.")))
                else:
                    self._choices[self.kinds.row(item)] = choice
        width = self.kinds.sizeHintForColumn(0) + 36
        for index in range(self.kinds.count()):
            self.kinds.item(index).setSizeHint(QSize(0, height))
        self.kinds.setFixedWidth(width)
        self.kinds.setMinimumHeight(height * self.kinds.count() + 12)

    def _lay_out(self) -> None:
        self.kinds.setIconSize(QSize(18, 18))
        self.kinds.setStyleSheet(
            "QListWidget { padding: 4px; border-radius: 6px; } ::item { padding-left: 6px; }"
        )
        right = column(self.form, None, self.status, self.buttons, spacing=8)
        self.setLayout(row(self.kinds, right, margins=(14, 14, 18, 14), spacing=18, grow=right))
        self.buttons.ok.setDefault(True)  # only now does it belong to the dialog
        self.resize(780, 430)

    def _choose(self, index: int) -> None:
        if index in self._choices:
            self.form.show_choice(self._choices[index])
            self._say("")

    def accept(self) -> None:
        """Do the export."""
        try:
            path = self.form.path()
            job = self.form.format.prepare(self.form.request(), path)
            question = tr("{name} already exists. Replace it?", name=path.name)
            if path.is_file() and prompts.ask(self, question, [tr("Replace")]) is None:
                return
            notes = wait_for(self, tr("Writing {name}…", name=path.name), job) or ()
        except Cancelled:
            self._say(tr("Cancelled. Nothing was written."))
        except (InputError, OSError) as error:
            self._say(str(error), warning=True)
        else:
            self._succeed(path, [note.text for note in notes if note.level == "warning"])

    def _succeed(self, path: Path, warnings: list[str]) -> None:
        self.form.remember(path)
        done = tr("Exported {path}", path=path)
        self._say("\n".join([done, *warnings]), warning=bool(warnings))
        self._session.said.emit(done)
        if self.form.open_result.isChecked():
            shown = path if self.form.choice.opens or path.is_dir() else path.parent
            QDesktopServices.openUrl(QUrl.fromLocalFile(shown))
        if not warnings:
            super().accept()

    def _say(self, text: str, *, warning: bool = False) -> None:
        self.status.setText(text)
        self.status.setStyleSheet(f"color: {theme.colors().warning if warning else theme.colors().muted}")

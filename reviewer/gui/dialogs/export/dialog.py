"""The Export dialog: reports, pictures, labels, predictions and the review file."""

import threading
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt, QUrl
from PySide6.QtGui import QColor, QDesktopServices
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QHBoxLayout,
    QListWidget,
    QListWidgetItem,
    QProgressBar,
    QVBoxLayout,
    QWidget,
)

from reviewer.core.errors import Cancelled, InputError
from reviewer.core.i18n import tr
from reviewer.core.notes import Note
from reviewer.core.progress import Progress
from reviewer.gui.dialogs.export.choices import GROUPS, Choice
from reviewer.gui.dialogs.export.form import ExportForm
from reviewer.gui.platform.tasks import Task
from reviewer.gui.state.session import Session
from reviewer.gui.widgets import prompts, theme
from reviewer.gui.widgets.basic import label, tip
from reviewer.report.exports import Job

Outcome = list[Note] | Exception


class ExportDialog(QDialog):
    """It does the export itself, and is accepted once that is done, unless there are warnings to read."""

    def __init__(self, parent: QWidget | None, session: Session) -> None:
        super().__init__(parent)
        self._session, self._task = session, Task(self)
        self._stop: threading.Event | None = None
        self._choices: dict[int, Choice] = {}
        self.kinds = QListWidget()
        self._list_choices()
        first = min(self._choices)
        self.form = ExportForm(session, self._choices[first])
        self.status, self.bar = label(wrap=True), QProgressBar()
        self._buttons = QDialogButtonBox()
        self.export_button = self._buttons.addButton(tr("Export"), QDialogButtonBox.ButtonRole.AcceptRole)
        self.cancel_button = self._buttons.addButton(tr("Close"), QDialogButtonBox.ButtonRole.RejectRole)
        self.setModal(True)
        self.setWindowTitle(tr("Export"))
        self._lay_out()
        self.kinds.setCurrentRow(first)
        self.kinds.currentRowChanged.connect(self._choose)
        self._buttons.accepted.connect(self._export)
        self._buttons.rejected.connect(self.reject)
        self._task.progressed.connect(self._advance)

    @property
    def busy(self) -> bool:
        return self._stop is not None

    def reject(self) -> None:
        """During an export this only stops it. The dialog stays until its files are cleared away."""
        if self._stop:
            self._stop.set()
            self._say(tr("Stopping…"))
        else:
            super().reject()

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
        for row in range(self.kinds.count()):
            self.kinds.item(row).setSizeHint(QSize(0, height))
        self.kinds.setFixedWidth(width)
        self.kinds.setMinimumHeight(height * self.kinds.count() + 12)

    def _lay_out(self) -> None:
        self.kinds.setAccessibleName(tr("What to export"))
        self.kinds.setIconSize(QSize(18, 18))
        self.kinds.setStyleSheet(
            "QListWidget { padding: 4px; border-radius: 6px; } ::item { padding-left: 6px; }"
        )
        self.status.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.bar.hide()
        right = QVBoxLayout()
        right.addWidget(self.form)
        right.addStretch()
        for widget in (self.status, self.bar, self._buttons):
            right.addWidget(widget)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(14, 14, 18, 14)
        layout.setSpacing(18)
        right.setSpacing(8)
        layout.addWidget(self.kinds)
        layout.addLayout(right, 1)
        self.export_button.setDefault(True)  # only now does it belong to the dialog
        self.resize(780, 430)

    def _choose(self, row: int) -> None:
        if row in self._choices:
            self.form.show_choice(self._choices[row])
            self._say("")

    def _export(self) -> None:
        try:
            path = self.form.path()
            job = self.form.format.prepare(self.form.request(), path)
            exists = path.is_file()
        except (InputError, OSError) as error:
            self._say(str(error), warning=True)
            return
        question = tr("{name} already exists. Replace it?", name=path.name)
        if exists and prompts.ask(self, question, [tr("Replace")]) is None:
            return
        stop = threading.Event()
        self._set_busy(stop)
        self._say(tr("Writing {name}…", name=path.name))
        self._task.start(partial(_attempt, job, stop), partial(self._finish, path))

    def _set_busy(self, stop: threading.Event | None) -> None:
        self._stop = stop
        for widget in (self.kinds, self.form, self.export_button):
            widget.setEnabled(stop is None)
        self.cancel_button.setText(tr("Close") if stop is None else tr("Cancel"))
        self.bar.setRange(0, 0)
        self.bar.setVisible(stop is not None)

    def _advance(self, done: int, total: int) -> None:
        self.bar.setMaximum(total if done else 0)
        self.bar.setValue(done)

    def _finish(self, path: Path, outcome: Outcome) -> None:
        self._set_busy(None)
        if isinstance(outcome, Cancelled):
            self._say(tr("Cancelled. Nothing was written."))
        elif isinstance(outcome, Exception):
            self._say(str(outcome), warning=True)
            if not isinstance(outcome, InputError | OSError):
                raise outcome
        else:
            self._succeed(path, [note.text for note in outcome if note.level == "warning"])

    def _succeed(self, path: Path, warnings: list[str]) -> None:
        self.form.remember(path)
        done = tr("Exported {path}", path=path)
        self._say("\n".join([done, *warnings]), warning=bool(warnings))
        self._session.said.emit(done)
        if self.form.open_result.isChecked():
            shown = path if self.form.choice.opens or path.is_dir() else path.parent
            QDesktopServices.openUrl(QUrl.fromLocalFile(shown))
        if not warnings:
            self.accept()

    def _say(self, text: str, *, warning: bool = False) -> None:
        self.status.setText(text)
        self.status.setStyleSheet(f"color: {theme.colors().warning if warning else theme.colors().muted}")


def _attempt(job: Job, stop: threading.Event, progress: Progress) -> Outcome:
    """The dialog hears how the work really ended, even if Cancel came too late."""

    def report(done: int, total: int) -> None:
        if stop.is_set():
            raise Cancelled
        progress(done, total)

    try:
        return job(report)
    except Exception as error:
        return error

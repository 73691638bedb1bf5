"""The options of one export: its format, what it covers and where it goes."""

from dataclasses import replace
from itertools import count
from pathlib import Path

import numpy as np
from PySide6.QtCore import QStandardPaths, Qt
from PySide6.QtWidgets import QCheckBox, QFormLayout, QLineEdit, QPlainTextEdit, QRadioButton, QWidget

from reviewer.core.errors import InputError
from reviewer.core.i18n import tr
from reviewer.gui.dialogs.export.choices import Choice, Format
from reviewer.gui.platform import preferences
from reviewer.gui.state.session import Session
from reviewer.gui.state.view import SHOWS
from reviewer.gui.widgets import prompts
from reviewer.gui.widgets.basic import FLUSH, accessible, choice, column, label, push_button, row
from reviewer.report.destination import safe_name
from reviewer.report.exports import Request


class ExportForm(QWidget):
    def __init__(self, session: Session, first: Choice) -> None:
        super().__init__()
        self._session, self.choice = session, first
        self._stored = preferences.stored()
        documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
        folders = (Path(str(folder)) for folder in (self._stored.value("export/folder"), documents) if folder)
        self._folder = next((folder for folder in folders if folder.is_dir()), Path.home())
        self._title, self._description = label(role="heading"), label(role="muted", wrap=True)
        self.formats, self.caveat = choice(tr("Format")), label(role="muted", wrap=True)
        images = f"{len(session.view.images):,}"
        self.everything = QRadioButton(tr("Everything: {count} images", count=images))
        self.filtered = QRadioButton(tr("The current filter (none is set)"))
        self.target, self._target_title = QLineEdit(), label()
        self.message = QPlainTextEdit(placeholderText=tr("Optional: your conclusions, to stand at the top"))
        self.open_result = QCheckBox(tr("Open when done"))
        self.open_result.setChecked(bool(self._stored.value("export/open", True, bool)))
        self.everything.setChecked(True)
        self._lay_out()
        self.formats.activated.connect(self._suggest)
        self.show_choice(first)

    @property
    def format(self) -> Format:
        return self.choice.formats[self.formats.currentIndex()]

    def show_choice(self, chosen: Choice) -> None:
        self.choice = chosen
        self._title.setText(tr(chosen.title))
        self._description.setText(tr(chosen.description))
        self.formats.offer(dict(enumerate(one.title for one in chosen.formats)))
        self._form.setRowVisible(self.formats, len(chosen.formats) > 1)
        self._form.setRowVisible(self._scope, chosen.filtered)
        self._form.setRowVisible(self.message, self.format.suffix in (".html", ".md"))
        self._suggest()

    def path(self) -> Path:
        """A name alone is in the suggested folder, and a file gets its format's extension."""
        text, suffix = self.target.text().strip().strip('"'), self.format.suffix
        if not text:
            raise InputError(tr("Say where to save it."))
        path = self._folder / (Path.home() / text[2:] if text[:2] in ("~", "~/", "~\\") else text)
        return path if not suffix or path.suffix.lower() == suffix else path.with_name(path.name + suffix)

    def request(self) -> Request:
        """The figures are the window's, unless the filter is by reviewed marks or chosen images."""
        review, view = self._session.review, self._session.view
        setting = view.setting
        whole = Request(review, setting.iou, setting.conf, setting.beta, message=self.message.toPlainText())
        if not (self.choice.filtered and self.filtered.isChecked()):
            return whole
        by_hand = "reviewed" in setting.show or (setting.only is not None and setting.show == "all")
        images = view.browsed if by_hand else view.images.named(setting.name)
        listed = None if setting.show == "all" else view.browsed
        return replace(whole, cls=view.cls, images=np.array(images), listed=listed, where=setting.where)

    def remember(self, path: Path) -> None:
        self._folder = path.parent
        self._stored.setValue("export/folder", str(path.parent))
        self._stored.setValue("export/open", self.open_result.isChecked())

    def _filter_parts(self) -> list[str]:
        view = self._session.view
        setting = view.setting
        parts = [
            "" if view.cls is None else view.scores.scorer.classes[view.cls],
            "" if setting.show == "all" else tr(SHOWS[setting.show]),
            setting.name.strip() and tr("Name holds “{text}”", text=setting.name.strip()),
            *setting.where,
            "" if setting.only is None else tr("Chosen images"),
        ]
        return [part for part in parts if part]

    def _lay_out(self) -> None:
        font = self._title.font()
        font.setPointSizeF(font.pointSizeF() * 1.35)
        self._title.setFont(font)
        for text in (self._description, self.caveat):
            text.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._target_title.setMinimumWidth(self.fontMetrics().horizontalAdvance(tr("New folder")))
        self._description.setMinimumHeight(3 * self.fontMetrics().lineSpacing())
        parts, listed = self._filter_parts(), len(self._session.view.listed)
        self.filtered.setEnabled(bool(parts and listed))
        if parts:
            self.filtered.setText(tr("The current filter: {count} images", count=f"{listed:,}"))
        details = label(" · ".join(parts), "muted", wrap=True)
        details.setIndent(22)
        self._scope = column(self.everything, self.filtered, *([details] if parts else []), spacing=4)
        self._target_title.setBuddy(self.target)
        self.message.setTabChangesFocus(True)
        self.message.setFixedHeight(5 * self.fontMetrics().lineSpacing())

        self._form = form = QFormLayout(self, horizontalSpacing=16, verticalSpacing=12)
        form.setContentsMargins(0, 4, 0, 0)
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        form.addRow(self._title)
        form.addRow(self._description)
        form.addRow(tr("Format"), self.formats)
        form.addRow("", self.caveat)
        form.addRow(tr("Covers"), self._scope)
        form.addRow(tr("Message"), accessible(self.message, tr("Message")))
        browse = push_button(tr("Browse…"), self._browse)
        form.addRow(self._target_title, row(self.target, browse, margins=FLUSH))
        form.addRow("", self.open_result)

    def _suggest(self) -> None:
        """A name that is still free."""
        self.caveat.setText(" ".join(map(tr, self.format.caveats)))
        self._form.setRowVisible(self.caveat, bool(self.format.caveats))
        self._target_title.setText(tr("File") if self.format.suffix else tr("New folder"))
        stem = safe_name("-".join([*self._session.review.dataset.name.split(" · "), self.choice.name]))
        names = (f"{stem}{f'-{number}' if number > 1 else ''}{self.format.suffix}" for number in count(1))
        self.target.setText(str(next(path for name in names if not (path := self._folder / name).exists())))

    def _browse(self) -> None:
        suffix, start = self.format.suffix, self.target.text()
        if suffix:
            picked = prompts.pick_target(self, tr("Export"), f"{tr(self.choice.title)} (*{suffix})", start)
        else:
            picked = prompts.pick_folder(self, tr("Choose where the new folder goes"), self._folder)
        if picked:
            self._folder = picked.parent if suffix else picked
            self._suggest()
        if picked and suffix:
            self.target.setText(str(picked))

"""Choosing the theme and the language."""

from PySide6.QtWidgets import QComboBox, QDialog, QFormLayout, QWidget

from reviewer.core.i18n import LANGUAGES, tr
from reviewer.gui.platform import preferences
from reviewer.gui.widgets import theme
from reviewer.gui.widgets.basic import ButtonBox, choice, label


class AppearanceDialog(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Theme and language"))
        self._form = QFormLayout(self)
        self.theme = self._add("theme", tr("Theme"), {"dark": tr("Dark"), "light": tr("Light")})
        self.language = self._add("language", tr("Language"), LANGUAGES)
        note = tr("A new language shows after a restart. The Chinese translation is model-made.")
        self._form.addRow(label(note, "muted"))
        self._form.addRow(ButtonBox(self))

    def _add(self, key: str, title: str, options: dict[str, str]) -> QComboBox:
        box = choice(title)
        box.offer({"system": tr("Follow the system"), **options}, preferences.text(key, "system"))
        box.currentIndexChanged.connect(self._keep)
        self._form.addRow(title, box)
        return box

    def _keep(self) -> None:
        preferences.stored().setValue("theme", self.theme.currentData())
        preferences.stored().setValue("language", self.language.currentData())
        theme.apply(self.theme.currentData())

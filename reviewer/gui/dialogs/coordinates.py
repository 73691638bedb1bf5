"""Typing a box's exact coordinates."""

from PySide6.QtWidgets import QDialog, QDoubleSpinBox, QFormLayout, QWidget

from reviewer.core.geometry import Box
from reviewer.core.i18n import tr
from reviewer.gui.widgets.basic import ButtonBox, accessible


class CoordinatesDialog(QDialog):
    def __init__(self, parent: QWidget, title: str, box: Box) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.box = box
        self.fields: list[QDoubleSpinBox] = []
        form = QFormLayout(self)
        for index, name in enumerate((tr("Left"), tr("Top"), tr("Width"), tr("Height"))):
            field = QDoubleSpinBox(decimals=2, minimum=-1e6 if index < 2 else 0.01, maximum=1e6, suffix=" px")
            field.setValue(box[index])
            form.addRow(name, accessible(field, name))
            self.fields.append(field)
        self._shown = [field.value() for field in self.fields]
        form.addRow(ButtonBox(self, tr("Apply")))
        self.fields[0].selectAll()

    def accept(self) -> None:
        """A field that was left alone keeps its unrounded value."""
        values = zip(self.box, self._shown, (field.value() for field in self.fields), strict=True)
        x, y, width, height = (exact if typed == shown else typed for exact, shown, typed in values)
        self.box = x, y, width, height
        super().accept()

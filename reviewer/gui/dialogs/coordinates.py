"""Typing the exact coordinates of a box, upright or rotated."""

from collections.abc import Sequence

from PySide6.QtWidgets import QDialog, QDoubleSpinBox, QFormLayout, QWidget

from reviewer.core.i18n import later, tr
from reviewer.gui.widgets.basic import ButtonBox, accessible

_UPRIGHT = later("Left"), later("Top"), later("Width"), later("Height")
_ROTATED = later("Centre x"), later("Centre y"), later("Width"), later("Height"), later("Angle, clockwise")


class CoordinatesDialog(QDialog):
    def __init__(self, parent: QWidget, title: str, values: Sequence[float]) -> None:
        """`values` are a box; or a rotated box's centre, sides and angle in degrees."""
        super().__init__(parent)
        self.setWindowTitle(title)
        self.values = tuple(values)
        self.fields: list[QDoubleSpinBox] = []
        form = QFormLayout(self)
        for index, name in enumerate(map(tr, _UPRIGHT if len(values) == 4 else _ROTATED)):
            least, unit = 0.01 if index in (2, 3) else -1e6, "°" if index == 4 else " px"
            field = QDoubleSpinBox(decimals=2, minimum=least, maximum=1e6, suffix=unit)
            field.setValue(values[index])
            form.addRow(name, accessible(field, name))
            self.fields.append(field)
        self._shown = [field.value() for field in self.fields]
        form.addRow(ButtonBox(self, tr("Apply")))
        self.fields[0].selectAll()

    def accept(self) -> None:
        """A field that was left alone keeps its unrounded value."""
        values = zip(self.values, self._shown, (field.value() for field in self.fields), strict=True)
        self.values = tuple(exact if typed == shown else typed for exact, shown, typed in values)
        super().accept()

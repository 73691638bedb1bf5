"""The control for a threshold from 0 to 1."""

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QAbstractSpinBox, QDoubleSpinBox, QSizePolicy, QSlider, QWidget

from reviewer.gui.widgets.basic import label, row


class Threshold(QWidget):
    """A slider, with a field for exact values."""

    moved = Signal(float)

    def __init__(self, name: str, lowest: float, decimals: int, explanation: str) -> None:
        super().__init__()
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setRange(round(lowest * 100), 100)
        self.slider.setPageStep(5)
        self.slider.setFixedWidth(104)
        self.field = QDoubleSpinBox(decimals=decimals, minimum=lowest, maximum=1, singleStep=0.01)
        self.field.setButtonSymbols(QAbstractSpinBox.ButtonSymbols.NoButtons)
        self.field.setKeyboardTracking(False)
        self.field.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.name = label(role="muted")
        self.rename(name)
        self.setToolTip(explanation)
        self.setLayout(row(self.name, self.slider, self.field, margins=(4, 0, 4, 0)))
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.slider.valueChanged.connect(self._slid)
        self.field.valueChanged.connect(self.moved)

    def rename(self, name: str) -> None:
        self.name.setText(name)
        for widget in (self.slider, self.field):
            widget.setAccessibleName(name)

    def show_value(self, value: float) -> None:
        with QSignalBlocker(self.slider), QSignalBlocker(self.field):
            self.slider.setValue(round(value * 100))
            self.field.setValue(value)

    def _slid(self, hundredths: int) -> None:
        self.moved.emit(hundredths / 100)

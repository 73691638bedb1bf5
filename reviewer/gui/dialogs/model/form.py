"""The model dialog's settings. Each shows what was inferred until the user overrules it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QComboBox, QDoubleSpinBox, QFormLayout, QLineEdit, QSpinBox, QWidget

from reviewer.core.i18n import tr
from reviewer.gui.widgets.basic import ComboBox, accessible, choice, label, tip
from reviewer.inference import settings as known
from reviewer.inference.jobs.preview import Preview
from reviewer.inference.layouts import LAYOUTS
from reviewer.inference.settings import ModelSettings


class Override(ComboBox):
    """A choice whose first item leaves the decision to the program, and says what it decided."""

    def __init__(self, titles: Mapping[str, str]) -> None:
        super().__init__()
        self._titles = titles
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMaxVisibleItems(24)
        self.restrict(list(titles))

    def restrict(self, names: Sequence[str], first: str = "") -> None:
        self.offer({None: first or tr("Automatic"), **{name: tr(self._titles[name]) for name in names}})

    def choose(self, name: str | None) -> None:
        if name and self.findData(name) < 0:
            self.addItem(tr(self._titles.get(name, name)), name)
        self.select(name)

    def show_inferred(self, name: str) -> None:
        title = tr(self._titles.get(name, name))
        self.setItemText(0, tr("Automatic") if self.currentData() else tr("Automatic: {value}", value=title))


class SettingsForm(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.layouts = Override({name: layout.title for name, layout in LAYOUTS.items()})
        self.colour, self.scaling = Override(known.COLOURS), Override(known.SCALINGS)
        self.padding = Override(known.PADDINGS)
        self.device = Override({name: title for name, title in known.DEVICES.items() if name != "auto"})
        self.input_size, self.anchors = QLineEdit(placeholderText=tr("Automatic")), QLineEdit()
        self._standard_anchors = ""
        """Shown for editing; they become an override only once changed."""
        self.preset = choice("", [tr("Evaluation: every likely class"), tr("Deployment: best class only")])
        self.confidence = QDoubleSpinBox(decimals=4, maximum=1.0, singleStep=0.01)
        self.nms_iou = QDoubleSpinBox(decimals=2, maximum=1.0, singleStep=0.05)
        self.max_boxes = _count(known.MAX_BOXES, tr("Automatic"))
        self.batch = _count(known.MAX_BATCH, tr("Automatic"))
        self.tiles = Override({"off": known.TILES["off"]})
        self.precision = choice("", [tr("As exported"), tr("Half (float16)")])
        self._form = QFormLayout(self)
        self._form.setContentsMargins(10, 8, 4, 4)
        self._form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self._lay_out()
        self._form.setRowVisible(self.anchors, False)

    def fill(self, settings: ModelSettings) -> None:
        with QSignalBlocker(self):
            self.layouts.restrict(list(LAYOUTS))
            self.layouts.choose(settings.layout)
            self.colour.choose(settings.colour)
            self.scaling.choose(settings.scaling)
            self.padding.choose(settings.padding)
            self.device.choose(None if settings.device == "auto" else settings.device)
            self.input_size.setText("×".join(map(str, settings.size or ())))
            self.input_size.setEnabled(True)
            self._standard_anchors = ""
            self.anchors.setText(_anchor_text(settings.anchors or ()))
            self._form.setRowVisible(self.anchors, bool(settings.anchors))
            self.preset.setCurrentIndex(settings.best_class_only)
            self.confidence.setValue(settings.min_confidence)
            self.nms_iou.setValue(settings.nms_iou)
            self.max_boxes.setValue(settings.max_boxes or 0)
            self.batch.setValue(settings.batch or 0)
            self.tiles.choose(None if settings.tiles == "auto" else str(settings.tiles))
            self.precision.setCurrentIndex(settings.half)

    def read(self, base: ModelSettings) -> ModelSettings:
        """`base` with this form's settings. Raises `InputError` for text that cannot be read."""
        size = self.input_size.text().strip()
        return replace(
            base,
            device=self.device.currentData() or "auto",
            layout=self.layouts.currentData(),
            size=known.parse_size(size) if size else None,
            colour=self.colour.currentData(),
            scaling=self.scaling.currentData(),
            padding=self.padding.currentData(),
            anchors=self._own_anchors() or None,
            min_confidence=self.confidence.value(),
            nms_iou=self.nms_iou.value(),
            max_boxes=self.max_boxes.value() or None,
            best_class_only=bool(self.preset.currentIndex()),
            batch=self.batch.value() or None,
            tiles=known.parse_tiles(self.tiles.currentData() or "auto"),
            half=bool(self.precision.currentIndex()),
        )

    def ask_layout(self, choices: Sequence[str]) -> None:
        self.layouts.restrict(choices, tr("Choose one…"))
        self.layouts.setFocus()

    def offer_anchors(self) -> None:
        """A model with an unusual number of anchors fits no layout until they are given."""
        self._form.setRowVisible(self.anchors, True)

    def show_inferred(self, preview: Preview) -> None:
        profile, feed = preview.profile, preview.profile.feed
        self.layouts.show_inferred(profile.layout)
        self.colour.show_inferred(feed.colour)
        self.scaling.show_inferred(feed.scaling)
        self.padding.show_inferred(feed.padding)
        self.device.show_inferred(preview.run.device)
        size = "×".join(map(str, feed.size))
        fixed = profile.fixed_size and not self.input_size.text()
        hint = tr("{size}, fixed by the model", size=size) if fixed else tr("Automatic: {value}", value=size)
        self.input_size.setPlaceholderText(hint)
        self.input_size.setEnabled(not fixed)
        if not self._own_anchors():
            self._standard_anchors = _anchor_text(profile.anchors)
            with QSignalBlocker(self):
                self.anchors.setText(self._standard_anchors)
            self.anchors.setCursorPosition(0)
        self._form.setRowVisible(self.anchors, bool(profile.anchors or self.anchors.text()))
        self.nms_iou.setEnabled(preview.selection.iou is not None)
        # On CUDA, an export for one image is rewritten to take batches.
        freed = profile.fixed_batch == 1 and preview.run.device == known.DEVICES["cuda"]
        self.batch.setEnabled(freed or not profile.fixed_batch)
        fixed_batch = tr("{size}, fixed by the model", size=profile.fixed_batch)
        with QSignalBlocker(self):
            self.batch.setSpecialValueText(tr("Automatic") if self.batch.isEnabled() else fixed_batch)
            most = tr("Automatic: {value}", value=preview.selection.max_boxes)
            self.max_boxes.setSpecialValueText(tr("Automatic") if self.max_boxes.value() else most)
            for side in (max(feed.size) * times // 2 for times in (1, 2, 3, 4)):
                if side >= known.MIN_TILE and self.tiles.findData(str(side)) < 0:
                    self.tiles.addItem(str(side), str(side))
        self.tiles.show_inferred(str(preview.settled.tiles))

    def _own_anchors(self) -> known.Anchors:
        text = self.anchors.text()
        return () if text == self._standard_anchors else known.parse_anchors(text)

    def _lay_out(self) -> None:
        self._heading(tr("Model"))
        self._add(tr("Layout"), self.layouts, tr("How the model's outputs are read."))
        self._add(
            tr("Anchors"), self.anchors, tr("Widths and heights from the model's training, smallest first.")
        )
        self._add(tr("Input size"), self.input_size, tr("Width and height, such as 640 or 1280×736."))
        self._add(
            tr("Colour order"), self.colour, tr("The order of the channels that the model was trained on.")
        )
        self._add(tr("Scaling"), self.scaling, tr("The range of the input's values."))
        self._add(tr("Padding"), self.padding, tr("How a photo is fitted to the input."))
        self._add(
            tr("Tiles"), self.tiles, tr("The side of the tiles that a large photo is cut into, in pixels.")
        )
        self._heading(tr("Boxes"))
        self._add(
            tr("Preset"),
            self.preset,
            tr("Evaluation lets a box count for several classes. Applications do not."),
        )
        self._add(
            tr("Min. confidence"), self.confidence, tr("Boxes under this are dropped. Raising it lowers AP.")
        )
        self._add(
            tr("NMS IoU"), self.nms_iou, tr("Boxes that overlap more are merged. It is not the matching IoU.")
        )
        self._add(tr("Boxes per image"), self.max_boxes, tr("The most that are kept, best first."))
        self._heading(tr("Running"))
        self._add(tr("Device"), self.device, tr("The command reviewer doctor says which devices work."))
        self._add(tr("Batch"), self.batch, tr("Images per run. It is lowered if memory runs out."))
        self._add(
            tr("Arithmetic"),
            self.precision,
            tr("Half precision is meant for a GPU, and moves boxes slightly."),
        )

    def _heading(self, text: str) -> None:
        heading = label(text, "heading")
        heading.setContentsMargins(0, 8 if self._form.rowCount() else 0, 0, 0)
        self._form.addRow(heading)

    def _add(
        self, title: str, field: QComboBox | QLineEdit | QSpinBox | QDoubleSpinBox, help_text: str
    ) -> None:
        self._form.addRow(label(title, "muted"), accessible(field, title, tip(help_text)))
        if isinstance(field, QComboBox):
            field.currentIndexChanged.connect(self.changed)
        else:
            field.textChanged.connect(self.changed)


def _count(most: int, automatic: str) -> QSpinBox:
    box = QSpinBox(maximum=most)
    box.setSpecialValueText(automatic)
    return box


def _anchor_text(anchors: known.Anchors) -> str:
    return " ".join(f"{width:g},{height:g}" for width, height in anchors)

"""The Open dialog's fields: where the labels, photos, predictions and model are."""

from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QComboBox, QGridLayout, QLineEdit, QListWidget, QListWidgetItem, QWidget

from reviewer.core.i18n import tr
from reviewer.formats.options.inputs import Inputs, absolute
from reviewer.gui.dialogs.preview import CLASS_FILES
from reviewer.gui.widgets import prompts, theme
from reviewer.gui.widgets.basic import FLUSH, accessible, choice, column, label, row, tip, tool_button

ENCODINGS = ("utf-8", "gbk", "gb18030", "big5", "shift_jis", "cp949", "cp1251", "cp1252", "utf-16")


class PathField(QWidget):
    """A path that is typed or picked. `kinds` filters its files; "" means that it is never a file."""

    changed = Signal()

    def __init__(self, title: str, hint: str, kinds: str = "", *, folder: bool = False) -> None:
        super().__init__()
        self.title, self._kinds, self._announced = title, kinds, ""
        self.edit = accessible(QLineEdit(placeholderText=hint, clearButtonEnabled=True), title)
        self.edit.editingFinished.connect(self.commit)
        self.edit.textEdited.connect(self._edited)
        layout = row(self.edit, margins=FLUSH, spacing=2)
        pickers = [tool_button(tr("Choose a file…"), "file-outline", self.pick_file)] if kinds else []
        if folder:
            pickers.insert(0, tool_button(tr("Choose a folder…"), "folder-open-outline", self.pick_folder))
        for picker in pickers:
            picker.setAccessibleName(f"{title}: {picker.text()}")
            layout.addWidget(picker)
        if len(pickers) == 1:  # So that all the fields end in line.
            layout.addSpacing(pickers[0].sizeHint().width() + layout.spacing())
        self.setLayout(layout)
        self.setFocusProxy(self.edit)

    def path(self) -> Path | None:
        text = self.edit.text().strip().strip('"')  # Windows quotes a copied path.
        return absolute(text) if text else None

    def show_path(self, path: Path | None) -> None:
        self._announced = str(path or "")
        self.edit.setText(self._announced)

    def commit(self) -> None:
        if self.edit.text() != self._announced:
            self._announced = self.edit.text()
            self.changed.emit()

    def pick_file(self) -> None:
        self._take(prompts.pick_file(self, self.title, self._kinds, self.path() or ""))

    def pick_folder(self) -> None:
        self._take(prompts.pick_folder(self, self.title, self.path() or ""))

    def _take(self, path: Path | None) -> None:
        if path:
            self.edit.setText(str(path))
            self.commit()

    def _edited(self, text: str) -> None:
        if not text:
            self.commit()


class RunList(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.title = tr("Predictions")
        self.paths: tuple[Path, ...] = ()
        self.start = Path()
        self.list = accessible(QListWidget(), self.title)
        self.list.setTextElideMode(Qt.TextElideMode.ElideLeft)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setFixedHeight(3 * self.fontMetrics().height() + 12)
        colors = theme.colors()
        look = f"background: {colors.field}; border: 1px solid {colors.line}; border-radius: 4px"
        self.list.setStyleSheet(f"QListWidget {{ {look}; padding: 2px }}")
        self.list.clicked.connect(self._add_first)
        self._remove = tool_button(tr("Remove the selected predictions"), "minus", self.remove)
        folder = tool_button(tr("Add a folder of predictions…"), "folder-plus-outline", self.add_folder)
        file = tool_button(tr("Add a file of predictions…"), "file-plus-outline", self.add_file)
        buttons = column(folder, self._remove, None, spacing=2), column(file, None)
        self.setLayout(row(self.list, *buttons, margins=FLUSH, spacing=2))
        self.show_paths(())

    def show_paths(self, paths: tuple[Path, ...]) -> None:
        self.paths = paths
        self.list.clear()
        for path in paths:
            QListWidgetItem(str(path), self.list).setToolTip(tip(str(path)))
        if paths:
            self.list.setCurrentRow(len(paths) - 1)
        else:
            hint = QListWidgetItem(tr("Optional: click to add a JSON or CSV file"), self.list)
            hint.setFlags(Qt.ItemFlag.ItemIsEnabled)
            hint.setForeground(QColor(theme.colors().muted))
        self._remove.setEnabled(bool(paths))

    def add_file(self) -> None:
        kinds = tr("Predictions (*.json *.csv *.tsv *.txt *.xml *.odgt)")
        self.add(prompts.pick_file(self, self.title, kinds, self.start))

    def add_folder(self) -> None:
        self.add(prompts.pick_folder(self, self.title, self.start))

    def _add_first(self) -> None:
        if not self.paths:
            self.add_file()

    def remove(self) -> None:
        self.show_paths(tuple(path for at, path in enumerate(self.paths) if at != self.list.currentRow()))
        self.changed.emit()

    def add(self, path: Path | None) -> None:
        if path and path not in self.paths:
            self.show_paths((*self.paths, absolute(path)))
            self.changed.emit()


class Fields(QWidget):
    def __init__(self) -> None:
        super().__init__()
        labels = tr("Datasets (*.yaml *.yml *.data *.json *.xml *.csv *.tsv *.txt *.ndjson *.odgt)")
        hint, found = tr("A folder, a data.yaml or a label file"), tr("Found automatically")
        self.dataset = PathField(tr("Dataset"), hint, labels, folder=True)
        self.images = PathField(tr("Photos"), found, folder=True)
        self.classes = PathField(tr("Class names"), found, tr(CLASS_FILES))
        self.model = PathField(
            tr("Model"),
            tr("Optional: a model to run, or its training folder"),
            tr(prompts.MODEL_FILES),
            folder=True,
        )
        self.runs = RunList()
        self.split, self.encoding = choice(tr("Split"), letters=16), choice(tr("Encoding"), ENCODINGS)
        self.encoding.setEditable(True)
        self.encoding.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.show_splits((), "", ())

        grid = QGridLayout(self)
        grid.setContentsMargins(*FLUSH)
        grid.setVerticalSpacing(4)
        for at, field in enumerate((self.dataset, self.images, self.classes)):
            grid.addWidget(label(field.title), at, 0)
            grid.addWidget(field, at, 1)
        grid.addWidget(label(tr("Split")), 3, 0)
        lists = row(self.split, label(), label(tr("Encoding")), self.encoding, None, margins=FLUSH)
        grid.addLayout(lists, 3, 1)
        grid.addWidget(label(self.runs.title), 0, 3)
        grid.addWidget(self.runs, 0, 4, 2, 1)
        grid.addWidget(label(self.model.title), 2, 3)
        grid.addWidget(self.model, 2, 4)
        grid.setColumnMinimumWidth(2, 12)
        grid.setColumnStretch(1, 1)
        grid.setColumnStretch(4, 1)

    def show_inputs(self, inputs: Inputs) -> None:
        self.dataset.show_path(inputs.dataset)
        self.images.show_path(inputs.images)
        self.classes.show_path(inputs.classes)
        self.runs.show_paths(inputs.predictions)
        self.runs.start = inputs.dataset if inputs.dataset.is_dir() else inputs.dataset.parent
        self.encoding.setCurrentIndex(self.encoding.findText(inputs.encoding))
        self.encoding.setEditText(inputs.encoding)

    def show_splits(self, splits: tuple[str, ...], used: str, chosen: tuple[str, ...]) -> None:
        titles = {"": tr("Automatic: {split}", split=used) if used and not chosen else tr("Automatic")}
        for names in filter(any, [*((name,) for name in splits), splits, chosen]):
            titles["\n".join(names)] = (
                tr("All splits") if names == splits and names[1:] else " + ".join(names)
            )
        self.split.offer(titles, "\n".join(chosen))
        self.split.setEnabled(self.split.count() > 2 or bool(chosen))

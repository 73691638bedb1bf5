"""Every question and message that blocks the window. Call them through this module, so tests can answer."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QInputDialog, QMessageBox, QWidget

from reviewer.core.errors import InputError
from reviewer.core.files import explained, refuse_other_data, write_whole
from reviewer.core.i18n import later, tr
from reviewer.gui.widgets.basic import menu_text

MODEL_FILES = later("Models (*.onnx *.pt args.yaml);;All files (*)")


def run(dialog: QDialog) -> bool:
    """Show a modal dialog, and say whether it was accepted. It is deleted once the caller has returned."""
    accepted = bool(dialog.exec())
    dialog.deleteLater()
    return accepted


def _box(parent: QWidget | None, icon: QMessageBox.Icon, text: str) -> QMessageBox:
    box = QMessageBox(icon, "reviewer", text, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return box


def tell(parent: QWidget | None, text: str, *, problem: bool = True) -> None:
    run(_box(parent, QMessageBox.Icon.Warning if problem else QMessageBox.Icon.Information, text))


@contextmanager
def telling_errors(parent: QWidget | None) -> Iterator[None]:
    """An `InputError` ends the block, and is shown."""
    try:
        yield
    except InputError as error:
        tell(parent, str(error))


def ask(parent: QWidget | None, text: str, answers: Sequence[str], *, cautious: bool = False) -> int | None:
    """The index of the answer, or None for Cancel. The default is the first, or with `cautious` Cancel."""
    box = _box(parent, QMessageBox.Icon.Question, text)
    buttons = [box.addButton(menu_text(answer), QMessageBox.ButtonRole.AcceptRole) for answer in answers]
    cancel = box.addButton(tr("Cancel"), QMessageBox.ButtonRole.RejectRole)
    box.setDefaultButton(cancel if cautious else buttons[0])
    run(box)
    return next((index for index, button in enumerate(buttons) if button is box.clickedButton()), None)


def ask_text(parent: QWidget, title: str, label: str, text: str) -> str | None:
    """One line, starting from `text`. None if the user cancels."""
    dialog = QInputDialog(parent)
    dialog.setWindowTitle(title)
    dialog.setLabelText(label)
    dialog.setTextValue(text)
    dialog.resize(520, dialog.sizeHint().height())
    return dialog.textValue() if run(dialog) else None


def pick_file(parent: QWidget, title: str, kinds: str, start: Path | str = "") -> Path | None:
    name, _ = QFileDialog.getOpenFileName(parent, title, str(start), kinds)
    return Path(name) if name else None


def pick_program(parent: QWidget, title: str) -> Path | None:
    """An environment's Python is a link, and following it would leave the environment."""
    name, _ = QFileDialog.getOpenFileName(parent, title, options=QFileDialog.Option.DontResolveSymlinks)
    return Path(name) if name else None


def pick_folder(parent: QWidget, title: str, start: Path | str = "") -> Path | None:
    name = QFileDialog.getExistingDirectory(parent, title, str(start))
    return Path(name) if name else None


def pick_target(parent: QWidget, title: str, kinds: str, start: Path | str = "") -> Path | None:
    name, _ = QFileDialog.getSaveFileName(parent, title, str(start), kinds)
    return Path(name) if name else None


def save_as(parent: QWidget, title: str, name: str, content: bytes, signature: bytes) -> Path | None:
    """Ask where to write `content`, suggesting `name`. Only a file that matches `signature` is replaced."""
    suffix = Path(name).suffix
    if path := pick_target(parent, title, f"{suffix[1:].upper()} (*{suffix})", name):
        with telling_errors(parent), explained(path):
            refuse_other_data(path, signature)
            write_whole(path, content)
            return path
    return None

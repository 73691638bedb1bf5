"""The commands that only open a dialog. Each dialog is imported when first needed."""

from reviewer import __version__
from reviewer.core.i18n import tr
from reviewer.gui.commands.context import Context
from reviewer.gui.widgets import prompts


def export(context: Context) -> None:
    from reviewer.gui.dialogs.export.dialog import ExportDialog

    prompts.run(ExportDialog(context.window, context.session))


def protocols(context: Context) -> None:
    from reviewer.gui.dialogs.protocols import ProtocolDialog

    prompts.run(ProtocolDialog(context.window, context.session))


def search(context: Context) -> None:
    from reviewer.gui.dialogs.picker import Picker

    actions = [action for action in context.window.actions() if action.isEnabled()]
    names = [each.iconText() if each.data().startswith("panel_") else each.text() for each in actions]
    keys = [action.shortcut().toString() for action in actions]
    if prompts.run(picker := Picker(context.window, tr("Search the commands"), names, keys)):
        actions[picker.picked].trigger()


def shortcuts(context: Context, keys_by_menu: dict[str, list[tuple[str, str]]]) -> None:
    from reviewer.gui.dialogs.shortcuts import ShortcutSheet

    prompts.run(ShortcutSheet(context.window, keys_by_menu))


def appearance(context: Context) -> None:
    from reviewer.gui.dialogs.appearance import AppearanceDialog

    prompts.run(AppearanceDialog(context.window))


def about(context: Context) -> None:
    text = tr(
        "reviewer {version}\n\nFind out why an object detector is wrong. MIT licence.\n"
        "The Chinese translation is model-made.",
        version=__version__,
    )
    prompts.tell(context.window, text, problem=False)

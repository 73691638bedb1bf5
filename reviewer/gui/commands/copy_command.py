"""Copying the command that gives the window's figures."""

import sys

from PySide6.QtWidgets import QApplication, QWidget

from reviewer.core.i18n import tr
from reviewer.core.shell import command_line
from reviewer.gui.commands.context import Context
from reviewer.gui.widgets import prompts
from reviewer.metrics.confidence import ClassThresholds


def copy_command(context: Context) -> None:
    from reviewer.report.provenance import score_command

    session, live = context.session, context.live
    if not (run := session.review.run):
        return
    review, now = session.review, session.setting
    if run.settings is None and set(run.splits).isdisjoint(review.splits):
        session.said.emit(tr("This run has no predictions for these images."))
        return
    if isinstance(now.conf, ClassThresholds) and not now.conf.source:
        session.said.emit(tr("A command takes thresholds by class from a file. Export them first."))
        return
    arguments = score_command(review, run, now.iou, now.conf, now.beta)
    arguments += (word for condition in now.where for word in ("--where", condition))
    if (line := _line(context.window, arguments)) is None:
        return
    QApplication.clipboard().setText(line)
    differences = {
        tr("It leaves out the unsaved edits."): review.unsaved,
        tr("It ignores the name filter."): not review.images.named(now.name).all(),
        tr("It scores every class."): session.view.cls is not None,
        tr("It runs the model on every image."): run.id == live.run_id and (live.running or live.paused),
    }
    session.said.emit(" ".join([tr("Command copied."), *(text for text, so in differences.items() if so)]))


def _line(parent: QWidget, arguments: list[str]) -> str | None:
    """On Windows, ask for the shell where no one line suits both. None if the user cancels."""
    if sys.platform != "win32":
        return command_line(arguments, "posix")
    lines = command_line(arguments, "powershell"), command_line(arguments, "cmd")
    if lines[0] == lines[1]:
        return lines[0]
    shells = "PowerShell", tr("Command Prompt")
    answer = prompts.ask(parent, tr("Where will you paste the command?"), shells)
    return None if answer is None else lines[answer]

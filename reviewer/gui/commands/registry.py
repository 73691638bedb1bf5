"""Everything that the user can do. Menus, keys, the shortcut sheet and the search come from this table."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from reviewer.core.i18n import later
from reviewer.gui.commands.copy_command import copy_command
from reviewer.gui.state import browsing, editing
from reviewer.gui.state.session import Session
from reviewer.gui.widgets import keyboard, screenshots
from reviewer.metrics.match import Status
from reviewer.review.store.records import Ruling

if TYPE_CHECKING:
    from reviewer.gui.shell.window import Window

Need = Literal[
    "",
    "review",
    "run",
    "model",
    "paused",
    "undo",
    "redo",
    "edits",
    "image",
    "box",
    "label",
    "crowd",
    "difficult",
]


@dataclass(frozen=True)
class Command:
    name: str
    title: str
    keys: tuple[str, ...]
    icon: str
    need: Need
    run: Callable[["Window"], object]
    checked: Callable[["Window"], bool] | None = None


def _in(run: Callable[[Session], object]) -> Callable[["Window"], object]:
    return lambda window: window.session and run(window.session)


def _framed(run: Callable[[Session, tuple[float, float]], object]) -> Callable[["Window"], object]:
    return lambda window: window.session and run(window.session, window.canvas.viewport.frame)


def _display(name: str, title: str, keys: tuple[str, ...], icon: str, field: str, on: bool = True) -> Command:
    def toggle(window: "Window") -> None:
        setattr(window.canvas.display, field, not getattr(window.canvas.display, field))
        window.canvas.update()

    return Command(name, title, keys, icon, "image", toggle, lambda w: getattr(w.canvas.display, field) == on)


def _status(status: Status, title: str) -> Command:
    def toggle(window: "Window") -> None:
        window.canvas.display.hidden ^= {status}
        window.canvas.update()

    name = f"show_{status.name.lower()}"
    return Command(name, title, (), "", "run", toggle, lambda w: status not in w.canvas.display.hidden)


def _verdict(verdict: Ruling, key: str, icon: str) -> Command:
    def is_given(window: "Window") -> bool:
        given = window.session and editing.selected_verdict(window.session)
        return bool(given and given.verdict == verdict)

    def toggle(window: "Window") -> None:
        if session := window.session:
            editing.give_verdict(
                session, session.scene.examples(session.selected), None if is_given(window) else verdict
            )

    return Command(verdict, editing.VERDICTS[verdict], (key,), icon, "box", toggle, is_given)


def _fix(window: "Window") -> None:
    if session := window.session:
        editing.fix(window, session, session.scene.examples(session.selected))


def _is_reviewed(window: "Window") -> bool:
    session = window.session
    return bool(session and session.image >= 0 and session.review.reviewed[session.image])


def _slide(field: str, step: float, lowest: float) -> Callable[["Window"], object]:
    return _in(lambda s: s.set(**{field: round(min(max(getattr(s.setting, field) + step, lowest), 1), 3)}))


C = Command
# fmt: off
MENUS: dict[str, tuple[Command | None, ...]] = {
    later("File"): (
        C("open", later("Open…"), ("Ctrl+O",), "folder-open-outline", "", lambda w: w.inputs.choose()),
        C("demo", later("Open the demo"), (), "", "", lambda w: w.inputs.open_demo()),
        C("assumptions", later("Change inputs and assumptions…"), (), "", "review",
          lambda w: w.inputs.change_assumptions()),
        C("reload", later("Reload the labels"), ("F5",), "", "review", lambda w: w.saving.reload()),
        None,
        C("save", later("Save"), ("Ctrl+S",), "content-save-outline", "review", lambda w: w.saving.save()),
        C("save_copy", later("Save a copy…"), ("Ctrl+Shift+S",), "", "review",
          lambda w: w.saving.save_copy()),
        C("export", later("Export…"), ("Ctrl+R",), "export-variant", "review", lambda w: w.dialogs.export()),
        C("merge", later("Merge a colleague's review…"), (), "", "review", lambda w: w.saving.merge()),
        C("copy_command", later("Copy as a command"), (), "", "run", copy_command),
        C("copy_view", later("Copy the picture"), ("Ctrl+Shift+C",), "", "image",
          lambda w: screenshots.copy_picture(w.canvas)),
        C("save_view", later("Save the picture…"), (), "", "image",
          lambda w: screenshots.save_picture(w.canvas)),
        None,
        C("close", later("Close the review"), ("Ctrl+W",), "", "review", lambda w: w.close_review()),
        C("quit", later("Quit"), ("Ctrl+Q",), "", "", lambda w: w.close()),
    ),
    later("Edit"): (
        C("undo", later("Undo"), ("Ctrl+Z",), "undo", "undo", _in(lambda s: editing.travel(s, back=True))),
        C("redo", later("Redo"), ("Ctrl+Shift+Z", "Ctrl+Y"), "redo", "redo",
          _in(lambda s: editing.travel(s, back=False))),
        None,
        C("draw", later("Draw a label"), ("W",), "vector-square-plus", "image",
          lambda w: w.canvas.set_drawing(not w.canvas.drawing), lambda w: w.canvas.drawing),
        C("fix", later("Fix the label from the model"), ("M",), "auto-fix", "box", _fix),
        C("class", later("Choose the class…"), ("Ctrl+E",), "tag-outline", "image",
          lambda w: w.dialogs.reclassify()),
        C("coordinates", later("Type the coordinates…"), ("E",), "", "image",
          lambda w: w.dialogs.coordinates()),
        C("duplicate", later("Duplicate the label"), ("Ctrl+D",), "", "label", _framed(editing.duplicate)),
        C("copy_on", later("Copy to the next image"), ("Shift+D",), "", "label", _in(editing.copy_to_next)),
        C("crowd", later("Mark as crowd"), (), "", "crowd", _in(lambda s: editing.toggle_flag(s, "crowd"))),
        C("difficult", later("Mark as difficult"), (), "", "difficult",
          _in(lambda s: editing.toggle_flag(s, "difficult"))),
        C("delete", later("Delete"), ("Del", "Backspace"), "trash-can-outline", "box", _in(editing.delete)),
        None,
        C("select_all", later("Select all boxes"), ("Ctrl+A",), "", "image",
          _in(lambda s: s.select(s.scene.picks))),
        C("escape", later("Select nothing"), ("Esc",), "", "review", lambda w: w.escape()),
        None,
        C("accept_all", later("Start the labels from the model…"), (), "", "run",
          lambda w: w.dialogs.start_labels()),
        C("restore", later("Restore the original labels"), (), "", "edits",
          _in(lambda s: s.attempt(s.review.restore_originals))),
    ),
    later("Review"): (
        C("previous_image", later("Previous image"), ("A",), "chevron-left", "review",
          _in(lambda s: browsing.step_image(s, -1))),
        C("next_image", later("Next image"), ("D",), "chevron-right", "review",
          _in(lambda s: browsing.step_image(s, 1))),
        C("next_error", later("Next error"), ("Tab",), "", "image", _in(lambda s: browsing.step_error(s, 1))),
        C("previous_error", later("Previous error"), ("Shift+Tab",), "", "image",
          _in(lambda s: browsing.step_error(s, -1))),
        None,
        C("reviewed", later("Mark the image reviewed"), ("Space",), "check-circle-outline", "image",
          _in(editing.toggle_reviewed), _is_reviewed),
        C("unreviewed", later("Next unreviewed image"), ("N",), "", "review", _in(browsing.next_unreviewed)),
        None,
        _verdict("model wrong", "Z", "robot-confused-outline"),
        _verdict("label wrong", "X", "tag-remove-outline"),
        _verdict("unsure", "C", "help-circle-outline"),
        C("comment", later("Comment…"), ("V",), "comment-text-outline", "box", lambda w: w.dialogs.comment()),
        None,
        C("iou_up", later("Raise the IoU"), ("]",), "", "run", _slide("iou", 0.05, 0.05)),
        C("iou_down", later("Lower the IoU"), ("[",), "", "run", _slide("iou", -0.05, 0.05)),
        C("conf_up", later("Raise the confidence"), (".",), "", "run", _slide("conf", 0.05, 0)),
        C("conf_down", later("Lower the confidence"), (",",), "", "run", _slide("conf", -0.05, 0)),
        C("focus", later("Focus on a class…"), ("Ctrl+L",), "", "review", lambda w: w.dialogs.focus_class()),
        C("scoring", later("Protocol: why do tools disagree?…"), (), "", "review",
          lambda w: w.dialogs.scoring()),
    ),
    later("Model"): (
        C("model", later("Run an ONNX model…"), ("Ctrl+M",), "", "review", lambda w: w.inputs.pick_model()),
        C("model_settings", later("Model settings…"), (), "", "model", lambda w: w.inputs.adjust_model()),
        C("stop", later("Stop"), (), "", "", lambda w: w.inputs.stop()),
        C("resume", later("Resume"), (), "", "paused", lambda w: w.live.resume() if w.live else None),
        None,
        C("predictions", later("Add a predictions file…"), (), "", "review",
          lambda w: w.inputs.pick_predictions(folder=False)),
        C("predictions_folder", later("Add a predictions folder…"), (), "", "review",
          lambda w: w.inputs.pick_predictions(folder=True)),
        C("remove_run", later("Remove this run"), (), "", "run", lambda w: w.inputs.remove_run()),
        None,
    ),
    later("View"): (
        C("fit", later("Fit the image"), ("Ctrl+F",), "fit-to-screen-outline", "image",
          lambda w: w.canvas.fit()),
        C("zoom_to", later("Zoom to the selection"), ("F",), "magnify-scan", "box",
          lambda w: w.canvas.reveal(True)),
        C("zoom_in", later("Zoom in"), ("+", "="), "", "image", lambda w: w.canvas.zoom(1.4)),
        C("zoom_out", later("Zoom out"), ("-",), "", "image", lambda w: w.canvas.zoom(1 / 1.4)),
        _display("follow", later("Zoom to each error"), ("Shift+F",), "", "follow"),
        None,
        _display("hide", later("Hide the boxes"), ("H",), "eye-off-outline", "boxes", on=False),
        _display("captions", later("Show captions"), ("T",), "", "captions"),
        _display("matched", later("Show the labels of TPs"), ("L",), "", "matched_labels"),
        _status(Status.TP, later("Show true positives")),
        _status(Status.FP, later("Show false positives")),
        _status(Status.FN, later("Show false negatives")),
        C("brighter", later("Brighter"), ("B",), "", "image", lambda w: w.image_tab.adjust(20)),
        C("darker", later("Darker"), ("Shift+B",), "", "image", lambda w: w.image_tab.adjust(-20)),
        C("more_contrast", later("More contrast"), (), "", "image", lambda w: w.image_tab.adjust(0, 20)),
        C("less_contrast", later("Less contrast"), (), "", "image", lambda w: w.image_tab.adjust(0, -20)),
        None,
        C("next_part", later("Next panel"), ("F6",), "", "", lambda w: w.step_focus(1)),
        C("previous_part", later("Previous panel"), ("Shift+F6",), "", "", lambda w: w.step_focus(-1)),
        C("next_tab", later("Next tab"), ("Ctrl+Tab", "Ctrl+PgDown"), "", "review",
          lambda w: w.workspace.step_tab(1)),
        C("previous_tab", later("Previous tab"), ("Ctrl+Shift+Tab", "Ctrl+PgUp"), "", "review",
          lambda w: w.workspace.step_tab(-1)),
        C("context", later("Sort, copy or save a panel"), ("Shift+F10",), "", "review",
          lambda w: keyboard.open_menu()),
        C("image_tab", later("Back to the photo"), ("Ctrl+1",), "", "review", lambda w: w.show_image()),
        C("reset_layout", later("Reset the layout"), (), "", "review", lambda w: w.workspace.reset()),
        C("preferences", later("Theme and language…"), (), "", "", lambda w: w.dialogs.preferences()),
    ),
    later("Help"): (
        C("search", later("Search the commands…"), ("Ctrl+K", "Ctrl+Shift+P"), "magnify", "",
          lambda w: w.dialogs.search()),
        C("shortcuts", later("Keyboard shortcuts"), ("F1",), "keyboard-outline", "",
          lambda w: w.dialogs.shortcuts()),
        C("explain", later("Explain this"), ("Shift+F1",), "", "", lambda w: keyboard.explain()),
        C("about", later("About reviewer"), (), "", "", lambda w: w.dialogs.about()),
    ),
}
# fmt: on

OTHER_INPUTS = (
    ("1 … 9, 0", later("Give the selection one of the first ten classes")),
    ("← → ↑ ↓", later("Nudge by a pixel; Shift by ten; Alt resizes")),
    ("Ctrl+← → ↑ ↓", later("Pan")),
    ("Y, K", later("In Suspects: apply the fix, or keep the label")),
    (later("Click again"), later("Select the next box under the mouse")),
    (later("Ctrl+click, Shift+drag"), later("Select several boxes")),
    (later("Wheel, drag"), later("Zoom and pan; dragging a selected label moves it")),
)
"""For the shortcut sheet: what is not one command on one key."""

"""Everything that the user can do. Menus, keys, the shortcut sheet and the search come from this table."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import get_args

from reviewer.analysis.terms import with_overlap
from reviewer.core.i18n import later, tr
from reviewer.gui.commands import drawing, labelling, loading, pixels, runs, saving, show_dialog, tagging
from reviewer.gui.commands.context import Context, Need, OfShapes
from reviewer.gui.commands.copy_command import copy_command
from reviewer.gui.panels.registry import PANELS, PanelInfo
from reviewer.gui.state import browsing, deciding, editing, undoing
from reviewer.gui.widgets import keyboard, screenshots
from reviewer.metrics.match import Status
from reviewer.report.wording import VERDICTS
from reviewer.review.store.records import Ruling

Run = Callable[[Context], object]


@dataclass(frozen=True)
class Command:
    name: str
    title: str
    keys: tuple[str, ...]
    icon: str
    need: Need
    run: Run
    checked: Callable[[Context], bool] | None = None
    brief: str = ""
    """For a button, where the title is too long. It may name the `{key}`."""


def _display(name: str, title: str, keys: tuple[str, ...], icon: str, field: str, on: bool = True) -> Command:
    def toggle(c: Context) -> None:
        setattr(c.canvas.display, field, not getattr(c.canvas.display, field))
        c.canvas.update()

    return Command(name, title, keys, icon, "image", toggle, lambda c: getattr(c.canvas.display, field) == on)


def _status(status: Status, title: str) -> Command:
    def toggle(c: Context) -> None:
        c.canvas.display.hidden ^= {status}
        c.canvas.update()

    name = f"show_{status.name.lower()}"
    return Command(name, title, (), "", "run", toggle, lambda c: status not in c.canvas.display.hidden)


def _rule(verdict: Ruling | None, c: Context) -> None:
    chosen = c.session.chosen
    editing.give_verdict(c.session, chosen.judged, verdict, view=chosen.view)


def _verdict(verdict: Ruling, key: str, icon: str) -> Command:
    def is_given(c: Context) -> bool:
        if not (c.is_open and len(c.session.chosen)):
            return False
        return all(given and given.verdict == verdict for given in editing.selected_verdicts(c.session))

    def toggle(c: Context) -> None:
        _rule(None if is_given(c) else verdict, c)

    return Command(verdict, VERDICTS[verdict], (key,), icon, "box", toggle, is_given)


def _tool(name: str, title: str, key: str, icon: str, need: Need) -> Command:
    toggle, in_use = partial(drawing.toggle_tool, name), partial(drawing.in_use, name)
    return Command(name, title, (key,), icon, need, toggle, in_use)


def _panel(info: PanelInfo) -> Command:
    keys = (info.key,) if info.key else ()
    return Command(
        f"panel_{info.name}", info.title, keys, "", "review", lambda c: c.navigation.enter(info.name)
    )


def _is_reviewed(c: Context) -> bool:
    return bool(c.is_open and c.session.image >= 0 and c.session.review.reviewed[c.session.image])


def _slide(field: str, step: float, lowest: float) -> Run:
    def slide(c: Context) -> None:
        c.session.set(
            **{field: round(min(max(float(getattr(c.session.setting, field)) + step, lowest), 1), 3)}
        )

    return slide


def _tone(brighter: int, harder: int) -> Run:
    return lambda c: c.canvas.set_tone(c.canvas.display.tone[0] + brighter, c.canvas.display.tone[1] + harder)


def _show_shortcuts(c: Context) -> None:
    menus = MENUS | {"View": (*MENUS["View"], *PANEL_COMMANDS)}
    listed = [(menu, one) for menu, commands in menus.items() for one in commands if one and one.keys]
    keys = defaultdict[str, list[tuple[str, str]]](list)
    for menu, one in listed:
        title = with_overlap(tr(one.title), c.session.review.shape if c.is_open else "box")
        keys[later("Shapes") if one.need in get_args(OfShapes) else menu].append((one.keys[0], title))
    show_dialog.shortcuts(c, keys)


PANEL_COMMANDS = tuple(map(_panel, PANELS))
C = Command
# fmt: off
MENUS: dict[str, tuple[Command | None, ...]] = {
    later("File"): (
        C("open", later("Open…"), ("Ctrl+O",), "folder-open-outline", "", loading.choose),
        C("demo", later("Open the demo"), (), "", "", loading.open_demo),
        C("assumptions", later("Change inputs and assumptions…"), (), "", "review",
          loading.change_assumptions),
        C("reload", later("Reload the labels"), ("F5",), "", "review", saving.reload),
        None,
        C("save", later("Save"), ("Ctrl+S",), "content-save-outline", "unsaved", saving.save),
        C("save_copy", later("Save a copy…"), ("Ctrl+Shift+S",), "", "review", saving.save_copy),
        C("export", later("Export…"), ("Ctrl+R",), "export-variant", "review", show_dialog.export),
        C("merge", later("Merge a colleague's review…"), (), "", "review", saving.merge),
        C("copy_command", later("Copy as a command"), (), "", "run", copy_command),
        C("copy_view", later("Copy the picture"), ("Ctrl+Shift+C",), "", "image",
          lambda c: screenshots.copy_picture(c.canvas)),
        C("save_view", later("Save the picture…"), (), "", "image",
          lambda c: screenshots.save_picture(c.canvas)),
        None,
        C("close", later("Close the review"), ("Ctrl+W",), "", "review", loading.close_review),
        C("quit", later("Quit"), ("Ctrl+Q",), "", "", lambda c: c.window.close()),
    ),
    later("Edit"): (
        C("undo", later("Undo"), ("Ctrl+Z",), "undo", "undo",
          lambda c: undoing.undo_or_redo(c.session, back=True)),
        C("redo", later("Redo"), ("Ctrl+Shift+Z", "Ctrl+Y"), "redo", "redo",
          lambda c: undoing.undo_or_redo(c.session, back=False)),
        None,
        _tool("draw", later("Draw a label"), "W", "vector-square-plus", "image"),
        _tool("draw_shape", later("Draw a label with its shape"), "Shift+W", "vector-polygon", "own shape"),
        _tool("extend", later("Add a polygon or the missing keypoints"), "P", "vector-polyline-plus",
              "unfinished"),
        _tool("brush", later("Brush"), "R", "brush", "raster"),
        _tool("erase", later("Erase"), "Shift+R", "eraser", "raster"),
        C("brush_up", later("Larger brush"), ("}",), "", "raster", partial(drawing.step_brush, 1)),
        C("brush_down", later("Smaller brush"), ("{",), "", "raster", partial(drawing.step_brush, -1)),
        C("fix", later("Fix the label from the model"), ("M",), "auto-fix", "fix",
          lambda c: deciding.fix(c.window, c.session, c.session.chosen), brief=later("Fix labels")),
        C("accept", later("Add the prediction as a label"), ("Shift+M",), "plus-box-outline", "prediction",
          lambda c: deciding.accept(c.window, c.session)),
        C("accept_as", later("Add the prediction with another class…"), ("Ctrl+Shift+M",), "", "prediction",
          labelling.accept_as),
        C("class", later("Choose the class…"), ("Ctrl+E",), "tag-outline", "class", labelling.reclassify),
        C("coordinates", later("Type the coordinates…"), ("E",), "", "image", labelling.type_coordinates),
        C("duplicate", later("Duplicate the label"), ("Ctrl+D",), "", "label",
          lambda c: editing.duplicate(c.session, c.canvas.viewport.frame)),
        C("copy_on", later("Copy to the next image"), ("Shift+D",), "", "label",
          lambda c: editing.copy_to_next(c.session)),
        C("crowd", later("Mark as crowd"), (), "", "crowd",
          lambda c: editing.toggle_flag(c.session, "crowd")),
        C("difficult", later("Mark as difficult"), (), "", "difficult",
          lambda c: editing.toggle_flag(c.session, "difficult")),
        C("delete", later("Delete"), ("Del", "Backspace"), "trash-can-outline", "labels",
          lambda c: deciding.delete(c.window, c.session)),
        None,
        C("select_all", later("Select all boxes"), ("Ctrl+A",), "", "image",
          lambda c: c.session.select(c.session.scene.picks)),
        C("escape", later("Select nothing"), ("Esc",), "", "review", lambda c: c.navigation.escape()),
        None,
        C("accept_all", later("Start the labels from the model…"), (), "", "run", labelling.start_labels),
        C("restore", later("Restore the original labels"), (), "", "edits",
          lambda c: c.session.attempt(c.session.review.restore_originals)),
    ),
    later("Review"): (
        C("previous_image", later("Previous image"), ("A",), "chevron-left", "review",
          lambda c: browsing.step_image(c.session, -1)),
        C("next_image", later("Next image"), ("D",), "chevron-right", "review",
          lambda c: browsing.step_image(c.session, 1)),
        C("next_error", later("Next error"), ("Tab",), "", "errors",
          lambda c: browsing.step_error(c.session, 1)),
        C("previous_error", later("Previous error"), ("Shift+Tab",), "", "errors",
          lambda c: browsing.step_error(c.session, -1)),
        None,
        C("reviewed", later("Mark the image reviewed"), ("Space",), "check-circle-outline", "image",
          lambda c: editing.toggle_reviewed(c.session), _is_reviewed),
        C("unreviewed", later("Next unreviewed image"), ("N",), "", "review",
          lambda c: browsing.next_unreviewed(c.session)),
        None,
        C("apply_fix", later("Apply the suspect's fix"), ("Y",), "check", "suspect fix",
          lambda c: deciding.fix_suspects(c.window, c.session), brief=later("Fix ({key})")),
        C("other_fix", later("Apply the suspect's other fix"), ("Shift+Y",), "swap-horizontal", "second fix",
          lambda c: deciding.fix_suspects(c.window, c.session, second=True),
          brief=later("Other fix ({key})")),
        C("dismiss", later("Dismiss the suspect"), ("K",), "close", "suspect",
          lambda c: deciding.dismiss_suspects(c.session), lambda c: c.is_open and c.session.chosen.dismissed,
          brief=later("Dismiss ({key})")),
        C("suspect_grid", later("Show the suspects as a grid"), ("Q",), "", "review",
          labelling.show_suspect_grid),
        C("check_classes", later("Check the classes from the pixels"), (), "", "review",
          pixels.check_classes),
        C("more_like", later("More like this"), ("S",), "image-search-outline", "photo", pixels.more_like),
        None,
        _verdict("model wrong", "Z", "robot-confused-outline"),
        _verdict("label wrong", "X", "tag-remove-outline"),
        _verdict("unsure", "C", "help-circle-outline"),
        C("no_verdict", later("Take the verdict back"), (), "eraser", "verdict", partial(_rule, None)),
        C("comment", later("Comment…"), ("V",), "comment-text-outline", "box", labelling.comment),
        C("tag", later("Tag the selection…"), ("G",), "tag-plus-outline", "review", tagging.tag_boxes),
        C("tag_image", later("Tag the image…"), ("Shift+G",), "", "review", tagging.tag_selected_images),
        C("tag_listed", later("Tag all listed images…"), ("Ctrl+G",), "", "review",
          tagging.tag_listed_images),
        None,
        C("iou_up", later("Raise the IoU"), ("]",), "", "run", _slide("iou", 0.05, 0.05)),
        C("iou_down", later("Lower the IoU"), ("[",), "", "run", _slide("iou", -0.05, 0.05)),
        C("conf_up", later("Raise the confidence"), (".",), "", "run", _slide("conf", 0.05, 0)),
        C("conf_down", later("Lower the confidence"), (",",), "", "run", _slide("conf", -0.05, 0)),
        C("conf_file", later("Apply a thresholds file…"), (), "", "run", runs.apply_thresholds),
        C("focus", later("Focus on a class…"), ("Ctrl+L",), "", "review", labelling.focus_class),
        C("next_shape", later("Compare by the next shape"), ("Shift+S",), "", "shapes", drawing.next_shape),
        C("next_split", later("Next split"), ("Ctrl+T",), "", "splits", loading.next_split),
        C("all_splits", later("All splits"), ("Ctrl+Shift+T",), "", "splits",
          lambda c: loading.show_splits(c, *c.session.review.main_splits)),
        C("scoring", later("Protocol: why do tools disagree?…"), (), "", "review", show_dialog.protocols),
    ),
    later("Model"): (
        C("model", later("Run an ONNX model…"), ("Ctrl+M",), "", "review", runs.pick_model),
        C("model_settings", later("Model settings…"), (), "", "model", runs.adjust_model),
        C("model_again", later("Run again with other settings…"), (), "", "model",
          partial(runs.adjust_model, as_new_run=True)),
        C("stop", later("Stop"), (), "", "busy", loading.stop),
        C("resume", later("Resume"), (), "", "paused", lambda c: c.live.resume()),
        None,
        C("predictions", later("Add a predictions file…"), (), "", "review",
          partial(loading.pick_predictions, folder=False)),
        C("predictions_folder", later("Add a predictions folder…"), (), "", "review",
          partial(loading.pick_predictions, folder=True)),
        C("rename_run", later("Rename this run…"), ("F2",), "", "run", runs.rename_run),
        C("remove_run", later("Remove this run"), (), "", "run", runs.remove_run),
        None,
        C("pick", later("Pick photos to label next…"), (), "", "review", pixels.pick_photos),
        C("embedder", later("Compare crops with…"), (), "", "review", pixels.choose_embedder),
        None,
    ),
    later("View"): (
        C("fit", later("Fit the image"), ("Ctrl+F",), "fit-to-screen-outline", "image",
          lambda c: c.canvas.fit()),
        C("zoom_to", later("Zoom to the selection"), ("F",), "magnify-scan", "box", labelling.zoom_to),
        C("zoom_in", later("Zoom in"), ("+", "="), "", "image", lambda c: c.canvas.zoom(1.4)),
        C("zoom_out", later("Zoom out"), ("-",), "", "image", lambda c: c.canvas.zoom(1 / 1.4)),
        _display("follow", later("Zoom to each error"), ("Shift+F",), "", "follow"),
        None,
        _display("hide", later("Hide the boxes"), ("H",), "eye-off-outline", "boxes", on=False),
        _display("captions", later("Show captions"), ("T",), "", "captions"),
        _display("matched", later("Show the labels of TPs"), ("L",), "", "matched_labels"),
        _status(Status.TP, later("Show true positives")),
        _status(Status.FP, later("Show false positives")),
        _status(Status.FN, later("Show false negatives")),
        C("brighter", later("Brighter"), ("B",), "", "image", _tone(20, 0)),
        C("darker", later("Darker"), ("Shift+B",), "", "image", _tone(-20, 0)),
        C("more_contrast", later("More contrast"), (), "", "image", _tone(0, 20)),
        C("less_contrast", later("Less contrast"), (), "", "image", _tone(0, -20)),
        None,
        C("next_part", later("Next panel"), ("F6",), "", "", lambda c: c.navigation.step_part(1)),
        C("previous_part", later("Previous panel"), ("Shift+F6",), "", "",
          lambda c: c.navigation.step_part(-1)),
        C("next_tab", later("Next tab"), ("Ctrl+Tab", "Ctrl+PgDown"), "", "review",
          lambda c: c.navigation.step_tab(1)),
        C("previous_tab", later("Previous tab"), ("Ctrl+Shift+Tab", "Ctrl+PgUp"), "", "review",
          lambda c: c.navigation.step_tab(-1)),
        C("context", later("Sort, copy or save a panel"), ("Shift+F10",), "", "review",
          lambda c: keyboard.open_menu()),
        C("image_tab", later("Back to the photo"), ("Ctrl+1",), "", "review",
          lambda c: c.navigation.show_image()),
        C("cleaning", later("Layout for cleaning labels"), ("F9",), "broom", "review",
          lambda c: c.navigation.toggle_cleaning(), lambda c: c.navigation.is_cleaning(),
          brief=later("Clean labels")),
        C("reset_layout", later("Reset the layout"), (), "", "review", lambda c: c.navigation.reset_layout()),
        C("preferences", later("Theme and language…"), (), "", "", show_dialog.appearance),
    ),
    later("Help"): (
        C("search", later("Search the commands…"), ("Ctrl+K", "Ctrl+Shift+P"), "magnify", "",
          show_dialog.search),
        C("shortcuts", later("Keyboard shortcuts"), ("F1",), "keyboard-outline", "", _show_shortcuts),
        C("explain", later("Explain this"), ("Shift+F1",), "", "", lambda c: keyboard.explain()),
        C("about", later("About reviewer"), (), "", "", show_dialog.about),
    ),
}
# fmt: on

"""One open review, and where the user is in it. Widgets read it and call it; they own no review state."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from PySide6.QtCore import QObject, QPoint, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from reviewer.analysis.examples import Examples, error_examples, status_examples
from reviewer.analysis.slices.filters import known
from reviewer.analysis.terms import terms
from reviewer.core.errors import InputError
from reviewer.core.i18n import later, tr
from reviewer.core.progress import silent
from reviewer.formats.split import ImageKey
from reviewer.gui.platform.tasks import Task, wait_for
from reviewer.gui.state.chosen import Chosen
from reviewer.gui.state.class_watch import ClassWatch
from reviewer.gui.state.copy_search import CopySearch
from reviewer.gui.state.likeness import Alike
from reviewer.gui.state.proposal import Proposal
from reviewer.gui.state.scene import Pick, Scene, pick_of
from reviewer.gui.state.view import SHOWS_WITHOUT_RUN, Setting, View, Viewer
from reviewer.gui.widgets.basic import single_shot
from reviewer.metrics.match import Status
from reviewer.metrics.scores import Scores
from reviewer.review.review import Review

INSTANT_BOXES = 700_000
"""Up to this many boxes, figures are computed on the GUI thread, within the frame that shows them.
Matching them all again counts four times, and starting afresh ten."""
_SHAPE_COST = 10
"""How many boxes it takes as long to match as one of any other shape."""


def _all_errors(view: View) -> Examples:
    return error_examples(view.scores, view.cls)


class ExampleQuery(NamedTuple):
    """What the gallery shows. `find` runs on a worker, and again whenever the view changes."""

    title: str
    find: Callable[[View], Examples] = _all_errors
    suspects: bool = False
    """The tiles are the queue of suspects instead."""
    alike: Alike | None = None
    """Or they are these look-alikes."""


class Session(QObject):
    """Use it on the GUI thread only; hand `view` to workers."""

    changed = Signal()
    """There is a new `view`."""
    setting_changed = Signal()
    """There is a new `setting`, which the view may take a moment to follow."""
    scene_changed = Signal()
    """There is a new `scene`: another image, view or selection."""
    image_changed = Signal()
    marks_changed = Signal()
    """Verdicts, tags, dismissals, reviewed marks or what is saved changed."""
    examples_changed = Signal()
    front_changed = Signal()
    tiles_changed = Signal()
    """Other tiles are selected in the gallery."""
    suspects_changed = Signal()
    decided = Signal(object)
    """These `Suspects` have just been fixed, dismissed or brought back."""
    undone = Signal()
    """A step has been undone or redone, and what it touched is selected on the photo."""
    menu_requested = Signal(QPoint)
    """The commands for the selection should be listed at this place on the screen."""
    revealed = Signal(bool)
    """The selection should be brought on screen; and, if true, zoomed to."""
    pointed_at = Signal(object)
    """This box of the current image should be zoomed to, though no object is there."""
    said = Signal(str)
    """A passing remark for the status bar."""
    failed = Signal(object)
    """The `InputError` that refused a change."""
    tuning_requested = Signal(dict)
    """The live run in front should have these NMS settings."""
    keep_requested = Signal()
    """Its new settings should become another run."""

    def __init__(self, review: Review, view: View | None = None, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.review = review
        self._viewer = Viewer(review)
        self.view = view or self._viewer.work(Setting(), None, False)(silent)
        self.setting = self.view.setting
        self.image = int(self.view.listed[0]) if len(self.view.listed) else -1
        """The current image, or -1 if none passes the filter."""
        self.selection: tuple[Pick, ...] = ()
        self.scene = Scene.of(self.view, self.image)
        self.examples = ExampleQuery(tr("All errors"), _all_errors)
        self.front = "image"
        """The name of the central tab in front. Keys act on what it shows as selected."""
        self._tiles: Chosen | None = None
        self._on_photo: Chosen | None = None
        self._proposal: Proposal | None = None
        self.listed_selection: list[int] = []
        """The rows selected in the image list. They count until the current image is none of them."""
        self.last_tag = ""
        self.drawing_class = 0
        self.brush_size = 16
        """In image pixels."""
        self.box_as_mask: bool | None = None
        """Whether a new box among masks is saved as a rectangular one. None until the user has said."""
        self.goal = "f_beta", 1.0
        """The kind and the target that the threshold advisor was last given."""
        self.untuned: dict[int, Mapping[str, Any]] = {}
        """By id: the settings that a live run had before its NMS was changed."""
        self.searches_all_splits: bool | None = None
        """Whether More like this shows every split first. None until the user has said."""
        self.class_watch = ClassWatch(review, self)
        self.class_watch.changed.connect(self.suspects_changed)
        self.class_watch.failed.connect(self.said)
        self.copy_search = CopySearch(review, self)
        self.copy_search.found.connect(self._follow_copies)
        self._dataset = review.dataset
        self._left_at: dict[tuple[str, ...], ImageKey] = {}
        """The last image in each choice of splits."""
        self._task = Task(self)
        self._slider_task = Task(self, "analysis")
        self._prepare_timer = single_shot(self, self._prepare_slider, 300)
        self._prepare_timer.start()
        self._order_is_stale = False
        self._untouched = True  # until the user acts, a finished model takes them to its worst image

    @property
    def scores(self) -> Scores:
        return self.view.scores

    @property
    def catching_up(self) -> bool:
        """A newer view is being worked out."""
        return self._task.busy

    @property
    def new_class(self) -> int:
        """What a new label gets: the class in focus, else the one used last."""
        return self.drawing_class if self.view.cls is None else self.view.cls

    def set(self, **fields: Any) -> None:
        """Change some fields of the setting, as in `set(conf=0.4)` or `set(cls=None)`."""
        setting = replace(self.setting, **fields)
        if setting != self.setting:
            self.setting, self._untouched = setting, False
            self.setting_changed.emit()
            self.refresh()

    def set_protocol(self, name: str, max_dets: int | None, class_blind: bool) -> None:
        if (name, max_dets, class_blind) != self.review.asked_protocol:
            self.review.set_protocol(name, max_dets, class_blind)
            if class_blind:
                self.setting = replace(self.setting, conf=float(self.setting.conf))
            self.examples = ExampleQuery(tr("All errors"), _all_errors)
            self.refresh()

    def set_shape(self, shape: str) -> None:
        if shape != self.review.shape:
            self.review.set_shape(shape)
            self.examples, self._untouched = ExampleQuery(tr("All errors"), _all_errors), False
            self.setting_changed.emit()
            self.refresh()

    def select_run(self, index: int) -> None:
        self.review.select_run(index)
        self.selection = tuple(pick for pick in self.selection if pick.is_label)
        self.refresh()

    def refresh(self, *, keep_order: bool = False, background: bool = False) -> None:
        """Bring the view up to date with the review. Edits keep the order, so "next" never skips an image."""
        self._order_is_stale |= not keep_order
        if not self.review.runs and self.setting.show not in SHOWS_WITHOUT_RUN:
            self.setting, self._order_is_stale = replace(self.setting, show="all"), True
        work = self._viewer.work(self.setting, self.view, not self._order_is_stale)
        if background or self._is_slow():
            self._task.start(work, self._show, replace=False)
        else:
            self._task.cancel()
            self._show(work(silent))

    def restart(self) -> None:
        """After a reload or a change of splits, which may change every id and row.

        It stays on the same image if that is shown, else returns to where these splits were left.
        """
        review, old, cls = self.review, self._dataset, self.setting.cls
        if self.image >= 0:
            self._left_at[old.split_names] = old.image_key(self.image)
        keys = (self._left_at.get(names) for names in (old.split_names, review.splits))
        image = next(
            (row for key in keys if key and (row := review.dataset.image_rows.get(key)) is not None), -1
        )
        name = None if cls is None else self.view.labels.classes[cls]
        cls = review.classes.index(name) if name in review.classes else None
        self._task.cancel()
        self.listed_selection = []
        self._dataset, self.selection, self._tiles = review.dataset, (), None
        where = known(review.facets(self.setting.where), self.setting.where)
        setting, window = replace(self.setting, cls=cls, only=None, where=where), self.parent()
        work = self._viewer.work(setting, None, False)
        if isinstance(window, QWidget) and self._is_slow():
            view = wait_for(window, tr("Loading…"), work, can_cancel=False)
        else:
            view = work(silent)
        self.setting, self.image = setting, image
        self.examples, self.drawing_class = ExampleQuery(tr("All errors"), _all_errors), 0
        self._show(view)
        for signal in (self.setting_changed, self.image_changed, self.marks_changed):
            signal.emit()

    def attempt(self, change: Callable[[], object], *, labels: bool = True) -> bool:
        """Change the review's labels, or only its marks, and show the result or say why not."""
        try:
            change()
            self._untouched &= not labels
        except InputError as error:
            self.failed.emit(error)
            return False
        finally:
            if labels or self.setting.where:
                self.refresh(keep_order=True)
            self.marks_changed.emit()
        return True

    def go_to(self, image: int, selection: Iterable[Pick] = ()) -> None:
        moved, self.image = image != self.image, image
        if image not in self.listed_selection:
            self.listed_selection = []
        self.select(selection)
        if moved:
            self.image_changed.emit()

    def select(self, picks: Iterable[Pick]) -> None:
        self.selection, self._untouched = tuple(picks), False
        self._proposal = self.proposal
        self.scene, self._on_photo = Scene.of(self.view, self.image, self.selection), None
        self.scene_changed.emit()

    def propose(self, proposal: Proposal) -> None:
        """Go to a suspect, and show its fix."""
        self._proposal = proposal
        self.go_to(proposal.suspect.image, proposal.picks)

    def withdraw_proposal(self) -> None:
        if self._proposal:
            self._proposal = None
            self.select(self.selection)

    @property
    def proposal(self) -> Proposal | None:
        shown, now = self._proposal, (self.image, self.selection, self.review.labels)
        return shown if shown and (shown.suspect.image, shown.picks, shown.labels) == now else None

    def command(self, name: str) -> QAction:
        """One of the window's, for a panel's button."""
        window = self.parent()
        assert window is not None
        return window.findChildren(QAction, name)[0]

    @property
    def selected_images(self) -> list[int]:
        """The current image, or all those that are selected with it in the image list."""
        listed = [image for image in self.listed_selection if self.view.browsed[image]]
        return listed if self.image in listed else [self.image] * (self.image >= 0)

    def select_tiles(self, chosen: Chosen | None) -> None:
        self._tiles = chosen
        self.tiles_changed.emit()

    @property
    def chosen(self) -> Chosen:
        """What the view in front shows as selected. Commands act on this."""
        if self.front == "image":
            if self._on_photo is None:
                suspect = (shown.row, shown.dismissed) if (shown := self.proposal) else ()
                self._on_photo = Chosen(self.scene.view, self.scene.examples(self.selected), *suspect)
            return self._on_photo
        if self.front == "gallery" and self._tiles is not None:
            return self._tiles
        return Chosen.nothing(self.view)

    @property
    def selected(self) -> list[int]:
        """The selected entries of `scene`."""
        return self.scene.entries(self.selection)

    def reveal(
        self, label: int = -1, prediction: int = -1, *, view: View | None = None, zoom: bool = False
    ) -> None:
        """Go to a box, given as a row of the tables of `view` (by default the current one), and select it."""
        view = view or self.view
        image = view.labels.image[label] if label >= 0 else view.predictions.image[prediction]
        self.go_to(int(image), [pick_of(view, label, prediction)])
        self.revealed.emit(zoom)

    def set_front(self, name: str) -> None:
        if name != self.front:
            self.front = name
            self.front_changed.emit()

    def show_examples(self, title: str, find: Callable[[View], Examples]) -> None:
        """Open the gallery on something."""
        self.show_query(ExampleQuery(title, find))

    def show_query(self, query: ExampleQuery) -> None:
        self.examples = query
        self.examples_changed.emit()

    def show_figure(self, name: str) -> None:
        """Open the gallery on the boxes behind a figure, for the class in focus."""
        if name in ("tp", "mean_iou"):
            self.show_examples(tr("True positives"), lambda v: status_examples(v.scores, Status.TP, v.cls))
        elif name in ("fp", "precision", "specificity", "fpr", "tn"):
            self.show_examples(tr("False positives"), lambda v: status_examples(v.scores, Status.FP, v.cls))
        elif name in ("fn", "recall", "sensitivity") or name.startswith("ar"):
            self.show_examples(tr("False negatives"), lambda v: status_examples(v.scores, Status.FN, v.cls))
        else:
            self.show_examples(tr("All errors"), _all_errors)

    def _follow_copies(self) -> None:
        self.refresh(keep_order=True)

    def _is_slow(self) -> bool:
        review, shown = self.review, self.scores
        rematches = self.setting.iou != shown.iou and not shown.scorer.slides_quickly
        weight = 10 if not review.scorer().ranked else 4 if rematches else 1
        weight *= _SHAPE_COST if weight > 1 and review.shape != "box" else 1
        return (len(review.predictions) + 5 * len(review.labels)) * weight > INSTANT_BOXES

    def _show(self, view: View) -> None:
        if view.scores.shape != self.scores.shape:
            self._follow_shape(self.scores.shape)
        before, self.view = self.view.setting, view
        if not self._task.busy:
            self._order_is_stale = False
        now, image = view.setting, self.image
        refiltered = replace(before, iou=now.iou, conf=now.conf, beta=now.beta) != now
        untouched = self._untouched
        if image < 0 or untouched or (refiltered and not view.browsed[image]):
            image = int(view.listed[0]) if len(view.listed) else -1
        self.go_to(image, self.selection if image == self.image else ())
        self._untouched = untouched
        self.changed.emit()
        if not self._prepare_timer.isActive():
            self._prepare_timer.start()

    def _follow_shape(self, old: str) -> None:
        """A run that comes or goes can change the shape too."""
        self.examples = ExampleQuery(tr("All errors"), _all_errors)
        if old not in self.review.shapes:
            text = later("A run has no {old}, so all runs are now scored by their {new}.")
            self.said.emit(tr(text, old=terms(old)["shapes"], new=terms(self.review.shape)["shapes"]))

    def _prepare_slider(self) -> None:
        """Not while a model is running, whose next results would undo the work."""
        scorer, run = self.scores.scorer, self.review.run
        if run and not (run.device and run.covered is not None) and not scorer.slides_quickly:
            self._slider_task.start(lambda _: scorer.prepare_slider(), lambda _: None, replace=False)

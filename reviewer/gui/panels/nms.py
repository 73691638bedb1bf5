"""The settings of a live run that can change without running its network again."""

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QCheckBox

from reviewer.core.i18n import tr
from reviewer.gui.panel import Panel
from reviewer.gui.state.session import Session
from reviewer.gui.state.view import View
from reviewer.gui.widgets.basic import FLUSH, column, label, push_button, row, single_shot, tip, widget_of
from reviewer.gui.widgets.threshold import Threshold
from reviewer.inference.settings import settings_of

_DRAGGING_MS = 120


class NmsPanel(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.iou = Threshold(
            tr("NMS IoU"), 0, 2, tr("Boxes that overlap more are merged. It is not the matching IoU.")
        )
        self.best_only = QCheckBox(tr("Best class only"))
        self.best_only.setToolTip(
            tip(tr("Evaluation lets a box count for several classes. Applications do not."))
        )
        self.keep = push_button(tr("Keep as a new run…"), session.keep_requested.emit)
        self.remark = label(role="muted", wrap=True)
        controls = (
            row(self.iou, None, margins=FLUSH),
            row(self.best_only, None, self.keep, margins=(4, 0, 4, 0)),
        )
        self.set_body(
            widget_of(column(*controls, row(self.remark, margins=(4, 0, 4, 0)), None, margins=(6, 8, 6, 4)))
        )
        self._pause = single_shot(self, self._apply, _DRAGGING_MS)
        self._shown: object = None
        self.iou.moved.connect(self._move)
        self.best_only.clicked.connect(self._apply)

    def hint(self, view: View) -> str:
        run = self.session.review.run
        live = run and run.settings is not None
        return "" if live else tr("NMS can be changed for a model that is run here, from the Model menu.")

    def present(self, view: View) -> None:
        if not (run := self.session.review.run) or run.settings is None:
            return
        # A result may arrive while the slider has moved on, and must not pull it back.
        if self._shown != (run.id, run.settings) and not (
            self._pause.isActive() or self.iou.slider.isSliderDown()
        ):
            self._shown, settings = (run.id, run.settings), settings_of(run.settings)
            self.iou.show_value(settings.nms_iou)
            with QSignalBlocker(self.best_only):
                self.best_only.setChecked(settings.best_class_only)
        self.iou.setEnabled("--nms-iou" in run.options)
        self.keep.setEnabled(self.session.untuned.get(run.id, run.settings) != run.settings)
        remarks = [
            tr("The network does not run again.") if self.iou.isEnabled() else tr("This model needs no NMS.")
        ]
        if run.seconds is not None:
            remarks.append(
                tr("It took {ms:,.1f} ms an image on {device}.", ms=run.seconds * 1000, device=run.device)
            )
        self.remark.setText(" ".join(remarks))

    def _move(self, value: float) -> None:
        self.iou.show_value(value)
        self._pause.start()

    def _apply(self) -> None:
        self._pause.stop()
        changes = {"nms_iou": self.iou.field.value(), "best_class_only": self.best_only.isChecked()}
        self.session.tuning_requested.emit(changes)

"""Choosing the scoring rules, and seeing why tools disagree."""

from dataclasses import replace

from PySide6.QtWidgets import QCheckBox, QDialog, QDoubleSpinBox, QSpinBox, QWidget

from reviewer.analysis import tables
from reviewer.analysis.tables.protocols import protocol_table, step_table
from reviewer.core.i18n import later, tr
from reviewer.core.progress import Progress
from reviewer.core.shapes import SHAPES
from reviewer.gui.platform.tasks import Task
from reviewer.gui.state.session import Session
from reviewer.gui.widgets.basic import DIALOG_MARGINS, ButtonBox, accessible, choice, column, label, row
from reviewer.gui.widgets.columns import Column, longest
from reviewer.gui.widgets.tables import Table
from reviewer.metrics.disagreement import SHOWN, Disagreement

AUTOMATIC = -1


class ProtocolDialog(QDialog):
    """Changes take effect at once."""

    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Why do tools disagree?"))
        self.resize(1240, 540)
        self._session, self._task = session, Task(self)
        self._tools = Disagreement(session.scores)
        name, max_dets, class_blind = session.review.asked_protocol
        self.protocol = choice(tr("Protocol"), list(self._tools.protocols))
        self.source = choice(tr("Start from"), list(self._tools.protocols))
        self.protocol.setCurrentText(name)
        self.source.setCurrentText("coco" if name == "ultralytics-legacy" else "ultralytics-legacy")
        cap_tip = tr("Predictions per image and class that count towards AP. 0 means no cap.")
        self.cap = accessible(QSpinBox(minimum=AUTOMATIC, maximum=1_000_000), tr("Cap"), cap_tip)
        self.cap.setKeyboardTracking(False)
        self.cap.setSpecialValueText(tr("Automatic"))
        self.cap.setValue(AUTOMATIC if max_dets is None else max_dets)
        self.blind = QCheckBox(tr("Class-blind"))
        self.blind.setChecked(class_blind)
        self.blind.setToolTip(tr("Match boxes whatever their classes."))
        beta = QDoubleSpinBox(minimum=0.05, maximum=1000, singleStep=0.25, value=session.setting.beta)
        self.beta = accessible(beta, tr("Beta of F-beta"))
        shape, heading = session.review.shape, tr("The same boxes under each protocol")
        heading = heading if shape == "box" else tr("Each protocol, by {shape}", shape=tr(SHAPES[shape]))
        self.side_by_side = Table(heading)
        self.way = Table(tr("One rule at a time"))
        self._total, buttons, edges = label(role="muted"), ButtonBox(self), (0, 4, 0, 4)
        buttons.cancel.setAutoDefault(False)
        rules = label(tr("Protocol")), self.protocol, label(tr("Cap")), self.cap, self.blind
        parts = (
            row(*rules, None, label(tr("Beta of F-beta")), self.beta, margins=edges),
            label(heading, "heading"),
            self.side_by_side,
            row(label(tr("One rule at a time, starting from"), "heading"), self.source, None, margins=edges),
            self.way,
            row(self._total, None, buttons, margins=edges),
        )
        self.setLayout(column(*parts, margins=DIALOG_MARGINS))
        self.protocol.activated.connect(self._apply)
        for signal in (self.cap.valueChanged, self.blind.toggled, self.beta.valueChanged):
            signal.connect(self._apply)
        self.source.currentIndexChanged.connect(self._compare)
        session.changed.connect(self._restart)
        self.protocol.setFocus()
        self._compare()

    def _apply(self) -> None:
        cap = None if self.cap.value() == AUTOMATIC else self.cap.value()
        self._session.set_protocol(self.protocol.currentText(), cap, self.blind.isChecked())
        self._session.set(beta=self.beta.value())

    def _restart(self) -> None:
        *_, last = self._tools.protocols  # If that is `lvis`, it stays on offer.
        self._tools = Disagreement(self._session.scores, last)
        self._compare()

    def _compare(self) -> None:
        if not self._session.view.has_run:
            self._total.setText(tr("Add predictions or run a model, from the Model menu."))
            return
        tools, source, target = self._tools, self.source.currentText(), self.protocol.currentText()

        iou = self._session.scores.iou

        def work(progress: Progress) -> tuple[tables.Table, tables.Table]:
            return protocol_table(tools, iou, progress), step_table(tools.steps(source, target), iou)

        self._total.setText(tr("Scoring under each protocol…"))
        self._task.start(work, self._show)

    def _show(self, result: tuple[tables.Table, tables.Table]) -> None:
        protocols, steps = result
        shown = [
            Column.of(protocols["protocol"], width=14, left=True, keys=None),
            *(
                Column.of(protocols[n], longest=longest(protocols[n].values, 80), keys=None)
                for n in self._tools.rules
            ),
            *(Column.of(protocols[name], spare=int(name == "ap"), keys=None) for name in SHOWN),
        ]
        self.side_by_side.show_items(len(protocols), shown)
        self.side_by_side.select_items([self.protocol.currentIndex()])
        rule, *others = (Column.of(data, keys=None) for data in steps.columns)
        self.way.show_items(len(steps), [replace(rule, width=16, left=True), *others])
        before, after = (protocols["map50"].text(box.currentIndex()) for box in (self.source, self.protocol))
        source, target = self.source.currentText(), self.protocol.currentText()
        text = later("mAP50 goes from {before} under {source} to {after} under {target}.")
        self._total.setText(tr(text, before=before, after=after, source=source, target=target))

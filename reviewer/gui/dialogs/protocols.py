"""Choosing the scoring rules, and seeing why tools disagree."""

from PySide6.QtWidgets import QCheckBox, QDialog, QDoubleSpinBox, QSpinBox, QWidget

from reviewer.core.i18n import tr
from reviewer.core.progress import Progress
from reviewer.gui.platform.tasks import Task
from reviewer.gui.state.session import Session
from reviewer.gui.widgets.basic import DIALOG_MARGINS, ButtonBox, choice, column, label, row
from reviewer.gui.widgets.tables import Column, Table, longest
from reviewer.metrics.disagreement import RULES, SHOWN, Disagreement, Step, describe, in_points
from reviewer.metrics.glossary import FIGURES
from reviewer.metrics.protocols import PROTOCOLS

Figures = dict[str, float | None]
AUTOMATIC = -1


class ProtocolDialog(QDialog):
    """Changes take effect at once."""

    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Why do tools disagree?"))
        self.resize(1240, 480)
        self._session, self._task = session, Task(self)
        self._tools = Disagreement(session.scores)
        name, max_dets, class_blind = session.review.asked_protocol
        self.protocol = choice(tr("Protocol"), list(PROTOCOLS))
        self.source = choice(tr("Start from"), list(PROTOCOLS))
        self.protocol.setCurrentText(name)
        self.source.setCurrentText("coco" if name == "ultralytics-legacy" else "ultralytics-legacy")
        self.cap = QSpinBox(minimum=AUTOMATIC, maximum=1_000_000)
        self.cap.setKeyboardTracking(False)
        self.cap.setSpecialValueText(tr("Automatic"))
        self.cap.setValue(AUTOMATIC if max_dets is None else max_dets)
        self.cap.setAccessibleName(tr("Cap"))
        self.cap.setToolTip(tr("Predictions per image and class that count towards AP. 0 means no cap."))
        self.blind = QCheckBox(tr("Class-blind"))
        self.blind.setChecked(class_blind)
        self.blind.setToolTip(tr("Match boxes whatever their classes."))
        self.beta = QDoubleSpinBox(minimum=0.05, maximum=1000, singleStep=0.25, value=session.setting.beta)
        self.beta.setAccessibleName(tr("Beta of F-beta"))
        self.side_by_side = Table(tr("The same boxes under each protocol"))
        self.way = Table(tr("One rule at a time"))
        self._total, buttons, edges = label(role="muted"), ButtonBox(self), (0, 4, 0, 4)
        buttons.cancel.setAutoDefault(False)
        rules = label(tr("Protocol")), self.protocol, label(tr("Cap")), self.cap, self.blind
        parts = (
            row(*rules, None, label(tr("Beta of F-beta")), self.beta, margins=edges),
            label(tr("The same boxes under each protocol"), "heading"),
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
        self._tools = Disagreement(self._session.scores)
        self._compare()

    def _compare(self) -> None:
        if not self._session.view.has_run:
            self._total.setText(tr("Add predictions or run a model, from the Model menu."))
            return
        tools, source, target = self._tools, self.source.currentText(), self.protocol.currentText()

        def work(progress: Progress) -> tuple[Disagreement, dict[str, Figures], list[Step]]:
            figures = {}
            for done, (name, protocol) in enumerate(tools.protocols.items()):
                progress(done, len(PROTOCOLS))
                figures[name] = tools.figures(protocol)
            return tools, figures, tools.steps(source, target)

        self._total.setText(tr("Scoring under each protocol…"))
        self._task.start(work, self._show)

    def _show(self, result: tuple[Disagreement, dict[str, Figures], list[Step]]) -> None:
        tools, figures, steps = result
        protocols = list(tools.protocols.values())
        titles = {name: tr(FIGURES[name].title) for name in SHOWN} | {
            "ap": tr("AP at {iou:.2f}", iou=self._session.scores.iou)
        }

        def figure(name: str) -> Column:
            texts = [in_points(figures[protocol.name][name]) for protocol in protocols]
            return Column(titles[name], texts.__getitem__, 5, spare=int(name == "ap"))

        def rule(name: str) -> Column:
            texts = [describe(protocol, name) for protocol in protocols]
            return Column(tr(RULES[name]), texts.__getitem__, longest=longest(texts, 80))

        def change(name: str) -> Column:
            return Column(titles[name], lambda i: in_points(steps[i].change[name], signed=True), 5)

        name = Column(tr("Protocol"), lambda i: str(protocols[i]), 14, left=True)
        self.side_by_side.show_items(len(protocols), [name, *map(rule, RULES), *map(figure, SHOWN)])
        self.side_by_side.select_items([self.protocol.currentIndex()])
        what = Column(tr("Rule"), lambda i: steps[i].rule, 16, left=True)
        sides = Column(tr("From"), lambda i: steps[i].before), Column(tr("To"), lambda i: steps[i].after)
        self.way.show_items(len(steps), [what, *sides, *map(change, SHOWN)])
        source, target = self.source.currentText(), self.protocol.currentText()
        self._total.setText(
            tr(
                "mAP50 goes from {before} under {source} to {after} under {target}.",
                before=in_points(figures[source]["map50"]),
                after=in_points(figures[target]["map50"]),
                source=source,
                target=target,
            )
        )

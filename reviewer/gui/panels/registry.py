"""Which panels there are and where they go. A panel is imported and built when it is first seen."""

from functools import partial
from importlib import import_module
from typing import Literal, NamedTuple

from PySide6.QtCore import QSize, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QApplication, QDockWidget, QWidget

from reviewer.core.i18n import later, tr
from reviewer.gui.panel import Panel
from reviewer.gui.platform.idle_queue import IdleQueue
from reviewer.gui.state.session import Session
from reviewer.gui.widgets import keyboard
from reviewer.gui.widgets.basic import column


class PanelInfo(NamedTuple):
    name: str
    title: str
    group: Literal["centre", "left top", "left bottom", "right top", "right middle", "right bottom"]
    source: str
    """The module within `reviewer.gui`, and the class."""
    key: str = ""


PANELS = (
    PanelInfo("gallery", later("Gallery"), "centre", "gallery.panel:GalleryPanel", "Ctrl+2"),
    PanelInfo("slices", later("Findings"), "centre", "panels.findings:SlicesPanel", "Ctrl+3"),
    PanelInfo("images", later("Image list"), "left top", "panels.images:ImagesPanel"),
    PanelInfo("suspects", later("Suspects"), "left top", "panels.suspects.panel:SuspectsPanel"),
    PanelInfo("verdicts", later("Verdicts"), "left top", "panels.verdicts:VerdictsPanel"),
    PanelInfo("notes", later("Notes"), "left top", "panels.notes:NotesPanel"),
    PanelInfo("boxes", later("Boxes"), "left bottom", "panels.boxes:BoxesPanel"),
    PanelInfo("changes", later("Changes"), "left bottom", "panels.changes:ChangesPanel"),
    PanelInfo("classes", later("Classes"), "right top", "panels.classes:ClassesPanel"),
    PanelInfo("figures", later("All figures"), "right top", "panels.figures:FiguresPanel"),
    PanelInfo("nms", later("NMS"), "right top", "panels.nms:NmsPanel"),
    PanelInfo("pr", later("PR"), "right middle", "panels.curves:PrPanel"),
    PanelInfo("roc", later("ROC"), "right middle", "panels.curves:RocPanel"),
    PanelInfo("f1", later("F1"), "right middle", "panels.curves:ConfidencePanel"),
    PanelInfo("iou", later("AP by IoU"), "right middle", "panels.curves:IouPanel"),
    PanelInfo("errors", later("Errors"), "right bottom", "panels.errors:ErrorsPanel"),
    PanelInfo("confusion", later("Confusion"), "right bottom", "panels.confusion:ConfusionPanel"),
    PanelInfo("advisor", later("Thresholds"), "centre", "panels.thresholds.panel:AdvisorPanel", "Ctrl+4"),
    PanelInfo("compare", later("Compare"), "centre", "panels.compare.panel:ComparePanel", "Ctrl+5"),
    PanelInfo("copies", later("Copies"), "centre", "panels.copies.panel:CopiesPanel", "Ctrl+6"),
)

_MAPPING_MS = 150
"""A window manager will not activate a new window until it has shown it."""
_HEIGHT_SHARES = {"left top": 58, "left bottom": 42, "right top": 31, "right middle": 36, "right bottom": 33}


class PanelHost(QWidget):
    """The lasting widget of a dock or tab. It builds its panel anew for each session."""

    def __init__(self, info: PanelInfo, idle: IdleQueue) -> None:
        super().__init__()
        self.info, self._idle = info, idle
        self.panel: Panel | None = None
        self._session: Session | None = None
        self._layout = column()
        self.setLayout(self._layout)
        self.active, self._enlarged = True, False
        self.setAccessibleName(tr(info.title))
        self.setMinimumSize(200, 90)

    def sizeHint(self) -> QSize:
        whole, group = self.window().size(), self.info.group
        width = max(320, whole.width() // 5) if "left" in group else max(390, whole.width() // 4)
        return QSize(width, (whole.height() - 260) * _HEIGHT_SHARES.get(group, 100) // 100)

    def set_active(self, active: bool) -> None:
        """Qt keeps a dock behind another tab "visible", off screen. Hiding its panel stops its work."""
        self.active = active
        if self.panel:
            self.panel.setVisible(active)
        self.build_soon()

    @property
    def pending(self) -> bool:
        """Whether the panel is on screen, but has yet to be built."""
        return self.active and self.isVisible() and self._session is not None and not self.panel

    def attach(self, session: Session | None) -> None:
        self._session = session
        if self.panel:
            self.panel.hide()
            self.panel.deleteLater()
            self.panel = None
        self.build_soon()

    def build(self) -> Panel | None:
        if self._session and not self.panel:
            module, name = self.info.source.split(":")
            panel: Panel = getattr(import_module(f"reviewer.gui.{module}"), name)(self._session)
            panel.enlarge_requested.connect(self._enlarge)
            self._session.examples_changed.connect(self.shrink_back)
            self._layout.addWidget(panel)
            panel.setVisible(self.active)
            self.panel = panel
        return self.panel

    def showEvent(self, event: QShowEvent) -> None:
        self.build_soon()

    def build_soon(self) -> None:
        if self.pending:
            self._idle.add(self._build_if_pending)

    def _build_if_pending(self) -> None:
        if self.pending:
            self.build()

    def _enlarge(self) -> None:
        if isinstance(dock := self.parentWidget(), QDockWidget):
            whole, focus = self.window().geometry(), QApplication.focusWidget()
            by_keys = focus is not None and keyboard.reached_by_keys(focus)
            self._enlarged = not dock.isFloating()
            dock.setFloating(self._enlarged)
            if self._enlarged:
                dock.setGeometry(whole.adjusted(120, 80, -120, -60))
            else:
                dock.raise_()
            if by_keys:
                QTimer.singleShot(_MAPPING_MS, self, partial(self._take_keys, self._enlarged))

    def _take_keys(self, enlarged: bool) -> None:
        """Unless it has meanwhile made way for its examples."""
        if enlarged == self._enlarged:
            keyboard.enter(self)

    def shrink_back(self) -> None:
        """Put an enlarged panel back, since it covers the central tabs."""
        dock = self.parentWidget()
        if self._enlarged and isinstance(dock, QDockWidget) and dock.isFloating():
            self._enlarged = False
            dock.setFloating(False)
            dock.raise_()
            dock.activateWindow()

"""Starting the application, and surviving its own faults."""

import gc
import sys
import traceback
from types import TracebackType

from PySide6.QtCore import QLibraryInfo, QLocale, QObject, QTimer, QTranslator
from PySide6.QtWidgets import QApplication

from reviewer.core.crashes import log_crash
from reviewer.core.errors import InputError
from reviewer.core.i18n import LANGUAGES, set_language, tr
from reviewer.gui.platform import preferences, tuning
from reviewer.gui.platform.tasks import Waiting
from reviewer.gui.shell.window import Window
from reviewer.gui.state.opening import Opening
from reviewer.gui.widgets import prompts, theme


class Caretaker(QObject):
    """Collects garbage on the GUI thread only, where Qt objects may die, and reports uncaught errors."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._ticks, self._reporting = 0, False
        timer = QTimer(self, interval=1000)
        timer.timeout.connect(self._collect)
        timer.start()

    def report(self, kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        if isinstance(error, KeyboardInterrupt):
            QApplication.exit(130)
            return
        text = str(error) if isinstance(error, InputError | OSError) else self._log(error)
        if not self._reporting:  # a fault in painting would otherwise open dialogs without end
            self._reporting = True
            QTimer.singleShot(0, self, lambda: self._tell(text))

    def follow_system_theme(self) -> None:
        theme.apply(preferences.text("theme", "system"))

    def _log(self, error: BaseException) -> str:
        try:
            log = log_crash(error)
        except OSError:
            return "".join(traceback.format_exception(error))
        return tr(
            "Something went wrong inside reviewer. Your edits are safe. The details are in {path}.", path=log
        )

    def _tell(self, text: str) -> None:
        prompts.tell(QApplication.activeWindow(), text)
        self._reporting = False

    def _collect(self) -> None:
        if isinstance(QApplication.activeModalWidget(), Waiting):
            return  # such work can hold a million objects, which a collection would pause to visit
        self._ticks += 1
        if self._ticks == 3:
            gc.freeze()  # the modules' own objects, which would make each full collection a visible pause
        gc.collect(2 if self._ticks % 10 == 0 else 1)
        if self._ticks % 10 == 5:
            tuning.give_back()


def use_language(app: QApplication) -> None:
    """The user's choice, else the system's."""
    code = preferences.text("language", "system")
    if code not in LANGUAGES:
        code = "zh_CN" if QLocale.system().language() == QLocale.Language.Chinese else "en"
    set_language(code)
    if code == "zh_CN":  # Qt's own fallback on Linux can be the Japanese cut of this font
        font = app.font()
        font.setFamilies([font.family(), "Noto Sans CJK SC"])
        app.setFont(font)
    translator = QTranslator(app)
    if code != "en" and translator.load(
        f"qtbase_{code}", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
    ):
        app.installTranslator(translator)


def start(request: Opening | None) -> tuple[QApplication, Window]:
    gc.disable()
    tuning.share_one_heap()
    sys.setswitchinterval(0.001)  # a busy worker then delays each step of a paint by 1 ms at most, not 5
    app = QApplication(["reviewer"])
    app.setDesktopFileName("reviewer")
    caretaker = Caretaker(app)
    sys.excepthook = caretaker.report
    use_language(app)
    theme.postpone_icons()
    caretaker.follow_system_theme()
    app.styleHints().colorSchemeChanged.connect(caretaker.follow_system_theme)
    window = Window()
    if request:
        window.inputs.open(request)
    window.show()
    return app, window


def run(request: Opening | None) -> int:
    app, window = start(request)
    status = app.exec()
    window.inputs.stop()
    return status

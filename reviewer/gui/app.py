"""Starting the application, and surviving its own faults."""

import gc
import sys
import traceback
from types import TracebackType

from PySide6.QtCore import QLibraryInfo, QLocale, QObject, QTimer, QTimerEvent, QTranslator
from PySide6.QtWidgets import QApplication

from reviewer.core import tuning
from reviewer.core.crashes import log_crash
from reviewer.core.errors import InputError
from reviewer.core.i18n import LANGUAGES, set_language, tr
from reviewer.gui.commands import loading
from reviewer.gui.platform import preferences
from reviewer.gui.platform.tasks import Waiting
from reviewer.gui.shell.window import Window
from reviewer.gui.state.opening import OpenRequest
from reviewer.gui.widgets import prompts, theme


class GarbageCollector(QObject):
    """Collects cycles on the GUI thread, in place of Python, which might destroy a Qt object on a worker."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._seconds = 0
        gc.disable()
        self.startTimer(1000)

    def timerEvent(self, event: QTimerEvent) -> None:
        if isinstance(QApplication.activeModalWidget(), Waiting):
            return  # such work can hold a million objects, which a collection would pause to visit
        self._seconds += 1
        if self._seconds == 3:
            tuning.freeze_live_objects()
        gc.collect(2 if self._seconds % 10 == 0 else 1)
        if self._seconds % 10 == 5:
            tuning.forget_source_text()
            tuning.release_free_memory()


class ErrorReporter(QObject):
    """Logs uncaught exceptions, and tells the user."""

    _reporting = False

    def report(self, kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        if isinstance(error, KeyboardInterrupt):
            QApplication.exit(130)
            return
        text = str(error) if isinstance(error, InputError | OSError) else self._log(error)
        if not self._reporting:  # a fault in painting would otherwise open dialogs without end
            self._reporting = True
            QTimer.singleShot(0, self, lambda: self._tell(text))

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


def use_theme() -> None:
    theme.apply(preferences.text("theme", "system"))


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
    translator, folder = QTranslator(app), QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
    if code != "en" and translator.load(f"qtbase_{code}", folder):
        app.installTranslator(translator)


def start(request: OpenRequest | None) -> tuple[QApplication, Window]:
    tuning.share_one_heap()
    tuning.switch_threads_sooner()
    app = QApplication(["reviewer"])
    app.setDesktopFileName("reviewer")
    GarbageCollector(app)
    sys.excepthook = ErrorReporter(app).report
    use_language(app)
    theme.postpone_icons()
    use_theme()
    app.styleHints().colorSchemeChanged.connect(use_theme)
    window = Window()
    if request:
        loading.open_review(window.context, request)
    window.show()
    return app, window


def run(request: OpenRequest | None) -> int:
    app, window = start(request)
    status = app.exec()
    loading.stop(window.context)
    return status

"""The dark and light themes, and icons that follow them."""

from dataclasses import asdict, dataclass
from string import Template

from PySide6.QtCore import QDir, QObject, Qt
from PySide6.QtGui import QAction, QColor, QIcon, QPalette
from PySide6.QtWidgets import QAbstractButton, QApplication

from reviewer.core import palette
from reviewer.core.paths import resource
from reviewer.metrics.match import Status

STATUS_COLORS = {status: palette.STYLES[status.name.lower()].color for status in Status}
"""For drawing on photos. In panels, use `status_color`."""


@dataclass(frozen=True)
class Colors:
    window: str
    panel: str
    raised: str
    field: str
    stage: str
    """Behind the photo."""
    line: str
    text: str
    muted: str
    faint: str
    accent: str
    button: str
    selection: str
    good: str
    bad: str
    warning: str


DARK = Colors(
    *("#16181d", "#1e2128", "#2a2e37", "#14161a", "#0d0e11", "#363b46", "#e4e7ec", "#98a1b0", "#5c6472"),
    *("#4da3ff", "#2470d6", "#263c5a", "#4cc38a", "#ff7a70", "#f2b84b"),
)
LIGHT = Colors(
    *("#eef0f3", "#ffffff", "#e1e5ea", "#ffffff", "#d5d9df", "#ccd1d9", "#1b2028", "#5b6472", "#a0a7b2"),
    *("#1668d0", "#1668d0", "#d5e6fb", "#157a4b", "#c2352b", "#8f5d00"),
)

_NOTE_ICONS = {
    "found": ("check-circle-outline", "good"),
    "info": ("information-outline", "muted"),
    "warning": ("alert-outline", "warning"),
    "question": ("help-circle-outline", "warning"),
    "problem": ("alert-circle-outline", "bad"),
    "offer": ("lightbulb-outline", "accent"),
    "chosen": ("pencil-outline", "accent"),
}

_colors = DARK
_icons_wanted = True


def colors() -> Colors:
    """The current theme's. Read them when painting, or on `QEvent.PaletteChange`, since they can change."""
    return _colors


def status_color(status: int) -> str:
    """A status's colour for text and marks on a panel."""
    color = STATUS_COLORS[Status(status)]
    return color if _colors is DARK else palette.ON_WHITE[color]


def apply(mode: str = "system") -> None:
    """Use the "dark" or "light" theme, or follow the "system", which is dark unless it says light."""
    global _colors
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    system_is_light = app.styleHints().colorScheme() == Qt.ColorScheme.Light
    _colors = c = LIGHT if mode == "light" or (mode == "system" and system_is_light) else DARK
    role, shades = QPalette.ColorRole, QPalette(QColor(c.raised), QColor(c.window))
    texts = (role.WindowText, role.Text, role.ButtonText, role.HighlightedText)
    for name, color in {
        **dict.fromkeys(texts, c.text),
        role.Base: c.panel,
        role.AlternateBase: c.window,
        role.PlaceholderText: c.muted,
        role.Highlight: c.selection,
        role.Accent: c.accent,
        role.Link: c.accent,
    }.items():
        shades.setColor(name, QColor(color))
    for name in texts:
        shades.setColor(QPalette.ColorGroup.Disabled, name, QColor(c.faint))
    if not app.styleSheet():
        app.setStyle("Fusion")
        QDir.addSearchPath("theme", str(resource("theme")))
    app.setPalette(shades)
    app.setStyleSheet(Template(resource("theme", "window.qss").read_text("utf-8")).substitute(asdict(c)))
    for window in app.topLevelWidgets():
        refresh_icons(window)


def icon(name: str, color: str | None = None) -> QIcon:
    """A Material Design icon, such as "folder-open-outline"."""
    import qtawesome

    return QIcon(qtawesome.icon(f"mdi6.{name}", color=color or _colors.text, color_disabled=_colors.faint))


def note_icon(kind: str) -> QIcon:
    """For a note's level, or another kind of finding."""
    name, color = _NOTE_ICONS[kind]
    return icon(name, getattr(_colors, color))


def decorate(target: QAction | QAbstractButton, name: str) -> None:
    """Give an action or a button an icon that follows the theme."""
    target.setProperty("icon_name", name)
    if _icons_wanted:
        target.setIcon(icon(name))


def postpone_icons() -> None:
    """Leave the icon fonts unloaded until `load_icons`, so that the first photo shows sooner."""
    global _icons_wanted
    _icons_wanted = False


def load_icons(window: QObject) -> None:
    global _icons_wanted
    if not _icons_wanted:
        _icons_wanted = True
        refresh_icons(window)


def refresh_icons(window: QObject) -> None:
    for target in (*window.findChildren(QAction), *window.findChildren(QAbstractButton)):
        if isinstance(target, QAction | QAbstractButton) and (name := target.property("icon_name")):
            decorate(target, name)

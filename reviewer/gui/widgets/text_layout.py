"""Short texts, laid out once. Shaping a string costs far more than drawing it, and most come again."""

from functools import lru_cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QFont, QFontMetrics, QStaticText, QTransform


class TextCache:
    """For one font, on the GUI thread. Draw with `QPainter.drawStaticText`, in that font."""

    def __init__(self, font: QFont) -> None:
        self.font, self.metrics = QFont(font), QFontMetrics(font)
        self.height = self.metrics.height()
        self.shaped = lru_cache(4096)(self._shape)

    def _shape(
        self, text: str, room: int, cut: Qt.TextElideMode = Qt.TextElideMode.ElideRight
    ) -> tuple[QStaticText, int, int]:
        """The text, cut to `room` pixels, its width, and its height, which is greater in Chinese."""
        shaped = QStaticText(text.replace("\n", " "))
        shaped.setTextFormat(Qt.TextFormat.PlainText)
        shaped.prepare(QTransform(), self.font)
        if shaped.size().width() > room:
            shaped.setText(self.metrics.elidedText(shaped.text(), cut, room))
            shaped.prepare(QTransform(), self.font)
        return shaped, round(shaped.size().width()), round(shaped.size().height())


_caches: dict[str, TextCache] = {}


def text_cache(font: QFont) -> TextCache:
    key = font.key()
    if key not in _caches:
        _caches[key] = TextCache(font)
    return _caches[key]

"""Choosing the named groups, such as tags, that the scores are narrowed to."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QWidget

from reviewer.analysis.slices.facets import Facet
from reviewer.analysis.slices.filters import Condition
from reviewer.core.i18n import tr
from reviewer.gui.state.session import Session
from reviewer.gui.widgets.basic import menu_text

_WIDEST = 320


class GroupMenu(QMenu):
    """A submenu for each key. It is filled as it opens, since tags come and go."""

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self._session = session
        self.aboutToShow.connect(self._fill)

    def _fill(self) -> None:
        self.clear()
        for submenu in self.findChildren(QMenu, options=Qt.FindChildOption.FindDirectChildrenOnly):
            submenu.deleteLater()
        keyed: dict[tuple[str, str], dict[str, str]] = {}
        for facet in self._session.review.facets():
            for value, size in _sizes(facet):
                text = f"{self._text(facet.name(value))}\t{size:,}"
                keyed.setdefault((facet.key, facet.title), {})[value] = text
        for (key, title), texts in keyed.items():
            only = self.addMenu(self._text(title))
            self._offer(only, key, texts, excludes=False)
            only.addSeparator()
            self._offer(only.addMenu(tr("Leave out")), key, texts, excludes=True)
        if not keyed:
            self.addAction(tr("No tags, attributes or families of file names")).setEnabled(False)

    def _offer(self, menu: QMenu, key: str, texts: dict[str, str], *, excludes: bool) -> None:
        for value, text in texts.items():
            condition = Condition(key, value, excludes)
            action = menu.addAction(text, partial(toggle, self._session, condition))
            action.setCheckable(True)
            action.setChecked(str(condition) in self._session.setting.where)

    def _text(self, text: str) -> str:
        return menu_text(self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, _WIDEST))


def toggle(session: Session, condition: Condition) -> None:
    """Set or lift a condition. It takes the place of its opposite."""
    both, where = {str(condition._replace(excludes=way)) for way in (False, True)}, session.setting.where
    others = tuple(text for text in where if text not in both)
    session.set(where=others if str(condition) in where else (*others, str(condition)))


def _sizes(facet: Facet) -> Iterator[tuple[str, int]]:
    """How many images or objects each group has. One that holds none or all is no filter."""
    objects = facet.objects
    codes = facet.codes[objects.images >= 0] if objects else facet.codes
    sizes = np.bincount(codes + 1, minlength=len(facet.values) + 1)[1:].tolist()
    for value, size in zip(facet.values, sizes, strict=True):
        if objects and objects.predictions is not None:
            yield value, size + len(objects.predictions)
        elif 0 < size < len(codes):
            yield value, size

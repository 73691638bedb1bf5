"""The scrolling grid. Only the tiles in sight exist, and the selection is one mask."""

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QRect, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QHelpEvent,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QResizeEvent,
)
from PySide6.QtWidgets import QAbstractScrollArea, QFrame, QToolTip

from reviewer.core.arrays import Bools, Ints
from reviewer.core.i18n import tr
from reviewer.gui.gallery.alike_listing import AlikeListing
from reviewer.gui.gallery.alike_tiles import alike_tile
from reviewer.gui.gallery.crops import CropCache
from reviewer.gui.gallery.listing import Listing
from reviewer.gui.gallery.tile import Tile, caption_height, tile_of
from reviewer.gui.widgets import theme
from reviewer.gui.widgets.basic import tip
from reviewer.gui.widgets.keyboard import PASSES_KEYS
from reviewer.review.review import Review

PADDING = 5
Key = Qt.Key
Modifier = Qt.KeyboardModifier


class Grid(QAbstractScrollArea):
    selection_changed = Signal()
    opened = Signal(int)
    menu_requested = Signal(QPoint)
    """At this place on the screen."""

    def __init__(self, review: Review, wanted_side: int) -> None:
        super().__init__()
        self.setAccessibleName(tr("Gallery"))
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setProperty(PASSES_KEYS, True)
        self.listing: Listing | None = None
        self.selected: Bools = np.zeros(0, bool)
        self.current = -1
        self.crops = CropCache(self)
        self.crops.arrived.connect(self.viewport().update)
        self._review, self._wanted_side, self._anchor = review, wanted_side, 0
        self._tiles: dict[int, Tile] = {}
        self._columns, self._side, self._row_height = 1, wanted_side, wanted_side

    def show_listing(self, listing: Listing) -> None:
        """A newer listing of the same thing keeps the selection, and the scroll unless the order changed.

        If the selected tiles have gone, the one that followed the first of them is selected.
        """
        before, self.listing, heir = self.listing, listing, -1
        if before is not None and before.view.images is not listing.view.images:
            self.crops.clear()
        if before is not None and before.query is listing.query:
            was, self.selected = self.selected, np.isin(listing.keys, before.keys[self.selected])
            if was.any() and not self.selected.any():
                heir = _successor(before.keys, int(was.argmax()), listing.keys)
            elif self.selected.any() and self.current >= 0 and before.keys[self.current] not in listing.keys:
                self.current = int(self.selected.argmax())
            elif self.current >= 0:
                self.current = _successor(before.keys, self.current, listing.keys)
        else:
            self.selected, self.current = np.zeros(len(listing), bool), -1
        if before is None or before.query is not listing.query or before.sort != listing.sort:
            self.verticalScrollBar().setValue(0)
        self.current = min(self.current, len(listing) - 1)
        self._anchor = max(self.current, 0)
        self._arrange()
        self.redraw()
        self.pick(heir) if heir >= 0 else self.selection_changed.emit()

    def clear(self) -> None:
        self.listing, self.selected, self.current = None, np.zeros(0, bool), -1
        self.crops.clear()
        self.redraw()

    def set_tile_side(self, side: int) -> None:
        self._wanted_side = side
        self._arrange()

    def redraw(self) -> None:
        self._tiles.clear()
        self.viewport().update()

    def tile(self, index: int) -> Tile:
        assert self.listing is not None
        tile, ratio = self._tiles.get(index), self.devicePixelRatioF()
        if tile is None or (tile.side, tile.ratio) != (self._side, ratio):
            listing, place = self.listing, (index, self._review, self._side, ratio)
            tile = (
                alike_tile(listing, *place) if isinstance(listing, AlikeListing) else tile_of(listing, *place)
            )
            self._tiles[index] = tile
        return tile

    def cell(self, index: int) -> QRect:
        """A tile's place in the viewport, with its padding."""
        (row, column), width = divmod(index, self._columns), self._side + 2 * PADDING
        top = row * self._row_height - self.verticalScrollBar().value()
        return QRect(PADDING + column * width, top, width, self._row_height)

    def in_sight(self) -> range:
        top = self.verticalScrollBar().value()
        first, last = top // self._row_height, (top + self.viewport().height()) // self._row_height + 1
        return range(first * self._columns, min(last * self._columns, len(self.selected)))

    def selection_in_sight(self) -> bool:
        """Whether every selected tile shows whole, but for its padding."""
        ends, area = np.flatnonzero(self.selected)[[0, -1]].tolist(), self.viewport().rect()
        return all(area.adjusted(0, -PADDING, 0, PADDING).contains(self.cell(end)) for end in ends)

    def index_at(self, point: QPoint) -> int:
        return next((index for index in self.in_sight() if self.cell(index).contains(point)), -1)

    def pick(self, index: int, modifiers: Modifier = Modifier.NoModifier) -> None:
        """Select as a click would: Shift extends, Ctrl toggles, and the index -1 is empty space."""
        if not modifiers & Modifier.ControlModifier:
            self.selected[:] = False
        if index >= 0:
            if modifiers & Modifier.ShiftModifier:
                self.selected[min(index, self._anchor) : max(index, self._anchor) + 1] = True
            else:
                self.selected[index], self._anchor = not self.selected[index], index
            self._scroll_to(index)
        self.current = index
        self.viewport().update()
        self.selection_changed.emit()

    def select(self, tiles: Bools) -> None:
        """With the cursor on the first of them."""
        self.selected, self.current = tiles.copy(), int(tiles.argmax())
        self._anchor = self.current
        self._scroll_to(self.current)
        self.viewport().update()
        self.selection_changed.emit()

    def select_all(self) -> None:
        self.selected[:] = True
        self.viewport().update()
        self.selection_changed.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        colors, font = theme.colors(), self.font()
        self._tiles = {index: self.tile(index) for index in self.in_sight()}
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), QColor(colors.panel))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for index, tile in self._tiles.items():
                cell, chosen = self.cell(index), self.selected[index]
                if chosen or index == self.current:
                    painter.setPen(QPen(QColor(colors.accent if chosen else colors.faint), 1.5))
                    painter.setBrush(QColor(colors.selection if chosen else colors.panel))
                    painter.drawRoundedRect(cell.adjusted(2, 2, -2, -2), 5, 5)
                corner = cell.topLeft() + QPoint(PADDING, PADDING)
                painter.drawPixmap(corner, tile.pixmap(self.crops.get(tile.cut), font))
        self.crops.want([tile.cut for tile in self._tiles.values()])

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        index = self.index_at(event.position().toPoint())
        if event.button() == Qt.MouseButton.LeftButton or (index >= 0 and not self.selected[index]):
            self.pick(index, event.modifiers())

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self.selected.any():
            by_keys = event.reason() != QContextMenuEvent.Reason.Mouse and self.current >= 0
            place = (
                self.viewport().mapToGlobal(self.cell(self.current).center())
                if by_keys
                else event.globalPos()
            )
            self.menu_requested.emit(place)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if event.modifiers():
            self.mousePressEvent(event)
        elif (index := self.index_at(event.position().toPoint())) >= 0:
            self.opened.emit(index)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            own = event.key() in (*self._steps(), Key.Key_Return, Key.Key_Enter)
            own |= event.key() == Key.Key_Escape and bool(self.selected.any())
            if own or event.matches(QKeySequence.StandardKey.SelectAll):
                event.accept()  # or the window would nudge a label that is out of sight
                return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if (step := self._steps().get(event.key())) is not None and len(self.selected):
            extends, target = event.modifiers() & Modifier.ShiftModifier, self.current + step
            if extends and event.key() == Key.Key_PageDown and self.selected.sum() <= 1:
                target = max(self.current, 0) + max(step - 1, 1)  # A page of tiles, and not one more.
            elif self.current < 0 and event.key() != Key.Key_End:
                target = 0
            self.pick(min(max(target, 0), len(self.selected) - 1), extends)
        elif event.matches(QKeySequence.StandardKey.SelectAll):
            self.select_all()
        elif event.key() in (Key.Key_Return, Key.Key_Enter) and self.current >= 0:
            self.opened.emit(self.current)
        elif event.key() == Key.Key_Escape:
            self.pick(-1)
        else:
            event.ignore()

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip and isinstance(event, QHelpEvent):
            if (index := self.index_at(event.pos())) >= 0:
                tile = self.tile(index)
                crop = self.crops.get(tile.cut)
                lines = filter(None, (tile.reason, tile.image_name, crop.problem if crop else ""))
                QToolTip.showText(event.globalPos(), tip("\n".join(lines)), self.viewport(), self.cell(index))
            return True
        return super().viewportEvent(event)

    def _scroll_to(self, index: int) -> None:
        cell, bar = self.cell(index), self.verticalScrollBar()
        bar.setValue(bar.value() + min(cell.top(), max(cell.bottom() + 1 - self.viewport().height(), 0)))

    def _page(self) -> int:
        return self._columns * max(self.viewport().height() // self._row_height, 1)

    def _steps(self) -> dict[int, int]:
        pairs = (
            (Key.Key_Left, Key.Key_Right, 1),
            (Key.Key_Up, Key.Key_Down, self._columns),
            (Key.Key_PageUp, Key.Key_PageDown, self._page()),
            (Key.Key_Home, Key.Key_End, len(self.selected)),
        )
        return {key: sign * step for back, forth, step in pairs for key, sign in ((back, -1), (forth, 1))}

    def _arrange(self) -> None:
        """Fill the width with whole columns, keeping the first tile in sight where it is.

        Where the last row would show its crops but not their captions, one more column makes room for those.
        """
        bar, area = self.verticalScrollBar(), self.viewport()
        width, height = area.width() - PADDING, area.height()
        tiles_above = bar.value() / self._row_height * self._columns
        wanted = max(round(width / (self._wanted_side + 2 * PADDING)), 1)
        for columns in (wanted, wanted + 1):
            self._columns, self._side = columns, max(width // columns - 2 * PADDING, 24)
            self._row_height = self._side + caption_height(self.font()) + 2 * PADDING
            if height % self._row_height < 0.7 * self._side:
                break
        bar.setRange(0, max(-(-len(self.selected) // self._columns) * self._row_height - height, 0))
        bar.setPageStep(height)
        bar.setSingleStep(self._row_height // 5)
        bar.setValue(round(tiles_above / self._columns * self._row_height))
        self.viewport().update()


def _successor(old: Ints, place: int, new: Ints) -> int:
    """Among new keys: the one that had this place, else the next that is left, else the last. -1 if none."""
    left = np.flatnonzero(np.isin(old[place:], new))
    return int((new == old[place + left[0]]).argmax()) if len(left) else len(new) - 1

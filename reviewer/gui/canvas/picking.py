"""What lies under the mouse."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF

from reviewer.core import geometry
from reviewer.core.arrays import Floats
from reviewer.gui.canvas.viewport import Viewport
from reviewer.gui.state.handles import REACH
from reviewer.gui.state.outlines import Outline, distance_to, encloses


def under(viewport: Viewport, at: QPointF, bounds: Floats, outlines: Sequence[Outline]) -> list[int]:
    """The objects with (n, 4) `bounds` that are under the mouse or within its reach, the smallest first.

    An object with an outline is hit only on that. `outlines` may be empty. A skeleton whose own lines are
    hit comes before those that only surround the mouse.
    """
    point, reach = np.array(viewport.to_image(at)), REACH / 2 / viewport.scale
    corners, hits = geometry.to_corners(bounds), []
    near = ((corners[:, :2] - reach <= point) & (point <= corners[:, 2:] + reach)).all(axis=1)
    for row in np.flatnonzero(near).tolist():
        outline, area = outlines[row] if outlines else None, float(bounds[row, 2] * bounds[row, 3])
        touched = outline is not None and distance_to(outline, point) <= reach
        if outline is None or not outline.rings or touched or encloses(outline.rings, point):
            hits.append((not (touched and outline and len(outline.points)), area, row))
    return [row for _, _, row in sorted(hits)]

import numpy as np
import pytest

from reviewer.core import geometry
from reviewer.metrics.join import join


@pytest.mark.parametrize("floor", [0.05, 0.1, 0.25, 1 / 3, 0.5, 0.75])
@pytest.mark.parametrize("pixel", [0.0, 1.0])
@pytest.mark.parametrize("crowds", [False, True])
def test_the_shortcuts_lose_no_pair(floor, pixel, crowds):
    """Small whole numbers put many pairs exactly on the bounds."""
    rng = np.random.default_rng(0)
    boxes, labels = (rng.integers(1, 13, (count, 4)).astype(float) for count in (900, 300))
    group, label_group = rng.integers(0, 2, 900), rng.integers(0, 2, 300)
    crowd = rng.random(300) < 0.2 if crowds else None
    wanted = (geometry.iou(boxes[:, None], labels, crowd, pixel) >= floor) & (group[:, None] == label_group)
    pairs = join(group, boxes, label_group, labels, floor, crowd, pixel)
    assert wanted.any()
    assert sorted(np.c_[pairs.prediction, pairs.label].tolist()) == np.argwhere(wanted).tolist()

import numpy as np
import pytest

from reviewer.core.crops import CONTEXT, CropWindow
from reviewer.core.photo_strips import Part


@pytest.mark.parametrize("frame", [(1600, 800), None])
@pytest.mark.parametrize("box", [(0, 0, 30, 50), (1590, 790, 10, 10), (100, 80, 1400, 640), (-90, 5, 20, 20)])
def test_a_window_holds_its_box_with_room_to_spare(box, frame):
    boxes = np.array([box], float)
    x, y, width, height = CropWindow.around(boxes, frame).place(boxes, 100)[0]
    assert 2 < min(x, y) < max(x + width, y + height) < 98


def test_a_window_slides_onto_the_photo():
    window = CropWindow.around(np.array([[20.0, 300, 100, 100]]), (1600, 800))
    assert window == pytest.approx((0, 350 - 50 * CONTEXT, 100 * CONTEXT))


def test_decoding_shrinks_only_as_far_as_still_fills_the_crop():
    wanted = [CropWindow(0, 0, side).wanted((800, 400), 100) for side in (50, 199, 200, 799, 5000)]
    assert [shrink for _, shrink in wanted] == [1, 1, 2, 4, 32]
    assert wanted[2][0] == (0, 0, 0.25, 0.5)


def test_a_window_off_the_photo_is_black():
    pixels, corner = CropWindow(500, 500, 64).cut(Part(np.full((50, 50, 3), 255, np.uint8)), None, 32)
    assert (pixels.shape, pixels.any(), corner) == ((32, 32, 3), False, (0, 0))

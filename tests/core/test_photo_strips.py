import cv2
import numpy as np
import pytest
from PIL import Image

from reviewer.core import photos
from reviewer.core.errors import InputError
from reviewer.core.photo_strips import WHOLE, Part


@pytest.fixture
def saved(tmp_path, monkeypatch):
    """Saves a smooth photo that counts as huge, and gives it with what OpenCV decodes."""

    def save(suffix, mode):
        colours = np.random.default_rng(0).integers(0, 256, (12, 9, 3), np.uint8)
        Image.fromarray(cv2.resize(colours, (701, 1003))).convert(mode).save(
            path := tmp_path / f"大.{suffix}"
        )
        whole = photos.decode(path)
        monkeypatch.setattr(photos, "HUGE", 1000)
        return path, whole

    return save


@pytest.mark.parametrize(
    ("suffix", "mode"),
    [("jpg", "RGB"), ("jpg", "L"), ("png", "RGBA"), ("png", "LA"), ("png", "P"), ("tif", "RGB")],
)
def test_parts_read_in_strips_are_those_of_the_whole_photo(saved, suffix, mode):
    path, whole = saved(suffix, mode)
    wanted = [((0.3, 0.2, 0.6, 0.55), 1), ((-1, 0.9, 0.1, 2), 4), ((2, 2, 3, 3), 1), (WHOLE, 16)]
    parts = photos.decode_parts(path, wanted, unrotated=False)
    assert [part.pixels.shape[:2] for part in parts] == [(352, 211), (25, 18), (1, 1), (62, 43)]
    for part in parts:
        left, top, right, bottom = (np.array(part.area) * (701, 1003, 701, 1003)).round().astype(int)
        expected = cv2.resize(
            whole[top:bottom, left:right], part.pixels.shape[1::-1], None, 0, 0, cv2.INTER_AREA
        )
        assert np.abs(part.pixels - expected.astype(int)).max() <= 2
    assert Part(whole).within(wanted[0][0]).area == pytest.approx(parts[0].area)
    assert np.abs(photos.decode(path) - whole.astype(int)).max() <= 2


@pytest.mark.parametrize(("suffix", "mode"), [("bmp", "RGB"), ("png", "I;16"), ("jpg", "CMYK")])
def test_other_kinds_are_decoded_whole(saved, suffix, mode):
    path, whole = saved(suffix, mode)
    [part] = photos.decode_parts(path, [((0, 0, 0.5, 0.5), 1)], unrotated=False)
    assert (part.area, (part.pixels == whole).all()) == (WHOLE, True)


@pytest.mark.parametrize("suffix", ["jpg", "png"])
def test_a_truncated_photo_is_named(saved, suffix):
    path, _ = saved(suffix, "RGB")
    path.write_bytes(path.read_bytes()[:9000])
    with pytest.raises(InputError, match="truncated"):
        photos.decode(path)

import numpy as np
import pytest
from PIL import Image, ImageOps

from reviewer.core import photos
from reviewer.core.errors import InputError


def quadrants():
    pixels = np.zeros((32, 48, 3), np.uint8)
    pixels[:16, :24], pixels[:16, 24:], pixels[16:, :24] = (250, 0, 0), (0, 250, 0), (0, 0, 250)
    return Image.fromarray(pixels)


def assert_shows(pixels, expected):
    assert pixels.shape == (expected.height, expected.width, 3)
    assert np.abs(pixels[..., ::-1].astype(int) - np.asarray(expected.convert("RGB"))).mean() < 12


@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize("suffix", ["jpg", "png", "webp", "tif", "avif"])
def test_the_header_and_the_pixels_share_one_orientation(tmp_path, suffix, orientation):
    path, stored = tmp_path / f"照片.{suffix}", quadrants()
    exif = stored.getexif()
    exif[0x0112] = orientation
    expected = ImageOps.exif_transpose(stored)
    stored.save(path, exif=exif)
    assert photos.header(path) == (*expected.size, orientation)
    assert_shows(photos.decode(path), expected)
    assert_shows(photos.decode(path, unrotated=True), quadrants())
    assert photos.decode(path, shrink=2).shape[:2] == (expected.height // 2, expected.width // 2)


@pytest.mark.parametrize(
    ("mode", "suffix"),
    [
        ("L", "jpg"),
        ("CMYK", "jpg"),
        ("CMYK", "tif"),
        ("RGBA", "png"),
        ("P", "png"),
        ("LA", "png"),
        ("1", "bmp"),
    ],
)
def test_other_colour_modes(tmp_path, mode, suffix):
    photo = quadrants().convert(mode)
    photo.save(path := tmp_path / f"a.{suffix}")
    assert_shows(photos.decode(path), photo)


@pytest.mark.parametrize(
    ("white", "dtype", "suffix"),
    [(65535, np.uint16, "png"), (4095, np.uint16, "png"), (1023, np.uint16, "tif"), (1, np.float32, "tif")],
)
def test_deep_photos_are_not_black(tmp_path, white, dtype, suffix):
    Image.fromarray((np.tile(np.linspace(0, white, 64), (8, 1))).astype(dtype)).save(
        path := tmp_path / f"a.{suffix}"
    )
    assert np.abs(photos.decode(path)[0, :, 1] - np.linspace(0, 255, 64)).max() < 2


@pytest.mark.parametrize("suffix", ["jpg", "png", "avif"])
@pytest.mark.parametrize("kept", [0, 0.001, 0.6])
def test_a_truncated_photo_gives_the_reason(tmp_path, suffix, kept):
    noise = np.random.default_rng(0).integers(0, 255, (99, 99, 3), np.uint8)
    Image.fromarray(noise).save(path := tmp_path / f"a.{suffix}")
    path.write_bytes(path.read_bytes()[: int(kept * path.stat().st_size)])
    with pytest.raises(InputError, match="damaged"):
        photos.decode(path)


def test_jpeg_headers_agree_with_pillow(tmp_path, data):
    quadrants().save(tmp_path / "a.jpg", progressive=True, icc_profile=bytes(99_999), comment="")
    (tmp_path / "padded.jpg").write_bytes(
        (tmp_path / "a.jpg").read_bytes().replace(b"\xff\xdb", b"\xff\xff\xdb", 1)
    )
    for path in (*tmp_path.iterdir(), *(data / "coco-val50/images").iterdir()):
        with Image.open(path) as photo:
            assert photos.header(path)[:2] == ImageOps.exif_transpose(photo).size


def test_exif_after_a_pngs_pixels_counts(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    quadrants().save(path := tmp_path / "a.png", exif=exif)
    content = path.read_bytes()
    start, end = content.index(b"eXIf") - 4, content.index(b"IDAT") - 4
    path.write_bytes(content[:start] + content[end:-12] + content[start:end] + content[-12:])
    assert (photos.header(path), photos.decode(path).shape) == ((32, 48, 6), (48, 32, 3))


def test_a_missing_photo_gives_the_reason(tmp_path):
    for read in (photos.decode, photos.header):
        with pytest.raises(InputError, match=r"Cannot read .*gone\.jpg"):
            read(tmp_path / "gone.jpg")


def test_200_megapixels_open_and_more_than_the_limit_is_refused_from_the_header(tmp_path):
    path = tmp_path / "large.jpg"
    Image.new("L", (16384, 12288), 128).save(path)
    assert photos.decode(path, shrink=8).shape == (1536, 2048, 3)
    path.write_bytes(path.read_bytes().replace(b"\x30\x00\x40\x00", b"\xf0\x00\xf0\x00", 1))
    with pytest.raises(InputError, match="500 megapixels"):
        photos.decode(path)


@pytest.mark.parametrize(
    ("suffix", "kind"),
    [("avif", "AVIF"), ("jp2", "JPEG2000"), ("mpo", "MPO"), ("dng", "TIFF"), ("heic", "JPEG")],
)
def test_ultralytics_rarer_types_are_decoded_by_their_content(tmp_path, suffix, kind):
    picture = Image.new("RGB", (64, 32), (200, 40, 40))
    more = {"save_all": True, "append_images": [picture]} if kind == "MPO" else {}
    picture.save(path := tmp_path / f"a.{suffix}", kind, **more)
    assert photos.header(path)[:2] == (64, 32)
    assert photos.decode(path, shrink=2) == pytest.approx(np.full((16, 32, 3), (40, 40, 200)), abs=6)


def test_a_raw_photos_preview_is_not_taken_for_the_photo(tmp_path):
    Image.new("RGB", (64, 32)).save(tmp_path / "a.dng", "TIFF", tiffinfo={254: 1, 50706: b"\1\4\0\0"})
    with pytest.raises(photos.UnknownType, match="Convert it"):
        photos.header(tmp_path / "a.dng")

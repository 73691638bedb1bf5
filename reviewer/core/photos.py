"""Image decoding, with one orientation for display, labels and inference."""

import io
import os
import struct
import warnings
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any, BinaryIO, NamedTuple

import numpy as np
from numpy.typing import NDArray

from reviewer.core.arrays import Pixels
from reviewer.core.errors import InputError
from reviewer.core.files import unreadable
from reviewer.core.i18n import later, tr
from reviewer.core.photo_strips import WHOLE, Area, Part, read_in_strips

_UNDECODED = (".heic", ".heif", ".dng")
"""Ultralytics trains on these too, so they are images. Only those that hold another type can be shown."""
SUFFIXES = frozenset(
    {".jpg", ".jpeg", ".jfif", ".mpo", ".png", ".bmp", ".webp", ".tif", ".tiff", ".avif", ".jp2", *_UNDECODED}
)
PHOTO_END = rf"\.(?i:{'|'.join(sorted(suffix[1:] for suffix in SUFFIXES))})"
"""A pattern for any of those."""
MAX_PIXELS = 500_000_000
HUGE = 64_000_000
MAX_BYTES = (2 << 30) - 1

_SUBFILE_TYPE, _ORIENTATION, _DNG_VERSION = 0x00FE, 0x0112, 0xC612
_PNG_TAIL = 1 << 16
_APP1, _SCAN = 0xFFE1, 0xFFDA
_FRAMES = frozenset(range(0xFFC0, 0xFFD0)) - {0xFFC4, 0xFFC8, 0xFFCC}


class UnknownType(InputError):
    """A photo is of a type that has no decoder here."""


class Header(NamedTuple):
    width: int
    height: int
    """The size as shown, with the EXIF rotation applied."""
    orientation: int
    """EXIF's number for it: 1 is upright."""

    @property
    def turned(self) -> bool:
        """EXIF swaps the stored width and height."""
        return self.orientation > 4


def header(path: str | Path) -> Header:
    """A photo's size, without decoding it. Raises `InputError` with the reason if it has none."""
    try:
        with open(path, "rb") as stream:
            return _header(stream, path)
    except OSError as error:
        raise unreadable(path, error) from error


def decode(path: str | Path, *, unrotated: bool = False, shrink: int = 1) -> Pixels:
    """A photo as (height, width, 3) BGR bytes, turned as its EXIF says unless `unrotated`.

    `shrink` (1, 2, 4 or 8) divides each side, which makes a JPEG much quicker to decode.
    Safe on any thread. Raises `InputError` with the reason if the photo cannot be read.
    """
    return decode_parts(path, [(WHOLE, shrink)], unrotated=unrotated)[0].pixels


def decode_parts(path: str | Path, wanted: Sequence[tuple[Area, int]], *, unrotated: bool) -> list[Part]:
    """For each area and its `shrink`, pixels that cover it at least that finely.

    Of a photo over `HUGE` pixels, only those areas are held. Any other is given whole for each.
    """
    try:
        with open(path, "rb") as stream:
            if os.fstat(stream.fileno()).st_size > MAX_BYTES:
                raise InputError(tr("{path} is over the limit of 2 GB for a photo.", path=path))
            found = _header(stream, path)
            if (count := found.width * found.height) > MAX_PIXELS:
                text = later("{path} is over the limit of {limit} megapixels.")
                raise InputError(tr(text, path=path, limit=MAX_PIXELS // 10**6))
            as_stored = unrotated or found.orientation == 1
            if count > HUGE and as_stored and (parts := read_in_strips(path, stream, wanted)):
                return parts
            stream.seek(0)
            content = stream.read()
    except OSError as error:
        raise unreadable(path, error) from error
    shrink = min(8, *(shrink for _, shrink in wanted))
    return [Part(_decoded(content, found, path, unrotated, shrink))] * len(wanted)


def _decoded(content: bytes, found: Header, path: str | Path, unrotated: bool, shrink: int) -> Pixels:
    import cv2

    width, height, orientation = found
    shrink = shrink if min(width, height) >= shrink else 1
    # OpenCV always turns a TIFF, shrinks a turned one out of shape, and cannot colour one of grey floats.
    tiff = content.startswith((b"II", b"MM"))
    avif = content[4:8] == b"ftyp"  # OpenCV's wheels for Windows do not read it.
    reduced = cv2.IMREAD_COLOR if shrink == 1 else getattr(cv2, f"IMREAD_REDUCED_COLOR_{shrink}")
    flags = (cv2.IMREAD_ANYCOLOR if tiff else reduced) | cv2.IMREAD_ANYDEPTH | cv2.IMREAD_IGNORE_ORIENTATION
    try:
        pixels = _avif(content, shrink) if avif else cv2.imdecode(np.frombuffer(content, np.uint8), flags)
    except (cv2.error, OSError, RuntimeError, SyntaxError):
        pixels = None
    if pixels is None:
        raise InputError(tr("{path} is truncated or damaged.", path=path))
    pixels = pixels if pixels.dtype == np.uint8 else _to_bytes(pixels)
    pixels = pixels if pixels.ndim == 3 else cv2.cvtColor(pixels, cv2.COLOR_GRAY2BGR)
    if tiff:
        pixels = cv2.resize(pixels, (width // shrink, height // shrink), interpolation=cv2.INTER_AREA)
        orientation = {6: 8, 8: 6}.get(orientation, orientation)  # To turn it back.
    return np.asarray(_upright(pixels, orientation) if tiff == unrotated else pixels, np.uint8)


def _avif(content: bytes, shrink: int) -> NDArray[Any]:
    photo = _pillow().open(io.BytesIO(content), formats=("AVIF",))
    return np.array(photo.convert("RGB").reduce(shrink))[..., ::-1].copy()


def _upright(pixels: NDArray[Any], orientation: int) -> NDArray[Any]:
    """Apply an EXIF orientation. OpenCV could, but might read another one than `header` does."""
    import cv2

    pixels = cv2.transpose(pixels) if orientation > 4 else pixels
    axis = {2: 1, 3: -1, 4: 0, 6: 1, 7: -1, 8: 0}.get(orientation)
    return pixels if axis is None else cv2.flip(pixels, axis)


def _to_bytes(deep: NDArray[Any]) -> NDArray[Any]:
    """Scale by the bits in use: cameras store 10 to 14 bits in 16, which would show as black."""
    import cv2

    if deep.dtype.kind == "f":
        deep = np.nan_to_num(deep, posinf=0, neginf=0)
    peak = float(deep.max())
    white = max(peak, 1.0) if deep.dtype.kind == "f" else 2 ** max(int(peak).bit_length(), 8) - 1
    return cv2.convertScaleAbs(deep, alpha=255 / white)


def _header(stream: BinaryIO, path: str | Path) -> Header:
    try:
        return _jpeg_header(stream) or _pillow_header(stream)
    except Exception as error:  # Pillow's parsers raise many kinds on damaged bytes.
        if str(path).lower().endswith(_UNDECODED):
            text = tr("{path} is a type of photo that cannot be read. Convert it to JPEG or PNG.", path=path)
            raise UnknownType(text) from error
        raise InputError(tr("{path} is damaged, or is not an image.", path=path)) from error


def _jpeg_header(stream: BinaryIO) -> Header | None:
    """Skips from segment to segment, several times quicker than Pillow, which parses them all."""
    exif, size = b"", None
    if stream.read(2) != b"\xff\xd8":
        return None
    while len(segment := stream.read(9)) == 9:
        marker, length, height, width = struct.unpack(">HHxHH", segment)
        if marker == _SCAN and size:
            return _oriented(*size, _orientation(exif))
        if not 0xFFC0 <= marker < 0xFFFF or length < 2:
            break
        if marker == _APP1 and segment[4:8] == b"Exif" and not exif and length > 7:
            exif = segment[4:] + stream.read(length - 7)
        else:
            size = (width, height) if marker in _FRAMES and width and height else size
            stream.seek(length - 7, io.SEEK_CUR)
    return None


def _pillow_header(stream: BinaryIO) -> Header:
    photo = _pillow().open(stream, formats=("JPEG", "PNG", "BMP", "WEBP", "TIFF", "AVIF", "JPEG2000"))
    if photo.format == "TIFF" and _DNG_VERSION in photo.getexif() and photo.getexif().get(_SUBFILE_TYPE):
        raise ValueError("only the preview of a raw photo can be decoded")
    if photo.format == "TIFF":  # Pillow has already turned its size.
        return Header(photo.width, photo.height, _orientation(photo.getexif()))
    exif = photo.info.get("exif")
    if photo.format == "PNG" and not exif:  # ImageMagick puts it after the pixels.
        stream.seek(max(stream.seek(0, io.SEEK_END) - _PNG_TAIL, 0))
        _, found, after = stream.read().rpartition(b"eXIf")
        exif = found and after
    return _oriented(photo.width, photo.height, _orientation(exif))


def _oriented(width: int, height: int, orientation: int) -> Header:
    return Header(height, width, orientation) if orientation > 4 else Header(width, height, orientation)


def _orientation(exif: Any) -> int:
    """From EXIF as bytes or as tags."""
    if not exif:
        return 1
    try:
        if isinstance(content := exif, bytes):
            exif = _pillow().Exif()
            exif.load(content)
        return range(1, 9).index(exif[_ORIENTATION]) + 1
    except Exception:  # With no orientation, or damaged EXIF, a photo is shown as it is stored.
        return 1


@cache
def _pillow() -> ModuleType:
    from PIL import Image

    Image.MAX_IMAGE_PIXELS = None  # `decode` has its own limit.
    Image.preinit()
    warnings.filterwarnings("ignore", module=r"PIL\.")
    return Image

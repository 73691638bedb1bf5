"""What a COCO file says beyond the standard: `attributes` objects, and more fields on its images."""

from collections.abc import Sequence
from typing import Any

import msgspec
import numpy as np

from reviewer.core.attributes import Attributes
from reviewer.formats.attributes import tabulated
from reviewer.formats.rows import numbering

_STANDARD = ("id", "file_name", "width", "height", "license", "date_captured", "coco_url", "flickr_url")
_Plain = msgspec.defstruct(
    "_Plain", [(name, msgspec.Raw, msgspec.Raw()) for name in _STANDARD], forbid_unknown_fields=True, gc=False
)
_plain_images = msgspec.json.Decoder(list[_Plain])  # type: ignore[valid-type]


def of_images(array: msgspec.Raw, places: Sequence[int]) -> Attributes:
    """Of the entries at these places in the file's `images`."""
    try:
        _plain_images.decode(array)
    except msgspec.ValidationError:
        if images := _objects(array):
            records = [
                {name: value for name, value in image.items() if name not in _STANDARD}
                | _object(image.get("attributes"))
                for image in images
            ]
            return tabulated(records, np.array(places, np.int64))
    return {}


def of_labels(members: Sequence[msgspec.Raw]) -> Attributes:
    """From each annotation's `attributes`. Most are spelt alike, and each spelling is decoded once."""
    index = numbering()
    of_row = np.fromiter(map(index.__getitem__, map(bytes, members)), np.int32, len(members))
    return tabulated(_objects(b"[%s]" % b",".join(index)), of_row)


def _objects(array: bytes | msgspec.Raw) -> list[dict[str, Any]]:
    """None at all if one cannot be decoded, such as half of a surrogate pair. The boxes matter more."""
    try:
        return list(map(_object, msgspec.json.decode(array)))
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        return []


def _object(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}

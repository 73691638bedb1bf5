"""From a photo to the network's input, and from the network's boxes back to the photo."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from reviewer.core.arrays import Ints, Pixels
from reviewer.inference.profile import Feed
from reviewer.inference.runtime.network import Tensor

_IMAGENET_MEAN, _IMAGENET_DEVIATION = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)


@dataclass(frozen=True)
class Placement:
    """Where a photo lies in the input, in pixels."""

    photo: tuple[int, int]
    resized: tuple[int, int]
    offset: tuple[int, int]


def restore(
    corners: Tensor, points: Tensor, image: Ints, placements: Sequence[Placement]
) -> tuple[Tensor, Tensor]:
    """The input's (boxes, 4) corners, clipped, and (boxes, any, 2) points, in each box's photo."""
    each = np.array([(p.offset * 2, p.resized * 2, p.photo * 2) for p in placements])
    offset, resized, photo = each.swapaxes(0, 1)
    offset, scale = offset.take(image, axis=0), (photo / resized).take(image, axis=0)
    corners = ((corners - offset) * scale).clip(0, photo.take(image, axis=0))
    return corners, (points - offset[:, None, :2]) * scale[:, None, :2]


class Preparer:
    """Writes photos into a batch. Scaling and the change of type are one table look-up per byte."""

    def __init__(self, feed: Feed, dtype: np.dtype[np.generic]) -> None:
        self._feed = feed
        levels = np.tile(np.arange(256, dtype=np.float32), (3, 1))
        if dtype == np.int8:
            levels -= 128
        elif dtype.kind == "f" and feed.scaling != "0-255":
            levels /= 255
            if feed.scaling == "imagenet":
                order = slice(None, None, 1 if feed.colour == "rgb" else -1)
                levels -= np.array(_IMAGENET_MEAN)[order, None]
                levels /= np.array(_IMAGENET_DEVIATION)[order, None]
        self.tables = levels.astype(dtype)
        """(3, 256): the input's value for each channel and byte."""

    def place(self, width: int, height: int) -> Placement:
        across, down = size = self._feed.size
        if self._feed.padding == "stretch":
            return Placement((width, height), size, (0, 0))
        ratio = min(across / width, down / height)
        centred = self._feed.padding == "centre"
        # Ultralytics rounds the resized sides and YOLOX truncates them.
        whole = round if centred else int
        wide, high = max(1, whole(width * ratio)), max(1, whole(height * ratio))
        offset = ((across - wide) // 2, (down - high) // 2) if centred else (0, 0)
        return Placement((width, height), (wide, high), offset)

    def write(self, photo: Pixels, planes: Tensor) -> Placement:
        """Fill (channels, height, width) `planes` from a BGR photo."""
        import cv2

        placement = self.place(photo.shape[1], photo.shape[0])
        pixels: Tensor = photo
        if placement.resized != placement.photo:
            pixels = cv2.resize(photo, placement.resized, interpolation=cv2.INTER_LINEAR)
        left, top = placement.offset
        right, bottom = left + placement.resized[0], top + placement.resized[1]
        interleaved = planes.transpose(1, 2, 0)
        if len(planes) == 1:
            channels = [cv2.cvtColor(pixels, cv2.COLOR_BGR2GRAY)]
        elif planes.dtype == np.uint8 and interleaved.flags.c_contiguous:  # as a photo is: one copy will do
            for margin in (np.s_[:top], np.s_[bottom:], np.s_[:, :left], np.s_[:, right:]):
                interleaved[margin] = self._feed.grey
            if self._feed.colour == "rgb":
                cv2.cvtColor(pixels, cv2.COLOR_BGR2RGB, dst=interleaved[top:bottom, left:right])
            else:
                interleaved[top:bottom, left:right] = pixels
            return placement
        else:
            channels = list(cv2.split(pixels))[:: -1 if self._feed.colour == "rgb" else 1]
        for plane, channel, table in zip(planes, channels, self.tables, strict=False):
            plane[:top] = plane[bottom:] = plane[:, :left] = plane[:, right:] = table[self._feed.grey]
            inside = plane[top:bottom, left:right]
            if plane.flags.c_contiguous and plane.dtype == np.float32:
                cv2.LUT(channel, table, dst=inside)
            else:  # OpenCV 4 has no float16, but moves its bits just as well
                bits = table.view(np.uint16) if table.dtype == np.float16 else table
                inside[:] = cv2.LUT(channel, bits).view(table.dtype)
        return placement

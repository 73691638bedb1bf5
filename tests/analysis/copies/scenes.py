"""Drawn photos for the tests and benchmarks of finding copies."""

import cv2
import numpy as np


def drawn(seed, size=(320, 240)):
    """Clouds of colour under some triangles, rings and lines. No two seeds have anything in common."""
    rng = np.random.default_rng(seed)
    photo = cv2.resize(rng.integers(40, 216, (9, 12, 3), np.uint8), size, interpolation=cv2.INTER_CUBIC)
    places = (rng.uniform(0, 1, (60, 1, 2)) + rng.uniform(-0.09, 0.09, (60, 3, 2))) * size
    for turn, (points, colour) in enumerate(
        zip(places.astype(np.int32), rng.integers(0, 256, (60, 3)).tolist(), strict=True)
    ):
        if turn % 3 == 0:
            cv2.fillPoly(photo, [points], colour, cv2.LINE_AA)
        elif turn % 3 == 1:
            cv2.circle(photo, points[0].tolist(), size[0] // 60 + turn // 6, colour, 2, cv2.LINE_AA)
        else:
            cv2.polylines(photo, [points], False, colour, 2, cv2.LINE_AA)
    return photo


def cropped(photo):
    """The middle three quarters of each side, a little off centre, at the photo's own size."""
    height, width = photo.shape[:2]
    return cv2.resize(photo[height // 20 : height * 16 // 20, width // 5 : width * 19 // 20], (width, height))


def put_object(photo, rng, sides):
    """A rectangle or an ellipse that stands out from what it covers."""
    w, h = rng.integers(*sides, 2).tolist()
    x, y = (
        int(rng.integers(8, whole - side - 8)) for whole, side in zip(photo.shape[1::-1], (w, h), strict=True)
    )
    under = photo[y : y + h, x : x + w].mean()
    grey = under + rng.uniform(50, 110) * (1 if under < 128 else -1)
    colour = np.clip(grey + rng.uniform(-25, 25, 3), 0, 255).tolist()
    if rng.random() < 0.5:
        cv2.rectangle(photo, (x, y), (x + w, y + h), colour, -1)
    else:
        cv2.ellipse(photo, (x + w // 2, y + h // 2), (w // 2, h // 2), 0, 0, 360, colour, -1, cv2.LINE_AA)


def fixed_camera(folder, background, count, seed, objects=(1, 4), sides=(16, 48)):
    """One background, sensor noise, and in each photo its own objects. Both ranges exclude their ends."""
    rng = np.random.default_rng(seed)
    folder.mkdir(parents=True)
    for number in range(count):
        photo = background.copy()
        for _ in range(rng.integers(*objects)):
            put_object(photo, rng, sides)
        noise = 3 * rng.standard_normal((*photo.shape[:2], 1), np.float32)
        seen = np.clip(photo * np.float32(rng.uniform(0.95, 1.05)) + noise, 0, 255).astype(np.uint8)
        cv2.imwrite(str(folder / f"{number:04}.jpg"), seen, [cv2.IMWRITE_JPEG_QUALITY, 85])

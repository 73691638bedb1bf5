"""Photos from a camera that never moves: one background, sensor noise, and a few objects that differ."""

import cv2
import numpy as np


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


def write(folder, background, count, seed, objects=(1, 4), sides=(16, 48)):
    """Each photo has its own objects, from `objects[0]` to one under `objects[1]` of them."""
    rng = np.random.default_rng(seed)
    folder.mkdir(parents=True)
    for number in range(count):
        photo = background.copy()
        for _ in range(rng.integers(*objects)):
            put_object(photo, rng, sides)
        noise = 3 * rng.standard_normal((*photo.shape[:2], 1), np.float32)
        seen = np.clip(photo * np.float32(rng.uniform(0.95, 1.05)) + noise, 0, 255).astype(np.uint8)
        cv2.imwrite(str(folder / f"{number:04}.jpg"), seen, [cv2.IMWRITE_JPEG_QUALITY, 85])

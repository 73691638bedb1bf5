"""Drawn photos for the tests and benchmarks of finding copies."""

import json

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


def write_split(root, split, photos, rows=None):
    """YOLO's layout. `photos` are pixels by file name, and `rows` the text of their labels by stem."""
    for folder in ("images", "labels"):
        (root / folder / split).mkdir(parents=True, exist_ok=True)
    for name, pixels in photos.items():
        path = root / "images" / split / name
        path.write_bytes(cv2.imencode(path.suffix, pixels)[1])
        (root / "labels" / split / f"{path.stem}.txt").write_text((rows or {}).get(path.stem, ""))
    (root / "data.yaml").write_text("train: images/train\nval: images/val\nnames: [cat, 'no']\n")


def leaky(root):
    """Of six validation photos, v0 has an exact copy in training, and v1 a mirrored one with a label more.

    The predictions, which it returns, are right on those two and on v2.
    """
    val = {f"v{n}.png": drawn(n) for n in range(6)}
    train = {f"t{n}.png": drawn(10 + n) for n in range(2, 8)} | {
        "t0.png": drawn(0),
        "t1.png": drawn(1)[:, ::-1],
    }
    row = "0 0.25 0.5 0.25 0.5\n"
    write_split(root, "val", val, {f"v{n}": row for n in range(6)})
    rows = {f"t{n}": row for n in range(8)} | {"t1": "0 0.75 0.5 0.25 0.5\n1 0.2 0.2 0.1 0.1\n"}
    write_split(root, "train", train, rows)
    results = [
        {"image_id": f"v{n}", "category_id": 0, "bbox": [40, 60, 80, 120], "score": 0.9} for n in range(3)
    ]
    (path := root.with_name("results.json")).write_text(json.dumps(results))
    return path

"""Write the demo's photos and labels, and spoil ten of the labels on purpose."""

from __future__ import annotations

import json
from pathlib import Path

import numpy as np
from camera import PHOTO, Photo, photograph
from parts import CLASSES

DEMO = Path(__file__).resolve().parents[2] / "resources" / "demo"
SERIES, BOARDS, FLAWED = 1, 60, 0.25
NAMES = list(CLASSES)
Label = tuple[str, list[float]]  # class, and left, top, width, height in pixels
MISTAKES = [
    ("missing", "capacitor"),
    ("wrong_class", "LED"),
    ("badly_placed", "chip"),
    ("spurious", "resistor"),
    ("repeated", "connector"),
    ("missing", "chip"),
    ("wrong_class", "resistor"),
    ("badly_placed", "connector"),
    ("missing", "LED"),
    ("wrong_class", "chip"),
]
MISNAMED = {"LED": "diode", "resistor": "capacitor", "chip": "connector"}


def empty_place(photo: Photo, w: float, h: float) -> list[float]:
    """The box of that size that holds the least detail, away from the photo's edges."""
    places = [(x, y) for x in range(160, PHOTO[0] - 240, 20) for y in range(120, PHOTO[1] - 180, 20)]
    x, y = min(
        places, key=lambda p: photo.pixels[p[1] : p[1] + int(h), p[0] : p[0] + int(w)].std((0, 1)).sum()
    )
    return [x, y, w, h]


def spoil(labels: list[Label], kind: str, name: str, photo: Photo) -> Label:
    """Make one mistake on the first label of class `name`; return the label that is now wrong or gone."""
    index = [label[0] for label in labels].index(name)
    x, y, w, h = labels[index][1]
    if kind == "missing":
        return labels.pop(index)
    if kind == "wrong_class":
        labels[index] = (MISNAMED[name], [x, y, w, h])
    elif kind == "badly_placed":  # towards the middle, so that it stays in the photo
        dx, dy = np.sign(np.subtract(PHOTO, (2 * x + w, 2 * y + h))) * 0.24
        labels[index] = (name, [x + dx * w, y + dy * h, w, h])
    else:
        box = [x + 2, y + 1, w - 1, h + 1] if kind == "repeated" else empty_place(photo, w, h)
        labels.append((name, box))
        index = -1
    return labels[index]


def row(name: str, box: list[float]) -> str:
    x, y, w, h = np.divide(box, PHOTO * 2)
    return f"{NAMES.index(name)} {x + w / 2:.6f} {y + h / 2:.6f} {w:.6f} {h:.6f}\n"


def main() -> None:
    for folder in ("images", "labels"):
        (DEMO / folder).mkdir(parents=True, exist_ok=True)
    waiting, planted = list(MISTAKES), []
    for number in range(1, BOARDS + 1):
        photo, stem = photograph((SERIES, number), FLAWED), f"board_{number:02}"
        labels = [
            (NAMES[kind], [left, top, right - left, bottom - top])
            for kind, (left, top, right, bottom) in zip(photo.kinds, photo.boxes.tolist(), strict=True)
        ]
        due = waiting and number > 5 * len(planted) + 1
        if due and not photo.flaw and NAMES.index(waiting[0][1]) in photo.kinds:
            kind, name = waiting.pop(0)
            name, box = spoil(labels, kind, name, photo)
            planted.append(
                {"image": f"{stem}.jpg", "kind": kind, "class": name, "box": np.round(box, 1).tolist()}
            )
        (DEMO / "images" / f"{stem}.jpg").write_bytes(photo.jpeg())
        (DEMO / "labels" / f"{stem}.txt").write_text("".join(row(*label) for label in labels), newline="\n")
    names = "".join(f"  {index}: {name}\n" for index, name in enumerate(NAMES))
    (DEMO / "data.yaml").write_text(f"# Synthetic circuit boards\nval: images\nnames:\n{names}", newline="\n")
    entries = ",\n".join(f"  {json.dumps(entry)}" for entry in planted)
    (DEMO / "planted.json").write_text(f"[\n{entries}\n]\n", newline="\n")


if __name__ == "__main__":
    main()

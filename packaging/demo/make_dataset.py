"""Write the demo's photos and labels, spoil ten of the labels, and leak five boards into a training split."""

from __future__ import annotations

import json
from dataclasses import replace
from pathlib import Path

import cv2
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
TRAINING_SERIES, TRAINING_BOARDS, TRAINING_PHOTO = 3, 13, (600, 400)
LEAKS = {2: ("mirrored", 2), 5: ("same", 20), 7: ("cropped", 33), 10: ("turned", 41), 12: ("again", 54)}
"""By training photo: how it is made from a validation board, and that board's number."""
MOVES = {
    "mirrored": [[-1, 0, PHOTO[0]], [0, 1, 0]],
    "cropped": [[1.25, 0, -150], [0, 1.25, -60]],
    "turned": [[-1, 0, PHOTO[0]], [0, -1, PHOTO[1]]],
}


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


def labels_of(photo: Photo) -> list[Label]:
    return [
        (NAMES[kind], [left, top, right - left, bottom - top])
        for kind, (left, top, right, bottom) in zip(photo.kinds, photo.boxes.tolist(), strict=True)
    ]


def moved(photo: Photo, move: list[list[float]]) -> Photo:
    """As augmentation would leave it: a little darker too, and without the parts that are mostly cut off."""
    matrix = np.array(move, float)
    ends = photo.boxes.reshape(-1, 2, 2) @ matrix[:, :2].T + matrix[:, 2]
    whole = np.hstack([ends.min(1), ends.max(1)])
    boxes = np.clip(whole, 0, PHOTO * 2)
    kept = (boxes[:, 2:] - boxes[:, :2]).prod(1) > 0.5 * (whole[:, 2:] - whole[:, :2]).prod(1)
    pixels = cv2.convertScaleAbs(
        cv2.warpAffine(photo.pixels, matrix, PHOTO, borderMode=cv2.BORDER_REPLICATE), alpha=0.85
    )
    return Photo(pixels, boxes[kept], np.array(photo.kinds)[kept].tolist(), photo.flaw)


def write(folder: Path, stem: str, jpeg: bytes, labels: list[Label]) -> None:
    for name, content in (
        (f"images/{stem}.jpg", jpeg),
        (f"labels/{stem}.txt", "".join(row(*label) for label in labels).encode()),
    ):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def write_training() -> None:
    """Its photos are small, but for an exact copy. Its labels are right, so a leak can show up a mistake."""
    for number in range(1, TRAINING_BOARDS + 1):
        how, board = LEAKS.get(number, ("", number))
        seed = (SERIES if how else TRAINING_SERIES, board)
        photo = photograph(seed, FLAWED if how and how != "again" else 0, again=how == "again")
        photo = moved(photo, MOVES[how]) if how in MOVES else photo
        small = replace(photo, pixels=cv2.resize(photo.pixels, TRAINING_PHOTO, interpolation=cv2.INTER_AREA))
        write(
            DEMO / "train", f"line_{number:02}", (photo if how == "same" else small).jpeg(), labels_of(photo)
        )


def main() -> None:
    waiting, planted = list(MISTAKES), []
    for number in range(1, BOARDS + 1):
        photo, stem = photograph((SERIES, number), FLAWED), f"board_{number:02}"
        labels = labels_of(photo)
        due = waiting and number > 5 * len(planted) + 1
        if due and not photo.flaw and NAMES.index(waiting[0][1]) in photo.kinds:
            kind, name = waiting.pop(0)
            name, box = spoil(labels, kind, name, photo)
            planted.append(
                {"image": f"{stem}.jpg", "kind": kind, "class": name, "box": np.round(box, 1).tolist()}
            )
        write(DEMO, stem, photo.jpeg(), labels)
    write_training()
    names = "".join(f"  {index}: {name}\n" for index, name in enumerate(NAMES))
    config = f"# Synthetic circuit boards\ntrain: train/images\nval: images\nnames:\n{names}"
    (DEMO / "data.yaml").write_text(config, newline="\n")
    entries = ",\n".join(f"  {json.dumps(entry)}" for entry in planted)
    (DEMO / "planted.json").write_text(f"[\n{entries}\n]\n", newline="\n")


if __name__ == "__main__":
    main()

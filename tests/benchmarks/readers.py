"""Each label reader at two sizes: the first open, and the second from the cache."""

import argparse
import io
import json
import os
import tempfile
import time
from pathlib import Path

import numpy as np
from PIL import Image

from reviewer.formats.loading import load_dataset, load_run
from reviewer.formats.options.inputs import Inputs

WIDTH, HEIGHT, CLASSES, PER_IMAGE = 640, 480, 20, 7


def scene(count):
    """Each image's stem, and its rows of class, x, y, width, height."""
    rows = np.random.default_rng(0).integers(
        (0, 0, 0, 5, 5), (CLASSES, 400, 300, 200, 150), (count, PER_IMAGE, 5)
    )
    return [(f"{image:06}", boxes) for image, boxes in enumerate(rows.tolist())]


def text_rows(rows, end=""):
    centred = [
        (c, (x + w / 2) / WIDTH, (y + h / 2) / HEIGHT, w / WIDTH, h / HEIGHT) for c, x, y, w, h in rows
    ]
    return "".join("{} {:.6f} {:.6f} {:.6f} {:.6f}".format(*row) + end + "\n" for row in centred)


def yolo(images):
    photo = io.BytesIO()
    Image.new("RGB", (WIDTH, HEIGHT)).save(photo, "JPEG")
    yield "data.yaml", f"val: images\nnames: {[f'c{cls}' for cls in range(CLASSES)]}"
    for stem, rows in images:
        yield f"images/{stem}.jpg", photo.getvalue()
        yield f"labels/{stem}.txt", text_rows(rows)


def coco(images):
    boxes = [(image, row) for image, (_, rows) in enumerate(images) for row in rows]
    file = {
        "images": [
            {"id": image, "file_name": f"{stem}.jpg", "width": WIDTH, "height": HEIGHT}
            for image, (stem, _) in enumerate(images)
        ],
        "annotations": [{"image_id": image, "category_id": row[0], "bbox": row[1:]} for image, row in boxes],
        "categories": [{"id": cls, "name": f"c{cls}"} for cls in range(CLASSES)],
    }
    yield "labels.json", json.dumps(file)


def voc(images):
    size = f"<size><width>{WIDTH}</width><height>{HEIGHT}</height></size>"
    item = "<object><name>c{}</name><bndbox><xmin>{}</xmin><ymin>{}</ymin>"
    item += "<xmax>{}</xmax><ymax>{}</ymax></bndbox></object>"
    for stem, rows in images:
        objects = "".join(item.format(c, x, y, x + w, y + h) for c, x, y, w, h in rows)
        yield f"Annotations/{stem}.xml", f"<annotation>{size}{objects}</annotation>"


def labelme(images):
    for stem, rows in images:
        shapes = [
            {"label": f"c{c}", "points": [[x, y], [x + w, y + h]], "shape_type": "rectangle"}
            for c, x, y, w, h in rows
        ]
        yield f"{stem}.json", json.dumps({"shapes": shapes, "imageWidth": WIDTH, "imageHeight": HEIGHT})


def cvat(images):
    box = '<box label="c{}" xtl="{}" ytl="{}" xbr="{}" ybr="{}"/>'
    items = []
    for stem, rows in images:
        boxes = "".join(box.format(c, x, y, x + w, y + h) for c, x, y, w, h in rows)
        items.append(f'<image name="{stem}.jpg">{boxes}</image>')
    yield "labels.xml", f"<annotations>{''.join(items)}</annotations>"


def label_studio(images):
    def result(c, x, y, w, h):
        value = {
            "x": x / 6.4,
            "y": y / 4.8,
            "width": w / 6.4,
            "height": h / 4.8,
            "rectanglelabels": [f"c{c}"],
        }
        return {"type": "rectanglelabels", "original_width": WIDTH, "original_height": HEIGHT, "value": value}

    tasks = [
        {"data": {"image": f"{stem}.jpg"}, "annotations": [{"result": [result(*row) for row in rows]}]}
        for stem, rows in images
    ]
    yield "labels.json", json.dumps(tasks)


def csv(images):
    lines = [f"{stem}.jpg,c{c},{x},{y},{x + w},{y + h}\n" for stem, rows in images for c, x, y, w, h in rows]
    yield "labels.csv", "file,class,xmin,ymin,xmax,ymax\n" + "".join(lines)


def text_predictions(images):
    for stem, rows in images:
        yield f"{stem}.txt", text_rows(rows, " 0.5")


def json_predictions(images):
    boxes = [(stem, row) for stem, rows in images for row in rows]
    items = [
        {"image_id": stem, "file_name": f"{stem}.jpg", "category_id": row[0], "bbox": row[1:], "score": 0.5}
        for stem, row in boxes
    ]
    yield "predictions.json", json.dumps(items)


def devkit_predictions(images):
    for cls in range(CLASSES):
        lines = [
            f"{stem} 0.5 {x} {y} {x + w} {y + h}\n"
            for stem, rows in images
            for c, x, y, w, h in rows
            if c == cls
        ]
        yield f"comp4_det_test_c{cls}.txt", "".join(lines)


READERS = (
    yolo,
    coco,
    voc,
    labelme,
    cvat,
    label_studio,
    csv,
    text_predictions,
    json_predictions,
    devkit_predictions,
)


def written(writer, count):
    """The folder of a sample, which is written on first use and then kept."""
    folder = Path(tempfile.gettempdir(), "reviewer-workloads", f"{writer.__name__}-{count}")
    if not (complete := folder / ".complete").exists():
        for name, content in writer(scene(count)):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        complete.touch()
        time.sleep(0.05)  # What has only just changed is not cached.
    return folder


def measure(writer, count):
    """Milliseconds for the first open and the second."""
    folder, times = written(writer, count), []
    with tempfile.TemporaryDirectory() as home:
        os.environ["REVIEWER_HOME"] = home
        of_predictions = writer.__name__.endswith("predictions")
        inputs = Inputs.of(written(coco, count) if of_predictions else folder)
        dataset = load_dataset(inputs) if of_predictions else None
        for _ in range(2):
            start = time.perf_counter()
            boxes = load_run(folder, dataset, inputs).predictions if dataset else load_dataset(inputs).labels
            times.append((time.perf_counter() - start) * 1000)
            assert len(boxes) == count * PER_IMAGE
    return times


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--images", type=int, nargs=2, default=(5000, 50000))
    parser.add_argument("--only", nargs="+", choices=[writer.__name__ for writer in READERS])
    args = parser.parse_args()
    small, large = args.images
    print(f"Milliseconds, with {PER_IMAGE} boxes an image. Only yolo has photos, whose sizes it reads.")
    print(f"{'':20}{f'{small} images':^27}{f'{large} images':^27}")
    print(f"{'reader':20}" + f"{'first':>9}{'second':>9}{'quicker':>9}" * 2 + f"{'growth':>9}")
    for writer in READERS:
        if not args.only or writer.__name__ in args.only:
            measure(writer, 10)  # Imports the reader.
            times = [measure(writer, count) for count in args.images]
            cells = "".join(f"{first:9.0f}{second:9.0f}{first / second:8.1f}×" for first, second in times)
            print(f"{writer.__name__:20}{cells}{times[1][0] / times[0][0]:8.1f}×", flush=True)


if __name__ == "__main__":
    main()

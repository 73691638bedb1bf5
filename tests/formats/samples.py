"""One small scene, written in every format."""

import io
import json

import numpy as np
from PIL import Image

from reviewer.formats.loading import load_dataset, load_run
from reviewer.formats.options.inputs import Inputs

WIDTH, HEIGHT = 200, 100
CLASSES = ("cat", "dog", "安全帽")
SCENE = [  # image, class, x, y, width, height
    ("a", 0, 10, 20, 40, 30),
    ("a", 1, 100, 10, 50, 60),
    ("a", 2, 160, 70, 20, 20),
    ("b", 1, 120, 50, 30, 40),
    ("b", 0, 60, 60, 24, 10),
]
STEMS = ("a", "b", "c")


def photo(size=(WIDTH, HEIGHT), kind="JPEG", orientation=None):
    stream, exif = io.BytesIO(), Image.Exif()
    if orientation:
        exif[0x0112] = orientation
    Image.new("RGB", size, (90, 120, 150)).save(stream, kind, **({"exif": exif} if orientation else {}))
    return stream.getvalue()


def write(folder, files):
    """Write text, bytes, or anything else as JSON. Returns the folder."""
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if not isinstance(content, str | bytes):
            content = json.dumps(content, ensure_ascii=False, indent=2)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def of(stem):
    return [row[1:] for row in SCENE if row[0] == stem]


def photos(folder="images/"):
    return {f"{folder}{stem}.jpg": photo() for stem in STEMS}


def yolo_row(cls, x, y, w, h):
    return f"{cls} {(x + w / 2) / WIDTH:g} {(y + h / 2) / HEIGHT:g} {w / WIDTH:g} {h / HEIGHT:g}"


def yolo():
    labels = {f"labels/{stem}.txt": "".join(yolo_row(*row) + "\n" for row in of(stem)) for stem in STEMS}
    return {"data.yaml": "val: images\nnames: [cat, dog, 安全帽]\n", **labels, **photos()}


def plain():
    rows = {stem: [f"{CLASSES[c]} {x} {y} {w} {h}\n" for c, x, y, w, h in of(stem)] for stem in STEMS}
    return {f"labels/{stem}.txt": "".join(lines) for stem, lines in rows.items()} | photos()


def coco_file():
    return {
        "info": {"kept": True},
        "images": [
            {"id": i + 1, "file_name": f"{stem}.jpg", "width": WIDTH, "height": HEIGHT}
            for i, stem in enumerate(STEMS)
        ],
        "annotations": [
            {"id": i + 1, "image_id": STEMS.index(stem) + 1, "category_id": cls + 1, "bbox": box}
            | {"area": box[2] * box[3], "iscrowd": 0, "own": [i]}
            for i, (stem, cls, *box) in enumerate(SCENE)
        ],
        "categories": [{"id": i + 1, "name": name} for i, name in enumerate(CLASSES)],
    }


def coco():
    return {"labels.json": coco_file(), **photos()}


def voc_file(stem, rows, size=f"<size><width>{WIDTH}</width><height>{HEIGHT}</height></size>"):
    objects = "".join(
        f"  <object>\n    <name>{CLASSES[c]}</name>\n    <bndbox><xmin>{x}</xmin><ymin>{y}</ymin>"
        f"<xmax>{x + w}</xmax><ymax>{y + h}</ymax></bndbox>\n  </object>\n"
        for c, x, y, w, h in rows
    )
    head = f"  <!-- kept -->\n  <filename>{stem}.jpg</filename>\n  {size}\n"
    return f"<annotation>\n{head}{objects}</annotation>\n"


def voc():
    return {f"Annotations/{stem}.xml": voc_file(stem, of(stem)) for stem in STEMS} | photos("JPEGImages/")


def labelme_file(stem, shapes):
    return {"shapes": shapes, "imagePath": f"{stem}.jpg", "imageWidth": WIDTH, "imageHeight": HEIGHT}


def labelme():
    files = photos("")
    for stem in STEMS:
        shapes = [
            {"label": CLASSES[c], "points": [[x, y], [x + w, y + h]], "shape_type": "rectangle"}
            for c, x, y, w, h in of(stem)
        ]
        files[f"{stem}.json"] = labelme_file(stem, shapes)
    return files


def cvat():
    text = "<annotations>\n  <meta><task><labels><label><name>cat</name></label></labels></task></meta>\n"
    for stem in reversed(STEMS):
        boxes = "".join(
            f'\n    <box label="{CLASSES[c]}" xtl="{x}" ytl="{y}" xbr="{x + w}" ybr="{y + h}"/>'
            for c, x, y, w, h in of(stem)
        )
        text += f'  <image name="{stem}.jpg" width="{WIDTH}" height="{HEIGHT}"'
        text += f">{boxes}\n  </image>\n" if boxes else "/>\n"
    return {"labels.xml": text + "</annotations>\n", **photos()}


def studio_result(cls, x, y, w, h):
    value = {"x": x / 2, "y": y, "width": w / 2, "height": h, "rectanglelabels": [CLASSES[cls]]}
    return {"type": "rectanglelabels", "original_width": WIDTH, "original_height": HEIGHT, "value": value}


def label_studio():
    tasks = [
        {
            "data": {"image": f"/data/upload/1/0a1b2c3d-{stem}.jpg"},
            "annotations": [{"result": [studio_result(*row) for row in of(stem)]}],
        }
        for stem in STEMS
    ]
    return {"labels.json": tasks, **photos()}


def csv():
    rows = [f"{stem}.jpg,{CLASSES[c]},{x},{y},{x + w},{y + h}\n" for stem, c, x, y, w, h in SCENE]
    return {"labels.csv": "".join(["file,class,xmin,ymin,xmax,ymax\n", *rows, "c.jpg,,,,,\n"]), **photos()}


WRITABLE = (yolo, plain, coco, voc, labelme, cvat)
EVERY = (*WRITABLE, label_studio, csv)


def results(image=str, first=1, **extra):
    """The scene as COCO results."""
    return [
        {"image_id": image(stem), "category_id": cls + first, "bbox": box, "score": 0.9 - 0.22 * i} | extra
        for i, (stem, cls, *box) in enumerate(SCENE)
    ]


def load(folder, files=None, **options):
    return load_dataset(Inputs.of(write(folder, files or {}), **options))


def run(folder, path, **options):
    inputs = Inputs.of(folder, predictions=path, **options)
    return load_run(inputs.predictions[0], load_dataset(inputs), inputs)


def rows(boxes):
    """(stem, class name, x, y, width, height), sorted."""
    stems = [name.rpartition("-")[2].removesuffix(".jpg") for name in boxes.images.names]
    columns = zip(boxes.image, boxes.cls, np.round(boxes.xywh, 3).tolist(), strict=True)
    return sorted((stems[image], boxes.classes[cls], *box) for image, cls, box in columns)


EXPECTED = sorted((stem, CLASSES[cls], *box) for stem, cls, *box in SCENE)


def notes(loaded):
    return {note.code: note for note in loaded.notes}

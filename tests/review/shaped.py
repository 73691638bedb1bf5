"""The small dataset with rotated boxes, masks and keypoints in every writable format, and random edits."""

import base64
import io
import json
import math
import re

import numpy as np
from PIL import Image

from reviewer.core.shapes import Shape
from reviewer.core.shapes.editing import flat, moved
from reviewer.core.shapes.run_lengths import Bitmap
from tests.review import datasets
from tests.review.datasets import (
    CLASSES,
    HEIGHT,
    IMAGES,
    WIDTH,
    boxes,
    coco,
    cvat,
    labelme,
    photos,
    voc,
    yolo,
    yolo_polygons,
    yolo_pose,
)


def turned(x, y, w, h):
    """The corners of a rectangle that leans by 3 in 4, within a box."""
    x, y = x + w // 2, y + h // 2
    return x - 4, y - 13, x + 12, y - 1, x + 6, y + 7, x - 10, y - 5


def yolo_obb(root):
    def row(x, y, w, h):
        box = np.round(np.multiply((x, y, w, h), (WIDTH, HEIGHT) * 2))
        return np.divide(turned(*box), (WIDTH, HEIGHT) * 4)

    return yolo(root, row)


def yolo_angles(root):
    return yolo(root, lambda x, y, w, h: (x + w / 2, y + h / 2, w / 2, h / 2, 4 * x - 2))


def dota(root):
    photos(root / "images")
    (root / "labelTxt").mkdir()
    for image in range(IMAGES - 1):
        rows = [
            " ".join([*map(str, turned(*box)), CLASSES[cls], *[str(cls)] * (image != 2)])
            for cls, *box in boxes(image)
        ]
        text = "\r\n".join(["imagesource:GoogleEarth", "gsd:0.1", *rows, ""])
        (root / "labelTxt" / f"图 {image}.txt").write_bytes(text.encode())
    return root


def coco_poses(root):
    """Polygons and rasters, with keypoints."""
    path = coco(root)
    content = json.loads(path.read_bytes())
    for item in content["annotations"]:
        x, y, w, h = item["bbox"]
        item |= {"keypoints": [x + 5, y + 5, 2, 0, 0, 0], "num_keypoints": 1}
        if isinstance(item["segmentation"], dict):
            item["segmentation"] = {"counts": raster(x, y, w, h).runs, "size": [HEIGHT, WIDTH]}
    content["categories"] = [category | {"keypoints": ["top", "tip"]} for category in content["categories"]]
    path.write_text(json.dumps(content))
    return path


def rolabelimg(root):
    """The first label of each image stays upright."""

    def robndbox(found):
        x1, y1, x2, y2 = map(int, found.groups())
        numbers = {"cx": (x1 + x2) / 2, "cy": (y1 + y2) / 2, "w": x2 - x1, "h": 12, "angle": 2.5}
        inner = "".join(f"<{tag}>{value}</{tag}>" for tag, value in numbers.items())
        return found[0] if x1 < 60 else f"<type>robndbox</type><robndbox>{inner}</robndbox>"

    for path in (voc(root) / "Annotations").iterdir():
        pattern = r"<bndbox>" + r"<\w+>(\d+)</\w+>" * 4 + "</bndbox>"
        path.write_bytes(re.sub(pattern, robndbox, path.read_bytes().decode()).encode())
    return root


def voc_polygons(root):
    """As Roboflow writes them."""
    polygon = r"\g<0><polygon><x1>\1</x1><y1>\2</y1><x2>\3</x2><y2>\2</y2><x3>\3</x3><y3>\4</y3></polygon>"
    for path in (voc(root) / "Annotations").iterdir():
        pattern = r"<bndbox>" + r"<\w+>(\d+)</\w+>" * 4 + "</bndbox>"
        path.write_bytes(re.sub(pattern, polygon, path.read_bytes().decode()).encode())
    return root


def labelme_shapes(root):
    """A polygon, a rotated box or a circle, and a mask in each image."""
    for image, path in enumerate(sorted(labelme(root).glob("*.json"))):
        content = json.loads(path.read_bytes())
        polygon, _, second, mask = content["shapes"]
        (_, x, y, w, h), (_, *box), (_, left, top, across, down) = boxes(image)
        polygon |= {"points": [[x, y + h], [x + 7.5, y], [x + w, y + h]], "shape_type": "polygon"}
        second |= {"points": np.reshape(turned(*box), (4, 2)).tolist(), "shape_type": "oriented_rectangle"}
        second |= {"points": [[80, 50], [86, 58]], "shape_type": "circle"} if image == 1 else {}
        Image.fromarray(np.tri(down, across, dtype=np.uint8)[:, :20]).save(png := io.BytesIO(), "PNG")
        mask |= {"points": [[left, top], [left + 19, top + down - 1]], "shape_type": "mask"}
        mask["mask"] = base64.b64encode(png.getvalue()).decode()
        path.write_text(json.dumps(content, indent=2), encoding="utf-8")
    return root


def cvat_shapes(root):
    """Every kind, each in turn."""
    points = '<points label="top" outside="0" occluded="0" points="{x}.00,{y}"/>'
    points += '<points label="tip" outside="0" occluded="1" points="{right},{bottom}"/>'
    kinds = [
        '<box {label} xtl="{x}" ytl="{y}" xbr="{right}" ybr="{bottom}" rotation="20.00"/>',
        '<polygon {label} points="{x}.00,{y};{right},{y};{x},{bottom}">\n    </polygon>',
        '<ellipse {label} cx="{right}" cy="{bottom}" rx="9" ry="5.50"><attribute name="a"/></ellipse>',
        '<mask {label} rle="0, 3, 4, 13" left="{x}" top="{y}" width="5" height="4"/>',
        f"<skeleton {{label}}>{points}</skeleton>",
    ]
    turns = iter(kinds * 3)

    def shape(found):
        x, y, right, bottom = found.groups()[1:]
        return next(turns).format(label=found[1], x=x, y=y, right=right, bottom=bottom)

    pattern = r'<box (label=".*" id="1") xtl="(\d+).00" ytl="(\d+)" xbr="(\d+)" ybr="(\d+)"/>'
    path = cvat(root)
    text = re.sub(pattern, shape, path.read_text(encoding="utf-8"))
    for name in CLASSES:
        parts = "".join(f"<label><name>{p}</name><parent>{name}</parent></label>" for p in ("top", "tip"))
        text = text.replace(f"{name}</name></label>", f"{name}</name><type>skeleton</type></label>{parts}")
    path.write_text(text, encoding="utf-8")
    return path


SHAPED = [
    *(yolo_polygons, yolo_pose, yolo_obb, yolo_angles, dota, coco_poses),
    *(rolabelimg, voc_polygons, labelme_shapes, cvat_shapes),
]
WRITABLE = list(dict.fromkeys([*datasets.WRITABLE, *SHAPED]))


def described(labels):
    """As `datasets.described`, with the shapes."""
    return sorted(
        (
            labels.images.names[r.image],
            labels.classes[r.cls],
            *rounded(r.box),
            r.crowd,
            r.difficult,
            outlined(r.shape),
        )
        for r in map(labels.record, range(len(labels)))
    )


def rounded(values):
    """Off the halves and quarters, at which a file's own rounding would tip the result."""
    return tuple(math.floor(value * 10 + 0.3719) / 10 for value in values)


def outlined(shape):
    """A shape's numbers, whichever corner of a rotated box comes first, and without unlabelled keypoints."""
    shape = shape or Shape()
    corners = sorted(zip(rounded(shape.corners[::2]), rounded(shape.corners[1::2]), strict=True))
    points = np.reshape(shape.keypoints, (-1, 3))
    labelled = rounded((points * (points[:, 2:] > 0)).ravel())
    return tuple(corners), tuple(map(rounded, shape.polygons)), shape.runs, labelled


def raster(x, y, w, h):
    """A triangle."""
    pixels = np.tri(int(h), int(w), dtype=bool)
    return Shape(runs=Bitmap(int(x), int(y), pixels).encoded((WIDTH, HEIGHT)), size=(WIDTH, HEIGHT))


def random_shape(rng, kind):
    x, y = rng.randrange(20, 140), rng.randrange(20, 50)
    if kind == "rotated":
        return Shape(turned(x, y, 30, 30))
    if kind == "mask":
        vertices = [
            (x, y),
            (x + 30, y + 1),
            *((x + 40 - 7 * i, y + 30 + i % 2) for i in range(rng.choice([1, 3, 4]))),
        ]
        return Shape(polygons=(flat(vertices),))
    if kind == "keypoints":
        return Shape(keypoints=(x, y, rng.choice([1, 2]), x + 9, y + 7, rng.choice([0, 1, 2])))
    return raster(x, y, 30, 20)


def random_edit(review, rng):
    """Take one step that really changes a label: for half of the steps, its shape."""
    label = review.labels.record(rng.randrange(len(review.labels)))
    kinds = [kind for kind in review.drawable_shapes(label.image) if kind != "box"]
    action = rng.choice(["add", "reshape", "drag", *["other"] * 3]) if kinds else "other"
    if action == "add":
        shape = random_shape(rng, rng.choice(kinds))
        review.add_label(label.image, label.cls, datasets.random_box(rng), shape=shape, box_as_mask=True)
    elif action == "reshape":
        review.change_label(label.id, shape=random_shape(rng, rng.choice(kinds)))
    elif action == "drag" and label.shape and label.shape.size != (5, 1):  # That raster is empty.
        step = 3 if label.box[0] < 50 else -3
        review.change_label(
            label.id, box=(label.box[0] + step, *label.box[1:]), shape=moved(label.shape, step, 0)
        )
    else:
        datasets.random_edit(review, rng)

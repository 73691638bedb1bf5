"""The same small dataset in every writable format, saved with the quirks of real files, and random edits."""

import base64
import io
import json
import math
import random
import re
from dataclasses import replace

import numpy as np
from PIL import Image

from reviewer.core.shapes import Shape
from reviewer.core.shapes.editing import flat, moved
from reviewer.core.shapes.run_lengths import Bitmap

CLASSES = ["helmet", "安全帽", "vest"]
WIDTH, HEIGHT = 200, 100
IMAGES = 6


def boxes(image):
    """(class, x, y, width, height) rows. The last image has none."""
    rng = random.Random(image)
    count = 0 if image == IMAGES - 1 else 3
    return [
        (i, 60 * i + rng.randint(2, 9), rng.randint(5, 40), rng.randint(20, 45), 40) for i in range(count)
    ]


def photos(folder):
    folder.mkdir(parents=True, exist_ok=True)
    for image in range(IMAGES):
        Image.new("L", (WIDTH, HEIGHT), image).save(folder / f"图 {image}.png")


def yolo(root, row=None, header=""):
    photos(root / "images" / "val")
    (root / "labels" / "val").mkdir(parents=True)
    names = "".join(f"  {index}: {name}\n" for index, name in enumerate(CLASSES))
    text = f"# Site cameras\nval: images/val\n{header}names:  # in order\n{names}"
    (root / "data.yaml").write_text(text, encoding="utf-8")
    for image in range(IMAGES - 1):
        rows = []
        for cls, x, y, w, h in boxes(image):
            x, y, w, h = x / WIDTH, y / HEIGHT, w / WIDTH, h / HEIGHT
            numbers = row(x, y, w, h) if row else (x + w / 2, y + h / 2, w, h)
            rows.append(("\t" if image == 2 else " ").join([str(cls), *(f"{n:.6f}" for n in numbers)]))
        quirks = ["\n".join(rows) + "\n", "\ufeff" + "\r\n".join(rows) + "\r\n", "\n\n".join(rows)]
        (root / "labels" / "val" / f"图 {image}.txt").write_bytes(quirks[image % 3].encode())
    return root / "data.yaml"


def yolo_polygons(root):
    return yolo(root, lambda x, y, w, h: (x, y + h, x + w / 2, y, x + w, y + h))


def yolo_pose(root):
    def row(x, y, w, h):
        return x + w / 2, y + h / 2, w, h, x + w / 4, y + h / 4, 2, 0, 0, 0

    return yolo(root, row, "kpt_shape: [2, 3]\n")


def plain(root):
    (root / "truth").mkdir(parents=True)
    for image in range(IMAGES):
        rows = "".join(f"{CLASSES[cls]} {x} {y} {w} {h}\n" for cls, x, y, w, h in boxes(image))
        (root / "truth" / f"图 {image}.txt").write_text(rows, encoding="utf-8")
    return root / "truth"


def coco(root):
    photos(root / "images")
    images = [
        {"id": 10 + i, "file_name": f"图 {i}.png", "width": WIDTH, "height": HEIGHT} for i in range(IMAGES)
    ]
    annotations = [
        {
            "id": 100 - 3 * image - cls,
            "image_id": 10 + image,
            "category_id": 2 * cls + 1,
            "bbox": [x, y, w, h],
            "area": w * h / 2,
            "iscrowd": 0,
            "segmentation": [[x, y + h, x + w / 2, y, x + w, y + h]]
            if cls
            else {"counts": [5], "size": [1, 5]},
            "attributes": {"checked by": "<b>"},
        }
        for image in reversed(range(IMAGES))
        for cls, x, y, w, h in boxes(image)
    ]
    categories = [{"id": 2 * index + 1, "name": name} for index, name in enumerate(CLASSES)]
    content = {"info": {"year": 2020}, "images": images, "annotations": annotations, "categories": categories}
    (root / "labels.json").write_text(json.dumps(content, indent=1), encoding="utf-8")
    return root / "labels.json"


def voc(root):
    photos(root / "JPEGImages")
    (root / "Annotations").mkdir()
    for image in range(IMAGES):
        objects = "".join(
            f"  <object>\n    <name>{CLASSES[cls]}</name>\n    <!-- seen twice -->\n    <bndbox>"
            f"<xmin>{x}</xmin><ymin>{y}</ymin><xmax>{x + w}</xmax><ymax>{y + h}</ymax>"
            "</bndbox>\n  </object>\n"
            for cls, x, y, w, h in boxes(image)
        )
        size = f"<size><width>{WIDTH}</width><height>{HEIGHT}</height></size>"
        text = f"<annotation>\n  <filename>图 {image}.png</filename>\n  {size}\n{objects}</annotation>\n"
        (root / "Annotations" / f"图 {image}.xml").write_bytes(
            text.replace("\n", "\r\n" if image else "\n").encode()
        )
    return root


def labelme(root):
    photos(root)
    for image in range(IMAGES - 1):
        shapes = [
            {
                "label": CLASSES[cls],
                "points": [[x + w, y + h], [x, y]],
                "shape_type": "rectangle",
                "group_id": 7,
            }
            for cls, x, y, w, h in boxes(image)
        ]
        shapes.insert(1, {"label": "nose", "points": [[3, 4]], "shape_type": "point"})
        content = {
            "shapes": shapes,
            "imagePath": f"图 {image}.png",
            "imageWidth": WIDTH,
            "imageHeight": HEIGHT,
        }
        (root / f"图 {image}.json").write_text(
            json.dumps(content, indent=2, ensure_ascii=False), encoding="utf-8"
        )
    return root


def cvat(root):
    photos(root / "images")
    labels = "".join(f"<label><name>{name}</name></label>" for name in CLASSES)
    lines = ["<annotations>", f"  <meta><task><labels>{labels}</labels></task></meta>"]
    for image in range(IMAGES):
        lines.append(f'  <image id="{image}" name="图 {image}.png" width="{WIDTH}" height="{HEIGHT}">')
        lines += [
            f'    <box label="{CLASSES[cls]}" id="1" xtl="{x}.00" ytl="{y}" xbr="{x + w}" ybr="{y + h}"/>'
            for cls, x, y, w, h in boxes(image)
        ]
        lines.append("  </image>")
    (root / "annotations.xml").write_text("\n".join([*lines, "</annotations>"]), encoding="utf-8")
    return root / "annotations.xml"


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
WRITABLE = [yolo, plain, coco, voc, labelme, cvat, *SHAPED]
OPTIONS = {plain: {"label_layout": "xywh"}}


def snapshot(root):
    """The bytes of every file but the store's."""
    files = (path for path in root.rglob("*") if path.is_file() and ".reviewer" not in path.parts)
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in files}


def described(labels):
    """Labels by name, rounded, in an order that does not depend on ids."""
    return sorted(
        (
            labels.images.names[r.image],
            labels.classes[r.cls],
            *(rounded(r.box) if r.shape else (round(v, 2) for v in r.box)),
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
    return raster(x, y, 30, 20) if kind == "raster" else None


def random_box(rng, width=WIDTH, height=HEIGHT):
    x, y = rng.randrange(int(width) * 2) / 4, rng.randrange(int(height) * 2) / 4
    return x, y, rng.randint(4, int(width) // 2), rng.randint(4, int(height) // 2)


def random_edit(review, rng):
    """Take one step that really changes a label."""
    labels = review.labels
    kinds = [
        "add",
        "remove",
        "move",
        "class",
        "flag",
        *["reshape", "drag"] * bool(review.original_labels.shapes),
    ]
    kind = rng.choice(kinds) if len(labels) > 3 else "add"
    if kind == "add":
        image, cls, box = rng.randrange(len(review.images)), rng.choice(review.classes), random_box(rng)
        shape = random_shape(rng, rng.choice(review.drawable_shapes(image))) if len(kinds) > 5 else None
        review.add_label(image, cls, box, shape=shape, box_as_mask=True)
        return
    label = labels.record(rng.randrange(len(labels)))
    drawable = [name for name in review.drawable_shapes(label.image) if name != "box"]
    if kind == "remove":
        review.remove_label(label.id)
    elif kind == "class":
        review.change_label(label.id, cls=(label.cls + 1) % len(review.classes))
    elif kind == "flag" and review.dataset.flags:
        flag = rng.choice(sorted(review.dataset.flags))
        review.apply([(label, replace(label, **{flag: not getattr(label, flag)}))], "Flag")
    elif kind == "reshape" and drawable:
        review.change_label(label.id, shape=random_shape(rng, rng.choice(drawable)))
    elif kind == "drag" and label.shape and label.shape.size != (5, 1):
        step = 3 if label.box[0] < 50 else -3
        review.change_label(
            label.id, box=(label.box[0] + step, *label.box[1:]), shape=moved(label.shape, step, 0)
        )
    else:
        review.change_label(label.id, box=random_box(rng))


def yolo_splits(root):
    """Two splits in one folder of labels. Their images have the same names, and other boxes."""
    yolo(root, header="train: images/train\n")
    photos(root / "images" / "train")
    (root / "labels" / "train").mkdir()
    for image in range(IMAGES):
        rows = "".join(
            f"{cls} {(x + w / 2) / WIDTH:.6f} {(y + 40) / HEIGHT:.6f} {w / WIDTH:.6f} {h / 2 / HEIGHT}\n"
            for cls, x, y, w, h in boxes(image + 10)[:2]
        )
        (root / "labels" / "train" / f"图 {image}.txt").write_text(rows)
    return root / "data.yaml"


def coco_splits(root):
    """A folder for each split, as Roboflow exports. The splits share image names and ids."""
    for split in "train", "valid":
        content = json.loads(coco(root / split).read_text(encoding="utf-8"))
        for item in content["annotations"] if split == "train" else ():
            item["bbox"] = [item["bbox"][0], 60, 15, 30]
        (root / split / "labels.json").unlink()
        (root / split / "_annotations.coco.json").write_text(json.dumps(content), encoding="utf-8")
    return root


def voc_splits(root):
    """Lists of the same files: trainval holds the other two. Only train has a vest."""
    voc(root)
    for image in range(3, IMAGES):
        path = root / "Annotations" / f"图 {image}.xml"
        path.write_bytes(path.read_bytes().replace(b"vest", "安全帽".encode()))
    (root / "ImageSets" / "Main").mkdir(parents=True)
    for split, images in ("train", range(3)), ("val", range(3, IMAGES)), ("trainval", range(IMAGES)):
        text = "".join(f"图 {image}\n" for image in images)
        (root / "ImageSets" / "Main" / f"{split}.txt").write_text(text, encoding="utf-8")
    return root


WITH_SPLITS = [yolo_splits, coco_splits, voc_splits]

"""The same small dataset in every writable format, saved with the quirks of real files, and random edits."""

import json
import random
from dataclasses import replace

from PIL import Image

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
    (root / "data.yaml").write_text(text, encoding="utf-8", newline="\n")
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
    (root / "labels.json").write_text(json.dumps(content, indent=1), encoding="utf-8", newline="\n")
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


WRITABLE = [yolo, yolo_polygons, yolo_pose, plain, coco, voc, labelme, cvat]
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
            *(round(v, 2) for v in r.box),
            r.crowd,
            r.difficult,
        )
        for r in map(labels.record, range(len(labels)))
    )


def random_box(rng, width=WIDTH, height=HEIGHT):
    x, y = rng.randrange(int(width) * 2) / 4, rng.randrange(int(height) * 2) / 4
    return x, y, rng.randint(4, int(width) // 2), rng.randint(4, int(height) // 2)


def random_edit(review, rng):
    """Take one step that really changes a label."""
    labels = review.labels
    kind = rng.choice(["add", "remove", "move", "class", "flag"]) if len(labels) > 3 else "add"
    if kind == "add":
        review.add_label(
            rng.randrange(len(review.images)), rng.choice(review.classes), random_box(rng), box_as_mask=True
        )
        return
    label = labels.record(rng.randrange(len(labels)))
    if kind == "remove":
        review.remove_label(label.id)
    elif kind == "class":
        review.change_label(label.id, cls=(label.cls + 1) % len(review.classes))
    elif kind == "flag" and review.dataset.flags:
        flag = rng.choice(sorted(review.dataset.flags))
        review.apply([(label, replace(label, **{flag: not getattr(label, flag)}))], "Flag")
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
        (root / "labels" / "train" / f"图 {image}.txt").write_text(rows, newline="\n")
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
        (root / "ImageSets" / "Main" / f"{split}.txt").write_text(text, encoding="utf-8", newline="\n")
    return root


WITH_SPLITS = [yolo_splits, coco_splits, voc_splits]

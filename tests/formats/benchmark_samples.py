"""The scene of `samples`, in the formats of public datasets and of Roboflow's other exports."""

import json

from tests.formats.samples import CLASSES, HEIGHT, SCENE, STEMS, WIDTH, of, photos, studio_result, yolo_row

KITTI_3D = "1.50 1.60 3.90 -2.10 1.70 12.40 1.45"


def lines(rows):
    return "".join(f"{row}\n" for row in rows)


def sides(x, y, w, h):
    return {"x1": x, "y1": y, "x2": x + w, "y2": y + h}


def kitti():
    files = photos("training/image_2/") | {"training/calib/a.txt": "P0: " + "7.07e+02 " * 12}
    for stem in STEMS:
        rows = (
            f"{CLASSES[c]} 0.00 1 1.62 {x:.2f} {y:.2f} {x + w:.2f} {y + h:.2f} {KITTI_3D}"
            for c, x, y, w, h in of(stem)
        )
        files[f"training/label_2/{stem}.txt"] = lines(rows)
    return files


def visdrone():
    rows = {stem: (f"{x},{y},{w},{h},1,{c + 1},1,2" for c, x, y, w, h in of(stem)) for stem in STEMS}
    return {f"annotations/{stem}.txt": lines(own) for stem, own in rows.items()} | photos()


def mot():
    rows = (
        f"{STEMS.index(s) + 1},{i},{x},{y},{w},{h},1,{c + 1},1.0"
        for i, (s, c, x, y, w, h) in enumerate(SCENE, 1)
    )
    frames = {f"img1/{n:08}.jpg": photo for n, photo in enumerate(photos().values(), 1)}
    return {"gt/gt.txt": lines(rows), "gt/labels.txt": lines(CLASSES), **frames}


def wider_face():
    text = ""
    for stem in STEMS:
        rows = [f"{x} {y} {w} {h} 2 0 0 0 1 0 " for _, x, y, w, h in of(stem)]
        text += lines([f"0--Parade/{stem}.jpg", len(rows), *(rows or ["0 " * 10])])
    return {"wider_face_split/wider_face_val_bbx_gt.txt": text} | photos("WIDER_val/images/0--Parade/")


def crowdhuman():
    records = (
        {
            "ID": stem,
            "gtboxes": [{"tag": CLASSES[c], "fbox": box, "hbox": [1, 1, 2, 2]} for c, *box in of(stem)],
        }
        for stem in STEMS
    )
    return {"annotation_val.odgt": lines(map(json.dumps, records))} | photos("Images/")


def bdd_labels(stem):
    labels = [{"category": CLASSES[c], "id": i, "box2d": sides(*box)} for i, (c, *box) in enumerate(of(stem))]
    return [{"category": "lane", "id": 9, "poly2d": []}, *labels]


def bdd100k():
    frames = [{"name": f"{stem}.jpg", "labels": bdd_labels(stem)} for stem in STEMS]
    return {"labels/det_20/det_val.json": frames} | photos("images/100k/val/")


def bdd100k_per_image():
    files = {f"labels/100k/val/{s}.json": {"name": s, "frames": [{"objects": bdd_labels(s)}]} for s in STEMS}
    return files | photos("images/100k/val/")


def keras():
    rows = (
        " ".join([f"{s}.jpg", *(f"{x},{y},{x + w},{y + h},{c}" for c, x, y, w, h in of(s))]) for s in STEMS
    )
    return {"valid/_annotations.txt": lines(rows), "valid/_classes.txt": lines(CLASSES)} | photos("valid/")


def headerless_csv():
    rows = [f"{stem}.jpg,{x},{y},{x + w},{y + h},{CLASSES[c]}" for stem, c, x, y, w, h in SCENE]
    return {"valid/_annotations.csv": lines(["c.jpg,,,,,", *rows])} | photos("valid/")


def createml_entry(stem):
    objects = [
        {"label": CLASSES[c], "coordinates": {"x": x + w / 2, "y": y + h / 2, "width": w, "height": h}}
        for c, x, y, w, h in of(stem)
    ]
    return {"image": f"{stem}.jpg", "annotations": objects}


def createml():
    return {"valid/_annotations.createml.json": list(map(createml_entry, STEMS))} | photos("valid/")


def createml_per_image():
    return {f"{stem}.json": [createml_entry(stem)] for stem in STEMS} | photos("")


def label_studio_min():
    size = {"original_width": WIDTH, "original_height": HEIGHT}
    records = [
        {"image": f"/data/upload/1/0a1b2c3d-{stem}.jpg", "id": i, "annotation_id": i}
        | {"label": [studio_result(*row)["value"] | size for row in of(stem)]}
        for i, stem in enumerate(STEMS)
    ]
    return {"min.json": records, **photos()}


def ndjson():
    records = [{"type": "dataset", "task": "detect", "path": "pets", "class_names": dict(enumerate(CLASSES))}]
    for stem, split in (*((stem, "val") for stem in STEMS), ("a", "train")):
        boxes = [list(map(json.loads, yolo_row(*row).split())) for row in of(stem if split == "val" else "b")]
        image = {"type": "image", "file": f"{stem}.jpg", "width": WIDTH, "height": HEIGHT, "split": split}
        records.append(image | {"annotations": {"boxes": boxes}})
    return {"set.ndjson": lines(map(json.dumps, records))} | photos("pets/images/val/")


IN_PLACE = (kitti, visdrone, bdd100k_per_image, createml_per_image)
AS_A_COPY = (mot, wider_face, crowdhuman, bdd100k, keras, headerless_csv, createml, label_studio_min, ndjson)


def darknet_results():
    frames = []
    for stem in STEMS:
        objects = []
        for c, *box in of(stem):
            values = map(float, yolo_row(c, *box).split()[1:])
            box = dict(zip(("center_x", "center_y", "width", "height"), values, strict=True))
            objects.append(
                {"class_id": c, "name": CLASSES[c], "relative_coordinates": box, "confidence": 0.9}
            )
        frames.append({"frame_id": 1, "filename": f"data/obj/{stem}.jpg", "objects": objects})
    return frames


def json_list(stem):
    return [{"name": CLASSES[c], "class": c, "confidence": 0.9, "box": sides(*box)} for c, *box in of(stem)]

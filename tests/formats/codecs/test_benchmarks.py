"""The formats of public datasets, and of Roboflow's other exports: reading, predictions and saving."""

import json
from copy import deepcopy

import numpy as np
import pytest

import reviewer
from reviewer.analysis.suspects import suspects
from reviewer.core.errors import AmbiguousInput, InputError
from reviewer.core.notes import left_out
from reviewer.formats.options.inputs import CHOICES
from reviewer.formats.registry import FORMATS
from tests.formats import benchmark_samples as b
from tests.formats import samples as s
from tests.formats.samples import load, notes, run

BOXES = [box for _, _, *box in s.SCENE]
OWN_CLASSES = {b.visdrone: ("pedestrian", "people", "bicycle"), b.wider_face: ("face",) * 3}
REGION = "DontCare -1 -1 -10 0 0 99 99 -1 -1 -1 -1000 -1000 -1000 -10"


def table(labels):
    columns = labels.image, labels.cls, labels.xywh.round(2), labels.crowd, labels.difficult
    return sorted(
        (image, labels.classes[cls], *rest)
        for image, cls, *rest in zip(*(c.tolist() for c in columns), strict=True)
    )


def test_every_label_format_can_be_chosen():
    assert set(CHOICES["format"]) == {name for name, rules in FORMATS.items() if not rules.predictions_only}


@pytest.mark.parametrize("sample", b.IN_PLACE + b.AS_A_COPY)
def test_the_scene_is_read_with_its_photos(tmp_path, sample):
    dataset = load(tmp_path, sample())
    labels, names = dataset.labels, OWN_CLASSES.get(sample, s.CLASSES)
    assert dataset.format == sample.__name__.replace("_", "-")
    assert labels.xywh == pytest.approx(np.array(BOXES))
    assert [labels.classes[cls] for cls in labels.cls] == [names[cls] for _, cls, *_ in s.SCENE]
    assert (labels.image.tolist(), len(dataset.images), all(dataset.images.paths)) == (
        [0, 0, 0, 1, 1],
        3,
        True,
    )
    assert [note.text for note in dataset.notes if note.level == "warning"] == []
    assert table(load(dataset.place).labels) == table(labels)
    copy = s.write(tmp_path.with_name(f"{tmp_path.name}-copy"), sample()) / dataset.place.relative_to(
        tmp_path
    )
    assert reviewer.evaluate(labels, run(tmp_path, copy, split=dataset.origin.split).predictions).tp == 5


def edited(review):
    review.change_label(0, box=(11, 22, 33, 44))
    review.change_label(1, cls=int(review.labels.cls[0]))
    review.remove_label(2)
    review.add_label(2, 0, (5, 6, 7, 8))
    review.add_label(0, 0, (50, 60, 7, 8))
    return table(review.labels)


@pytest.mark.parametrize("absent", [False, True])
@pytest.mark.parametrize("sample", b.IN_PLACE)
def test_saving_in_place_changes_only_what_was_edited(tmp_path, sample, absent):
    files = {n: c for n, c in sample().items() if not (absent and n.endswith(("c.txt", "c.json")))}
    review = reviewer.load(s.write(tmp_path, files), resume=True)
    before = {name: (tmp_path / name).read_bytes() for name in files}
    shown = edited(review)
    assert {path.stem for path in review.save()} == {"a", "c"}
    assert table(load(tmp_path).labels) == table(reviewer.load(tmp_path, resume=True).labels) == shown
    assert not list(review.dataset.place.glob(".reviewer")) or sample is b.createml_per_image
    review.restore_originals()
    review.save()
    assert {name: (tmp_path / name).read_bytes() for name in files} == before


@pytest.mark.parametrize("sample", b.AS_A_COPY)
def test_the_others_are_edited_and_saved_as_a_copy(tmp_path, sample):
    shown = edited(reviewer.load(s.write(tmp_path / "set", sample()), resume=True))
    review = reviewer.load(tmp_path / "set", resume=True)
    with pytest.raises(InputError, match="Save a copy"):
        review.save()
    review.save_copy(tmp_path / "copy.json")
    assert table(load(tmp_path / "copy.json").labels) == shown


def test_a_kitti_row_keeps_its_other_fields_and_its_class_makes_it_a_region(tmp_path):
    file = tmp_path / "label_2/a.txt"
    s.write(
        tmp_path, {"label_2/a.txt": f"Car 0.10 1 1.62 10.00 6.50  30.00 21.00 {b.KITTI_3D}\r\n{REGION}\r\n"}
    )
    review = reviewer.load(tmp_path)
    review.change_label(0, box=(10, 6.5, 25.25, 14.5), cls="DontCare")
    review.change_label(1, cls="Car")
    review.add_label(0, "DontCare", (1, 2, 3, 4))
    assert review.labels.regions.tolist() == [True, False, True]
    with pytest.raises(InputError, match="crowd"):
        review.change_label(1, crowd=True)
    with pytest.raises(InputError, match="one word"):
        review.change_label(1, cls=review.add_class("fire engine"))
    review.save()
    assert file.read_bytes().decode().split("\r\n") == [
        f"DontCare 0.10 1 1.62 10.00 6.50  35.25 21.00 {b.KITTI_3D}",
        REGION.replace("DontCare", "Car"),
        REGION.replace("0 0 99 99", "1 2 4 6"),
        "",
    ]


def test_a_named_polygon_of_seven_points_is_not_kitti(tmp_path):
    for at, ring in enumerate(
        ("10 10 50 5 90 10 95 50 90 90 50 95 10 90", ".1 0 .5 0 .9 .1 .9 .5 .9 .9 .5 .9 .1 .9")
    ):
        assert load(tmp_path / str(at), s.photos() | {"labels/a.txt": f"cat {ring}"}).format == "yolo"


def test_kittis_image_sets_are_its_splits_but_for_the_test_set(tmp_path):
    lists = {"ImageSets/train.txt": "a\nc\n", "ImageSets/val.txt": "b\n", "ImageSets/test.txt": "a\n"}
    dataset = load(tmp_path, b.kitti() | lists)
    assert (list(dataset.origin.splits), dataset.images.names) == (["val", "all", "train"], ["b.jpg"])


def test_visdrone_regions_uncounted_rows_and_results(tmp_path):
    labels = "0,0,100,100,0,0,0,0\n120,10,20,20,0,11,0,1,\n150,50,20,20,1,4,1,2\n"
    results = "5,5,20,20,0.9,9,-1,-1\n150,50,20,20,0.8,4,-1,-1\n110,60,20,20,0.7,4,-1,-1\n"
    s.write(tmp_path, {"set/annotations/a.txt": labels, "results/a.txt": results} | s.photos("set/images/"))
    s.write(tmp_path, {"yolo/a.txt": s.yolo_row(3, 150, 50, 20, 20) + " 0.9"})
    review = reviewer.load(tmp_path / "set", [tmp_path / "results", tmp_path / "yolo"])
    assert review.classes[:3] == ("car", "others", "ignored region")
    assert [(x.tp, x.fp, x.fn) for x in (review.scores(run=0), review.scores(run=1))] == [
        (1, 1, 0),
        (1, 0, 0),
    ]
    review.change_label(2, difficult=True, box=(150.4, 50, 20, 21))
    review.change_label(0, cls="bus")
    with pytest.raises(InputError, match="VisDrone has no class"):
        review.change_label(0, cls=review.add_class("cat"))
    review.save()
    saved = "0,0,100,100,1,9,0,0\n120,10,20,20,0,11,0,1,\n150,50,20,21,0,4,1,2\n"
    assert (tmp_path / "set/annotations/a.txt").read_text() == saved


def test_mot_sequences_are_splits_and_distractors_absorb_pedestrians(tmp_path):
    rows = ["1,1,10,10,20,40,1,1,1", "1,2,50,10,20,40,0,7,1", "3,3,90,10,20,40,0,3,0.5"]
    info = "[Sequence]\nimDir=img1\nseqLength=4\nimWidth=200\nimHeight=100\nimExt=.jpg\n"
    found = ["1,-1,10,10,20,40,2.5", "1,-1,50,10,20,40,0.9", "3,-1,90,10,20,40,0.8"]
    for name in ("MOT17-02", "MOT17-04"):
        files = {"gt/gt.txt": b.lines(rows), "gt/gt_val_half.txt": rows[0], "det/det.txt": b.lines(found)}
        s.write(tmp_path / "train" / name, files | {"seqinfo.ini": info})
    with pytest.raises(AmbiguousInput, match=r"MOT17-02, MOT17-04\.$"):
        load(tmp_path)
    assert len(load(tmp_path, split="all").images) == 8
    scores = reviewer.load(tmp_path, tmp_path / "train/MOT17-04/det/det.txt", split="MOT17-04").scores()
    assert (scores.images, scores.tp, scores.fp, scores.fn) == (4, 1, 1, 0)


def test_mot_frames_count_from_one_whatever_the_photos_do(tmp_path):
    frames = {f"img1/frame_{n:06}.png": s.photo(kind="PNG") for n in range(3)}
    labels = load(
        tmp_path, frames | {"gt/gt.txt": "1,1,10,10,20,40,1,-1,-1,-1\n3,1,9,9,20,40,1,-1,-1,-1"}
    ).labels
    assert [labels.images.names[image] for image in labels.image] == ["frame_000000.png", "frame_000002.png"]


def test_wider_face_invalid_faces_wrong_counts_and_results(tmp_path):
    text = "x/a.jpg\n2\n10 10 20 20 0 0 0 1 0 0\n50 10 20 20 0 0 0 0 0 0\nx/b.jpg\n2\n1 1 9 9 0 0 0 0 0 0\n"
    results = {"p/x/a.txt": "a\n2\n10 10 20 20 0.9\n50 10 20 20 0.8\n", "p/x/b.txt": "x/b.jpg\n0\n"}
    review = reviewer.load(s.write(tmp_path, {"gt.txt": text} | results) / "gt.txt", tmp_path / "p")
    assert (review.scores().tp, review.scores().fp, review.scores().fn) == (1, 0, 1)
    assert "line 6: it counts 2 faces, but 1 rows follow" in notes(review)["unreadable"].text
    retina = "# x/a.jpg\n10 10 20 20 " + "1.0 " * 15 + "0.8\n# x/b.jpg\n1 2 3 4\n"
    labels = load(tmp_path / "retina", {"val/label.txt": retina}).labels
    assert table(labels) == [
        (0, "face", [10, 10, 20, 20], False, False),
        (1, "face", [1, 2, 3, 4], False, False),
    ]


def test_crowdhuman_masks_absorb_and_a_damaged_line_is_counted(tmp_path):
    boxes = [{"tag": "person", "fbox": [0, 0, 20, 50]}, {"tag": "mask", "fbox": [100, 0, 90, 90]}]
    boxes.append({"tag": "person", "fbox": [40, 0, 20, 50], "extra": {"ignore": 1}})
    found = [
        {"box": box, "score": 0.9, "tag": 1} for box in ([0, 0, 20, 50], [110, 9, 9, 9], [40, 0, 20, 50])
    ]
    labels = json.dumps({"ID": "1,c9", "gtboxes": boxes}) + '\n{"ID": "2", "gtbo'
    s.write(tmp_path, {"val.odgt": labels, "p.odgt": json.dumps({"ID": "1,c9", "dtboxes": found})})
    review = reviewer.load(tmp_path, tmp_path / "p.odgt")
    assert (review.scores().tp, review.scores().fp, review.scores().fn) == (1, 0, 0)
    assert "line 2" in notes(review)["unreadable"].text


@pytest.mark.parametrize(
    ("other", "expected"), [("pedestrian", ("truck", True)), ("tractor", ("trailer", False))]
)
def test_bdd100k_ignores_trailers_only_among_its_own_classes(tmp_path, other, expected):
    labels = [{"category": name, "box2d": b.sides(1, 2, 3, 4)} for name in ("trailer", other)]
    labels[1]["attributes"] = {"crowd": True}
    frames = [{"name": "a.jpg", "labels": labels}, {"name": "b.jpg"}]
    found = load(tmp_path, {"det.json": {"frames": frames, "config": {"categories": []}}}).labels
    assert (found.classes[found.cls[0]], found.crowd[0], found.crowd[1]) == (*expected, True)


@pytest.mark.parametrize(
    ("rows", "classes"),
    [
        (["a.jpg,80,8,140,50,0", "a.jpg,90,8,140,50,1"], ("0", "1")),
        (["a.jpg;80;8;140;50,5;cat"], ("cat",)),
        (["a.jpg,80,8,140,50,object,200,100"], ("object",)),
        (["a.jpg,0,80,8,140,50", "a.jpg,1,90,8,140,50"], None),
        (["a.jpg,80,8,140,50,0.9", "a.jpg,90,8,140,50,0.8"], None),
        (["a.jpg,80,8,140,50,0.9,cat"], None),
    ],
)
def test_a_csv_with_no_header_must_end_with_its_classes(tmp_path, rows, classes):
    if classes:
        labels = load(tmp_path, {"boxes.csv": b.lines(rows)}).labels
        assert (labels.classes, labels.xywh[0, :3].tolist()) == (classes, [80, 8, 60])
    else:
        with pytest.raises(InputError, match="no header"):
            load(tmp_path, {"boxes.csv": b.lines(rows)})


def test_keras_names_may_hold_spaces_and_a_bad_box_is_counted(tmp_path):
    dataset = load(tmp_path, {"train.txt": "my set/c 1.jpg\nmy set/a 1.jpg 1,2,11,22,1 1,2,3\n"})
    assert (dataset.images.names, left_out(dataset.notes).rows) == (["my set/a 1.jpg", "my set/c 1.jpg"], 1)
    assert table(dataset.labels) == [(0, "1", [1, 2, 10, 20], False, False)]


def test_json_min_takes_the_newest_annotation_and_joins_separate_classes(tmp_path):
    place = {"x": 10, "y": 10, "width": 20, "height": 20, "original_width": 200, "original_height": 100}
    new = {"box": [place], "kind": [place | {"labels": ["dog"]}], "updated_at": "2024-02"}
    old = {"label": [place | {"rectanglelabels": ["cat"]}], "updated_at": "2024-01"}
    dataset = load(
        tmp_path, {"min.json": [{"image": "a.jpg", "id": 7, "annotation_id": 1} | r for r in (new, old)]}
    )
    assert table(dataset.labels) == [(0, "dog", [20, 10, 40, 20], False, False)]
    assert "several-annotations" in notes(dataset)


@pytest.mark.parametrize(
    ("head", "annotations", "shape"),
    [
        ({"task": "segment"}, {"segments": [[1, 0.1, 0.1, 0.3, 0.1, 0.3, 0.5, 0.2, 0.5, 0.1, 0.3]]}, "mask"),
        ({"task": "obb"}, {"obb": [[1, 0.1, 0.1, 0.3, 0.1, 0.3, 0.5, 0.1, 0.5]]}, "rotated"),
        (
            {"task": "pose", "kpt_shape": [2, 2]},
            {"pose": [[1, 0.2, 0.3, 0.2, 0.4, 0.2, 0.2, 0.2, 0.4]]},
            "keypoints",
        ),
    ],
)
def test_ndjson_shapes(tmp_path, head, annotations, shape):
    image = {"type": "image", "file": "a.jpg", "width": 200, "height": 100, "annotations": annotations}
    records = [{"type": "dataset", "class_names": {"0": "cat", "1": "dog"}} | head, image]
    labels = load(tmp_path, {"d.ndjson": b.lines(map(json.dumps, records))}).labels
    assert (table(labels), list(labels.shapes.columns)) == (
        [(0, "dog", [20, 10, 40, 40], False, False)],
        [shape],
    )


def test_darknet_results_from_windows(tmp_path):
    text = json.dumps(b.darknet_results()).replace("data/obj/", "D:\\users\\new\\")
    s.write(tmp_path, s.yolo() | {"out/result.json": text})
    for path in ("out", "out/result.json"):
        assert s.rows(run(tmp_path, tmp_path / path).predictions) == s.EXPECTED


def test_json_lists_in_fractions_as_records_and_with_shapes(tmp_path):
    def changed(name, change):
        files = {
            f"{name}/{stem}.json": [item | change(**item.pop("box")) for item in b.json_list(stem)]
            for stem in s.STEMS
        }
        found = run(s.write(tmp_path, s.yolo() | files), tmp_path / name)
        assert (s.rows(found.predictions), found.covered) == (s.EXPECTED, None)
        return found.predictions.shapes and list(found.predictions.shapes.columns)

    assert not changed(
        "n", lambda **box: {"box": {k: v / (200 if "x" in k else 100) for k, v in box.items()}}
    )
    assert not changed("v5", lambda x1, y1, x2, y2: {"xmin": x1, "ymin": y1, "xmax": x2, "ymax": y2})
    points = {"x": [1, 9, 9], "y": [1, 1, 9]}
    assert changed("seg", lambda **box: {"box": box, "segments": points}) == ["mask"]
    assert changed("pose", lambda **box: {"box": box, "keypoints": points}) == ["keypoints"]

    def corners(x1, y1, x2, y2):
        return {"box": {"x1": x1, "y1": y1, "x2": x2, "y2": y1, "x3": x2, "y3": y2, "x4": x1, "y4": y2}}

    assert changed("obb", corners) == ["rotated"]


@pytest.mark.parametrize(
    ("sample", "name", "old", "new", "lost"),
    [
        (b.visdrone, "annotations/a.txt", ",", ";", 0),
        (b.visdrone, "annotations/a.txt", "\n", "\r\n,,,,,,,\r\n", 0),
        (b.visdrone, "annotations/a.txt", "10,20,40", "#DIV/0!,20,40", 1),
        (b.mot, "gt/gt.txt", "1,1.0", "1,", 0),
        (b.mot, "gt/gt.txt", "1,1.0", "1,NaN", 0),
        (b.headerless_csv, "valid/_annotations.csv", "c.jpg,,,,,", 'sep=,\n"c.jpg","","","","",""', 0),
        (b.ndjson, "set.ndjson", '"image"', '"Image"', 0),
    ],
)
def test_other_spellings_are_read_alike_or_counted(tmp_path, sample, name, old, new, lost):
    files = sample()
    dataset = load(tmp_path / "new", files | {name: files[name].replace(old, new)})
    assert table(dataset.labels) == table(load(tmp_path / "old", files).labels.take(slice(lost, None)))
    assert left_out(dataset.notes).rows == lost


def test_attributes_follow_their_images_and_labels(tmp_path):
    frames = b.bdd100k()["labels/det_20/det_val.json"][::-1]
    for frame in frames[:2]:
        frame["attributes"] = {"weather": "rainy", "list": []}
    files = {
        f"{f['name'][0]}.json": f | {"frames": [{"objects": f.pop("labels")}]} for f in deepcopy(frames[:2])
    }
    for dataset in (
        load(tmp_path / "one", {"det.json": frames}),
        load(tmp_path / "each", files | s.photos("")),
    ):
        weather = dataset.images.attributes["weather"]
        assert (weather.values, weather.codes.tolist()) == (("rainy",), [-1, 0, 0])
    levels = load(tmp_path / "drone", b.visdrone()).labels.attributes
    assert {name: one.values for name, one in levels.items()} == {"truncation": ("1",), "occlusion": ("2",)}


def test_nothing_inside_an_ignore_region_is_a_missing_label(tmp_path):
    def missing(region):
        car = f"Car 0 0 0 150 10 190 50 {b.KITTI_3D}"
        found = [f"{car} 0.9", f"Car 0 0 0 20 20 60 60 {b.KITTI_3D} 0.95"]
        files = {f"label_2/{n}.txt": b.lines([car, region]) for n in range(30)}
        files |= {f"p/{n}.txt": b.lines(found[: 1 + (n == 0)]) for n in range(30)}
        root = s.write(tmp_path / str(len(region)), files)
        review = reviewer.load(root / "label_2", root / "p")
        return len(suspects(review.labels, review.runs))

    assert (missing(""), missing(REGION)) == (1, 0)

"""Labels as people really save them."""

import codecs
import json
from dataclasses import replace

import numpy as np
import pytest

import reviewer
from reviewer.core.errors import AmbiguousInput, InputError
from reviewer.core.tables import Predictions
from tests.formats import samples as s
from tests.formats.samples import EXPECTED, load, notes, rows


@pytest.mark.parametrize("sample", s.EVERY)
def test_every_format_gives_the_same_boxes_and_finds_its_photos(tmp_path, sample):
    dataset = load(tmp_path / "数据 셋 é", sample())
    assert rows(dataset.labels) == EXPECTED
    assert [dataset.images.path(i).stem for i in range(len(dataset.images))] == list(s.STEMS)
    assert (dataset.images.size == (s.WIDTH, s.HEIGHT)).all()
    assert [note for note in dataset.notes if note.level == "warning"] == []


@pytest.mark.parametrize("sample", s.EVERY)
def test_windows_text_reads_like_clean_text(tmp_path, sample):
    s.write(tmp_path, sample())
    for path in tmp_path.rglob("*.*"):
        if path.suffix != ".jpg":
            text = path.read_bytes().rstrip().replace(b"\n", b"\r\n\r\n")
            path.write_bytes(codecs.BOM_UTF8 + (text.replace(b" ", b"\t") if path.suffix == ".txt" else text))
    assert rows(load(tmp_path).labels) == EXPECTED


@pytest.mark.parametrize("encoding", ["gbk", "utf-16"])
@pytest.mark.parametrize("sample", s.EVERY)
def test_another_encoding_is_asked_for_and_never_garbled(tmp_path, sample, encoding):
    s.write(tmp_path, sample())
    for path in tmp_path.rglob("*.*"):
        if path.suffix != ".jpg":
            path.write_bytes(path.read_bytes().decode().encode(encoding))
    with pytest.raises(InputError, match=r"\.\w+ is not utf-8 text.*--encoding"):
        load(tmp_path)
    assert rows(load(tmp_path, encoding=encoding).labels) == EXPECTED


def test_names_pair_whatever_their_case_and_dots(tmp_path):
    files = {"0AF.jpg": s.photo(), "IMG.v1.2.PNG": s.photo(kind="PNG")}
    files |= {"0af.xml": s.voc_file("0af", s.of("a")), "IMG.v1.2.XML": s.voc_file("x", s.of("b"))}
    assert np.bincount(load(tmp_path / "voc", files).labels.image).tolist() == [3, 2]
    assert rows(load(tmp_path / "coco", {"labels.JSON": s.coco_file()}).labels) == EXPECTED


def test_backslashes_in_a_label_file_lead_to_the_photo(tmp_path):
    file = s.coco_file()
    file["images"][0]["file_name"] = "子 目录\\a.jpg"
    dataset = load(tmp_path, {"labels.json": file, **s.photos(), "images/子 目录/a.jpg": s.photo()})
    assert dataset.images.names[0] == "子 目录/a.jpg"
    assert dataset.images.path(0) == tmp_path / "images/子 目录/a.jpg"


def test_one_name_in_two_subfolders_is_two_images(tmp_path):
    files = {f"images/{folder}/a.jpg": s.photo() for folder in "xy"} | {"labels/y/a.txt": "0 .5 .5 .2 .2"}
    dataset = load(tmp_path, files)
    assert (dataset.images.names, dataset.labels.image.tolist()) == (["x/a.jpg", "y/a.jpg"], [1])
    assert dataset.label_file(0) == tmp_path / "labels/x/a.txt"


def test_photos_that_share_a_label_file_are_reported_and_cannot_be_saved(tmp_path):
    dataset = load(tmp_path, s.yolo() | {"images/a.png": s.photo(kind="PNG")})
    assert notes(dataset)["shared-label-file"].images == (0, 1)
    with pytest.raises(InputError, match=r"a\.txt"):
        dataset.label_file(1)
    assert dataset.label_file(2).name == "b.txt"


@pytest.mark.parametrize("with_photos", [True, False])
def test_litter_is_neither_labels_nor_images(tmp_path, with_photos):
    files = {name.partition("/")[2]: content for name, content in s.yolo().items() if "/" in name}
    files = {name: content for name, content in files.items() if with_photos or name.endswith(".txt")}
    litter = dict.fromkeys(["labels.cache", ".DS_Store", "._a.jpg", "._a.txt", "Thumbs.db"], b"\0\xff")
    dataset = load(tmp_path, files | litter | {"classes.txt": "cat\ndog\n安全帽\n", "README.txt": "Hello"})
    assert (len(dataset.images), len(dataset.labels), dataset.labels.classes) == (3, 5, s.CLASSES)
    assert "labels-without-image" not in notes(dataset)


def test_empty_absent_and_orphaned_label_files_are_counted_apart(tmp_path):
    dataset = load(tmp_path, s.yolo() | {"images/d.jpg": s.photo(), "labels/z.txt": "0 .5 .5 .1 .1"})
    found = notes(dataset)
    assert rows(dataset.labels) == EXPECTED
    assert (found["empty-label-files"].images, found["missing-label-files"].images) == ((2,), (3,))
    assert "z.txt" in found["labels-without-image"].text


def test_photos_that_coco_does_not_list_are_counted_and_missing_ones_stay(tmp_path):
    files = s.coco() | {"images/z.jpg": s.photo(), "images/a.jpg": b"not a photo"}
    del files["images/b.jpg"]
    dataset = load(tmp_path, files)
    assert rows(dataset.labels) == EXPECTED
    assert notes(dataset)["photos-not-listed"].text.endswith(": 1.")
    assert notes(dataset)["unreadable-photos"].images == (0, 1)


def test_the_declared_size_says_whether_labels_follow_the_exif_rotation(tmp_path):
    turned = {"images/a.jpg": s.photo(orientation=6), "images/b.jpg": s.photo((100, 200), orientation=8)}
    dataset = load(tmp_path, s.coco() | turned | {"images/c.jpg": s.photo((50, 25))})
    assert dataset.images.unrotated.tolist() == [True, False, False]
    assert (notes(dataset)["unrotated"].images, notes(dataset)["size-mismatch"].images) == ((0,), (2,))
    assert load(tmp_path / "yolo", s.yolo() | turned).images.size[0].tolist() == [100, 200]


@pytest.mark.parametrize(
    ("row", "config"),
    [
        ("0 .1 .2 .3 .2 .2 .6", ""),
        ("0 .2 .2 .3 .4 .2 .6 .1 .4", ""),
        ("0 .2 .4 .2 .4 .9 .9 2 0 0 0", ""),
        ("0 .2 .4 .2 .4 .9 .9 .8 .8", "kpt_shape: [2, 2]"),
    ],
    ids=["polygon", "oriented", "pose", "pose without visibility"],
)
def test_shapes_have_their_box_beside_box_rows(tmp_path, row, config):
    files = s.yolo() | {"labels/c.txt": f"{row}\n1 .5 .5 .1 .1"}
    files["data.yaml"] += config
    dataset = load(tmp_path, files)
    assert rows(dataset.labels)[-2:] == [("c", "cat", 20, 20, 40, 40), ("c", "dog", 90, 45, 20, 10)]
    assert dataset.labels.shapes.present.tolist() == [False] * 5 + [True, False]


@pytest.mark.parametrize(
    "row", ["1.0 5e-1 5E-1 1e-1 .1", "1,0.5,0.5,0.1,0.1", "1 0,5 0.5 0.1 0,1", "1;0,5;0,5;0,1;0,1"]
)
def test_numbers_in_other_spellings(tmp_path, row):
    assert rows(load(tmp_path, s.yolo() | {"labels/c.txt": row}).labels)[-1] == ("c", "dog", 90, 45, 20, 10)


@pytest.mark.parametrize(
    "text",
    [
        'file,class,xmin,ymin,xmax,ymax\na.jpg,cat,"1,5",2,"11,5",22',
        "My boxes\n\nFile Name;Class;X min;Y min;X max;Y max\n;;;;;\na.jpg;cat;1,5;2;11,5;22\n",
        "filename\twidth\theight\tlabel\txmin\tymin\txmax\tymax\na.jpg\t200\t100\tcat\t1.5\t2\t11.5\t22",
        "image,label,left,top,width,height\na.jpg,cat,1.5,2,10,20",
    ],
)
def test_spreadsheets(tmp_path, text):
    assert rows(load(tmp_path, {"boxes.csv": text}).labels) == [("a", "cat", 1.5, 2, 10, 20)]


@pytest.mark.parametrize("row", ['a.jpg,cat,5,5,"1,200",900', "a.jpg;cat;5;5;1.200;900"])
def test_a_number_that_may_be_in_the_thousands_is_not_guessed(tmp_path, row):
    header = row[5].join(["file", "class", "xmin", "ymin", "xmax", "ymax"])
    with pytest.raises(InputError, match=r"line 2: “1.200”"):
        load(tmp_path, {"boxes.csv": f"{header}\n{row}"})


@pytest.mark.parametrize("name", ["labels.json", "labels.xml"])
def test_an_emptied_label_file_does_not_leave_a_dataset_without_labels(tmp_path, name):
    with pytest.raises(InputError, match="damaged or unfinished"):
        load(tmp_path, s.photos() | {name: ""})


def test_classes_that_differ_only_in_spelling_are_pointed_out(tmp_path):
    files = s.voc()
    files["Annotations/b.xml"] = files["Annotations/b.xml"].replace("cat", "Cat")
    assert "“Cat” and “cat”" in notes(load(tmp_path, files))["similar-classes"].text


def test_voc_parts_are_not_objects_and_optional_fields_may_be_absent(tmp_path):
    box = "<bndbox><xmin>1.5</xmin><ymin>2</ymin><xmax>11.5</xmax><ymax>22</ymax></bndbox>"
    part = f"<part><name>hand</name>{box.replace('2', '3')}</part>"
    dataset = load(
        tmp_path, {"a.xml": f"<annotation><object>{part}<name>cat</name>{box}</object></annotation>"}
    )
    assert rows(dataset.labels) == [("a", "cat", 1.5, 2, 10, 20)]
    assert not dataset.labels.difficult.any()


def test_coco_ids_never_change_a_result_and_optional_fields_may_be_absent(tmp_path):
    file = s.coco_file()
    del file["info"]
    file["images"] = [
        {"id": image["id"], "file_name": image["file_name"]} for image in reversed(file["images"])
    ]
    file["categories"] = [{"id": 0, "name": "all", "supercategory": "none"}] + [
        category | {"supercategory": "all"} for category in file["categories"]
    ]
    for item in file["annotations"]:
        del item["area"], item["iscrowd"]
        item |= {"id": 0, "category_id": float(item["category_id"])}
    file["annotations"][0]["ignore"] = 1
    dataset = load(tmp_path, {"labels.json": file})
    assert (rows(dataset.labels), dataset.labels.classes, dataset.origin.declared_ids) == (
        EXPECTED,
        s.CLASSES,
        (1, 2, 3),
    )
    assert dataset.image_ids == (1, 2, 3)
    assert dataset.labels.area[0] == 40 * 30
    assert dataset.labels.difficult.tolist() == [True, False, False, False, False]
    assert "pycocotools" in notes(dataset)["ignore-flag"].text


@pytest.mark.parametrize(("marks", "expected"), [({}, "dog"), ({"ground_truth": True}, "cat")])
def test_label_studio_counts_the_ground_truth_else_the_newest_not_cancelled(tmp_path, marks, expected):
    annotations = [
        {"result": [s.studio_result(cls, 2, 2, 10, 10)], "updated_at": f"202{cls}"} | extra
        for cls, extra in ((1, {}), (0, marks), (2, {"was_cancelled": True}))
    ]
    dataset = load(tmp_path, {"tasks.json": [{"data": {"image": "a.jpg"}, "annotations": annotations}]})
    assert rows(dataset.labels) == [("a", expected, 2, 2, 10, 10)]
    assert "several-annotations" in notes(dataset)


def test_rotated_boxes_turn_about_each_tools_own_pivot(tmp_path):
    result = s.studio_result(0, 100, 20, 40, 10)
    result["value"]["rotation"] = 90
    tasks = [{"data": {"image": "a.jpg"}, "annotations": [{"result": [result]}]}]
    assert rows(load(tmp_path / "studio", {"t.json": tasks}).labels) == [("a", "cat", 90, 20, 10, 40)]
    box = '<box label="cat" xtl="100" ytl="20" xbr="140" ybr="30" rotation="90"/>'
    cvat = {"t.xml": f'<annotations><image name="a.jpg">{box}</image></annotations>'}
    assert rows(load(tmp_path / "cvat", cvat).labels) == [("a", "cat", 115, 5, 10, 40)]


def test_fractions_without_photos_are_scored_but_not_by_size(tmp_path):
    dataset = load(tmp_path, {name: text for name, text in s.yolo().items() if "images/" not in name})
    labels = dataset.labels
    same = Predictions.build(labels.images, labels.classes, labels.image, labels.cls, labels.xywh, [0.5] * 5)
    figures = reviewer.evaluate(labels, same).coco
    assert figures[0] == pytest.approx(1)
    assert all(value is None or np.isnan(value) for value in figures[3:6])
    assert "no-sizes" in notes(dataset)


def test_odd_boxes_are_kept_and_listed(tmp_path):
    files = s.voc() | {
        "Annotations/a.xml": s.voc_file("a", [(0, 5, 5, 9, 9), (1, 5, 5, 9, 9), (0, 5, 5, 9, 9)]),
        "Annotations/b.xml": s.voc_file("b", [(0, 5, 5, 0, 9), (0, 190, 5, 30, 9)]),
        "Annotations/c.xml": s.voc_file("c", [(0, 50, 50, -10, -20)]),
    }
    dataset = load(tmp_path, files)
    assert len(dataset.labels) == 6
    assert dataset.labels.xywh[-1].tolist() == [40, 30, 10, 20]
    found = {code: note.images for code, note in notes(dataset).items() if code.endswith("boxes")}
    assert found == {
        "repeated-boxes": (0,),
        "zero-area-boxes": (1,),
        "out-of-image-boxes": (1,),
        "inverted-boxes": (2,),
    }


@pytest.mark.parametrize(
    "bad", ["0 .5 .5", "0 nan .5 .1 .1", "x .5 .5 .1 .1", "-1 .5 .5 .1 .1", "0 .5 .5 .1 .1x"]
)
def test_a_bad_row_is_named_and_its_file_is_never_saved(tmp_path, bad):
    files = s.yolo()
    files["labels/b.txt"] += bad
    dataset = load(tmp_path, files)
    assert rows(dataset.labels) == EXPECTED
    assert "b.txt, line 3" in notes(dataset)["unreadable"].text
    with pytest.raises(InputError, match=r"b\.txt, line 3"):
        dataset.label_file(1)


def test_a_half_written_file_is_not_background(tmp_path):
    files = s.labelme()
    files["b.json"] = json.dumps(files["b.json"], indent=1)[:60]
    dataset = load(tmp_path / "data", files)
    assert "b.json, line" in notes(dataset)["unreadable"].text
    assert notes(dataset)["empty-label-files"].images == (2,)
    found = s.run(tmp_path / "data", s.write(tmp_path, {"p.json": s.results()}) / "p.json")
    assert (found.covered.tolist(), len(found.predictions)) == ([True, False, True], 3)


@pytest.mark.parametrize("damage", [lambda text: text[:400], lambda text: text.replace("1200", "None")])
def test_damaged_coco_names_the_line(tmp_path, damage):
    with pytest.raises(InputError, match=r"labels\.json, line \d\d"):
        load(tmp_path, {"labels.json": damage(json.dumps(s.coco_file(), indent=1))})


def test_more_than_a_hundred_objects_of_a_class_are_scored_whole(tmp_path):
    boxes = [(0, x, y, 4, 4) for x in range(0, 150, 5) for y in range(0, 25, 5)]
    s.write(tmp_path / "data", s.yolo() | {f"labels/{n}.txt": "" for n in "ab"})
    s.write(tmp_path, {"data/labels/c.txt": "\n".join(s.yolo_row(*box) for box in boxes)})
    s.write(tmp_path, {"run/c.txt": "\n".join(s.yolo_row(*box) + " 0.9" for box in boxes)})
    scores = reviewer.load(tmp_path / "data", predictions=tmp_path / "run").scores()
    assert (scores.tp, scores.map50) == (150, pytest.approx(1))


def test_plain_rows_that_fit_two_layouts_ask_for_the_option(tmp_path):
    files = {"a.txt": "cat 30 30 50 50", "a.jpg": s.photo()}
    with pytest.raises(AmbiguousInput, match="--label-layout") as asked:
        load(tmp_path, files)
    assert asked.value.option == "label_layout"
    assert rows(load(tmp_path, label_layout="xyxy").labels) == [("a", "cat", 30, 30, 20, 20)]


def test_merging_and_hiding_classes_keeps_the_files_ids(tmp_path):
    plain, dataset = load(tmp_path, s.coco()), load(tmp_path, merge={"dog": "安全帽"}, hide="cat")
    assert (dataset.labels.classes, len(dataset.labels)) == (("安全帽",), 3)
    # A file has a stamp only once it is a moment old.
    assert replace(dataset.origin, stamps={}) == replace(plain.origin, stamps={})
    assert dataset.labels.ids.tolist() == plain.labels.ids[plain.labels.cls != 0].tolist()
    assert load(tmp_path, merge={"cat": "pet", "dog": "pet"}).labels.classes == ("pet", "安全帽")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.xml", '<!DOCTYPE a [<!ENTITY e "x">]><annotation>&e;</annotation>', "entities"),
        ("a.json", '{"annotations": [], "x":' + "[" * 100_000, "nested"),
        ("data.yaml", "names: " + "[" * 5000, "nested"),
        ("data.yaml", "names: [a]\n" + "#" * (1 << 20), "limit"),
        ("a.xml", "<annotations><track/></annotations>", "video"),
    ],
    ids=["entities", "deep JSON", "deep YAML", "large YAML", "video"],
)
def test_refusals(tmp_path, name, content, message):
    with pytest.raises(InputError, match=message):
        load(s.write(tmp_path, {name: content, "a.txt": "0 .5 .5 .1 .1"}) / name)

import codecs
import difflib
import json
import random
from dataclasses import replace

import pytest
import yaml

from reviewer.core.errors import InputError
from reviewer.core.tables import Label
from reviewer.formats.dataset import Dataset
from reviewer.formats.loading import load_split
from reviewer.formats.options.inputs import Inputs
from reviewer.formats.rewriting import class_lists, rewritten
from tests.formats import samples as s
from tests.formats.samples import load, rows


def saved(dataset, changes, classes=None):
    """Write the changes as a save would. Returns the new content of each file."""
    classes = classes or dataset.labels.classes
    by_file = {}
    for before, after in changes:
        by_file.setdefault(dataset.label_file((before or after).image), []).append((before, after))
    contents = class_lists(dataset, classes[len(dataset.labels.classes) :])
    for path, own in by_file.items():
        contents[path] = rewritten(dataset, path.read_bytes() if path.exists() else None, own, classes)
    for path, content in contents.items():
        s.write(path.parent, {path.name: content})
    return contents


def moved(dataset, row, box, **more):
    label = dataset.labels.record(row)
    return label, replace(
        label, box=box, area=label.area * box[2] * box[3] / label.box[2] / label.box[3], **more
    )


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("sample", s.WRITABLE)
def test_random_edits_read_back(tmp_path, sample, seed):
    rng = random.Random(seed)
    files = {
        name: content for name, content in sample().items() if seed % 2 or "c." not in name or ".jpg" in name
    }
    if seed % 3 == 0:
        files = {name: c if isinstance(c, str | bytes) else json.dumps(c) for name, c in files.items()}
    dataset = load(tmp_path, files)
    classes = (*dataset.labels.classes, "unused", "a <new> & 'old' 帽")

    def changed(label):
        box = (rng.randrange(90) / 2, rng.randrange(50), rng.randrange(1, 90) / 4, rng.randrange(1, 40))
        return replace(label, cls=rng.choice([0, 1, 2, 4]), box=rng.choice([box, label.box]))

    labels = map(dataset.labels.record, range(5))
    changes = [(label, rng.choice([None, label, changed(label)]) if seed else None) for label in labels]
    changes += [
        (None, changed(Label(5 + i, rng.randrange(3), 0, (1, 2, 3, 4), 12))) for i in range(rng.randrange(4))
    ]
    saved(dataset, changes, classes)
    expected = dataset.labels.with_classes(classes).changed(
        range(5), [after for _, after in changes if after]
    )
    again = load(tmp_path, label_layout="xywh" if sample is s.plain else None)
    assert rows(again.labels) == rows(expected)


@pytest.mark.parametrize("sample", s.WRITABLE)
def test_one_edit_changes_one_line_and_keeps_the_mark_and_line_endings(tmp_path, sample):
    path = load(tmp_path, sample()).label_file(0)
    original = codecs.BOM_UTF8 + path.read_bytes().rstrip().replace(b"\n", b"\r\n")
    path.write_bytes(original)
    dataset = load(tmp_path)
    label, classes = dataset.labels.record(1), dataset.labels.classes
    assert rewritten(dataset, original, [(label, label)], classes) == original
    content = rewritten(dataset, original, [(label, replace(label, cls=0))], classes)
    changed = [
        line
        for line in difflib.ndiff(*(c.decode().split("\n") for c in (original, content)))
        if line[0] in "+-"
    ]
    assert len(changed) == 2
    content = rewritten(dataset, original, [(label, None), (None, replace(label, id=9))], classes)
    assert content.startswith(codecs.BOM_UTF8)
    assert content.count(b"\n") == content.count(b"\r\n")
    assert not content.endswith(b"\n")


@pytest.mark.parametrize("sample", s.WRITABLE)
def test_a_box_saved_many_times_does_not_drift(tmp_path, sample):
    s.write(tmp_path, sample())
    for turn in range(8):
        dataset = load(tmp_path)
        x, *rest = dataset.labels.record(0).box
        saved(dataset, [moved(dataset, 0, (x + (-1) ** turn / 3, *rest))])
    assert rows(load(tmp_path).labels) == s.EXPECTED


@pytest.mark.parametrize(
    ("row", "after", "new"),
    [
        ("0\t.2 .4 .2 .4 .2 .3 2 0 0 0", "0\t0.4 .4 0.4 .4 .2 .3 2 0 0 0", "1 0.05 0.05 0.1 0.1 0 0 0 0 0 0"),
        ("0 .2 .4 .2 .4 0.77", "0 0.4 .4 0.4 .4 0.77", "1 0.05 0.05 0.1 0.1"),
    ],
    ids=["pose", "extra column"],
)
def test_what_follows_a_box_stays_and_new_rows_take_their_kind(tmp_path, row, after, new):
    dataset = load(tmp_path, {"a.txt": row, "a.jpg": s.photo(), "classes.txt": "cat\ndog"})
    saved(dataset, [moved(dataset, 0, (40, 20, 80, 40)), (None, Label(1, 0, 1, (0, 0, 20, 10), 200))])
    assert (tmp_path / "a.txt").read_text() == f"{after}\n{new}"


def test_coco_shapes_stay_beside_a_changed_box(tmp_path):
    file, mask = s.coco_file(), {"counts": [1, 2], "size": [100, 200]}
    file["annotations"][0] |= {
        "segmentation": [[10, 20, 50, 20, 30, 50]],
        "keypoints": [30, 35, 2, 0, 0, 0],
        "area": 600,
    }
    file["annotations"][1]["segmentation"] = mask
    dataset = load(tmp_path, {"labels.json": file})
    new = Label(5, 2, 3, (1, 1, 2, 2), 4, crowd=True)
    changes = [
        moved(dataset, 0, (0, 20, 80, 30)),
        moved(dataset, 1, (0, 0, 50, 60), difficult=True),
        (None, new),
    ]
    result = json.loads(*saved(dataset, changes, (*s.CLASSES, "bird")).values())
    first, second, *_, last = result["annotations"]
    assert (first["segmentation"], first["keypoints"]) == ([[10, 20, 50, 20, 30, 50]], [30, 35, 2, 0, 0, 0])
    assert (first["area"], first["own"], second["segmentation"], second["ignore"]) == (1200, [0], mask, 1)
    assert (last["id"], last["image_id"], last["category_id"], last["iscrowd"]) == (6, 3, 4, 1)
    assert (last["keypoints"], result["categories"][-1]["name"]) == ([0] * 6, "bird")


@pytest.mark.parametrize(
    "names",
    [
        "names: [cat, dog, 安全帽]  # kept\nnc: 3",
        "nc: 3 # kept\r\nnames:\r\n- cat\r\n- dog\r\n- 安全帽",
        "names:\n  0: cat\n  1: dog\n  2: 安全帽  # kept\n\nother: 1\n",
        "names: {0: cat, 1: dog, 2: '安全帽',}  # kept\n",
        "nc: 3  # kept",
    ],
)
def test_a_new_class_is_appended_to_the_yaml(tmp_path, names):
    dataset = load(tmp_path, s.yolo() | {"data.yaml": "val: images\n" + names})
    classes = (*dataset.labels.classes, "no", "b: #1")
    assert class_lists(dataset, []) == {}
    saved(dataset, [moved(dataset, 0, (1, 1, 5, 5), cls=4)], classes)
    text = (tmp_path / "data.yaml").read_text(encoding="utf-8")
    config = yaml.safe_load(text)
    assert [config["names"][i] for i in range(len(config["names"]))] == list(classes[:5])
    assert config.get("nc", 5) == 5
    assert "# kept" in text
    assert class_lists(dataset, classes[3:]) == class_lists(dataset, ["no"]) == {}
    with pytest.raises(InputError, match="now calls class 3"):
        class_lists(dataset, ["other"])


@pytest.mark.parametrize("folder", ["", "images/", "val/", "val/images/", "images/val/"])
def test_a_folder_of_photos_can_be_labelled(tmp_path, folder):
    dataset = load(tmp_path, s.photos(folder))
    assert (dataset.format, len(dataset.labels), dataset.labels.classes) == ("yolo", 0, ())
    saved(dataset, [(None, Label(0, 1, 0, (10, 20, 40, 30), 1200))], ("猫",))
    again = load(tmp_path)
    assert rows(again.labels) == [("b", "猫", 10, 20, 40, 30)]
    assert (again.store_folder, again.origin.key) == (dataset.store_folder, dataset.origin.key)


def test_the_named_encoding_is_kept(tmp_path):
    dataset = load(tmp_path, {"a.xml": s.voc_file("a", s.of("a")).encode("gbk")}, encoding="gbk")
    with pytest.raises(InputError, match="cannot hold"):
        saved(dataset, [moved(dataset, 0, (1, 1, 5, 5), cls=3)], (*s.CLASSES, "고양이"))
    saved(dataset, [moved(dataset, 0, (1, 1, 5, 5), cls=2)])
    assert (tmp_path / "a.xml").read_bytes().decode("gbk").count("安全帽") == 2


def test_editing_with_hidden_classes_touches_the_right_row(tmp_path):
    dataset = load(tmp_path, s.yolo(), hide="cat")
    saved(dataset, [(dataset.labels.record(0), replace(dataset.labels.record(0), cls=1))])
    assert [line[0] for line in (tmp_path / "labels/a.txt").read_text().splitlines()] == ["0", "2", "2"]


def test_an_overlay_gives_the_originals_back(tmp_path):
    files = s.yolo() | {"labels.cache": b"stale"}
    del files["labels/c.txt"]
    dataset = load(tmp_path, files)
    overlay = {dataset.label_file(0): dataset.label_file(0).read_bytes(), dataset.label_file(2): None}
    saved(dataset, [(dataset.labels.record(0), None), (None, Label(5, 2, 0, (1, 1, 5, 5), 25))])
    again = Dataset.of([load_split(Inputs.of(tmp_path), "", overlay=overlay)])
    assert rows(again.labels) == s.EXPECTED != rows(load(tmp_path).labels)
    assert [again.read_hash(path) for path in overlay] == [dataset.read_hash(dataset.label_file(0)), None]
    assert list(dataset.rules.caches(dataset.origin, ())) == [tmp_path / "labels.cache"]

import pickle

import pytest

from reviewer.core.errors import AmbiguousInput, InputError
from reviewer.formats.discover.preview import first_photo, is_heavy
from reviewer.formats.loading import list_photos
from reviewer.formats.options.inputs import Inputs
from tests.formats import samples as s
from tests.formats.samples import EXPECTED, load, notes, rows


def splits(config, pattern="{split}/{kind}"):
    files = {"data.yaml": config + "\nnames: {0: cat, 1: dog, 2: 安全帽}"}
    for name, content in s.yolo().items():
        kind, _, file = name.partition("/")
        if file:
            files[f"{pattern.format(split='valid', kind=kind)}/{file}"] = content
            files[f"{pattern.format(split='train', kind=kind)}/t{file}"] = content
    return files


@pytest.mark.parametrize(
    "config",
    [
        "train: ../train/images\nval: ../valid/images\ntest: ../test/images",
        "train: /Users/x/set/train/images\nval: /Users/x/set/valid/images",
        "path: D:\\sets\\mine\ntrain: train\\images\nval: valid\\images",
        "path: ../datasets/gone\ntrain: [train/images]\nvalidation: [valid/images]",
        "val: Valid\\Images",
        "download: !!python/object/apply:os.mkdir [ran]\nval: valid/images",
        "",
    ],
)
def test_the_data_beside_a_yaml_is_found(tmp_path, monkeypatch, config):
    monkeypatch.chdir(tmp_path)
    dataset = load(s.write(tmp_path / "set", splits(config)) / "data.yaml")
    assert rows(dataset.labels) == EXPECTED
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("pattern", ["{split}/{kind}", "{kind}/{split}"])
def test_every_way_in_leads_to_one_review(tmp_path, pattern):
    images, labels = (pattern.format(split="valid", kind=kind) for kind in ("images", "labels"))
    s.write(tmp_path, splits(f"val: {images}", pattern))
    opened = [
        load(tmp_path / way)
        for way in ("", "data.yaml", images, labels, f"{labels}/a.txt", f"{images}/a.jpg")
    ]
    assert all(rows(dataset.labels) == EXPECTED for dataset in opened)
    assert len({(dataset.store_folder, dataset.origin.key) for dataset in opened}) == 1


def test_the_split_is_the_named_one_else_the_one_that_predictions_cover(tmp_path):
    folder = s.write(tmp_path / "set", splits("train: train/images\nval: valid/images"))
    s.write(tmp_path, {"p.json": s.results("t{}".format), "run/ta.txt": "0 .5 .5 .1 .1 .9"})
    assert load(folder).origin.split == load(folder, split="valid").origin.split == "val"
    assert load(folder, split="train").images.names[0] == "ta.jpg"
    assert load(folder, predictions=tmp_path / "p.json").origin.split == "train"
    assert load(folder, predictions=tmp_path / "run").origin.split == "train"
    with pytest.raises(AmbiguousInput, match="val, train"):
        load(folder, split="test")


def test_a_split_of_mostly_or_only_background_is_still_found(tmp_path):
    files = splits("") | {f"valid/labels/{i}.txt": "" for i in range(300)} | {"test/labels/z.txt": ""}
    dataset = load(tmp_path, files)
    assert (rows(dataset.labels), tuple(dataset.origin.splits)) == (EXPECTED, ("valid", "test", "train"))


def test_a_file_name_that_is_not_unicode_is_paired(tmp_path):
    stem = "安全帽".encode("gbk").decode(errors="surrogateescape")
    try:
        s.write(tmp_path, {f"set/{stem}.jpg": s.photo(), f"set/{stem}.txt": "0 .5 .5 .1 .1"})
    except (OSError, UnicodeError):
        pytest.skip("this file system takes only Unicode names")
    found = s.run(tmp_path / "set", s.write(tmp_path / "run", {f"{stem}.txt": "0 .5 .5 .1 .1 .9"}))
    assert len(found.predictions) == len(load(tmp_path / "set").labels) == 1


def test_darknet_lists_from_another_machine(tmp_path):
    files = {f"obj/{name.partition('/')[2]}": content for name, content in s.yolo().items() if "/" in name}
    files |= {
        "obj.data": "classes = 3\nvalid = data/list.txt\nnames = data/obj.names",
        "obj.names": "\n".join(s.CLASSES),
    }
    dataset = load(tmp_path, files | {"list.txt": "C:\\work\\data\\obj\\a.jpg\r\nC:\\work\\data\\obj\\b.jpg"})
    assert (dataset.images.names, rows(dataset.labels)) == (["a.jpg", "b.jpg"], EXPECTED)


def test_voc_image_sets_are_splits(tmp_path):
    sets = {"val.txt": "a\nc\nzz\n", "train.txt": "b\n", "cat_val.txt": "a 1\nc -1\n"}
    dataset = load(tmp_path, s.voc() | {f"ImageSets/Main/{name}": text for name, text in sets.items()})
    assert (dataset.images.names, tuple(dataset.origin.splits)) == (
        ["a.jpg", "c.jpg"],
        ("val", "all", "train"),
    )
    assert "zz" in notes(dataset)["listed-not-found"].text
    assert load(tmp_path / "ImageSets/Main/train.txt").images.names == ["b.jpg"]


def test_cocos_own_layout(tmp_path):
    names = ("instances_val2017", "instances_train2017", "person_keypoints_val2017")
    files = {f"annotations/{name}.json": s.coco_file() for name in names} | s.photos("val2017/")
    dataset = load(tmp_path, files | {"results.json": s.results()})
    assert dataset.label_file(0).name == "instances_val2017.json"
    assert dataset.images.path(0) == tmp_path / "val2017/a.jpg"


def test_several_formats_in_one_folder_ask(tmp_path):
    with pytest.raises(AmbiguousInput, match="--format") as asked:
        load(tmp_path, s.coco() | s.voc())
    assert asked.value.choices == ("coco", "voc")
    assert load(tmp_path, format="voc").format == "voc"


def test_photos_elsewhere_are_named_with_an_option(tmp_path):
    s.write(tmp_path / "far", s.photos(""))
    for sample in (s.coco, s.yolo, s.voc):
        files = {name: content for name, content in sample().items() if not name.endswith(".jpg")}
        dataset = load(tmp_path / sample.__name__, files, images=tmp_path / "far")
        assert (rows(dataset.labels), dataset.images.path(0)) == (EXPECTED, tmp_path / "far/a.jpg")


def test_a_folder_that_links_to_itself_is_walked_once(tmp_path):
    s.write(tmp_path, s.yolo())
    (tmp_path / "images/again").symlink_to(tmp_path / "images")
    assert len(load(tmp_path).images) == 3


def test_a_glance_finds_a_photo_and_never_raises(tmp_path):
    s.write(tmp_path, splits("train: train/images\nval: valid/images"))
    for way in ("", "data.yaml"):
        assert first_photo(Inputs.of(tmp_path / way)) == tmp_path / "valid/images/a.jpg"
        assert first_photo(Inputs.of(tmp_path / way, split="train")).name == "ta.jpg"
    assert first_photo(Inputs.of(tmp_path / "no/such.yaml")) is None
    assert not is_heavy(Inputs.of(tmp_path))
    assert is_heavy(Inputs.of(s.write(tmp_path, {"big.json": b" " * (9 << 20)}) / "big.json"))
    assert list_photos(tmp_path / "valid").names == ["images/a.jpg", "images/b.jpg", "images/c.jpg"]


def test_inputs_are_checked_and_can_be_sent_to_another_process(tmp_path):
    inputs = Inputs.of(str(tmp_path), predictions="p.json", merge={"a": "b"}, encoding="UTF-8-SIG")
    assert pickle.loads(pickle.dumps(inputs)) == inputs
    assert (inputs.encoding, inputs.predictions[0].is_absolute()) == ("utf-8", True)
    for wrong in ({"encoding": "hex"}, {"box_layout": "round"}):
        with pytest.raises(InputError):
            Inputs.of(tmp_path, **wrong)
    with pytest.raises(InputError, match="No labels or photos"):
        load(tmp_path)

import json

import numpy as np
import pytest

import reviewer
from reviewer.core.class_mapping import COCO_IDS
from reviewer.core.errors import AmbiguousInput, InputError
from reviewer.formats.parsing import json_blocks
from tests.formats import samples as s
from tests.formats.samples import EXPECTED, notes, rows

SCORES = [item["score"] for item in s.results()]


@pytest.fixture
def read(tmp_path):
    """Predictions, as a JSON value or as files, against a dataset."""

    def read(predictions, dataset=s.yolo, **options):
        files = predictions if isinstance(predictions, dict) else {"p.json": predictions}
        folder = s.write(tmp_path / "run", files)
        return s.run(
            s.write(tmp_path / "set", dataset if isinstance(dataset, dict) else dataset()), folder, **options
        )

    return read


def text_files(spell):
    files = {}
    for (stem, *row), score in zip(s.SCENE, SCORES, strict=True):
        files[f"{stem}.txt"] = files.get(f"{stem}.txt", "") + spell(score, *row) + "\n"
    return files


@pytest.mark.parametrize(
    "spell",
    [
        lambda p, *row: f"{s.yolo_row(*row)} {p}",
        lambda p, *row: f"{s.yolo_row(*row)} {p} 7",
        lambda p, *row: s.yolo_row(*row).replace(" ", f" {p} ", 1),
        lambda p, c, x, y, w, h: f"{s.CLASSES[c]} {p} {x} {y} {w} {h}",
        lambda p, c, x, y, w, h: f"{s.CLASSES[c]} {p} {x} {y} {x + w} {y + h}",
        lambda p, c, x, y, w, h: f"{c} {x} {y} {x + w} {y + h} {p}",
        lambda p, c, x, y, w, h: f"{c} {x / 200} {y / 100} {(x + w) / 200} {(y + h) / 100} {p}",
        lambda p, c, x, y, w, h: (
            f"{c} {x / 200} {y / 100} {(x + w) / 200} {y / 100} {x / 200} {(y + h) / 100} {p}"
        ),
    ],
    ids=["last", "tracked", "second", "named", "corners", "pixels", "fraction corners", "polygon"],
)
def test_text_layouts_are_decided_from_the_rows(read, spell):
    predictions = read(text_files(spell)).predictions
    assert (rows(predictions), predictions.score.tolist()) == (EXPECTED, SCORES)


def test_a_layout_that_the_data_cannot_decide_names_the_option(read):
    files = {"c.txt": "cat 0.9 30 30 50 50"}
    with pytest.raises(AmbiguousInput, match="--box-layout"):
        read(files)
    assert rows(read(files, box_layout="xyxy").predictions) == [("c", "cat", 30, 30, 20, 20)]


def test_the_score_column_can_be_set(read):
    predictions = read({"c.txt": "0 0.9 0.5 0.5 0.2 0.2"}, score_column="second").predictions
    assert (predictions.score.tolist(), rows(predictions)) == ([0.9], [("c", "cat", 80, 40, 40, 20)])


def test_corners_in_coco_results_are_noticed(read):
    items = [item | {"bbox": [x, y, x + w, y + h]} for item in s.results() for x, y, w, h in [item["bbox"]]]
    found = read(items)
    assert rows(found.predictions) == EXPECTED
    assert notes(found)["box-layout"].option == "box_layout"


@pytest.mark.parametrize("pattern", ["comp4_det_test_{}.txt", "{}.txt"])
def test_voc_devkit_files(read, pattern):
    files = {pattern.format(name): "" for name in s.CLASSES}
    for stem, cls, x, y, w, h in s.SCENE:
        files[pattern.format(s.CLASSES[cls])] += f"{stem} 0.5 {x} {y} {x + w} {y + h}\n"
    assert rows(read(files, s.voc).predictions) == EXPECTED


@pytest.mark.parametrize("sample", s.EVERY)
def test_any_label_format_can_be_the_predictions(read, sample):
    found = read(sample(), s.coco)
    assert rows(found.predictions) == EXPECTED
    assert not found.predictions.scored
    assert "save_conf" in notes(found)["no-scores"].text


def test_another_datasets_yaml_can_be_the_predictions(tmp_path):
    other = s.write(tmp_path / "other", s.yolo()) / "data.yaml"
    assert rows(s.run(s.write(tmp_path / "set", s.voc()), other).predictions) == EXPECTED


def test_without_scores_counts_work_and_ap_is_undefined(read, tmp_path):
    read(text_files(lambda p, *row: s.yolo_row(*row)))
    scores = reviewer.load(tmp_path / "set", predictions=tmp_path / "run").scores()
    assert (scores.tp, scores.fp, scores.recall) == (5, 0, 1)
    assert scores.map50 is None or np.isnan(scores.map50)


def test_a_high_cut_and_no_predictions_are_noted(read):
    assert "understated" in notes(read(s.results(score=0.3)))["high-cut"].text
    assert "high-cut" not in notes(read(s.results()))
    assert list(notes(read([]))) == ["no-predictions"]


@pytest.mark.parametrize("first", [0, 1])
@pytest.mark.parametrize("dataset", [s.yolo, s.coco, s.voc])
def test_classes_from_0_or_1_are_joined_by_the_evidence(read, dataset, first):
    found = read(s.results(first=first) * 2, dataset)
    assert rows(found.predictions)[::2] == EXPECTED
    assert "100% of confident boxes agree" in notes(found)["class-offset"].text


def test_a_few_real_mistakes_are_not_explained_away_as_an_offset(read):
    assert rows(read({"a.txt": s.yolo_row(1, 10, 20, 40, 30) + " 0.9"}).predictions)[0][1] == "dog"


def test_an_offset_without_evidence_is_asked_for(read):
    items = [{"image_id": "c", "category_id": 1, "bbox": [1, 1, 5, 5], "score": 0.5}]
    with pytest.raises(AmbiguousInput, match="--class-ids") as asked:
        read(items)
    assert asked.value.choices == ("from-0", "from-1")
    assert rows(read(items, class_ids="from-1").predictions)[0][1] == "cat"


def test_cocos_80_indices_against_its_91_ids(read):
    file, index = s.coco_file(), [20, 50, 79]
    file["categories"] = [{"id": i, "name": f"c{i}"} for i in COCO_IDS if i != 2]
    for item in file["annotations"]:
        item["category_id"] = COCO_IDS[index[item["category_id"] - 1]]
    found = read(
        [item | {"category_id": index[item["category_id"]]} for item in s.results(first=0) * 2],
        {"l.json": file},
    )
    assert {row[1] for row in rows(found.predictions)} == {"c22", "c56", "c90"}


def test_another_order_is_joined_by_name_else_by_overlap(read, tmp_path):
    shuffled = text_files(lambda p, c, *box: "\n".join([f"{s.yolo_row((c + 1) % 3, *box)} {p}"] * 9))
    found = read(shuffled)
    assert rows(found.predictions)[::9] == EXPECTED
    assert notes(found)["class-offset"].level == "warning"
    found = read(shuffled | {"classes.txt": "安全帽\nCat\ndog"})
    assert rows(found.predictions)[::9] == EXPECTED
    assert "by name" in notes(found)["class-offset"].text


def test_classes_that_the_labels_lack_are_kept_joined_or_hidden(read):
    files = {"a.txt": "cat .9 10 20 40 30\nhot dog .8 100 10 50 60"}
    found = read(files, box_layout="xywh")
    assert found.predictions.classes == (*s.CLASSES, "hot dog")
    assert "hot dog" in notes(found)["prediction-only-classes"].text
    assert read(files, merge={"hot dog": "dog"}).predictions.cls.tolist() == [0, 1]
    assert len(read(files, hide="hot dog").predictions) == 1


@pytest.mark.parametrize(
    "spell", [int, float, str, "{:04}".format, "{:03}.jpg".format, "x\\{:03}.PNG".format]
)
def test_image_ids_in_any_spelling(read, spell):
    files = {
        name.replace("/a.", "/001.").replace("/b.", "/002."): content for name, content in s.yolo().items()
    }
    found = read(s.results(lambda stem: spell(s.STEMS.index(stem) + 1)), files)
    assert found.predictions.image.tolist() == [0, 0, 0, 1, 1]


def test_ids_that_are_really_file_names_are_told_by_the_overlaps(read):
    file = s.coco_file()
    for image, name in zip(file["images"], "213", strict=True):
        image["file_name"] = f"{name}.jpg"
    for spelling in ({"a": 1, "b": 2}, {"a": 2, "b": 1}):
        found = read(s.results(spelling.get) * 2, {"labels.json": file})
        assert found.predictions.image.tolist() == [0] * 6 + [1] * 4
        assert notes(found)["image-ids"].option == "image_ids"


def test_unmatched_and_ambiguous_images_are_reported(read):
    files = s.yolo() | {f"images/{folder}/d.jpg": s.photo() for folder in "xy"}
    found = read([*s.results(), *(s.results(lambda _, key=key: key)[0] for key in ("d", "zz", "x_d"))], files)
    assert found.predictions.image.tolist() == [0, 0, 0, 1, 1, 3]
    assert "“d”" in notes(found)["ambiguous-images"].text
    assert "“zz”" in notes(found)["unmatched-images"].text
    with pytest.raises(InputError, match="No prediction"):
        read(s.results("other-{}".format))


def test_predictions_for_a_namesake_in_another_folder_are_not_taken(read):
    files = s.yolo() | {"images/x/d.jpg": s.photo()}
    found = read({f"{folder}/d.txt": "0 .5 .5 .1 .1 .9" for folder in "xy"}, files)
    assert (len(found.predictions), "“y/d”" in notes(found)["unmatched-images"].text) == (1, True)


def test_partial_coverage_is_pointed_out_and_can_be_the_scope(read):
    found = read(s.results()[:3])
    assert (found.covered, notes(found)["partial-coverage"].images) == (None, (1, 2))
    assert read(s.results()[:3], only_covered=True).covered.tolist() == [True, False, False]


@pytest.mark.parametrize("extra", [{}, {"file_name": "a.jpg"}, {"parts": [{"text": "},{"}, {}]}])
@pytest.mark.parametrize("image_id", [1, "a", 2**60 + 1])
def test_blocks_give_every_number_bit_for_bit(read, monkeypatch, extra, image_id):
    monkeypatch.setattr(json_blocks, "BLOCK_BYTES", 301)
    file = s.coco_file()
    file["images"].append({"id": 2**60 + 1, "file_name": "d.jpg"})
    values = np.random.default_rng(0).random((200, 5)) * (99, 99, 99, 99, 1)
    items = [
        {"image_id": image_id, "category_id": 2, "bbox": v[:4], "score": v[4]} | extra
        for v in values.tolist()
    ]
    found = read(
        {"p.json": json.dumps(items)}, {"labels.json": file}, box_layout="xywh", class_ids="id"
    ).predictions
    assert np.array_equal(np.column_stack([found.xywh, found.score]), values)
    assert set(found.image.tolist()) == {3 if image_id == 2**60 + 1 and "file_name" not in extra else 0}


def test_bad_predictions_are_named(read):
    with pytest.raises(InputError, match=r"p\.json, line 1"):
        read({"p.json": json.dumps(s.results())[:-9]})
    items = s.results()
    del items[1]["score"]
    assert "object 2" in notes(read(items))["unreadable"].text


def test_pixels_against_fractions_without_sizes_ask_for_the_photos(read):
    with pytest.raises(InputError, match="--images"):
        read(s.results(), {name: text for name, text in s.yolo().items() if "images/" not in name})

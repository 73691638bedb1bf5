"""Files and rows are read as what they are, or counted, or refused by name."""

import json

import numpy as np
import pytest

import reviewer
from reviewer.core.errors import AmbiguousInput, InputError
from reviewer.core.notes import cautions, left_out
from tests.formats import samples as s
from tests.formats.discover.test_discovery import splits
from tests.formats.predictions.test_predictions import SCORES, text_files
from tests.formats.samples import EXPECTED, load, notes, rows

KITTI = "Car 0.00 0 1.62 100.00 60.00 150.00 90.00 1.50 1.60 3.90 -2.10 1.70 12.40 1.45"


def with_rows(*lines):
    return s.yolo() | {f"labels/{stem}.txt": "\n".join(lines) for stem in s.STEMS}


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ([KITTI], "KITTI"),
        ([f"0 3 {KITTI}"], "KITTI"),
        (["100,60,20,15,1,4,0,0,"], "VisDrone"),
        (["1,-1,100.5,60,80,20,0.93,-1,-1,-1"], "MOT"),
        (["0 12 .5 .5 .2 .2", "0 13 .3 .3 .1 .2"], "FairMOT"),
        (["0 .5 .5 .2 .2 37.5", "0 .3 .3 .1 .2 80.1"], "--label-layout"),
        (["110 20 150 50 0", "120 10 160 70 1", "60 5 90 40 0"], "class after the box"),
        (["1 100 60 20 15 1 4 0 0", "2 110 62 20 15 1 4 0 1"], "not a box, a polygon or a pose"),
        (["cat 10 20 50 50 200 100"], "not a box, a polygon or a pose"),
        (["0 .5 .5 .2 .2 .93 .81", "1 .7 .6 .1 .2 .55 .9"], "not a box, a polygon or a pose"),
        (["0 .5 .5 .2 .2 17 250 3 4"], "not a box, a polygon or a pose"),
    ],
)
def test_rows_of_another_kind_are_not_taken_for_boxes_or_polygons(tmp_path, lines, message):
    with pytest.raises(InputError, match=message):
        load(tmp_path, with_rows(*lines))


def test_one_such_row_among_good_ones_is_counted_and_never_rewritten(tmp_path):
    dataset = load(tmp_path, s.yolo() | {"labels/c.txt": "0 .5 .5 .1 .1\n1 .5 .5 .2 .2 17 250"})
    assert (len(dataset.labels), left_out(dataset.notes)) == (6, (0, 1, 0))
    with pytest.raises(InputError, match="line 2"):
        dataset.label_file(2)


@pytest.mark.parametrize("corners", [3, 4, 9])
@pytest.mark.parametrize("scale", [1, 100])
def test_real_polygons_of_one_length_stay_polygons(tmp_path, corners, scale):
    rng = np.random.default_rng(corners)
    angles = np.sort(rng.uniform(0, 2 * np.pi, (30, corners)))
    points = rng.uniform(0.2, 0.8, (30, 1, 2)) + 0.15 * np.stack([np.cos(angles), np.sin(angles)], axis=2)
    files = with_rows(*("0 " + " ".join(map(str, scale * row.ravel())) for row in points))
    if scale > 1 and corners == 3:  # In pixels, a box with its image's size looks the same.
        with pytest.raises(InputError):
            load(tmp_path, files)
    else:
        unit = (s.WIDTH, s.HEIGHT) if scale == 1 else scale
        assert load(tmp_path, files).labels.xywh[:30, :2] == pytest.approx(points.min(axis=1) * unit)


def test_poses_without_visibility_or_a_declared_shape_are_read_by_their_box(tmp_path):
    dataset = load(
        tmp_path, with_rows("0 .5 .6 .2 .4 .45 .5 .55 .7 .5 .6", "1 .8 .7 .1 .2 .8 .7 .78 .65 0 0")
    )
    assert dataset.origin.style.keypoints == (3, 2)
    assert rows(dataset.labels)[0] == ("a", "cat", 80, 40, 40, 40)


def test_fractions_that_do_not_fit_as_yolos_are_not_read_as_yolos(tmp_path):
    files = with_rows("0 .05 .1 .3 .4", "1 0 .5 .2 .3", "2 .6 .02 .3 .3")
    with pytest.raises(AmbiguousInput, match="--label-layout to one of: cxcywh, xywh"):
        load(tmp_path / "with a yaml", files)
    del files["data.yaml"]
    assert rows(load(tmp_path / "plain", files).labels)[0] == ("a", "0", 10, 10, 60, 40)


def test_coco_labels_written_as_corners_lead_with_a_warning(tmp_path):
    file = s.coco_file()
    file["annotations"] = [
        {"image_id": 1, "category_id": 1, "bbox": [x, 60, x + 20, 90]} for x in range(50, 170, 10)
    ]
    assert "outside their image" in cautions(load(tmp_path, {"labels.json": file}).notes)[0]


def test_a_difficult_row_keeps_its_word_through_a_save(tmp_path):
    s.write(tmp_path, {"a.txt": "hot dog 10 20 50 60 difficult\r\ncat 1 2 30 40\r\n"})
    review = reviewer.load(tmp_path, label_layout="xyxy")
    assert review.labels.difficult.tolist() == [True, False]
    review.change_label(review.labels.ids[0], box=(11, 20, 39, 41), cls="cat")
    review.save()
    assert (tmp_path / "a.txt").read_bytes() == b"cat 11 20 50 61 difficult\r\ncat 1 2 30 40\r\n"


@pytest.mark.parametrize("config", [{}, {"data.yaml": "val: images/val\nnames: [cat, dog]"}])
def test_a_backup_in_a_subfolder_is_not_a_photos_label_file(tmp_path, config):
    files = s.photos("images/val/") | {
        "labels/val/a.txt": "0 .5 .5 .1 .1",
        "labels/val/old/b.txt": "1 .5 .5 .2 .2",
    }
    dataset = load(tmp_path, files | config)
    assert (len(dataset.labels), left_out(dataset.notes).files) == (1, 1)
    assert dataset.label_file(1) == tmp_path / "labels/val/b.txt"


def test_labels_that_are_all_sorted_into_subfolders_are_paired_unless_they_are_backups(tmp_path):
    for folder, count in (("batch1", 5), ("old_backup", 0)):
        files = {name.replace("labels/", f"labels/{folder}/"): content for name, content in s.yolo().items()}
        assert len(load(tmp_path / str(count), files).labels) == count


def test_a_broken_link_is_a_file_that_cannot_be_read(tmp_path):
    s.write(tmp_path, s.yolo())
    (tmp_path / "labels/b.txt").unlink()
    (tmp_path / "labels/b.txt").symlink_to("gone.txt")
    assert left_out(load(tmp_path).notes) == (1, 0, 1)


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"data.yaml": "val: v.txt\nnc: 3", "v.txt": "images/a.jpg\nimages/z.jpg\nimages/y.ppm"}, (0, 0, 2)),
        ({"images/d.jpg": s.photo(), "labels/d.xml": s.voc_file("d", s.of("a"))}, (1, 0, 0)),
        ({"labels/c.txt": "0 .8 .2 .1 .1\n0 .5 .5 .1 .11 .7 .6 .2 .2"}, (0, 1, 0)),
        ({"labels/class_names.txt": "cat\ndog", "labels/todo.txt": "Label the rest."}, (0, 0, 0)),
        ({"labels/c.txt": "class x y w h\n0 .8 .2 .1 .1"}, (0, 0, 0)),
    ],
    ids=["listed and gone", "another format", "rows run together", "other text", "a header"],
)
def test_what_counts_as_left_out(tmp_path, files, expected):
    assert left_out(load(tmp_path, s.yolo() | files).notes) == expected


def test_a_class_list_beside_named_labels_gives_the_order_of_predicted_ids(tmp_path):
    s.write(tmp_path / "set", s.voc() | {"classes.txt": "dog\ncat\n安全帽"})
    run = text_files(lambda p, cls, *box: f"{s.yolo_row((1, 0, 2)[cls], *box)} {p}")
    assert rows(s.run(tmp_path / "set", s.write(tmp_path / "run", run)).predictions) == EXPECTED


def test_the_split_is_found_where_a_glance_shows_no_names(tmp_path):
    table = ",file,class,xmin,ymin,xmax,ymax,score\n0,ta.jpg,cat,10,20,50,50,0.9"
    s.write(tmp_path, {"p.csv": table})
    assert load(tmp_path / "set", splits(""), predictions=tmp_path / "p.csv").origin.split == "train"


def test_a_subfolder_of_damaged_files_is_not_background(tmp_path):
    files = {name: content for name, content in s.yolo().items() if name != "data.yaml"}
    dataset = load(tmp_path, files | {"images/night/d.jpg": s.photo(), "labels/night/d.txt": b"\0" * 40})
    assert (left_out(dataset.notes), dataset.scorable.tolist()) == ((1, 0, 1), [True, True, True, False])
    assert "only zero bytes" in notes(dataset)["unreadable"].text


def test_a_damaged_split_does_not_leave_another_to_be_scored(tmp_path):
    coco = {f"{split}/_annotations.coco.json": s.coco_file() for split in ("train", "test")}
    with pytest.raises(InputError, match=r"valid.*zero bytes"):
        load(tmp_path / "coco", coco | {"valid/_annotations.coco.json": b"\0" * 99})
    files = {name: b"\0" * 9 if "valid/labels" in name else content for name, content in splits("").items()}
    del files["data.yaml"]
    with pytest.raises(InputError, match=r"valid.*zero bytes"):
        load(tmp_path / "yolo", files)


def test_a_split_whose_labels_have_scores_is_still_a_split(tmp_path):
    files = splits("")
    del files["data.yaml"]
    files["valid/labels/a.txt"] = files["valid/labels/a.txt"].replace("\n", " 0.9\n")
    assert load(tmp_path, files).origin.split == "valid"


@pytest.mark.parametrize(
    "labels",
    [
        {"Annotations/a.xml": s.voc_file("a", s.of("a"))},
        {"annotations.json": s.coco_file()},
        {"truth/a.txt": "what this is, nobody knows"},
        {"truth/a.mat": b"MATLAB"},
    ],
)
def test_labels_that_are_not_read_are_named_before_any_figure(tmp_path, labels):
    s.write(tmp_path, s.photos() | labels | {"data.yaml": "val: images\nnames: [cat]"})
    for opened in ("data.yaml", "images"):
        if len((dataset := load(tmp_path / opened)).labels) == 0:
            assert next(iter(labels)) in cautions(dataset.notes)[0]
    assert len(load(tmp_path / "data.yaml").labels) == 0


@pytest.mark.parametrize(
    ("name", "content", "title"),
    [
        ("0000.txt", f"0 3 {KITTI}", "KITTI's tracking"),
        ("uav1.txt", "1,0,593,43,174,190,1,4,0,0", "VisDrone's video"),
        ("gt/gt_a.txt", "377,117,463,117,465,130,378,130,Theatre\n", "ICDAR"),
        ("boxes.csv", "a.jpg,cat,8,8,40,50\n", "no header"),
        ("via.json", {"a.jpg1": {"regions": [{"shape_attributes": {"name": "rect"}}]}}, "VIA"),
        ("ann/a.jpg.json", {"objects": [{"classTitle": "cat", "points": {}}]}, "Supervisely"),
        ("outputs/a.xml", "<doc><outputs/><time_labeled>1</time_labeled></doc>", "Colabeler"),
        ("rows.ndjson", '{"file_name": "a.jpg"}', "JSON Lines"),
        ("metadata.jsonl", '{"file_name": "a.jpg"}', "JSON Lines"),
        ("cats.tfrecord", b"\x10\0\0\0", "TFRecord"),
        ("xml/a.xml", "<HRSC_Image></HRSC_Image>", "HRSC"),
        (
            "a.xml",
            "<annotation><object><robndbox><x_left_top>1</x_left_top></robndbox></object></annotation>",
            "DIOR-R",
        ),
    ],
)
def test_photos_with_labels_of_a_foreign_format_are_refused_by_name(tmp_path, name, content, title):
    for opened in (s.write(tmp_path, s.photos("") | {name: content}), tmp_path / name):
        with pytest.raises(InputError, match=f"seems to hold.*{title}"):
            load(opened)
    assert len(load(tmp_path, format="yolo").images) == 3


def test_photos_alone_and_a_split_yet_to_be_labelled_raise_no_caution(tmp_path):
    assert cautions(load(tmp_path / "alone", s.photos() | {"p.json": s.results()}).notes) == []
    dataset = load(tmp_path / "set", splits("") | s.photos("test/images/"), split="test")
    assert (len(dataset.images), "not-labels" in notes(dataset)) == (3, False)


def test_a_name_that_no_file_could_have_is_a_missing_photo(tmp_path):
    file = s.coco_file()
    file["images"][0]["file_name"] = "z\0.jpg"
    assert notes(load(tmp_path, s.photos() | {"labels.json": file}))["unreadable-photos"].images == (0,)


def test_a_photo_that_cannot_be_decoded_keeps_its_labels(tmp_path):
    dataset = load(tmp_path, s.yolo() | {"images/d.HEIC": b"....ftypheic", "labels/d.txt": "0 .5 .5 .1 .1"})
    assert (len(dataset.labels), notes(dataset)["undecodable-photos"].images) == (6, (3,))


@pytest.mark.parametrize("value", [float("nan"), float("inf"), -float("inf")])
def test_a_nan_in_a_field_that_is_not_used_is_no_damage_and_survives_a_save(tmp_path, value):
    file = s.coco_file()
    file["info"] = {"note": 'NaN, "Infinity" \\', "mean": value}
    file["annotations"][0] |= {"depth": [value, -1], "area": value}
    before = json.dumps(file)
    s.write(tmp_path, {"set/labels.json": before, "p.json": s.results(extra=value)})
    review = reviewer.load(tmp_path / "set", tmp_path / "p.json")
    assert (rows(review.labels), review.labels.area[0], review.scores().tp) == (EXPECTED, 1200, 3)
    assert review.scores().cautions == []
    review.change_label(review.labels.ids[-1], cls="dog")
    review.save()
    file["annotations"][-1]["category_id"] = 2
    assert (tmp_path / "set/labels.json").read_text() == json.dumps(file)


def test_a_nan_in_a_box_costs_only_its_row(tmp_path):
    file = s.coco_file()
    file["annotations"][0]["bbox"][0] = float("nan")
    dataset = load(tmp_path, {"labels.json": file})
    assert (len(dataset.labels), left_out(dataset.notes).rows) == (4, 1)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ([[1, 2]], "at the top it has a list, where an object belongs"),
        ({"images": [{"file_name": "a.jpg"}]}, r"at images\[0\], “id” is missing"),
        ({"images": {"a": 1}, "annotations": []}, "at images it has an object, where a list belongs"),
    ],
)
def test_json_of_an_unknown_kind_is_described_in_plain_words(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        load(s.write(tmp_path, {"x.json": content}) / "x.json")


class TestPredictionFolders:
    ROWS = text_files(lambda p, *row: f"{s.yolo_row(*row)} {p}")

    def read(self, tmp_path, files, **options):
        return s.run(s.write(tmp_path / "set", s.yolo()), s.write(tmp_path / "runs", files), **options)

    def under(self, folder):
        return {f"{folder}/{name}": text for name, text in self.ROWS.items()}

    def test_a_run_with_json_and_text_is_one_run(self, tmp_path):
        found = self.read(
            tmp_path, {"detect/val/predictions.json": s.results()} | self.under("detect/val/labels")
        )
        assert rows(found.predictions) == EXPECTED

    def test_several_runs_are_named(self, tmp_path):
        with pytest.raises(InputError, match=r"val/predictions\.json, val2/predictions\.json"):
            self.read(
                tmp_path / "json", {f"{name}/predictions.json": s.results() for name in ("val", "val2")}
            )
        with pytest.raises(InputError, match="one/labels, two/labels"):
            self.read(tmp_path / "text", self.under("one/labels") | self.under("two/labels"))

    def test_an_older_run_in_a_subfolder_fills_no_gaps(self, tmp_path):
        found = self.read(tmp_path, {"a.txt": self.ROWS["a.txt"]} | self.under("old"))
        assert (len(found.predictions), left_out(found.notes).rows) == (3, 5)

    def test_a_folder_of_other_files_is_not_an_empty_run(self, tmp_path):
        with pytest.raises(InputError, match=r"PR_curve\.png"):
            self.read(tmp_path, {"detect/val/PR_curve.png": b"png"})

    def test_whole_numbers_that_could_be_percentages_or_track_ids_are_asked_about(self, tmp_path):
        files = text_files(lambda p, *row: f"{s.yolo_row(*row)} {round(100 * p)}")
        with pytest.raises(AmbiguousInput, match="--score-column to one of: last, none"):
            self.read(tmp_path, files)
        assert self.read(tmp_path, files, score_column="last").predictions.score == pytest.approx(SCORES)
        assert not self.read(tmp_path, files, score_column="none").predictions.scored

    def test_two_rows_are_enough_where_only_one_order_lands(self, tmp_path):
        found = self.read(tmp_path, {"a.txt": "10 20 50 50 0.9 0\n100 10 150 70 0.8 1"})
        assert rows(found.predictions) == EXPECTED[:2]

    def test_a_missing_category_name_is_taken_from_its_ids_other_rows(self, tmp_path):
        items = [
            item
            | {"category_id": 7 - item["category_id"], "category_name": s.CLASSES[item["category_id"] - 1]}
            for item in s.results()
        ]
        del items[0]["category_name"]
        assert rows(self.read(tmp_path, {"p.json": items}).predictions) == EXPECTED

    def test_logits_are_not_taken_for_percentages(self, tmp_path):
        found = self.read(tmp_path, {"p.json": [item | {"score": 8 * item["score"]} for item in s.results()]})
        assert found.predictions.score.max() == pytest.approx(7.2)
        assert "logits" in cautions(found.notes)[0]

    def test_a_score_may_be_called_confidence(self, tmp_path):
        items = json.dumps(s.results()).replace('"score"', '"confidence"')
        assert self.read(tmp_path, {"p.json": items}).predictions.score.tolist() == SCORES

"""What holds for every kind of export: it copes without photos, names no folder and replaces only its own."""

import json
import shutil
import zipfile
from functools import partial
from urllib.parse import quote
from xml.sax.saxutils import quoteattr

import cv2
import numpy as np
import openpyxl
import pytest

import reviewer
from reviewer.core.errors import InputError
from reviewer.core.i18n import LANGUAGES, set_language
from reviewer.core.progress import silent
from reviewer.report import exports
from reviewer.report.privacy import Scrubber
from reviewer.report.writing import KINDS, write_report

FILES = {
    **{f"report{suffix}": exports.report for suffix in KINDS},
    "results.json": exports.predictions,
    "review.json": exports.review_file,
}
FOLDERS = {
    "annotated": exports.annotated,
    "crops": exports.crops,
    "rows": exports.predictions,
    **{kind: partial(exports.labels, kind=kind, photos=True) for kind in ("yolo", "coco", "voc")},
}
PHOTO = cv2.imencode(".jpg", np.full((100, 200, 3), 90, np.uint8))[1].tobytes()
PRIVATE = [
    r"C:\Users\someone\Client, Inc. (old)\{}",
    "/home/someone/Client/{}",
    r"\\nas\someone\Client\{}",
    "~/someone/Client/{}",
    "file:///D:/someone/Client/{}",
    "https://someone.invalid/Client/{}?key=Secret",
    "../someone/Client/{}",
    "/data/local-files/?d=Users%5Csomeone%5CClient%5C{}",
    "C%3A%5Csomeone%5CClient%5C{}",
    r"images/E:\someone\Client\{}",
]


def export_all(review, out):
    """Returns the messages of those that were refused."""
    refused = {}
    for name, prepare in (FILES | FOLDERS).items():
        try:
            prepare(exports.Request(review), out / name)(silent)
        except InputError as error:
            refused[name] = str(error)
    return refused


def everything_in(folder):
    parts = []
    for path in folder.rglob("*"):
        parts.append(str(path.relative_to(folder)))
        if path.suffix == ".xlsx":
            with zipfile.ZipFile(path) as book:
                parts += [book.read(name).decode() for name in book.namelist()]
        elif path.is_file():
            parts.append(path.read_bytes().decode(errors="ignore"))
    return "\n".join(parts)


def work_on(review):
    """An edit of each kind, and a mark of each kind."""
    first, second, third = review.labels.ids[:3]
    review.set_verdict([(0, 0, review.labels.xywh[0])], "unsure", "Look again")
    review.remove_label(first)
    review.change_label(second, box=(1, 2, 30, 40))
    review.remove_label(third)
    review.add_label(len(review.images) - 1, 0, (5, 5, 20, 20))
    review.dismiss(1, "missing", (1, 1, 5, 5))
    review.set_reviewed(1)


def labelled(root, names, kind="coco", sized=True):
    """A label file with a box in each image."""
    size = {"width": 200, "height": 100} if sized else {}
    if kind == "coco":
        content = {
            "images": [{"id": n, "file_name": name, **size} for n, name in enumerate(names)],
            "annotations": [
                {"id": n + 1, "image_id": n, "category_id": 1, "bbox": [10, 10, 40, 40]}
                for n in range(len(names))
            ],
            "categories": [{"id": 1, "name": "cat"}],
        }
        name, text = "labels.json", json.dumps(content)
    elif kind == "cvat":
        box = '<box label="cat" xtl="10" ytl="10" xbr="50" ybr="50"/>'
        images = [f'<image id="0" name={quoteattr(n)} width="200" height="100">{box}</image>' for n in names]
        name, text = "labels.xml", f"<annotations><version>1.1</version>{''.join(images)}</annotations>"
    elif kind == "csv":
        rows = [f'"{name}",200,100,cat,10,10,50,50\n' for name in names]
        name, text = "labels.csv", "filename,width,height,class,xmin,ymin,xmax,ymax\n" + "".join(rows)
    else:
        value = {"x": 5, "y": 10, "width": 20, "height": 40, "rectanglelabels": ["cat"]}
        result = {"type": "rectanglelabels", "value": value} | {f"original_{k}": v for k, v in size.items()}
        urls = ["/data/local-files/?d=" + quote(name.removeprefix("/")) for name in names]
        tasks = [{"data": {"image": url}, "annotations": [{"result": [result]}]} for url in urls]
        name, text = "tasks.json", json.dumps(tasks)
    root.mkdir(exist_ok=True)
    (root / name).write_text(text)
    return root / name


def with_run(labels, found, strays=()):
    """A review whose run finds the label in the images named in `found`, and adds an FP to each."""
    results = [
        {"image_id": name, "category_id": 0, "bbox": box, "score": 0.9}
        for name in (*found, *strays)
        for box in ([10, 10, 40, 40], [100, 50, 30, 30])
    ]
    (path := labels.parent.with_name("run.json")).write_text(json.dumps(results))
    return reviewer.load(labels, path, class_ids="from-0", image_ids="name")


@pytest.mark.parametrize("edited", [False, True])
@pytest.mark.parametrize("sizes", ["pixels", "unknown", "fractions"])
@pytest.mark.parametrize("photos", ["absent", "one missing", "damaged"])
def test_every_export_copes_without_photos(tmp_path, out, photos, sizes, edited):
    names, root = ["a.jpg", "b.jpg", "c.jpg", "d.jpg"], tmp_path / "set"
    labels = labelled(root, names, "label studio" if sizes == "fractions" else "coco", sizes == "pixels")
    for name in {"absent": [], "one missing": names[1:], "damaged": names}[photos]:
        (root / name).write_bytes(
            PHOTO[:-200] if name == "b.jpg" else b"no" if photos == "damaged" else PHOTO
        )
    (run := tmp_path / "run").mkdir()
    if sizes == "fractions":
        (run / "a.txt").write_text("0 .7 .7 .2 .2 .9\n")
        review = reviewer.load(labels, run, class_ids="from-0")
    else:
        review = with_run(labels, names[:2])
    if edited:
        work_on(review)
    refused = export_all(review, out)
    assert not any(name.startswith(("report", "review")) for name in refused)
    assert all("--images" in message for message in refused.values())
    assert {path.name for path in out.iterdir()} == {*FILES, *FOLDERS} - set(refused)


@pytest.mark.parametrize("kind", ["coco", "cvat", "csv", "label studio"])
@pytest.mark.parametrize("pattern", PRIVATE)
def test_no_export_names_the_folders_of_an_absolute_image_name(tmp_path, out, kind, pattern):
    here = [pattern.format(f"{n}.jpg") for n in range(25)]
    there = [
        pattern.format(name).replace("Client", "Client2")
        for name in ("0.jpg", *map("x{}.jpg".format, range(24)))
    ]
    labels = labelled(tmp_path / "set", [*here, *there, "day1/z.jpg"], kind)
    for n in range(2, 25):
        (labels.parent / f"{n}.jpg").write_bytes(PHOTO)
    review = with_run(labels, [f"{n}.jpg" for n in range(1, 25)], [pattern.format("stray.jpg")])
    work_on(review)
    review.set_verdict([(9, 0, (1, 1, 9, 9))], "unsure", "Look again")
    assert set(export_all(review, out)) <= {"annotated", "crops"}
    text = everything_in(out)
    assert [word for word in ("someone", "Client", "Inc.", "Secret") if word in text] == []
    report = json.loads((out / "report.json").read_bytes())
    names = {row["image"] for row in report["per_image"]}
    assert len(names) == 51
    assert {"day1/z.jpg", "7.jpg"} < names
    assert ("folder" in {finding["kind"] for finding in report["findings"]}) == ("%" not in pattern)
    assert any("“stray.jpg”" in note for note in report["notes"])


def test_a_list_of_photos_in_unrelated_places_names_none_of_them(tmp_path, out):
    (root := tmp_path / "set").mkdir()
    (root / "data.yaml").write_text("val: val.txt\nnames: [cat]\n")
    (root / "images").mkdir()
    (root / "labels").mkdir()
    (root / "labels" / "a.txt").write_text("0 .5 .5 .2 .2\n")
    (root / "val.txt").write_text(f"{root}/images/a.jpg\n/absent/someone/Client/b.jpg\n")
    review = reviewer.load(root / "data.yaml")
    assert list(review.images.public_names) == ["a.jpg"]
    assert next(note.text for note in review.notes if note.left_out.images).endswith("such as b.jpg.")


@pytest.mark.parametrize(
    ("text", "scrubbed"),
    [
        (r"such as “D:\a, b. c\d e f g h i\1.jpg”.", "such as “1.jpg”."),
        ("首个为Users/jo/A, B/a.jpg。", "首个为a-1.jpg。"),
        (r"See C:\Users\jo\A, B\a.jpg", "See a-1.jpg"),
        ("See ~/Client/b.jpg and s3://bucket/Client/c.png?key=1.", "See b.jpg and c.png."),
        ("such as “day1/a.jpg”", "such as “day1/a.jpg”"),
    ],
)
def test_paths_in_notes_and_comments_are_cut(text, scrubbed):
    assert Scrubber([], {"Users/jo/A, B/a.jpg": "a-1.jpg"})(text) == scrubbed


@pytest.fixture
def namesakes(tmp_path):
    names = [rf"C:\Users\someone\{name}.jpg" for name in (r"x\a", r"y\a", r"y\b")]
    return labelled(tmp_path / "set", names, "cvat")


def test_stores_and_hand_offs_go_by_either_name(namesakes, tmp_path, out):
    colleague = shutil.copytree(namesakes.parent, tmp_path / "copy") / namesakes.name
    mine = reviewer.load(namesakes, resume=True)
    assert mine.images.names[0] == "Users/someone/x/a.jpg"  # the key of existing stores
    work_on(mine)
    mine.export_review(out / "public.json")
    text = (out / "public.json").read_text()
    for name, alias in mine.images.aliases.items():
        text = text.replace(f'"{alias}"', f'"{name}"')
    (out / "earlier.json").write_text(text)
    assert reviewer.load(namesakes, resume=True).images.aliases == mine.images.aliases
    for path in out.iterdir():
        theirs = reviewer.load(colleague)
        assert not theirs.merge_review(path).skipped
        assert (theirs.labels.xywh.tolist(), theirs.verdicts) == (mine.labels.xywh.tolist(), mine.verdicts)
        assert theirs.reviewed[1]
        assert theirs.is_dismissed(1, "missing", (1, 1, 5, 5))


@pytest.mark.parametrize("name", ["results.json", "rows"])
def test_exported_predictions_find_their_images_again(namesakes, out, name):
    review = with_run(namesakes, ["y/a.jpg", "b.jpg"])
    exports.predictions(exports.Request(review), out / name)(silent)
    assert reviewer.load(namesakes, out / name).predictions.image.tolist() == [1, 1, 2, 2]


@pytest.mark.parametrize("language", LANGUAGES)
def test_an_earlier_export_is_replaced(worked, out, language):
    set_language(language)
    try:
        export_all(worked, out)
    finally:
        set_language("en")
    assert set(export_all(worked, out)) == set(FOLDERS)


def test_no_other_file_is_replaced(worked, out, tmp_path):
    export_all(worked, own := tmp_path / "own")
    markdown, rows = (own / "report.md").read_text("utf-8"), (own / "report.csv").read_text("utf-8")
    others = [
        ("report.md", "# My project\n"),
        ("report.md", f"## Results\n\n{markdown}"),
        ("report.md", f"{markdown}\nMy own conclusions.\n"),
        ("report.md", f"{markdown}\nMy own notes.\n\n{markdown}"),
        ("report.csv", rows.replace(",,\n", ",,Ask Jo\n", 1)),
        ("results.json", '{"images": [{"id": 1, "file_name": "a"}], "categories": [], "annotations": []}'),
        ("report.html", "<!DOCTYPE html><html><head><title>reviewer report</title></head></html>"),
        ("report.csv", rows.replace("verdict,comment", "verdict,comment,owner")),
        ("report.xlsx", "Not a workbook"),
        *((name, '{"todo": ["reviewer report", "reviewer hand-off"]}') for name in FILES),
        ("results.json", '[{"image_id":1,"category_id":1,"bbox":[1.0,2.0,3.0,4.0],"score":0.5}]'),
        ("results.json", (own / "report.json").read_text("utf-8")),
    ]
    for name, text in others:
        (out / name).write_text(text, "utf-8")
        with pytest.raises(InputError, match="Choose another name"):
            FILES[name](exports.Request(worked), out / name)
        assert (out / name).read_text("utf-8") == text
    openpyxl.load_workbook(own / "report.xlsx").save(out / "worked on.xlsx")
    with pytest.raises(InputError, match="Choose another name"):
        write_report(worked, out / "worked on.xlsx")


def test_results_with_no_boxes_and_rows_with_the_reviews_own_verdicts_are_replaced(namesakes, out):
    review = with_run(namesakes, ["b.jpg"])
    review.set_verdict([(0, 0, review.labels.xywh[0])], "unsure", '=A1, "b"\nsee /home/jo/c.jpg')
    nothing = exports.Request(review, images=np.zeros(len(review.images), bool))
    for _ in range(2):
        exports.predictions(nothing, out / "results.json")(silent)
        write_report(review, out / "rows.csv")
    assert json.loads((out / "results.json").read_bytes())["annotations"] == []
    assert "'=A1" in (out / "rows.csv").read_text("utf-8")

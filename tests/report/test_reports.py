import csv
import hashlib
import json
import re
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from lxml import html
from markdown_it import MarkdownIt

import reviewer
from reviewer.analysis.causes import Cause
from reviewer.core.errors import Cancelled, InputError
from reviewer.core.notes import Note
from reviewer.metrics.glossary import FIGURES, formatted
from reviewer.report import content
from reviewer.report.kinds import xlsx
from reviewer.report.kinds.html import matrix
from reviewer.report.privacy import Scrubber
from reviewer.report.writing import KINDS, write_report
from tests.report.names import CLASSES, COMMENTS, IMAGES

HEADLINE = ("map50", "map50_95", "precision", "recall", "f1", "tp", "fp", "fn")
FILTERS = [{}, {"iou": 0.3, "conf": 0.55}, {"cls": 3}, {"images": np.arange(15) % 3 > 0, "cls": 1}]


def written(review, out, suffix, **options):
    write_report(review, out / f"report{suffix}", **options)
    return out / f"report{suffix}"


def expected(review, iou=0.5, conf=0.25, cls=None, images=None):
    """Scored from scratch, on only the boxes of the chosen images."""
    tables = [t if images is None else t.take(images[t.image]) for t in (review.labels, review.predictions)]
    scores = reviewer.evaluate(*tables, iou=iou, conf=conf)
    return {name: scores.value(name, cls) for name in HEADLINE}


def sheet(book, name):
    titles, *rows = book[name].values
    return [dict(zip(titles, row, strict=True)) for row in rows]


def csv_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


def rendered(path):
    return html.fromstring(MarkdownIt("commonmark").enable("table").render(path.read_text("utf-8")))


def all_text(path):
    if path.suffix != ".xlsx":
        return path.read_text("utf-8")
    with zipfile.ZipFile(path) as archive:
        return "".join(archive.read(name).decode() for name in archive.namelist())


@pytest.mark.parametrize("options", FILTERS)
def test_every_kind_gives_the_same_figures_as_scoring_from_scratch(worked, out, options):
    figures = expected(worked, **options)
    shown = {name: formatted(name, value) for name, value in figures.items()}
    paths = {suffix: written(worked, out, suffix, **options) for suffix in KINDS}

    page = html.parse(paths[".html"])
    assert {cell.get("data-figure"): cell.text for cell in page.xpath("//*[@data-figure]")} == shown
    assert bool(page.xpath("//*[@id='scope']")) == ("cls" in options)
    assert rendered(paths[".md"]).xpath("(//table)[1]/tbody/tr[1]/td/text()")[1:] == list(shown.values())
    document = json.loads(paths[".json"].read_bytes())
    assert {name: document[name] for name in HEADLINE} == pytest.approx(figures)
    book = openpyxl.load_workbook(paths[".xlsx"])
    summary = {row[0]: row[1] for row in book["Summary"].values}
    assert {name: summary[FIGURES[name].title] for name in HEADLINE} == pytest.approx(figures)
    for name in ("fp", "fn"):
        for rows in (csv_rows(paths[".csv"]), *(document[key] for key in ("errors", "per_image", "causes"))):
            assert sum(int(row[name]) for row in rows) == figures[name]
        for title in ("Errors", "Images", "Classes"):
            assert sum(row[name.upper()] for row in sheet(book, title)) == figures[name]


def test_json_holds_the_scores_of_both_label_sets_and_the_work_done(worked, awkward, out):
    document = json.loads(written(worked, out, ".json").read_bytes())
    scores = worked.scores().as_dict()
    assert all(document[name] == scores[name] for name in (*FIGURES, "coco", "images", "protocol"))
    assert document["original"]["map50"] == worked.scores(original=True).map50 != document["map50"]
    assert {row["cause"] for row in document["errors"]} == {cause.key for cause in Cause}
    assert sorted(row["change"] for row in document["changes"]) == ["added", "box", "removed"]
    assert sorted(row["comment"] for row in document["errors"] if row["verdict"]) == sorted(COMMENTS)
    assert document["comparison"][0]["b"] == worked.scores(run=1).ap
    hashes = {entry["name"]: entry["sha256"] for entry in document["inputs"]}
    for name in ("labels.json", "predictions.json"):
        assert hashes[name] == hashlib.sha256((awkward / name).read_bytes()).hexdigest()
    assert document["options"] == ["--class-ids id"]


def test_the_page_shows_the_confusion_matrix_and_pools_what_does_not_fit(review, out, monkeypatch):
    def cells():
        rows = html.parse(written(review, out, ".html")).xpath("//*[@id='confusion']//tbody/tr")
        return np.array([[int(cell.text or 0) for cell in row.iter("td")] for row in rows])

    whole = review.scores().confusion.matrix
    assert (cells() == whole).all()
    monkeypatch.setattr(matrix, "MAX_CLASSES", 2)
    assert (cells().shape, cells().sum()) == ((4, 4), whole.sum())
    assert (cells()[-1].sum(), cells()[:, -1].sum()) == (whole[-1].sum(), whole[:, -1].sum())


def test_names_stay_text_in_the_page(worked, out):
    page = html.parse(written(worked, out, ".html"))
    assert sorted(page.xpath("//*[@id='classes']//tbody//th/a/text()")) == sorted(CLASSES)
    assert len(page.xpath("//script")) == 1
    assert not page.xpath("//*[@onerror]")
    assert all(link.startswith(("#", "data:")) for link in page.xpath("//@src | //@href"))
    assert "<b>second</b>" in page.xpath("string(//*[@id='comparison']//h3)")


def test_names_stay_text_in_the_workbook(worked, out):
    book = openpyxl.load_workbook(written(worked, out, ".xlsx"))
    cells = [cell for each in book for row in each for cell in row]
    assert not [cell for cell in cells if cell.data_type == "f"]
    assert [cell.hyperlink.location for cell in cells if cell.hyperlink] == ["'Changes'!A1"]
    assert [row["Class"] for row in sheet(book, "Classes")] == CLASSES
    assert sorted(row["Comment"].strip() for row in sheet(book, "Verdicts")) == sorted(COMMENTS)
    assert set(IMAGES) < {row["Image"] for row in sheet(book, "Images")}
    for name in ("Classes", "Images", "Errors", "Changes"):
        assert (book[name].freeze_panes, book[name].auto_filter.ref) == ("B2", book[name].dimensions)


def test_names_stay_text_in_csv(worked, out):
    path = written(worked, out, ".csv")
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    cells = {cell for row in csv_rows(path) for cell in row.values()}
    assert {"'=1+1", "'=1+1.png", "安全帽", "../x", "'=SUM(A1:A9)\nsecond line"} < cells
    assert not [cell for cell in cells if cell.startswith("=")]


def test_names_stay_text_in_markdown(worked, out):
    page = rendered(written(worked, out, ".md"))
    names = [cell.text_content() for cell in page.xpath("(//table)[2]/tbody/tr/td[1]")]
    assert sorted(name.replace("\u2060", "") for name in names) == sorted(CLASSES)
    assert not page.xpath("//script | //em | //b | //a[@href != '#label-changes']")
    assert "@team" not in page.text_content()


def test_rows_past_the_end_of_a_sheet_go_on_in_the_next(review, out, monkeypatch):
    whole = sheet(openpyxl.load_workbook(written(review, out, ".xlsx")), "Errors")
    monkeypatch.setattr(xlsx, "MAX_ROWS", 15)
    book = openpyxl.load_workbook(written(review, out, ".xlsx"))
    parts = [sheet(book, name) for name in book.sheetnames if name.startswith("Errors")]
    assert [len(part) for part in parts] == [15, 15, len(whole) - 30]
    assert [row for part in parts for row in part] == whole


@pytest.mark.parametrize("suffix", KINDS)
def test_no_folder_or_user_name_reaches_a_report(awkward, out, suffix, monkeypatch):
    home = awkward.parent
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(home))
    (awkward / "predictions.json").rename(home / "predictions.json")
    review = reviewer.load(awkward / "labels.json", home / "predictions.json", class_ids="id")
    note = Note("test", rf"Cannot read {awkward / 'a.txt'}, nor C:\Users\Bo Nym\b.txt.", "warning")
    review.add_run(replace(review.run, name=str(home / "runs" / "best"), notes=(note,)))
    table, row = review.predictions, review.scores().false_positives[0]
    review.set_verdict([(table.image[row], table.cls[row], table.xywh[row])], "unsure", f"See {home}/a.txt")
    text = all_text(written(review, out, suffix))
    assert "a.txt" in text
    assert " O'Nym" not in text.replace("&#39;", "'")
    assert "Bo Nym" not in text
    assert out.parent.name not in text


@pytest.mark.parametrize(
    ("text", "scrubbed"),
    [
        ("Cannot read /srv/a, b. c/set/labels/1.txt: no", "Cannot read 1.txt: no"),
        ("无法读取/srv/a, b. c/set/1.txt", "无法读取1.txt"),
        ("/mnt/x/a.txt and /mnt/y/b.txt differ", "a.txt and b.txt differ"),
        (r"path: D:\Jo Smith\data\val was not found", "path: val was not found"),
        (r"'\\server\jo\a.jpg'", "'a.jpg'"),
        ("Nothing is in /home/jo", "Nothing is in ~"),
        ("/Users/Jo Smith/a.txt", "a.txt"),
        *((text, text) for text in ("../test/images", "图片/安全帽/a.jpg", "TP / (TP + FP)", "</b>x</b>")),
        *((text, text) for text in ("from 80%/60% to 85%/70%", "精确率（P）/召回率（R）/F1")),
        ("https://example.invalid/a/b", "https://example.invalid/a/b"),
    ],
)
def test_only_absolute_paths_are_cut(text, scrubbed):
    assert Scrubber([Path("/srv/a, b. c/set")])(text) == scrubbed


def test_inputs_and_other_data_are_never_overwritten(review, awkward, out):
    (out / "link.html").symlink_to(awkward / "labels.json")
    (out / "train.json").write_text('{"images": [], "annotations": []}')
    (out / "train.csv").write_text("filename,xmin,ymin,xmax,ymax,class\n")
    for path in (*awkward.glob("*.json"), *out.iterdir()):
        before = path.read_bytes()
        with pytest.raises(InputError, match="Choose another name"):
            write_report(review, path)
        assert path.read_bytes() == before


@pytest.mark.parametrize("suffix", KINDS)
@pytest.mark.parametrize("when", ["midway", "at the end"])
def test_cancelling_leaves_the_earlier_report(review, out, suffix, when):
    def progress(done, total):
        if total > 1 if when == "midway" else (done, total) == (1, 1):
            raise Cancelled

    path = written(review, out, suffix)
    before = path.read_bytes()
    with pytest.raises(Cancelled):
        write_report(review, path, conf=0.5, progress=progress)
    assert (list(out.iterdir()), path.read_bytes()) == ([path], before)


@pytest.mark.parametrize("case", ["no photos", "no scores", "no predictions", "no labels", "class-blind"])
def test_sparse_reviews_still_give_every_kind(review, out, awkward, case):
    table = review.predictions
    if case == "no photos":
        for photo in awkward.glob("images/*"):
            photo.write_bytes(b"damaged")
    elif case == "no scores":
        unscored = replace(table, score=np.ones(len(table)), scored=False)
        review.set_run(0, replace(review.run, predictions=unscored))
    elif case == "no predictions":
        review.set_run(0, replace(review.run, predictions=table.take(slice(0))))
    elif case == "no labels":
        review.apply([(review.labels.record(row), None) for row in range(len(review.labels))], "Clear")
    else:
        review.set_protocol("voc", class_blind=True)
    paths = {suffix: written(review, out, suffix) for suffix in KINDS}
    assert json.loads(paths[".json"].read_bytes())["fn"] == review.scores().fn
    words = html.parse(paths[".html"]).xpath("string(//main)").split()
    assert not {"None", "nan"} & set(words)


def test_a_sample_of_photos_is_owned_up_to(review, out, monkeypatch):
    monkeypatch.setattr(content, "MAX_MEASURED", 4)
    assert "a sample of 4 photos" in all_text(written(review, out, ".html"))


def test_bad_requests_get_a_message(review, awkward, out):
    with pytest.raises(InputError, match=r"\.html"):
        write_report(review, out / "report.pdf")
    with pytest.raises(InputError, match="No image passes"):
        write_report(review, out / "report.md", images=np.zeros(15, bool))
    with pytest.raises(InputError, match="needs predictions"):
        write_report(reviewer.load(awkward / "labels.json"), out / "report.md")
    with pytest.raises(InputError, match="Cannot write"):
        write_report(review, awkward / "labels.json" / "report.md")
    assert not list(out.iterdir())


def test_the_ppe_report_is_small_and_agrees_with_the_scores(data, out):
    review = reviewer.load(data / "ppe" / "data.yaml", data / "ppe" / "predictions.json")
    path = written(review, out, ".html")
    page = html.parse(path)
    assert page.xpath("//*[@data-figure='map50']/text()") == ["87.4"]
    assert len(page.xpath("//*[@id='findings']//li")) >= 3
    assert path.stat().st_size < 10e6
    assert str(data) not in path.read_text("utf-8")


def test_the_advised_threshold_gives_the_promised_f1(review, out):
    findings = json.loads(written(review, out, ".json", conf=0.95).read_bytes())["findings"]
    (text,) = [finding["text"] for finding in findings if finding["kind"] == "advice"]
    conf, _, promised = map(float, re.findall(r"(?<= )\d+\.?\d*", text))
    assert round(review.scores(conf=conf).f1 * 100, 1) == promised


def test_reports_saved_beside_the_labels_are_not_taken_for_labels(worked, awkward):
    for suffix in KINDS:
        written(worked, awkward, suffix)
    worked.export_review(awkward / "review.json")
    assert (reviewer.load(awkward).labels.xywh == worked.original_labels.xywh).all()


def test_the_gain_has_one_name_in_every_kind(review, out):
    for suffix in (".html", ".md", ".xlsx"):
        text = all_text(written(review, out, suffix))
        assert ("AP gain" in text, "AP cost" in text) == (True, False)

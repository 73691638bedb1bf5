import json
import sys
from dataclasses import replace

import pytest

import reviewer
from reviewer.cli import main
from reviewer.core import i18n
from reviewer.core.notes import Note
from reviewer.formats.options.inputs import Inputs
from reviewer.formats.options.remembered import remember
from reviewer.report.content import Content


@pytest.fixture
def report(awkward):
    def run(*options):
        inputs = [awkward / "labels.json", "-p", awkward / "predictions.json", "--class-ids", "id"]
        return main(["report", *map(str, (*inputs, *options))])

    yield run
    i18n.set_language("en")


def test_it_writes_several_outputs_and_nothing_into_the_dataset(report, review, awkward, out, capsys):
    before = sorted(awkward.rglob("*"))
    paths = [out / "crops", out / "crops" / "a.html", out / "b.JSON"]
    assert report("-o", paths[1], "-o", paths[2], "--crops", paths[0], "--conf", "0.5") == 0
    assert capsys.readouterr().out.splitlines() == list(map(str, paths))
    assert json.loads(paths[2].read_bytes())["fp"] == review.scores(conf=0.5).fp
    assert sorted(awkward.rglob("*")) == before


@pytest.mark.parametrize("kind", ["yolo", "coco"])
def test_the_images_with_errors_of_a_class_go_out_with_all_their_labels(report, review, out, kind):
    assert report("--relabel", out, "--relabel-format", kind, "--class", "安全帽", "--with", "fn") == 0
    missed = review.scores().per_image(3)[2] > 0
    again = reviewer.load(out)
    assert len(again.images) == len(list(out.glob("images/*"))) == missed.sum() < len(missed)
    assert len(again.labels) == missed[review.labels.image].sum()


def test_the_review_file_carries_saved_edits_to_a_colleague(report, review, awkward, out):
    (out / "labels.json").write_bytes((awkward / "labels.json").read_bytes())
    review.remove_label(review.labels.ids[0])
    review.save()
    assert report("--review-file", out / "mine.json") == 0
    assert reviewer.load(out / "labels.json").merge_review(out / "mine.json").edits == 1


def test_the_page_is_written_in_the_language_asked_for(report, out, tmp_path, monkeypatch):
    message = "<message><source>Findings</source><translation>发现</translation></message>"
    (tmp_path / "zh_CN.ts").write_text(f"<TS>{message}</TS>", "utf-8")
    monkeypatch.setattr(i18n, "resource", lambda *parts: tmp_path / parts[-1])
    assert report("-o", out / "a.html", "--language", "zh_CN") == 0
    page = (out / "a.html").read_text("utf-8")
    assert '<html lang="zh-CN">' in page
    assert "<h2>发现</h2>" in page


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ([], "Name something to write"),
        (["-o", "a.pdf"], ".html"),
        (["-o", "a.md", "--class", "dog"], "the classes are"),
        (["-o", "a.md", "--name", "no such"], "No image passes"),
        (["-o", "a.md", "--crops", ".."], "or an empty"),
    ],
)
def test_bad_options_exit_with_2_and_write_nothing(report, out, options, message, capsys, monkeypatch):
    monkeypatch.chdir(out)
    assert report(*options) == 2
    assert message in capsys.readouterr().err
    assert not list(out.iterdir())


def test_remembered_choices_are_recorded(report, awkward, out, capsys):
    remember(Inputs.of(awkward / "labels.json", hide=["安全帽"]))
    assert report("-o", out / "a.json", "--relabel", out / "again") == 0
    assert "--hide '安全帽'" in json.loads((out / "a.json").read_bytes())["options"]
    assert "hidden classes are left out: 安全帽" in capsys.readouterr().err


def test_images_without_errors_give_no_crops_but_still_a_report(report, review, out, capsys):
    clean = review.images.names[review.scores().per_image()[1:].sum(axis=0).argmin()]
    assert report("--name", clean, "--crops", out / "crops", "-o", out / "a.md") == 0
    assert "nothing to picture" in capsys.readouterr().err
    assert sorted(path.name for path in out.rglob("*")) == ["a.md", "crops"]


def test_crops_are_filed_where_file_names_cannot_be_chinese(report, out, monkeypatch):
    monkeypatch.setattr(sys, "getfilesystemencoding", lambda: "ascii")
    assert report("--crops", out, "--class", "安全帽") == 0
    assert [path.name for path in out.iterdir()] == ["_u5b89_u5168_u5e3d"]


def test_runs_of_one_name_and_their_notes_are_told_apart(review):
    review.add_run(replace(review.run, notes=(Note("own", "Only mine."),)))
    content = Content(review)
    assert len(set(content.run_names)) == 2
    assert f"{content.run_names[1]}: Only mine." in [note.text for note in content.notes]


def test_choosing_images_by_their_errors_narrows_the_lists_and_not_the_figures(report, review, out):
    assert report("-o", out / "a.json", "-o", out / "a.html", "--with", "fn") == 0
    document, scores = json.loads((out / "a.json").read_bytes()), review.scores()
    missed = {name for name, fn in zip(review.images.names, scores.per_image()[2], strict=True) if fn}
    assert (document["map50"], document["fp"]) == (scores.map50, scores.fp)
    assert {row["image"] for row in document["errors"]} == {row["image"] for row in document["per_image"]}
    assert len(document["per_image"]) == len(missed) < scores.images

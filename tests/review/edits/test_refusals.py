"""Calls and files that would damage labels or the store are refused, or handled so that they cannot."""

import os
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

import reviewer
from reviewer import InputError
from reviewer.cli import main
from reviewer.core import files
from reviewer.gui.platform.parse_process import fill_cache
from reviewer.review.saving import save as saving
from tests.review import datasets
from tests.review.datasets import described, snapshot

BOX = 10, 10, 20, 20


@pytest.mark.parametrize("value", [None, float("nan"), 3])
def test_only_text_is_stored_as_a_comment_title_or_class(yolo, value):
    review = reviewer.load(yolo, resume=True)
    review.remove_label(1)
    for call in (
        lambda: review.set_verdict([(0, 0, BOX)], "unsure", value),
        lambda: review.apply([(review.labels.record(0), None)], value),
        lambda: review.add_class(value),
    ):
        with pytest.raises(InputError, match="must be text"):
            call()
    assert reviewer.load(yolo, resume=True).unsaved == 1


def test_a_review_file_replaces_only_an_earlier_one(coco, root):
    review, other = reviewer.load(coco), root / "train.json"
    other.write_bytes(coco.read_bytes())
    before = snapshot(root)
    for path in (other, root / "images" / "图 0.png"):
        with pytest.raises(InputError, match="not an earlier export"):
            review.export_review(path)
    assert snapshot(root) == before
    for label in (0, 1):
        review.remove_label(label)
        review.export_review(root / "review.json")
    assert reviewer.load(coco).merge_review(root / "review.json").edits == 2


@pytest.mark.parametrize("name", ["type 2", "#1", "3"])
def test_a_name_that_a_text_row_would_garble_is_refused(root, name):
    review = reviewer.load(datasets.plain(root), label_layout="xywh")
    with pytest.raises(InputError, match="would be misread"):
        review.change_label(0, cls=review.add_class(name))
    review.change_label(0, cls=review.add_class("hard hat2"))
    review.save()
    assert "hard hat2" in reviewer.load(root / "truth", label_layout="xywh").classes


@pytest.mark.parametrize("encoding", ["us-ascii", "ISO-8859-1", "UTF-8"])
def test_new_text_agrees_with_the_encoding_that_xml_declares(tmp_path, encoding):
    box = "<bndbox><xmin>1</xmin><ymin>1</ymin><xmax>9</xmax><ymax>9</ymax></bndbox>"
    (path := tmp_path / "a.xml").write_text(
        f"<?xml version='1.0' encoding='{encoding}'?><annotation><object><name>cat</name>{box}</object>"
        "</annotation>"
    )
    review = reviewer.load(tmp_path)
    review.change_label(0, cls=review.add_class("café"))
    review.add_label(0, review.add_class("猫"), BOX)
    review.save()
    assert [name.text for name in ElementTree.parse(path).iter("name")] == ["café", "猫"]
    assert ("猫".encode() in path.read_bytes()) == (encoding == "UTF-8")


def test_converting_keeps_the_ids_after_a_class_has_lost_its_last_label(root, tmp_path):
    review = reviewer.load(datasets.voc(root))
    labels = map(review.labels.record, range(len(review.labels)))
    review.apply([(label, None) for label in labels if label.cls == 0], "Remove")
    review.save()
    assert main(["convert", str(root), "--to", "yolo", "--copy-photos", "-o", str(tmp_path / "out")]) == 0
    converted = reviewer.load(tmp_path / "out")
    assert (converted.classes, described(converted.labels)) == (review.classes, described(review.labels))


def test_two_photos_whose_label_files_are_linked_cannot_be_edited(yolo, first_file):
    first_file.with_stem("图 5").symlink_to(first_file.name)
    review = reviewer.load(yolo)
    with pytest.raises(InputError, match="alone"):
        review.remove_label(0)
    review.remove_label(3)


@pytest.mark.skipif(os.name == "nt" or os.geteuid(), reason="only root can give a file away")
def test_a_saved_file_keeps_its_owner(yolo, first_file):
    os.chown(first_file, 1234, 4321)
    review = reviewer.load(yolo)
    review.remove_label(0)
    review.save()
    assert (first_file.stat().st_uid, first_file.stat().st_gid) == (1234, 4321)


def test_on_windows_a_folder_is_tried_since_it_always_claims_to_be_writable(tmp_path, monkeypatch):
    def refuse(path):
        raise PermissionError(path)

    with monkeypatch.context() as windows:
        windows.setattr(sys, "platform", "win32")
        allowed = files.may_write(tmp_path)
        windows.setattr(Path, "touch", refuse)
        assert (allowed, files.may_write(tmp_path), list(tmp_path.iterdir())) == (True, False, [])


def test_a_wrong_run_or_merge_is_named(yolo):
    with pytest.raises(InputError, match="no run 3"):
        reviewer.load(yolo).scores(run=3)
    for merge in ("vest=helmet", {"vest": ""}):
        with pytest.raises(InputError, match="A merge maps"):
            reviewer.load(yolo, merge=merge)


def test_the_parsing_process_leaves_an_interrupted_save_to_the_window(yolo, root, monkeypatch):
    review, before = reviewer.load(yolo, resume=True), snapshot(root)
    review.remove_label(0)
    with monkeypatch.context() as crash:
        crash.setattr(saving, "finish", lambda *_: None)
        with pytest.raises(InputError):
            review.save()
    fill_cache(review.inputs, "en", True)
    assert snapshot(root) == before
    assert "save-finished" in [note.code for note in reviewer.load(yolo, resume=True).notes]

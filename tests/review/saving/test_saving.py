import errno
import json
import os
import shutil
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval

import reviewer
from reviewer import InputError
from reviewer.cli import main
from reviewer.core.errors import Cancelled
from reviewer.formats.loading import load_dataset
from reviewer.review.saving import journal
from reviewer.review.saving import save as saving
from tests.review.datasets import described, snapshot


def edited(yolo, resume=True):
    """One label gone from each of three files."""
    review = reviewer.load(yolo, resume=resume)
    for label_id in 0, 3, 6:
        review.remove_label(label_id)
    return review


def deny(monkeypatch, folder):
    """As `chmod -R a-w`, which would not stop root."""
    allowed, touch = os.access, Path.touch

    def try_to_make(path):
        if path.is_relative_to(folder):
            raise PermissionError
        touch(path)

    monkeypatch.setattr(Path, "touch", try_to_make)
    monkeypatch.setattr(
        os, "access", lambda path, mode: not Path(path).is_relative_to(folder) and allowed(path, mode)
    )


@pytest.mark.skipif(os.name == "nt", reason="needs symbolic links and POSIX permissions")
def test_links_and_permissions_are_kept_and_the_stale_cache_goes(yolo, first_file, root):
    target = first_file.rename(root / "elsewhere.txt")
    target.chmod(0o640)
    first_file.symlink_to(target)
    cache = root / "labels" / "val.cache"
    cache.write_bytes(b"stale")
    edited(yolo).save()
    assert (first_file.is_symlink(), target.stat().st_mode & 0o777, cache.exists()) == (True, 0o640, False)
    assert len(target.read_text().splitlines()) == 2


def test_a_new_class_is_appended_to_the_yaml_with_its_comments(yolo):
    before, review = yolo.read_bytes(), reviewer.load(yolo)
    review.add_class("glove")
    assert review.save() == [yolo]
    assert review.save() == []
    review.add_label(0, review.add_class("boot"), (1, 1, 9, 9))
    review.save()
    assert yolo.read_bytes() == before + b"  3: glove\n  4: boot\n"


@pytest.mark.parametrize("resume", [False, True])
def test_a_full_disk_leaves_each_file_whole_and_keeps_the_edits(yolo, root, monkeypatch, resume):
    review, before = edited(yolo, resume), snapshot(root)
    write, written = Path.write_bytes, []

    def filling(path, content):
        written.append(path)
        write(path, content if len(written) == 1 else content[:5])
        if len(written) > 1:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", filling)
        with pytest.raises(InputError, match=r"图 1\.txt: No space left on device\. Your edits are kept"):
            review.save()
    assert [name for name, content in snapshot(root).items() if content != before.get(name)] == [
        "labels/val/图 0.txt"
    ]
    assert review.unsaved == reviewer.load(yolo, resume=True).unsaved == 2
    assert len(review.save()) == 2
    assert len(reviewer.load(yolo).labels) == 12


def test_an_edit_that_the_store_has_no_room_for_is_not_acknowledged(yolo, monkeypatch):
    review, connect = edited(yolo), sqlite3.connect

    def cramped(*args, **kwargs):
        connection = connect(*args, **kwargs)
        connection.execute("PRAGMA max_page_count = 1")
        return connection

    with monkeypatch.context() as patch:
        patch.setattr(sqlite3, "connect", cramped)
        with pytest.raises(InputError, match="disk is full"):
            review.apply([(review.labels.record(3), None)], "A long title " * 9999)
    assert review.unsaved == 3
    review.remove_label(14)
    assert described(reviewer.load(yolo, resume=True).labels) == described(review.labels)


@pytest.mark.parametrize("resume", [False, True])
def test_a_protected_file_holds_back_only_its_own_edits(yolo, root, first_file, monkeypatch, resume):
    review, before = edited(yolo, resume), snapshot(root)
    with monkeypatch.context() as patch:
        deny(patch, first_file)
        assert not review.read_only
        with pytest.raises(InputError, match=r"图 0\.txt\. The other files were saved"):
            review.save()
        with pytest.raises(InputError, match=r"图 0\.txt: Permission denied"):
            review.save()
    changed = {Path(name).stem for name, content in snapshot(root).items() if content != before[name]}
    assert (changed, review.unsaved) == ({"图 1", "图 2"}, 1)
    assert review.save() == [first_file]


def test_a_protected_class_list_holds_back_only_the_files_that_need_it(yolo, first_file, monkeypatch):
    review, before = edited(yolo), (yolo.read_bytes(), first_file.read_bytes())
    review.change_label(1, cls=review.add_class("glove"))
    with monkeypatch.context() as patch:
        deny(patch, yolo)
        for message in (r"data\.yaml is read-only", r"data\.yaml: Permission denied"):
            with pytest.raises(InputError, match=message):
                review.save()
            assert ((yolo.read_bytes(), first_file.read_bytes()), review.unsaved) == (before, 2)
    assert review.save() == [yolo, first_file]
    assert described(load_dataset(review.inputs).labels) == described(review.labels)


def test_a_cache_that_cannot_be_removed_is_named_and_stops_nothing(yolo, root, monkeypatch):
    def refuse(path, missing_ok=False):
        if path.suffix == ".cache":
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
        os.unlink(path)

    (root / "labels" / "val.cache").write_bytes(b"stale")
    review = edited(yolo)
    monkeypatch.setattr(Path, "unlink", refuse)
    with pytest.raises(InputError, match=r"val\.cache cannot be removed"):
        review.save()
    assert (review.unsaved, len(reviewer.load(yolo).labels)) == (0, 12)


def test_a_cancelled_save_keeps_the_edits(yolo):
    def cancel(done, total):
        if done == total - 1:
            raise Cancelled

    review = edited(yolo)
    with pytest.raises(Cancelled):
        review.save(cancel)
    assert review.unsaved == reviewer.load(yolo, resume=True).unsaved == 1


def test_finishing_a_save_leaves_a_file_that_was_changed_meanwhile(yolo, first_file, monkeypatch):
    review = edited(yolo)
    with monkeypatch.context() as patch:
        patch.setattr(saving, "finish", lambda *_: sys.exit())
        with pytest.raises(SystemExit):
            review.save()
    first_file.write_bytes(b"")
    later = reviewer.load(yolo, resume=True)
    assert (first_file.read_bytes(), later.conflicts, later.unsaved) == (b"", [first_file], 1)
    assert "save-finished" in {note.code for note in later.notes}


def test_a_journal_cannot_name_a_file_outside_the_dataset(yolo, root, tmp_path):
    edited(yolo)
    source = reviewer.load(yolo).dataset.origin.key
    record = {"split": "val", "source": source, "original_hash": None, "saved_hash": "x", "saved": []}
    row = json.dumps("../outside.txt"), json.dumps(record)
    with closing(sqlite3.connect(next(root.glob(".reviewer/*.sqlite")))) as connection, connection:
        connection.execute("INSERT INTO journal VALUES (?, ?, NULL, 'text')", row)
        connection.execute("INSERT INTO files VALUES (?, ?)", row)
    assert len(reviewer.load(yolo, resume=True).save()) == 3
    assert not (tmp_path / "outside.txt").exists()


def test_read_only_data_is_reviewed_from_the_users_folder_and_saved_as_a_copy(
    yolo, root, tmp_path, monkeypatch
):
    assert not reviewer.load(yolo).read_only
    entries = set(root.rglob("*"))
    with monkeypatch.context() as patch:
        deny(patch, root)
        edited(yolo)
        review = reviewer.load(yolo, resume=True)
        assert (review.read_only, review.unsaved, set(root.rglob("*"))) == (True, 3, entries)
        review.save_copy(tmp_path / "copy")
    review.save()
    saved = {name: content for name, content in snapshot(root).items() if not name.endswith(".png")}
    assert snapshot(tmp_path / "copy") == saved


def test_a_format_without_a_writer_keeps_its_edits_for_a_copy(data, tmp_path):
    source = shutil.copy(data / "formats" / "label-studio" / "data.json", tmp_path)
    reviewer.load(source, resume=True).remove_label(0)
    review = reviewer.load(source, resume=True)
    assert (review.read_only, review.unsaved, review.changed_on_disk()) == (True, 1, [])
    with pytest.raises(InputError, match="Save a copy"):
        review.save()
    review.save_copy(tmp_path / "copy.json")
    assert len(reviewer.load(tmp_path / "copy.json").labels) == len(review.original_labels) - 1


def test_a_copy_keeps_outlines_unless_it_is_converted(coco, tmp_path):
    review = reviewer.load(coco)
    review.remove_label(0)
    review.save_copy(tmp_path / "copy.json")
    review.save_copy(tmp_path / "converted", "voc")
    review.save()
    assert (tmp_path / "copy.json").read_bytes() == coco.read_bytes()
    assert described(reviewer.load(tmp_path / "converted").labels) == described(review.labels)


def test_a_copy_never_replaces_the_dataset(coco):
    before, review = coco.read_bytes(), reviewer.load(coco)
    review.remove_label(0)
    for write in review.save_copy, review.export_review:
        with pytest.raises(InputError):
            write(coco)
    assert coco.read_bytes() == before


def test_pycocotools_gives_the_score_that_the_review_showed(data, tmp_path):
    labels = shutil.copyfile(data / "coco-val50" / "instances.json", tmp_path / "instances.json")
    predictions = data / "coco-val50" / "predictions" / "yolox-nano.json"
    review = reviewer.load(labels, predictions, resume=True)
    at_first, table = review.scores().coco, review.predictions
    for row in (-table.score).argsort()[:400:20]:
        review.add_label(table.image[row], table.cls[row], table.xywh[row], box_as_mask=True)
    for label_id in range(0, 380, 19):
        x, y, width, height = review.original_labels.xywh[label_id]
        review.change_label(label_id, box=(x + 1 / 3, y, width * 1.7, height * 0.9))
        review.change_label(label_id + 1, cls="person")
        review.change_label(label_id + 2, crowd=True)
        review.remove_label(label_id + 3)
    shown = review.scores().coco
    review.save()

    truth = COCO(labels)
    oracle = COCOeval(truth, truth.loadRes(str(predictions)), "bbox")
    oracle.evaluate()
    oracle.accumulate()
    oracle.summarize()
    later = reviewer.load(labels, predictions)
    assert list(shown) == pytest.approx(oracle.stats.tolist(), abs=1e-9)
    assert list(later.scores().coco) == pytest.approx(oracle.stats.tolist(), abs=1e-12)
    assert later.scores(original=True).coco == at_first != shown


def test_a_failure_among_files_written_at_once_loses_no_edit(yolo, monkeypatch):
    review, write = edited(yolo), Path.write_bytes
    recorder = review._state.recorder
    doomed = next(saving.render(recorder, recorder.unsaved_files()[1:], ()))

    def failing(path, content):
        if content == doomed:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        write(path, content)

    monkeypatch.setattr(journal, "_BATCH", 2)
    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", failing)
        with pytest.raises(InputError, match="No space"):
            review.save()
    later = reviewer.load(yolo, resume=True)
    assert (later.unsaved, later.conflicts) == (review.unsaved, [])
    later.save()
    assert described(reviewer.load(yolo).labels) == described(review.labels)


def test_a_converted_copy_says_what_it_left_out_and_invents_no_background(yolo, first_file, tmp_path):
    first_file.write_text("half a ro")
    notes = reviewer.load(yolo, hide="vest").save_copy(tmp_path / "copy.json", "coco")
    assert {"unreadable", "hidden-classes"} <= {note.code for note in notes}
    assert "图 0.png" not in reviewer.load(tmp_path / "copy.json").images.names


@pytest.mark.parametrize("command", [["check"], ["convert", "-o", "copy.json"]])
def test_commands_that_read_the_files_note_the_unsaved_edits(yolo, command, tmp_path, monkeypatch, capsys):
    edited(yolo)
    monkeypatch.chdir(tmp_path)
    assert main([*command, str(yolo)]) == 0
    assert "not included: 3" in "".join(capsys.readouterr())

"""Other programs, other windows and scripts, at work on the same files."""

import json
import random
import shutil
from contextlib import suppress

import pytest

import reviewer
from reviewer import InputError
from reviewer.review.errors import Outdated, SaveConflict
from tests.review.datasets import described, random_edit, snapshot

THEIRS = b"2 0.5 0.5 0.1 0.1\n"


def backups(root, whose):
    return [path.read_bytes() for path in root.rglob(f".reviewer/backups/*.{whose}")]


@pytest.fixture(params=["window", "restart", "script", "script reloaded"])
def clash(request, yolo, first_file, root):
    """A review that has removed label 1 of a file which another program then changed, and label 4."""
    review = reviewer.load(yolo, resume="script" not in request.param)
    review.apply([(review.labels.record(row), None) for row in (1, 4)], "Remove")
    first_file.write_bytes(THEIRS + first_file.read_bytes())
    if request.param == "restart":
        review = reviewer.load(yolo, resume=True)
        assert review.conflicts == [first_file]
    elif request.param == "script reloaded":
        review.reload()
    before = snapshot(root)
    assert review.changed_on_disk() == [first_file]
    with pytest.raises(SaveConflict, match="图 0"):
        review.save()
    assert (snapshot(root), review.conflicts, review.unsaved) == (before, [first_file], 2)
    return review


def test_keeping_mine_backs_theirs_up(clash, yolo, first_file, root):
    theirs = first_file.read_bytes()
    (backup,) = clash.resolve(first_file, "mine")
    rows = theirs.splitlines(True)
    assert (backup.read_bytes(), first_file.read_bytes()) == (theirs, rows[1] + rows[3])
    clash.save()
    later = reviewer.load(yolo, resume=True)
    assert (later.conflicts, later.unsaved, len(later.labels), later.edit_count) == ([], 0, 13, 2)


def test_taking_theirs_keeps_my_other_edits_and_backs_mine_up(clash, yolo, first_file, root):
    theirs = first_file.read_bytes()
    clash.resolve(str(first_file), "theirs")
    assert (clash.conflicts, clash.unsaved, len(clash.labels)) == ([], 1, 15)
    assert clash.save() == [first_file.with_stem("图 1")]
    rows = theirs.splitlines(True)
    assert (first_file.read_bytes(), backups(root, "mine")) == (theirs, [rows[1] + rows[3]])
    assert described(reviewer.load(yolo, resume=True).labels) == described(clash.labels)


@pytest.mark.parametrize(("keep", "exists"), [("mine", True), ("theirs", False)])
def test_a_deleted_file_is_a_conflict_too(yolo, first_file, keep, exists):
    reviewer.load(yolo, resume=True).remove_label(0)
    first_file.unlink()
    review = reviewer.load(yolo, resume=True)
    review.resolve(review.conflicts, keep)
    assert (first_file.exists(), review.unsaved, len(review.labels)) == (exists, 0, 14 if exists else 12)


def test_a_single_file_that_lost_the_edited_image_is_still_a_conflict(coco):
    reviewer.load(coco, resume=True).remove_label(0)
    content = json.loads(coco.read_text())
    coco.write_text(json.dumps(content | {"images": content["images"][1:]}))
    review = reviewer.load(coco, resume=True)
    assert (review.conflicts, len(review.labels)) == ([coco], 14)
    assert len(reviewer.load(coco).labels) == 12


def test_a_change_to_another_file_shifts_no_edit(yolo, first_file):
    review = reviewer.load(yolo, resume=True)
    review.change_label(7, cls=0)
    edited = [row for row in described(review.labels) if row[0] != "图 0.png"]
    first_file.write_bytes(THEIRS)
    assert review.changed_on_disk() == [first_file]
    with pytest.raises(Outdated, match="Reload"):
        review.remove_label(0)
    review.reload()
    assert (review.conflicts, review.changed_on_disk(), described(review.labels)[1:]) == ([], [], edited)


def test_a_file_replaced_after_its_save_is_simply_read_and_its_original_kept(yolo, first_file, root):
    original = first_file.read_bytes()
    review = reviewer.load(yolo, resume=True)
    review.remove_label(0)
    review.save()
    first_file.write_bytes(THEIRS * 2)
    review = reviewer.load(yolo, resume=True)
    assert (review.conflicts, review.can_undo, len(review.labels)) == ([], False, 14)
    review.remove_label(0)
    review.save()
    assert (first_file.read_bytes(), backups(root, "original")) == (THEIRS, [original])
    assert len(reviewer.load(yolo, resume=True).labels) == 13


def test_rows_are_not_saved_with_the_ids_of_a_class_list_that_has_changed(yolo, first_file):
    review = reviewer.load(yolo, resume=True)
    review.change_label(0, cls=review.add_class("glove"))
    yolo.write_bytes(yolo.read_bytes() + b"  3: boot\n")
    with pytest.raises(Outdated, match=r"data\.yaml"):
        review.save()
    review.reload()
    review.save()
    assert yolo.read_bytes().splitlines()[-2:] == [b"  3: boot", b"  4: glove"]
    assert first_file.read_bytes().startswith(b"4 ")


def test_a_second_window_must_catch_up_before_it_changes_anything(yolo):
    first, second = (reviewer.load(yolo, resume=True) for _ in range(2))
    first.remove_label(0)
    for change in (lambda: second.remove_label(1), lambda: second.set_reviewed(0, True)):
        with pytest.raises(Outdated, match="Another window"):
            change()
    assert (len(second.labels), second.reviewed.any(), first.changed_on_disk()) == (15, False, [])
    assert [path.suffix for path in second.changed_on_disk()] == [".sqlite"]
    second.reload()
    second.remove_label(1)
    with pytest.raises(Outdated):
        first.save()
    assert reviewer.load(yolo, resume=True).unsaved == 2


def test_a_script_reads_the_saved_files_and_keeps_the_windows_unsaved_edits(yolo, first_file):
    window = reviewer.load(yolo, resume=True)
    window.remove_label(0)
    window.add_label(0, 0, (1, 1, 9, 9))
    script = reviewer.load(yolo)
    assert len(script.original_labels) == len(script.labels) == 15
    assert [note.text[-2:] for note in script.notes if note.code == "unsaved-edits"] == ["2."]
    script.change_label(2, cls=0)
    script.add_label(0, 1, (50, 50, 9, 9))
    window.remove_label(1)
    script.save()
    assert [row[:1] for row in first_file.read_text().splitlines()] == ["0", "1", "0", "1"]
    window.reload()
    assert (window.conflicts, window.unsaved) == ([], 3)
    window.save()
    assert [row[:1] for row in first_file.read_text().splitlines()] == ["0", "0", "1"]


def test_a_script_cannot_bury_a_conflict_that_the_window_has_yet_to_resolve(yolo, first_file):
    reviewer.load(yolo, resume=True).remove_label(0)
    first_file.write_bytes(THEIRS)
    script = reviewer.load(yolo)
    script.remove_label(0)
    with pytest.raises(InputError, match="unsaved edits"):
        script.save()
    assert (first_file.read_bytes(), reviewer.load(yolo, resume=True).conflicts) == (THEIRS, [first_file])


def test_two_scripts_that_save_one_file_conflict(coco):
    first, second = reviewer.load(coco), reviewer.load(coco)
    first.remove_label(0)
    second.remove_label(1)
    first.save()
    with pytest.raises(SaveConflict):
        second.save()
    second.resolve(coco, "mine")
    assert described(reviewer.load(coco).labels) == described(second.labels)


def test_a_store_deleted_under_an_open_window_is_written_again(yolo, root):
    review = reviewer.load(yolo, resume=True)
    review.remove_label(0)
    review.save()
    review.remove_label(4)
    review.set_verdict([(0, 0, (1, 1, 9, 9))], "unsure")
    review.set_reviewed(2, True)
    review.undo()
    shutil.rmtree(root / ".reviewer")
    review.redo()
    later = reviewer.load(yolo, resume=True)
    assert (later.edit_count, later.unsaved, later.verdicts) == (2, 1, review.verdicts)
    assert later.reviewed[2]


def test_a_window_edit_that_a_script_overruled_does_not_come_back(yolo, first_file):
    script, window = reviewer.load(yolo), reviewer.load(yolo, resume=True)
    script.remove_label(1)
    window.remove_label(0)
    window.save()
    with pytest.raises(SaveConflict):
        script.save()
    script.resolve(script.conflicts, "mine")
    later = reviewer.load(yolo, resume=True)
    assert (later.unsaved, described(later.labels)) == (0, described(script.labels))


def test_undoing_a_removal_that_a_script_repeated_lasts(yolo):
    window, script = reviewer.load(yolo, resume=True), reviewer.load(yolo)
    window.remove_label(0)
    script.apply([(script.labels.record(row), None) for row in (0, 4)], "Remove")
    script.save()
    window.reload()
    while window.undo():
        window.save()
        later = reviewer.load(yolo, resume=True)
        assert (later.unsaved, described(later.labels)) == (0, described(window.labels))
    assert len(window.labels) == 15


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("dataset", ["yolo", "coco"])
def test_whatever_a_window_and_scripts_do_a_restart_shows_what_the_window_did(request, dataset, seed):
    path, rng = request.getfixturevalue(dataset), random.Random(seed)
    window, script = reviewer.load(path, resume=True), reviewer.load(path)

    def edit(review):
        if rng.random() < 0.6 and len(review.labels):  # the first labels, so that the two often meet
            review.remove_label(review.labels.ids[0])
        else:
            random_edit(review, rng)

    for _ in range(25):
        action = rng.choice(["edit", "edit", "undo", "undo", "redo", "save", "script", "new script"])
        if "script" in action:
            script = reviewer.load(path) if action == "new script" else script
            was_saved = not window.unsaved
            with suppress(InputError):
                edit(script)
                with suppress(SaveConflict):
                    script.save()
                if script.conflicts:
                    script.resolve(script.conflicts, rng.choice(["mine", "theirs"]))
            window.reload()
            assert not (was_saved and window.unsaved)
            if window.conflicts:
                window.resolve(window.conflicts, rng.choice(["mine", "theirs"]))
        else:
            edit(window) if action == "edit" else getattr(window, action)()
        later = reviewer.load(path, resume=True)
        assert (later.unsaved, described(later.labels)) == (window.unsaved, described(window.labels))

"""What holds for every writable format."""

import difflib
import random
from functools import partial
from pathlib import Path

import pytest

import reviewer
from reviewer.formats.loading import load_dataset
from tests.review.datasets import OPTIONS, WRITABLE, described, photos, plain, random_edit, snapshot


@pytest.fixture(params=WRITABLE, ids=lambda build: build.__name__)
def load(request, root):
    return partial(reviewer.load, request.param(root), **OPTIONS.get(request.param, {}))


@pytest.mark.parametrize("resume", [False, True])
def test_opening_and_saving_write_nothing(load, root, resume):
    before, entries = snapshot(root), set(root.rglob("*"))
    with load(resume=resume) as review:
        review.remember_view({"image": "a"})
        assert len(review.labels) == 15
        assert review.save() == []
    assert (snapshot(root), set(root.rglob("*"))) == (before, entries)


def test_a_new_class_on_one_label_changes_one_line(load, root):
    review = load()
    for row in (0, 4, 8):
        before = snapshot(root)
        label = review.labels.record(row)
        review.change_label(label.id, cls=(label.cls + 1) % 3)
        (path,) = review.save()
        name, after = path.relative_to(root).as_posix(), snapshot(root)
        assert [key for key in after if after[key] != before[key]] == [name]
        old, new = before[name].splitlines(True), after[name].splitlines(True)
        assert sum(a != b for a, b in zip(old, new, strict=True)) == 1


def test_one_edit_changes_one_object_and_undoing_it_restores_the_bytes(load, root):
    before, review, rng = snapshot(root), load(), random.Random(0)
    original = described(review.labels)
    for _ in range(12):
        random_edit(review, rng)
        (path,) = review.save()
        saved = described(reread(review))
        assert saved == described(review.labels)
        assert 1 <= len(set(saved) ^ set(original)) <= 2
        old, new = before.get(path.relative_to(root).as_posix(), b""), path.read_bytes()
        matcher = difflib.SequenceMatcher(None, old.splitlines(), new.splitlines(), autojunk=False)
        touched = [(first, last) for tag, first, last, *_ in matcher.get_opcodes() if tag != "equal"]
        assert touched[-1][1] - touched[0][0] <= 30, "no object of these files is longer"
        review.undo()
        review.save()
        assert snapshot(root) == before


@pytest.mark.parametrize("seed", range(2))
def test_any_history_survives_saves_and_restarts_and_unwinds_to_the_same_bytes(load, root, seed):
    before, review, rng = snapshot(root), load(resume=True), random.Random(seed)
    states, position = [described(review.labels)], 0
    on_disk = states[0]
    for _ in range(40):
        action = rng.choice(["edit"] * 4 + ["undo", "undo", "redo", "save", "restart"])
        if action == "edit":
            random_edit(review, rng)
            position += 1
            states[position:] = [described(review.labels)]
        elif action == "undo":
            position -= review.undo() is not None
        elif action == "redo":
            position += review.redo() is not None
        elif action == "save":
            review.save()
            on_disk = states[position]
            assert described(reread(review)) == described(load().labels) == on_disk
        else:
            review = load(resume=True)
        assert described(review.labels) == states[position]
        assert (review.can_undo, review.can_redo) == (position > 0, position < len(states) - 1)
        assert review.unsaved or states[position] == on_disk
        assert not review.conflicts
    while review.undo():
        pass
    review.save()
    assert snapshot(root) == before


def test_a_new_class_is_saved_and_the_originals_stay_recoverable(load, root):
    before, review = snapshot(root), load()
    review.add_label(
        5,
        review.add_class("A&B_手套" if review.dataset.format == "dota" else "A&B 手套"),
        (10, 10, 30, 20),
        box_as_mask=True,
    )
    review.remove_label(0)
    review.save()
    assert described(reread(review)) == described(review.labels)

    later = load()
    assert (later.edit_count, later.unsaved, later.can_undo) == (2, 0, False)
    assert described(later.original_labels) == described(review.original_labels)
    later.restore_originals()
    later.save()
    changed = {name for name, content in snapshot(root).items() if content != before.get(name)}
    assert changed <= {"data.yaml"}, "the class list never shrinks"


def reread(review):
    """The labels that the files hold, without the store's help."""
    return load_dataset(review.inputs).labels


@pytest.mark.parametrize("folder", [".", "images", "images/site 1"])
def test_a_folder_of_photos_can_be_given_its_first_labels(root, folder):
    photos(root / folder)
    review = reviewer.load(root, resume=True)
    for image, name in enumerate(["安全帽", "vest"]):
        review.add_label(image, review.add_class(name), (10, 10, 30, 20))
    review.set_reviewed(0, True)
    review.save()
    later = reviewer.load(root, resume=True)
    assert described(later.labels) == described(reread(later)) == described(review.labels)
    assert (later.edit_count, later.unsaved, later.reviewed[0]) == (2, 0, True)
    later.restore_originals()
    later.save()
    assert {Path(name).name for name in snapshot(root) if not name.endswith(".png")} == {"classes.txt"}


@pytest.mark.parametrize("load", [build for build in WRITABLE if build is not plain], indirect=True)
def test_removing_every_label_can_be_undone_after_a_restart(load, root):
    before, review = snapshot(root), load(resume=True)
    review.apply([(review.labels.record(row), None) for row in range(15)], "Remove")
    review.save()
    later = load(resume=True)
    assert (len(later.labels), later.classes) == (0, review.classes)
    later.undo()
    later.save()
    assert snapshot(root) == before

"""Kill a process that edits, marks, undoes and saves. `REVIEWER_KILL_POINTS=100` gives the long run."""

import os
import random
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

import reviewer
from tests.review import datasets, editor, shaped
from tests.review.datasets import snapshot
from tests.review.shaped import described

POINTS = int(os.environ.get("REVIEWER_KILL_POINTS", "4"))


def without_class_list(files):
    """The list is written before the journal, so neither it nor its temporary file is covered."""
    listed = ("data.yaml", ".reviewer-") if "data.yaml" in files else ()
    return {name: content for name, content in files.items() if not name.startswith(listed)}


def state(review):
    return described(review.labels), editor.marks_of(review)


def kill_during(dataset, action, seconds):
    """Returns how many actions were acknowledged."""
    command = [sys.executable, "-m", "tests.review.editor", str(dataset)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, cwd=Path(__file__).parents[3]) as process:
        for _ in range(action + 1):
            assert process.stdout.readline()
        time.sleep(seconds)
        process.kill()
        return action + len(process.stdout.readlines())


@pytest.mark.parametrize("build", [datasets.yolo_splits, shaped.coco_poses, shaped.yolo_obb])
def test_a_kill_loses_no_acknowledged_edit_and_the_next_start_finishes_the_save(tmp_path, build):
    name = build(tmp_path / "clean").name
    twin = shutil.copytree(tmp_path / "clean", tmp_path / "twin")
    review = reviewer.load(twin / name, split="all", resume=True)
    labels, files, durations = [state(review)], [snapshot(twin)], []
    started = time.perf_counter()
    for _ in editor.act(review):
        durations.append(time.perf_counter() - started)
        labels.append(state(review))
        files.append(snapshot(twin))
        started = time.perf_counter()

    rng, finished = random.Random(0), 0
    for point in range(POINTS):
        root = shutil.copytree(tmp_path / "clean", tmp_path / str(point))
        action = rng.randrange(editor.ACTIONS) if point % 2 else rng.randrange(2, editor.ACTIONS, 3)
        done = kill_during(root / name, action, rng.uniform(0, durations[action]))
        either = files[done : done + 2]
        for file, content in snapshot(root).items():
            assert file.endswith(".tmp") or content in [version.get(file) for version in either]

        later = reviewer.load(root / name, split="all", resume=True)
        assert state(later) in labels[done : done + 2]
        assert without_class_list(snapshot(root)) in map(without_class_list, either)
        assert later.conflicts == []
        finished += any(note.code == "save-finished" for note in later.notes)
        while later.undo():
            pass
        assert state(later) == labels[0]
        while later.redo():
            pass
        later.restore_originals()
        later.save()
        assert without_class_list(snapshot(root)) == without_class_list(files[0])
    print(f"{finished} of {POINTS} kills interrupted a save")

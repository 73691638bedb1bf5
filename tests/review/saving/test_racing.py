"""Scripts that save at one moment, as real processes."""

import multiprocessing
import sys

import pytest

import reviewer
from reviewer.review.errors import SaveConflict
from reviewer.review.saving import save as saving
from tests.review import datasets

ROUNDS = 4


def script(dataset, image, meet, results):
    """Each round, both have checked the files and rendered them before either goes on to write."""
    render = saving.render

    def in_step(*arguments):
        meet.wait(60)
        return render(*arguments)

    saving.render = in_step
    for turn in range(ROUNDS):
        review = reviewer.load(dataset)
        review.add_label(image, 0, (turn, 1, 9, 9), box_as_mask=True)
        try:
            review.save()
            results.put("saved")
        except reviewer.InputError as error:
            results.put(type(error).__name__)
        meet.wait(60)


@pytest.mark.parametrize(
    ("build", "images", "winners"),
    [(datasets.coco, (0, 1), 1), (datasets.yolo, (0, 0), 1), (datasets.yolo, (0, 1), 2)],
)
def test_the_loser_gets_a_conflict_and_leaves_nothing_in_the_way(root, build, images, winners):
    dataset, spawn = build(root), multiprocessing.get_context("spawn")
    meet, results = spawn.Barrier(2), spawn.Queue()
    processes = [spawn.Process(target=script, args=(dataset, image, meet, results)) for image in images]
    for process in processes:
        process.start()
    outcomes = sorted(results.get(timeout=90) for _ in range(2 * ROUNDS))
    for process in processes:
        process.join()
    assert outcomes == ["SaveConflict"] * (2 - winners) * ROUNDS + ["saved"] * winners * ROUNDS
    later = reviewer.load(dataset)
    later.remove_label(0)
    later.save()
    window = reviewer.load(dataset, resume=True)
    assert (len(window.labels), window.unsaved, window.conflicts) == (14 + winners * ROUNDS, 0, [])
    assert len(window.original_labels) == 15


def test_a_file_that_another_script_has_promised_is_a_conflict(coco, monkeypatch):
    first, second = reviewer.load(coco), reviewer.load(coco)
    first.remove_label(0)
    second.remove_label(1)
    with monkeypatch.context() as pause:
        pause.setattr(saving, "finish", lambda *_: sys.exit())
        with pytest.raises(SystemExit):
            first.save()
    with pytest.raises(SaveConflict):
        second.save()
    assert reviewer.load(coco).labels.ids.tolist() == list(range(1, 15))


def test_a_script_overtaken_by_another_program_leaves_nothing_in_the_way(yolo, first_file, monkeypatch):
    review, finish = reviewer.load(yolo), saving.finish
    review.remove_label(0)
    with monkeypatch.context() as race:
        race.setattr(
            saving, "finish", lambda *args: (first_file.write_text("0 .5 .5 .1 .1\n"), finish(*args))
        )
        with pytest.raises(reviewer.InputError, match="during the save"):
            review.save()
    later = reviewer.load(yolo)
    later.remove_label(0)
    assert (later.save(), review.unsaved) == ([first_file], 1)

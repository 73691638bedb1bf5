"""A seeded editing session for `test_killing.py`. It prints a line as each action is acknowledged."""

import random
import sys
from dataclasses import replace

import reviewer
from tests.review.shaped import random_edit

ACTIONS = 36


def act(review):
    """Yields after each action."""
    rng = random.Random(4)
    for turn in range(ACTIONS):
        if turn % 3 == 2:
            review.save()
        elif turn == 13:
            review.add_class("late")
        elif turn % 6 == 0:
            labels = [review.labels.record(row) for row in range(0, len(review.labels), 2)]
            review.apply([(r, replace(r, cls=(r.cls + 1) % len(review.classes))) for r in labels], "Many")
        elif turn in (7, 10, 16, 25, 34):
            review.undo()
        elif turn == 28:
            review.redo()
        elif turn % 6 == 3:
            with review.step("Marks"):
                for _ in range(6):
                    random_mark(review, rng)
                if turn % 12 == 3:
                    random_edit(review, rng)
        else:
            random_edit(review, rng)
        yield


def random_mark(review, rng):
    """Give or take back a verdict, a tag, a dismissal or a reviewed mark."""
    label, value = review.labels.record(rng.randrange(len(review.labels))), rng.random() < 0.8
    target, tag = (label.image, label.cls, label.box), rng.choice(["night", "遮挡"])
    rng.choice(
        [
            lambda: review.set_verdict([target], rng.choice(["model wrong", "unsure", None]), tag),
            lambda: review.tag_errors([target], tag, value),
            lambda: review.tag_images(rng.sample(range(len(review.images)), 2), tag, value),
            lambda: review.dismiss(label.image, "loose", label.box, value),
            lambda: review.set_reviewed(label.image, value),
        ]
    )()


def marks_of(review):
    """Every mark, whatever order they were made in."""
    return {(mark.kind, mark.record) for mark in review._state.recorder.history.marks}


if __name__ == "__main__":
    opened = reviewer.load(sys.argv[1], split="all", resume=True)
    print(flush=True)
    for _ in act(opened):
        print(flush=True)

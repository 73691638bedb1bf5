"""A seeded editing session for `test_killing.py`. It prints a line as each action is acknowledged."""

import random
import sys
from dataclasses import replace

import reviewer
from tests.review.shaped import random_edit

ACTIONS = 30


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
        elif turn % 9 == 7:
            review.undo()
        else:
            random_edit(review, rng)
        yield


if __name__ == "__main__":
    opened = reviewer.load(sys.argv[1], resume=True)
    print(flush=True)
    for _ in act(opened):
        print(flush=True)

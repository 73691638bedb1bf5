import numpy as np
import pytest

from reviewer.analysis.copies.disagreement import disagreement
from reviewer.core.tables import Images, Labels

MIRROR = np.array([[-1.0, 0, 1], [0, 1, 0], [0, 0, 1]])
TURN = np.array([[0.0, 1, 0], [-1, 0, 1], [0, 0, 1]])
LEFT_HALF = np.diag([2.0, 1, 1])


def labels(*rows, size=(200, 100), classes=("cat", "dog")):
    images = Images.build(["a"], size=size)
    return Labels.build(images, classes, [0] * len(rows), [row[0] for row in rows], [row[1:] for row in rows])


@pytest.mark.parametrize(
    ("fit", "other"),
    [
        (MIRROR, labels((0, 150, 20, 40, 30))),
        (TURN, labels((0, 20, 150, 30, 40), size=(100, 200))),
        (LEFT_HALF, labels((1, 20, 20, 80, 30), classes=("dog", "cat"))),
    ],
)
def test_labels_that_moved_with_the_photo_agree(fit, other):
    one = labels((0, 10, 20, 40, 30))
    assert disagreement(one, other, fit, still=True).total == 0
    assert disagreement(one, other, np.eye(3), still=True).total > 0


def test_each_kind_of_difference_is_told():
    one = labels((0, 0, 0, 20, 20), (0, 50, 0, 20, 20), (0, 100, 0, 20, 20))
    other = labels((1, 150, 50, 20, 20), (1, 50, 0, 20, 20), (0, 108, 0, 20, 20))
    found = disagreement(one, other, np.eye(3), still=True)
    assert found == ([0], [0], [(1, 1)], [(2, 2)])
    assert found.text == "only in the first: 1, only in the second: 1, another class: 1, another box: 1"


def test_a_label_that_was_cropped_away_is_not_missed():
    one = labels((0, 10, 20, 40, 30), (0, 150, 20, 40, 30))
    assert disagreement(one, labels(), LEFT_HALF, still=True).only_a == [0]


def test_between_frames_an_object_may_move_but_not_vanish():
    one, other = labels((0, 0, 0, 20, 20), (1, 50, 0, 20, 20)), labels((0, 150, 50, 20, 20))
    assert disagreement(one, other, np.eye(3), still=False) == ([1], [], [], [])

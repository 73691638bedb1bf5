import numpy as np

from reviewer.analysis.copies.pairs import Pairs
from reviewer.analysis.similarity.picks import Picks
from reviewer.analysis.similarity.priority import Priority, Resemblance
from reviewer.analysis.similarity.search import CropIndex
from reviewer.core.tables import Images, Labels, Predictions

CLASSES = "common", "rare"


def priority(*boxes, counts=(100, 100), resemblance=None):
    """Each box is (image, class, score), in six photos."""
    image, cls, score = zip(*boxes, strict=True)
    images = Images.build(list("abcdef"), size=100)
    table = Predictions.build(images, CLASSES, image, cls, [[5, 5, 20, 20]] * len(boxes), score)
    return Priority(table, 0.25, np.array(counts), resemblance)


def ranked(priority, *pairs, usable=(True,) * 6):
    """Each pair is (a, b, whether they are copies). Photo 6 is the dataset's."""
    a, b, copy = np.array(pairs, int).reshape(-1, 3).T
    blank = Labels.build(priority.predictions.images, CLASSES, [], [], [])
    return Picks.ranked(priority, blank, np.array(usable), Pairs(a, b, a, b, copy > 0, a, a, a), 1)


def test_uncertain_photos_come_before_sure_and_empty_ones():
    picks = ranked(priority((0, 0, 0.95), (1, 0, 0.15), (2, 0, 0.5), (3, 0, 0.5), (3, 1, 0.4), (4, 0, 0.02)))
    assert [one.name for one in picks] == list("dcbaef")
    assert [one.why for one in picks][::3] == [
        "Uncertain boxes: 2, such as common at 0.50.",
        "The model is sure of all that it sees.",
    ]
    assert picks[4].why == "The model sees nothing."


def test_a_class_is_rare_by_the_labels_or_else_by_the_predictions():
    boxes = *[(0, 0, 0.9)] * 9, (1, 1, 0.9)
    assert ranked(priority(*boxes, counts=(100, 3)))[0].why == "Shows rare, a rare class (labels: 3)."
    assert ranked(priority(*boxes, counts=(3, 100)))[0].name == "a"
    assert "found in these photos: 1" in ranked(priority(*boxes, counts=(0, 0)))[0].why


def test_a_faint_box_like_a_marked_error_comes_first_and_names_it():
    codes = np.random.default_rng(0).integers(-127, 127, (4, 256), np.int8)
    alike = Resemblance(np.arange(3), CropIndex(codes[:3]), codes[[3, 2]], ["other.jpg", "missed.jpg"])
    picks = ranked(priority((0, 0, 0.5), (1, 0, 0.9), (2, 0, 0.02), resemblance=alike))
    assert (picks[0].name, picks[0].as_dict()["signs"]) == ("c", ["like_errors"])
    assert "missed.jpg" in picks[0].why


def test_copies_are_skipped_and_frames_of_one_scene_rank_lower():
    scores = priority((0, 0, 0.4), (1, 0, 0.5), (2, 0, 0.5), (3, 0, 0.45), (4, 0, 0.2))
    picks = ranked(scores, (0, 1, 1), (2, 6, 1), (1, 3, 0), usable=[True] * 5 + [False])
    assert [one.name for one in picks] == list("bed")
    assert picks[2].reasons[-1].kind == "same_scene"
    assert [note.text[-2:] for note in picks.notes] == ["1.", "1."]


def test_the_pre_labels_are_the_confident_boxes_of_the_chosen_photos():
    labels = ranked(priority((0, 0, 0.9), (2, 1, 0.5), (2, 0, 0.2))).take(slice(1)).labels()
    assert (labels.image.tolist(), labels.cls.tolist()) == ([2], [1])

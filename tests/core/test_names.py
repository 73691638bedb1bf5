from reviewer.core.names import natural
from reviewer.core.tables import Images


def test_numbers_sort_by_value_and_case_is_ignored():
    names = [
        "1.jpg",
        "a.jpg",
        "A2.jpg",
        "a003.jpg",
        "a10_2.jpg",
        "a10_11.jpg",
        "b" + "9" * 5000,
        "图2",
        "图10",
    ]
    assert sorted(set(names), key=natural) == names


def test_roboflow_hashes_are_not_shown_but_names_stay_apart_and_can_be_searched():
    names = [f"{stem}_jpg.rf.{digit * 32}.jpg" for stem, digit in (("v10", "a"), ("v2", "b"), ("v2", "c"))]
    images = Images.build([*names, "my.rf.x.png"])
    assert images.titles == ["v10.jpg", "v2.bbbbbb.jpg", "v2.cccccc.jpg", "my.rf.x.png"]
    assert images.ranks.tolist() == [3, 1, 2, 0]
    assert images.named(" V10.jpg").tolist() == images.named("a" * 20).tolist() == [True, False, False, False]

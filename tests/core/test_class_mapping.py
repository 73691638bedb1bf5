import pytest

from reviewer.core.class_mapping import Regrouping, match_names


@pytest.mark.parametrize(
    ("names", "classes", "matched"),
    [
        (["Airplane", "TV", "kite"], ["aeroplane", "tv monitor"], ["aeroplane", "tv monitor", None]),
        (["sofa"], ["couch"], ["couch"]),
        (["couch", "Sofa"], ["sofa", "couch"], ["couch", "sofa"]),
        (["couch"], ["sofa", "Couch"], ["Couch"]),
        (["couch", "Sofa"], ["sofa"], [None, "sofa"]),
    ],
)
def test_synonyms_match_unless_either_side_keeps_them_apart(names, classes, matched):
    assert match_names(names, classes) == matched


def test_a_class_that_is_merged_into_a_hidden_one_is_hidden():
    index, classes = Regrouping(["a", "b", "c"], {"a": "b", "b": ""}).join(["a", "b", "c", "d"], ["c"])
    assert (index.tolist(), classes) == ([-1, -1, 0, 1], ("c", "d"))


def test_only_a_class_that_the_labels_lack_is_hidden_by_another_spelling():
    regrouping = Regrouping(["Car", "car"], {"Car": "", "Hot_Dog": ""})
    assert list(map(regrouping.counts_as, ["Car", "car", "hot dog"])) == ["", "car", ""]

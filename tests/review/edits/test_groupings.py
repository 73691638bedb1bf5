"""Hiding and merging classes, and other ways of opening the same labels, never lose work in silence."""

import pytest

import reviewer
from reviewer import InputError
from tests.review import datasets
from tests.review.datasets import OPTIONS, WRITABLE, described, snapshot

BOX = (1, 2, 30, 40)


def elsewhere(review):
    return " ".join(note.text for note in review.notes if note.code == "work-elsewhere")


def test_edits_and_rulings_are_the_same_whatever_is_hidden(yolo):
    review = reviewer.load(yolo, resume=True)
    review.remove_label(0)
    review.set_verdict([(0, "helmet", BOX), (0, "vest", BOX)], "unsure")
    review.set_reviewed(2)

    hiding = reviewer.load(yolo, resume=True, hide="vest")
    assert (hiding.unsaved, len(hiding.verdicts), hiding.reviewed[2]) == (1, 1, True)
    assert "1 (vest)" in elsewhere(hiding)
    hiding.remove_label(hiding.labels.ids[-1])
    hiding.set_reviewed(3)

    again = reviewer.load(yolo, resume=True)
    assert (again.unsaved, len(again.verdicts), again.reviewed.sum(), elsewhere(again)) == (2, 2, 2, "")
    assert [again.undo().title, again.undo().title] == ["Mark the image reviewed", "Remove a label"]
    assert described(again.labels) == described(review.labels)


@pytest.mark.parametrize("build", WRITABLE)
@pytest.mark.parametrize("grouping", [{"hide": "helmet"}, {"merge": {"helmet": "vest"}}])
def test_the_originals_outlast_saves_under_several_groupings(build, grouping, root):
    dataset, options = build(root), OPTIONS.get(build, {})
    before, review = snapshot(root), reviewer.load(dataset, resume=True, **options)
    first = described(review.labels)
    review.change_label(review.labels.ids[review.labels.cls == review.class_index("helmet")][0], box=BOX)
    review.save()
    grouped = reviewer.load(dataset, resume=True, **options, **grouping)
    grouped.remove_label(grouped.labels.ids[0])
    grouped.save()

    again = reviewer.load(dataset, resume=True, **options)
    assert described(again.original_labels) == first
    assert [again.undo().title, again.undo().title] == ["Remove a label", "Change a label"]
    again.redo()
    again.redo()
    grouped.reload()
    grouped.restore_originals()
    grouped.save()
    assert snapshot(root) == before


def test_undo_reaches_a_hidden_label_and_says_that_nothing_shown_has_changed(yolo):
    review = reviewer.load(yolo, resume=True)
    review.remove_label(review.labels.ids[review.labels.cls == review.class_index("vest")][0])
    hiding = reviewer.load(yolo, resume=True, hide="vest")
    assert (hiding.changes(), hiding.edit_count) == ([], 1)
    assert (hiding.undo().changes, hiding.unsaved) == ((), 0)
    with pytest.raises(InputError, match="hidden"):
        hiding.add_class("vest")


def test_a_verdict_follows_its_label_into_a_merge_and_out_of_it(yolo):
    merged = reviewer.load(yolo, resume=True, merge={"vest": "gear", "helmet": "gear"})
    label = merged.labels.record(0)
    merged.set_verdict([(label.image, "gear", label.box)], "unsure")
    plain = reviewer.load(yolo, resume=True)
    assert plain.verdict_for(label.image, plain.labels.cls[0], label.box).verdict == "unsure"
    plain.set_verdict([(label.image, plain.labels.cls[0], label.box)], "label wrong")
    merged.reload()
    assert [(merged.classes[v.cls], v.verdict) for v in merged.verdicts] == [("gear", "label wrong")]


@pytest.mark.parametrize("build", WRITABLE)
@pytest.mark.parametrize(
    "grouping",
    [{"hide": "helmet"}, {"merge": {"vest": "helmet"}}, {"merge": {"vest": "gear", "helmet": "gear"}}],
)
def test_a_moved_box_is_saved_as_if_nothing_were_merged_or_hidden(build, grouping, tmp_path):
    for name, options in (("plain", {}), ("grouped", grouping)):
        review = reviewer.load(build(tmp_path / name), **OPTIONS.get(build, {}), **options)
        rightmost = [
            max(range(rows.start, rows.stop), key=lambda row: review.labels.xywh[row, 0])
            for rows in map(review.labels.in_image, (1, 2))
        ]
        second = review.labels.ids[rightmost[1]]
        review.change_label(review.labels.ids[rightmost[0]], box=BOX)
        review.remove_label(second)
        review.save()
    assert snapshot(tmp_path / "plain") == snapshot(tmp_path / "grouped")


@pytest.mark.parametrize("build", WRITABLE)
def test_a_class_shown_under_another_name_is_saved_under_its_own(build, root):
    dataset, options = build(root), OPTIONS.get(build, {})
    review = reviewer.load(dataset, merge={"安全帽": "hard hat"}, **options)
    review.add_label(0, "hard hat", BOX, box_as_mask=True)
    review.save()
    labels = reviewer.load(dataset, **options).labels
    assert sorted(labels.classes) == sorted(datasets.CLASSES)
    assert (labels.cls == labels.classes.index("安全帽")).sum() == 6


def test_a_name_for_several_classes_is_not_saved_as_the_first_of_them(yolo):
    review = reviewer.load(yolo, merge={"vest": "gear", "helmet": "gear"})
    with pytest.raises(InputError, match="helmet, vest"):
        review.add_label(0, "gear", BOX)


def test_a_renamed_label_file_points_to_its_review(coco):
    review = reviewer.load(coco, resume=True)
    review.remove_label(0)
    review.set_reviewed(0)
    renamed = coco.rename(coco.with_name("final.json"))
    text = elsewhere(reviewer.load(renamed, resume=True))
    assert "labels.json" in text
    assert "unsaved edits: 1, verdicts and marks: 1" in text
    review = reviewer.load(renamed.rename(coco), resume=True)
    assert (review.unsaved, elsewhere(review)) == (1, "")
    renamed.write_bytes(coco.read_bytes())
    assert not elsewhere(reviewer.load(renamed))


def test_a_list_file_shows_the_edits_made_in_its_folder(yolo, root):
    reviewer.load(yolo, resume=True).remove_label(0)
    for name, image, unsaved in (("with.txt", 0, 1), ("without.txt", 1, 0)):
        (root / name).write_text(f"./images/val/图 {image}.png\n", encoding="utf-8")
        review = reviewer.load(root / name, resume=True)
        assert (review.unsaved, elsewhere(review)) == (unsaved, "")


def test_a_review_outlasts_the_last_label_of_a_merged_class(root):
    dataset = datasets.voc(root)
    first = root / "Annotations" / "图 0.xml"
    first.write_bytes(first.read_bytes().replace(b"helmet", b"helmt"))
    review = reviewer.load(dataset, resume=True, merge={"helmt": "helmet"})
    review.remove_label(0)
    review.save()
    review.remove_label(4)
    again = reviewer.load(dataset, resume=True, merge={"helmt": "helmet"})
    assert (again.edit_count, again.unsaved, elsewhere(again)) == (2, 1, "")

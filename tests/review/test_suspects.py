"""The queue of suspects follows a review's decisions."""

import json
from dataclasses import replace
from operator import attrgetter

import numpy as np
import pytest

import reviewer
from reviewer.analysis.suspects import Kind, refresh
from reviewer.cli import main
from reviewer.core.tables import Predictions
from reviewer.review.suspects import Search, Searcher, dismissed, suspect_queue, undecided
from tests.analysis.suspects.test_suspects import shelves
from tests.benchmarks.suspect_scenes import thinned


def written(folder, labels, predictions):
    def rows(table, **columns):
        columns |= {"image_id": table.image, "category_id": table.cls, "bbox": table.xywh}
        return [{key: column[row].tolist() for key, column in columns.items()} for row in range(len(table))]

    dataset = {
        "images": [{"id": i, "file_name": f"{i}.jpg", "width": 600, "height": 600} for i in range(80)],
        "categories": [{"id": i, "name": name} for i, name in enumerate(labels.classes)],
        "annotations": rows(labels, id=labels.ids + 1),
    }
    (folder / "set").mkdir()
    (folder / "set" / "labels.json").write_text(json.dumps(dataset))
    (folder / "run.json").write_text(json.dumps(rows(predictions, score=predictions.score)))
    return folder / "set" / "labels.json", folder / "run.json"


@pytest.fixture
def files(tmp_path):
    """Two in five cats and dogs have no label."""
    labels, predictions = shelves()
    return written(tmp_path, thinned(labels, predictions, 0.4 * (labels.cls < 2), 0)[0], predictions)


def accept(review, found):
    review.apply([change for one in found for change in one.changes], "Fix", from_model=True)


def keep(review, found):
    for row in range(len(found)):
        review.dismiss(*found.target(row)[:3])


def test_decisions_reorder_the_queue_with_no_new_search_and_count_after_reopening(files):
    with reviewer.load(*files, resume=True) as review:
        search = Search.of(review)
        found = search.run()
        first = undecided(found, review)
        assert set(first.cls[:20]) == {0, 1}
        keep(review, first.take(first.cls == 0).take(slice(8)))
        accept(review, first.take(first.cls == 1).take(slice(8)))
        left = undecided(found, review)
        assert Search.of(review) == search
        assert set(left.cls[:20]) == {1}
        assert len(left) >= len(first) - 16
        assert (np.diff(left.score) <= 0).all()
        assert [each.name for each in left.unlabelled] == ["dog"]
    with reviewer.load(*files, resume=True) as review:
        assert [one.as_dict() for one in suspect_queue(review)] == [one.as_dict() for one in left]


def test_mending_the_surest_omissions_hides_none_of_the_rest(files):
    review = reviewer.load(*files)
    first = suspect_queue(review)
    likely = int(np.sum(first.score > 0.5))
    accept(review, first.take(slice(likely - 5)))
    left = suspect_queue(review, learn=False)
    assert left.score.tolist() == first.score[likely - 5 :].tolist()
    assert not left.unlabelled
    review.undo()
    assert len(suspect_queue(review)) == len(first)


def test_edits_by_hand_are_judged_but_removing_a_repeat_is_a_fix(files):
    review = reviewer.load(*files)
    label = review.labels.record(np.flatnonzero(review.labels.cls == 2)[0])
    search = Search.of(review)
    twin = review.add_label(label.image, label.cls, label.box)
    assert Search.of(review) != search
    assert Kind.REPEATED in suspect_queue(review).kind
    review.remove_label(label.id)
    assert Kind.REPEATED in Search.of(review).run().kind
    assert Kind.REPEATED not in suspect_queue(review).kind
    review.remove_label(twin)
    assert any(one.cls == 2 and one.image == label.image for one in (s.after for s in suspect_queue(review)))


def test_labels_that_were_started_from_a_model_are_judged(tmp_path):
    labels, predictions = shelves()
    review = reviewer.load(*written(tmp_path, labels.take(slice(40)), predictions))
    accept(review, suspect_queue(review).take(slice(200)))
    assert len(Search.of(review).run().labels) == 240


def test_a_dismissal_from_another_run_s_box_counts(files):
    review = reviewer.load(*files)
    found = Search.of(review).run()
    keep(review, found.take(slice(1)))
    review.dismiss(found[1].image, "missing", np.add(found[1].box, 4))
    review.dismiss(found[2].image, "missing", np.add(found[2].box, (45, 0, 0, 0)))
    review.dismiss(found[3].image, "spurious", found[3].box)
    assert np.flatnonzero(dismissed(found, review)).tolist() == [0, 1]


def test_the_command_and_the_report_name_the_unlabelled_classes(files, capsys, tmp_path):
    given = [str(files[0]), "-p", str(files[1])]
    main(["suspects", *given])
    assert "WARNING: Many objects seem to have no label: " in capsys.readouterr().out
    main(["suspects", *given, "--json"])
    out, err = capsys.readouterr()
    assert 0.3 < json.loads(out)[0]["unlabelled_share"] < 0.5
    assert "dog (about " in err
    for path in (tmp_path / f"r.{suffix}" for suffix in ("html", "md", "json")):
        main(["report", *given, "-o", str(path)])
        assert "Many objects seem to have no label: " in path.read_text("utf-8")


def test_a_searcher_looks_again_at_edited_images_only_until_a_setting_changes(files, monkeypatch):
    monkeypatch.setattr(refresh, "SAMPLE", 40)
    review, searcher = reviewer.load(*files), Searcher()
    first = searcher.run(Search.of(review))
    label = review.labels.record(np.flatnonzero(review.labels.cls == 2)[0])
    review.remove_label(label.id)
    found = searcher.run(Search.of(review))
    restored = [one for one in found if one.image == label.image and one.class_name == "安全帽"]
    assert restored[0].box == pytest.approx(label.box, abs=8)
    assert (
        found.score[found.image != label.image].tolist() == first.score[first.image != label.image].tolist()
    )
    blind = replace(Search.of(review), class_blind=True)
    assert searcher.run(blind).score.tolist() == blind.run().score.tolist()


@pytest.mark.parametrize("last", [0, -1])
def test_fixing_one_suspect_on_an_object_leaves_its_others_in_the_queue(tmp_path, last):
    """One object has three labels, and another has two of the wrong class."""
    labels, predictions = shelves()
    thrice, twice = labels.record(0), replace(labels.record(4), cls=0)
    put = [twice, replace(twice, id=1000), replace(thrice, id=1001), replace(thrice, id=1002)]
    review = reviewer.load(*written(tmp_path, labels.changed(put=put), predictions))
    for left in range(4, 0, -1):
        queue = suspect_queue(review, learn=False)
        assert len(queue) == left
        accept(review, [queue[last]])
    assert review.labels.cls[review.labels.image == 0].tolist() == labels.cls[:4].tolist()


def test_the_last_label_of_an_object_is_no_repeat(tmp_path):
    labels, predictions = shelves()
    twins = [replace(labels.record(0), id=1000 + at) for at in range(2)]
    review = reviewer.load(*written(tmp_path, labels.changed(put=twins), predictions))
    found = Search.of(review).run()
    accept(review, [undecided(found, review)[0]])
    review.remove_label(0)
    assert not len(undecided(found, review))


def test_a_second_fix_is_not_offered_for_a_label_that_was_fixed_since(tmp_path):
    """An unlabelled cat overlaps a dog, so the second fix would call the dog a cat."""
    labels, predictions = shelves()
    dog = replace(labels.record(0), cls=1, box=(45, 50, 100, 100))
    labels = thinned(labels, predictions, 0.4 * (labels.cls < 2), 0)[0].changed(put=[dog])
    columns = zip(
        attrgetter("image", "cls", "xywh", "score")(predictions), (0, 1, dog.box, 0.99), strict=True
    )
    predictions = Predictions.build(labels.images, labels.classes, *([*old, new] for old, new in columns))
    review = reviewer.load(*written(tmp_path, labels, predictions))
    (one,) = (each for each in suspect_queue(review) if each.alternatives)
    label = one.alternatives[0].before
    review.apply([(label, replace(label, box=(46, 50, 100, 100)))], "Fix", from_model=True)
    assert [each.alternatives for each in suspect_queue(review) if each.changes == one.changes] == [()]

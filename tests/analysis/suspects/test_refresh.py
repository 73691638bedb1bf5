"""After a few edits to a large dataset, only the edited images get new suspects."""

from dataclasses import replace

import numpy as np
import pytest

from reviewer.analysis.suspects import Kind, refresh, suspects
from reviewer.core.runs import Run
from tests.analysis.planted_shapes import OUTLINES, SHAPES, tables
from tests.analysis.suspects.test_suspects import shelves, with_mistakes


@pytest.fixture(autouse=True)
def small_sample(monkeypatch):
    monkeypatch.setattr(refresh, "SAMPLE", 60)


def fixes(found):
    """The stronger ones, with their other fixes, in no order."""
    likely = found.take(found.score > 0.3)
    return {(one.kind, *(each.changes[0] for each in (one, *one.alternatives))) for one in likely}


def test_it_finds_the_fixes_of_a_whole_search_and_leaves_other_images_alone():
    labels, predictions = shelves()
    old, runs = (
        with_mistakes(labels),
        [Run("a", predictions), Run("b", predictions, covered=np.arange(80) > 9)],
    )
    moved, twin, other = (old.record(old.starts[image]) for image in (40, 50, 60))
    put = [
        replace(moved, box=(moved.box[0] + 35, *moved.box[1:])),
        replace(twin, id=int(old.ids.max()) + 1),
        replace(other, cls=(other.cls + 1) % 3),
    ]
    new, sizes = old.changed([int(old.ids[0])], put), []
    found = suspects(old, runs)
    fresh = refresh.refreshed(
        found, new, runs, lambda part, runs: sizes.append(len(part)) or suspects(part, runs)
    )
    assert sizes[0] < len(new) / 2
    assert fixes(fresh) == fixes(suspects(new, runs))
    assert {kind for kind, *_ in fixes(fresh) - fixes(found)} == set(Kind) - {Kind.SPURIOUS}
    assert (np.diff(fresh.score) <= 0).all()
    assert fresh.standing(new).all()
    before, after = (each.take(~np.isin(each.image, [0, 40, 50, 60])) for each in (found, fresh))
    assert [one.as_dict() for one in before] == [one.as_dict() for one in after] != []


@pytest.mark.parametrize("shape", SHAPES)
def test_the_fixes_keep_their_shapes(shape):
    rng = np.random.default_rng(0)
    objects = [(image, 0, OUTLINES[shape] + (100 + 200 * at, 100)) for image, at in np.ndindex(60, 4)]
    seen = [(*one[:2], one[2] + rng.normal(0, 0.3, 2), rng.uniform(0.8, 0.95)) for one in objects]
    labels, predictions = tables(shape, objects[1:], seen, 60)
    runs, new = [Run("a", predictions)], labels.changed([101])
    fresh = refresh.refreshed(suspects(labels, runs), new, runs, suspects)
    assert len(fresh) == 2
    assert fixes(fresh) == fixes(suspects(new, runs))
    assert fresh.standing(new.changed(put=[labels.record(101)])).tolist() == (fresh.image == 0).tolist()


def test_many_edits_and_small_datasets_need_a_whole_search():
    labels, predictions = shelves()
    runs, few = [Run("a", predictions)], labels.take(slice(100))
    assert refresh.refreshed(suspects(labels, runs), labels.changed(range(0, 160, 4)), runs, suspects) is None
    assert refresh.refreshed(suspects(few, runs), few.changed([0]), runs, suspects) is None

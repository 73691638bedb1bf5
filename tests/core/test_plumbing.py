import os

import numpy as np
import pytest

from reviewer.core import cache
from reviewer.core.class_mapping import join_by_name
from reviewer.core.files import replacing, write_whole
from reviewer.core.parallel import in_parallel
from reviewer.core.tables import Images, Label, Labels


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    def fail():
        with replacing(tmp_path / "a") as temporary:
            temporary.write_text("half")
            raise OSError("disk full")

    write_whole(tmp_path / "a", b"old")
    with pytest.raises(OSError, match="disk full"):
        fail()
    assert [(path.name, path.read_bytes()) for path in tmp_path.iterdir()] == [("a", b"old")]


def test_the_cache_drops_what_was_used_longest_ago(monkeypatch):
    monkeypatch.setattr(cache, "MAX_BYTES", 45)
    entries = [cache.entry("test", index) for index in range(3)]
    for index, entry in enumerate(entries):
        cache.load(entries[0], bytes)
        cache.store(entry, bytes(10))
        os.utime(entry, (index, index))
    assert [entry.exists() for entry in entries] == [True, False, True]


def test_the_cache_gives_arrays_back_and_takes_a_cut_entry_for_a_miss():
    entry, kind = cache.entry("test"), list[np.ndarray]
    arrays = [np.ones(3, bool), np.zeros((0, 4)), np.arange(6.0).reshape(2, 3).T, np.broadcast_to(7, (2, 2))]
    cache.store(entry, arrays)
    assert list(map(repr, cache.load(entry, kind))) == list(map(repr, arrays))
    content = entry.read_bytes()
    for length in range(len(content)):
        entry.write_bytes(content[:length])
        assert cache.load(entry, kind) is None


def test_parallel_work_keeps_its_order_and_its_errors():
    assert in_parallel(abs, range(0, -50, -1)) == list(range(50))
    with pytest.raises(ZeroDivisionError):
        in_parallel(lambda n: 1 / n, range(-9, 9))


def test_names_join_exactly_first_then_by_spelling():
    indices, classes = join_by_name(["hard hat", "vest", "Vest", "狗"], ["Vest", "vest", "Hard_hat"])
    assert (indices.tolist(), classes[3:]) == ([2, 1, 0, 3], ("狗",))


def test_a_restored_label_returns_to_its_place_and_columns_are_read_only():
    labels = Labels.build(Images.build(["a", "b"]), ["x"], [1, 0, 0], [0, 0, 0], np.arange(12))
    edited = labels.changed([0], [Label(7, 0, 0, (1, 1, 2, 2), 4)])
    assert edited.rows([0, 1, 2, 7, 99, -1]).tolist() == [-1, 0, 2, 1, -1, -1]
    assert edited.changed([7], [labels.record(0)]).xywh.tolist() == labels.xywh.tolist()
    with pytest.raises(ValueError, match="read-only"):
        labels.xywh[0, 0] = 1


def test_repeats_are_the_later_of_equal_rows_across_blocks():
    rng = np.random.default_rng(0)
    rows = rng.integers(0, (300, 2, 3, 3, 2, 2), (20_000, 6))
    labels = Labels.build(
        Images.build([str(i) for i in range(300)]), "ab", rows[:, 0], rows[:, 1], rows[:, 2:]
    )
    keys = list(map(tuple, np.column_stack([labels.image, labels.cls, labels.xywh]).tolist()))
    first = {key: row for row, key in reversed(list(enumerate(keys)))}
    assert labels.repeats().tolist() == [row for row, key in enumerate(keys) if first[key] != row]

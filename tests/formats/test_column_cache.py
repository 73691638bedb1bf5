import json
import os
import time

import pytest

from reviewer.formats.labels import assemble as assembly
from reviewer.formats.loading import load_dataset, load_run, load_split
from reviewer.formats.options.inputs import Inputs
from reviewer.formats.options.remembered import remember
from reviewer.formats.predictions import assemble as joining
from reviewer.gui.platform.parse_process import fill_cache
from tests.formats import samples as s
from tests.formats.samples import load, notes, rows


def warmed(tmp_path, sample=s.yolo):
    s.write(tmp_path, {"runs/p.json": s.results()})
    inputs = Inputs.of(s.write(tmp_path / "set", sample()), predictions=tmp_path / "runs/p.json")
    time.sleep(0.04)  # Files that have only just changed are not cached.
    fill_cache(inputs, "en", True)
    return inputs


@pytest.mark.parametrize("sample", [s.yolo, s.coco, s.cvat])
def test_a_second_open_parses_nothing_and_gives_the_same(tmp_path, monkeypatch, sample):
    inputs = warmed(tmp_path, sample)
    fresh = load_split(inputs, "", overlay={tmp_path / "absent": None})  # another entry, so this is parsed
    monkeypatch.delattr(assembly, "assemble")
    monkeypatch.delattr(joining, "read_run")
    dataset = load_dataset(inputs)
    assert (dataset.origin, dataset.notes, rows(dataset.labels)) == (fresh.origin, fresh.notes, s.EXPECTED)
    run = load_run(inputs.predictions[0], dataset, inputs)
    assert (rows(run.predictions), run.predictions.classes) == (s.EXPECTED, s.CLASSES)
    assert run.predictions.images is dataset.images


@pytest.mark.parametrize(
    "change",
    [
        {"labels/c.txt": "0 .5 .5 .1 .1"},
        {"images/d.jpg": s.photo()},
        {"images/a.jpg": s.photo((100, 100))},
        {"data.yaml": "val: images\nnames: [cow, dog, 安全帽]\n"},
    ],
)
def test_any_change_is_seen_even_with_the_old_time(tmp_path, change):
    inputs = warmed(tmp_path)
    before = load_dataset(inputs)
    times = {path: path.stat() for path in inputs.dataset.rglob("*")}
    s.write(inputs.dataset, change)
    for path, status in times.items():
        os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    after = load_dataset(inputs)
    assert (rows(after.labels), after.images.names) != (rows(before.labels), before.images.names)


def test_changed_predictions_and_a_damaged_cache_are_read_again(tmp_path, home):
    inputs = warmed(tmp_path)
    for entry in (home / "cache").iterdir():
        entry.write_bytes(entry.read_bytes()[:-9])
    assert rows(s.run(inputs.dataset, inputs.predictions).predictions) == s.EXPECTED
    s.write(tmp_path, {"runs/p.json": s.results()[:3]})
    assert len(s.run(inputs.dataset, inputs.predictions).predictions) == 3


def test_choices_are_remembered_outside_the_dataset_and_for_their_own_predictions(tmp_path, home):
    inputs = warmed(tmp_path)
    files = set(tmp_path.rglob("*"))
    remember(Inputs.of(inputs.dataset, predictions=inputs.predictions, hide="cat", class_ids="from-0"))
    assert set(tmp_path.rglob("*")) == files
    assert "--hide" in notes(load(inputs.dataset / "data.yaml"))["recalled"].text
    assert load(inputs.dataset, recall=False).labels.classes == s.CLASSES
    assert "id 3" in s.run(inputs.dataset, inputs.predictions).predictions.classes
    other = s.write(tmp_path, {"other.json": s.results()}) / "other.json"
    assert s.run(inputs.dataset, other).predictions.classes == s.CLASSES[1:]

    (file,) = (home / "data/choices").iterdir()
    file.write_text(later := json.dumps({"version": 2}))
    remember(inputs)
    assert (file.read_text(), load(inputs.dataset).labels.classes) == (later, s.CLASSES)


def test_originals_that_stand_in_for_files_are_cached_by_their_content(tmp_path, monkeypatch):
    inputs = warmed(tmp_path)
    path = load_dataset(inputs).label_file(0)
    overlays = [{path: b"0 0.5 0.5 0.1 0.1\n" * count} for count in (7, 9)]
    parsed = [len(load_split(inputs, "", overlay=overlay).labels) for overlay in overlays]
    monkeypatch.delattr(assembly, "assemble")
    assert [len(load_split(inputs, "", overlay=overlay).labels) for overlay in overlays] == parsed
    assert parsed[1] - parsed[0] == 2

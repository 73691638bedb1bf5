"""Tiles, with a model that finds white squares only if they are over eight pixels wide in its input."""

import shutil
import threading
import weakref

import cv2
import numpy as np
import pytest

import reviewer
from reviewer.cli import main
from reviewer.core import photos
from reviewer.core.paths import cache_dir
from reviewer.core.tables import Images, Labels
from reviewer.inference.detect import candidates, selection, tiles
from reviewer.inference.detect.detector import Detector
from reviewer.inference.jobs import pipeline, tile_queue
from reviewer.inference.jobs.job import Job
from reviewer.inference.runtime.network import Network
from reviewer.inference.settings import ModelSettings
from tests.inference.detect.test_rewrites import noise, sampler
from tests.inference.graphs import replaying

SIDE = 128


@pytest.fixture
def model(tmp_path, monkeypatch):
    def squares(network, batch, floor=0):
        output = np.zeros((len(batch), 5, 336), np.float32)
        for table, planes in zip(output, batch, strict=True):
            found = cv2.connectedComponentsWithStats((planes[0] > 0.9).astype(np.uint8))[2][1:, :4]
            for cell, (x, y, w, h) in enumerate(found[found[:, 2:].max(axis=1, initial=0) > 8]):
                table[:, cell] = x + w / 2, y + h / 2, w, h, 0.9
        return [output]

    monkeypatch.setattr(Network, "run", squares)
    shape = ("batch", 3, SIDE, SIDE)
    return replaying(tmp_path / "m.onnx", np.zeros((1, 5, 336)), shape=shape, names=["square"], stride=32)


def scenes(folder, count=2, side=16, size=(700, 500)):
    """Labels of dark photos with squares, some of which lie across the tiles' edges."""
    boxes = [(x, y, side, side) for x in range(10, size[0] - side, 2 * side + 61) for y in (5, 115, 290)]
    photo = np.zeros((size[1], size[0], 3), np.uint8)
    for x, y, w, h in boxes:
        photo[y : y + h, x : x + w] = 255
    paths = [folder / f"{number}.png" for number in range(count)]
    for path in paths:
        cv2.imwrite(str(path), photo)
    image = np.arange(count).repeat(len(boxes))
    return Labels.build(
        Images.build([path.name for path in paths], paths), ["square"], image, image * 0, boxes * count
    )


def codes(run):
    return {note.code for note in run.notes} & {"tiled", "tiles-tried", "tiles-suggested"}


@pytest.mark.parametrize("seed", range(30))
def test_any_object_within_the_overlap_is_whole_in_some_tile(seed):
    random = np.random.default_rng(seed)
    photo, shape, side = (
        tuple(random.integers(1, 3000, 2)),
        tuple(random.integers(32, 700, 2)),
        random.integers(128, 900),
    )
    *parts, whole = tiles.cut(photo, shape, side)
    assert whole[:4] == (0, 0, *photo)
    if fine := np.array([tile[:4] for tile in parts if not tile.coarse]).reshape(-1, 4).tolist():
        fine, size = (
            np.array(fine),
            np.minimum(np.array(shape) * side / max(shape) * tiles.OVERLAP - 2, photo),
        )
        corners = random.uniform(0, photo - size.clip(0), (200, 1, 2))
        assert ((corners >= fine[:, :2]) & (corners + size <= fine[:, 2:])).all(axis=2).any(axis=1).all()
        assert (fine[:, 2:] <= photo).all()


def test_a_photo_that_fits_one_tile_is_not_cut():
    assert tiles.cut((640, 480), (640, 640), 640) == [tiles.Tile(0, 0, 640, 480)]


@pytest.mark.parametrize("batch", [1, 5])
def test_tiny_labels_turn_tiles_on_and_are_all_found(tmp_path, model, batch):
    labels = scenes(tmp_path)
    run = Job(model, labels, ModelSettings(batch=batch)).run()
    scores = reviewer.evaluate(labels, run.predictions, conf=0.5)
    assert (scores.map50_95, scores.value("fp"), scores.value("fn")) == (pytest.approx(1), 0, 0)
    assert codes(run) == {"tiled", "tiles-tried"}
    assert "--tiles 128" in " ".join(run.options)
    off = Job(model, labels, ModelSettings(tiles="off")).run()
    assert (len(off.predictions), codes(off)) == (0, set())


def test_large_labels_are_not_tiled(tmp_path, model):
    assert codes(Job(model, scenes(tmp_path, side=100)).run()) == set()


def test_tiles_that_find_no_more_are_not_used(tmp_path, model):
    run = Job(model, scenes(tmp_path, side=70)).run()
    assert (codes(run), run.decision.settings) == ({"tiles-tried"}, {"tiles": "off"})


def test_without_labels_and_in_predict_tiles_are_only_suggested(tmp_path, model, capsys):
    labels = scenes(tmp_path)
    for job in (Job(model, labels.take(labels.cls < 0)), Job(model, labels, may_tile=False)):
        assert (codes(run := job.run()), len(run.predictions)) == ({"tiles-suggested"}, 0)
    command = ["predict", str(tmp_path), "--model", str(model), "-o", str(tmp_path / "out.json")]
    assert main(command) == 0
    assert "--tiles 128" in capsys.readouterr().err
    assert main([*command, "--tiles", "128", "--min-conf", "0.5"]) == 0
    assert f"Wrote {len(labels)} predictions" in capsys.readouterr().out


def test_a_run_keeps_its_tiles_on_other_images(tmp_path, model):
    decision = Job(model, scenes(tmp_path)).run().decision
    large = scenes(tmp_path, side=100)
    assert "tiled" in codes(Job(model, large, decision=decision).run())
    decision = Job(model, large).run().decision
    assert codes(Job(model, scenes(tmp_path), decision=decision).run()) == {"tiles-suggested"}


def test_thinning_the_tiles_as_they_come_changes_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr(selection, "MAX_CANDIDATES", 200)
    model, labels, thinned, calls = (
        sampler(tmp_path / "m.onnx", rarity=2),
        noise(tmp_path, 3),
        candidates.thinned,
        [],
    )
    settings, found = ModelSettings(layout="yolov8", tiles=128, max_boxes=20, best_class_only=True), []
    for thin in (lambda *given: calls.append(1) or thinned(*given), lambda tiles, depth: tiles):
        monkeypatch.setattr(candidates, "thinned", thin)
        found.append(Job(model, labels, settings).run().predictions.xywh.tolist())
        shutil.rmtree(cache_dir())
    assert calls
    assert found[0] == found[1] != []


def test_workers_share_the_tiles_of_the_one_huge_photo_in_memory(tmp_path, model, monkeypatch):
    monkeypatch.setattr(tile_queue, "MAX_HELD_PIXELS", 1000)
    monkeypatch.setattr(pipeline, "plan", lambda *_: pipeline.Plan(4, 1, 4))
    labels, held, most, writers = scenes(tmp_path, 3), set(), [], set()
    decode, write, together = photos.decode, Detector.write, threading.Barrier(4)

    def counted(path, **options):
        held.add(id(pixels := decode(path, **options).copy()))
        weakref.finalize(pixels, held.discard, id(pixels))
        most.append(len(held))
        return pixels

    def in_company(*arguments):
        if threading.get_ident() not in writers:
            writers.add(threading.get_ident())
            together.wait(30)
        return write(*arguments)

    monkeypatch.setattr(Detector, "write", in_company)
    monkeypatch.setattr(photos, "decode", counted)
    run = Job(model, labels, ModelSettings(tiles=SIDE, min_confidence=0.5)).run()
    assert (len(run.predictions), max(most)) == (len(labels), 1)

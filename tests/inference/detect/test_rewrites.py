"""The rewritten graph against the untouched one, both on the CPU provider."""

import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import onnx
import pytest
from onnx import helper

from reviewer.core.errors import InputError
from reviewer.core.paths import cache_dir
from reviewer.core.tables import Images, Labels
from reviewer.inference.detect import rewrites, verify_rewrites
from reviewer.inference.jobs.job import REWRITTEN_FROM, Job
from reviewer.inference.runtime import providers
from reviewer.inference.settings import ModelSettings
from tests.inference.graphs import pretend_card, save

SIDE, CELLS = 320, 2100
ALL = {"bytes", "cut", "batches"}


def sampler(path, layout="yolov8", seed=0, rarity=8, dtype=np.float32, first=(), channels_last=False, top=1):
    """A static export whose every value is a pixel. A higher `rarity` leaves fewer scores over the floor.

    `first` are nodes from "images" to "pixels".
    """
    cells = 3 * CELLS if layout == "yolov5" else CELLS
    box = (1, 1, 2, 2) if layout == "yolox" else (SIDE, SIDE, 60, 60)
    gain, power = np.array([[*box, *[top] * 4], [1] * 4 + [rarity] * 4], dtype)
    shape = (1, 8, cells) if layout == "yolov8" else (1, cells, 8)
    constants = {
        "flat": [1, -1],
        "picks": np.random.default_rng(seed).integers(0, 3 * SIDE * SIDE, 8 * cells),
        "shape": shape,
        "gain": gain[:, None] if layout == "yolov8" else gain,
        "power": power[:, None] if layout == "yolov8" else power,
    }
    nodes = [
        *(first or [helper.make_node("Identity", ["images"], ["pixels"])]),
        helper.make_node("Reshape", ["pixels", "flat"], ["row"], allowzero=1),
        helper.make_node("Gather", ["row", "picks"], ["picked"], axis=1),
        helper.make_node("Reshape", ["picked", "shape"], ["table"]),
        helper.make_node("Sin", ["table"], ["wave"]),
        helper.make_node("Abs", ["wave"], ["unit"]),
        helper.make_node("Pow", ["unit", "power"], ["rare"]),
        helper.make_node("Mul", ["rare", "gain"], ["out"]),
    ]
    image = (1, SIDE, SIDE, 3) if channels_last else (1, 3, SIDE, SIDE)
    return save(path, nodes, {"images": (dtype, image)}, {"out": (dtype, shape)}, constants, {})


def noise(folder, count, seed=0):
    """Photos of any size, each brighter than the last, of which the first is black."""
    random, paths = np.random.default_rng(seed), [folder / f"{i}.png" for i in range(count)]
    for i, path in enumerate(paths):
        size = random.integers(200, 400, 2) if i else (SIDE, SIDE)
        cv2.imwrite(str(path), random.integers(0, 1 + 255 * i // (count - 1), (*size, 3), np.uint8))
    return Labels.build(Images.build([path.name for path in paths], paths), [], [], [], [])


@pytest.fixture
def proved(monkeypatch):
    """Asserts that a card's path gives the plain path's boxes. Returns the rewrites kept, and the boxes."""
    pretend_card(monkeypatch)
    networks, rewritten = [], verify_rewrites.rewritten

    def spy(*arguments, **options):
        detector = rewritten(*arguments, **options)
        networks.append(detector.network)
        return detector

    def compare(model, labels, **settings):
        plain, fast = (
            Job(model, labels, ModelSettings(device, **settings)).run().predictions
            for device in ("cpu", "cuda")
        )
        for column in ("image", "cls", "score", "xywh"):
            np.testing.assert_array_equal(getattr(fast, column), getattr(plain, column))
        assert [fast.shapes.record(row) for row in range(len(fast)) if fast.shapes] == [
            plain.shapes.record(row) for row in range(len(plain)) if plain.shapes
        ]
        (network,) = networks
        kept = {"bytes": network.dtype == np.uint8, "cut": network.is_cut, "batches": not network.fixed_batch}
        return {name for name in kept if kept[name]}, plain

    monkeypatch.setattr(verify_rewrites, "rewritten", spy)
    return compare


@pytest.mark.parametrize("seed", range(24))
def test_fast_equals_plain(tmp_path, proved, seed):
    random, layout = np.random.default_rng(seed), ("yolov8", "yolov5", "yolox")[seed % 3]

    def pick(*options):
        return options[random.integers(len(options))]

    model = sampler(
        tmp_path / "m.onnx",
        layout,
        seed,
        rarity=pick(1, 3, 6),
        dtype=pick(np.float32, np.float16),
        channels_last=pick(False, False, True),
    )
    kept, found = proved(
        model,
        noise(tmp_path, 9, seed),
        layout=layout,
        colour=pick("rgb", "bgr"),
        scaling=pick("0-1", "0-255", "imagenet"),
        padding=pick("centre", "corner", "stretch"),
        min_confidence=pick(0, 0.001, 0.02),
        nms_iou=random.uniform(0.1, 0.9),
        max_boxes=pick(5, 300, 5000),
        best_class_only=pick(False, False, True),
        tiles=pick("off", "off", 160),
        batch=int(random.integers(2, 6)),
    )
    assert kept == ALL
    assert len(found)


def test_a_scene_with_a_box_in_nearly_every_cell_loses_none(tmp_path, proved):
    model, labels = sampler(tmp_path / "m.onnx", rarity=1), noise(tmp_path, 3)
    kept, found = proved(model, labels, max_boxes=30_000, best_class_only=True, padding="stretch")
    assert kept == ALL
    assert np.bincount(found.image).max() > 0.9 * CELLS


def test_a_floor_that_no_cell_reaches(tmp_path, proved):
    kept, found = proved(sampler(tmp_path / "m.onnx"), noise(tmp_path, 3), min_confidence=0.99)
    assert (kept, len(found)) == (ALL, 0)


@pytest.mark.parametrize(
    "first",
    [
        [  # runs, but lets the photos of a batch affect each other, as dynamic quantisation does
            helper.make_node("ReduceMax", ["images"], ["peak"]),
            helper.make_node("Mul", ["images", "peak"], ["pixels"]),
        ],
        [  # cannot run
            helper.make_node("Constant", [], ["zero"], value_ints=[0]),
            helper.make_node("Squeeze", ["images", "zero"], ["image"]),
            helper.make_node("Unsqueeze", ["image", "zero"], ["pixels"]),
        ],
    ],
)
def test_a_graph_that_is_made_for_one_photo_gets_no_batches(tmp_path, proved, first):
    kept, _ = proved(
        sampler(tmp_path / "m.onnx", rarity=2, first=first), noise(tmp_path, 5), padding="stretch"
    )
    assert kept == ALL - {"batches"}


def test_a_wrong_input_is_dropped_alone(tmp_path, proved, monkeypatch):
    take_bytes = rewrites.take_bytes
    monkeypatch.setattr(
        rewrites, "take_bytes", lambda model, network, tables: take_bytes(model, network, tables * 0.97)
    )
    assert proved(sampler(tmp_path / "m.onnx"), noise(tmp_path, 5))[0] == ALL - {"bytes"}


def test_a_cut_that_loses_boxes_is_dropped_alone(tmp_path, proved, monkeypatch):
    cut = rewrites.cut_to_best_cells
    monkeypatch.setattr(
        rewrites,
        "cut_to_best_cells",
        lambda model, cells, others: cut(model, replace(cells, gate=slice(4, 5)), others),
    )
    assert proved(sampler(tmp_path / "m.onnx"), noise(tmp_path, 5))[0] == ALL - {"cut"}


def test_finding_nothing_proves_nothing(tmp_path, proved):
    assert proved(sampler(tmp_path / "m.onnx", top=0), noise(tmp_path, 3))[0] == set()


def test_weights_in_a_file_of_their_own_are_rewritten_too(tmp_path, proved):
    model = sampler(tmp_path / "m.onnx")
    onnx.save(onnx.load(model), model, save_as_external_data=True, location="weights")
    assert proved(model, noise(tmp_path, 3))[0] == ALL


@pytest.mark.parametrize(
    "name",
    [
        "yolov8n",
        "yolox-nano",
        "yolov5n-fp16",
        "../shapes/models/yolo11n-seg",
        "../shapes/models/yolov8n-pose",
    ],
)
def test_real_static_exports_take_every_rewrite(data, proved, name):
    paths = sorted((data / "coco-val50" / "images").iterdir())[:3]
    labels = Labels.build(Images.build([path.name for path in paths], paths), [], [], [], [])
    assert proved(data / "models" / f"{name}.onnx", labels, batch=2)[0] == ALL


def test_a_long_job_on_the_cpu_spells_out_its_softmax(data, monkeypatch):
    paths = sorted((data / "coco-val50" / "images").iterdir())[:2]
    labels, found = Labels.build(Images.build([path.name for path in paths], paths), [], [], [], []), []
    for least in (3, 2):
        monkeypatch.setitem(REWRITTEN_FROM, "cpu", least)
        found.append(Job(data / "models" / "yolov8n.onnx", labels, ModelSettings("cpu")).run().predictions)
        shutil.rmtree(cache_dir())
    assert found[1].score.tolist() == found[0].score.tolist()
    assert 0 < np.abs(found[1].xywh - found[0].xywh).max() < 1e-3


def test_half_precision_moves_boxes_only_slightly(data):
    paths = sorted((data / "coco-val50" / "images").iterdir())[:2]
    labels = Labels.build(Images.build([path.name for path in paths], paths), [], [], [], [])
    full, half = (
        Job(data / "models" / "yolov8n.onnx", labels, ModelSettings(half=half, min_confidence=0.4)).run()
        for half in (False, True)
    )
    assert ("--half" in full.options, "--half" in half.options) == (False, True)
    assert half.predictions.xywh == pytest.approx(full.predictions.xywh, abs=1.5)
    assert (half.predictions.score != full.predictions.score).any()


def test_a_model_that_half_precision_breaks_is_refused(tmp_path):
    model = sampler(tmp_path / "m.onnx", first=[helper.make_node("Exp", ["images"], ["pixels"])])
    settings = ModelSettings(layout="yolov8", scaling="0-255", half=True)
    with pytest.raises(InputError, match="half precision"):
        Job(model, noise(tmp_path, 9), settings).run()


def test_onnx_is_imported_only_to_rewrite(tmp_path):
    model, photo = sampler(tmp_path / "m.onnx"), noise(tmp_path, 2).images.paths[1]
    script = """
import sys, reviewer.cli.doctor, reviewer.cli.predict, reviewer.inference.jobs.preview
from reviewer.core.tables import Images, Labels
from reviewer.inference.jobs import job
from reviewer.inference import settings
labels = Labels.build(Images.build(["a"], sys.argv[2:]), [], [], [], [])
assert len(job.Job(sys.argv[1], labels, settings.ModelSettings("cpu", "yolov8")).run().predictions)
sys.exit("onnx" in sys.modules)"""
    subprocess.run([sys.executable, "-c", script, model, photo], check=True)


@pytest.mark.parametrize("name", ["nms", "probe"])
def test_the_compiled_graphs_are_those_of_their_sources(name):
    source = Path(providers.__file__).with_name("graphs") / f"{name}.onnxtxt"
    compiled = onnx.load_model_from_string(providers.built_in(name))
    assert onnx.printer.to_text(compiled) == onnx.printer.to_text(onnx.parser.parse_model(source.read_text()))

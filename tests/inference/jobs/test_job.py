import json
import os
import shutil
import subprocess
import sys
import threading
import time

import numpy as np
import onnx
import pytest

from reviewer.core import photos
from reviewer.core.errors import Cancelled, InputError
from reviewer.core.paths import cache_dir
from reviewer.core.tables import Images, Labels
from reviewer.inference.jobs import pipeline
from reviewer.inference.jobs.job import Job
from reviewer.inference.runtime.network import Network
from reviewer.inference.runtime.providers import RuntimeFailure
from reviewer.inference.settings import ModelSettings
from tests.inference.graphs import colour_meter, dataset, paint, replaying

DYNAMIC = ("batch", 3, "height", "width")


@pytest.fixture
def model(tmp_path):
    return colour_meter(tmp_path / "meter.onnx")


@pytest.fixture
def decoded(monkeypatch):
    """The names of the photos that get decoded, in order."""
    names, decode = [], photos.decode

    def spy(path, **options):
        names.append(os.path.basename(path))
        return decode(path, **options)

    monkeypatch.setattr(photos, "decode", spy)
    return names


def reds(run):
    """The red level that the model measured in each photo."""
    found = run.predictions
    return np.rint(found.score[found.cls == found.classes.index("red")] * 255).astype(int).tolist()


def codes(run):
    return {note.code for note in run.notes}


@pytest.mark.parametrize(
    ("details", "batch"),
    [
        ({}, None),
        ({"shape": (4, 3, 64, 64)}, None),
        ({"shape": DYNAMIC}, None),
        ({"shape": DYNAMIC}, 3),
        ({"shape": (1, 64, 64, 3)}, None),
        ({"dtype": np.float16}, None),
        ({"dtype": np.uint8, "top": 255}, None),
    ],
)
def test_each_photo_gets_its_own_boxes_whatever_the_input(tmp_path, details, batch):
    run = Job(
        colour_meter(tmp_path / "m.onnx", **details), dataset(tmp_path, 7), ModelSettings(batch=batch)
    ).run()
    assert reds(run) == list(range(130, 137))
    assert run.predictions.xywh.tolist() == [[25, 25, 100, 62.5]] * 21
    assert run.covered is None


def test_colour_and_scaling_can_be_overridden(tmp_path):
    model, settings = colour_meter(tmp_path / "m.onnx", top=255), ModelSettings(colour="bgr", scaling="0-255")
    assert reds(Job(model, dataset(tmp_path), settings).run()) == [120]


def test_boxes_are_in_the_pixels_of_the_labels(tmp_path, model):
    labels = dataset(tmp_path, 3, size=[(400, 200), (np.nan, np.nan), (np.nan, np.nan)], nominal=[0, 1, 0])
    boxes = Job(model, labels).run().predictions.xywh[::3]
    assert boxes.tolist() == [[50, 50, 200, 125], [125, 250, 500, 625], [25, 25, 100, 62.5]]


def test_exif_rotation_follows_the_labels(tmp_path, model):
    from PIL import Image

    exif = Image.Exif()
    exif[0x0112] = 6
    Image.new("RGB", (200, 100), "white").save(tmp_path / "a.jpg", exif=exif)
    images = Images.build(["shown", "stored"], [tmp_path / "a.jpg"] * 2, unrotated=[False, True])
    for _ in ("run", "cached"):
        boxes = Job(model, Labels.build(images, [], [], [], [])).run().predictions.xywh[::3]
        assert boxes.tolist() == [[0, 75, 75, 62.5], [25, 25, 100, 62.5]]


def test_unreadable_photos_are_named_and_not_covered(tmp_path, model):
    labels = dataset(tmp_path, 4)
    labels.images.path(0).write_bytes(b"not a photo")
    labels.images.path(2).unlink()
    job = Job(model, labels)
    run = job.run()
    (note,) = (note for note in run.notes if note.code == "photos-skipped")
    assert (run.covered.tolist(), note.images, reds(run)) == ([False, True, False, True], (0, 2), [131, 133])
    assert "照片002.png" in note.text
    assert job.done == 4


def test_a_dataset_without_photos_is_refused(model):
    with pytest.raises(InputError, match="nothing to run on"):
        Job(model, Labels.build(Images.build(["a.jpg"]), [], [], [], [])).run()


def test_only_a_changed_photo_is_run_again(tmp_path, model, decoded):
    labels = dataset(tmp_path, 3)
    Job(model, labels).run()
    changed = labels.images.path(1)
    before = changed.stat()
    time.sleep(0.02)  # past the file system's clock tick
    paint(changed, (200, 125, 120))
    os.utime(changed, ns=(before.st_atime_ns, before.st_mtime_ns))
    decoded.clear()
    assert reds(Job(shutil.copy(model, tmp_path / "moved.onnx"), labels).run()) == [130, 200, 132]
    assert set(decoded) == {changed.name}


def test_other_settings_or_weights_miss_the_cache(tmp_path, model):
    labels = dataset(tmp_path)
    assert len(Job(model, labels).run().predictions) == 3
    assert len(Job(model, labels, ModelSettings(best_class_only=True)).run().predictions) == 1
    assert len(Job(model, labels, ModelSettings(min_confidence=0.48)).run().predictions) == 2
    assert reds(Job(colour_meter(model, top=2), labels).run()) == [65]


def test_separate_weight_files_count_as_the_model(tmp_path, model):
    labels = dataset(tmp_path)
    for top, expected in [(1, 130), (2, 65)]:
        (tmp_path / "weights").unlink(missing_ok=True)
        loaded = onnx.load(colour_meter(model, top=top))
        onnx.save(loaded, model, save_as_external_data=True, location="weights", size_threshold=200)
        assert reds(Job(model, labels).run()) == [expected]


def test_a_damaged_cache_is_only_a_miss(tmp_path, model):
    labels = dataset(tmp_path, 2)
    Job(model, labels).run()
    for entry in cache_dir().iterdir():
        entry.write_bytes(entry.read_bytes()[:40])
    assert reds(Job(model, labels).run()) == [130, 131]


def test_a_cached_run_loads_neither_onnx_nor_its_runtime(tmp_path, model):
    labels = dataset(tmp_path, 3)
    labels.images.path(1).write_bytes(b"")
    first = Job(model, labels).run()
    script = """
import json, sys
from reviewer.core.tables import Images, Labels
from reviewer.inference.jobs.job import Job
run = Job(sys.argv[1], Labels.build(Images.build(sys.argv[2:], sys.argv[2:]), [], [], [], [])).run()
loaded = "onnx" in sys.modules or "onnxruntime" in sys.modules
print(json.dumps([run.predictions.score.tolist(), run.device, loaded]))"""
    printed = subprocess.check_output([sys.executable, "-c", script, model, *labels.images.paths])
    assert json.loads(printed) == [first.predictions.score.tolist(), first.device, False]


def test_the_preferred_image_goes_first(tmp_path, model, decoded, monkeypatch):
    monkeypatch.setattr(pipeline, "plan", lambda *_: pipeline.Plan(1, 1, 1))
    labels = dataset(tmp_path, 5)
    job = Job(model, labels)
    job.prefer(3)
    job.run()
    assert [int(name[2:5]) for name in decoded[-5:]] == [3, 4, 0, 1, 2]


@pytest.mark.parametrize("same_job", [True, False])
def test_cancelling_keeps_what_is_done_and_resumes(tmp_path, model, decoded, monkeypatch, same_job):
    monkeypatch.setattr(pipeline, "plan", lambda *_: pipeline.Plan(2, 1, 2))
    labels, cancelled, run = dataset(tmp_path, 30), threading.Event(), Network.run
    job = Job(model, labels)
    assert (job.device, job.snapshot().covered.any()) == ("", False)

    def stalling(*arguments):
        if job.done >= 5:
            cancelled.wait(5)
            time.sleep(0.02)
        return run(*arguments)

    def progress(done, total):
        if done >= 5:
            cancelled.set()
            raise Cancelled

    with monkeypatch.context() as patch:
        patch.setattr(Network, "run", stalling)
        with pytest.raises(Cancelled):
            job.run(progress)
    partial = job.snapshot()
    done = np.flatnonzero(partial.covered)
    assert 5 <= len(done) == job.done < 30
    assert reds(partial) == (130 + done).tolist()
    assert [job.is_done(image) for image in range(30)] == partial.covered.tolist()
    assert job.rate > 0
    decoded.clear()
    assert reds((job if same_job else Job(model, labels)).run()) == list(range(130, 160))
    assert len(set(decoded)) == 30 - len(done)
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("inference")]


def test_a_batch_that_does_not_fit_is_lowered(tmp_path, monkeypatch):
    run = Network.run

    def small_card(network, batch, *floor):
        if len(batch) > 2:
            raise RuntimeFailure("CUDA failure 2: out of memory")
        return run(network, batch, *floor)

    monkeypatch.setattr(Network, "run", small_card)
    found = Job(
        colour_meter(tmp_path / "m.onnx", DYNAMIC), dataset(tmp_path, 20), ModelSettings(batch=8)
    ).run()
    assert reds(found) == list(range(130, 150))
    assert "batch-lowered" in codes(found)


def test_a_run_that_keeps_failing_ends_with_the_reason(tmp_path, model, monkeypatch):
    run, calls = Network.run, []

    def breaking(network, batch, *floor):
        calls.append(batch)
        if len(calls) > 3:
            raise RuntimeFailure("the card fell off the bus")
        return run(network, batch, *floor)

    monkeypatch.setattr(Network, "run", breaking)
    with pytest.raises(InputError, match="fell off the bus"):
        Job(model, dataset(tmp_path, 9)).run()


def test_dense_labels_raise_the_number_of_boxes(tmp_path):
    cells = np.arange(2100)
    output = np.stack(
        [cells % 70 * 4 + 10, cells // 70 * 4 + 100, cells * 0 + 3, cells * 0 + 3, cells * 0 + 0.5]
    )
    model, images = (
        replaying(tmp_path / "m.onnx", output[None], shape=(1, 3, 320, 320)),
        dataset(tmp_path).images,
    )
    for count, expected in [(300, 300), (301, 1200)]:
        labels = Labels.build(images, ["a"], [0] * count, [0] * count, np.ones((count, 4)))
        assert len(Job(model, labels).run().predictions) == expected


def test_nms_inside_is_a_warning(tmp_path):
    model = replaying(tmp_path / "m.onnx", np.zeros((1, 300, 6)), args={"nms": True})
    assert "nms-inside" in codes(Job(model, dataset(tmp_path)).run())


class Trap:
    def __reduce__(self):
        return pytest.fail, ("the checkpoint was unpickled",)


def test_files_that_are_not_onnx_are_explained(tmp_path, model):
    import pickle

    labels = dataset(tmp_path)
    for name, content, message in [
        ("best.pt", pickle.dumps(Trap(), 2), "yolo export model=best.pt"),
        ("renamed.onnx", b"PK\x03\x04" + pickle.dumps(Trap(), 2), "PyTorch checkpoint"),
        ("yolov3.weights", b"\0\0\0\0", "not an ONNX file"),
        ("cut.onnx", model.read_bytes()[:300], "cannot be loaded as an ONNX model"),
        ("empty.onnx", b"", "cannot be loaded as an ONNX model"),
        ("missing.onnx", None, "Cannot read"),
    ]:
        if content is not None:
            (tmp_path / name).write_bytes(content)
        with pytest.raises(InputError, match=message):
            Job(tmp_path / name, labels).run()

import numpy as np
import pytest

import reviewer
from reviewer.core.geometry import iou
from reviewer.core.tables import Images, Labels
from reviewer.formats.inputs import Inputs
from reviewer.formats.loading import load_dataset
from reviewer.inference import devices
from reviewer.inference.job import Job
from reviewer.inference.settings import ModelSettings


@pytest.fixture
def labels(data):
    return load_dataset(Inputs.of(data / "coco-val50" / "instances.json")).labels


def share_found_again(first, second, overlap, slack):
    """How many of the confident predictions in `first` are in `second` too."""
    first = first.take(first.score > 0.4)
    alike = iou(first.xywh[:, None], second.xywh[None]) > overlap
    alike &= (first.image[:, None] == second.image) & (first.cls[:, None] == second.cls)
    assert len(first) > 5
    return (alike & (abs(first.score[:, None] - second.score) < slack)).any(axis=1).mean()


@pytest.mark.parametrize(
    ("name", "expected", "slack"),
    [("yolov8n", 0.4246, 0.003), ("yolov8n-dynamic", 0.4246, 0.003), ("yolox-nano", 0.3292, 0.005)],
)
def test_map_is_that_of_the_models_own_tools(data, labels, name, expected, slack):
    run = Job(data / "models" / f"{name}.onnx", labels).run()
    assert reviewer.evaluate(labels, run.predictions).map50_95 == pytest.approx(expected, abs=slack)


def test_a_size_that_the_model_cannot_take_is_explained(data, labels):
    with pytest.raises(reviewer.InputError, match="multiples of 32"):
        Job(data / "models" / "yolov8n-dynamic.onnx", labels, ModelSettings(size=(100, 100))).run()


def test_an_8_bit_model_finds_what_its_original_does(data, labels, tmp_path):
    from reviewer.inference import runtime

    runtime.load()
    from onnxruntime.quantization import QuantType, quantize_dynamic

    original = tmp_path / "original.onnx"  # the quantiser writes beside it
    original.write_bytes((data / "models" / "yolov8n.onnx").read_bytes())
    quantize_dynamic(original, tmp_path / "8-bit.onnx", weight_type=QuantType.QUInt8)
    few = Labels.build(Images.build(labels.images.names[:4], labels.images.paths[:4]), [], [], [], [])
    runs = [Job(model, few, ModelSettings("cpu")).run() for model in (original, tmp_path / "8-bit.onnx")]
    assert share_found_again(runs[0].predictions, runs[1].predictions, 0.8, 0.25) > 0.8


@pytest.mark.parametrize("name", ["yolov8n", "yolov8n-dynamic"])
def test_cuda_agrees_with_the_cpu(data, labels, name):
    if reason := devices.obstacle("cuda"):
        pytest.skip(f"CUDA cannot run here. {reason}")
    cpu, cuda = (
        Job(data / "models" / f"{name}.onnx", labels, ModelSettings(on)).run() for on in ("cpu", "cuda")
    )
    assert (cpu.device, cuda.device) == ("CPU", "CUDA")
    assert share_found_again(cpu.predictions, cuda.predictions, 0.95, 0.01) > 0.98
    scores = [reviewer.evaluate(labels, run.predictions).map50_95 for run in (cpu, cuda)]
    assert np.ptp(scores) < 0.002

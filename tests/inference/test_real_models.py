import numpy as np
import onnx
import pytest

import reviewer
from reviewer.core.photos import decode
from reviewer.core.tables import Images, Labels
from reviewer.formats.loading import load_dataset
from reviewer.formats.options.inputs import Inputs
from reviewer.inference.detect.detector import Detector
from reviewer.inference.jobs.job import Job
from reviewer.inference.modelfile import identify
from reviewer.inference.runtime import devices
from reviewer.inference.runtime.network import Network
from reviewer.inference.settings import ModelSettings
from reviewer.metrics.overlap import box_iou


@pytest.fixture
def labels(data):
    return load_dataset(Inputs.of(data / "coco-val50" / "instances.json")).labels


def share_found_again(first, second, overlap, slack):
    """How many of the confident predictions in `first` are in `second` too."""
    first = first.take(first.score > 0.4)
    alike = box_iou(first.xywh[:, None], second.xywh[None]) > overlap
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


def test_a_decoded_darknet_model_needs_no_option(data, labels):
    run = Job(data / "models" / "yolo-fastest-darknet.onnx", labels).run()
    assert reviewer.evaluate(labels, run.predictions).map50 == pytest.approx(0.294, abs=0.005)


@pytest.mark.parametrize("name", ["fastestdet", "nanodet-m-320", "picodet-s-320", "deimv2-atto"])
def test_other_layouts_are_refused(data, labels, name):
    with pytest.raises(reviewer.InputError, match="no known layout"):
        Job(data / "models" / f"{name}.onnx", labels).run()


def test_a_trained_models_undecoded_grids_are_recognised_on_every_photo(data, labels, tmp_path):
    model = onnx.load(data / "models" / "yolo-fastest-darknet.onnx")
    convolved = {node.output[0] for node in model.graph.node if node.op_type == "Conv"}
    heads = [node.input[0] for node in model.graph.node if node.op_type == "Reshape"]
    del model.graph.output[:]
    model.graph.output.extend(onnx.ValueInfoProto(name=name) for name in heads if name in convolved)
    onnx.save(model, tmp_path / "grids.onnx")
    network = Network(identify(tmp_path / "grids.onnx"), devices.Device("cpu"))
    for photo in [np.zeros((9, 9, 3), np.uint8), *map(decode, labels.images.paths)]:
        assert Detector(network, ModelSettings(), photo).profile.layout == "yolov3"


def test_a_size_that_the_model_cannot_take_is_explained(data, labels):
    with pytest.raises(reviewer.InputError, match="multiples of 32"):
        Job(data / "models" / "yolov8n-dynamic.onnx", labels, ModelSettings(size=(100, 100))).run()


def test_an_8_bit_model_finds_what_its_original_does(data, labels, tmp_path):
    from reviewer.inference.runtime import providers

    providers.load()
    from onnxruntime.quantization import QuantType, quantize_dynamic

    original = tmp_path / "original.onnx"  # the quantiser writes beside it
    original.write_bytes((data / "models" / "yolov8n.onnx").read_bytes())
    quantize_dynamic(original, tmp_path / "8-bit.onnx", weight_type=QuantType.QUInt8)
    few = Labels.build(Images.build(labels.images.names[:4], labels.images.paths[:4]), [], [], [], [])
    runs = [Job(model, few, ModelSettings("cpu")).run() for model in (original, tmp_path / "8-bit.onnx")]
    assert share_found_again(runs[0].predictions, runs[1].predictions, 0.8, 0.25) > 0.8


@pytest.mark.parametrize("name", ["yolov8n", "yolov8n-dynamic", "yolox-nano", "yolov5n-fp16"])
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


def test_a_busy_card_gives_copies_of_a_photo_the_same_boxes(data, labels):
    if reason := devices.obstacle("cuda"):
        pytest.skip(f"CUDA cannot run here. {reason}")
    paths = list(labels.images.paths) * 20
    copies = Labels.build(Images.build(list(map(str, range(len(paths)))), paths), [], [], [], [])
    found = Job(data / "models" / "yolov8n.onnx", copies, ModelSettings("cuda")).run().predictions
    sums = np.bincount(found.image, found.score * found.xywh.sum(axis=1)).reshape(20, -1)
    assert sums == pytest.approx(np.tile(sums[0], (20, 1)), rel=0.01)

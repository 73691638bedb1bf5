from dataclasses import replace

import cv2
import numpy as np
import onnx
import pytest
from onnx.helper import make_node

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


@pytest.mark.parametrize(
    ("name", "layout", "expected"),
    [
        ("deimv2-atto", "detr", 0.294),
        ("nanodet-m-320", "nanodet", 0.298),
        ("picodet-s-320", "picodet", 0.341),
    ],
)
def test_other_families_need_no_option(data, labels, name, layout, expected):
    job = Job(data / "models" / f"{name}.onnx", labels)
    assert reviewer.evaluate(labels, job.run().predictions).map50_95 == pytest.approx(expected, abs=0.005)
    assert (job.profile.layout, job.decision.settings) == (layout, {"tiles": "off"})


def test_a_layout_of_its_own_is_refused(data, labels):
    with pytest.raises(reviewer.InputError, match="no known layout"):
        Job(data / "models" / "fastestdet.onnx", labels).run()


def rebuilt(source, target, outputs, before=(), after=(), **constants):
    """A trained model with other outputs and no metadata. `before` are nodes from "raw" to its input."""
    model = onnx.load(source)
    graph, nodes = model.graph, [*before, *model.graph.node, *after]
    del graph.node[:], graph.output[:], graph.value_info[:], model.metadata_props[:]
    graph.node.extend(nodes)
    graph.output.extend(onnx.ValueInfoProto(name=name) for name in outputs)
    graph.initializer.extend(onnx.numpy_helper.from_array(np.asarray(v), k) for k, v in constants.items())
    graph.input[0].name = "raw" if before else graph.input[0].name
    onnx.save(model, target)
    return target


def first(labels, count):
    few = labels.take(labels.image < count)
    return replace(few, images=labels.images.take(np.arange(count)))


def head(branch, level):
    return f"/model.22/cv{branch}.{level}/cv{branch}.{level}.2/Conv_output_0"


@pytest.mark.parametrize("form", ["rockchip", "joined"])
def test_yolov8_cut_before_its_decoding_gives_the_same_boxes(data, labels, tmp_path, form):
    source, few, levels = data / "models" / "yolov8n.onnx", first(labels, 3), range(3)
    after = [make_node("Sigmoid", [head(3, n)], [f"scores{n}"]) for n in levels]
    after += [make_node("ReduceSum", [f"scores{n}", "axes"], [f"sum{n}"]) for n in levels]
    after += [make_node("Concat", [head(2, n), head(3, n)], [f"joined{n}"], axis=1) for n in levels]
    split = [name for n in levels for name in (head(2, n), f"scores{n}", f"sum{n}")]
    outputs = split if form == "rockchip" else [f"joined{n}" for n in levels]
    job = Job(rebuilt(source, tmp_path / "m.onnx", outputs, after=after, axes=[1]), few)
    found, expected = (one.run().predictions for one in (job, Job(source, few)))
    assert job.profile.layout == "yolov8-split"
    assert found.xywh[found.score > 0.05] == pytest.approx(expected.xywh[expected.score > 0.05], abs=0.01)


def test_the_labels_find_an_unusual_colour_order_and_scaling(data, labels, tmp_path):
    source = data / "models" / "nanodet-m-320.onnx"
    model = onnx.load(source)
    outputs, name = [entry.name for entry in model.graph.output], model.graph.input[0].name
    before = [
        make_node("Gather", ["raw", "reversed"], ["bgr"], axis=1),
        make_node("Sub", ["bgr", "mean"], ["centred"]),
        make_node("Div", ["centred", "deviation"], [name]),
    ]
    mean, deviation = np.float32([[103.53, 116.28, 123.675], [57.375, 57.12, 58.395]])[..., None, None]
    changed = rebuilt(
        source, tmp_path / "m.onnx", outputs, before, reversed=[2, 1, 0], mean=mean, deviation=deviation
    )
    run = Job(changed, labels).run()
    assert run.decision.settings == {"scaling": "0-255", "colour": "rgb", "tiles": "off"}
    assert reviewer.evaluate(labels, run.predictions).map50_95 == pytest.approx(0.298, abs=0.005)
    assert "--scaling 0-255 --colour rgb" in next(n.text for n in run.notes if n.code == "model-reading")
    given = Job(changed, labels, ModelSettings(colour="bgr")).run()
    assert given.decision.settings == {"scaling": "0-255", "tiles": "off"}


@pytest.mark.parametrize("shift", [0, 1])
def test_a_detrs_own_logits_and_boxes_are_read_as_rf_detrs(data, labels, tmp_path, shift):
    """DEIM takes 0 to 1 where RF-DETR does not, and may get a first class that is never used."""
    source = data / "models" / "deimv2-atto.onnx"
    made_by = {name: node for node in onnx.load(source).graph.node for name in node.output}
    logits = next(node.input[0] for node in made_by.values() if node.name == "/postprocessor/Sigmoid")
    boxes = next(node.input[0] for node in made_by.values() if node.name == "/postprocessor/Split")
    after = [make_node("Pad", [logits, "pads", "never"], ["logits"])]
    pads = [0, 0, shift, 0, 0, 0]
    job = Job(
        rebuilt(
            source, tmp_path / "m.onnx", [boxes, "logits"], after=after, pads=pads, never=np.float32(-30)
        ),
        labels,
    )
    assert reviewer.evaluate(labels, job.run().predictions).map50_95 == pytest.approx(0.294, abs=0.005)
    assert (job.profile.layout, job.profile.feed.scaling) == ("rf-detr", "0-1")
    assert ("class_names" in job.decision.settings) == bool(shift)


def test_small_objects_in_a_large_scene_are_found_in_tiles(data, labels, tmp_path):
    few, scene = first(labels, 6), np.full((1300, 3200, 3), 114, np.uint8)
    corners = np.array([(0, 0), (1300, 0), (2560, 0), (300, 650), (1400, 650), (2300, 650)])
    for (left, top), photo in zip(corners, map(decode, few.images.paths), strict=True):
        scene[top : top + photo.shape[0], left : left + photo.shape[1]] = photo
    cv2.imwrite(str(tmp_path / "scene.jpg"), scene)
    boxes = few.xywh + np.pad(corners[few.image], ((0, 0), (0, 2)))
    pasted = Labels.build(
        Images.build(["a"], [tmp_path / "scene.jpg"]), few.classes, few.image * 0, few.cls, boxes
    )
    model = data / "models" / "yolox-nano.onnx"
    runs = [
        Job(model, few).run(),
        Job(model, pasted).run(),
        Job(model, pasted, ModelSettings(tiles="off")).run(),
    ]
    apart, tiled, whole = (
        reviewer.evaluate(truth, run.predictions).map50
        for truth, run in zip((few, pasted, pasted), runs, strict=True)
    )
    assert tiled > 0.85 * apart > 2 * whole
    assert [any(note.leads for note in run.notes) for run in runs] == [False, True, False]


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

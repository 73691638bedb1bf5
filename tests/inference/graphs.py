"""Small ONNX models and datasets for the inference tests."""

import cv2
import numpy as np
import onnx
from onnx import helper, numpy_helper

from reviewer.core.tables import Images, Labels
from reviewer.inference.runtime import devices, providers


def save(path, nodes, inputs, outputs, constants, metadata):
    """`inputs` and `outputs` map names to (dtype, shape)."""

    def declared(entries):
        return [
            helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(np.dtype(kind)), shape)
            for name, (kind, shape) in entries.items()
        ]

    initial = [numpy_helper.from_array(np.asarray(value), name) for name, value in constants.items()]
    graph = helper.make_graph(nodes, "test", declared(inputs), declared(outputs), initial)
    model = helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 17)])
    helper.set_model_props(model, {key: str(value) for key, value in metadata.items()})
    onnx.save(model, path)
    return path


def replaying(path, *outputs, shape=(1, 3, 64, 64), operators=(), more_inputs=None, **metadata):
    """A model that gives `outputs` whatever it sees. `operators` appear in its graph to no effect."""
    arrays = {
        f"c{i}": out.astype(np.float32) if out.dtype == np.float64 else out for i, out in enumerate(outputs)
    }
    nodes = [helper.make_node("Identity", [name], [f"out{i}"]) for i, name in enumerate(arrays)]
    attributes = {"MaxPool": {"kernel_shape": [1, 1]}, "Concat": {"axis": 0}}
    nodes += [helper.make_node(op, ["images"], [f"idle{op}"], **attributes.get(op, {})) for op in operators]
    declared = {f"out{i}": (out.dtype, out.shape) for i, out in enumerate(arrays.values())}
    return save(
        path, nodes, {"images": (np.float32, shape), **(more_inputs or {})}, declared, arrays, metadata
    )


def colour_meter(path, shape=(1, 3, 64, 64), dtype=np.float32, top=1.0, **metadata):
    """A YOLOv8 with one box, in which each of three classes scores the peak of one channel over `top`."""
    boxes, cell = np.zeros((1, 7, 84), np.float32), np.zeros((1, 1, 84), np.float32)
    boxes[0, :4, 5], cell[0, 0, 5] = (24, 34, 32, 20), 1 / top
    nodes = [
        helper.make_node("Cast", ["images"], ["floats"], to=onnx.TensorProto.FLOAT),
        helper.make_node(
            "ReduceMax", ["floats"], ["peaks"], axes=[1, 2] if shape[3] == 3 else [2, 3], keepdims=0
        ),
        helper.make_node("Unsqueeze", ["peaks", "last"], ["column"]),
        helper.make_node("Mul", ["column", "cell"], ["scores"]),
        helper.make_node("Pad", ["scores", "pads"], ["padded"]),
        helper.make_node("Add", ["padded", "boxes"], ["table"]),
        helper.make_node("Cast", ["table"], ["out"], to=10 if dtype == np.float16 else 1),
    ]
    constants = {"last": [2], "cell": cell, "pads": [0, 4, 0, 0, 0, 0], "boxes": boxes}
    output = (np.float16 if dtype == np.float16 else np.float32, [shape[0], 7, 84])
    metadata = {"names": {0: "red", 1: "green", 2: "blue"}, "imgsz": [64, 64], **metadata}
    return save(path, nodes, {"images": (dtype, shape)}, {"out": output}, constants, metadata)


def pretend_card(monkeypatch):
    """Send "cuda" down a card's path, on the CPU provider."""
    open_session = providers.open_session
    monkeypatch.setattr(devices, "choose", lambda wanted: devices.Device(wanted))
    monkeypatch.setattr(providers, "open_session", lambda model, *how: open_session(model, "cpu"))


def paint(path, rgb=(200, 150, 120)):
    """A plain photo, 200 wide and 100 high."""
    cv2.imencode(".png", np.full((100, 200, 3), rgb[::-1], np.uint8))[1].tofile(path)
    return path


def dataset(folder, count=1, classes=(), **image_details):
    """Labels, with no boxes, of photos whose red level is 130 plus their number."""
    paths = [paint(folder / f"照片{i:03}.png", (130 + i, 125, 120)) for i in range(count)]
    return Labels.build(
        Images.build([path.name for path in paths], paths, **image_details), classes, [], [], []
    )

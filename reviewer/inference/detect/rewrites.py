"""Changes to a model's graph, in memory, that make it quicker: most move the host's work onto the card.

None of them is trusted: `verify_rewrites` compares the result with the untouched graph before it is used.
"""

from copy import copy
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from reviewer.inference.layouts.base import Cells
from reviewer.inference.runtime.network import FLOOR_INPUT, Network, Tensor


def halve_precision(model: onnx.ModelProto) -> None:
    """Compute in float16, between an input and outputs that stay as they are."""
    from onnxruntime.transformers.float16 import convert_float_to_float16

    model.CopyFrom(convert_float_to_float16(model, keep_io_types=True))


def spell_out_softmax(model: onnx.ModelProto) -> None:
    """Write each softmax over the channels as steps on whole tensors.

    On a CPU, ONNX Runtime's own cuts YOLOv8's distances into rows of 16: a tenth of a nano model's time.
    """
    graph, opset = (
        model.graph,
        next(one.version for one in model.opset_import if one.domain in ("", "ai.onnx")),
    )
    nodes = _Nodes(graph, "softmax")
    for node in graph.node:
        axis = next((one.i for one in node.attribute if one.name == "axis"), -1)
        if node.op_type != "Softmax" or axis != 1 or opset < 13:  # Before 13, it flattened the later axes.
            nodes.added.append(node)
            continue
        axes = np.array([axis], np.int64)
        peak = (
            nodes.add("ReduceMax", node.input[0], axes=[axis])
            if opset < 18
            else nodes.add("ReduceMax", node.input[0], axes)
        )
        powers = nodes.add("Exp", nodes.add("Sub", node.input[0], peak))
        nodes.add("Div", powers, nodes.add("ReduceSum", powers, axes))
        nodes.added[-1].output[0] = node.output[0]
    rewritten = list(map(copy, nodes.added))
    del graph.node[:]
    graph.node.extend(rewritten)


def take_bytes(model: onnx.ModelProto, network: Network, tables: Tensor) -> None:
    """Take (batch, height, width, channels) bytes, and look each up in its channel's row of `tables`."""
    graph, name = model.graph, "reviewer/bytes"
    (image,) = (entry for entry in graph.input if entry.name == network.input_name)
    sides = [network.fixed_height, network.fixed_width]
    offsets = 256 * np.arange(network.channels, dtype=np.int32)
    nodes = _Nodes(graph, "input")
    pixels = name
    if not network.channels_last:
        pixels, offsets = nodes.add("Transpose", name, perm=[0, 3, 1, 2]), offsets[:, None, None]
    entries = nodes.add("Add", nodes.add("Cast", pixels, to=TensorProto.INT32), offsets)
    nodes.add("Gather", tables.ravel(), entries)
    nodes.added[-1].output[0] = image.name
    for place, node in enumerate(nodes.added):
        graph.node.insert(place, node)
    shape = [network.fixed_batch, *sides, network.channels]
    image.CopyFrom(helper.make_tensor_value_info(name, TensorProto.UINT8, shape))


def take_batches(model: onnx.ModelProto) -> None:
    """Free a batch that was fixed at one. In a `Reshape`, a leading 0 stands for the input's own size."""
    graph = model.graph
    constants = {tensor.name: tensor for tensor in graph.initializer}
    for entry in graph.input:
        if entry.name not in constants and entry.name != FLOOR_INPUT:
            entry.type.tensor_type.shape.dim[0].dim_param = "reviewer/batch"
    varying = {entry.name for entry in graph.input} - constants.keys()
    nodes = _Nodes(graph, "shape")
    for node in graph.node:
        if node.op_type == "Constant" and node.attribute[0].name == "value":
            constants[node.output[0]] = node.attribute[0].t
        if node.op_type != "Shape" and varying.intersection(node.input):
            varying.update(node.output)
        if node.op_type == "Reshape" and node.input[0] in varying and node.input[1] in constants:
            shape = numpy_helper.to_array(constants[node.input[1]])
            if shape[:1].tolist() == [1]:
                node.input[1] = nodes.constant(np.array([0, *shape[1:]], np.int64))
                del node.attribute[:]  # `allowzero`, which would take the 0 as it is
    del graph.value_info[:]
    for entry in graph.output:
        entry.type.tensor_type.ClearField("shape")


def cut_to_best_cells(model: onnx.ModelProto, cells: Cells, others: bool) -> None:
    """Give only the cells that pass the floor: (cells, channels) values, and (2, cells) images and numbers.

    This is the test that `Cells.decode` makes, so no box can be lost, however dense the scene. With
    `others`, the other outputs follow.
    """
    graph = model.graph
    gate = np.zeros(cells.channels, np.float32)
    gate[cells.gate] = 1
    nodes = _Nodes(graph, "cut")
    table, kind = graph.output[cells.output].name, graph.output[cells.output].type.tensor_type.elem_type
    if cells.channels_first:
        table = nodes.add("Transpose", table, perm=[0, 2, 1])
    over = nodes.add("Greater", nodes.add("Cast", table, to=TensorProto.FLOAT), FLOOR_INPUT)
    places = nodes.add("NonZero", nodes.add("MatMul", nodes.add("Cast", over, to=TensorProto.FLOAT), gate))
    values = nodes.add("GatherND", table, nodes.add("Transpose", places))
    graph.node.extend(nodes.added)
    graph.input.append(helper.make_tensor_value_info(FLOOR_INPUT, TensorProto.FLOAT, [1]))
    kept = [copy(entry) for at, entry in enumerate(graph.output) if others and at != cells.output]
    del graph.output[:]
    graph.output.append(helper.make_tensor_value_info(values, kind, None))
    graph.output.append(helper.make_tensor_value_info(places, TensorProto.INT64, None))
    graph.output.extend(kept)


class _Nodes:
    """Names new nodes and constants. The constants join the graph at once; the nodes are left to place."""

    def __init__(self, graph: onnx.GraphProto, prefix: str) -> None:
        self._graph, self._prefix = graph, f"reviewer/{prefix}"
        self.added: list[onnx.NodeProto] = []

    def constant(self, value: Tensor) -> str:
        name = f"{self._prefix}/constant{len(self._graph.initializer)}"
        self._graph.initializer.append(numpy_helper.from_array(value, name))
        return name

    def add(self, operator: str, *inputs: str | Tensor, **attributes: Any) -> str:
        name = f"{self._prefix}/{operator}{len(self.added)}"
        names = [given if isinstance(given, str) else self.constant(given) for given in inputs]
        self.added.append(helper.make_node(operator, names, [name], name, **attributes))
        return name

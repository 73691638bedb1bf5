"""Features from inside a detector: its feature maps, averaged over each quarter of a box."""

from contextlib import suppress

import numpy as np
import onnx

from reviewer.core.arrays import Floats
from reviewer.inference.embed.opening import tried
from reviewer.inference.embed.vectors import Vectors, unit
from reviewer.inference.modelfile import ModelFile
from reviewer.inference.runtime.network import Tensor

STRIDES = (8, 16, 32)
_LAYOUT_WEIGHT = 0.5
"""How much the differences between a box's quarters count, beside their mean."""


def choose_maps(file: ModelFile, size: tuple[int, int]) -> list[str]:
    """At each of `STRIDES`, the input of a convolution that has the most channels; of equals, the last.

    Those join the backbone's branches, or the neck's. The heads' maps may describe only the box's edges.
    There are none for a graph that has no convolutions, or that cannot be taken apart.
    """
    with suppress(Exception):  # whatever is odd about a graph, the built-in descriptor still works
        model = onnx.load(file.path, format="protobuf")
        names = list(dict.fromkeys(node.input[0] for node in model.graph.node if node.op_type == "Conv"))
        _cut_after(model.graph, names)
        model.graph.node.extend(onnx.helper.make_node("Shape", [n], [f"reviewer/{n}"]) for n in names)
        for output in model.graph.output:
            output.name = f"reviewer/{output.name}"
        shapes = [shape.tolist() for shape in tried(file, "cpu", size, model.SerializeToString())[1]]
        widest = {}
        for name, shape in sorted(zip(names, shapes, strict=True), key=lambda pair: pair[1][1]):
            if len(shape) == 4 and round(size[0] / shape[3]) == round(size[1] / shape[2]):
                widest[round(size[0] / shape[3])] = name
        return [widest[stride] for stride in STRIDES if stride in widest]
    return []


def tapped(file: ModelFile, names: list[str]) -> bytes:
    """The model's graph, with these maps as its only outputs."""
    model = onnx.load(file.path, format="protobuf")
    _cut_after(model.graph, names)
    content: bytes = model.SerializeToString()
    return content


def _cut_after(graph: onnx.GraphProto, names: list[str]) -> None:
    """Make these tensors the outputs, and drop the nodes that come after the last of them."""
    wanted = set(names)
    last = max(at for at, node in enumerate(graph.node) if wanted.intersection(node.output))
    del graph.node[last + 1 :], graph.output[:], graph.value_info[:]
    graph.output.extend(onnx.ValueInfoProto(name=name) for name in names)


def pooled(maps: list[Tensor], corners: Floats) -> Vectors:
    """From one input's (channels, rows, columns) maps, for (boxes, 4) corners in fractions of the input."""
    parts = []
    for one in maps:
        quarters = np.array([_quarters(one, box) for box in corners])  # (boxes, 4, channels)
        mean = quarters.mean(axis=1, keepdims=True)
        parts.append(unit((mean + _LAYOUT_WEIGHT * (quarters - mean)).reshape(len(corners), -1)))
    return np.hstack(parts)


def _quarters(one: Tensor, corners: Floats) -> Vectors:
    """(4, channels): the mean over each quarter of a box, with each cell weighted by its share of that."""
    rows, down = _halves(corners[1], corners[3], one.shape[1])
    columns, across = _halves(corners[0], corners[2], one.shape[2])
    means: Vectors = down @ one[:, rows, columns] @ across.T
    return means.reshape(-1, 4).T


def _halves(low: float, high: float, cells: int) -> tuple[slice, Vectors]:
    """The cells that a span of fractions touches, and (2, those cells) their weights in each half of it."""
    first = min(max(int(low * cells), 0), cells - 1)
    starts = np.arange(first, min(max(int(high * cells), first) + 1, cells))
    edges = np.array([[low], [(low + high) / 2], [high]]) * cells
    shares = (np.minimum(edges[1:], starts + 1) - np.maximum(edges[:-1], starts)).clip(1e-9)
    return slice(first, first + len(starts)), (shares / shares.sum(axis=1, keepdims=True)).astype(np.float32)

"""An open model: what it takes, what its metadata says, and running it."""

import ast
import json
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from reviewer.core.errors import InputError
from reviewer.core.i18n import later, tr
from reviewer.inference.modelfile import ModelFile
from reviewer.inference.runtime import providers
from reviewer.inference.runtime.devices import Device

Tensor = NDArray[Any]

_TYPES = {
    "tensor(float)": "float32",
    "tensor(float16)": "float16",
    "tensor(double)": "float64",
    "tensor(uint8)": "uint8",
    "tensor(int8)": "int8",
    "tensor(int32)": "int32",
    "tensor(int64)": "int64",
}
_MAX_METADATA = 1 << 20
FLOOR_INPUT = "reviewer/floor"
"""The confidence floor, in a graph that was cut to its best cells."""


class DeviceFailure(InputError):
    """ONNX Runtime could not load or run the model, which may be the device's fault."""


class Network:
    """On the CPU, `run` may be called from several threads at once. `graph` is the file, rewritten."""

    def __init__(self, file: ModelFile, device: Device, threads: int = 1, graph: bytes | None = None) -> None:
        self.file, self.device = file, device
        try:
            self._session = providers.open_session(graph or file.path, device.kind, device.card, threads)
        except providers.RuntimeFailure as failure:
            reason = tr("ONNX Runtime reports: {reason}", reason=failure)
            if "_TRT" in str(failure):
                reason = tr("Its NMS is a TensorRT plugin. Export it without --end2end, or add --max-wh 640.")
            text = later("{path} cannot be loaded as an ONNX model on {device}. {reason}")
            raise DeviceFailure(tr(text, path=file.path, device=device.name, reason=reason)) from failure
        written = self._session.get_modelmeta().custom_metadata_map
        self.metadata: dict[str, Any] = {key: _literal(text) for key, text in written.items()}
        inputs = [entry for entry in self._session.get_inputs() if entry.name != FLOOR_INPUT]
        self.is_cut = len(inputs) < len(self._session.get_inputs())
        images = [entry for entry in inputs if len(entry.shape) == 4]
        # Some models also take the size that they should scale their boxes to. They get the input's own.
        self._size_inputs = [entry for entry in inputs if len(entry.shape) == 2 and entry.shape[1] == 2]
        usable = len(images) == 1 == len(inputs) - len(self._size_inputs)
        shape = [n if isinstance(n, int) and n > 0 else None for n in images[0].shape] if usable else []
        if not (usable and {shape[1], shape[3]} & {1, 3, None} and all(e.type in _TYPES for e in inputs)):
            text = later("{path} does not take one image as its input. It takes {shapes}.")
            raise InputError(tr(text, path=file.path, shapes=describe((e.name, e.shape) for e in inputs)))
        self.input_name: str = images[0].name
        self.dtype = np.dtype(_TYPES[images[0].type])
        self.channels_last = shape[3] in (1, 3) and shape[1] not in (1, 3)
        self.fixed_batch = shape[0]
        sides = (shape[3], *shape[1:3]) if self.channels_last else shape[1:]
        channels, self.fixed_height, self.fixed_width = sides
        self.channels = 1 if (channels or self.metadata.get("channels")) == 1 else 3
        self.output_names: list[str] = [entry.name for entry in self._session.get_outputs()]
        self.input_summary = f"{describe([(self.input_name, images[0].shape)])} {self.dtype}"

    @property
    def names(self) -> tuple[str, ...]:
        """The class names in the metadata, if any."""
        names = self.metadata.get("names")
        if isinstance(names, dict):
            by_number = {str(key): name for key, name in names.items()}
            names = [by_number.get(str(number), number) for number in range(len(names))]
        return tuple(map(str, names)) if isinstance(names, list | tuple) else ()

    @property
    def has_nms(self) -> bool:
        """Whether Ultralytics exported it with `nms=True`."""
        arguments = self.metadata.get("args")
        return isinstance(arguments, dict) and bool(arguments.get("nms"))

    def empty_batch(self, count: int, size: tuple[int, int]) -> Tensor:
        width, height = size
        shape = (height, width, self.channels) if self.channels_last else (self.channels, height, width)
        return np.zeros((self.fixed_batch or count, *shape), self.dtype)

    def planes(self, batch: Tensor, slot: int) -> Tensor:
        """A (channels, height, width) view of one image of a batch."""
        image: Tensor = batch[slot]
        return image.transpose(2, 0, 1) if self.channels_last else image

    def run(self, batch: Tensor, floor: float = 0.0) -> list[Tensor]:
        """The outputs, with every kind of float as float32. Raises `RuntimeFailure`."""
        feed = {self.input_name: batch}
        if self.is_cut:
            feed[FLOOR_INPUT] = np.array([floor], np.float32)
        for entry in self._size_inputs:
            height, width = self.planes(batch, 0).shape[1:]
            # RT-DETR's family has the width first, and PaddleDetection takes how much the photo was scaled.
            size = {"orig_target_sizes": (width, height), "scale_factor": (1, 1)}.get(
                entry.name, (height, width)
            )
            feed[entry.name] = np.array([size] * len(batch), _TYPES[entry.type])
        try:
            outputs = [np.asarray(output) for output in self._session.run(None, feed)]
        except Exception as error:
            raise providers.RuntimeFailure(providers.reason_for(error)) from error
        if len(batch) > 1 and outputs[0].ndim > 2 and len(outputs[0]) != len(batch):
            raise providers.RuntimeFailure(tr("the output does not have one entry for each image"))
        return [out.astype(np.float32, copy=False) if out.dtype.kind == "f" else out for out in outputs]

    def failed(self, failure: providers.RuntimeFailure, batch: Tensor) -> DeviceFailure:
        text = later("{path} failed on {device} with an input of {shape}. ONNX Runtime reports: {reason}")
        where = {"path": self.file.path, "device": self.device.name, "shape": list(batch.shape)}
        return DeviceFailure(tr(text, **where, reason=failure))


def describe(shapes: Iterable[tuple[str, Sequence[object]]]) -> str:
    """Named shapes as text, such as "output0 [1, 84, 8400]"."""
    return ", ".join(f"{name} [{', '.join(map(str, shape))}]" for name, shape in shapes)


def _literal(text: str) -> Any:
    """Ultralytics writes Python literals and plain words; other exporters write JSON."""
    if len(text) <= _MAX_METADATA:
        for parse in (ast.literal_eval, json.loads):
            with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                return parse(text)
    return text

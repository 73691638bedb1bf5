"""What can be told from a model's file without loading it. Nothing here ever unpickles."""

import hashlib
import os
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from reviewer.core.cache import stamp
from reviewer.core.errors import InputError
from reviewer.core.files import unreadable
from reviewer.core.i18n import later, tr
from reviewer.core.training import read_training

if TYPE_CHECKING:
    import onnx

MAX_BYTES = 2 << 30
"""Protobuf's limit, and so ONNX's. Larger models keep their weights in other files."""

_TORCH_SUFFIXES = {".pt", ".pth", ".ckpt", ".torchscript"}
_TORCH_HEADS = (b"PK\x03\x04", b"\x80\x02")
_FOREIGN_SUFFIXES = {".weights", ".engine", ".trt", ".tflite", ".pb", ".h5", ".safetensors", ".mlmodel"}
_LOCATION = "location"
"""The key under which a tensor names the file that holds it."""


@dataclass(frozen=True)
class ModelFile:
    path: Path
    digest: str
    """Of the content, with that of any separate weight files."""
    trained_size: tuple[int, int] | None = None
    """The height and width of the input, where a training folder gives them."""

    def operators(self) -> frozenset[str]:
        """The graph's operators, which tell classifiers and classic YOLO versions apart."""
        return frozenset(node.op_type for node in _graph(self.path).node)


class Checkpoint(InputError):
    """The model is a PyTorch file, which `checkpoints.export` can turn into ONNX."""

    def __init__(self, path: Path, size: tuple[int, int] | None = None) -> None:
        text = later(
            "{path} looks like a PyTorch checkpoint. Loading one can run any code, so it is never "
            "opened. Export it and open the .onnx file: yolo export model={name} format=onnx "
            "(for YOLOv5: python export.py --weights {name} --include onnx)"
        )
        super().__init__(tr(text, path=path, name=path.name))
        self.path, self.size = path, size


def identify(path: Path) -> ModelFile:
    """A file, or a training folder's weights. Raises `InputError` if missing or plainly not ONNX."""
    training = read_training(path)
    path, size = (training.weights(), training.size) if training else (path, None)
    try:
        if _is_checkpoint(path):
            raise Checkpoint(path, size)
        digest, weight_files = _scan(path, stamp(path))
        parts = [_weights_digest(file, stamp(file)) for file in weight_files]
    except OSError as error:
        raise unreadable(error.filename or path, error) from error
    return ModelFile(path, hashlib.sha256("".join([digest, *parts]).encode()).hexdigest()[:32], size)


def _is_checkpoint(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as stream:
        return path.suffix.lower() in _TORCH_SUFFIXES or stream.read(4).startswith(_TORCH_HEADS)


@lru_cache(16)
def _scan(path: Path, version: tuple[int, ...]) -> tuple[str, tuple[Path, ...]]:
    if path.suffix.lower() in _FOREIGN_SUFFIXES or version[0] > MAX_BYTES or not path.is_file():
        raise InputError(tr("{path} is not an ONNX file. Export the model to ONNX first.", path=path))
    content = path.read_bytes()
    # Importing `onnx` takes half a second, and a model that lacks this word has no separate weights.
    graph = _graph(path) if _LOCATION.encode() in content else None
    tensors = [*graph.initializer, *(one.t for node in graph.node for one in node.attribute)] if graph else []
    names = {entry.value for tensor in tensors for entry in tensor.external_data if entry.key == _LOCATION}
    # ONNX Runtime reads weights only from below the model's folder, and reports those that are missing.
    files = [Path(os.fsdecode(name)) for name in sorted(names)]
    inside = [path.parent / file for file in files if not file.is_absolute() and ".." not in file.parts]
    return hashlib.sha256(content).hexdigest(), tuple(file for file in inside if os.path.isfile(file))


def _graph(path: Path) -> "onnx.GraphProto":
    """It is empty for a damaged file, which ONNX Runtime goes on to explain."""
    import onnx

    with suppress(Exception):  # protobuf's errors share no other base
        return onnx.load(path, format="protobuf", load_external_data=False).graph
    return onnx.GraphProto()


@lru_cache(16)
def _weights_digest(path: Path, version: tuple[int, ...]) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()

"""What can be told from a model's file without loading it. Nothing here ever unpickles."""

import hashlib
import os
import re
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from reviewer.core.cache import stamp
from reviewer.core.errors import InputError
from reviewer.core.files import unreadable
from reviewer.core.i18n import later, tr

MAX_BYTES = 2 << 30
"""Protobuf's limit, and so ONNX's. Larger models keep their weights in other files."""

_TORCH_SUFFIXES = {".pt", ".pth", ".ckpt", ".torchscript"}
_TORCH_HEADS = (b"PK\x03\x04", b"\x80\x02")
_FOREIGN_SUFFIXES = {".weights", ".engine", ".trt", ".tflite", ".pb", ".h5", ".safetensors", ".mlmodel"}
_TELLING_OPERATORS = "Concat|GlobalAveragePool|LeakyRelu|MaxPool|Mish|Sigmoid|Softplus|Tanh"
# In protobuf: a tensor's entry {key: "location", value: NAME}, and a node's `op_type`. A search for them
# takes far less time than importing `onnx` does.
_WEIGHTS_FILE = re.compile(rb"\x0a\x08location\x12([\x01-\x7f])")
_OPERATOR = re.compile(rb"\x22[\x04-\x11](%s)" % _TELLING_OPERATORS.encode())


@dataclass(frozen=True)
class ModelFile:
    path: Path
    digest: str
    """Of the content, with that of any separate weight files."""

    def operators(self) -> frozenset[str]:
        """Those of the graph's operators that tell classifiers and classic YOLO versions apart."""
        return frozenset(name.decode() for name in _OPERATOR.findall(self.path.read_bytes()))


def identify(path: Path) -> ModelFile:
    """Raises `InputError` if the file is missing or plainly not ONNX."""
    try:
        digest, weight_files = _scan(path, stamp(path))
        parts = [_weights_digest(file, stamp(file)) for file in weight_files]
    except OSError as error:
        raise unreadable(error.filename or path, error) from error
    return ModelFile(path, hashlib.sha256("".join([digest, *parts]).encode()).hexdigest()[:32])


@lru_cache(16)
def _scan(path: Path, version: tuple[int, ...]) -> tuple[str, tuple[Path, ...]]:
    if path.suffix.lower() in _FOREIGN_SUFFIXES or version[0] > MAX_BYTES or not path.is_file():
        raise InputError(tr("{path} is not an ONNX file. Export the model to ONNX first.", path=path))
    content = b"" if path.suffix.lower() in _TORCH_SUFFIXES else path.read_bytes()
    if path.suffix.lower() in _TORCH_SUFFIXES or content.startswith(_TORCH_HEADS):
        text = later(
            "{path} looks like a PyTorch checkpoint. Loading one can run any code, so it is never "
            "opened. Export it and open the .onnx file: yolo export model={name} format=onnx "
            "(for YOLOv5: python export.py --weights {name} --include onnx)"
        )
        raise InputError(tr(text, path=path, name=path.name))
    names = {content[found.end() : found.end() + found[1][0]] for found in _WEIGHTS_FILE.finditer(content)}
    # ONNX Runtime reads weights only from below the model's folder, and reports those that are missing.
    files = [Path(os.fsdecode(name)) for name in sorted(names)]
    inside = [path.parent / file for file in files if not file.is_absolute() and ".." not in file.parts]
    return hashlib.sha256(content).hexdigest(), tuple(file for file in inside if os.path.isfile(file))


@lru_cache(16)
def _weights_digest(path: Path, version: tuple[int, ...]) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()

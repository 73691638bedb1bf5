"""Loading ONNX Runtime, and opening a model on a provider that is then checked to really run it."""

import ctypes
import io
import os
import re
import sys
from contextlib import redirect_stdout
from functools import cache
from pathlib import Path
from typing import Any

from reviewer.core.errors import InputError
from reviewer.core.i18n import tr

PROVIDERS = {
    "cpu": "CPUExecutionProvider",
    "cuda": "CUDAExecutionProvider",
    "tensorrt": "TensorrtExecutionProvider",
    "directml": "DmlExecutionProvider",
    "coreml": "CoreMLExecutionProvider",
}
_FATAL_ONLY = 4
_CUDNN = "cudnn64_9.dll" if sys.platform == "win32" else "libcudnn.so.9"


class RuntimeFailure(Exception):
    """ONNX Runtime could not do something. The message is its own reason."""


@cache
def load() -> Any:
    """The `onnxruntime` module, with telemetry off. On Windows, call this before importing Qt."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    try:
        import onnxruntime

        onnxruntime.disable_telemetry_events()
    except (ImportError, AttributeError) as error:
        text = tr(
            "ONNX Runtime cannot be loaded ({reason}). Uninstall every onnxruntime package, then "
            "install one: onnxruntime-gpu for an NVIDIA card, or else onnxruntime.",
            reason=error,
        )
        raise InputError(text) from error
    onnxruntime.set_default_logger_severity(_FATAL_ONLY)
    return onnxruntime


def is_installed(kind: str) -> bool:
    """Whether this build has the provider, which does not mean that it can run."""
    return PROVIDERS[kind] in load().get_available_providers()


def cuda_version() -> str:
    """The CUDA that this build needs, or "" if it needs none."""
    return str(getattr(load(), "cuda_version", None) or "")


@cache
def load_nvidia_libraries() -> tuple[str, ...]:
    """Load CUDA and cuDNN, from pip's packages or the system. Returns the libraries that are missing."""
    with redirect_stdout(io.StringIO()) as printed:
        load().preload_dlls()
    missing = re.findall(r"Failed to load (\S+?):", printed.getvalue())
    try:
        ctypes.CDLL(_CUDNN)  # `preload_dlls` passes over its absence in silence, yet convolutions need it
    except OSError:
        missing.append(_CUDNN)
    return tuple(dict.fromkeys(missing))


def built_in(name: str) -> bytes:
    """One of the small models in `graphs`. They are kept compiled, since `onnx` is slow to import.

    After editing a source, compile it with `onnx.save(onnx.load("NAME.onnxtxt"), "NAME.onnx")`.
    """
    return (Path(__file__).with_name("graphs") / f"{name}.onnx").read_bytes()


def open_session(model: Path | bytes, kind: str, card: int = 0, threads: int = 1) -> Any:
    """An `InferenceSession` whose first provider is that of `kind`, or else `RuntimeFailure`."""
    runtime = load()
    options = runtime.SessionOptions()
    options.log_severity_level = _FATAL_ONLY
    options.intra_op_num_threads = threads
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.enable_mem_pattern = kind != "directml"
    on_card = {"device_id": card}
    cuda = PROVIDERS["cuda"], on_card | {"cudnn_conv_algo_search": "HEURISTIC"}  # quicker to start
    first: dict[str, list[Any]] = {
        "cpu": [],
        "cuda": [cuda],
        "tensorrt": [(PROVIDERS["tensorrt"], on_card), cuda],
        "directml": [(PROVIDERS["directml"], on_card)],
        "coreml": [PROVIDERS["coreml"]],
    }
    if kind in ("cuda", "tensorrt"):
        load_nvidia_libraries()
    source, providers = model if isinstance(model, bytes) else str(model), [*first[kind], PROVIDERS["cpu"]]
    try:
        session = runtime.InferenceSession(source, options, providers, enable_fallback=0)
    except Exception as error:  # its exception classes share no other base
        raise RuntimeFailure(reason_for(error)) from error
    session.disable_fallback()
    if session.get_providers()[0] != PROVIDERS[kind]:
        raise RuntimeFailure(tr("the provider's libraries could not be loaded"))
    return session


def reason_for(error: Exception) -> str:
    """ONNX Runtime's message on one line, without its prefix."""
    return " ".join(re.sub(r"^\[ONNXRuntimeError\] : \d+ : \w+ :", "", str(error)).split())[:500]

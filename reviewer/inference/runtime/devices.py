"""Choosing the device, and saying why a graphics card cannot be used."""

import os
import sys
from dataclasses import dataclass
from functools import cache
from importlib import metadata

import numpy as np

from reviewer.core.errors import InputError
from reviewer.core.i18n import later, tr
from reviewer.core.notes import Note
from reviewer.inference.runtime import nvidia, providers
from reviewer.inference.settings import DEVICES

AUTOMATIC = ("cuda", "directml", "cpu")
"""TensorRT takes minutes to prepare a model, and CoreML may lower its precision, so both are on request."""
_PACKAGES = ("onnxruntime", "onnxruntime-gpu", "onnxruntime-directml")
_OLDEST_CARD_FOR_CUDA_13 = (7, 5)


@dataclass(frozen=True)
class Device:
    kind: str
    card: int = 0
    notes: tuple[Note, ...] = ()

    @property
    def name(self) -> str:
        return DEVICES[self.kind]


def choose(wanted: str) -> Device:
    """The device for a setting. One that was named and cannot run is an `InputError`."""
    kind, _, number = wanted.partition(":")
    card = int(number or 0)
    if kind != "auto":
        if reason := obstacle(kind, card):
            raise InputError(tr("{device} cannot be used. {reason}", device=DEVICES[kind], reason=reason))
        return Device(kind, card)
    kind = next(kind for kind in AUTOMATIC if not obstacle(kind, card))
    if kind == "cpu" and nvidia.survey().present:
        return cpu_instead(obstacle("cuda", card))
    return Device(kind, card)


def cpu_instead(reason: str) -> Device:
    text = tr("The model runs on the CPU although this machine has a graphics card. {reason}", reason=reason)
    return Device("cpu", notes=(Note("gpu-unused", text, "warning"),))


def obstacle(kind: str, card: int = 0) -> str:
    """Why a device cannot run and what to do about it, or "" once it has really run a small model."""
    if kind == "cpu":
        return ""
    if kind in ("cuda", "tensorrt") and (reason := _nvidia_obstacle(card)):
        return reason
    if not providers.is_installed(kind):
        if kind == "directml":
            return tr("It needs Windows, and onnxruntime-directml in place of any other onnxruntime package.")
        return tr("The installed ONNX Runtime does not include {device}.", device=DEVICES[kind])
    failure = _probe(kind, card)
    if failure and kind == "tensorrt":
        return obstacle("cuda", card) or tr("Install TensorRT 10 and put its libraries on the search path.")
    if failure and kind == "cuda" and (missing := providers.load_nvidia_libraries()):
        reason = tr("NVIDIA's libraries are missing ({names}).", names=", ".join(missing))
        return _with_remedy(reason, 'install "onnxruntime-gpu[cuda,cudnn]"')
    return failure and tr("ONNX Runtime reports: {reason}", reason=failure)


def packages() -> dict[str, str]:
    """The version of each installed ONNX Runtime package. They share one folder, so one is right."""
    return {name: found.version for name in _PACKAGES for found in metadata.distributions(name=name)}


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _with_remedy(reason: str, *pip_commands: str) -> str:
    """Each command has its own line, since no way to join two suits every shell.

    This program has an environment of its own, which a bare `pip` would not install into.
    """
    if getattr(sys, "frozen", False):
        text = later(
            "{reason} Nothing can be added to this stand-alone program. To use the card, start reviewer "
            "from its source folder instead: python packaging/run.py"
        )
        return tr(text, reason=reason)
    lines = "".join(f'\n  pip --python "{sys.executable}" {command}' for command in pip_commands)
    return tr("{reason} Run:{commands}", reason=reason, commands=lines)


def _nvidia_obstacle(card: int) -> str:
    machine = nvidia.survey()
    if not machine.present:
        return tr("No NVIDIA card was found.")
    if machine.cuda is None:
        return tr("NVIDIA's driver is not installed. Install version 580 or later.")
    if card >= len(machine.cards):
        return tr(
            "NVIDIA's driver offers no card number {number}. Check nvidia-smi and CUDA_VISIBLE_DEVICES.",
            number=card,
        )
    old = machine.cuda < (13, 0) or machine.cards[card].capability < _OLDEST_CARD_FOR_CUDA_13
    package = "onnxruntime-gpu[cuda,cudnn]" + ("==1.26.0" if old else "")
    cudnn = ' "nvidia-cudnn-cu12<9.11"' * old  # later ones dropped the GTX 10 series
    commands = f"uninstall -y {' '.join(packages() or _PACKAGES)}", f'install "{package}"{cudnn}'
    if machine.cuda < (12, 0):
        return tr("NVIDIA's driver is too old. Install version 580 or later.")
    if not providers.is_installed("cuda"):
        return _with_remedy(tr("The installed ONNX Runtime has no CUDA support."), *commands)
    if old and providers.cuda_version().startswith("13"):
        reason = tr("This ONNX Runtime needs CUDA 13, but the card or its driver needs CUDA 12.")
        return _with_remedy(reason, *commands)
    return ""


@cache
def _probe(kind: str, card: int) -> str:
    """Run one convolution, which needs all of a provider's libraries. Returns the failure, if any."""
    ones = np.ones((1, 1, 3, 3), np.float32)
    try:
        providers.open_session(providers.built_in("probe"), kind, card).run(None, {"x": ones})
    except Exception as error:
        return providers.reason_for(error)
    return ""

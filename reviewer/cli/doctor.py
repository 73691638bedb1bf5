"""`reviewer doctor`: what inference will run on, and how to enable the GPU."""

import argparse
import sys
from typing import Any

from reviewer import __version__
from reviewer.cli.console import print_json
from reviewer.core.i18n import later, tr
from reviewer.inference.runtime import devices, nvidia, providers
from reviewer.inference.settings import DEVICES


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def run(args: argparse.Namespace) -> int:
    found = _diagnose()
    if args.json:
        print_json(found)
        return 0
    driver = f"; the driver supports CUDA {found['driver_cuda']}" if found["driver_cuda"] else ""
    facts = {
        "reviewer": f"{__version__} on Python {sys.version.split()[0]}",
        "ONNX Runtime": f"{found['onnxruntime']} ({', '.join(found['packages'])}), telemetry off",
        "Processor": f"{found['cores']} cores",
        "NVIDIA cards": (", ".join(found["cards"]) or "none in reach") + driver,
    }
    states = {f"--device {k}": f"no. {why}" if why else "works" for k, why in found["obstacles"].items()}
    for table in (facts, states):
        print("\n".join(f"{name:<19}{value}" for name, value in table.items()), end="\n\n")
    print(f"By default, models run on: {DEVICES[found['default']]}")
    for warning in found["warnings"]:
        print(f"warning: {warning}")
    return 0


def _diagnose() -> dict[str, Any]:
    """The object that `--json` prints. Each device is tried by running a small model on it."""
    machine, packages, chosen = nvidia.survey(), devices.packages(), devices.choose("auto")
    warnings = [note.text for note in chosen.notes]
    if len(packages) > 1:
        text = later("{names} overwrite each other's files. Uninstall them all, then install just one.")
        warnings.append(tr(text, names=", ".join(packages)))
    return {
        "onnxruntime": providers.load().__version__,
        "packages": packages,
        "cores": devices.cores(),
        "cards": [card.name for card in machine.cards],
        "driver_cuda": ".".join(map(str, machine.cuda or ())),
        "obstacles": {kind: devices.obstacle(kind) for kind in DEVICES if kind != "auto"},
        "default": chosen.kind,
        "warnings": warnings,
    }

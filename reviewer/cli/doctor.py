"""`reviewer doctor`: what inference will run on, and how to enable the GPU."""

import argparse
import sys

from reviewer import __version__
from reviewer.cli.console import print_json
from reviewer.inference.runtime.diagnosis import diagnose
from reviewer.inference.settings import DEVICES


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def run(args: argparse.Namespace) -> int:
    found = diagnose()
    if args.json:
        print_json(found)
        return 0
    driver = f"; the driver supports CUDA {found.driver_cuda}" if found.driver_cuda else ""
    facts = {
        "reviewer": f"{__version__} on Python {sys.version.split()[0]}",
        "ONNX Runtime": f"{found.onnxruntime} ({', '.join(found.packages)}), telemetry off",
        "Processor": f"{found.cores} cores",
        "NVIDIA cards": (", ".join(found.cards) or "none in reach") + driver,
    }
    states = {f"--device {kind}": f"no. {why}" if why else "works" for kind, why in found.obstacles.items()}
    for table in (facts, states):
        print("\n".join(f"{name:<19}{value}" for name, value in table.items()), end="\n\n")
    print(f"By default, models run on: {DEVICES[found.default]}")
    for warning in found.warnings:
        print(f"warning: {warning}")
    return 0

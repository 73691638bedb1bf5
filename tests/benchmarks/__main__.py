"""Run a benchmark: `python -m tests.benchmarks [NAME] [its options]`. NAME is `scoring` by default."""

import runpy
import sys
from pathlib import Path

NAMES = (
    "scoring",
    "shapes",
    "window",
    "readers",
    "saving",
    "inference",
    "analysis",
    "suspects",
    "look_alikes",
    "copies",
    "comparison",
    "groups",
    "marks",
    "gallery",
    "reports",
    "calls",
    "tuning",
)

name = sys.argv.pop(1) if sys.argv[1:] and not sys.argv[1].startswith("-") else NAMES[0]
if name not in NAMES:
    sys.exit(f"No benchmark {name!r}. Choose one of: {', '.join(NAMES)}.")
sys.argv[0] = str(Path(__file__).with_name(f"{name}.py"))
runpy.run_module(f"tests.benchmarks.{name}", run_name="__main__", alter_sys=True)

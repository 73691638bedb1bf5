"""`reviewer demo`."""

import argparse
import sys

from reviewer.cli import main, window
from reviewer.review.demo import demo_copy


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "The example is synthetic: drawn circuit boards, and a tiny detector trained on others."


def run(args: argparse.Namespace) -> int:
    dataset, model = demo_copy()
    inputs = [str(dataset), "--model", str(model)]
    print(f"The demo is synthetic. Your writable copy of it is {dataset.parent}", file=sys.stderr)
    if window.has_display():
        return main(inputs)
    print("There is no display, so here are the scores and a report instead of the window.", file=sys.stderr)
    return main(["score", *inputs]) or main(
        ["report", *inputs, "-o", str(dataset.parent.with_name("demo-report.html"))]
    )

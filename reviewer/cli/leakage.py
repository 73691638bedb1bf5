"""The gate on leaked photos, which `duplicates` and `score` share."""

import argparse
import re
from typing import TYPE_CHECKING

from reviewer.core.errors import InputError

if TYPE_CHECKING:
    from reviewer.analysis.copies import Copies


def add_leak_gate(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--max-leaked",
        type=_bound,
        metavar="N",
        help="exit with 1 if more photos than this have leaked from training, as in 0 or 2%%",
    )


def leak_failures(bound: str | None, leaked: int, total: int) -> list[str]:
    if bound is None or leaked <= (float(bound[:-1]) * total / 100 if bound.endswith("%") else int(bound)):
        return []
    return [f"{leaked} of {total} photos have leaked from training; at most {bound} may"]


def require_training(copies: "Copies") -> None:
    if not copies.can_leak:
        found = ", ".join(filter(None, copies.dataset.split_names)) or "none"
        raise InputError(
            "Leakage needs a training split and another, and these splits were found: "
            f"{found}. Name the dataset's own folder or YAML."
        )


def _bound(text: str) -> str:
    if not re.fullmatch(r"[0-9]{1,9}|(100|[0-9]{1,2}(\.[0-9]+)?)%", text):
        raise argparse.ArgumentTypeError(f"{text!r} is neither a count, such as 0, nor a share, such as 2%")
    return text

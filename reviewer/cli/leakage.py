"""The options on leaked photos, which several commands share."""

import argparse
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from reviewer.analysis.tables import Column, Table
from reviewer.analysis.tables.figures import COUNTS, HEADLINE, figure_table
from reviewer.cli.console import print_described, print_notes, progress_bar
from reviewer.core.errors import InputError
from reviewer.core.notes import Note

if TYPE_CHECKING:
    from reviewer.analysis.slices.leakage import Leaks
    from reviewer.metrics.scores import Scores
    from reviewer.review.review import Review

UNASKED = 3000
"""More photos than this take over fifteen seconds the first time."""


def add_leakage_option(parser: argparse.ArgumentParser, *, unasked: bool) -> None:
    default = "for a small dataset" if unasked else "no"
    parser.add_argument(
        "--leakage",
        action=argparse.BooleanOptionalAction,
        default=None if unasked else False,
        help=f"look for photos that leak from training, and score without them too (default: {default})",
    )


def look_for_leaks(review: "Review", asked: bool | None, where: Sequence[str]) -> None:
    """Where it is neither asked nor refused, the files alone decide: never what the cache holds."""
    if asked is False and not where:
        return
    from reviewer.analysis.copies import can_leak, copies_if_few
    from reviewer.analysis.slices.leakage import names_leakage
    from reviewer.formats.discover.preview import is_heavy

    if asked or names_leakage(where):
        with progress_bar("Looking for copies") as progress:
            review.find_copies(progress).require_training()
    elif asked is None and can_leak(review.all_splits) and any(review.images.paths):
        heavy = any(
            is_heavy(replace(review.inputs, split=(name,), predictions=())) for name in review.main_splits
        )
        found, why = None, "Add --leakage."
        try:
            with progress_bar("Looking for copies") as progress:
                found = None if heavy else copies_if_few(review.inputs, UNASKED, progress)
        except InputError as error:
            why = str(error)
        if found is None:
            print_notes([Note("leakage-unchecked", f"Leaks from training were not looked for. {why}")])
        else:
            review.set_copies(found)


def leaks_in(review: "Review", scores: "Scores", *, required: bool) -> "Leaks | None":
    if not review.copies_known:
        return None
    from reviewer.analysis.slices.leakage import LEAKS, leaks

    if (found := leaks(scores, review.facets(LEAKS))) is None and required:
        raise InputError("Only training photos are scored, so --max-leaked has nothing to judge.")
    return found


def leak_figures(leaks: "Leaks | None") -> dict[str, object]:
    """What `score --json` gains."""
    return {"without_leaked": {"leaked": leaks.leaked, **leaks.without.as_dict()}} if leaks else {}


def print_leaks(leaks: "Leaks | None") -> None:
    if leaks:
        print(leaks.text(), end="\n\n")
    if leaks and leaks.leaked:
        figures = figure_table([leaks.with_them, leaks.without], None, HEADLINE + COUNTS)
        print_described(Table("", Column("", "Leaked photos", ["With", "Without"]), *figures.columns))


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


def _bound(text: str) -> str:
    if not re.fullmatch(r"[0-9]{1,9}|(100|[0-9]{1,2}(\.[0-9]+)?)%", text):
        raise argparse.ArgumentTypeError(f"{text!r} is neither a count, such as 0, nor a share, such as 2%")
    return text

"""`reviewer duplicates`."""

import argparse
import sys
from pathlib import Path

from reviewer.analysis.copies import Copies, copies_in, find_copies
from reviewer.analysis.tables.copies import pair_table, repair_table
from reviewer.cli.console import print_described, print_json, print_notes, printable, progress_bar
from reviewer.cli.gates import add_gate_options, gate_status
from reviewer.cli.input_options import add_dataset_options
from reviewer.cli.leakage import add_leak_gate, leak_failures
from reviewer.core.errors import InputError
from reviewer.core.files import refuse_full
from reviewer.core.progress import stage
from reviewer.formats.loading import load_dataset
from reviewer.formats.options.inputs import CHOICES, Inputs, absolute

SHOWN = 30
_INPUTS = ("images", "split", "encoding", "recall", "format", "label_layout", "classes")


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("dataset", metavar="DATASET", help="a folder, a data.yaml or a label file; photos need no labels")
    add("--json", action="store_true", help="print one JSON object, with every pair")
    add("--top", type=int, default=SHOWN, metavar="N", help=f"pairs to print; 0 for all (default: {SHOWN})")
    add("--repair", type=Path, metavar="DIR", help="write a split without leaks into this new folder")
    add_leak_gate(parser)
    add_gate_options(parser)
    add_input = add_dataset_options(parser, "all of them")
    add_input("--classes", metavar="FILE", help="a class list or YAML that names the class ids")
    add_input(
        "--format", choices=CHOICES["format"], help="which labels to open, where a folder holds several"
    )
    add_input("--label-layout", choices=CHOICES["label_layout"], help="the numbers of a plain text label")


def run(args: argparse.Namespace) -> int:
    if args.top < 0:
        raise InputError("--top cannot be negative; 0 means all.")
    if folder := args.repair and absolute(args.repair):
        refuse_full(folder)
    inputs = Inputs.of(args.dataset, **{name: getattr(args, name) for name in _INPUTS})
    with progress_bar("Looking for copies") as progress:
        if inputs.split:
            copies = find_copies(load_dataset(inputs, stage(progress, 0, 0)), progress)
        else:
            copies = copies_in(inputs, progress)
    if args.max_leaked is not None:
        copies.require_training()
    repair = copies.repaired() if folder else None
    absent = (note for note in copies.dataset.notes if note.code == "absent-splits" and note.level == "info")
    notes = [*absent, *copies.notes, *(repair.write(folder) if repair else ())]
    if args.json:
        print_json(copies.as_dict())
    else:
        _print(copies, args.top, advise=not repair)
        if repair:
            print_described(repair_table(repair), "The repaired split")
    if repair:
        print(
            printable(f"Wrote the repaired split to {folder}"), file=sys.stderr if args.json else sys.stdout
        )
    print_notes(notes)
    if args.max_leaked is None:
        return 0
    return gate_status(
        leak_failures(args.max_leaked, copies.leaked.sum(), copies.held_out.sum()), notes, args
    )


def _print(copies: Copies, top: int, *, advise: bool) -> None:
    if rows := range(len(copies))[: top or None]:
        same = int(copies.pairs.copy.sum())
        title = f"Pairs: {len(rows)} of {len(copies)} ({same} of copies, {len(copies) - same} of one scene)"
        print_described(pair_table(copies, rows), title)
    else:
        print("No copies or frames of one scene were found.")
    print(copies.summary)
    if advise and copies.leaked.any():
        print(
            "`reviewer score --leakage` scores without them, and --repair DIR writes a split without leaks."
        )
    print()

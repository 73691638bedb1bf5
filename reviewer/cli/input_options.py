"""The options that say what to open, shared by every command."""

import argparse
from collections.abc import Callable
from dataclasses import fields

from reviewer.core.shell import split_pair
from reviewer.formats.options.inputs import ALL, CHOICES, Inputs, flag

_ASSUMPTIONS = {
    "format": "which labels to open, where a folder holds several formats",
    "label_layout": "the numbers of a plain text label: corner and size, two corners, or centre and size, "
    "perhaps with an angle in radians or degrees",
    "box_layout": "the same for predictions",
    "box_units": "whether predictions are in pixels or in fractions of the image",
    "score_column": "where the score is in a text row",
    "class_column": "where the class is in a text row",
    "image_ids": "whether a prediction's image_id is the COCO id or the file name",
    "class_ids": "how the predictions' classes join the labels'",
}


def add_input_options(parser: argparse.ArgumentParser, *, optional_dataset: bool = False) -> None:
    parser.add_argument(
        "dataset",
        metavar="DATASET",
        nargs="?" if optional_dataset else None,
        help="a folder, a data.yaml or a label file",
    )
    add = add_dataset_options(parser, "the one that the predictions cover, else validation")
    add("-p", "--predictions", metavar="PATH", action="append", help="a file or folder; repeat for more runs")
    add("--classes", metavar="FILE", help="a class list or YAML that names the class ids")

    add = parser.add_argument_group("assumptions", "Decided from the data unless given.").add_argument
    for option, description in _ASSUMPTIONS.items():
        add(flag(option), choices=CHOICES[option], help=description)
    add(
        "--box-frame",
        metavar="FIT:SIZE",
        help="photo, or the input that predictions were left in, as in letterboxed:640 or stretched:640x384",
    )
    add("--prediction-classes", metavar="FILE", help="a class list or YAML that names the predictions' ids")
    add("--merge", metavar="FROM=INTO", type=_pair, action="append", help="count one class as another")
    add("--hide", metavar="CLASS", action="append", help="leave a class out")
    add("--only-covered", action="store_true", help="score only the images that have predictions")


def add_dataset_options(parser: argparse.ArgumentParser, default_split: str) -> Callable[..., object]:
    """Those that `predict` takes too. Returns the way to add more to their group."""
    add = parser.add_argument_group("inputs").add_argument
    add("--images", metavar="DIR", help="the photos, if they are not found")
    add("--split", metavar="NAME", action="append", help=f"repeat for several (default: {default_split})")
    add("--all-splits", dest="split", action="append_const", const=ALL, help="every labelled split, once")
    add("--encoding", metavar="NAME", help="of text files, such as gbk (default: utf-8)")
    add("--no-recall", dest="recall", action="store_false", help="ignore what is remembered for the dataset")
    return add


def inputs_from(args: argparse.Namespace) -> Inputs:
    return Inputs.of(
        **{field.name: getattr(args, field.name) for field in fields(Inputs) if field.name != "boxes_only"}
    )


def _pair(text: str) -> tuple[str, str]:
    name, into = split_pair(text) or ("", "")
    if not name or not into:
        raise argparse.ArgumentTypeError("expected FROM=INTO, such as motorbike=motorcycle")
    return name, into

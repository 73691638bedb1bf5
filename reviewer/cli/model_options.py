"""The options that choose a model and override what is inferred about it."""

import argparse
import shlex
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import fields, replace
from functools import partial
from pathlib import Path
from typing import Any

from reviewer.cli.console import printable, progress_bar
from reviewer.core.errors import InputError
from reviewer.core.shell import split_pair
from reviewer.inference.modelfile import Checkpoint, identify
from reviewer.inference.settings import (
    COLOURS,
    DEVICES,
    PADDINGS,
    SCALINGS,
    ModelSettings,
    parse_anchors,
    parse_size,
    parse_tiles,
)

_PREFIX = "model_"


def _class_names(given: Path | list[str]) -> tuple[str, ...]:
    from reviewer.formats.codecs.class_lists import read_model_names

    return read_model_names(given) if isinstance(given, Path) else tuple(given)


_READERS: dict[str, Callable[[Any], object]] = {
    "size": parse_size,
    "anchors": parse_anchors,
    "tiles": parse_tiles,
    "class_names": _class_names,
    "class_joins": tuple,
}


def add_model_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("model", "What is not given is inferred.")
    group.add_argument(
        "--model",
        type=Path,
        metavar="FILE",
        help="an ONNX detector to run, or an Ultralytics training folder",
    )
    group.add_argument(
        "--export-with",
        metavar="PROGRAM",
        help="let this yolo command, or Python with Ultralytics, export a .pt model, which can run any code",
    )

    def add(option: str, setting: str, **details: Any) -> None:
        group.add_argument(option, dest=_PREFIX + setting, **details)

    add("--device", "device", type=str.lower, metavar="NAME", help=f"{', '.join(DEVICES)}; or cuda:1")
    add("--layout", "layout", metavar="NAME", help="how the outputs are laid out, such as yolov8 or yolox")
    add("--input-size", "size", metavar="WxH", help="for a dynamic model, such as 640 or 1280x736")
    add("--colour", "colour", choices=COLOURS, help="the order of the input's channels")
    add("--scaling", "scaling", choices=SCALINGS, help="the range of the input's values")
    add("--padding", "padding", choices=PADDINGS, help="how a photo is fitted to the input")
    add(
        "--tiles",
        "tiles",
        metavar="auto|off|SIZE",
        help="run large photos in tiles with sides of SIZE pixels",
    )
    add("--anchors", "anchors", metavar="'W,H ...'", help="for undecoded grids, the smallest first")
    name = partial(group.add_mutually_exclusive_group().add_argument, dest=_PREFIX + "class_names")
    name("--model-names", type=Path, metavar="FILE", help="the model's class names, in order")
    name("--model-class", action="append", metavar="NAME", help="the same without a file; repeat for each")
    add(
        "--join",
        "class_joins",
        type=_join,
        action="append",
        metavar="MODEL=DATASET",
        help="count a model class as a dataset class, or leave it out with MODEL=; can be repeated",
    )
    add("--min-conf", "min_confidence", type=float, metavar="SCORE", help="keep boxes above this (0.001)")
    add("--nms-iou", "nms_iou", type=float, metavar="IOU", help="the overlap that NMS allows (0.7)")
    add("--max-boxes", "max_boxes", type=int, metavar="N", help="per image (300, or more for dense labels)")
    add(
        "--best-class-only",
        "best_class_only",
        action=argparse.BooleanOptionalAction,
        help="emit each box with its best class alone, as in deployment",
    )
    add("--batch", "batch", type=int, metavar="N", help="images per run, for a dynamic model or on CUDA")
    add("--half", "half", action="store_const", const=True, help="compute in float16, for speed on a GPU")
    add(
        "--model-defaults",
        "defaults",
        action="store_true",
        help="start without the settings that the window remembers for the model, as commands always do",
    )


def add_embedder_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--embedder",
        type=Path,
        metavar="FILE",
        help="an ONNX model to compare crops by (default: the live detector, else colour and gradients)",
    )


def ready(model: Path, program: str | None) -> Path:
    """The model, or a checkpoint's export if the user agrees, by naming a `program` or when asked."""
    from reviewer.inference import checkpoints

    try:
        identify(model)
    except Checkpoint as checkpoint:
        if program and (earlier := checkpoints.earlier_export(checkpoint)):
            return earlier
        exporter = checkpoints.find_program(program or "yolo")
        if program and not exporter:
            raise InputError(f"--export-with names {program}, which is not a program.") from None
        if not exporter or not (program or _agrees(f"{checkpoints.question(checkpoint)} Run {exporter}?")):
            raise InputError(f"{checkpoint}. Or add --export-with yolo, to have it done.") from None
        with progress_bar("Exporting") as progress:
            exported = checkpoints.export(checkpoint, exporter, progress)
        print(printable(f"Wrote {exported}."), file=sys.stderr)
        return model if model.is_dir() else exported
    return model


def _agrees(question: str) -> bool:
    if not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()):
        return False
    print(printable(question), "[y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def variant_of(text: str, model: Path, base: ModelSettings) -> tuple[str, Path, ModelSettings]:
    """From NAME=OPTIONS: the name, the model and the settings of one more run."""
    parser = argparse.ArgumentParser("--variant", add_help=False)
    add_model_options(parser)
    name, options = split_pair(text) or ("", "")
    words = shlex.shlex(options, posix=True)
    words.whitespace_split, words.escape, words.commenters = True, "", ""  # Windows paths have backslashes.
    with suppress(ValueError):  # A quote is left open.
        if name.strip() and not name.startswith("-"):
            args = parser.parse_args(list(words))
            return (
                name,
                ready(args.model, args.export_with) if args.model else model,
                settings_from(args, base),
            )
    raise InputError('--variant takes a name and model options, as in "tight=--nms-iou 0.5".')


def has_options(args: argparse.Namespace) -> bool:
    return bool(_given(args) or args.model_defaults)


def any_setting(args: argparse.Namespace) -> bool:
    """Whether an option is given that would change a model's boxes."""
    return bool(_given(args).keys() - {"device", "batch"})


def settings_from(args: argparse.Namespace, base: ModelSettings | None = None) -> ModelSettings:
    """`base`, or else the defaults, overruled by the options that were given."""
    given = _given(args)
    given |= {name: convert(given[name]) for name, convert in _READERS.items() if name in given}
    return replace(base or ModelSettings(), **given)


def _given(args: argparse.Namespace) -> dict[str, Any]:
    values = {field.name: getattr(args, _PREFIX + field.name) for field in fields(ModelSettings)}
    return {name: value for name, value in values.items() if value is not None}


def _join(text: str) -> tuple[str, str]:
    if (names := split_pair(text)) is None:
        raise argparse.ArgumentTypeError("give two class names, as in truck=vehicle")
    return names

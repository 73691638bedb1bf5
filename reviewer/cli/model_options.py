"""The options that choose a model and override what is inferred about it."""

import argparse
from collections.abc import Callable
from dataclasses import fields, replace
from functools import partial
from pathlib import Path
from typing import Any

from reviewer.core.shell import split_pair
from reviewer.inference.settings import (
    COLOURS,
    DEVICES,
    PADDINGS,
    SCALINGS,
    ModelSettings,
    parse_anchors,
    parse_size,
)

_PREFIX = "model_"


def _class_names(given: Path | list[str]) -> tuple[str, ...]:
    from reviewer.formats.codecs.class_lists import read_model_names

    return read_model_names(given) if isinstance(given, Path) else tuple(given)


_READERS: dict[str, Callable[[Any], object]] = {
    "size": parse_size,
    "anchors": parse_anchors,
    "class_names": _class_names,
    "class_joins": tuple,
}


def add_model_options(parser: argparse.ArgumentParser, *, required: bool = False) -> None:
    group = parser.add_argument_group("model", "What is not given is inferred.")
    group.add_argument(
        "--model", type=Path, required=required, metavar="FILE", help="an ONNX detector to run"
    )

    def add(option: str, setting: str, **details: Any) -> None:
        group.add_argument(option, dest=_PREFIX + setting, **details)

    add("--device", "device", type=str.lower, metavar="NAME", help=f"{', '.join(DEVICES)}; or cuda:1")
    add("--layout", "layout", metavar="NAME", help="how the outputs are laid out, such as yolov8 or yolox")
    add("--input-size", "size", metavar="WxH", help="for a dynamic model, such as 640 or 1280x736")
    add("--colour", "colour", choices=COLOURS, help="the order of the input's channels")
    add("--scaling", "scaling", choices=SCALINGS, help="the range of the input's values")
    add("--padding", "padding", choices=PADDINGS, help="how a photo is fitted to the input")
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
    add(
        "--model-defaults",
        "defaults",
        action="store_true",
        help="start without the settings that the window remembers for the model, as commands always do",
    )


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

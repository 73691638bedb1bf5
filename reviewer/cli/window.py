"""`reviewer [DATASET]`: open the window."""

import argparse
import os
import sys
from contextlib import suppress
from importlib import import_module

from reviewer.cli.input_options import inputs_from
from reviewer.cli.model_options import has_options, ready, settings_from
from reviewer.cli.review_options import add_review_options, model_from
from reviewer.core.errors import InputError
from reviewer.inference.modelfile import Checkpoint
from reviewer.inference.settings import remembered

REMEMBERED = ("iou", "conf", "protocol", "max_dets", "class_blind", "shape")
"""Options that keep the value that they had last time, unless given."""
_WITHOUT_QT = ("gui.platform.parse_process", "review.opening", "analysis.explain", "analysis.fixes")
"""Between them, they import nearly all that the window needs at its start, apart from Qt."""


def configure(parser: argparse.ArgumentParser) -> None:
    add_review_options(parser, optional_dataset=True, filters=True)
    parser.set_defaults(**dict.fromkeys(REMEMBERED))


def has_display() -> bool:
    needs_server = sys.platform not in ("win32", "darwin")
    return not needs_server or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")))


def import_before_qt() -> None:
    """PySide reads the source of each module imported after it. This order saves 19 ms of 237 in imports."""
    for name in _WITHOUT_QT:
        import_module(f"reviewer.{name}")
    if sys.platform == "win32":
        from reviewer.inference.runtime import providers

        with suppress(InputError):  # running a model will say why
            providers.load()  # there it can fail to load after Qt


def run(args: argparse.Namespace) -> int:
    if args.dataset is None and (args.predictions or args.model):
        raise InputError(
            "Name the dataset too: reviewer DATASET -p PREDICTIONS, or reviewer DATASET --model FILE."
        )
    inputs = None if args.dataset is None else inputs_from(args)
    for path in (
        (inputs.dataset, *inputs.predictions, inputs.images, inputs.classes, args.model, args.conf_file)
        if inputs
        else ()
    ):
        if path and not os.path.exists(path):
            raise InputError(f"{path} does not exist.")
    if not has_display():
        raise InputError(
            "There is no display to open the window on. `reviewer score` and `reviewer report` need none."
        )
    import_before_qt()
    from reviewer.gui import app
    from reviewer.gui.state.opening import OpenRequest

    given = {name: getattr(args, name) for name in REMEMBERED if getattr(args, name) is not None}
    given |= {"where": tuple(args.where)} if args.where else {}
    model, base = model_from(args), None
    model = ready(model, args.export_with) if model and args.export_with else model
    with suppress(Checkpoint):  # The window offers to export it.
        base = remembered(model) if model and not args.model_defaults else None
    settings = settings_from(args, base) if model and has_options(args) else None
    return app.run(OpenRequest(inputs, model, settings, given, args.conf_file) if inputs else None)

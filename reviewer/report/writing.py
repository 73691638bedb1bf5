"""Writing a report, of the kind that its extension names."""

import os
from importlib import import_module
from pathlib import Path

from reviewer.core.arrays import Bools
from reviewer.core.errors import InputError
from reviewer.core.i18n import later, tr
from reviewer.core.progress import Progress, silent
from reviewer.metrics.confidence import Confidence
from reviewer.report.content import Content
from reviewer.report.destination import new_file, refuse_input
from reviewer.report.signatures import refuse_filled_in, refuse_other_file
from reviewer.review.calls.slicing import Where
from reviewer.review.review import Review

KINDS = (".html", ".xlsx", ".csv", ".json", ".md")
"""Each has its module in `reviewer.report.kinds`."""


def write_report(
    review: Review,
    path: str | os.PathLike[str],
    *,
    iou: float = 0.5,
    conf: Confidence = 0.25,
    beta: float = 1.0,
    cls: int | str | None = None,
    images: Bools | None = None,
    where: Where = (),
    message: str = "",
    progress: Progress = silent,
) -> None:
    """Report on the active run: on all, or on the class `cls` and the `images` that pass `where`."""
    index = review.class_index(cls) if isinstance(cls, str) else cls
    content = Content(
        review, iou=iou, conf=conf, beta=beta, cls=index, images=images, message=message, where=where
    )
    write_content(content, Path(path), progress)


def write_content(content: Content, path: Path, progress: Progress = silent) -> None:
    """On an error or `Cancelled`, `path` is left as it was."""
    check_destination(content, path)
    kind = import_module(f"reviewer.report.kinds.{kind_of(path)}")
    content.progress = progress
    with new_file(path) as temporary:
        progress(0, 1)
        kind.write(content, temporary, progress)
        progress(1, 1)


def check_destination(content: Content, path: Path) -> None:
    kind = kind_of(path)
    refuse_input(content.review, path)
    refuse_other_file(path, kind)
    if kind == "csv" and path.is_file():
        refuse_filled_in(path, content)


def kind_of(path: Path) -> str:
    if path.suffix.lower() not in KINDS:
        text = later("{name} is no kind of report. End the name with one of: {kinds}.")
        raise InputError(tr(text, name=path.name, kinds=" ".join(KINDS)))
    return path.suffix.lower()[1:]

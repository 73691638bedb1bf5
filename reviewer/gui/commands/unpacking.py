"""Making a folder of a dropped zip or video."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from reviewer.core.errors import AmbiguousInput, Cancelled
from reviewer.core.i18n import later, tr
from reviewer.formats.discover.unpacking import describe_video, extract_frames, is_packed, unpack_zip
from reviewer.gui.commands.context import Context
from reviewer.gui.platform.tasks import wait_for
from reviewer.gui.widgets import prompts

_NAME_ENCODINGS = {
    "gbk": later("Simplified Chinese"),
    "big5": later("Traditional Chinese"),
    "cp932": later("Japanese"),
    "cp949": later("Korean"),
    "cp866": later("Russian"),
    "cp850": later("Western"),
}
"""Windows writes a zip's names in the OEM code page of its language."""


def unpacked(context: Context, paths: Sequence[Path]) -> list[Path]:
    """The paths, with a new folder in place of each zip or video. Empty if one of those was not made."""
    with suppress(Cancelled), prompts.telling_errors(context.window):
        return [_unpack(context, path) if is_packed(path) else path for path in paths]
    return []


def _unpack(context: Context, path: Path) -> Path:
    if path.suffix.lower() != ".zip":
        return _extract(context, path)
    work = partial(unpack_zip, path, target := _target(context, path))
    try:
        wait_for(context.window, tr("Unpacking…"), partial(work, "utf-8"))
    except AmbiguousInput as error:
        question = tr("{reason}\n\nIn which language was the Windows that made it?", reason=error)
        answer = _answer(context, question, [tr(name) for name in _NAME_ENCODINGS.values()])
        wait_for(context.window, tr("Unpacking…"), partial(work, list(_NAME_ENCODINGS)[answer]))
    return target


def _extract(context: Context, path: Path) -> Path:
    frames, rate = describe_video(path)
    steps = {
        later("One a second ({count})"): max(round(rate), 1),
        later("Five a second ({count})"): max(round(rate / 5), 1),
        later("Every frame ({count})"): 1,
    }
    answers = [tr(text, count=f"{-(-frames // step):,}" if frames else "?") for text, step in steps.items()]
    question = tr("{name} is a video. Extract its frames as photos, and open those?", name=path.name)
    step = list(steps.values())[_answer(context, question, answers)]
    work = partial(extract_frames, path, target := _target(context, path), step)
    wait_for(context.window, tr("Extracting frames…"), work)
    return target


def _target(context: Context, path: Path) -> Path:
    title = tr("Where to make the folder “{name}”", name=path.stem)
    if not (parent := prompts.pick_folder(context.window, title, path.parent)):
        raise Cancelled
    return parent / path.stem


def _answer(context: Context, question: str, answers: list[str]) -> int:
    if (answer := prompts.ask(context.window, question, answers)) is None:
        raise Cancelled
    return answer

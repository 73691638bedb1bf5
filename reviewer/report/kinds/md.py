"""The Markdown report, short enough for a pull request."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from reviewer import __version__
from reviewer.core.i18n import tr
from reviewer.core.progress import Progress
from reviewer.report import wording
from reviewer.report.content import Content

MAX_CLASSES = 12
_MARKUP = re.compile(r"[\\`*\[\]<>|~&$#]|(?<![^\W_])_|_(?![^\W_])|^[-+=]")
_NUMBERED = re.compile(r"^(\d+)([.)] )")
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_AUTOMATIC = re.compile(r"(?<=@)(?=\w)|(?<=#)(?=\d)|(?<=:)(?=//)|(?<=www)(?=\.)", re.IGNORECASE)
"""Where GitHub would make a mention, a reference or a link, whatever is escaped."""


def write(content: Content, path: Path, progress: Progress) -> None:
    path.write_bytes(("\n\n".join(_blocks(content)) + "\n").encode())


def _blocks(content: Content) -> Iterator[str]:
    scores = content.scores
    yield "## " + _text(tr("Detection report: {name}", name=content.title))
    yield from (f"> **{_text(text)}**" for text in content.cautions)
    yield from (_text(line) for line in content.message.splitlines() if line.strip())
    setting = tr(
        "Run {run} on {images} images. Protocol {protocol}, IoU {iou:g}, confidence {conf:g}.",
        run=content.run_name,
        images=f"{scores.images:,}",
        protocol=scores.protocol,
        iou=scores.iou,
        conf=scores.conf,
    )
    yield _text(" ".join([setting, *content.scope]))
    yield from ("> " + _text(text) for text in content.warnings)

    names = (*wording.HEADLINE, *wording.COUNTS)
    sets = [(tr("Changed labels") if content.original else content.run_name, scores)]
    sets += [(tr("Original labels"), content.original)] if content.original else []
    rows = [[title, *(wording.shown(n, each.value(n, content.cls)) for n in names)] for title, each in sets]
    yield _table(["", *map(wording.figure_title, names)], rows)

    points = [_text(result.verdict(a, b)) for a, b, result in content.comparisons if content.cls is None]
    points += [f"**{_text(point.text)}** {_text(point.action)}" for point in content.findings]
    if points:
        yield "\n".join(f"- {point}" for point in points)
    if content.cls is None:
        yield from _classes(content)
    rows = [
        [row.cause.title, f"{row.errors:,}", wording.points(row.cost)] for row in content.causes if row.errors
    ]
    if rows:
        yield _table([tr("Type"), tr("Errors"), tr("AP cost")], rows)
    yield _text(tr("Made with reviewer {version} on {date}.", version=__version__, date=content.date))


def _classes(content: Content) -> Iterator[str]:
    scores = content.scores
    names = wording.class_columns(scores.iou, scores.beta, content.scored)
    rows = [
        [content.classes[cls], *(wording.shown(name, scores.value(name, cls)) for name in names)]
        for cls in content.weakest_first[:MAX_CLASSES]
    ]
    yield _table([tr("Class"), *map(wording.figure_title, names)], rows)
    if len(rows) < len(content.class_rows):
        yield _text(
            tr(
                "These are the {shown} weakest of {total} classes.",
                shown=len(rows),
                total=len(content.class_rows),
            )
        )


def _table(titles: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    lines = [[_text(cell) for cell in row] for row in (titles, *rows)]
    lines.insert(1, [":--", *["--:"] * (len(titles) - 1)])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _text(text: str) -> str:
    """One line that Markdown shows as it is."""
    line = _MARKUP.sub(r"\\\g<0>", " ".join(_CONTROL.sub(" ", text).split()))
    return _AUTOMATIC.sub("&NoBreak;", _NUMBERED.sub(r"\1\\\2", line))

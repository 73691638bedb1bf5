"""The Markdown report, short enough for a pull request."""

import re
from collections.abc import Iterator
from pathlib import Path

from reviewer import __version__
from reviewer.analysis.tables import Column, Table
from reviewer.analysis.tables.figures import COUNTS, HEADLINE, figure_table
from reviewer.analysis.terms import overlap_name
from reviewer.core.i18n import later, tr
from reviewer.core.progress import Progress
from reviewer.report import sheets, wording
from reviewer.report.content import Content

MAX_CLASSES = 12
MAX_KEYPOINTS = 17
MAX_CHANGES = 10
MAX_MARKED = 20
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
        "Run {run} on {images} images. Protocol {protocol}, {overlap} {iou:g}, confidence {conf:g}.",
        run=content.run_name,
        images=f"{scores.images:,}",
        protocol=scores.scored_by,
        overlap=overlap_name(scores.shape),
        iou=scores.iou,
        conf=scores.conf,
    )
    yield _text(" ".join([setting, *content.scope]))
    yield from ("> " + _text(text) for text in content.warnings)
    if content.next_steps:
        yield f"**{_text(tr('What to do next'))}**"
        steps = enumerate(content.next_steps.values(), 1)
        yield "\n".join(f"{n}. {_text(point.text)} **{_text(point.action)}**" for n, point in steps)
    if content.changes:
        summary = _text(wording.change_summary(content.changes))
        yield f"{summary} [{_text(tr('See the changes.'))}](#label-changes)"

    sets = [scores, content.original] if content.original else [scores]
    titles = [tr("Changed labels"), tr("Original labels")] if content.original else [content.run_name]
    if content.leaks:
        sets, titles = [*sets, content.leaks.without], [*titles, tr("Without the leaked photos")]
    yield _table(
        Table("", Column("", "", titles), *figure_table(sets, content.cls, HEADLINE + COUNTS).columns)
    )

    if scores.shape == "keypoints" and content.scored:
        yield _table(sheets.coco_figures(content))

    if scores.splits:
        yield _table(sheets.splits(content))

    if content.run_table:
        yield _table(content.run_table)

    points = [_text(text) for text in content.run_verdicts]
    others = (point for at, point in enumerate(content.findings) if at not in content.next_steps)
    points += [f"**{_text(point.text)}** {_text(point.action)}" for point in others]
    if points:
        yield "\n".join(f"- {point}" for point in points)
    if content.cls is None:
        weakest, total = content.weakest_first[:MAX_CLASSES], len(content.class_rows)
        yield _table(sheets.main_figures(content, weakest))
        if len(weakest) < total:
            yield _text(
                tr("These are the {shown} weakest of {total} classes.", shown=len(weakest), total=total)
            )
    if points_table := sheets.keypoints(content):
        yield _text(tr("Keypoints of the TPs, worst first"))
        yield _table(points_table.take(range(min(len(points_table), MAX_KEYPOINTS))))
    if occurring := [row for row, count in enumerate(content.causes["errors"].values) if count]:
        yield _table(content.causes.pick("cause", "errors", "recoverable").take(occurring))
    if content.marked:
        table = sheets.marked_errors(content)
        outcome = table["run_b"]._replace(title=tr("Run")), table["b"]._replace(title=tr("In this run"))
        table = Table(table.title, *table.pick("image", "class", "error").columns, *outcome, table["comment"])
        yield from _listed(table, MAX_MARKED, f"**{_text(table.title)}**")
    if content.changes:
        title = f'<a id="label-changes"></a>**{_text(tr("Label changes"))}**'
        table = sheets.changes(content).pick("image", "change", "before_class", "after_class")
        yield from _listed(table, MAX_CHANGES, title)
    yield _text(tr("Made with reviewer {version} on {date}.", version=__version__, date=content.date))


def _listed(table: Table, most: int, title: str) -> Iterator[str]:
    yield title
    yield _table(table.take(range(min(len(table), most))))
    if len(table) > most:
        sentence = later("Showing {shown} of {total}. The XLSX and JSON reports list them all.")
        yield _text(tr(sentence, shown=most, total=f"{len(table):,}"))


def _table(table: Table) -> str:
    titles, rows = table.texts()
    lines = [[_text(cell) for cell in row] for row in (titles, *rows)]
    lines.insert(1, [":--", *["--:"] * (len(titles) - 1)])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _text(text: str) -> str:
    """One line that Markdown shows as it is."""
    line = _MARKUP.sub(r"\\\g<0>", " ".join(_CONTROL.sub(" ", text).split()))
    return _AUTOMATIC.sub("&NoBreak;", _NUMBERED.sub(r"\1\\\2", line))

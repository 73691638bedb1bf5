"""The tables that say why tools disagree."""

from collections.abc import Mapping, Sequence

from reviewer.analysis.tables import Column, Kind, Table, attribute
from reviewer.core.i18n import tr
from reviewer.core.progress import Progress, silent
from reviewer.metrics.disagreement import SHOWN, Disagreement, Step, describe
from reviewer.metrics.glossary import FIGURES


def protocol_table(tools: Disagreement, iou: float, progress: Progress = silent) -> Table:
    """A row for each protocol: its figures, and its rules."""
    protocols, figures = list(tools.protocols.values()), []
    for done, protocol in enumerate(protocols):
        progress(done, len(protocols))
        figures.append(tools.figures(protocol))
    return Table(
        tr("The same boxes under each protocol"),
        Column("protocol", tr("Protocol"), list(map(str, protocols))),
        *_figure_columns(figures, iou, "points"),
        *(
            Column(rule, tr(title), [describe(one, rule) for one in protocols])
            for rule, title in tools.rules.items()
        ),
    )


def step_table(steps: Sequence[Step], iou: float) -> Table:
    """A row for each rule: what changing it does to the figures."""
    return Table(
        tr("One rule at a time"),
        attribute(steps, "rule", tr("Rule")),
        attribute(steps, "before", tr("From")),
        attribute(steps, "after", tr("To")),
        *_figure_columns([step.change for step in steps], iou, "points_change"),
    )


def _figure_columns(rows: Sequence[Mapping[str, float | None]], iou: float, kind: Kind) -> list[Column]:
    titles = {name: tr(FIGURES[name].title) for name in SHOWN} | {"ap": tr("AP at {iou:g}", iou=iou)}
    return [Column(name, title, [row[name] for row in rows], kind) for name, title in titles.items()]

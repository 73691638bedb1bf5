"""The HTML report: one file that loads nothing."""

import base64
import hashlib
from pathlib import Path

import jinja2
from markupsafe import Markup

from reviewer import __version__
from reviewer.analysis.charts import accuracy_by_time
from reviewer.analysis.findings import no_findings
from reviewer.analysis.findings.weak_slices import FEWEST_LABELS
from reviewer.analysis.tables import diagnosis, figures, format_value
from reviewer.analysis.tables.comparison import CHANGES, comparison_table
from reviewer.analysis.terms import terms
from reviewer.core import palette
from reviewer.core.i18n import language, tr
from reviewer.core.paths import resource
from reviewer.core.progress import Progress
from reviewer.report import sheets, wording
from reviewer.report.content import Content
from reviewer.report.kinds.html import charts, galleries, matrix
from reviewer.report.kinds.html.outlines import svg_paths
from reviewer.report.pictures.crops import thumbnails

CROP_SIDE = 336
CROP_BYTES = 6_000_000
"""For all crops together, before Base64 adds a third."""
MAX_LISTED = 500
"""Verdicts or changes in a table."""


def write(content: Content, path: Path, progress: Progress) -> None:
    environment = _environment()
    content.while_measuring(
        lambda: (content.mistakes, content.causes, content.suspects, content.inputs),
        lambda: [environment.get_template(name) for name in environment.list_templates(["html"])],
    )
    errors = galleries.error_galleries(content)
    others = {
        "suspects": galleries.suspect_tiles(content),
        "verdicts": galleries.verdict_tiles(content),
        "changes": galleries.change_tiles(content),
    }
    evidence = galleries.finding_tiles(content)
    marked = [galleries.marked_tiles(content, pair.runs) for pair in content.comparisons]
    groups = (*evidence, *marked, *(gallery.tiles for gallery in errors), *others.values())
    spots = [spot for tiles in groups for tile in tiles for spot in tile.spots]
    crops = thumbnails(content.images, spots, CROP_SIDE, 3 * CROP_BYTES // (2 * len(spots) + 1), progress)
    charted = charts.charted_classes(content.scores, content.cls)
    script = resource("report", "report.js").read_text("utf-8")
    text = environment.get_template("report.html").render(
        content=content,
        scores=content.scores,
        terms=terms(content.shape),
        charted=charted,
        plots=charts.charts(content.scores, charted) if content.scored else [],
        matrix=matrix.matrix(content),
        galleries=errors,
        evidence=evidence,
        tiles=others,
        marked_tiles=marked,
        crops=dict(zip(spots, crops, strict=True)),
        language=language().replace("_", "-"),
        style=Markup(resource("report", "report.css").read_text("utf-8")),
        script=Markup(script),
        script_hash=_base64(hashlib.sha256(script.encode()).digest()),
    )
    path.write_bytes(text.encode(errors="replace"))


def _base64(content: bytes) -> Markup:
    return Markup(base64.b64encode(content).decode())


def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(resource("report")),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(base64=_base64, thousands="{:,}".format, shown=format_value, paths=svg_paths)
    environment.globals.update(
        tr=tr,
        no_findings=no_findings,
        wording=wording,
        palette=palette,
        charts=charts,
        sheets=sheets,
        figures=figures,
        diagnosis=diagnosis,
        comparison_table=comparison_table,
        accuracy_by_time=accuracy_by_time,
        CHANGES=CHANGES,
        version=__version__,
        MAX_LISTED=MAX_LISTED,
        FEWEST_LABELS=FEWEST_LABELS,
    )
    return environment

"""The JSON report. Its figures have the names that `reviewer score --json` gives them."""

from pathlib import Path
from typing import Any

import msgspec

from reviewer import __version__
from reviewer.core.notes import left_out
from reviewer.core.progress import Progress
from reviewer.metrics.glossary import FIGURES
from reviewer.metrics.scores import Scores
from reviewer.report import sheets, wording
from reviewer.report.advice import Recommendation
from reviewer.report.content import Content

FORMAT = "reviewer report"
VERSION = 1


def write(content: Content, path: Path, progress: Progress) -> None:
    """Each entry of the long lists is one line, written as it is made."""
    head = msgspec.json.format(msgspec.json.encode(_head(content)), indent=2)
    with path.open("wb") as stream:
        stream.write(head.removesuffix(b"\n}"))
        for name, make in sheets.ALL.items():
            if not {"splits": content.images.splits, "keypoints": content.shape == "keypoints"}.get(
                name, True
            ):
                continue
            table = make(content)
            keys = [column.key for column in table.columns]
            stream.write(f',\n  "{name}": ['.encode())
            for index, row in enumerate(table.rows(progress)):
                entry = msgspec.json.encode(dict(zip(keys, row, strict=True)))
                stream.write((b",\n    " if index else b"\n    ") + entry)
            stream.write(b"\n  ]" if len(table) else b"]")
        stream.write(b"\n}\n")


def _head(content: Content) -> dict[str, Any]:
    scores = content.scores

    def figures(of: Scores) -> dict[str, Any]:
        values = {name: of.value(name, content.cls) for name in FIGURES}
        groups = {"by_frequency": of.by_frequency} if of.by_frequency and content.cls is None else {}
        return {**values, "coco": [values[name] for name in of.coco_names], **groups}

    def entry(point: Recommendation) -> dict[str, str]:
        return {"kind": point.kind, "text": point.text, "action": point.action}

    return {
        "format": FORMAT,
        "version": VERSION,
        "program": __version__,
        "date": content.date,
        "dataset": content.title,
        "run": content.run_name,
        "class": None if content.cls is None else content.classes[content.cls],
        "cautions": content.cautions,
        "left_out": left_out(content.notes)._asdict(),
        "scope": content.scope,
        "where": list(map(content.scrub, content.where)),
        "next_steps": [entry(point) for point in content.next_steps.values()],
        "labels_changed": wording.change_counts(content.changes),
        "fixed_errors": [
            {"run": name, **found.as_dict()}
            for name, found in zip(content.run_names, content.marked.outcomes, strict=True)
            if found.marked
        ],
        **scores.setting,
        "beta": scores.beta,
        **figures(scores),
        "original": content.original and figures(content.original),
        "without_leaked": content.leaks
        and {"leaked": content.leaks.leaked, **figures(content.leaks.without)},
        "findings": [entry(point) for point in content.findings],
        "inputs": [entry._asdict() for entry in content.inputs],
        "options": content.options,
        "notes": [note.text for note in content.notes],
    }

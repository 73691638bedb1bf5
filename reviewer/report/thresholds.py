"""The thresholds file, which an application reads and `--conf-file` takes."""

import json
from dataclasses import asdict
from typing import Any

from reviewer.analysis.advisor import Advice, Point
from reviewer.analysis.deployment import FOLDS, Expected, to_deploy
from reviewer.core.runs import Run
from reviewer.formats.dataset import Dataset
from reviewer.formats.thresholds import VERSION
from reviewer.report.provenance import run_input


def as_dict(advice: Advice, expected: Expected | None, run: Run, dataset: Dataset) -> dict[str, Any]:
    thresholds, scores, source = to_deploy(advice), advice.scores, run_input(run)
    options = source.options.replace("--no-best-class-only", "--best-class-only")
    classes = [
        {"id": number, "name": name, "conf": thresholds.classes.get(scored_as, thresholds.overall)}
        | ({"scored_as": scored_as} if scored_as and scored_as != name else {})
        for number, name, scored_as in _numbered(run, dataset)
    ]
    return {
        "version": VERSION,
        "goal": asdict(advice.goal),
        "model" if run.model_classes else "predictions": {
            "file": source.name,
            "sha256": source.sha256,
            **({"options": options if advice.best_class_only else source.options} if options else {}),
        },
        "chosen_on": {name: getattr(scores, name) for name in ("images", "protocol", "shape", "iou")},
        "expected": expected
        and {
            "folds": FOLDS,
            **_figures(expected.by_class),
            "one_threshold": _figures(expected.one_threshold),
        },
        "overall": {"conf": thresholds.overall},
        "classes": classes,
    }


def as_bytes(content: dict[str, Any]) -> bytes:
    """A line for each key and each class. It is ASCII, so a program can read it in any encoding."""
    lines = [
        f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in content.items() if key != "classes"
    ]
    classes = ",\n".join(f"    {json.dumps(entry)}" for entry in content["classes"])
    return ("{\n" + ",\n".join([*lines, f'  "classes": [\n{classes}\n  ]']) + "\n}\n").encode()


def _numbered(run: Run, dataset: Dataset) -> list[tuple[int, str, str]]:
    """Each class's id, name, and the class that it is scored as: a live model's, else the label files'."""
    if run.model_classes:
        return [(number, *names) for number, names in enumerate(run.model_classes)]
    names = dataset.origin.declared
    ids = dataset.origin.declared_ids or range(len(names))
    return list(zip(ids, names, dataset.grouping.targets(names), strict=False))


def _figures(point: Point) -> dict[str, float | None]:
    values = {name: getattr(point, name) for name in ("precision", "recall", "fp_per_image")}
    return {name: value and round(value, 4) for name, value in values.items()}

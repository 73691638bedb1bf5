"""The table of a review's runs: how good each is, and for a live one its settings and time."""

import shlex
from collections.abc import Callable, Sequence
from itertools import pairwise

from reviewer.analysis.tables import Column, Table
from reviewer.analysis.tables.figures import figure_column
from reviewer.core.i18n import later, tr
from reviewer.core.runs import Run
from reviewer.metrics.scores import Scores

_ALWAYS_SHOWN = {"--input-size": "{value}", "--tiles": later("tiles {value}"), "--nms-iou": "NMS {value}"}


def run_table(
    runs: Sequence[Run],
    names: Sequence[str],
    scores: Sequence[Scores],
    cls: int | None = None,
    scrub: Callable[[str], str] = str,
) -> Table:
    """`scrub` is applied to the text of the settings."""
    times = [None if run.seconds is None else run.seconds * 1000 for run in runs]
    timed = tr("From the file to its boxes, over the whole run, with all the cores at work.")
    differing = tr("The main ones, and all that differ between runs of one model.")
    return Table(
        tr("Runs"),
        Column("run", tr("Run"), names),
        Column("images", tr("Images"), [each.images for each in scores], "count"),
        *(
            figure_column(
                name, [each.value(name, cls) for each in scores], scores[0].shape if scores else "box"
            )
            for name in ("map50", "map50_95", "f1")
        ),
        Column("milliseconds", tr("ms per image"), times, "milliseconds", timed),
        Column("device", tr("Device"), [run.device for run in runs]),
        Column("settings", tr("Settings"), [scrub(text) for text in _settings(runs)], "long_text", differing),
    )


def _settings(runs: Sequence[Run]) -> list[str]:
    each = [_by_option(run.options) for run in runs]
    texts = []
    for run, options in zip(runs, each, strict=True):
        of_model = (
            set(others) for other, others in zip(runs, each, strict=True) if other.source == run.source
        )
        shared = set.intersection(*of_model)
        main = [tr(_ALWAYS_SHOWN[one[0]], value=one[1]) for one in options if one[0] in _ALWAYS_SHOWN]
        others = [shlex.join(one) for one in options if one[0] not in _ALWAYS_SHOWN and one not in shared]
        texts.append(", ".join(filter(None, [*main, " ".join(others)])))
    return texts


def _by_option(words: Sequence[str]) -> list[tuple[str, ...]]:
    """Each option with its value, but for the class names, which are many, and the usual preset."""
    starts = [at for at, word in enumerate(words) if word.startswith("--")]
    options = (tuple(words[start:end]) for start, end in pairwise([*starts, len(words)]))
    return [one for one in options if not one[0].startswith(("--model-class", "--no-"))]

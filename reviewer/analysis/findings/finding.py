"""One sentence about a run, with its examples."""

from collections.abc import Callable
from dataclasses import dataclass

from reviewer.analysis.causes import Cause, causes
from reviewer.analysis.examples import Examples
from reviewer.core.i18n import tr
from reviewer.metrics.scores import Scores

FEWEST_ERRORS = 5


@dataclass(frozen=True, eq=False)
class Finding:
    kind: str
    """What it is about, or a slice dimension's key. `docs/errors.md` lists them."""
    text: str
    cls: int | None
    examples: Examples
    title: str
    """Names the examples, without figures."""
    find: Callable[[Scores], Examples]
    """The same kind of examples after an edit, or at another operating point."""
    cause: Cause | None = None
    """The type of error that it blames, if one."""


def about(scores: Scores, cls: int | None, text: str) -> str:
    return text if cls is None else tr("{name}: {finding}", name=scores.scorer.classes[cls], finding=text)


def of_cause(scores: Scores, kind: str, text: str, cause: Cause, cls: int | None) -> Finding:
    def find(scores: Scores) -> Examples:
        return causes(scores).examples(cause, cls)

    title = about(scores, cls, cause.title)
    return Finding(kind, about(scores, cls, text), cls, find(scores), title, find, cause)

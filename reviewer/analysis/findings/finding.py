"""One sentence about a run, with its examples."""

from collections.abc import Callable
from dataclasses import dataclass

from reviewer.analysis.causes import Cause, causes
from reviewer.analysis.examples import Examples
from reviewer.core.i18n import tr
from reviewer.metrics.scores import Scores

FEWEST_ERRORS = 5
Find = Callable[[Scores], Examples]


@dataclass(frozen=True, eq=False)
class Finding:
    kind: str
    """What it is about, a dimension's key, or for its FPs "fp:" and that key. `docs/errors.md` lists them."""
    text: str
    cls: int | None
    examples: Examples
    title: str
    """Names the examples, without figures."""
    find: Find
    """The same kind of examples after an edit, or at another operating point."""
    cause: Cause | None = None
    """The type of error that it blames, if one."""


def make_finding(
    scores: Scores, kind: str, text: str, cls: int | None, title: str, find: Find, cause: Cause | None = None
) -> Finding:
    """A finding with its examples. If it is about one class, its text and title start with the name."""
    if cls is not None:
        name = scores.scorer.classes[cls]
        text, title = (tr("{name}: {finding}", name=name, finding=words) for words in (text, title))
    return Finding(kind, text, cls, find(scores), title, find, cause)


def of_cause(scores: Scores, kind: str, text: str, cause: Cause, cls: int | None) -> Finding:
    title = cause.title_for(scores.shape)
    return make_finding(scores, kind, text, cls, title, lambda s: causes(s).examples(cause, cls), cause)

"""Labels that are found under the confidence threshold, and whether lowering it would pay."""

import numpy as np

from reviewer.analysis.causes import Cause, causes
from reviewer.core.i18n import later, tr
from reviewer.metrics.confidence import ClassThresholds
from reviewer.metrics.scores import Scores

MOST_NAMED = 5


def best_lies_lower(scores: Scores, cls: int | None, beta: float = 1.0) -> bool:
    """Whether the best F-score of one class, or of all at one threshold, needs less confidence than now."""
    sweep = scores.sweep(cls)
    return bool(sweep.tp.any() and sweep.confidence[sweep.f_score(beta).argmax()] < scores.threshold(cls))


def under_threshold(scores: Scores, cls: int | None) -> tuple[str, str]:
    """A finding's kind and text. The kind is "threshold" only where a lower one is to be advised."""
    found, betas = causes(scores), (1.0, scores.beta)
    counts = {"count": f"{found.count(Cause.LOW_CONFIDENCE, cls):,}", "total": f"{scores.count('fn', cls):,}"}
    if cls is None and isinstance(scores.conf, ClassThresholds):
        text = tr("{count} of the {total} FNs are found, but under their class's threshold.", **counts)
        by_class = found.fn[Cause.LOW_CONFIDENCE, :-1]
        timid = np.argsort(-by_class, kind="stable")[: np.count_nonzero(by_class)].tolist()
        lower = [one for one in timid if all(best_lies_lower(scores, one, beta) for beta in betas)]
        if names := ", ".join(scores.scorer.classes[one] for one in lower[:MOST_NAMED]):
            return "threshold", f"{text} {tr('F1 is best at a lower one for: {names}.', names=names)}"
        return "low_confidence", text
    sentence = later("{count} of the {total} FNs are found, but under the confidence threshold of {conf}.")
    text = tr(sentence, conf=f"{scores.threshold(cls):g}", **counts)
    for beta in betas:
        if not best_lies_lower(scores, cls, beta):
            return "low_confidence", f"{text} {tr('Lowering it would not raise F{beta:g}.', beta=beta)}"
    return "threshold", f"{text} {tr('F1 is best at a lower one.')}"

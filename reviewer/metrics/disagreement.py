"""Why tools disagree: the gap between two protocols, split by changing one rule at a time."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from reviewer.core.arrays import none_if_nan
from reviewer.core.i18n import later, tr
from reviewer.metrics.figures import with_mean
from reviewer.metrics.protocols import PROTOCOLS, Protocol, settle, usual_protocol
from reviewer.metrics.scorer import Overlaps
from reviewer.metrics.scores import Scores

SHOWN = ("ap", "map50", "map50_95")

RULES = {
    "overlap": later("Overlap"),
    "matching": later("Matching"),
    "interpolation": later("Interpolation"),
    "drops_ignored": later("Ignored labels"),
    "max_dets": later("Cap"),
    "federated": later("Unverified classes"),
    "pixel": later("Pixel convention"),
    "ties": later("Equal scores"),
}
_SETTINGS: dict[tuple[str, Any], str] = {
    ("overlap", "polygon IoU"): later("exact IoU of the corners"),
    ("overlap", "ProbIoU"): later("ProbIoU of two Gaussians"),
    ("overlap", "OKS"): later("OKS, by the label's area"),
    ("overlap", "OKS by box"): later("OKS, by 0.53 of the label's box"),
    ("matching", "best free, last"): later("best free label, last of equals"),
    ("matching", "best free, first"): later("best free label, first of equals"),
    ("matching", "best only"): later("best label only, even if taken"),
    ("matching", "best only, above"): later("best label only, strictly above the IoU"),
    ("interpolation", "101 points"): later("steps, at 101 recalls"),
    ("interpolation", "11 points"): later("steps, at 11 recalls"),
    ("interpolation", "all points"): later("exact area under the steps"),
    ("interpolation", "trapezoids"): later("straight lines, then a drop to 0"),
    ("interpolation", "trapezoids to (1, 0)"): later("straight lines, on to recall 1"),
    ("drops_ignored", False): later("absorb predictions"),
    ("drops_ignored", True): later("dropped, as are repeats"),
    ("max_dets", None): later("no cap"),
    ("federated", False): later("count as FP"),
    ("federated", True): later("are ignored"),
    ("pixel", 0.0): later("as written"),
    ("pixel", 1.0): later("sides + 1 pixel"),
    ("ties", "image"): later("in the images' order"),
    ("ties", "file"): later("in the file's order"),
}


@dataclass(frozen=True)
class Step:
    rule: str
    before: str
    after: str
    figures: dict[str, float | None]
    """Each of `SHOWN` once this rule and those before it have changed."""
    change: dict[str, float | None]


def describe(protocol: Protocol, rule: str) -> str:
    value = getattr(protocol, rule)
    if (rule, value) in _SETTINGS:
        return tr(_SETTINGS[rule, value])
    if protocol.cap_per_image:
        return tr("{count} per image", count=value)
    return tr("{count} per image and class", count=value)


class Disagreement:
    """The same objects under every protocol. The one in force keeps its cap.

    `lvis` is among them only for federated labels, or if it is in force or is `also` wanted.
    """

    def __init__(self, scores: Scores, also: str = "") -> None:
        self._scores, own = scores, scores.scorer.protocol
        wanted = own.name, also, usual_protocol(scores.scorer.labels)
        self.protocols = {
            name: own
            if name == own.name
            else settle(scores.scorer.labels, name, None, own.class_blind, own.shape)
            for name, protocol in PROTOCOLS.items()
            if name in wanted or not protocol.federated
        }
        idle = {
            "overlap": not own.overlap,
            "federated": not any(protocol.federated for protocol in self.protocols.values()),
            "pixel": own.shape != "box",
            "ties": scores.scorer.predictions.place is None,
        }
        self.rules = {rule: title for rule, title in RULES.items() if not idle.get(rule)}
        """Those of `RULES` that bear on this shape and this file."""
        self._latest = scores.scorer
        """The last scorer, whose ranking the next may share."""
        self._overlaps: Overlaps = {}
        self._known: dict[Protocol, dict[str, float | None]] = {}

    def figures(self, protocol: Protocol) -> dict[str, float | None]:
        rules = replace(protocol, name="coco")
        if rules not in self._known:
            scorer = own = self._scores.scorer
            if rules != replace(own.protocol, name="coco") or not own.ranked:
                scorer = self._latest = self._latest.for_labels(own.labels, rules, self._overlaps)
            ap = scorer.standard_ap()
            rows = np.stack([Scores(scorer, self._scores.iou).match.ap, ap[0], ap.mean(axis=0)])
            means = with_mean(rows, scorer.predictions.scored)[:, -1].tolist()
            self._known[rules] = dict(zip(SHOWN, map(none_if_nan, means), strict=True))
        return self._known[rules]

    def steps(self, source: str, target: str) -> list[Step]:
        """From one protocol to another. The changes add up to the gap; their split depends on this order."""
        current, goal, steps = self.protocols[source], self.protocols[target], []
        for rule, title in self.rules.items():
            following = replace(current, **{rule: getattr(goal, rule)})
            if rule == "max_dets":
                following = replace(following, cap_per_image=goal.cap_per_image)
            before, after = self.figures(current), self.figures(following)
            change = {name: _minus(after[name], before[name]) for name in SHOWN}
            steps.append(Step(tr(title), describe(current, rule), describe(following, rule), after, change))
            current = following
        return steps


def _minus(after: float | None, before: float | None) -> float | None:
    return None if after is None or before is None else after - before

"""Joining the predictions' classes to the labels': by name where both have names, else by the evidence."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from reviewer.core.arrays import Ints
from reviewer.core.class_mapping import COCO_IDS, Regrouping, match_names, numbers_last, prediction_only_notes
from reviewer.core.errors import InputError
from reviewer.core.i18n import later, tr
from reviewer.core.notes import Note
from reviewer.formats.dataset import Dataset
from reviewer.formats.evidence import Reading, decide, undecided
from reviewer.formats.options.inputs import Inputs
from reviewer.formats.rows import Rows, whole

RULES = {
    "name": later("Prediction classes are joined to label classes by name"),
    "id": later("Prediction classes are the label file's category ids"),
    "from-0": later("Prediction classes count the label classes from 0"),
    "from-1": later("Prediction classes are label classes + 1"),
    "coco-80": later("Prediction classes are COCO's 80 indices, and the labels use its 91 ids"),
    "coco-91": later("Prediction classes are COCO's 91 ids, and the labels use its 80 indices"),
    "alphabetical": later("Prediction classes count the label classes in alphabetical order"),
    "overlap": later(
        "Prediction classes are in another order, and are joined to the labels that they overlap"
    ),
}
_MIN_OVERLAPS = 20

Joins = tuple[str | None, ...]
"""For each class of the predictions, the declared label class that it is, if any."""


class Hits(NamedTuple):
    """The classes of the confident boxes that land on a label, and of those labels."""

    predicted: Ints
    labelled: Ints
    image: Ints
    confident: int
    """How many confident boxes were tried."""


@dataclass(frozen=True)
class _Agreement(Reading):
    """A box that lands on a label fits if the classes are the same."""

    luck: float = 0.0
    """The percentage that would agree if the model only guessed."""

    @property
    def lucky(self) -> bool:
        """It agrees little more often than guessing would."""
        return self.percent < self.luck + 15

    @property
    def convincing(self) -> bool:
        return self.percent >= (95 if self.lucky else 50)


def join_classes(
    rows: Rows, listed: list[str | None], hits: Hits, dataset: Dataset, inputs: Inputs, path: Path
) -> tuple[Ints, tuple[str, ...], list[Note]]:
    """Each row's class or -1 if it is hidden, the labels' classes and then the predictions' own, and notes.

    `listed` names the predictions' class ids, if a list of them was found.
    """
    regrouping = Regrouping(dataset.origin.declared, inputs.grouping.renames)
    used = np.flatnonzero(np.bincount(rows.cls)).tolist()

    def by_name(names: list[str]) -> Joins:
        """The list's unused names count too, as they show which synonyms the predictions keep apart."""
        return tuple(match_names([*names, *filter(None, listed)], regrouping.known)[: len(names)])

    def agreement(targets: Sequence[str | None], valid: bool) -> _Agreement:
        joined, _ = regrouping.join([target or "" for target in targets], dataset.labels.classes)
        return _agreement(joined, hits, valid)

    ids = [number for name in rows.classes if (number := whole(name)) is not None]
    if any(listed) and len(ids) == len(rows.classes):  # The ids count the list from 0 or from 1.
        tables = {"from-0": dict(enumerate(listed)), "from-1": dict(enumerate(listed, 1))}
        named = {rule: [table.get(key) or str(key) for key in ids] for rule, table in tables.items()}
        fits = {rule: agreement(by_name(named[rule]), tables[rule].keys() >= set(ids)) for rule in tables}
        usual = "from-1" if _from_ultralytics(rows) else "from-0"
        first = decide(_contenders(fits, usual), usual)[0]
        rows = replace(rows, classes=named[first], class_ids=ids, named=True)

    rules = {"name": by_name(rows.classes)} if rows.named or len(ids) < len(rows.classes) else {}
    rules |= _by_id(rows, dataset) | _by_overlap(rows, hits, dataset)
    readings = {
        rule: agreement(targets, all(targets[index] is not None for index in used))
        for rule, targets in rules.items()
    }
    if inputs.class_ids and inputs.class_ids not in rules:
        text = tr("--class-ids {rule} does not apply to {path}.", rule=inputs.class_ids, path=path)
        raise InputError(text)
    shared = any(by_name([*rows.classes, *filter(None, listed)]))
    if inputs.class_ids:
        rule = inputs.class_ids
    elif rows.named and dataset.origin.named and (shared or rules.keys() <= {"name", "overlap"}):
        rule = _name_or_better(readings)
    else:
        rule = _decide(rules, readings, used, hits, _usual_rule(rows, rules, dataset), path)

    names = [target or _own_name(rows, index, dataset) for index, target in enumerate(rules[rule])]
    used.sort(key=lambda index: numbers_last(regrouping.counts_as(names[index])))
    joined = np.full(len(names), -1, np.int32)
    joined[used], classes = regrouping.join([names[index] for index in used], dataset.labels.classes)
    notes = [_rule_note(rule, rules, readings, hits, inputs)] if used else []
    return joined[rows.cls], classes, notes + prediction_only_notes(classes, dataset.labels.classes)


def _rule_note(
    rule: str, rules: dict[str, Joins], readings: dict[str, _Agreement], hits: Hits, inputs: Inputs
) -> Note:
    share = {name: round(100 * r.votes / max(hits.confident, 1)) for name, r in readings.items()}
    rivals = [share[name] for name in readings if name != "overlap" and rules[name] != rules[rule]]
    if not len(hits.predicted):
        text = later("{rule}. No confident box overlaps a label to confirm it.")
    elif rivals:
        text = later(
            "{rule}: {agree}% of confident boxes agree with a label, against {other}% for the next best."
        )
    else:
        text = later("{rule}: {agree}% of confident boxes agree with a label.")
    text = tr(text, rule=tr(RULES[rule]), agree=share[rule], other=max(rivals, default=0))
    leads = rule == "overlap" and not inputs.class_ids
    doubtful = rule == "overlap" or (len(hits.predicted) >= _MIN_OVERLAPS and readings[rule].percent < 50)
    return Note("class-offset", text, "warning" if doubtful else "info", (), "class_ids", tuple(rules), leads)


def _name_or_better(readings: dict[str, _Agreement]) -> str:
    """Names stand unless the ids clearly fit better, as when some classes are spelt in another way."""
    name = readings["name"]
    rivals = {rule: r for rule, r in readings.items() if rule != "overlap" and r.valid and r.convincing}
    better = [rule for rule, r in rivals.items() if r.beats(name) or (not name.valid and r.outdoes(name))]
    return max(better, key=lambda rule: readings[rule].votes, default="name")


def _agreement(joined: Ints, hits: Hits, valid: bool) -> _Agreement:
    """`joined` is the label class of each prediction class, or -1."""
    predicted, labelled = joined[hits.predicted], hits.labelled
    counts = np.bincount(labelled, minlength=int(joined.max(initial=0)) + 1)
    luck = 100 * counts[predicted[predicted >= 0]].sum() / max(len(labelled), 1) ** 2
    return _Agreement((predicted == labelled).astype(np.float64), valid, float(luck))


def _contenders(readings: dict[str, _Agreement], usual: str | None) -> dict[str, _Agreement]:
    """Only a convincing reading can unseat a usual one that nothing speaks against."""
    if usual not in readings or not readings[usual].valid:
        return readings
    least = readings[usual].percent + 5
    return {rule: r for rule, r in readings.items() if rule == usual or (r.convincing and r.percent >= least)}


def _widespread(rival: Reading, usual: Reading, hits: Hits) -> bool:
    """Whether the rival fits better in several images. Many boxes in one may be a single mistake."""
    images = len(set(hits.image[rival.fit > usual.fit].tolist()))
    return usual.percent < 10 or images >= min(5, len(set(hits.image.tolist())))


def _from_ultralytics(rows: Rows) -> bool:
    """Its JSON with file names counts classes from 1; older releases may count from 0."""
    return bool(rows.image_ids and rows.class_ids is None and rows.keys[0] != str(rows.image_ids[0]))


def _usual_rule(rows: Rows, rules: dict[str, Joins], dataset: Dataset) -> str | None:
    if rows.named and set(rows.classes) <= set(dataset.origin.declared):
        return "name"
    if "id" in rules and (rows.image_ids is not None or not dataset.rules.own_ids):
        return "id"
    return "from-0" if rows.image_ids is None else "from-1" if _from_ultralytics(rows) else None


def _own_name(rows: Rows, index: int, dataset: Dataset) -> str:
    name = rows.classes[index]
    return name if whole(name) is None or (rows.named and not dataset.origin.named) else f"id {whole(name)}"


def _by_id(rows: Rows, dataset: Dataset) -> dict[str, Joins]:
    """The join under each rule that could apply to the predictions' class ids, if they have ids."""
    declared, file_ids = dataset.origin.declared, dataset.origin.declared_ids
    ids: Sequence[int | None] = rows.class_ids or [whole(name) for name in rows.classes]
    if None in ids:
        return {}
    # Labels without names do not say how many classes there are.
    open_ended = not dataset.origin.named and dataset.rules.bare_rows
    names = [*declared, *map(str, range(len(declared), len(declared) + 999 * open_ended))]
    tables: dict[str, dict[int, str]] = {}
    if dataset.rules.own_ids and file_ids:
        tables["id"] = dict(zip(file_ids, declared, strict=True))
    elif declared and file_ids is None and all(name.isdecimal() and len(name) < 9 for name in declared):
        tables["id"] = {int(name): name for name in declared}
    tables |= {"from-0": dict(enumerate(names)), "from-1": dict(enumerate(names, 1))}
    if "id" in tables and set(tables["id"]) <= set(range(92)) and max(tables["id"]) > len(declared):
        tables["coco-80"] = {index: tables["id"][i] for index, i in enumerate(COCO_IDS) if i in tables["id"]}
    if len(declared) == len(COCO_IDS) or open_ended:
        tables["coco-91"] = dict(zip(COCO_IDS, names, strict=False))
    if dataset.origin.named:
        tables["alphabetical"] = dict(enumerate(sorted(declared)))
    return {rule: tuple(table.get(key or 0) for key in ids) for rule, table in tables.items()}


def _by_overlap(rows: Rows, hits: Hits, dataset: Dataset) -> dict[str, Joins]:
    """The one-to-one join that the overlaps show, if they show one clearly."""
    if len(hits.predicted) < _MIN_OVERLAPS:
        return {}
    classes = dataset.labels.classes
    pairs = hits.predicted.astype(np.int64) * len(classes) + hits.labelled
    keys, counts = np.unique(pairs, return_counts=True)
    targets: dict[int, int] = {}
    agreeing = 0
    for at in np.argsort(-counts, kind="stable").tolist():
        predicted, labelled = divmod(int(keys[at]), len(classes))
        if predicted not in targets and labelled not in targets.values():
            targets[predicted] = labelled
            agreeing += counts[at]
    if agreeing < 0.8 * len(hits.predicted) or len(targets) < 2:
        return {}
    return {"overlap": tuple(classes[targets[i]] if i in targets else None for i in range(len(rows.classes)))}


def _decide(
    rules: dict[str, Joins],
    readings: dict[str, _Agreement],
    used: Sequence[int],
    hits: Hits,
    usual: str | None,
    path: Path,
) -> str:
    distinct: dict[Joins, str] = {}
    for rule in sorted(rules, key=lambda rule: rule != usual):
        if rule != "overlap":
            distinct.setdefault(tuple(rules[rule][index] for index in used), rule)
    # A rare convention needs clear support.
    rare = {rule for rule in ("alphabetical", "coco-91") if rule in readings and readings[rule].votes < 4}
    likely = {rule: readings[rule] for rule in distinct.values() if rule == usual or rule not in rare}
    if usual in likely and (base := likely[usual]).valid:
        likely = {rule: r for rule, r in likely.items() if rule == usual or _widespread(r, base, hits)}
    left = decide(_contenders(likely, usual), usual)
    if learnt := readings.get("overlap"):
        best = readings[left[0]]
        far_better = learnt.convincing and learnt.percent >= best.percent + 40
        unseats = far_better and _widespread(learnt, best, hits)
        if unseats or (left[0] != usual and not best.valid and learnt.beats(best)):
            return "overlap"
    if usual and left[0] != usual and usual in readings and readings[usual].valid and readings[left[0]].lucky:
        left = [usual, *left]  # With only one class in the sample, an offset and a wrong model look alike.
    if len(left) > 1:
        raise undecided(path, "class_ids", left)
    return left[0]

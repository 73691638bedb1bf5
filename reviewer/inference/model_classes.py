"""What a model's classes are called, and which of a dataset's each stands for where names do not say."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from reviewer.core.arrays import Ints
from reviewer.core.class_mapping import (
    COCO_IDS,
    Regrouping,
    first_names,
    is_region,
    match_names,
    meaning,
    prediction_only_notes,
    spelling,
)
from reviewer.core.errors import InputError
from reviewer.core.i18n import later, tr
from reviewer.core.notes import Note
from reviewer.core.tables import Labels
from reviewer.inference.profile import Profile
from reviewer.inference.settings import ModelSettings

_COCO = """person, bicycle, car, motorcycle, airplane, bus, train, truck, boat, traffic light, fire hydrant,
stop sign, parking meter, bench, bird, cat, dog, horse, sheep, cow, elephant, bear, zebra, giraffe, backpack,
umbrella, handbag, tie, suitcase, frisbee, skis, snowboard, sports ball, kite, baseball bat, baseball glove,
skateboard, surfboard, tennis racket, bottle, wine glass, cup, fork, knife, spoon, bowl, banana, apple,
sandwich, orange, broccoli, carrot, hot dog, pizza, donut, cake, chair, couch, potted plant, bed,
dining table, toilet, tv, laptop, mouse, remote, keyboard, cell phone, microwave, oven, toaster, sink,
refrigerator, book, clock, vase, scissors, teddy bear, hair drier, toothbrush"""
_VOC = """aeroplane, bicycle, bird, boat, bottle, bus, car, cat, chair, cow, diningtable, dog, horse,
motorbike, person, pottedplant, sheep, sofa, train, tvmonitor"""
STANDARD = {title: tuple(re.split(r",\s", text)) for title, text in (("COCO", _COCO), ("VOC", _VOC))}
_BY_COCO_ID = dict(zip(COCO_IDS, STANDARD["COCO"], strict=True))
STANDARD["COCO-91"] = tuple(_BY_COCO_ID.get(number, f"id {number}") for number in range(91))


@dataclass(frozen=True, eq=False)
class ClassJoin:
    names: tuple[str, ...]
    """What each of the model's classes is called; its number where it has no name."""
    targets: list[str]
    """The class that each stands for, before any are merged or hidden; "" where it is left out."""
    index: Ints
    """The place of each in `classes`, or -1 where it is left out or hidden."""
    classes: tuple[str, ...]
    known: tuple[str, ...]
    """The labels' classes."""
    assumptions: tuple[Note, ...]

    def merges(self) -> tuple[tuple[int, int], ...]:
        """Each model class that stands for the same class as an earlier one, with that earlier one."""
        first: dict[str, int] = {}
        pairs = [(cls, first.setdefault(target, cls)) for cls, target in enumerate(self.targets) if target]
        return tuple((cls, into) for cls, into in pairs if cls != into)

    def notes(self, cls: Ints) -> list[Note]:
        """For boxes whose classes are these places in `classes`."""
        predicted = [self.classes[at] for at in np.flatnonzero(np.bincount(cls)).tolist()]
        return [*self.assumptions, *(prediction_only_notes(predicted, self.known) if self.known else ())]


def join_classes(
    profile: Profile,
    settings: ModelSettings,
    labels: Labels,
    classes: Sequence[str],
    regrouping: Regrouping | None = None,
    seen: int = 0,
) -> ClassJoin:
    """Join by the user's table, else by name, else by position, and extend `classes` by what is left.

    `seen` is one more than the highest class number that the model has emitted.
    """
    regrouping = regrouping or Regrouping(labels.classes, {})
    given, dataset = settings.class_names or profile.names, regrouping.declared
    if settings.class_names and profile.class_count not in (None, len(given)):
        text = later("The model has {count} classes, but {given} names were given.")
        raise InputError(tr(text, count=profile.class_count, given=len(given)))
    count = max(profile.class_count or len(given) or len(dataset), seen)
    names, named, notes = _model_names(given, count, profile.class_count is not None, dataset)
    # `labels.classes` may hold those of other runs. Of the undeclared ones, only edits' have labels.
    labelled = [labels.classes[cls] for cls in np.flatnonzero(np.bincount(labels.cls)).tolist()]
    known = (*regrouping.known, *labelled)
    targets = [found or name for name, found in zip(names, match_names(names, known), strict=True)]
    if dataset and not (named and set(targets) & set(dataset)):
        notes += _by_position(targets, named, dataset)
    notes += _by_user(settings.class_joins, names, targets, (*known, *classes))
    index, joined = regrouping.join(targets, classes)
    reached = {joined[at] for at in index[index >= 0].tolist()}
    if missed := [name for name in labelled if name not in reached and not is_region(name)]:
        text = tr(
            "No class of the model is joined to some of the dataset's ({names}), so their labels count "
            "as missed. Join them in the model's settings, or with --join.",
            names=first_names(missed),
        )
        notes.append(Note("model-lacks-classes", text, "warning"))
    return ClassJoin(names, targets, index, joined, known, tuple(notes))


def _model_names(
    given: Sequence[str], count: int, exact: bool, dataset: Sequence[str]
) -> tuple[tuple[str, ...], bool, list[Note]]:
    """At least `count` names, and whether they are more than numbers. `exact` is whether `count` is sure."""
    if given and (not _are_placeholders(given) or set(given) <= set(dataset)):
        return (*given[:count], *map(str, range(len(given), count))), True, []
    if title := _standard_list(count, exact, dataset):
        text = tr(
            "The model has no class names, so they are taken to be those of {standard}.", standard=title
        )
        return STANDARD[title], True, [Note("model-names", text)]
    return tuple(map(str, range(count))), False, []


def _by_position(targets: list[str], named: bool, dataset: Sequence[str]) -> list[Note]:
    """Where no names are shared, put what the classes' order says into `targets`, if it says anything."""
    count = len(targets)
    if all(name.isdecimal() for name in dataset):
        targets[:] = map(str, range(count))
        text = tr("The dataset's classes are only numbers, so the model's are joined to them by number.")
        return [Note("model-names", text)]
    if named and count != len(dataset):
        return []
    targets[: len(dataset)] = dataset[:count]
    if not named and count == len(dataset):
        text = tr("The model has no class names, so its classes are joined to the dataset's in order.")
        return [Note("model-names", text)]
    text = tr(
        "The model's {count} classes have no names in common with the dataset's {total}, so they are "
        "joined in order. Check this in the model's settings.",
        count=count,
        total=len(dataset),
    )
    return [Note("model-names", text, "warning")]


def _are_placeholders(names: Sequence[str]) -> bool:
    """Exporters number the classes of a model that has no names."""
    return all(spelling(name) in (str(number), f"class{number}") for number, name in enumerate(names))


def _standard_list(count: int, exact: bool, dataset: Sequence[str]) -> str:
    """The public dataset that a model without names was trained on, judging by this dataset's names."""
    for title, names in STANDARD.items():
        meanings = {meaning(name) for name in names}
        shared = sum(meaning(name) in meanings for name in dataset)
        mostly = 2 * shared > len(dataset)
        if exact and count == len(names) and (not dataset or mostly or (shared and count != len(dataset))):
            return title
        if not exact and title == "COCO" and len(dataset) < count <= len(names) and mostly:
            return title
    return ""


def _by_user(
    joins: Sequence[tuple[str, str]], names: Sequence[str], targets: list[str], classes: Sequence[str]
) -> list[Note]:
    """Put the user's joins into `targets`. Kept with the model, some may be for another dataset."""
    places = {str(number): number for number in range(len(names))} | {n: i for i, n in enumerate(names)}
    unused = []
    for source, target in joins:
        found = target and match_names([target], classes)[0]
        if source in places and (found or target in ("", source) or not classes):
            targets[places[source]] = found or target
        else:
            unused.append(f"{source} → {target}")
    text = later("These joins name a class that does not exist, and were not used: {joins}")
    return [Note("model-joins-unused", tr(text, joins=first_names(unused)), "warning")] if unused else []

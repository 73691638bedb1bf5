"""Joining a model's classes to a dataset's."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from reviewer.core.arrays import Ints
from reviewer.core.classes import join_by_name, spelling
from reviewer.core.errors import InputError
from reviewer.core.i18n import tr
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
_SYNONYMS = {"aeroplane": "airplane", "motorbike": "motorcycle", "sofa": "couch", "tvmonitor": "tv"}
_NAMES_SHOWN = 8


@dataclass(frozen=True)
class Regrouping:
    """How a dataset's classes were merged or hidden when it was opened. A model's classes follow suit."""

    declared: Sequence[str]
    """The classes as the files list them, which is the order that a model was trained on."""
    renames: Mapping[str, str]
    """What a class counts as, or "" if it is hidden."""


@dataclass(frozen=True, eq=False)
class ClassJoin:
    names: tuple[str, ...]
    """What each of the model's classes is called; its number where it has no name."""
    index: Ints
    """The place of each in `classes`, or -1 where it is left out."""
    classes: tuple[str, ...]
    notes: tuple[Note, ...]

    def merges(self) -> tuple[tuple[int, int], ...]:
        """Each model class that joins the same class as an earlier one, with that earlier one."""
        first: dict[int, int] = {}
        pairs = [(cls, first.setdefault(to, cls)) for cls, to in enumerate(self.index.tolist()) if to >= 0]
        return tuple((cls, into) for cls, into in pairs if cls != into)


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
        raise InputError(
            tr(
                "The model has {count} classes, but {given} names were given.",
                count=profile.class_count,
                given=len(given),
            )
        )
    count = max(profile.class_count or len(given) or len(dataset), seen)
    names, named, notes = _model_names(given, count, profile.class_count is not None, dataset)
    targets = _by_name(names, (*dataset, *classes))
    if dataset and not (named and set(targets) & set(dataset)):
        notes += _by_position(targets, named, dataset)
    renames = {spelling(name): into for name, into in regrouping.renames.items()}
    targets = [renames.get(spelling(target), target) for target in targets]
    notes += _apply(settings.class_joins, names, targets, classes)
    index = np.full(len(names), -1, np.int32)
    index[[bool(target) for target in targets]], joined = join_by_name([t for t in targets if t], classes)
    return ClassJoin(names, index, joined, (*notes, *_unjoined(index, joined, labels)))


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
    text = tr(
        "The model's {count} classes have no names in common with the dataset's {total}, so they are "
        "joined in order. Check this in the model's settings.",
        count=count,
        total=len(dataset),
    )
    return [Note("model-names", text, "warning" if named or count != len(dataset) else "info")]


def _meaning(name: str) -> str:
    return _SYNONYMS.get(spelling(name), spelling(name))


def _are_placeholders(names: Sequence[str]) -> bool:
    """Exporters number the classes of a model that has no names."""
    return all(spelling(name) in (str(number), f"class{number}") for number, name in enumerate(names))


def _standard_list(count: int, exact: bool, dataset: Sequence[str]) -> str:
    """The public dataset that a model without names was trained on, judging by this dataset's names."""
    for title, names in STANDARD.items():
        meanings = {_meaning(name) for name in names}
        shared = sum(_meaning(name) in meanings for name in dataset)
        if exact and count == len(names):
            if not dataset or 2 * shared > len(dataset) or (shared and count != len(dataset)):
                return title
        elif (
            not exact and title == "COCO" and len(dataset) < count <= len(names) and 2 * shared > len(dataset)
        ):
            return title
    return ""


def _by_name(names: Sequence[str], classes: Sequence[str]) -> list[str]:
    """Each name as `classes` has it, if it does under any spelling or synonym."""
    found, _ = join_by_name(names, classes)
    synonyms = {_meaning(name): name for name in classes}
    return [
        classes[index] if index < len(classes) else synonyms.get(_meaning(name), name)
        for name, index in zip(names, found.tolist(), strict=True)
    ]


def _apply(
    joins: Sequence[tuple[str, str]], names: Sequence[str], targets: list[str], classes: Sequence[str]
) -> list[Note]:
    """Put the user's joins into `targets`. Kept with the model, some may be for another dataset."""
    places = {str(number): number for number in range(len(names))} | {n: i for i, n in enumerate(names)}
    unused = []
    for source, target in joins:
        if source in places and (
            target in ("", source) or not classes or _by_name([target], classes)[0] in classes
        ):
            targets[places[source]] = _by_name([target], classes)[0] if target else ""
        else:
            unused.append(f"{source} → {target}")
    text = tr(
        "These joins name a class that does not exist, and were not used: {joins}", joins=sample(unused)
    )
    return [Note("model-joins-unused", text, "warning")] if unused else []


def _unjoined(index: Ints, classes: Sequence[str], labels: Labels) -> list[Note]:
    notes = []
    labelled = np.flatnonzero(np.bincount(labels.cls))
    if missed := [labels.classes[cls] for cls in np.setdiff1d(labelled, index).tolist()]:
        text = tr(
            "No class of the model is joined to some of the dataset's ({names}), so their labels count "
            "as missed. Join them in the model's settings, or with --join.",
            names=sample(missed),
        )
        notes.append(Note("model-lacks-classes", text, "warning"))
    if labels.classes and (extra := [classes[i] for i in np.unique(index[index >= len(labels.classes)])]):
        text = tr(
            "The dataset lacks {count} of the model's classes ({names}). Their boxes count as false "
            "positives, but do not lower mAP.",
            count=len(extra),
            names=sample(extra),
        )
        notes.append(Note("model-only-classes", text))
    return notes


def sample(names: Sequence[str]) -> str:
    """The first few names, for a note."""
    return ", ".join(names[:_NAMES_SHOWN]) + (", …" if len(names) > _NAMES_SHOWN else "")

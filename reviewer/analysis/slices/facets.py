"""Named groups of images or of objects. Each is at once a slice and a filter, written `KEY=VALUE`."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from reviewer.analysis.examples import Examples
from reviewer.analysis.slices.families import name_families
from reviewer.core.arrays import Bools, Ints
from reviewer.core.attributes import MOST_VALUES, Attribute
from reviewer.core.i18n import tr
from reviewer.core.tables import Images, Labels, Predictions
from reviewer.metrics.scorer import Scorer

ERROR_KEY = "error"
_families: WeakKeyDictionary[Images, Attribute] = WeakKeyDictionary()


class Objects(NamedTuple):
    """What a facet of labels, and not of images, also holds."""

    images: Ints
    """By label id, its image."""
    predictions: Predictions | None = None
    """Where the facet is one group of errors that somebody picked out: those that are FPs."""
    picked_in: Ints | None = None
    """The images that they were picked out in, even where this run has no such error."""


@dataclass(frozen=True, eq=False)
class Facet:
    """Some groups that do not overlap. Groups that do, as tags may, are several facets with one key."""

    key: str
    """The same in every language."""
    title: str
    values: Sequence[str]
    codes: Ints
    """By image row, or with `objects` by label id: an index into `values`, or -1."""
    objects: Objects | None = None
    worded: bool = False
    """The values are our own words, which are translated when shown, and not the user's."""

    def name(self, value: str) -> str:
        return tr(value) if self.worded else value


def is_of_objects(key: str) -> bool:
    return key == ERROR_KEY or key.startswith("label.")


def image_facets(key: str, title: str, groups: Mapping[str, Bools]) -> list[Facet]:
    """The facets for any named groups of images, each given as a mask."""
    groups = {name: members for name, members in groups.items() if members.any()}
    if 1 < len(groups) <= MOST_VALUES and (masks := np.array([*groups.values()])).sum(axis=0).max() == 1:
        codes = np.where(masks.any(axis=0), masks.argmax(axis=0), -1)
        return [Facet(key, title, list(groups), codes.astype(np.int8))]
    return [Facet(key, title, [name], members.astype(np.int8) - 1) for name, members in groups.items()]


def error_facet(name: str, scorer: Scorer, errors: Examples, images: Ints) -> Facet:
    """The facet of the errors that have a tag, which was given in these `images`."""
    ids = scorer.labels.ids[errors.label[errors.label >= 0]]
    codes = np.full(int(ids.max(initial=-1)) + 1, -1, np.int8)
    codes[ids] = 0
    predictions = scorer.predictions.take(np.unique(errors.prediction[errors.prediction >= 0]))
    objects = Objects(_images_by_id(scorer.labels, len(codes)), predictions, images)
    return Facet(ERROR_KEY, tr("Error tag"), [name], codes, objects)


def file_facets(labels: Labels) -> Iterator[Facet]:
    """Those that the files themselves give: splits, families of names, and attributes."""
    images = labels.images
    yield from image_facets("split", tr("Split"), images.splits)
    if (families := _families.get(images)) is None:
        families = _families[images] = name_families(images.titles)
    if families.values:
        yield Facet("family", tr("File name"), families.values, families.codes)
    for name, attribute in images.attributes.items():
        yield Facet(f"image.{name}", tr("Image: {name}", name=name), attribute.values, attribute.codes)
    of_id: Ints | None = None
    for name, attribute in labels.attributes.items():
        of_id = _images_by_id(labels, len(attribute.codes)) if of_id is None else of_id
        title = tr("Label: {name}", name=name)
        yield Facet(f"label.{name}", title, attribute.values, attribute.codes, Objects(of_id))


def _images_by_id(labels: Labels, count: int) -> Ints:
    """-1 for a label that is deleted, hidden or in a split that is not shown."""
    images, known = np.full(count, -1, np.int32), labels.ids < count
    images[labels.ids[known]] = labels.image[known]
    return images

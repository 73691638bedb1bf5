"""What LVIS adds to a COCO file: the classes that each image was searched for, and how common each is."""

from collections.abc import Iterable, Mapping
from typing import Any

import msgspec

from reviewer.core.tables import Verified

DIALECT = "LVIS"
FREQUENCIES = {"r": "rare", "c": "common", "f": "frequent"}


class Image(msgspec.Struct, gc=False, kw_only=True):
    coco_url: str | None = None
    neg_category_ids: list[int] | None = None
    not_exhaustive_category_ids: list[int] | None = None


class Category(msgspec.Struct, gc=False, kw_only=True):
    frequency: Any = None


def is_federated(images: Iterable[Image]) -> bool:
    return any(image.neg_category_ids is not None for image in images)


def verified(image: Image, names: Mapping[int, str]) -> Verified:
    """`names` are the classes', by id."""
    lists = image.neg_category_ids, image.not_exhaustive_category_ids
    return Verified(*(tuple(names[key] for key in ids or () if key in names) for ids in lists))


def photo_name(image: Image) -> str:
    """With COCO's folder, since one split of LVIS draws on several of COCO's."""
    return "/".join((image.coco_url or "").split("/")[-2:])

"""Where to look for links between the label files of a dataset's splits."""

import os
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from reviewer.core.cache import Stamp
from reviewer.core.errors import InputError
from reviewer.formats.discover.photo_pairing import pair
from reviewer.formats.discover.sources import Source
from reviewer.formats.disk import Disk, stamp
from reviewer.formats.origin import Origin
from reviewer.formats.registry import FORMATS


def link_places(
    source: Source, sources: list[Source], place: Path, files: list[str], disk: Disk
) -> tuple[str, ...]:
    """The other splits' places; and the open one's, unless loading saw all that is there and no link."""
    places = _places(other for other in sources if other != source)
    if source.file or source.lists or source.image_set or not disk.kinds.keys().isdisjoint(files):
        places += [place, *(part.labels for part in source.parts)]
    return tuple(map(str, places))


def link_folders(origin: Origin) -> set[Path]:
    """The folders of those places. Where one split was opened, the YAML of its classes names the others."""
    from reviewer.formats.codecs.class_lists import is_yaml
    from reviewer.formats.discover.configs import configured

    root, config = Path(origin.root), Path(origin.class_file)
    places = [(Path(place), root) for place in origin.link_places]
    if not FORMATS[origin.format].per_image:
        return {place.parent for place, _ in places}
    if is_yaml(config) and config.parent != root:
        with suppress(InputError):
            named = _places(configured(config, Disk(origin.encoding)))
            places += [(place, config.parent) for place in named if str(place) != origin.place]
    folders = set()
    for place, root in places:
        with suppress(InputError):
            folders |= (
                _listed(place, root, origin.encoding, stamp(str(place))) if place.is_file() else {place}
            )
    return folders


def _places(sources: Iterable[Source]) -> list[Path]:
    return [path for s in sources for path in (s.file, *s.lists, *(p.labels for p in s.parts)) if path]


@lru_cache(maxsize=16)
def _listed(path: Path, root: Path, encoding: str, version: Stamp) -> set[Path]:
    """The label folders of a photo list. `version` only tells when to read it again."""
    pairs = pair(Source("yolo", root, lists=(path,)), None, Disk(encoding)).pairs
    return set(map(Path, {os.path.dirname(item.label) for item in pairs}))

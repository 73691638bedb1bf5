"""Where to look for links between the label files of a dataset's splits."""

import os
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
    """The other splits' `Source.places`. Also the open one's, unless it is whole folders without links."""
    places = [path for other in sources if other != source for path in other.places]
    if source.file or source.lists or source.image_set or not disk.kinds.keys().isdisjoint(files):
        places += [place, *(part.labels for part in source.parts)]
    return tuple(map(str, places))


def link_folders(origin: Origin) -> set[Path]:
    """The folders of `Origin.link_places`. A YAML of classes above the split adds its splits'."""
    from reviewer.formats.codecs.class_lists import is_yaml
    from reviewer.formats.discover.configs import configured

    root, config = Path(origin.root), Path(origin.class_file)
    places = [(Path(place), root) for place in origin.link_places]
    if not FORMATS[origin.format].per_image:
        return {place.parent for place, _ in places}
    if is_yaml(config) and config.parent != root:
        with suppress(InputError):
            named = [path for source in configured(config, Disk(origin.encoding)) for path in source.places]
            places += [(place, config.parent) for place in named if str(place) != origin.place]
    folders = set()
    for place, root in places:
        with suppress(InputError):
            folders |= (
                _listed(place, root, origin.encoding, stamp(str(place))) if place.is_file() else {place}
            )
    return folders


@lru_cache(maxsize=16)
def _listed(path: Path, root: Path, encoding: str, version: Stamp) -> set[Path]:
    """The label folders of a photo list. `version` only tells when to read it again."""
    pairs = pair(Source("yolo", root, lists=(path,)), None, Disk(encoding)).pairs
    return set(map(Path, {os.path.dirname(item.label) for item in pairs}))

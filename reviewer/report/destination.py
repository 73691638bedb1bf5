"""Where exports go: never over an input, never outside their folder, and whole or not at all."""

import os
import re
import sys
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from reviewer.core.errors import InputError
from reviewer.core.files import explained, replacing
from reviewer.core.i18n import tr
from reviewer.formats.options.inputs import PATHS
from reviewer.formats.options.remembered import recalled
from reviewer.formats.registry import SUFFIXES
from reviewer.report.privacy import encodable
from reviewer.review.review import Review

MAX_NAME_BYTES = 120
_UNSAFE = re.compile(r'[\x00-\x1f\x7f<>:"/\\|?*]|^[. ]|[. ]$')
_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d) *(\.|$)", re.IGNORECASE)


def input_paths(review: Review) -> list[Path]:
    """The files and folders that the user named, and the class list."""
    given = recalled(review.inputs)
    named = [getattr(given, option) for option in PATHS]
    paths = [*named, *given.predictions, *(run.source for run in review.runs)]
    return [Path(path) for path in (*paths, review.dataset.origin.class_file) if path]


def refuse_input(review: Review, path: Path) -> None:
    """Raise `InputError` if `path` is, under any name, a file that the review reads, or one among a run's."""
    try:
        target = path.stat()
    except OSError:
        return
    origin = review.dataset.origin
    files = {*map(str, input_paths(review)), *origin.hashes, *origin.files, *review.images.paths}
    in_a_run = any(run.source and run.source.resolve() in path.resolve().parents for run in review.runs)
    if (in_a_run and path.suffix.lower() in SUFFIXES) or any(_is(file, target) for file in files):
        raise InputError(tr("{path} is one of the files under review. Choose another name.", path=path))


def _is(file: str, status: os.stat_result) -> bool:
    try:
        return os.path.samestat(os.stat(file), status)
    except OSError:
        return False


@contextmanager
def new_file(path: Path) -> Iterator[Path]:
    """Yield a temporary file to write, which becomes `path` if all goes well."""
    with explained(path):
        if path.exists() and not path.is_file():
            raise InputError(tr("{path} is not a file. Choose another name.", path=path))
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as temporary:
            yield temporary


def safe_name(text: str) -> str:
    """`text` as one part of a path that every system accepts, with codes for letters that this one lacks."""
    spelt = os.fsdecode(encodable(text).encode(sys.getfilesystemencoding(), "backslashreplace"))
    short = spelt.encode()[:MAX_NAME_BYTES].decode(errors="ignore")
    name = _UNSAFE.sub("_", short) or "_"
    return f"_{name}" if _DEVICE.match(name) else name


class Names:
    """Hands out safe names that differ even where the file system ignores case."""

    def __init__(self) -> None:
        self._taken: dict[str, int] = {}

    def __call__(self, text: str) -> str:
        name = safe_name(text)
        key = unicodedata.normalize("NFC", name).casefold()
        self._taken[key] = count = self._taken.get(key, 0) + 1
        return name if count == 1 else self(f"{name[: MAX_NAME_BYTES // 5]} ({count})")

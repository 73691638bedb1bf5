"""Turning a zip or a video into a new folder to open. If that fails or is cancelled, nothing is left."""

import shutil
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from reviewer.core.errors import AmbiguousInput, InputError
from reviewer.core.files import creating, unreadable
from reviewer.core.i18n import later, tr
from reviewer.core.progress import Progress, silent
from reviewer.formats.disk import MAX_ENTRIES

VIDEO_SUFFIXES = frozenset(
    {".asf", ".avi", ".gif", ".m4v", ".mkv", ".mov", ".mp4", ".mpeg", ".mpg", ".ts", ".wmv", ".webm"}
)
"""Those that Ultralytics takes."""
MAX_GROWTH = 1000
"""How many times its own size a zip may unpack to."""
_UNKNOWN_RATE = 30.0


class Video(NamedTuple):
    frames: int
    """As its header says, which may be an estimate, or 0."""
    rate: float
    """Frames a second."""


def is_packed(path: Path) -> bool:
    return path.suffix.lower() in {".zip", *VIDEO_SUFFIXES} and path.is_file()


def unpack_zip(path: Path, target: Path, encoding: str = "utf-8", progress: Progress = silent) -> None:
    """`encoding` is that of the names which the zip does not mark as UTF-8.

    Raises `AmbiguousInput` if they are in another. No name leads outside `target`, and no link is made.
    """
    try:
        archive = zipfile.ZipFile(path, metadata_encoding=encoding)
    except UnicodeDecodeError as error:
        text = tr("The file names in {path} are not {encoding} text.", path=path, encoding=encoding)
        raise AmbiguousInput(text, "encoding") from error
    except (zipfile.BadZipFile, NotImplementedError) as error:
        raise InputError(tr("{path} is truncated or damaged.", path=path)) from error
    except OSError as error:
        raise unreadable(path, error) from error
    with archive, creating(target) as folder:
        folder.mkdir()
        entries = [entry for entry in archive.infolist() if not entry.filename.startswith("__MACOSX")]
        _refuse_too_much(path, entries, shutil.disk_usage(folder).free)
        for done, entry in enumerate(entries):
            progress(done, len(entries))
            entry.filename = entry.filename.replace("\\", "/")  # As PowerShell 5 writes them.
            try:
                archive.extract(entry, folder)
            except (zipfile.BadZipFile, zlib.error, EOFError, ValueError) as error:
                raise InputError(tr("{path} is truncated or damaged.", path=path)) from error
            except RuntimeError as error:
                text = later("{path} has a password or a rare compression. Unpack it with another program.")
                raise InputError(tr(text, path=path)) from error


def _refuse_too_much(path: Path, entries: list[zipfile.ZipInfo], free: int) -> None:
    """`zipfile` never writes more than the size that an entry declares."""
    size = sum(entry.file_size for entry in entries)
    if len(entries) > MAX_ENTRIES or size > MAX_GROWTH * path.stat().st_size:
        text = later("{path} is over the limit for a zip: {files} files, or {growth} times its own size.")
        raise InputError(tr(text, path=path, files=f"{MAX_ENTRIES:,}", growth=f"{MAX_GROWTH:,}"))
    if size > free:
        text = later("{path} unpacks to {size} GB, and that drive has {free} GB free.")
        raise InputError(tr(text, path=path, size=f"{size / 1e9:.1f}", free=f"{free / 1e9:.1f}"))


def describe_video(path: Path) -> Video:
    import cv2

    with _capture(path) as capture:
        frames, rate = capture.get(cv2.CAP_PROP_FRAME_COUNT), capture.get(cv2.CAP_PROP_FPS)
        return Video(max(int(frames), 0), rate if rate > 0 else _UNKNOWN_RATE)


def extract_frames(path: Path, target: Path, step: int, progress: Progress = silent) -> None:
    """Write every `step`th frame to `target/images`.

    They are numbered from 1 and named as Ultralytics names a video's predictions, so that those fit them.
    """
    import cv2

    total = describe_video(path).frames
    with _capture(path) as capture, creating(target) as folder:
        (photos := folder / "images").mkdir(parents=True)
        for frame in count():
            progress(min(frame, total), total)
            if not capture.grab():
                break
            if frame % step == 0 and (pixels := capture.retrieve()[1]) is not None:
                content = cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, 95])[1]
                (photos / f"{path.stem}_{frame + 1}.jpg").write_bytes(content.data)
        if not any(photos.iterdir()):
            raise _not_a_video(path)


@contextmanager
def _capture(path: Path) -> Iterator[Any]:
    import cv2

    capture = cv2.VideoCapture(str(path.absolute()), cv2.CAP_FFMPEG)
    try:
        if not capture.isOpened():
            raise _not_a_video(path)
        yield capture
    finally:
        capture.release()


def _not_a_video(path: Path) -> InputError:
    return InputError(tr("{path} is damaged, or is a kind of video that cannot be read.", path=path))

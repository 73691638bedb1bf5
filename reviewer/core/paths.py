"""Where the program's own files are, and how paths relate.

`REVIEWER_HOME` moves all that the program writes into one folder.
"""

import os
from pathlib import Path

_PACKAGE = Path(__file__).parent.parent


def resource(*parts: str) -> Path:
    """A bundled file: inside the package once installed, beside it in a checkout."""
    installed = _PACKAGE / "resources"
    return (installed if installed.is_dir() else _PACKAGE.parent / "resources").joinpath(*parts)


def cache_dir() -> Path:
    """For what can be computed again. It may not exist yet."""
    return _user_dir("cache")


def data_dir() -> Path:
    """For settings, logs and the reviews of read-only datasets. It may not exist yet."""
    return _user_dir("data")


def relative(path: str | Path, folder: str | Path) -> str:
    """The way from a folder to a path, with forward slashes. From another drive, that is the whole path."""
    try:
        return os.path.relpath(path, folder).replace(os.sep, "/")
    except ValueError:
        return os.fspath(path).replace(os.sep, "/")


def _user_dir(kind: str) -> Path:
    if home := os.environ.get("REVIEWER_HOME"):
        return Path(home, kind)
    import platformdirs

    find = platformdirs.user_cache_path if kind == "cache" else platformdirs.user_data_path
    return find("reviewer", appauthor=False)

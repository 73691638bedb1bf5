"""Where the program's own files are. `REVIEWER_HOME` moves all that it writes into one folder."""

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


def _user_dir(kind: str) -> Path:
    if home := os.environ.get("REVIEWER_HOME"):
        return Path(home, kind)
    import platformdirs

    find = platformdirs.user_cache_path if kind == "cache" else platformdirs.user_data_path
    return find("reviewer", appauthor=False)

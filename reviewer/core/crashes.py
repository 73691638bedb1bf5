"""The log of unexpected exceptions."""

import tempfile
import time
import traceback
from contextlib import suppress
from pathlib import Path

from reviewer.core.paths import data_dir
from reviewer.core.release import VERSION

MAX_LOG_BYTES = 1 << 20


def log_crash(error: BaseException) -> Path:
    """Write the traceback to `errors.log`, else to a temporary file; return which. May raise `OSError`."""
    entry = f"{time.ctime()}, reviewer {VERSION}\n{''.join(traceback.format_exception(error))}\n"
    content = entry.encode(errors="backslashreplace")
    with suppress(Exception):  # finding the folder takes a dependency, which may be what is broken
        log = data_dir() / "errors.log"
        log.parent.mkdir(parents=True, exist_ok=True)
        with log.open("wb" if log.exists() and log.stat().st_size > MAX_LOG_BYTES else "ab") as stream:
            stream.write(content)
        return log
    with tempfile.NamedTemporaryFile(prefix="reviewer-", suffix=".log", delete=False) as spare:
        spare.write(content)
    return Path(spare.name)

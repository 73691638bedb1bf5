"""What the stand-alone program runs."""

import multiprocessing
import os
import sys
import tempfile
import traceback
from contextlib import suppress

if __name__ == "__main__":
    for stream in ("stdout", "stderr"):  # Windows gives a program without a console neither
        if getattr(sys, stream) is None:
            setattr(sys, stream, open(os.devnull, "w", encoding="utf-8"))  # noqa: SIM115
    try:
        multiprocessing.freeze_support()  # a worker process does its work here and exits

        from reviewer.cli import program
    except Exception as error:  # the bundle is damaged, so the program cannot report it
        where = "No log could be written."
        with (
            suppress(Exception),
            tempfile.NamedTemporaryFile(prefix="reviewer-", suffix=".log", delete=False) as log,
        ):
            log.write(traceback.format_exc().encode(errors="backslashreplace"))
            where = f"The details are in {log.name}"
        with suppress(Exception):
            print(f"reviewer: crashed with {type(error).__name__}. {where}", file=sys.stderr)
        sys.exit(3)
    sys.exit(program())

"""What the stand-alone program runs."""

import multiprocessing
import os
import sys

if __name__ == "__main__":
    for stream in ("stdout", "stderr"):  # Windows gives a program without a console neither
        if getattr(sys, stream) is None:
            setattr(sys, stream, open(os.devnull, "w", encoding="utf-8"))  # noqa: SIM115
    multiprocessing.freeze_support()  # a worker process does its work here and exits

    from reviewer.cli import program

    sys.exit(program())

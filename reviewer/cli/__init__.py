"""The `reviewer` command. Each subcommand is a module with `configure(parser)` and `run(args)`."""

import argparse
import codecs
import io
import os
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module

from reviewer import __version__
from reviewer.core import tuning
from reviewer.core.errors import InputError

CRASHED = 3
"""The exit status after an unexpected exception. Python's own, 1, would pass for a failed gate."""

COMMANDS = {
    "demo": "open a writable copy of the bundled example",
    "score": "print the scores",
    "report": "write an error report; the file's extension chooses its kind",
    "errors": "what each type of error costs, and where the model is weak",
    "suspects": "list likely label mistakes, best first",
    "duplicates": "find copies and frames of one scene, and photos that leak from training",
    "thresholds": "advise on the confidence threshold",
    "compare": "compare runs on one dataset",
    "verdicts": "list the verdicts, and which marked errors a run has fixed",
    "protocols": "why tools disagree: the same boxes under every protocol",
    "check": "show what was found, assumed and doubted",
    "convert": "write the labels in another format",
    "predict": "run a model and save its predictions",
    "pick": "rank unlabelled photos by what labelling them may teach the model",
    "doctor": "show what inference will run on, and how to enable the GPU",
}

_PLAIN_SIGNS = str.maketrans(
    dict(zip("−–×·“”‘’›\xa0", "--x-\"\"''> ", strict=True))
    | {"…": "...", "²": "^2", "≥": ">=", "≤": "<=", "→": "->", "±": "+-", "β": "beta", "Δ": "d"}
)

_reserve: list[bytes] = []
"""Memory that is never touched, and is given up so that running out of it can be logged."""


def program() -> int:
    """`main`, in a process of its own, which it tunes for a quick start and end."""
    with suppress(MemoryError):
        _reserve.append(bytes(8 << 20))
    tuning.use_one_blas_thread()
    tuning.collect_less_often()
    tuning.reuse_large_blocks()
    of_threads: list[int] = []
    threading.excepthook = lambda raised: of_threads.append(_crashed(raised.exc_value or raised.exc_type()))
    _force_native_exit(CRASHED)
    try:
        status = main()
    except SystemExit as usage:
        status = 2 if usage.code else 0
    status = CRASHED if of_threads else status
    if threading.active_count() == 1:  # no thread is still writing
        tuning.exit_without_cleanup(status)
    _force_native_exit(status)
    return status


def _force_native_exit(status: int) -> None:
    """Make C's `exit` end with this status. OpenBLAS calls it with 1 when memory runs out."""
    if sys.platform == "linux":
        with suppress(Exception):
            import ctypes

            libc = ctypes.CDLL(None)
            libc["__cxa_atexit"](libc["_exit"], ctypes.c_void_p(status), None)  # the last added runs first


def main(argv: Sequence[str] | None = None) -> int:
    """Exit status: 0 done, 1 a gate failed, 2 bad input, 3 a crash; a shell's for Ctrl+C or a closed pipe."""
    try:
        return _explained(list(sys.argv[1:] if argv is None else argv))
    except KeyboardInterrupt:
        return 130
    except BaseException as error:
        if isinstance(error, SystemExit) and error.code in (0, 2):  # argparse's, after help or a usage error
            raise
        return _crashed(error)


def _crashed(error: BaseException) -> int:
    """Log the traceback and say where. It never raises, since Python would then exit with 1."""
    _reserve.clear()
    with suppress(BaseException):
        where = "No log could be written."
        with suppress(Exception):
            from reviewer.core.crashes import log_crash

            where = f"The details are in {log_crash(error)}"
        print(f"reviewer: crashed with {type(error).__name__}. {where}", file=sys.stderr)
    return CRASHED


def _plain(error: UnicodeError) -> tuple[str, int]:
    """For an encoding such as GBK, which lacks some signs. Letters are escaped, so that none is lost."""
    assert isinstance(error, UnicodeEncodeError)
    text = error.object[error.start : error.end].translate(_PLAIN_SIGNS)
    return text.encode("ascii", "backslashreplace").decode(), error.end


def _explained(arguments: list[str]) -> int:
    """Run a command, and turn the failures that are no fault of the program's into a message or a status."""
    codecs.register_error("reviewer.plain", _plain)
    for name in ("stdout", "stderr"):
        if (stream := getattr(sys, name)) is None:  # as in a program without a console
            setattr(sys, name, open(os.devnull, "w", errors="replace"))  # noqa: SIM115
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="reviewer.plain")
    try:
        status = _run(arguments)
        sys.stdout.flush()
    except BrokenPipeError:  # not 0, since the command may have stopped short of a failed gate
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (InputError, OSError) as error:
        from reviewer.cli.console import printable

        with suppress(OSError):
            print(printable(f"reviewer: {error}"), file=sys.stderr)
        return 2
    return status


def _run(arguments: list[str]) -> int:
    if arguments and arguments[0] in COMMANDS:
        name = arguments.pop(0)
        summary = COMMANDS[name]
        parser = argparse.ArgumentParser(
            f"reviewer {name}", description=f"{summary[0].upper()}{summary[1:]}."
        )
    elif arguments and arguments[0].isalpha() and not os.path.exists(arguments[0]):
        raise InputError(
            f"{arguments[0]} does not exist, and is none of the commands: {', '.join(COMMANDS)}."
        )
    else:
        name, parser = "window", _main_parser()
    command = import_module(f"reviewer.cli.{name}")
    command.configure(parser)
    status: int = command.run(parser.parse_args(arguments))
    return status


def _main_parser() -> argparse.ArgumentParser:
    listing = "\n".join(f"  {name:<12}{summary}" for name, summary in COMMANDS.items())
    parser = argparse.ArgumentParser(
        "reviewer",
        usage="reviewer [DATASET] [options]\n       reviewer COMMAND ...",
        description=f"Find out why an object detector is wrong. With no command, open the window.\n\n"
        f"commands (each has its own --help):\n{listing}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"reviewer {__version__}")
    return parser

"""The `reviewer` command. Each subcommand is a module with `configure(parser)` and `run(args)`."""

import argparse
import gc
import io
import os
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module

from reviewer import __version__
from reviewer.core.errors import InputError

COMMANDS = {
    "demo": "open a writable copy of the bundled example",
    "score": "print the scores",
    "report": "write an error report; the file's extension chooses its kind",
    "errors": "what each type of error costs, and where the model is weak",
    "suspects": "list likely label mistakes, best first",
    "thresholds": "advise on the confidence threshold",
    "compare": "compare runs on one dataset",
    "protocols": "why tools disagree: the same boxes under every protocol",
    "check": "show what was found, assumed and doubted",
    "convert": "write the labels in another format",
    "predict": "run a model and save its predictions",
    "doctor": "show what inference will run on, and how to enable the GPU",
}


def program() -> int:
    """`main`, in a process of its own, which it tunes for a quick start and end."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # starting its threads takes longer than they save
    gc.set_threshold(100_000)
    bytes(30 << 20)  # never touched; freeing it teaches glibc to reuse large blocks, not map fresh ones
    status = main()
    if threading.active_count() == 1:  # all is written, so spare the interpreter taking itself apart
        with suppress(OSError):  # `main` has reported it
            sys.stdout.flush()
        sys.stderr.flush()
        os._exit(status)
    return status


def main(argv: Sequence[str] | None = None) -> int:
    """Exit status: 0 done, 1 a quality gate failed, 2 bad input; or a shell's for Ctrl+C or a closed pipe."""
    for name in ("stdout", "stderr"):
        if (stream := getattr(sys, name)) is None:  # as in a program without a console
            setattr(sys, name, open(os.devnull, "w", errors="replace"))  # noqa: SIM115
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        status = _run(list(sys.argv[1:] if argv is None else argv))
        sys.stdout.flush()
    except BrokenPipeError:  # not 0, since the command may have stopped short of a failed gate
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (InputError, OSError) as error:
        from reviewer.cli.console import printable

        print(printable(f"reviewer: {error}"), file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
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

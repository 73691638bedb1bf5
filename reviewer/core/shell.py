"""Spelling a command so that it can be pasted into a shell."""

import re
import shlex
from collections.abc import Iterable
from typing import Literal

Shell = Literal["posix", "powershell", "cmd"]

_PLAIN_ON_WINDOWS = re.compile(r"[A-Za-z0-9_./\\:=+-]+")


def option(flag: str, value: object) -> tuple[str, ...]:
    """The arguments that give an option its value, which must not pass for another option."""
    return (f"{flag}={value}",) if str(value).startswith("-") else (flag, str(value))


def pair(names: tuple[str, str]) -> str:
    r"""FROM=INTO, where an equals sign within FROM is written \=."""
    return names[0].replace("=", r"\=") + "=" + names[1]


def split_pair(text: str) -> tuple[str, str] | None:
    found = re.fullmatch(r"(.*?)(?<!\\)=(.*)", text, re.DOTALL)
    return (found[1].replace(r"\=", "="), found[2]) if found else None


def command_line(arguments: Iterable[str], shell: Shell) -> str:
    """The two Windows shells get the same line, unless an argument has a character that only one obeys."""
    if shell == "posix":
        return shlex.join(arguments)
    quoted = _for_cmd if shell == "cmd" else _for_powershell
    return " ".join(word if _PLAIN_ON_WINDOWS.fullmatch(word) else quoted(word) for word in arguments)


def _for_cmd(word: str) -> str:
    """cmd expands %NAME% even within quotes. The program halves the backslashes that precede a quote."""
    parts = (re.sub(r'(\\+)(?="|$)', r"\1\1", part).replace('"', '""') for part in word.split("%"))
    return "^%".join(f'"{part}"' if part else "" for part in parts)


def _for_powershell(word: str) -> str:
    """PowerShell takes curly quotes, which Chinese text has, for straight ones."""
    if re.search('[$`"“”„]', word):
        return "'" + re.sub("['‘’‚‛]", r"\g<0>\g<0>", word) + "'"
    return f'"{word}"'

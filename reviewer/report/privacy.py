"""Keeping folders, and so user names, out of what is sent to others."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

_WORD = r"""[^\s\\/<>"|?*:]+"""
_SPACED = r"""[^\s\\/<>"|?*:.,;，。；]+(?: [^\s\\/<>"|?*:.,;，。；]+){1,3}"""
_FOLDER = rf"(?:(?:{_WORD}|{_SPACED})[\\/]+)"
_ROOT = r"(?:(?<![A-Za-z])[A-Za-z]:[\\/]+|(?<![\w.\\/<~:%)\]）】])(?:/|\\\\+)(?=" + _FOLDER + ")|file:/+)"
_HOME = rf"{_ROOT}(?:home|Users)[\\/]+{_WORD}+(?![\\/])(?! {_WORD}[\\/])"
_END = r"(?![\w\\/-])"


class Scrubber:
    """Cuts each absolute path in a text down to its last part.

    A folder's name can hold anything, so those above the `known` paths are matched to the letter.
    """

    def __init__(self, known: Iterable[Path]) -> None:
        home = os.path.expanduser("~")
        paths = {spelt for path in (*known, Path(home)) for spelt in (path, Path(os.path.realpath(path)))}
        folders = {str(above) for path in paths for above in (path, *path.parents) if above.name}
        folders |= {repr(folder)[1:-1] for folder in folders}
        exact = "|".join(map(re.escape, sorted(folders, key=len, reverse=True))) or "(?!)"
        self._user = Path(home).name or None
        own = re.escape(home) if self._user else "(?!)"
        self._path = re.compile(
            rf"(?P<home>{own}{_END}|{_HOME})"
            rf"|(?:(?<![A-Za-z0-9_.])(?:{exact})[\\/]+|{_ROOT}){_FOLDER}*"
        )

    def __call__(self, text: str) -> str:
        if "/" in text or "\\" in text:
            text = self._path.sub(lambda found: "~" if found["home"] else "", text)
        return encodable(text)

    def name(self, text: str) -> str:
        """Datasets and runs are named after their folders, one of which may be named after the user."""
        return "".join("~" if part == self._user else part for part in re.split("(/| · )", self(text)))


def encodable(text: str) -> str:
    """A file name that is not valid UTF-8 arrives with lone surrogates, which no report can hold."""
    return text if text.isascii() else text.encode(errors="replace").decode()

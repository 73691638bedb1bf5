"""Keeping folders, and so user names, out of what is sent to others."""

import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from reviewer.core.i18n import tr
from reviewer.formats.discover.sources import is_photo
from reviewer.formats.labels.public_names import is_rooted, last_part

_WORD = r"""[^\s\\/<>"|?*:]+"""
_SPACED = r"""[^\s\\/<>"|?*:.,;，。；]+(?: [^\s\\/<>"|?*:.,;，。；]+){1,3}"""
_FOLDER = rf"(?:(?:{_WORD}|{_SPACED})[\\/]+)"
_ROOT = (
    r"(?:(?<![A-Za-z])[A-Za-z]:[\\/]+|(?<![\w.\\/<~:%)\]）】])(?:/|\\\\+)(?="
    + _FOLDER
    + r")|file:/+|(?<!\w)~[\\/])"
)
_HOME = rf"{_ROOT}(?:home|Users)[\\/]+{_WORD}+(?![\\/])(?! {_WORD}[\\/])"
_END = r"(?![\w\\/-])"
_QUOTED = re.compile(r"(?<=“)[^”]+(?=”)")
_URL = re.compile(r"[A-Za-z][A-Za-z0-9+]*://[^\s<>\"“”，。；]*[^\s<>\"“”，。；.,;:)']")
_BEFORE_A_NAME = r"(?<![A-Za-z0-9_./\\-])(?:[A-Za-z][A-Za-z0-9+]*:)?[./\\]*"


class Scrubber:
    """Cuts each absolute path in a text down to its last part.

    A folder's name can hold anything, so those above the `known` paths are matched to the letter, as are
    the image names that have `aliases`. What a note quotes is taken as one path.
    """

    def __init__(self, known: Iterable[Path], aliases: Mapping[str, str] = {}) -> None:
        self._aliases = aliases
        self._folders = {name.rpartition("/")[0]: alias for name, alias in reversed(list(aliases.items()))}
        home = os.path.expanduser("~")
        paths = {spelt for path in (*known, Path(home)) for spelt in (path, Path(os.path.realpath(path)))}
        folders = {str(above) for path in paths for above in (path, *path.parents) if above.name}
        folders |= {spelt for f in folders for spelt in (repr(f)[1:-1], f.replace(os.sep, "/"))}
        exact = "|".join(map(re.escape, sorted(folders, key=len, reverse=True))) or "(?!)"
        self._user = Path(home).name or None
        own = re.escape(home) if self._user else "(?!)"
        self._path = re.compile(
            rf"(?P<home>{own}{_END}|{_HOME})"
            rf"|(?:(?<![A-Za-z0-9_.])(?:{exact})[\\/]+|{_ROOT}){_FOLDER}*"
        )

    def __call__(self, text: str) -> str:
        if "/" in text or "\\" in text or "%" in text:
            text = self._with_aliases(text)
            text = _QUOTED.sub(self._cut_quoted, text)
            text = _URL.sub(lambda url: name if is_photo(name := last_part(url[0])) else url[0], text)
            text = self._path.sub(lambda found: "~" if found["home"] else "", text)
        return encodable(text)

    def folders(self, text: str) -> str:
        """For a text about a folder of images. One of an absolute path goes by its first image."""
        folder = max((folder for folder in self._folders if folder in text), key=len, default="")
        if folder:
            whole = rf"(?<![A-Za-z0-9_./-]){re.escape(folder)}(?![A-Za-z0-9_/-])"
            text = re.sub(whole, lambda _: tr("[folder of {image}]", image=self._folders[folder]), text)
        return self(text)

    def name(self, text: str) -> str:
        """Datasets and runs are named after their folders, one of which may be named after the user."""
        return "".join("~" if part == self._user else part for part in re.split("(/| · )", self(text)))

    def _with_aliases(self, text: str) -> str:
        plain = text.replace("\\", "/")
        for name in sorted((name for name in self._aliases if name in plain), key=len, reverse=True):
            spelt = _BEFORE_A_NAME + r"[\\/]+".join(map(re.escape, name.split("/")))
            text = self._aliases[name].join(re.split(spelt, text))
        return text

    def _cut_quoted(self, found: re.Match[str]) -> str:
        is_home = (path := self._path.fullmatch(found[0])) and path["home"]
        return last_part(found[0]) if is_rooted(found[0]) and not is_home else found[0]


def encodable(text: str) -> str:
    """A file name that is not valid UTF-8 arrives with lone surrogates, which no report can hold."""
    return text if text.isascii() else text.encode(errors="replace").decode()

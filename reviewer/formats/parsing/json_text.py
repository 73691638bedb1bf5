"""Decoding JSON with errors that name the line, and changing parts of it in place."""

import json
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import numpy as np

from reviewer.core.errors import InputError
from reviewer.core.i18n import later, tr
from reviewer.formats.disk import wrong_encoding, zeroed
from reviewer.formats.parsing.edits import Splice, indent_before, newline_of
from reviewer.formats.rows import Fault

T = TypeVar("T")

_UP_TO_NAN = re.compile(rb'((?:[^"NI-]++|-(?!I)|"(?:[^"\\]++|\\.)*+")*+)(?:(NaN|-?Infinity)|.|\Z)', re.S)
"""Python writes these words for numbers that JSON has no way to spell."""
_KINDS = {
    "object": later("an object"),
    "array": later("a list"),
    "str": later("text"),
    "int": later("a whole number"),
    "float": later("a number"),
    "bool": later("true or false"),
    "null": later("null"),
}


def decode(content: bytes, shape: type[T], path: str | Path) -> T:
    try:
        return msgspec.json.decode(content, type=shape, strict=False)
    except msgspec.ValidationError as error:
        raise _unexpected(path, str(error)) from None
    except RecursionError:
        raise InputError(tr("{path} is nested too deeply.", path=path)) from None
    except msgspec.DecodeError as error:
        if b"\0" in content[:4]:
            raise (wrong_encoding(path, "utf-8") if content.strip(b"\0") else zeroed(path)) from None
        if (quoted := _without_nan(content, lambda word: b'"%s"' % word)) != content:
            return decode(quoted, shape, path)
        found = re.search(r"\(byte (\d+)\)", str(error))
        offset = int(found[1]) if found else len(content)
        text = tr(
            "{path}, line {line}: the JSON is damaged or unfinished near “{text}”.",
            path=path,
            line=content.count(b"\n", 0, offset) + 1,
            text=" ".join(content[max(offset - 30, 0) : offset + 10].decode(errors="replace").split()),
        )
        raise InputError(text) from None


def decode_lines(
    content: bytes, shape: type[T], path: str | Path, faults: list[Fault]
) -> list[tuple[int, T]]:
    """A value to a line, each with its place. A line that is not of this shape is added to `faults`."""
    if b"\0" in content[:4]:
        decode(content, shape, path)
    values = []
    for place, line in enumerate(content.splitlines()):
        try:
            values += [(place, decode(line, shape, path))] if line.strip(b" \t\x1a") else []
        except InputError:
            text = tr(
                "{path}, line {line}: this line is damaged, or of another format.", path=path, line=place + 1
            )
            faults.append(Fault(-1, text))
    return values


def _without_nan(content: bytes, spell: Callable[[bytes], bytes]) -> bytes:
    if b"NaN" not in content and b"Infinity" not in content:
        return content
    return _UP_TO_NAN.sub(lambda found: found[1] + spell(found[2]) if found[2] else found[0], content)


def _unexpected(path: str | Path, reason: str) -> InputError:
    """msgspec's complaint in plain words."""
    what, _, where = reason.partition(" - at `$")
    kinds = [_KINDS.get(kind.split(" ")[0]) for kind in re.findall("`(.*?)`", what)]
    fields = {"path": path, "place": where.strip(".`") or tr("the top")}
    if missing := re.search("missing required field `(.*)`", what):
        text = later("{path} is not of a known format: at {place}, “{name}” is missing.")
        fields["name"] = missing[1]
    elif len(kinds) == 2 and kinds[0] and kinds[1]:
        text = later("{path} is not of a known format: at {place} it has {found}, where {wanted} belongs.")
        fields |= {"wanted": tr(kinds[0]), "found": tr(kinds[1])}
    else:
        text = later("{path} is not of a known format: at {place}, the value is of the wrong length or size.")
    return InputError(tr(text, **fields))


class Document:
    """Finds where values lie in JSON text: a `Raw` that msgspec decodes is a view into its input."""

    def __init__(self, content: bytes, *, in_list: bool = False) -> None:
        """`root` is the object at the top, or with `in_list` the first of the list there."""
        self.content, top = content, list[dict[str, msgspec.Raw]] if in_list else dict[str, msgspec.Raw]
        try:
            found: Any = msgspec.json.decode(content, type=top)
        except msgspec.DecodeError:  # Text of the same length keeps every offset.
            content = _without_nan(content, lambda word: b'"%s"' % word[1:-1])
            found = msgspec.json.decode(content, type=top)
        self.root: dict[str, msgspec.Raw] = found[0] if in_list else found
        self.splices: list[Splice] = []
        self._start = _address(content)
        self._newline = newline_of(content[:4096])
        self._ascii = content.isascii()

    def span(self, value: msgspec.Raw) -> tuple[int, int]:
        start = _address(value) - self._start
        return start, start + len(value)

    def members(self, value: msgspec.Raw) -> dict[str, msgspec.Raw]:
        return msgspec.json.decode(value, type=dict[str, msgspec.Raw])

    def elements(self, value: msgspec.Raw) -> list[msgspec.Raw]:
        return msgspec.json.decode(value, type=list[msgspec.Raw])

    def update(self, members: Mapping[str, msgspec.Raw], values: Mapping[str, Any]) -> None:
        """Set some members of an object that has at least one."""
        first, last = (self.span(pick(members.values(), key=_address)) for pick in (min, max))
        for name, value in values.items():
            if name in members:
                start, end = self.span(members[name])
                encoded = self._encode(value, bytes(members[name]), self._margin(start))
                self.splices.append((start, end, encoded))
            else:
                margin = self._margin(first[0]) if b"\n" in self.content[first[1] : last[1]] else b" "
                member = b",%s%s: %s" % (margin, self._encode(name), self._encode(value))
                self.splices.append((last[1], last[1], member))

    def resize(
        self, array: msgspec.Raw, items: Sequence[msgspec.Raw], removed: Collection[int], added: Sequence[Any]
    ) -> None:
        """Remove some `items` of an array, and add values at its end in the style of the others."""
        start, end = self.span(array)
        kept_from = next((i for i in range(len(items)) if i not in removed), len(items))
        for index in removed:
            left, right = self.span(items[index])
            if index > kept_from:  # Take the comma before it, or for the leading items the one after.
                left = self.span(items[index - 1])[1]
            elif index + 1 < len(items):
                right = self.span(items[index + 1])[0]
            self.splices.append((left, right, b""))
        if added:
            last_start, at = self.span(items[-1]) if items else (end - 1, start + 1)
            gap = indent_before(self.content, last_start) if items else b""
            like = bytes(items[-1]) if items else b""
            joined = (b"," + gap).join(self._encode(value, like, self._margin(last_start)) for value in added)
            self.splices.append((at, at, (b"," + gap if kept_from < len(items) else b"") + joined))

    def _margin(self, offset: int) -> bytes:
        """A line break and the indentation of the line that holds `offset`."""
        line = self.content[max(offset - 256, 0) : offset].rpartition(b"\n")[2]
        return self._newline + line[: len(line) - len(line.lstrip())]

    def _encode(self, value: Any, like: bytes = b"", margin: bytes = b"") -> bytes:
        indent = None
        if inner := re.match(rb"[\[{]\r?\n([ \t]*)", like):
            indent = inner[1].removeprefix(margin.lstrip(b"\r\n")).decode()
        tight = indent is None and b"," in like and b", " not in like
        separators = (",", ":") if tight else None
        text = json.dumps(value, ensure_ascii=self._ascii, indent=indent, separators=separators)
        return text.encode().replace(b"\n", margin)


def _address(buffer: Any) -> int:
    return int(np.frombuffer(buffer, np.uint8).ctypes.data)

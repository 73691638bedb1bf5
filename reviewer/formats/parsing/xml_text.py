"""Parsing XML without entities, and changing parts of it in place."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from html import escape
from pathlib import Path
from xml.etree import ElementTree
from xml.parsers import expat

from reviewer.core.errors import InputError
from reviewer.core.i18n import tr
from reviewer.formats.parsing.edits import Splice, indent_before, newline_of

_TAG = re.compile(rb"""<(?:[^>"']|"[^"]*"|'[^']*')*+>""")
_ATTRIBUTE = re.compile(rb"""([^\s=<]+)\s*=\s*("[^"]*"|'[^']*')""")
_NOT_UTF8 = re.compile(rb"""(?i)<\?xml[^>]*encoding\s*=\s*["'](?!utf-?8)""")


def parse(text: str, path: str | Path) -> ElementTree.Element:
    if "<!ENTITY" in text:
        raise InputError(tr("{path} declares XML entities, which are never expanded.", path=path))
    stripped = text.lstrip()
    try:
        return ElementTree.fromstring(stripped)
    except ElementTree.ParseError as error:
        line = error.position[0] + text.count("\n", 0, len(text) - len(stripped))
        text = tr("{path}, line {line}: the XML is damaged or unfinished.", path=path, line=line)
        raise InputError(text) from None


@dataclass(eq=False)
class Node:
    tag: str
    attributes: dict[str, str]
    start: int
    inner_start: int = 0
    inner_end: int = 0
    end: int = 0
    children: list["Node"] = field(default_factory=list)

    def find(self, tag: str) -> "Node | None":
        return next((child for child in self.children if child.tag == tag), None)

    def all(self, tag: str) -> list["Node"]:
        return [child for child in self.children if child.tag == tag]


class Document:
    """The byte offsets of the elements of XML that `parse` has accepted."""

    def __init__(self, content: bytes) -> None:
        self.content = content
        self.splices: list[Splice] = []
        self.newline = newline_of(content)
        self._lead = len(content) - len(content.decode().lstrip().encode())
        self._open = [Node("", {}, 0)]
        self._parser = expat.ParserCreate("utf-8")
        self._parser.StartElementHandler = self._start
        self._parser.EndElementHandler = self._end
        self._parser.Parse(content[self._lead :], True)
        self.root = self._open[0].children[0]

    def text(self, node: Node) -> str:
        return self.content[node.inner_start : node.inner_end].decode()

    def set_text(self, node: Node, text: str) -> None:
        self._fill(node, node.inner_start, node.inner_end, self._encoded(escape(text, quote=False)))

    def set_attributes(self, node: Node, values: Mapping[str, str | None]) -> None:
        """Change or add attributes. None removes one."""
        end = node.start + 1 + len(node.tag.encode())
        for found in _ATTRIBUTE.finditer(self.content, node.start, node.inner_start):
            name, end = found[1].decode(), found.end()
            if (value := values.get(name, node.attributes.get(name))) is None:
                self.splices.append(
                    (found.start() - len(indent_before(self.content, found.start())), end, b"")
                )
            elif value != node.attributes[name]:
                self.splices.append((found.start(2) + 1, end - 1, self._encoded(escape(value))))
        new = ((name, value) for name, value in values.items() if value and name not in node.attributes)
        self.splices += [(end, end, self._encoded(f' {name}="{escape(value)}"')) for name, value in new]

    def rename(self, node: Node, tag: str) -> None:
        """Give an element that has attributes another tag."""
        starts = [node.start + 1] if node.inner_start == node.end else [node.start + 1, node.inner_end + 2]
        self.splices += [(at, at + len(node.tag.encode()), tag.encode()) for at in starts]
        node.tag = tag

    def remove(self, node: Node) -> None:
        self.splices.append((node.start - len(indent_before(self.content, node.start)), node.end, b""))

    def append(self, parent: Node, lines: list[str]) -> None:
        """Add lines after the last child, indented like it. A leading tab stands for one level."""
        outer = indent_before(self.content, parent.start).rpartition(b"\n")[2]
        if parent.children:
            last = parent.children[-1]
            gap, at, tail = indent_before(self.content, last.start), last.end, b""
        else:
            gap, at = self.newline + outer + b"  ", parent.inner_start
            tail = b"" if parent.inner_end > at else self.newline + outer
        level = gap.rpartition(b"\n")[2].removeprefix(outer) if b"\n" in gap else b""
        split = ((len(line) - len(line.lstrip("\t")), line.lstrip("\t")) for line in lines)
        added = b"".join(gap + level * depth + self._encoded(text) for depth, text in split)
        self._fill(parent, at, at, added + tail)

    def _encoded(self, text: str) -> bytes:
        """In plain ASCII that declares another encoding, other letters become character references."""
        foreign = _NOT_UTF8.match(self.content, self._lead) and self.content.isascii()
        return text.encode("ascii", "xmlcharrefreplace") if foreign else text.encode()

    def _fill(self, node: Node, start: int, end: int, content: bytes) -> None:
        if node.inner_start == node.end:  # <tag/>
            start, end, content = node.end - 2, node.end, b">%s</%s>" % (content, node.tag.encode())
        self.splices.append((start, end, content))

    def _tag_here(self) -> tuple[int, int]:
        start = self._parser.CurrentByteIndex + self._lead
        found = _TAG.match(self.content, start)
        return start, found.end() if found else start

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        node = Node(tag, attributes, *self._tag_here())
        self._open[-1].children.append(node)
        self._open.append(node)

    def _end(self, tag: str) -> None:
        node = self._open.pop()
        empty = self.content[node.inner_start - 2 : node.inner_start] == b"/>"
        node.inner_end, node.end = (node.inner_start, node.inner_start) if empty else self._tag_here()

"""Bring the catalogues in step with the source: `python -m tests.translations`. New strings stay empty."""

import ast
from pathlib import Path
from xml.etree import ElementTree

import jinja2
from jinja2 import nodes

from reviewer.core.i18n import LANGUAGES

ROOT = Path(__file__).parents[1]
CATALOGUES = [ROOT / "resources" / "translations" / f"{code}.ts" for code in LANGUAGES if code != "en"]


def python_calls():
    """(file, call) for every call in the package."""
    for path in sorted((ROOT / "reviewer").rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Call):
                yield path.relative_to(ROOT).as_posix(), node


def called(call):
    return getattr(call.func, "id", None) or getattr(call.func, "attr", None)


def source_strings():
    """Each translatable string, with the first file that has it."""
    found = {}
    for file, call in python_calls():
        if called(call) in ("tr", "later") and call.args and isinstance(call.args[0], ast.Constant):
            found.setdefault(call.args[0].value, file)
    for path in sorted((ROOT / "resources" / "report").rglob("*.html")):
        for call in jinja2.Environment().parse(path.read_text(encoding="utf-8")).find_all(nodes.Call):
            if getattr(call.node, "name", "") == "tr" and isinstance(call.args[0], nodes.Const):
                found.setdefault(call.args[0].value, path.relative_to(ROOT).as_posix())
    return found


def read(path):
    messages = ElementTree.parse(path).iter("message") if path.exists() else ()
    return {message.findtext("source"): message.findtext("translation") for message in messages}


def write(path, translations):
    root, contexts = ElementTree.Element("TS", version="2.1", language=path.stem, sourcelanguage="en"), {}
    for text, file in source_strings().items():
        if file not in contexts:
            contexts[file] = ElementTree.SubElement(root, "context")
            ElementTree.SubElement(contexts[file], "name").text = file
        message = ElementTree.SubElement(contexts[file], "message")
        ElementTree.SubElement(message, "source").text = text
        state = {} if translations.get(text) else {"type": "unfinished"}
        ElementTree.SubElement(message, "translation", state).text = translations.get(text)
    ElementTree.indent(root)
    header = (
        '<?xml version="1.0" encoding="utf-8"?>\n<!DOCTYPE TS>\n<!-- This translation is model-made. -->\n'
    )
    path.write_text(header + ElementTree.tostring(root, "unicode") + "\n", encoding="utf-8")


if __name__ == "__main__":
    for catalogue in CATALOGUES:
        write(catalogue, read(catalogue))
        print(f"{catalogue.name}: {list(read(catalogue).values()).count('')} to translate")

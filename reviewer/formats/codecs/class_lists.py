"""The files that name class ids: a YAML's `names`, or a list with one name to a line."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from reviewer.core.errors import InputError
from reviewer.core.i18n import later, tr
from reviewer.formats.disk import YAML_SUFFIXES, Disk, EncodingError, encoded_like
from reviewer.formats.parsing.edits import newline_of
from reviewer.formats.parsing.text_rows import filled_lines, lines_of
from reviewer.formats.rows import MAX_CLASS_ID, whole

MAX_YAML_BYTES = 1 << 20
LIST_NAMES = ("classes.txt", "predefined_classes.txt", "labels.txt", "_darknet.labels", "_classes.txt")


def is_yaml(path: Path) -> bool:
    return path.suffix.lower() in YAML_SUFFIXES


def read_yaml(path: Path, disk: Disk) -> dict[str, Any]:
    return _parse_yaml(disk.text(path, MAX_YAML_BYTES), path)


def _parse_yaml(text: str, path: Path) -> dict[str, Any]:
    """`BaseLoader` builds only strings, lists and dicts: nothing is run, and the class "no" stays text."""
    import yaml

    try:
        content = yaml.load(text.replace("\t", " "), yaml.BaseLoader)
    except RecursionError:
        raise InputError(tr("{path} is nested too deeply.", path=path)) from None
    except (yaml.YAMLError, ValueError) as error:
        line = getattr(getattr(error, "problem_mark", None), "line", 0) + 1
        raise InputError(tr("{path}, line {line}: this is not valid YAML.", path=path, line=line)) from None
    return content if isinstance(content, dict) else {}


def read_names(path: Path, disk: Disk) -> list[str | None]:
    """The name of each id; None where the file gives it none."""
    return _yaml_names(read_yaml(path, disk), path) if is_yaml(path) else [*filled_lines(path, disk)]


def read_model_names(path: Path) -> tuple[str, ...]:
    """A name for each of a model's classes. Among those of a text file, a blank line is a class too."""
    with suppress(EncodingError):
        if is_yaml(path):
            names = list(_names_by_id(read_yaml(path, Disk()), path).values())
        else:
            names = lines_of(Disk().text(path).strip())
        if any(names):
            return tuple(name.strip() for name in names)
    text = tr("{path} should be UTF-8 text with one class name on each line, or YAML with names.", path=path)
    raise InputError(text)


def _names_by_id(config: dict[str, Any], path: Path) -> dict[int, str]:
    names = config.get("names") or {}
    names = dict(enumerate(names)) if isinstance(names, list) else names
    by_id = {}
    for key, name in names.items() if isinstance(names, dict) else [("", "")]:
        class_id = whole(str(key))
        if class_id is None or not 0 <= class_id < MAX_CLASS_ID or not isinstance(name, str):
            raise InputError(tr("{path}: “names” must be a list of names, or map ids to names.", path=path))
        by_id[class_id] = name
    return dict(sorted(by_id.items()))


def _yaml_names(config: dict[str, Any], path: Path) -> list[str | None]:
    by_id = _names_by_id(config, path)
    stated = whole(config["nc"]) if isinstance(config.get("nc"), str) else 0
    count = max(by_id) + 1 if by_id else min(stated or 0, MAX_CLASS_ID)
    return [by_id.get(class_id) or None for class_id in range(count)]


def extended(path: Path, names: Sequence[str], known: int, encoding: str) -> dict[Path, bytes]:
    """The file with all of `names`, of which the first `known` were the dataset's when it was loaded."""
    if len(names) <= known:
        return {}
    disk = Disk(encoding)
    original = disk.read(path) if path.exists() else None
    present = [] if original is None else read_names(path, disk)
    for class_id in range(known, min(len(names), len(present))):
        if present[class_id] not in (names[class_id], None):
            text = later("{path} now calls class {id} “{theirs}”, not “{ours}”. Open the dataset again.")
            raise InputError(tr(text, path=path, id=class_id, theirs=present[class_id], ours=names[class_id]))
    if len(present) >= len(names):
        return {}
    text = "" if original is None else disk.text(path)
    newline = newline_of(text.encode()).decode()
    if is_yaml(path):
        text = _extend_yaml(text, names, len(present), newline, path)
    elif body := text.rstrip():
        text = newline.join([body, *names[len(present) :]]) + text[len(body) :]
    else:
        text = newline.join(names) + newline
    return {path: encoded_like(original, text.encode(), encoding, path)}


def yaml_scalar(name: str) -> str:
    """The name, in quotes where YAML would read it as something else."""
    reserved = re.fullmatch(r"(?i)y|n|yes|no|on|off|true|false|null", name)
    plain = re.fullmatch(r"[^\W\d][\w -]*(?<! )", name) and not reserved
    return name if plain else json.dumps(name, ensure_ascii=False)


def _extend_yaml(text: str, names: Sequence[str], present: int, newline: str, path: Path) -> str:
    """Splice in the new names and count, so that comments and layout stay."""
    import yaml

    root = yaml.compose(text.replace("\t", " "), yaml.BaseLoader)
    nodes = {key.value: value for key, value in root.value} if isinstance(root, yaml.MappingNode) else {}
    node, changes = nodes.get("names"), []
    if count := nodes.get("nc"):
        changes.append((count.start_mark.index, count.end_mark.index, str(len(names))))
    if not isinstance(node, yaml.CollectionNode) or not node.value:
        listed = "[" + ", ".join(map(yaml_scalar, names)) + "]"
        start, end = (node.start_mark.index, node.end_mark.index) if node else (len(text), len(text))
        changes.append((start, end, f" {listed}" if node else f"{newline}names: {listed}{newline}"))
    else:
        mapping = isinstance(node, yaml.MappingNode)
        at = (node.value[-1][1] if mapping else node.value[-1]).end_mark.index
        items = [f"{i}: " * mapping + yaml_scalar(names[i]) for i in range(present, len(names))]
        if node.flow_style:
            changes.append((at, at, "".join(f", {item}" for item in items)))
        else:
            first = (node.value[0][0] if mapping else node.value[0]).start_mark
            lead = text[first.index - first.column : first.index]
            at += len(lines_of(text[at:])[0])
            changes.append((at, at, "".join(newline + lead + item for item in items)))
    for start, end, replacement in sorted(changes, reverse=True):
        text = text[:start] + replacement + text[end:]
    if _yaml_names(_parse_yaml(text, path), path)[present:] != list(names[present:]):
        raise InputError(tr("The new classes could not be added to {path}. Add them by hand.", path=path))
    return text

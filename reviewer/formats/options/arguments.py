"""Input options as the command line spells them."""

from collections.abc import Collection
from dataclasses import fields
from typing import Any

from reviewer.core.shell import option, pair
from reviewer.formats.options.inputs import Inputs, flag

DEFAULTS = {
    f.name: f.default
    for f in fields(Inputs)
    if f.name not in ("dataset", "predictions", "recall", "boxes_only")
}
"""Each option that says how the files are read, and its value while it is unset."""


def chosen(inputs: Inputs, names: Collection[str] = DEFAULTS) -> dict[str, Any]:
    """Those of the options that are set."""
    return {name: getattr(inputs, name) for name in names if getattr(inputs, name) != DEFAULTS[name]}


def arguments(inputs: Inputs, names: Collection[str] = DEFAULTS) -> list[tuple[str, ...]]:
    """The arguments of each of those options that is set. One that can be repeated comes once a value."""
    spelt: list[tuple[str, ...]] = []
    for name, value in chosen(inputs, names).items():
        values = map(pair, value) if name == "merge" else value if isinstance(value, tuple) else [value]
        spelt += [(flag(name),) if one is True else option(flag(name), one) for one in values]
    return spelt

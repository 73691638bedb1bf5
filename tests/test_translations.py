import ast
import re
from string import Formatter

import pytest

from reviewer.core.i18n import set_language, tr
from tests import translations

SHOWING = {
    *(
        "setText",
        "setToolTip",
        "setWindowTitle",
        "setAccessibleName",
        "setPlaceholderText",
        "addRow",
        "addTab",
    ),
    *(
        "QLabel",
        "QPushButton",
        "QCheckBox",
        "QRadioButton",
        "QAction",
        "Column",
        "Table",
        "label",
        "tool_button",
    ),
    *("choice", "set_text", "tell", "ask"),
}
RAISED = {"InputError", "AmbiguousInput"}
NAMES = {"reviewer", "TP", "FP", "FN", "IoU"}


def fields(text):
    return {part[1:] for part in Formatter().parse(text) if part[1] is not None}


@pytest.mark.parametrize("catalogue", translations.CATALOGUES, ids=lambda path: path.stem)
def test_every_string_is_translated_with_its_fields(catalogue):
    known, wanted = translations.read(catalogue), translations.source_strings()
    assert [text for text in wanted if not known.get(text)] == [], "run: python -m tests.translations"
    assert [text for text in known if text not in wanted] == [], "run: python -m tests.translations"
    assert [text for text in wanted if fields(text) != fields(known[text])] == []


def test_no_words_reach_the_window_without_going_through_the_catalogue():
    def words(node):
        parts = node.values if isinstance(node, ast.JoinedStr) else [node]
        literal = " ".join(p.value for p in parts if isinstance(p, ast.Constant) and isinstance(p.value, str))
        return set(re.findall(r"[A-Za-z]{2,}", literal)) - NAMES

    bare = [
        f"{file}:{call.lineno}"
        for file, call in translations.python_calls()
        if call.args and not file.startswith("reviewer/cli/")
        if translations.called(call) in (RAISED | SHOWING if file.startswith("reviewer/gui/") else RAISED)
        if words(call.args[translations.called(call) in ("tell", "ask")])
    ]
    assert bare == []


def test_switching_the_language():
    try:
        set_language("zh_CN")
        assert re.fullmatch(r"[\u4e00-\u9fff]+\W*3", tr("Unsaved edits: {count}", count=3))
    finally:
        set_language("en")
    assert tr("Unsaved edits: {count}", count=3) == "Unsaved edits: 3"

import numpy as np
import pytest

from reviewer.analysis import tables
from reviewer.analysis.tables import Column, Table, format_value


@pytest.fixture
def table():
    return Table(
        "",
        Column("cause", "Type", ["both", "missed", "both"], words={"both": "Both", "missed": "Missed"}),
        Column("errors", "Errors", np.array([1234, 0, 7]), "count"),
        Column("gain", "Gain", np.array([0.125, np.nan, 1]), "share"),
    )


@pytest.mark.parametrize(
    ("value", "kind", "text"),
    [
        (0.874, "share", "87.4"),
        (0.021, "change", "+2.1"),
        (-0.0001, "change", "+0.0"),
        (0.5, "threshold", "0.500"),
        (0.41725, "threshold", "0.41725"),
        (None, "count", "–"),
        (np.nan, "share", "–"),
    ],
)
def test_each_kind_has_one_format(value, kind, text):
    assert format_value(value, kind) == text


def test_programs_get_keys_and_plain_values_across_blocks(table, monkeypatch):
    monkeypatch.setattr(tables, "BLOCK", 2)
    told = []
    rows = list(table.rows(lambda done, total: told.append(done)))
    assert rows == [("both", 1234, 0.125), ("missed", 0, None), ("both", 7, 1.0)]
    assert ([type(value) for value in rows[0]], told) == ([str, int, float], [0, 2])


def test_people_get_words_in_the_columns_and_rows_that_were_picked(table):
    part = table.pick("errors", "cause").take([1, 0])
    assert part.texts() == (["Errors", "Type"], [["0", "Missed"], ["1,234", "Both"]])
    assert part.texts(separators=False)[1][1][0] == "1234"

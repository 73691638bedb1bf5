import numpy as np
import openpyxl
import xlsxwriter
from openpyxl.utils.escape import unescape

from reviewer.analysis.tables import BLOCK, Column, Table
from reviewer.report.xlsx_rows import MAX_TEXT, Body, fill

TEXTS = ["=1+1", " 安全帽 ", "<r>a & b</r>", "bell\x07\r\uffff", "_x0041_", "x" * 40_000]


def test_a_filled_sheet_reads_back_with_its_values_and_styles(tmp_path):
    count = BLOCK + 5
    table = Table(
        "",
        Column("text", "", [TEXTS[row % 6] for row in range(count)]),
        Column("number", "", np.append([np.nan, 1e-7], np.arange(count - 2) / 3)),
        Column("other", "", [True, {"corners": [1]}, *[None] * (count - 3), 7]),
    )
    with xlsxwriter.Workbook(template := tmp_path / "template.xlsx", {"constant_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, "abc")
        sheet.write_blank(1, 1, None, book.add_format({"num_format": "0.000"}))
    fill(template, tmp_path / "book.xlsx", {1: Body(table.columns, table.rows(), count)})
    with (tmp_path / "book.xlsx").open("rb") as stream:
        _, *rows = openpyxl.load_workbook(stream, read_only=True).active.rows
    texts, numbers, others = ([cell.value for cell in column] for column in zip(*rows, strict=True))
    assert list(map(unescape, texts[:6])) == [text[:MAX_TEXT] for text in TEXTS]
    assert numbers == [None, *table["number"].values[1:]]
    assert [value for value in others if value] == [True, '{"corners": [1]}', 7]
    assert (rows[0][0].data_type, rows[-1][1].number_format) == ("s", "0.000")

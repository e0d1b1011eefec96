import io
import zipfile

import openpyxl
import pytest
from job_stand_ins import Model, rewrite_file, swap
from openpyxl.chart import BarChart, Reference
from openpyxl.styles import Font

from resay.core.errors import FileError


def test_only_the_chosen_column_changes(tmp_path):
    table = (
        "A cheap title;;\r\n\r\nid;TEXT;note\r\n"
        '1;"It is ""cheap"".\r\nWe use it.";a big note\r\n;;\r\n'
        '"2"; a big one ;"a;b"'
    )
    expected = table
    for old in ['"cheap"', "We use", "big one"]:
        expected = expected.replace(old, swap(old))
    written = rewrite_file(tmp_path, "a.csv", table.encode("utf-16"), columns=["text"]).data
    assert written == expected.encode("utf-16")


def test_a_cell_gains_quotes_when_it_needs_them(tmp_path):
    model = Model(lambda _: 'Yes, "so"')
    written = rewrite_file(tmp_path, "a.csv", "text,n\nit is so,1\n", model).text
    assert written == 'text,n\n"Yes, ""so""",1\n'


@pytest.mark.parametrize("rewrite", ["=SUM(A1)", "+1 for it", "-it is", "@home now"])
def test_a_rewrite_never_becomes_a_formula(tmp_path, rewrite):
    table = 'text,n\nit is so,1\n"it is so",2\n'
    assert rewrite_file(tmp_path, "a.csv", table, Model(lambda _: rewrite)).text == table


def test_the_one_column_of_prose_is_found_without_a_header(tmp_path):
    table = "is it a cheap one\tbig\nwhere can i buy it\tbig\n"
    written = rewrite_file(tmp_path, "a.tsv", table).text
    assert written == "is it a inexpensive one\tbig\nwhere can i purchase it\tbig\n"


@pytest.mark.parametrize(
    ("table", "columns", "message"),
    [
        ("id,text\n1,a b c\n", ["body"], "no column 'body'; choose from id, text"),
        ("title,body\nIt is a b.,It is c d.\n", [], "give --column, one of title, body"),
        ("id,text\n1,a b c\n2,a,b\n", [], "a.csv:3: the row has 3 cells"),
        ("id,text\n1," + "a " * 60_000, [], "a.csv:2: .* limit"),
    ],
    ids=["unknown", "ambiguous", "spilt", "oversized"],
)
def test_faults_are_found_before_the_model_runs(tmp_path, table, columns, message):
    model = Model(swap)
    with pytest.raises(FileError, match=message):
        rewrite_file(tmp_path, "a.csv", table, model, columns=columns)
    assert model.requests == []


def test_json_lines_keep_their_spelling(tmp_path):
    lines = '{"id":1.0,"text":"It is cheap.","x":{"text":"It is big."}}\n\n{"text":null}'
    assert rewrite_file(tmp_path, "a.jsonl", lines).text == lines.replace("cheap", "inexpensive")


def test_a_workbook_keeps_everything_but_the_changed_cells(tmp_path):
    book = openpyxl.Workbook()
    sheet = book.active
    rows = [["Report"], [], ["n", "Text"], [1, "R&D is cheap."], [2, '="a big "&A5'], [3, "cheap"]]
    for row in rows:
        sheet.append(row)
    sheet["B4"].font = Font(bold=True)
    chart = BarChart()
    chart.add_data(Reference(sheet, 1, 4, 1, 6))
    sheet.add_chart(chart)
    book.create_sheet("Notes").append(["It is cheap."])
    book.save(original := io.BytesIO())

    data = rewrite_file(tmp_path, "a.xlsx", original.getvalue(), columns=["text"]).data
    new = openpyxl.load_workbook(io.BytesIO(data)).active
    assert [cell.value for cell in new["B"][3:]] == ["R&D is inexpensive.", '="a big "&A5', "cheap"]
    assert new["B4"].font.bold
    before, after = zipfile.ZipFile(original), zipfile.ZipFile(io.BytesIO(data))
    changed = [name for name in before.namelist() if before.read(name) != after.read(name)]
    assert changed == ["xl/worksheets/sheet1.xml"]

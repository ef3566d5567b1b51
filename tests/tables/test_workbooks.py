import datetime
import io
import re
import zipfile
from pathlib import Path

import pytest
import xlsxwriter

from scorewright.errors import DataError
from scorewright.tables import sheet_formats
from scorewright.tables.reading import read_table


def workbook(**sheets):
    """Each sheet is a list of rows, where a cell may be a pair of a value and its format."""
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"in_memory": True}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            if name == "hidden":
                sheet.hide()
            for row, cells in rows.items() if isinstance(rows, dict) else enumerate(rows):
                for column, cell in enumerate(cells):
                    value, shown = cell if isinstance(cell, tuple) else (cell, "General")
                    if str(value).startswith("="):
                        sheet.write_formula(row, column, value, None, shown)
                    elif value is not None:
                        sheet.write(row, column, value, book.add_format({"num_format": shown}))
    return buffer.getvalue()


def rewritten(source, *changes):
    patched = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(source)) as old, zipfile.ZipFile(patched, "w") as new:
        for name in old.namelist():
            part = old.read(name)
            for pattern, replacement in changes if "worksheets" in name else ():
                part = re.sub(pattern, replacement, part)
            new.writestr(name, part)
    return patched.getvalue()


def test_finds_the_table_among_sheets_titles_and_side_calculations():
    table = [
        [],
        [None, "Loans"],
        [None, "id", "income"],
        [None, "007", 90, None, 5],
        [],
        [None, 8, 1],
    ]
    content = workbook(notes=[["a", "b"]] * 9, book=table, hidden=[["id", "income"]] * 20)
    notes = []
    frame = read_table(content, expect=["income"], on_note=notes.append)
    assert frame.to_dict(as_series=False) == {"id": ["007", "8"], "income": [90, 1]}
    assert notes[0] == "read the sheet `book`, and not `notes`"
    assert "column E" in notes[1]


def test_numbers_keep_every_digit():
    numbers = [1 / 3, 1e-12, 15000.000000001, 2.0]
    assert read_table(workbook(a=[["x"], *([n] for n in numbers)]))["x"].to_list() == numbers


def test_cells_read_as_the_sheet_shows_them():
    cells = {
        "7%": (0.07, "0%"),
        "13.55%": (0.1355, "0.0%"),
        "13.5": (13.5, '0.0"%"'),
        "#DIV/0!": ("=1/0", "#DIV/0!"),
        "#VALUE!": ("=1+1", ""),
        "2": ("=1+1", 2),
        "2024-01-02": (datetime.date(2024, 1, 2), "yyyy-mm-dd"),
        "true": True,
    }
    content = workbook(a=[[], [None, "x"], *([None, cell] for cell in cells.values())])
    assert read_table(content)["x"].to_list() == list(cells)


def test_a_formula_that_gives_empty_text_is_no_error():
    source = workbook(a=[["x", "y"], [("=A1", "gone"), 1]])
    assert read_table(rewritten(source, (b"gone", b""))).rows() == [("", 1)]


@pytest.mark.parametrize(
    "changes",
    [
        [(rb' r="\w+"', b"")],
        [(rb"<(/?)(?=\w)", rb"<\1x:"), (b"xmlns=", b"xmlns:x=")],
        [(rb'"([\w ]*)"', rb"'\1'")],
    ],
    ids=["no places", "prefixes", "single quotes"],
)
def test_percentages_and_formulas_are_found_however_the_sheet_is_spelled(changes):
    source = workbook(a=[["x", "y"], [1, (0.07, "0%")], [("=1+1", ""), 0.07]])
    assert read_table(rewritten(source, *changes)).rows() == [("1", "7%"), ("#VALUE!", "0.07")]


def test_a_long_identifier_in_a_number_cell_gets_no_exponent():
    assert read_table(workbook(a=[["x"], [4e17], [5e15], [7]]))["x"].to_list() == [
        4 * 10**17,
        5 * 10**15,
        7,
    ]


def test_an_old_workbook_shows_percentages_and_errors_too():
    frame = read_table(Path(__file__).with_name("rates.xls"))
    assert frame.rows() == [("007", "13.5%", 1 / 3), ("008", "#DIV/0!", 2.0)]


def test_a_far_stray_cell_is_refused_before_it_fills_memory():
    content = workbook(a={0: ["x"], 1_000_000: [None] * 16_000 + [1]})
    with pytest.raises(DataError, match="reaches row 1,000,001 and column 16,001"):
        read_table(content)


def test_a_workbook_that_unpacks_too_far_is_refused(monkeypatch):
    monkeypatch.setattr(sheet_formats, "MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(DataError, match="unpacks to more than"):
        read_table(workbook(a=[["x"]]))


def test_other_documents_and_damaged_workbooks_are_refused():
    other = io.BytesIO()
    with zipfile.ZipFile(other, "w") as archive:
        archive.writestr("[Content_Types].xml", "<Types/>")
    old = Path(__file__).with_name("rates.xls").read_bytes()
    for content in (other.getvalue(), workbook(a=[["x"]])[:900], old[:900]):
        with pytest.raises(DataError, match="cannot be read as an Excel workbook"):
            read_table(content)


def test_a_merged_cell_counts_for_every_row_and_column_under_it():
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.merge_range("A1:D1", "Loans of March")
        sheet.merge_range("A2:A3", "home")
        sheet.merge_range("B2:D2", "Monthly")
        sheet.write_row("B3", ["income", "rent", "debt"])
        sheet.merge_range("A4:A5", "own")
        sheet.write_row("B4", [90, 1, 2])
        sheet.write("B5", 75)
        sheet.merge_range("C5:D5", 0)
        sheet.merge_range("A7:D7", "Checked by the branch")
    for expect in ([], ["home"], ["income"]):
        frame = read_table(buffer.getvalue(), expect=expect)
        assert frame.columns == ["home", "income", "rent", "debt"]
        assert frame.rows() == [("own", 90, 1, 2), ("own", 75, 0, 0)]

"""A workbook's sheets as grids of text, with each cell as the sheet shows it.

Calamine reads the values, but not their formats: a cell that shows 13.5% is 0.135 to it, and a
formula that was never calculated is empty. Either would be scored as something that the user did
not mean, so `sheet_formats.py` finds those cells.
"""

import io
import warnings
from collections.abc import Sequence
from decimal import Decimal
from typing import Any, NamedTuple

import polars as pl
from python_calamine import CalamineSheet, CalamineWorkbook, CellError, SheetVisibleEnum

from scorewright.errors import DataError
from scorewright.tables.cells import as_text
from scorewright.tables.sheet_formats import SpecialCells, special_cells

# Polars writes larger numbers with an exponent, which would garble a long identifier.
_PLAIN_NUMBERS_BELOW = 1e16

_Place = tuple[int, int]


class Sheet(NamedTuple):
    name: str
    visible: bool
    grid: pl.DataFrame  # its cells as text, in columns named by their number


def read_sheets(content: bytes) -> list[Sheet]:
    """Every sheet that has cells, hidden ones too."""
    try:
        # This comes first because it checks the size, and calamine makes room for the whole grid.
        with warnings.catch_warnings(action="ignore"):  # openpyxl's warnings may quote a cell
            special = special_cells(content)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = []
        for each in book.sheets_metadata:
            sheet = book.get_sheet_by_name(each.name, load_merged_cells=True)
            grid = _grid(sheet, special.get(each.name) or SpecialCells([], []))
            if grid.width:
                sheets.append(Sheet(each.name, each.visible == SheetVisibleEnum.Visible, grid))
        return sheets
    except (DataError, MemoryError):
        raise
    except Exception:  # openpyxl and xlrd meet damage with whichever exception comes first
        raise DataError(
            "the file cannot be read as an Excel workbook: it is damaged, has a password or is "
            "another kind of document; save it as .xlsx or CSV"
        ) from None


def _grid(sheet: CalamineSheet, special: SpecialCells) -> pl.DataFrame:
    """From the sheet's first row, and from its first column that has a value."""
    if sheet.start is None:
        return pl.DataFrame()
    rows = sheet.to_python(skip_empty_area=False, preserve_errors=True, empty_as_none=True)
    height, width = len(rows), len(rows[0])
    for row, column in special.formulas:
        if row < height and column < width and rows[row][column] is None:
            rows[row][column] = "#VALUE!"  # No spreadsheet has calculated it yet.
    for row, column in special.percentages:
        if row < height and column < width and type(cell := rows[row][column]) in (int, float):
            # Moving the decimal point is exact, where 0.07 * 100 is 7.000000000000001.
            rows[row][column] = f"{Decimal(repr(cell)).scaleb(2):f}%"
    _fill_merged(rows, sheet.merged_cell_ranges or [])
    columns = range(sheet.start[1], width)
    return pl.DataFrame({str(at): _as_texts([row[at] for row in rows]) for at in columns})


def _fill_merged(rows: list[list[Any]], ranges: Sequence[tuple[_Place, _Place]]) -> None:
    """A merged cell's value is that of each cell under it. A title spreads over no columns."""
    room = len(rows) * len(rows[0])
    for (top, left), (bottom, right) in ranges:
        if top >= len(rows) or left >= len(rows[top]):
            continue
        is_record = right > left and any(type(cell) in (int, float) for cell in rows[top])
        width = min(right + 1, len(rows[top])) - left if is_record else 1
        for cells in rows[top : bottom + 1]:
            cells[left : left + width] = [rows[top][left]] * width
            if (room := room - width) < 0:
                raise DataError("the workbook is damaged: its merged cells overlap")


def _as_texts(cells: Sequence[object]) -> pl.Series:
    """Polars spells the numbers, as it does in every other table."""
    numbers = [c if type(c) is float and abs(c) < _PLAIN_NUMBERS_BELOW else None for c in cells]
    others = [_spelled(c) if n is None else None for c, n in zip(cells, numbers, strict=True)]
    return as_text(pl.Series(numbers, dtype=pl.Float64)).fill_null(
        pl.Series(others, dtype=pl.String)
    )


def _spelled(cell: object) -> str | None:
    match cell:
        case None | str():
            return cell
        case CellError():
            return cell.value
        case float():
            return f"{cell:.0f}"
    return str(cell).lower()  # true, false, a date or a time

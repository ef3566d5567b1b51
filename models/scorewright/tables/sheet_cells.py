"""A workbook's sheets as grids of text, with each cell as the sheet shows it.

Calamine reads the values, but not their formats: a cell that shows 13.5% is 0.135 to it, and a
formula that was never calculated is empty. Either would be scored as something that the user did
not mean, so openpyxl (for .xlsx) and xlrd (for .xls) find those cells.
"""

import io
import re
import warnings
import zipfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from decimal import Decimal
from functools import lru_cache
from typing import Any, NamedTuple

import openpyxl
import polars as pl
import xlrd
from python_calamine import CalamineSheet, CalamineWorkbook, CellError, SheetVisibleEnum

from scorewright.errors import DataError
from scorewright.tables.cells import as_text

# A sheet is read into memory whole. These admit half a million rows of 25 columns, and refuse a
# small file that unpacks to more.
MAX_UNPACKED_BYTES = 600_000_000
MAX_CELLS = 20_000_000
# Polars writes larger numbers with an exponent, which would garble a long identifier.
_PLAIN_NUMBERS_BELOW = 1e16

_Place = tuple[int, int]


class Sheet(NamedTuple):
    name: str
    visible: bool
    grid: pl.DataFrame  # its cells as text, in columns named by their number


class _SpecialCell(NamedTuple):
    """A cell with a percentage format, a formula, or both. Rows and columns count from 0."""

    row: int
    column: int
    percent: bool
    formula: bool = False


def read_sheets(content: bytes) -> list[Sheet]:
    """Every sheet that has cells, hidden ones too."""
    special = defaultdict[str, list[_SpecialCell]](list)
    try:
        # This comes first because it checks the size, and calamine makes room for the whole grid.
        with warnings.catch_warnings(action="ignore"):  # openpyxl's warnings may quote a cell
            for name, cell in (_scan_xlsx if content.startswith(b"PK") else _scan_xls)(content):
                special[name].append(cell)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = []
        for each in book.sheets_metadata:
            grid = _grid(book.get_sheet_by_name(each.name, load_merged_cells=True), special)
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


def _grid(sheet: CalamineSheet, special: dict[str, list[_SpecialCell]]) -> pl.DataFrame:
    """From the sheet's first row, and from its first column that has a value."""
    if sheet.start is None:
        return pl.DataFrame()
    rows = sheet.to_python(skip_empty_area=False, preserve_errors=True, empty_as_none=True)
    for row, column, percent, formula in special[sheet.name]:
        if row < len(rows) and column < len(cells := rows[row]):
            if formula and cells[column] is None:  # no spreadsheet has calculated it yet
                cells[column] = "#VALUE!"
            elif percent and type(cells[column]) in (int, float):
                # Moving the decimal point is exact, where 0.07 * 100 is 7.000000000000001.
                cells[column] = f"{Decimal(repr(cells[column])).scaleb(2):f}%"
    _fill_merged(rows, sheet.merged_cell_ranges or [])
    columns = range(sheet.start[1], len(rows[0]))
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


@lru_cache
def _is_percent(number_format: str) -> bool:
    # A quoted or escaped sign is only a label, and does not scale the number.
    return "%" in re.sub(r'"[^"]*"|[\\_*].|\[[^]]*]', "", number_format)


def _scan_xls(content: bytes) -> Iterator[tuple[str, _SpecialCell]]:
    book = xlrd.open_workbook(
        file_contents=content, formatting_info=True, ragged_rows=True, logfile=io.StringIO()
    )
    percent = {key for key, form in book.format_map.items() if _is_percent(form.format_str or "")}
    styles = {style.xf_index for style in book.xf_list if style.format_key in percent}
    for sheet in book.sheets():
        for row, cells in enumerate(sheet.get_rows()):
            for column, cell in enumerate(cells):
                if cell.xf_index in styles:
                    yield sheet.name, _SpecialCell(row, column, percent=True)


def _scan_xlsx(content: bytes) -> Iterator[tuple[str, _SpecialCell]]:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            limit = MAX_UNPACKED_BYTES // 10**6
            raise DataError(f"the workbook unpacks to more than {limit} MB; save it as CSV")
    book: Any = openpyxl.load_workbook(io.BytesIO(content), read_only=True, keep_links=False)
    room = MAX_CELLS
    with closing(book):
        for sheet in book.worksheets:
            sheet.reset_dimensions()  # Some programs declare a wrong size.
            height = width = visited = 0
            for row, cells in enumerate(sheet.iter_rows()):
                if filled := [cell for cell in cells if cell.value is not None]:
                    height, width = max(height, filled[-1].row), max(width, filled[-1].column)
                visited += len(cells) or 1  # Empty cells with a format take time too.
                if max(height * width, visited) > room:
                    raise DataError(
                        f"the sheet `{sheet.title}` reaches row {max(height, row + 1):,} and "
                        f"column {max(width, len(cells)):,}, and a workbook may span "
                        f"{MAX_CELLS:,} cells; delete stray cells, or save it as CSV"
                    )
                for cell in filled:
                    percent, formula = _is_percent(cell.number_format), cell.data_type == "f"
                    if percent or formula:
                        yield sheet.title, _SpecialCell(row, cell.column - 1, percent, formula)
            room -= height * width

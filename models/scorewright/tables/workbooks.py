"""Excel workbooks: the sheet that holds the table, with its numbers exact."""

from collections.abc import Collection
from dataclasses import replace
from decimal import Context, Decimal
from typing import NamedTuple

import fastexcel
import polars as pl

from scorewright.errors import DataError
from scorewright.tables.cells import as_text
from scorewright.tables.chunks import Chunk, Source
from scorewright.tables.decimal_separator import WORKBOOK
from scorewright.tables.layout import (
    HEADER_SEARCH_ROWS,
    count_matches,
    cut_out,
    find_header,
    find_layout,
)
from scorewright.tables.sheet_cells import PERCENT, UNREADABLE, special_cells

# Keeps the work on one chunk short, so that all cores share a sheet.
_CHUNK_ROWS = 40_000


class Sheet(NamedTuple):
    name: str
    visible: bool
    grid: pl.DataFrame  # its cells as text, in columns named by their number


def open_workbook(content: bytes, expect: Collection[str]) -> Source:
    special = special_cells(content)
    try:
        book = fastexcel.read_excel(content)
        name, grid, notes = _choose_sheet(book, expect)
        grid = _with_exact_numbers(grid, _load(book, name, "float"))
    except fastexcel.FastExcelError:
        raise DataError(UNREADABLE) from None
    grid = _as_shown(grid, special[name])

    at = find_header(grid.head(HEADER_SEARCH_ROWS).rows(), expect)
    body = Chunk(grid.slice(at + 1), pl.int_range(at + 2, grid.height + 1, eager=True))
    table = cut_out(body, find_layout(grid.row(at), body.frame, expect), notes, last=True)
    table = replace(table, frame=pl.DataFrame([_typed(column) for column in table.frame]))
    height = max(table.frame.height, 1)
    chunks = (
        Chunk(
            table.frame.slice(start, _CHUNK_ROWS),
            table.rows.slice(start, _CHUNK_ROWS),
            progress=min(1, (start + _CHUNK_ROWS) / height),
        )
        for start in range(0, height, _CHUNK_ROWS)
    )
    return Source(chunks, WORKBOOK, notes)


def read_sheets(content: bytes) -> list[Sheet]:
    """Every sheet that has cells, hidden ones too, of a workbook that `open_workbook` reads."""
    special, book = special_cells(content), fastexcel.read_excel(content)
    sheets = []
    for name in book.sheet_names:
        if (texts := _load(book, name, "string", hidden=True)).width:
            grid = _with_exact_numbers(texts, _load(book, name, "float", hidden=True))
            visible = book.load_sheet(name, n_rows=0).visible == "visible"
            sheets.append(Sheet(name, visible, _as_shown(grid, special[name])))
    return sheets


def _load(
    book: fastexcel.ExcelReader, name: str, dtype: fastexcel.DType, *, hidden: bool = False
) -> pl.DataFrame:
    """A sheet's cells from its first row, in columns named by their number."""
    sheet = book.load_sheet(name, header_row=None, skip_rows=0, dtypes=dtype)
    if not sheet.width or not (hidden or sheet.visible == "visible"):
        return pl.DataFrame()
    frame = sheet.to_polars()
    frame.columns = [str(column.absolute_index) for column in sheet.selected_columns]
    return frame


def _choose_sheet(
    book: fastexcel.ExcelReader, expect: Collection[str]
) -> tuple[str, pl.DataFrame, list[str]]:
    """The visible sheet with most of the expected names in one row, and then with most cells."""
    grids = {name: grid for name in book.sheet_names if (grid := _load(book, name, "string")).width}
    if not grids:
        raise DataError("the workbook is empty")
    matches = {
        name: max(count_matches(grid.head(HEADER_SEARCH_ROWS).rows(), expect))
        for name, grid in grids.items()
    }
    best = max(grids, key=lambda name: (matches[name], sum(grids[name].count().row(0))))
    others = ", ".join(f"`{name}`" for name in grids if name != best)
    return best, grids[best], [f"read the sheet `{best}`, and not {others}"] if others else []


def _with_exact_numbers(texts: pl.DataFrame, numbers: pl.DataFrame) -> pl.DataFrame:
    """fastexcel rounds a number to nine decimals when it spells it; put the rest back."""
    columns = []
    for text, number in zip(texts, numbers, strict=True):
        rounded = (text.cast(pl.Float64, strict=False) != number).fill_null(False)
        exact = as_text(number).zip_with(rounded, text) if rounded.any() else text
        columns.append(exact.str.replace(r"^(\d{4}-\d\d-\d\d) 00:00:00$", "$1"))
    return pl.DataFrame(columns)


def _as_shown(grid: pl.DataFrame, special: pl.DataFrame) -> pl.DataFrame:
    """Spell percentages and errors as the sheet shows them, and as its CSV would hold them."""
    for (index,), cells in special.filter(pl.col("row") < grid.height).group_by("column"):
        if str(index) in grid.columns:
            column = grid[str(index)]
            shown = [
                _percentage(text) if shows == PERCENT else shows
                for text, shows in zip(column.gather(cells["row"]), cells["shows"], strict=True)
            ]
            grid = grid.with_columns(
                column.scatter(cells["row"], pl.Series(shown, dtype=pl.String))
            )
    return grid


def _percentage(fraction: str | None) -> str | None:
    # Moving the decimal point is exact, where 0.07 * 100 is 7.000000000000001.
    figure = Decimal(fraction or "NaN", Context(traps=[]))
    return f"{figure.scaleb(2):f}%" if figure.is_finite() else fraction


def _typed(column: pl.Series) -> pl.Series:
    """Numbers, if that changes no cell: `007` stays text."""
    for dtype in (pl.Int64, pl.Float64):
        typed = column.cast(dtype, strict=False)
        if typed.null_count() == column.null_count() < len(column):
            plain = typed.is_finite().all() and (as_text(typed) == column).all()
            return typed if plain else column
    return column

"""Excel workbooks: the sheet that holds the table."""

from collections.abc import Collection
from dataclasses import replace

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
from scorewright.tables.sheet_cells import Sheet, read_sheets


def open_workbook(content: bytes, expect: Collection[str]) -> Source:
    grid, notes = _choose_sheet(read_sheets(content), expect)
    at = find_header(grid.head(HEADER_SEARCH_ROWS).rows(), expect)
    body = Chunk(grid.slice(at + 1), pl.int_range(at + 2, grid.height + 1, eager=True))
    table = cut_out(body, find_layout(grid.row(at), body.frame, expect), notes, last=True)
    table = replace(table, frame=pl.DataFrame([_typed(column) for column in table.frame]))
    return Source(iter([table]), WORKBOOK, notes)


def _choose_sheet(sheets: list[Sheet], expect: Collection[str]) -> tuple[pl.DataFrame, list[str]]:
    """The visible sheet with most of the expected names in one row, and then with most cells."""
    grids = {name: grid for name, visible, grid in sheets if visible}
    if not grids:
        raise DataError("the workbook is empty")
    matches = {
        name: max(count_matches(grid.head(HEADER_SEARCH_ROWS).rows(), expect))
        for name, grid in grids.items()
    }
    best = max(grids, key=lambda name: (matches[name], sum(grids[name].count().row(0))))
    others = ", ".join(f"`{name}`" for name in grids if name != best)
    return grids[best], [f"read the sheet `{best}`, and not {others}"] if others else []


def _typed(column: pl.Series) -> pl.Series:
    """Numbers, if that changes no cell: `007` stays text."""
    for dtype in (pl.Int64, pl.Float64):
        typed = column.cast(dtype, strict=False)
        if typed.null_count() == column.null_count() < len(column):
            plain = typed.is_finite().all() and (as_text(typed) == column).all()
            return typed if plain else column
    return column

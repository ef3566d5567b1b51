"""Dropping rows from a table's file, so that the others read as they did."""

import io
from collections.abc import Callable
from typing import NamedTuple

import polars as pl
import xlsxwriter

from scorewright.errors import DataError
from scorewright.formats.text import Text
from scorewright.tables.cells import as_text
from scorewright.tables.decimal_separator import WORKBOOK
from scorewright.tables.layout import HEADER_SEARCH_ROWS, column_letter, find_header
from scorewright.tables.reading import open_table, plain_file
from scorewright.tables.sheet_cells import Sheet, read_sheets

# Given a table, it says of each row whether to drop it.
Choice = Callable[[pl.DataFrame], pl.Series]


class Dropping(NamedTuple):
    """`write` makes the file without those rows, in UTF-8 if it is text; None if none is left."""

    rows: int
    write: Callable[[], bytes | None]


def drop_rows(content: bytes, encoding: str | None, choose: Choice) -> Dropping:
    """Of a workbook, every sheet is searched, and only the cells' values are written again."""
    with plain_file(content) as file:
        content = file.read()
    frame, numbers, separator = _read(content, encoding)
    chosen = choose(frame)
    kept = frame.filter(~chosen)
    count = frame.height - kept.height
    sheets = read_sheets(content) if separator == WORKBOOK else []
    sheets_left = [_sheet_without(sheet, choose) for sheet in sheets]
    count = max(count, _height(sheets) - _height(sheets_left))

    def write() -> bytes | None:
        if kept.is_empty():
            return None
        if separator:
            like = _workbook(sheets_left) if sheets else _lines(content, encoding, numbers, chosen)
            if _reads_as(like, kept):
                return like
        # A format that we do not write, or a file in which another header would now be found.
        buffer = io.BytesIO()
        kept.write_parquet(buffer)
        return buffer.getvalue()

    return Dropping(count, write)


def _read(content: bytes, encoding: str | None) -> tuple[pl.DataFrame, pl.Series, str | None]:
    with open_table(content, encoding=encoding) as table:
        chunks = list(table.chunks)
    frame = pl.concat(chunk.frame for chunk in chunks)
    return frame, pl.concat(chunk.rows for chunk in chunks), table.separator


def _reads_as(content: bytes, kept: pl.DataFrame) -> bool:
    try:
        frame = _read(content, "utf-8")[0]
    except DataError:
        return False
    return frame.columns == kept.columns and all(
        as_text(new).equals(as_text(old)) for new, old in zip(frame, kept, strict=True)
    )


def _lines(content: bytes, encoding: str | None, starts: pl.Series, chosen: pl.Series) -> bytes:
    """A row may have several lines, so it reaches to where the next one starts."""
    lines = pl.concat(lines for lines, _ in Text(io.BytesIO(content), encoding).blocks())
    rows_begun = starts.search_sorted(pl.int_range(1, len(lines) + 1, eager=True), "right")
    dropped = pl.concat([pl.Series([False]), chosen]).gather(rows_begun)
    text: bytes = (lines.filter(~dropped) + "\n").str.join().cast(pl.Binary).item()
    return text


def _sheet_without(sheet: Sheet, choose: Choice) -> Sheet:
    grid = sheet.grid
    try:
        at = find_header(grid.head(HEADER_SEARCH_ROWS).rows(), ())
        names = grid.row(at)
    except DataError:
        names = (None,) * grid.width
    headers: dict[str, str] = {}
    for column, name in zip(grid.columns, names, strict=True):
        header, letter = (name or "").strip(), column_letter(int(column))
        headers[column] = header if header and header not in headers.values() else f"({letter})"
    # With its header, since a bare list of identifiers has none.
    return sheet._replace(grid=grid.filter(~choose(grid.rename(headers))))


def _height(sheets: list[Sheet]) -> int:
    return sum(sheet.grid.height for sheet in sheets)


def _workbook(sheets: list[Sheet]) -> bytes:
    """All as text, which the reader types as it does a number's cell."""
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"in_memory": True}) as book:
        for name, visible, grid in sheets:
            sheet = book.add_worksheet(name)
            if visible:
                sheet.activate()
            else:
                sheet.hide()
            for column in grid:
                for row, cell in enumerate(column):
                    if cell is not None:
                        sheet.write_string(row, int(column.name), cell)
    return buffer.getvalue()

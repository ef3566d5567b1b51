"""Finding the table in a grid of text cells: its header, its columns and its last row."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

import polars as pl

from scorewright.errors import DataError
from scorewright.tables.cells import MISSING
from scorewright.tables.chunks import Chunk
from scorewright.tables.columns import name_key, refuse_patterns

# Titles and export details run to a dozen lines or so; this leaves ample room.
HEADER_SEARCH_ROWS = 100
# Far above any credit file, and low enough that the work for each column stays small.
MAX_COLUMNS = 5_000

_NUMBER = re.compile(r"[-+($€£ ]*[0-9][0-9., ]*[%)€ ]*")
_YEAR = re.compile(r"(19|20)[0-9]{2}")
_TOTAL = re.compile(r"(grand )?totals?:?", re.IGNORECASE)

Row = Sequence[str | None]


class Layout(NamedTuple):
    names: dict[str, str]  # the name of each column of the grid that belongs to the table
    beside: list[str]  # the grid's other columns


def count_matches(rows: Sequence[Row], expect: Collection[str]) -> list[int]:
    """How many of the expected names each row holds."""
    keys = set(map(name_key, expect))
    return [len(keys.intersection(map(name_key, _filled(row)))) for row in rows]


def find_header(rows: Sequence[Row], expect: Collection[str]) -> int:
    """The row that holds most of the expected names, or else the first as wide as the table."""
    cells = [_filled(row) for row in rows]
    widths = sorted(len(row) for row in cells if row)
    if not widths:
        raise DataError("the file is empty")
    wide = [2 * len(row) > widths[len(widths) * 3 // 4] for row in cells]

    matches = count_matches(rows, expect)
    best = max(range(len(rows)), key=lambda index: (matches[index], wide[index]))
    if matches[best]:
        return best

    first = wide.index(True)
    if any(_NUMBER.fullmatch(cell) and not _YEAR.fullmatch(cell) for cell in cells[first]):
        raise DataError(
            f"the table has no header row: row {first + 1} holds numbers where the column names "
            "should be; add a first row that names the columns"
        )
    return first + 1 if _has_second_header(cells[first : first + 3]) else first


def find_layout(header: Row, body: pl.DataFrame, expect: Collection[str]) -> Layout:
    """Keep the named columns, and the unnamed ones that hold values and touch them."""
    if len(header) > MAX_COLUMNS:
        raise DataError(f"the table has more than {MAX_COLUMNS:,} columns")
    titles = {index: cell.strip() for index, cell in enumerate(header) if cell and cell.strip()}
    kept = set(titles)
    unnamed = [index for index in range(len(header)) if index not in titles]
    used = [index for index in unnamed if _has_values(body.to_series(index))]
    for index in (*used, *reversed(used)):
        if index - 1 in kept or index + 1 in kept:
            kept.add(index)

    names: dict[str, str] = {}
    taken: set[str] = set()
    columns = body.columns
    for index in sorted(kept):
        name = titles.get(index, f"column_{index + 1}")
        if name in taken and name_key(name) in map(name_key, expect):
            raise DataError(f"the table has two columns named `{name}`; rename or remove one")
        while name in taken:
            name += f" ({index + 1})"
        taken.add(name)
        names[columns[index]] = name
    return Layout(names, [column for column in columns if column not in names])


def cut_out(grid: Chunk, layout: Layout, notes: list[str], *, last: bool) -> Chunk:
    """The table's part of a grid, without empty rows or a closing row of totals."""
    for column in layout.beside:
        if _has_values(grid.frame[column]):
            letter = column_letter(int(column))
            note = f"left out column {letter}: it has no header and stands apart from the table"
            if note not in notes:
                notes.append(note)

    refuse_patterns(layout.names.values())
    frame = pl.DataFrame({name: grid.frame[column] for column, name in layout.names.items()})
    rows = grid.rows
    if len(empty := _empty_rows(frame)):
        keep = ~rows.is_in(rows.gather(empty).implode()) | rows.is_in(list(grid.errors))
        frame, rows = frame.filter(keep), rows.filter(keep)
    if last and frame.height > 1 and _is_total(frame.row(-1)):
        notes.append(f"left out row {rows[-1]}: it holds totals")
        errors = {row: error for row, error in grid.errors.items() if row != rows[-1]}
        return Chunk(frame.head(-1), rows.head(-1), errors)
    return replace(grid, frame=frame, rows=rows)


def column_letter(index: int) -> str:
    """0 is A, and 26 is AA."""
    return (column_letter(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


def _filled(row: Row) -> list[str]:
    return [cell.strip() for cell in row if cell and not cell.isspace()]


def _has_values(column: pl.Series) -> bool:
    return bool(column.str.contains(r"\S").any())


def _has_second_header(rows: Sequence[list[str]]) -> bool:
    """Whether the second of three rows is a full row of distinct names above numbers."""
    if len(rows) < 3:
        return False
    first, second, third = rows
    return (
        len(set(second)) == len(second) >= len(first)
        and not any(_NUMBER.fullmatch(cell) or cell.lower() in MISSING for cell in second)
        and 2 * sum(bool(_NUMBER.fullmatch(cell)) for cell in third) > len(third)
    )


def _empty_rows(frame: pl.DataFrame) -> pl.Series:
    # Column by column, because the first one or two nearly always rule out every row.
    columns = iter(frame)
    empty = (~next(columns).str.contains(r"\S").fill_null(False)).arg_true()
    for column in columns:
        if empty.is_empty():
            break
        empty = empty.filter(~column.gather(empty).str.contains(r"\S").fill_null(False))
    return empty


def _is_total(row: Row) -> bool:
    label, *figures = _filled(row) or [""]
    return bool(_TOTAL.fullmatch(label)) and all(_NUMBER.fullmatch(cell) for cell in figures)

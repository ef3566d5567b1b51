"""Finding the table in a grid of text cells: its header and its columns."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

import polars as pl

from scorewright.document.spellings import MISSING
from scorewright.errors import DataError
from scorewright.tables.asides import NUMBER, Row, filled, records_only
from scorewright.tables.chunks import Chunk
from scorewright.tables.columns import name_key, refuse_patterns, repeated_header

# Titles and export details run to a dozen lines or so; this leaves ample room.
HEADER_SEARCH_ROWS = 100
# Far above any credit file, and low enough that the work for each column stays small.
MAX_COLUMNS = 5_000

_YEAR = re.compile(r"(19|20)[0-9]{2}")
_REPEATED = re.compile(r"(.*) \(column [A-Z]+\)")


class Layout(NamedTuple):
    names: dict[str, str]  # the name of each column of the grid that belongs to the table
    beside: list[str]  # the grid's other columns
    header: Row  # the header's cells above the table's columns


def count_matches(rows: Sequence[Row], expect: Collection[str]) -> list[int]:
    """How many of the expected names each row holds."""
    keys = set(map(name_key, expect))
    return [len(keys.intersection(map(name_key, filled(row)))) for row in rows]


def find_header(rows: Sequence[Row], expect: Collection[str]) -> int:
    """The row that holds most of the expected names, or else the first as wide as the table."""
    cells = [filled(row) for row in rows]
    widths = sorted(len(row) for row in cells if row)
    if not widths:
        raise DataError("the file is empty")
    wide = [2 * len(row) > widths[len(widths) * 3 // 4] for row in cells]

    matches = count_matches(rows, expect)
    best = max(range(len(rows)), key=lambda index: (matches[index], wide[index]))
    if matches[best]:
        # A name that is merged over two header rows stands in both.
        is_shared = matches[best + 1 : best + 2] == [matches[best]]
        return best + (is_shared and _has_second_header(cells[best : best + 3]))

    first = wide.index(True)
    if any(NUMBER.fullmatch(cell) and not _YEAR.fullmatch(cell) for cell in cells[first]):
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
            raise repeated_header(name)
        while name in taken:
            name += f" (column {column_letter(index)})"
        taken.add(name)
        names[columns[index]] = name
    beside = [column for column in columns if column not in names]
    return Layout(names, beside, [header[index] for index in sorted(kept)])


def cut_out(grid: Chunk, layout: Layout, notes: list[str], *, last: bool) -> Chunk:
    """The table's part of a grid, and of that only the records."""
    for column in layout.beside:
        if _has_values(grid.frame[column]):
            letter = column_letter(int(column))
            note = f"left out column {letter}: it has no header and stands apart from the table"
            if note not in notes:
                notes.append(note)

    refuse_patterns(layout.names.values())
    frame = grid.frame.drop(layout.beside) if layout.beside else grid.frame.clone()
    frame.columns = list(layout.names.values())
    table = replace(grid, frame=frame, lines=None if layout.beside else grid.lines)
    return records_only(table, layout.header, notes, last=last)


def without_twins(frame: pl.DataFrame) -> pl.DataFrame:
    """One of the columns that `find_layout` found under one name, as a join leaves its key."""
    for name in frame.columns:
        if (found := _REPEATED.fullmatch(name)) and found[1] in frame.columns:
            if not frame[name].equals(frame[found[1]]):
                raise repeated_header(found[1])
            frame = frame.drop(name)
    return frame


def column_letter(index: int) -> str:
    """0 is A, and 26 is AA."""
    return (column_letter(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


def _has_values(column: pl.Series) -> bool:
    return bool(column.str.contains(r"\S").any())


def _has_second_header(rows: Sequence[list[str]]) -> bool:
    """Whether the second of three rows is a full row of distinct names above numbers."""
    if len(rows) < 3:
        return False
    first, second, third = rows
    return (
        len(set(second)) == len(second) >= len(first)
        and not any(NUMBER.fullmatch(cell) or cell.lower() in MISSING for cell in second)
        and 2 * sum(bool(NUMBER.fullmatch(cell)) for cell in third) > len(third)
    )

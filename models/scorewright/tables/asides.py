"""Rows of a grid that are no records: empty ones, headers again, totals and remarks."""

import re
from collections.abc import Sequence
from itertools import islice, pairwise

import polars as pl

from scorewright.tables.chunks import Chunk

NUMBER = re.compile(r"[-+($€£ ]*[0-9][0-9., ]*[%)€ ]*")
_TOTAL = re.compile(r"(grand )?totals?:?", re.IGNORECASE)
_PROSE = re.compile(r"\S[\s:]+\S|:$")
_MOST_CLOSING_ROWS = 50
_MOST_HEADINGS = 100  # Each gets a note. Any further ones count as records.
_REPEATS = "left out the rows that repeat the header"

Row = Sequence[str | None]


def filled(row: Row) -> list[str]:
    return [cell.strip() for cell in row if cell and not cell.isspace()]


def records_only(table: Chunk, header: Row, notes: list[str], *, last: bool) -> Chunk:
    empty = table.rows.gather(_rows_like(table.frame, [""] * len(header)))
    table = _without(table, set(empty) - table.errors.keys())
    if repeats := set(table.rows.gather(_rows_like(table.frame, header))):
        table = _without(table, repeats)
        notes += [] if _REPEATS in notes else [_REPEATS]
    causes = dict.fromkeys(_headings(table, _MOST_HEADINGS - len(notes)), "it is a remark")
    if last:
        causes |= _closing_rows(table)
    notes += [f"left out row {row}: {causes[row]}" for row in sorted(causes)]
    return _without(table, set(causes))


def _without(table: Chunk, rows: set[int]) -> Chunk:
    if not rows:
        return table
    keep = ~table.rows.is_in(list(rows))
    errors = {row: error for row, error in table.errors.items() if row not in rows}
    frame = table.frame.filter(keep)
    return Chunk(frame, table.rows.filter(keep), errors, table.progress)


def _rows_like(frame: pl.DataFrame, cells: Row) -> pl.Series:
    # Column by column, because the first one or two nearly always rule out every row.
    found = None
    for index, cell in enumerate(cells):
        column = frame.to_series(index)
        part = column if found is None else column.gather(found)
        # Files that were joined end to end keep their byte-order marks.
        same = (
            part.str.strip_prefix("\ufeff").str.strip_chars().fill_null("") == (cell or "").strip()
        )
        found = same.arg_true() if found is None else found.filter(same)
        if found.is_empty():
            break
    assert found is not None
    return found


def _headings(table: Chunk, most: int) -> list[int]:
    """A lone sentence after an empty row, between two parts of the table."""
    after_gaps = (table.rows.diff() > 1).arg_true()
    if after_gaps.is_empty():
        return []
    part = table.frame[after_gaps]
    lone = after_gaps.filter(part.select(pl.all().is_not_null()).sum_horizontal() == 1)
    remarks = (table.rows[at] for at in lone if _is_remark(table.frame.row(at), stands_apart=True))
    return list(islice(remarks, max(0, most)))


def _closing_rows(table: Chunk) -> dict[int, str]:
    """Totals and remarks under the last record."""
    tail = table.frame.slice(1).tail(_MOST_CLOSING_ROWS).rows()
    numbers = table.rows.tail(len(tail) + 1).to_list()
    gaps = [row for above, row in pairwise(numbers) if row > above + 1]
    causes = {}
    for row, cells in zip(numbers[::-1], tail[::-1], strict=False):
        if _is_total(cells):
            causes[row] = "it holds totals"
        elif _is_remark(cells, stands_apart=bool(gaps) and row >= gaps[0]):
            causes[row] = "it is a remark"
        else:
            break
    return causes


def _is_total(row: Row) -> bool:
    cells = filled(row) or [""]
    # A merged cell repeats its label.
    figures = [cell for cell in cells if cell != cells[0]]
    return bool(_TOTAL.fullmatch(cells[0])) and all(map(NUMBER.fullmatch, figures))


def _is_remark(row: Row, stands_apart: bool) -> bool:
    """Words in a row that is mostly empty. A record that was cut short must still fail."""
    cells = filled(row)
    if not cells or 2 * len(cells) >= len(row) or (len(cells) > 1 and not stands_apart):
        return False
    return bool(_PROSE.search(cells[0])) and any(map(str.isalpha, cells[0]))

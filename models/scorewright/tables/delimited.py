"""CSV and TSV files, streamed. A row with the wrong number of cells fails alone."""

import csv
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from scorewright.errors import DataError
from scorewright.formats.text import Text, refuse_long_lines
from scorewright.tables.chunks import Chunk, Source
from scorewright.tables.layout import HEADER_SEARCH_ROWS, cut_out, find_header, find_layout

# A row may hold a letter's worth of line breaks. Beyond that, its quote was never closed.
MAX_ROW_LINES = 200
# A block seldom has more, unless its rows are far shorter than the header and get padded.
_CHUNK_CELLS = 2_000_000
# CleverCSV takes a millisecond for each thousand characters.
_SNIFFED_CHARACTERS = 8_000
_SEPARATORS = [",", ";", "\t", "|"]
_KEY = re.compile(r"id|no|nr|num|ref|row|key|index|#", re.IGNORECASE)


class _Record(NamedTuple):
    cells: list[str]
    lines: int = 1
    error: str | None = None


def open_delimited(text: Text, expect: Collection[str]) -> Source:
    blocks = text.blocks()
    lines, progress = next(blocks, (pl.Series(dtype=pl.String), 1.0))
    refuse_long_lines(lines)
    top = lines.head(HEADER_SEARCH_ROWS + MAX_ROW_LINES).to_list()
    if top and re.fullmatch(r'"?sep=."?\W*', top[0]):  # Excel's hint is no part of the table
        top[0] = ""
    separator = _separator_of(top)

    records: list[_Record] = []
    ends = [0]
    while ends[-1] < min(len(top), HEADER_SEARCH_ROWS):
        records.append(_read_record(top[ends[-1] :], separator, width=None))
        ends.append(ends[-1] + records[-1].lines)
    at = find_header([record.cells for record in records], expect)
    header = _fit_header(records[at].cells, [record.cells for record in records[at + 1 :]])
    if _has_row_names(header, records[at + 1 :], top[ends[at + 1] :], separator):
        header = ["", *header]
    if any("\0" in name for name in header):
        raise DataError("the header holds NUL characters; save the file as CSV in UTF-8")

    def chunks() -> Iterator[Chunk]:
        body = chain([(lines.slice(ends[at + 1]), progress)], blocks)
        layout = None
        for grid, last in _grids(body, ends[at + 1] + 1, separator, len(header)):
            layout = layout or find_layout(header, grid.frame, expect)
            yield cut_out(grid, layout, text.notes, last=last)

    return Source(chunks(), separator, text.notes)


def _separator_of(lines: Sequence[str]) -> str:
    sample = "\n".join(line for line in lines if line.strip()).replace("\0", "?")
    if len(sample) > _SNIFFED_CHARACTERS:
        sample = sample[:_SNIFFED_CHARACTERS].rsplit("\n", 1)[0]
    if not any(other in sample for other in _SEPARATORS if other != ","):
        return ","
    import clevercsv  # It takes longer to import than ten rows take to score.

    dialect = clevercsv.Detector().detect(sample, delimiters=_SEPARATORS)
    return (dialect and dialect.delimiter) or ","


def _fit_header(header: list[str], rows: Sequence[list[str]]) -> list[str]:
    """Allow for a separator that ends the header alone, or every row but the header."""
    rows = [row for row in rows if any(cell.strip() for cell in row)]
    if rows and not header[-1].strip() and all(len(row) == len(header) - 1 for row in rows):
        return header[:-1]
    if len(rows) > 1 and all(row[len(header) :] == [""] for row in rows):
        return [*header, ""]
    return header


def _has_row_names(
    header: list[str], records: Sequence[_Record], lines: Sequence[str], separator: str
) -> bool:
    """R writes a name before each row, and no header above those.

    A comma inside a cell of every row also makes one cell too many, and must not shift the columns.
    """
    rows = [record.cells for record in records if len(record.cells) > 1]
    names = [row[0] for row in rows]
    if {len(row) for row in rows} != {len(header) + 1} or len(set(names)) < len(names):
        return False
    is_count = names in ([str(n + first) for n in range(max(5, len(rows)))] for first in (0, 1))
    is_quoted = re.match(r'"\d+"', lines[0]) is not None
    return separator == "\t" or ((is_count or is_quoted) and not _KEY.search(header[0]))


def _grids(
    blocks: Iterator[tuple[pl.Series, float]], first_row: int, separator: str, width: int
) -> Iterator[tuple[Chunk, bool]]:
    """The cells of one run of rows after another, and whether it is the last."""
    most = max(1, _CHUNK_CELLS // width)
    lines, progress = next(blocks)
    for following, following_progress in chain(blocks, [(None, 1.0)]):
        # The last lines wait for the next block, where a row that starts in them may end.
        waiting = 0 if following is None else MAX_ROW_LINES
        while following is None or len(lines) > waiting:
            stop = min(most, len(lines) - waiting)
            grid, used = _parse(lines.head(stop + MAX_ROW_LINES), stop, separator, width)
            lines = lines.slice(used)
            last = following is None and lines.is_empty()
            errors = {first_row + start: error for start, error in grid.errors.items()}
            yield replace(grid, rows=grid.rows + first_row, errors=errors, progress=progress), last
            first_row += used
            if last:
                return
        refuse_long_lines(following)
        lines, progress = pl.concat([lines, following]), following_progress


def _parse(lines: pl.Series, stop: int, separator: str, width: int) -> tuple[Chunk, int]:
    """Read the rows that start before line `stop`, numbered from 0, and count the lines used.

    Polars reads the lines that are whole, well-formed rows. It would pad a short row and give up
    at a stray quote, so Python's csv module reads the others.
    """
    schema = {str(index): pl.String for index in range(width)}
    header, whole = separator.join(schema), lines.head(stop)
    body = _joined(header, whole)
    quote = '"' if b'"' in body else None
    regular = _are_regular(whole, body, separator, quote, width)
    records: dict[int, _Record] = {}
    used = 0
    irregular = (~regular).nonzero()[0].tolist()
    listed = lines.to_list() if irregular else []
    for start in irregular:
        if start >= used:
            record = _read_record(listed[start : start + MAX_ROW_LINES], separator, width)
            used = start + record.lines
            regular[start:used] = False
            if record.error or any(cell.strip() for cell in record.cells):
                records[start] = record

    starts = pl.Series(regular.nonzero()[0])
    if irregular:
        body = _joined(header, whole := lines.gather(starts))
    frame = pl.read_csv(body, separator=separator, quote_char=quote, schema=schema)
    if records:
        cells = [(record.cells + [""] * width)[:width] for record in records.values()]
        others = pl.DataFrame(cells, schema, orient="row").select(pl.all().replace("", None))
        starts = pl.concat([starts, pl.Series(list(records))])
        frame, starts = pl.concat([frame, others])[starts.arg_sort()], starts.sort()
    errors = {
        start: record.error or _miscounted(len(record.cells), width)
        for start, record in records.items()
        if record.error or len(record.cells) != width
    }
    is_plain = separator == "," and not quote and not records
    return Chunk(frame, starts, errors, lines=whole if is_plain else None), max(used, stop)


def _joined(header: str, lines: pl.Series) -> bytes:
    """A header line of our own keeps Polars from taking the first row for anything special."""
    return bytes(pl.concat([pl.Series([header]), lines]).str.join("\n").cast(pl.Binary).item())


def _are_regular(
    lines: pl.Series, body: bytes, separator: str, quote: str | None, width: int
) -> NDArray[np.bool_]:
    """`body` ends with the same lines, each after a line break."""
    regular = lines != ""
    if quote:
        cell = rf'(?:[^"{separator}]*|"(?:[^"]|"")*")'
        regular &= lines.str.contains(rf"^{cell}(?:[{separator}]{cell})*$")
        body = _joined("", lines := lines.str.replace_all('"[^"]*"', ""))
    # NumPy counts ten times as fast as Polars.
    sizes = lines.str.len_bytes().to_numpy().astype(np.int64) + 1
    starts = len(body) - sizes[::-1].cumsum()[::-1]
    marks = (np.frombuffer(body, np.uint8) == ord(separator)).view(np.uint8)
    counts = np.add.reduceat(marks, starts, dtype=np.min_scalar_type(sizes.max(initial=0)))
    return np.asarray(regular.to_numpy() & (counts == width - 1))


def _read_record(lines: Sequence[str], separator: str, width: int | None) -> _Record:
    """The row that starts on the first line. It takes in more lines only if that makes it whole."""
    ended = (line + "\n" for line in lines)
    try:
        cells = next(csv.reader([lines[0] + "\n"], delimiter=separator, skipinitialspace=True))
    except csv.Error:
        return _Record([], error=f"a cell is longer than {csv.field_size_limit():,} characters")
    if not cells or not cells[-1].endswith("\n"):
        return _Record(cells)

    unclosed = _Record([*cells[:-1], cells[-1][:-1]], error="the row has a quote that never closes")
    reader = csv.reader(ended, delimiter=separator, skipinitialspace=True, strict=True)
    try:
        cells = next(reader)
    except csv.Error:
        return unclosed
    return _Record(cells, reader.line_num) if width in (None, len(cells)) else unclosed


def _miscounted(cells: int, width: int) -> str:
    counted = f"the row has {cells} {'cell' if cells == 1 else 'cells'} and the header has {width}"
    return counted + (
        "; put quotes around a cell that holds the separator" if cells > width else ""
    )

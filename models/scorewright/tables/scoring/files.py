"""Scoring a file of any length into another, on all cores and in bounded memory."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field, replace
from typing import BinaryIO

import polars as pl

from scorewright.scoring.pipeline import Pipeline
from scorewright.scoring.today import Day
from scorewright.tables.cells import with_plain_numbers
from scorewright.tables.chunks import Chunk
from scorewright.tables.reading import Table
from scorewright.tables.scoring.inputs import number_columns, read_chunk
from scorewright.tables.scoring.results import beside, score_batch, with_strings
from scorewright.tables.scoring.threads import in_order, piece_rows
from scorewright.tables.writing import CsvWriter, Writer

# Enough to show what kind of thing went wrong; the output's `error` column has them all.
ERRORS_LISTED = 10


@dataclass
class Summary:
    """What has been written so far."""

    rows: int = 0
    progress: float = 0.0
    decisions: Counter[str | None] = field(default_factory=Counter)  # None counts the failed rows
    errors: list[tuple[int, str]] = field(default_factory=list)  # the first few, by row number

    @property
    def failed(self) -> int:
        return self.decisions[None]

    def add(self, later: "Summary") -> None:
        self.rows += later.rows
        self.progress = later.progress
        self.decisions += later.decisions
        self.errors = (self.errors + later.errors)[:ERRORS_LISTED]


def score_file(
    model: Pipeline,
    table: Table,
    writer: Writer,
    file: BinaryIO,
    *,
    reasons: bool,
    on_progress: Callable[[Summary], object],
    as_of: Day = None,
) -> Summary:
    total, numeric = Summary(), number_columns(model, table.schema.names())

    def score(chunk: Chunk) -> tuple[object, Summary]:
        frame = with_plain_numbers(chunk.frame, numeric, table.number_format)
        batch = read_chunk(model, replace(chunk, frame=frame), table.number_format, as_of)
        results = score_batch(model, batch, reasons=reasons)
        if isinstance(writer, CsvWriter) and writer.can_copy(chunk.lines, frame):
            return writer.encode(results, chunk.lines), _summary(chunk, results)
        return writer.encode(beside(chunk.frame, with_strings(results))), _summary(chunk, results)

    def counted(pieces: Iterable[tuple[object, Summary]]) -> Iterator[object]:
        for encoded, summary in pieces:
            yield encoded
            total.add(summary)
            on_progress(total)

    # Once glibc has freed a block this large, it reuses smaller ones rather than ask for new pages.
    bytes(32_000_000)
    most_rows = min(piece_rows(reasons), writer.most_rows)
    with closing(in_order(score, _pieces(table.chunks, most_rows))) as pieces:
        writer.write(counted(pieces), file)
    return total


def _pieces(chunks: Iterable[Chunk], most_rows: int) -> Iterator[Chunk]:
    """Each chunk in equal parts."""
    done = 0.0
    for chunk in chunks:
        parts = max(1, math.ceil(chunk.frame.height / most_rows))
        rows = math.ceil(chunk.frame.height / parts)
        for part in range(parts):
            yield replace(
                chunk,
                frame=chunk.frame.slice(part * rows, rows),
                rows=chunk.rows.slice(part * rows, rows),
                lines=None if chunk.lines is None else chunk.lines.slice(part * rows, rows),
                progress=done + (chunk.progress - done) * (part + 1) / parts,
            )
        done = chunk.progress


def _summary(chunk: Chunk, results: pl.DataFrame) -> Summary:
    failed = results["error"].is_not_null().arg_true().head(ERRORS_LISTED)
    return Summary(
        results.height,
        chunk.progress,
        Counter(dict(results["decision"].value_counts().iter_rows())),
        [(chunk.rows[place], results["error"][place]) for place in failed],
    )

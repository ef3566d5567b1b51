"""What every reader of tables hands on: a run of rows, and where each came from."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import polars as pl


@dataclass(frozen=True)
class Chunk:
    frame: pl.DataFrame
    rows: pl.Series  # each row's number in the file, as an editor or a spreadsheet shows it
    errors: dict[int, str] = field(default_factory=dict)  # by row number: why it cannot be read
    progress: float = 1.0  # the share of the file that has been read
    lines: pl.Series | None = None  # the rows as written, if they are just cells between commas


@dataclass(frozen=True)
class Source:
    """An open table. It has at least one chunk, and all its chunks have the same columns."""

    chunks: Iterator[Chunk]
    separator: str | None = None
    notes: list[str] = field(default_factory=list)  # what was left out or assumed so far

"""Reading the rows of a file of outcomes."""

from collections.abc import Iterator, Sequence
from datetime import date
from typing import Any, NamedTuple

import polars as pl

from scorewright.errors import DataError
from scorewright.tables.cells import as_text, read_labels
from scorewright.tables.columns import match_columns, name_key
from scorewright.tables.reading import open_table
from scorewright_service.errors import TooLarge
from scorewright_service.tasks.dates import read_dates

# Under a minute's work, and some 300 MB. Parquet can pack far more into a small upload.
MAX_ROWS = 500_000

_NEEDED = ("defaulted", "observed_on")
_FLAGS = {
    **dict.fromkeys(("1", "true", "yes", "t", "y"), True),
    **dict.fromkeys(("0", "false", "no", "f", "n"), False),
}


class Row(NamedTuple):
    number: int
    name: list[Any]  # the cells that name the decision
    defaulted: bool
    observed_on: date


def read_rows(
    file: bytes, encoding: str | None, naming: Sequence[str]
) -> tuple[list[Row], dict[int, str], list[str]]:
    """The valid rows, the error of each other row by its number, and the reader's notes."""
    refused: dict[int, str] = {}
    with open_table(file, expect=(*_NEEDED, *naming), encoding=encoding) as table:
        headers = _headers(table.schema.names(), naming)
        frames: list[pl.DataFrame] = []
        for chunk in table.chunks:
            refused |= chunk.errors
            if sum(map(len, frames)) + chunk.frame.height + len(refused) > MAX_ROWS:
                raise TooLarge(f"a file may hold at most {MAX_ROWS:,} outcomes; send it in parts")
            cells = {name: as_text(chunk.frame[header]) for name, header in headers.items()}
            frames.append(pl.DataFrame({"number": chunk.rows, **cells}))
    frame = pl.concat(frames).filter(~pl.col("number").is_in(list(refused)))
    return list(_valid_rows(frame, naming, refused)), refused, table.notes


def _headers(present: Sequence[str], naming: Sequence[str]) -> dict[str, str]:
    keys = set(map(name_key, present))
    names = [name for name in naming if name_key(name) in keys]
    headers = match_columns([*_NEEDED, *names], present)
    if not headers.keys() & {"decision_id", "reference"}:
        raise DataError("the table needs a column `decision_id` or `reference`")
    return headers


def _valid_rows(
    frame: pl.DataFrame, naming: Sequence[str], refused: dict[int, str]
) -> Iterator[Row]:
    flags = read_labels(frame["defaulted"]).str.to_lowercase().str.replace(r"[.,]0+$", "")
    dates = read_dates(frame["observed_on"])
    names = (_names(frame, field) for field in naming)
    for number, flag, day, *name in zip(frame["number"], flags, dates, *names, strict=True):
        if not (name[0] or name[1]):
            refused[number] = "the row has no `decision_id` or `reference`"
        elif flag not in _FLAGS:
            refused[number] = "`defaulted` must be true or false, yes or no, or 1 or 0"
        elif isinstance(day, str):
            refused[number] = f"`observed_on` {day}"
        else:
            yield Row(number, name, _FLAGS[flag], day)


def _names(frame: pl.DataFrame, field: str) -> pl.Series:
    if field not in frame:
        return pl.repeat(None, frame.height, eager=True)
    # No decision's name holds NUL, and PostgreSQL would refuse to look for one.
    text = frame[field].str.strip_chars().str.replace_all("\0", "\ufffd", literal=True)
    return text.replace("", None)

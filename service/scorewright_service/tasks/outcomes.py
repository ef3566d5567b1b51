"""Reading a file of outcomes, and finding each row's decision."""

from collections.abc import Iterator, Sequence
from datetime import date
from heapq import nsmallest
from typing import Any, NamedTuple, TypeVar

import msgspec
import polars as pl

from scorewright.errors import DataError, ScorewrightError
from scorewright.tables.cells import as_text, read_labels
from scorewright.tables.columns import match_columns, name_key
from scorewright.tables.reading import open_table
from scorewright_service.access import Caller
from scorewright_service.errors import TooLarge
from scorewright_service.store.database import Database
from scorewright_service.store.outcomes import Observation
from scorewright_service.tasks.dates import read_dates
from scorewright_service.usecases import loans
from scorewright_service.usecases.loans import Name

T = TypeVar("T")

# Written in one transaction, this many rows keep scoring waiting for a few milliseconds.
_SLICE_ROWS = 500

# Under a minute's work, and some 300 MB. Parquet can pack far more into a small upload.
MAX_ROWS = 500_000

# More than anyone mends in one go.
_MAX_ERRORS = 100

_NEEDED = ("defaulted", "observed_on")
_FLAGS = {
    **dict.fromkeys(("1", "true", "yes", "t", "y"), True),
    **dict.fromkeys(("0", "false", "no", "f", "n"), False),
}


class _Row(NamedTuple):
    number: int
    name: Name
    defaulted: bool
    observed_on: date


def read_outcomes(
    database: Database, caller: Caller, file: bytes, encoding: str | None
) -> dict[str, Any]:
    """The sound rows as packed slices of observations, and an account of the others."""
    refused: dict[int, str] = {}
    with open_table(file, expect=(*_NEEDED, *Name._fields), encoding=encoding) as table:
        headers = _headers(table.schema.names())
        frames: list[pl.DataFrame] = []
        for chunk in table.chunks:
            refused |= chunk.errors
            if sum(map(len, frames)) + chunk.frame.height + len(refused) > MAX_ROWS:
                raise TooLarge(f"a file may hold at most {MAX_ROWS:,} outcomes; send it in parts")
            cells = {name: as_text(chunk.frame[header]) for name, header in headers.items()}
            frames.append(pl.DataFrame({"number": chunk.rows, **cells}))
    frame = pl.concat(frames).filter(~pl.col("number").is_in(list(refused)))
    rows = frame.height + len(refused)
    found = list(_identified(database, caller, list(_sound_rows(frame, refused)), refused))
    observations = _agreed(found, refused)
    return {
        "rows": rows,
        "slices": [msgspec.msgpack.encode(part) for part in _slices(observations)],
        "repeated": rows - len(refused) - len(observations),
        "refused": len(refused),
        "errors": nsmallest(_MAX_ERRORS, refused.items()),
        "notes": [*table.notes, *_doubts(found, refused)],
    }


def _headers(present: Sequence[str]) -> dict[str, str]:
    keys = set(map(name_key, present))
    names = [name for name in Name._fields if name_key(name) in keys]
    headers = match_columns([*_NEEDED, *names], present)
    if not headers.keys() & {"decision_id", "reference"}:
        raise DataError("the table needs a column `decision_id` or `reference`")
    return headers


def _sound_rows(frame: pl.DataFrame, refused: dict[int, str]) -> Iterator[_Row]:
    flags = read_labels(frame["defaulted"]).str.to_lowercase().str.replace(r"[.,]0+$", "")
    dates = read_dates(frame["observed_on"])
    names = (_names(frame, field) for field in Name._fields)
    for number, flag, day, *name in zip(frame["number"], flags, dates, *names, strict=True):
        if not (name[0] or name[1]):
            refused[number] = "the row has no `decision_id` or `reference`"
        elif flag not in _FLAGS:
            refused[number] = "`defaulted` must be true or false, yes or no, or 1 or 0"
        elif isinstance(day, str):
            refused[number] = f"`observed_on` {day}"
        elif loans.is_future(day):
            refused[number] = loans.IN_FUTURE
        else:
            yield _Row(number, Name(*name), _FLAGS[flag], day)


def _names(frame: pl.DataFrame, field: str) -> pl.Series:
    if field not in frame:
        return pl.repeat(None, frame.height, eager=True)
    # No decision's name holds NUL, and PostgreSQL would refuse to look for one.
    text = frame[field].str.strip_chars().str.replace_all("\0", "\ufffd", literal=True)
    return text.replace("", None)


def _identified(
    database: Database, caller: Caller, rows: list[_Row], refused: dict[int, str]
) -> Iterator[tuple[int, Observation]]:
    rows.sort(key=lambda row: row.name.decision_id or row.name.reference or "")  # as the indexes
    for part in _slices(rows):
        with database.reading() as connection:
            found = loans.identify(connection, caller, [row.name for row in part])
        for row, loan in zip(part, found, strict=True):
            if isinstance(loan, ScorewrightError):
                refused[row.number] = str(loan)
            else:
                yield row.number, Observation(loan, row.defaulted, row.observed_on)


def _agreed(found: list[tuple[int, Observation]], refused: dict[int, str]) -> list[Observation]:
    """One observation for each decision and date, in the log's order and the latest first.

    Rows that disagree are all refused: a file's order does not say which corrects which.
    """
    alike: dict[tuple[str, int], list[tuple[int, Observation]]] = {}
    for number, observation in found:
        key = observation.loan.decision_id, -observation.observed_on.toordinal()
        alike.setdefault(key, []).append((number, observation))
    agreed = []
    for _, rows in sorted(alike.items()):
        if len({observation for _, observation in rows}) == 1:
            agreed.append(rows[0][1])
        else:
            message = (
                f"{len(rows)} rows give this decision different outcomes on one date; keep one"
            )
            refused |= {number: message for number, _ in rows}
    return agreed


def _doubts(found: list[tuple[int, Observation]], refused: dict[int, str]) -> Iterator[str]:
    doubted: dict[str, list[int]] = {}
    for number, observation in found:
        if number not in refused and (doubt := loans.doubt_about(observation)):
            doubted.setdefault(doubt, []).append(number)
    for doubt, numbers in doubted.items():
        yield f"{doubt} in {len(numbers):,} of the rows, first in row {min(numbers)}"


def _slices(rows: list[T]) -> Iterator[list[T]]:
    return (rows[start : start + _SLICE_ROWS] for start in range(0, len(rows), _SLICE_ROWS))

"""Finding the decision of each row in a file of outcomes. This runs in the child process."""

from collections.abc import Iterator
from heapq import nsmallest
from typing import TYPE_CHECKING, TypeVar

import msgspec

from scorewright.errors import ScorewrightError
from scorewright_service.access import Caller
from scorewright_service.store.database import Database
from scorewright_service.store.outcomes import Observation
from scorewright_service.usecases.decision_lookup import DecisionName, identify
from scorewright_service.usecases.outcome_dates import IN_FUTURE, date_warning, is_future

if TYPE_CHECKING:
    from scorewright_service.tasks.outcome_rows import Row

T = TypeVar("T")

# Written in one transaction, this many rows keep scoring waiting for a few milliseconds.
_SLICE_ROWS = 500

# More than anyone corrects in one go.
_MAX_ERRORS = 100


class RowError(msgspec.Struct, frozen=True):
    """`row` is the number that an editor or a spreadsheet shows."""

    row: int
    message: str


class Upload(msgspec.Struct, frozen=True):
    """The four counts add up to `rows`. `errors` lists the first of the refused."""

    rows: int
    recorded: int
    corrected: int
    unchanged: int
    refused: int
    errors: list[RowError]
    notes: list[str]


def read_outcomes(
    database: Database, caller: Caller, file: bytes, encoding: str | None
) -> tuple[Upload, list[bytes]]:
    """How the upload stands so far, and packed observations to store a slice at a time."""
    from scorewright_service.tasks.outcome_rows import read_rows  # loads Polars

    readable, refused, notes = read_rows(file, encoding, DecisionName._fields)
    rows = len(readable) + len(refused)
    refused |= {row.number: IN_FUTURE for row in readable if is_future(row.observed_on)}
    valid = [row for row in readable if row.number not in refused]
    found = list(_identified(database, caller, valid, refused))
    observations = _agreed(found, refused)
    repeated = rows - len(refused) - len(observations)
    errors = [RowError(*error) for error in nsmallest(_MAX_ERRORS, refused.items())]
    so_far = Upload(
        rows, 0, 0, repeated, len(refused), errors, [*notes, *_warnings(found, refused)]
    )
    return so_far, [msgspec.msgpack.encode(part) for part in _slices(observations)]


def _identified(
    database: Database, caller: Caller, rows: "list[Row]", refused: dict[int, str]
) -> Iterator[tuple[int, Observation]]:
    rows.sort(key=lambda row: row.name[0] or row.name[1] or "")  # as the indexes
    for part in _slices(rows):
        found = database.read(identify, caller, [DecisionName(*row.name) for row in part])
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


def _warnings(found: list[tuple[int, Observation]], refused: dict[int, str]) -> Iterator[str]:
    rows_by_warning: dict[str, list[int]] = {}
    for number, observation in found:
        if number not in refused and (warning := date_warning(observation)):
            rows_by_warning.setdefault(warning, []).append(number)
    for warning, numbers in rows_by_warning.items():
        yield f"{warning} in {len(numbers):,} of the rows, first in row {min(numbers)}"


def _slices(rows: list[T]) -> Iterator[list[T]]:
    return (rows[start : start + _SLICE_ROWS] for start in range(0, len(rows), _SLICE_ROWS))

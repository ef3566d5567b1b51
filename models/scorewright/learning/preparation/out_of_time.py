"""Keeping the latest loans apart, to test a model on a time that it has not seen."""

import numpy as np

from scorewright.analysis.statistics.sample import MIN_CASES
from scorewright.errors import DataError, Option
from scorewright.learning.preparation.sample import TableSample, sample_of
from scorewright.learning.summary import Note
from scorewright.model import Model
from scorewright.tables.dates import Dates
from scorewright.tables.frames import Frame, column_named
from scorewright.tables.scoring.inputs import read_batch
from scorewright.tables.target import read_target

_TEST_SHARE, _LARGEST_TEST = 0.2, 0.6


def earlier_loans(sample: TableSample, column: str, dates: Dates) -> tuple[TableSample, list[Note]]:
    """All but the latest fifth, or as near to that as leaves the loans of one date together."""
    dates = dates[sample.rows]
    dated = ~np.isnat(dates)
    days, day_of = np.unique(dates[dated], return_inverse=True)
    loans = np.bincount(day_of, sample.weights[dated])
    later = (1 - loans.cumsum() / loans.sum())[:-1]
    without = "; train without ", Option("date")
    if not (later <= _LARGEST_TEST).any():
        raise DataError(f"too few loans in `{column}` are older than the latest ones", *without)
    first = days[1 + np.abs(later - _TEST_SHARE).argmin()]
    is_test = dates >= first
    for rows, which in ((is_test, f"from {first} on"), (~is_test, f"before {first}")):
        if not (part := sample.outcomes[rows]).has_enough_cases:
            raise DataError(
                f"the loans {which} hold {part.defaults:,} defaults and {part.repayments:,} "
                f"repayments, and a test out of time needs {MIN_CASES} of each on either side",
                *without,
            )
    notes = []
    if undated := np.count_nonzero(~dated):
        message = f"`{column}` is missing in {undated:,} of the rows, which train and do not test"
        notes.append(Note("undated", column, message))
    return sample.part(~is_test), notes


def later_loans(model: Model, frame: Frame, earlier: TableSample, dates: Dates) -> TableSample:
    """Those that were kept apart, as the model reads them. `left_out` has those it refuses."""
    column = column_named(frame, earlier.target)
    outcome = read_target(column, earlier.default_is, earlier.repaid_is)
    defaulted = np.where(dates > np.nanmax(dates[earlier.rows]), outcome.defaulted, np.nan)
    outcome = outcome._replace(defaulted=defaulted, left_out={})
    later = sample_of(read_batch(model, frame), outcome, frame, earlier.weight)
    return later.with_repayments_times(earlier.repayment_weight)

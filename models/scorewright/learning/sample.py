"""Applications with their outcomes, as a model reads them."""

from collections import Counter
from typing import NamedTuple

import numpy as np
import polars as pl

from scorewright.compiled import Floats, Integers
from scorewright.errors import DataError
from scorewright.formats.tables.columns import match_columns
from scorewright.formats.tables.frames import Frame, headers_of, to_polars
from scorewright.learning.outcome import Labels, Outcome, read_outcome
from scorewright.model import Model
from scorewright.portfolio.inputs import read_batch
from scorewright.scoring.batch import Batch

FOLDS = 5
MIN_CASES = 2 * FOLDS  # Of each outcome, so that every fold has two.


class Sample(NamedTuple):
    """`values` is [inputs, rows]. Rows that could not be used are counted in `left_out`."""

    values: Floats
    defaulted: Floats
    default_is: list[str]
    left_out: dict[str, int]


def read_sample(
    model: Model, frame: Frame, target: str, bad: Labels = None, good: Labels = None
) -> Sample:
    """The rows of a table that have an outcome, and that the model can score."""
    column = target_column(frame, target)
    if column.name in model.document.inputs:
        raise DataError(f"the outcome `{column.name}` is one of the model's inputs")
    return sample_of(read_batch(model, frame), read_outcome(column, bad, good))


def target_column(frame: Frame, target: str) -> pl.Series:
    return to_polars(frame, match_columns([target], headers_of(frame)).values()).to_series()


def sample_of(batch: Batch, outcome: Outcome) -> Sample:
    usable = ~np.isnan(outcome.defaulted)
    refusals = Counter(faults[0].message for row, faults in batch.faults.items() if usable[row])
    usable[list(batch.faults)] = False
    left_out = outcome.left_out | dict(refusals.most_common())
    defaulted = outcome.defaulted[usable]
    require_cases(defaulted, left_out)
    values = batch.values if usable.all() else batch.values.compress(usable, axis=1)
    return Sample(values, defaulted, outcome.default_is, left_out)


def require_cases(defaulted: Floats, left_out: dict[str, int]) -> None:
    defaults, repayments = np.count_nonzero(defaulted == 1), np.count_nonzero(defaulted == 0)
    if min(defaults, repayments) < MIN_CASES:
        causes = "".join(f"\n{rows:,} left out: {cause}" for cause, rows in left_out.items())
        raise DataError(
            f"learning needs at least {MIN_CASES} defaults and {MIN_CASES} repayments, and the "
            f"usable rows hold {defaults:,} and {repayments:,}{causes}"
        )


def deal_folds(defaulted: Floats, seed: int) -> Integers:
    """Each row's fold, with the defaults spread evenly."""
    order = np.lexsort((np.random.default_rng(seed).random(len(defaulted)), defaulted))
    folds = np.empty(len(defaulted), np.int64)
    folds[order] = np.arange(len(defaulted)) % FOLDS
    return folds

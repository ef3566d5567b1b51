"""Applications with their outcomes, as a model reads them."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from scorewright.compiled import Floats, Integers
from scorewright.errors import DataError
from scorewright.model import Model
from scorewright.scoring.batch import Batch
from scorewright.tables.frames import Frame
from scorewright.tables.scoring.inputs import read_batch
from scorewright.tables.target import Labels, Target, outcome_column, read_target

FOLDS = 5
MIN_CASES = 2 * FOLDS  # Of each outcome, so that every fold has two.


class Sample(NamedTuple):
    """`values` is [inputs, rows]. Rows that could not be used are counted in `left_out`."""

    values: Floats
    defaulted: Floats
    default_is: list[str]
    left_out: dict[str, int]
    rows: Integers  # The place of each in the table, from 0.


def read_sample(
    model: Model, frame: Frame, target: str, bad: Labels = None, good: Labels = None
) -> Sample:
    """The rows of a table that have an outcome, and that the model can score."""
    column = outcome_column(model.document, frame, target)
    return sample_of(read_batch(model, frame), read_target(column, bad, good))


def sample_of(batch: Batch, outcome: Target) -> Sample:
    usable = ~np.isnan(outcome.defaulted)
    refusals = Counter(errors[0].message for row, errors in batch.errors.items() if usable[row])
    usable[list(batch.errors)] = False
    left_out = outcome.left_out | dict(refusals.most_common())
    defaulted = outcome.defaulted[usable]
    require_cases(defaulted, left_out)
    values = batch.values if usable.all() else batch.values.compress(usable, axis=1)
    return Sample(values, defaulted, outcome.default_is, left_out, np.flatnonzero(usable))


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

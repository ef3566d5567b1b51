"""Reading a labelled sample from a table."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from scorewright.analysis.statistics.sample import MIN_CASES, Sample
from scorewright.compiled import Integers
from scorewright.errors import DataError
from scorewright.model import Model
from scorewright.scoring.batch import Batch
from scorewright.tables.frames import Frame
from scorewright.tables.scoring.inputs import read_batch
from scorewright.tables.target import Labels, Target, outcome_column, read_target


@dataclass(frozen=True)
class TableSample(Sample):
    """The usable rows of a table. The others are counted in `left_out`, by cause."""

    default_is: list[str]
    left_out: dict[str, int]
    rows: Integers  # The place of each in the table, from 0.


def read_sample(
    model: Model, frame: Frame, target: str, bad: Labels = None, good: Labels = None
) -> TableSample:
    """The rows of a table that have an outcome, and that the model can score."""
    column = outcome_column(model.document, frame, target)
    return sample_of(read_batch(model, frame), read_target(column, bad, good))


def sample_of(batch: Batch, outcome: Target) -> TableSample:
    usable = ~np.isnan(outcome.defaulted)
    refusals = Counter(errors[0].message for row, errors in batch.errors.items() if usable[row])
    usable[list(batch.errors)] = False
    left_out = outcome.left_out | dict(refusals.most_common())
    values = batch.values if usable.all() else batch.values.compress(usable, axis=1)
    sample = TableSample(
        values, outcome.defaulted[usable], outcome.default_is, left_out, np.flatnonzero(usable)
    )
    if not sample.has_enough_cases:
        causes = "".join(f"\n{rows:,} left out: {cause}" for cause, rows in left_out.items())
        raise DataError(
            f"learning needs at least {MIN_CASES} defaults and {MIN_CASES} repayments, and the "
            f"usable rows hold {sample.defaults:,} and {sample.repayments:,}{causes}"
        )
    return sample

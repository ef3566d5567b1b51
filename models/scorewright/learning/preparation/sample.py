"""Reading a labelled sample from a table."""

from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from scorewright.analysis.statistics.sample import MIN_CASES, Sample, effective_size
from scorewright.compiled import Integers
from scorewright.errors import DataError
from scorewright.model import Model
from scorewright.scoring.batch import Batch
from scorewright.tables.columns import name_key
from scorewright.tables.frames import Frame
from scorewright.tables.scoring.inputs import read_batch
from scorewright.tables.target import Labels, Target, outcome_column, read_outcome
from scorewright.tables.weights import read_weights, weight_column


@dataclass(frozen=True)
class TableSample(Sample):
    """The usable rows of a table. The others are counted in `left_out`, by cause."""

    target: str
    default_is: list[str]
    repaid_is: list[str]
    left_out: dict[str, int]
    rows: Integers  # The place of each in the table, from 0.
    weight: str | None = field(default=None, kw_only=True)  # The column of weights.
    repayment_weight: float = field(default=1.0, kw_only=True)  # What a default rate added to it.

    def part(self, rows: Integers | NDArray[np.bool_]) -> Self:
        taken = vars(self[rows])
        return replace(self, **taken, rows=self.rows[rows])

    def with_repayments_times(self, factor: float) -> Self:
        weights = self.weights * np.where(self.defaulted, 1, factor)
        return replace(self, weights=weights, repayment_weight=self.repayment_weight * factor)


def read_sample(
    model: Model,
    frame: Frame,
    target: str,
    bad: Labels = None,
    good: Labels = None,
    weight: str | None = None,
) -> TableSample:
    """The rows of a table that have an outcome, and that the model can score.

    The column by which the model was weighted is the `weight`, if the table has it.
    """
    column = outcome_column(model.document, frame, target)
    weight = weight_column(model.document, frame, weight)
    if weight and name_key(weight) in map(name_key, model.document.scored_inputs):
        raise DataError(f"the weight `{weight}` is one of the model's inputs")
    outcome = read_outcome(model.document, column, bad, good)
    return sample_of(read_batch(model, frame), outcome, frame, weight)


def sample_of(batch: Batch, outcome: Target, frame: Frame, weight: str | None) -> TableSample:
    outcome, weights = read_weights(frame, weight, outcome)
    usable = ~np.isnan(outcome.defaulted)
    refusals = Counter(errors[0].message for row, errors in batch.errors.items() if usable[row])
    usable[list(batch.errors)] = False
    left_out = outcome.left_out | dict(refusals.most_common())
    values = batch.values if usable.all() else batch.values.compress(usable, axis=1)
    sample = TableSample(
        values,
        outcome.defaulted[usable],
        outcome.column,
        outcome.default_is,
        outcome.repaid_is,
        left_out,
        np.flatnonzero(usable),
        weights=weights[usable],
        weight=weight,
    )
    if not sample.has_enough_cases:
        causes = "".join(f"\n{rows:,} left out: {cause}" for cause, rows in left_out.items())
        raise DataError(
            f"learning needs at least {MIN_CASES} defaults and {MIN_CASES} repayments, and the "
            f"usable rows hold {sample.defaults:,} and {sample.repayments:,}{causes}"
        )
    for kind, name in enumerate(("repayments", "defaults")):
        if (size := round(effective_size(sample.weights[sample.defaulted == kind]))) < MIN_CASES:
            raise DataError(
                f"a few rows hold nearly all of the weight `{weight}`, so the {name} tell as "
                f"little as {size} equal ones would; learning needs {MIN_CASES}"
            )
    return sample

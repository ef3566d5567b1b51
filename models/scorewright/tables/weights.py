"""Reading how many loans each row of a sample stands for."""

import json

import numpy as np
import polars as pl
from numpy.typing import NDArray

from scorewright.compiled import Floats
from scorewright.document import Document
from scorewright.errors import DataError
from scorewright.tables.cells import CellError, read_numbers
from scorewright.tables.columns import name_key
from scorewright.tables.decimal_separator import detect_number_format
from scorewright.tables.frames import Frame, column_named, headers_of
from scorewright.tables.target import Target

LARGEST_AMOUNT = 1e100  # So that sums of squares stay finite.


def weight_column(document: Document | None, frame: Frame, weight: str | None) -> str | None:
    """Its header. A table with the column by which the model was weighted was sampled alike."""
    training = document.training if document else None
    earlier = training.weighted.column if training and training.weighted else None
    if not earlier and training and training.development:  # It was recalibrated without.
        earlier = json.loads(training.development.options.get("weight", "null"))
    if weight is None and isinstance(earlier, str):
        weight = earlier if name_key(earlier) in map(name_key, headers_of(frame)) else None
    return None if weight is None else column_named(frame, weight).name


def read_weights(frame: Frame, weight: str | None, outcome: Target) -> tuple[Target, Floats]:
    """Each row's weight, and the outcomes with the rows of weight 0 left out.

    Without a column every weight is 1. Only the rows that have an outcome need one.
    """
    if weight is None:
        return outcome, np.ones(len(outcome.defaulted))
    needed = ~np.isnan(outcome.defaulted)
    name, weights = read_amounts(frame, weight, needed, "weight")
    if (empty := needed & (weights < 1 / LARGEST_AMOUNT)).any():
        outcome = outcome._replace(
            defaulted=np.where(empty, np.nan, outcome.defaulted),
            left_out=outcome.left_out | {f"the weight `{name}` is 0": int(empty.sum())},
        )
    return outcome, weights


def read_amounts(
    frame: Frame, name: str, needed: NDArray[np.bool_], role: str
) -> tuple[str, Floats]:
    """A column's header, and its numbers, which in the `needed` rows must be 0 or more."""
    column = column_named(frame, name)
    evidence = frame if isinstance(frame, pl.DataFrame) else column.to_frame()
    numbers = read_numbers(column, detect_number_format(evidence))
    faults = {error.cause: numbers.cell_errors == error for error in CellError if error}
    faults |= {
        "is missing": numbers.missing,
        "is negative": numbers.values < 0,
        "is too large": numbers.values > LARGEST_AMOUNT,
    }
    for cause, cells in faults.items():
        if len(rows := np.flatnonzero(cells & needed)):
            others = f" and {len(rows) - 1:,} more" if len(rows) > 1 else ""
            raise DataError(f"in row {rows[0] + 1:,}{others}, the {role} `{column.name}` {cause}")
    return column.name, numbers.values

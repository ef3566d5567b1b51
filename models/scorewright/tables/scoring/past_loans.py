"""A past loan's `today` is the day on which it was applied for."""

import polars as pl

from scorewright.document.formula import Elapsed
from scorewright.scoring.pipeline import Pipeline
from scorewright.tables.dates import read_dates
from scorewright.tables.frames import Frame, headers_of, to_polars
from scorewright.tables.scoring.inputs import AS_OF, as_of_column


def is_undated(model: Pipeline, frame: Frame) -> bool:
    """Whether formulas read `today`, and the table has no column for it."""
    items = (item for formula in model.document.formulas.values() for item in formula)
    reads_today = any(isinstance(item, Elapsed) and len(item.dates) == 1 for item in items)
    return reads_today and not as_of_column(model, headers_of(frame))


def with_as_of(model: Pipeline, frame: Frame, date: str | None) -> Frame:
    """Failing that column, the one with the loans' dates will do."""
    if date is None or not is_undated(model, frame):
        return frame
    return to_polars(frame).with_columns(pl.Series(AS_OF, read_dates(frame, date)))

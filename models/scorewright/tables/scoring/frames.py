"""Scoring a table: the same columns and rows out, with the results beside them."""

from typing import TYPE_CHECKING, TypeVar, cast

import polars as pl

from scorewright.scoring.pipeline import Pipeline
from scorewright.scoring.today import Day
from scorewright.tables.frames import Frame, headers_of
from scorewright.tables.scoring.inputs import read_batch
from scorewright.tables.scoring.results import beside, renamed_columns, score_batch, with_strings
from scorewright.tables.scoring.threads import in_order, piece_rows

if TYPE_CHECKING:
    import pandas as pd

SameKind = TypeVar("SameKind")


def score_table(
    model: Pipeline, frame: SameKind, *, reasons: bool = True, as_of: Day = None
) -> SameKind:
    """Score a Polars or pandas frame on all cores. A bad row gets its `error`."""
    table = cast(Frame, frame)
    pieces = read_batch(model, table, as_of=as_of).split(piece_rows(reasons))
    results = pl.concat(
        in_order(lambda piece: with_strings(score_batch(model, piece, reasons=reasons)), pieces)
    )
    if isinstance(table, pl.DataFrame):
        return cast(SameKind, beside(table, results))
    return cast(SameKind, _beside_pandas(table, results))


def _beside_pandas(frame: "pd.DataFrame", results: pl.DataFrame) -> "pd.DataFrame":
    import pandas as pd

    # The types never depend on the rows, which lets Dask put partitions together.
    dtypes = {pl.String: pd.Series([""]).dtype, pl.Boolean: pd.BooleanDtype()}
    added = {
        column.name: pd.Series(column.to_numpy(), frame.index, dtypes.get(type(column.dtype)))
        for column in results
    }
    own = frame.rename(columns=renamed_columns(headers_of(frame), results.columns))
    return pd.concat([own, pd.DataFrame(added, frame.index)], axis="columns")

"""Taking a pandas frame's columns into Polars, without needing pandas or PyArrow ourselves."""

import re
from collections import Counter
from collections.abc import Iterable
from decimal import Decimal
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
import polars as pl

from scorewright.document.spellings import AMBIGUOUS
from scorewright.tables.columns import match_columns, refuse_patterns, repeated_header

if TYPE_CHECKING:
    import pandas as pd

Frame: TypeAlias = "pl.DataFrame | pd.DataFrame"


def headers_of(frame: Frame) -> list[str]:
    if not isinstance(frame, pl.DataFrame) and not hasattr(frame, "iloc"):
        raise TypeError(f"expected a Polars or pandas DataFrame, not {type(frame).__name__}")
    headers = [str(header) for header in frame.columns]
    for header, count in Counter(headers).items():
        if count > 1:
            raise repeated_header(header)
    refuse_patterns(headers)
    return headers


def to_polars(frame: Frame, headers: Iterable[str] | None = None) -> pl.DataFrame:
    """These columns, or all. NaN is how pandas marks a missing value, so it becomes null."""
    places = {header: place for place, header in enumerate(headers_of(frame))}
    wanted = places if headers is None else headers
    if isinstance(frame, pl.DataFrame):
        return pl.DataFrame([frame.get_column(header) for header in wanted])
    return pl.DataFrame({header: _column(frame.iloc[:, places[header]]) for header in wanted})


def column_named(frame: Frame, name: str) -> pl.Series:
    """The column with this header, or one that differs only in case and spacing."""
    return to_polars(frame, match_columns([name], headers_of(frame)).values()).to_series()


def _column(column: "pd.Series") -> pl.Series:
    missing = column.isna().to_numpy()
    if column.dtype.kind in "iufb":
        # Nullable and sparse types name the NumPy type beneath them.
        dtype: Any = getattr(
            column.dtype, "numpy_dtype", getattr(column.dtype, "subtype", column.dtype)
        )
        present = column.to_numpy(dtype=dtype, na_value=np.dtype(dtype).type(0))
        return pl.Series(present).set(pl.Series(missing), None)
    cells = column.to_numpy(dtype=object, copy=True)
    cells[missing] = None
    texts = [cell if cell is None or type(cell) is str else _spelled(cell) for cell in cells]
    try:
        return pl.Series(texts, dtype=pl.String)
    except UnicodeError:  # Half a surrogate pair, as `surrogateescape` leaves for a stray byte.
        return pl.Series(
            [t and t.encode(errors="replace").decode() for t in texts], dtype=pl.String
        )


def _spelled(cell: object) -> str:
    text = str(cell)
    if not isinstance(cell, float | np.floating | Decimal):
        return text
    # A fourth decimal keeps 1.125 from being read as 1125 in a table with decimal commas.
    return text + "0" if re.match(AMBIGUOUS, text) else text.removesuffix(".0")

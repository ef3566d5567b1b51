"""Logged applications as Polars tables."""

from datetime import date
from types import NoneType
from typing import Any

import msgspec
import polars as pl

from scorewright import Model
from scorewright.analysis.statistics.groups import MAX_ATTRIBUTES
from scorewright.document.inputs import CategoryInput
from scorewright.tables.columns import name_key
from scorewright.tables.scoring.inputs import AS_OF
from scorewright_service.store.log_stream import Logged
from scorewright_service.tasks.sources import LOGGED_OUTCOME


def records_table(rows: list[dict[str, Any]]) -> pl.DataFrame:
    """A column for each field that any row has, with the values as callers sent them."""
    names = dict.fromkeys(name for row in rows for name in row)
    return pl.DataFrame({name: _column([row.get(name) for row in rows]) for name in names})


def _column(values: list[Any]) -> pl.Series:
    """Whole numbers alone stay text: they may be codes with more digits than a float keeps."""
    if set(map(type, values)) - {NoneType, int} == {float}:
        return pl.Series(values, dtype=pl.Float64)
    if set(map(type, values)) == {date}:
        return pl.Series(values, dtype=pl.Date)
    texts = [v if v is None or type(v) is str else msgspec.json.encode(v).decode() for v in values]
    return pl.Series(texts, dtype=pl.String)


def report_table(model: Model, piece: list[Logged], attributes: dict[str, str]) -> pl.DataFrame:
    """`attributes` gathers each protected attribute's column, by its key."""
    columns = {LOGGED_OUTCOME: pl.Series([row.defaulted for row in piece], dtype=pl.Boolean)}
    # As scoring read them: in a table, `N/A` would be missing, and not an unknown category.
    values = model.read([row.application for row in piece]).values
    if model.document.dates:
        columns[AS_OF] = pl.Series([row.as_of for row in piece], dtype=pl.Date)
    for (name, spec), numbers in zip(model.document.inputs.items(), values, strict=True):
        column = pl.Series(numbers, nan_to_null=True)
        if isinstance(spec, CategoryInput):  # An unknown one is −1, the last.
            column = pl.Series([*spec.values, spec.undeclared]).gather(column.cast(pl.Int64))
        elif spec.type == "date":
            column = pl.Series(map(spec.value_of, numbers.tolist()), dtype=pl.String)
        if spec.formula is None:
            columns[name] = column
    taken = set(map(name_key, (*columns, *model.document.inputs)))
    spellings = {name: name_key(name) for row in piece for name in row.protected or ()}
    for name, key in spellings.items():
        if len(attributes) < MAX_ATTRIBUTES:
            is_usable = key not in taken and not name.startswith("^")  # Polars' mark of a pattern
            attributes.setdefault(key, name if is_usable else f"{name} (protected)")
    keyed = [{spellings[name]: v for name, v in (row.protected or {}).items()} for row in piece]
    for key, header in attributes.items():
        groups = [None if row.get(key) is None else str(row[key]) for row in keyed]
        columns[header] = pl.Series(groups, dtype=pl.String)
    return pl.DataFrame(columns)

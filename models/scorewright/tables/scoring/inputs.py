"""A table's cells as a model's values. The model gives the types, never the table."""

from collections.abc import Iterator, Sequence

import numpy as np
import polars as pl
from numpy.typing import NDArray

from scorewright.compiled import Floats
from scorewright.document.dates import TODAY_SCALE
from scorewright.document.inputs import (
    CategoryInput,
    DateInput,
    NumberInput,
)
from scorewright.errors import ErrorDetail
from scorewright.scoring.batch import Batch, restore_codes
from scorewright.scoring.pipeline import Pipeline
from scorewright.scoring.today import Day
from scorewright.tables.cells import CellError, as_text, read_input
from scorewright.tables.chunks import Chunk
from scorewright.tables.columns import match_columns, name_key
from scorewright.tables.decimal_separator import NumberFormat, detect_number_format
from scorewright.tables.frames import Frame, headers_of, to_polars
from scorewright.tables.scoring.dates import read_days
from scorewright.tables.scoring.results import INPUT_PREFIX, RESULT_SCHEMA, result_schema

AS_OF = "as_of"


def as_of_column(model: Pipeline, headers: Sequence[str]) -> str | None:
    """The header of the column that holds each row's `today`, if the model has a use for one."""
    found = (header for header in headers if name_key(header) == name_key(AS_OF))
    return next(found, None) if model.document.dates else None


def number_columns(model: Pipeline, headers: Sequence[str]) -> list[str]:
    """The headers of the number inputs, or a DataError if an input that is read has no column."""
    inputs = model.document.inputs
    matched = _input_headers(model, headers).items()
    return [header for name, header in matched if isinstance(inputs[name], NumberInput)]


def read_batch(
    model: Pipeline, frame: Frame, *, number_format: NumberFormat | None = None, as_of: Day = None
) -> Batch:
    """Read a Polars or pandas frame. A cell that cannot be read fails its row alone."""
    headers = _input_headers(model, headers_of(frame))
    columns = to_polars(frame, headers.values())
    if number_format is None:
        number_format = detect_number_format(frame if isinstance(frame, pl.DataFrame) else columns)

    inputs = model.document.inputs
    values = np.empty((len(inputs), len(frame)))
    errors: dict[int, list[ErrorDetail]] = {}
    for index, (name, spec) in enumerate(inputs.items()):
        if name not in headers:
            values[index] = np.nan
            continue
        column = columns.get_column(headers[name])
        if isinstance(spec, DateInput):
            values[index] = _days(name, column, errors)
            continue
        if isinstance(spec, NumberInput):
            values[index], cell_errors = _numbers(column, spec, number_format)
        else:
            values[index], cell_errors = _categories(column, spec)
        for row, error in _errors(name, cell_errors):
            errors.setdefault(row, []).append(error)
    if as_of is None and (header := as_of_column(model, headers_of(frame))):
        today = np.nan_to_num(_days(AS_OF, to_polars(frame, [header]).to_series(), errors))
        values[[name in model.document.dates for name in inputs]] += today / TODAY_SCALE
    return model.admit(values, errors, as_of)


def _days(name: str, column: pl.Series, errors: dict[int, list[ErrorDetail]]) -> Floats:
    days, causes = read_days(column)
    for row, cause in causes.items():
        errors.setdefault(row, []).append(ErrorDetail(name, f"`{name}` {cause}"))
    return days


def read_chunk(
    model: Pipeline, chunk: Chunk, number_format: NumberFormat, as_of: Day = None
) -> Batch:
    """Read part of a file. A row that could not be split into cells gets only that error."""
    batch = read_batch(model, chunk.frame, number_format=number_format, as_of=as_of)
    if chunk.errors:
        for place, row in enumerate(chunk.rows):
            if row in chunk.errors:
                batch.errors[place] = [ErrorDetail("", chunk.errors[row])]
    return batch


def _input_headers(model: Pipeline, headers: Sequence[str]) -> dict[str, str]:
    keys, idle = set(map(name_key, headers)), model.document.idle_inputs
    needed = [n for n in model.document.asked_inputs if n not in idle or name_key(n) in keys]
    if not set(RESULT_SCHEMA).issubset(headers):
        return match_columns(needed, headers)
    # The table was scored before: an input called `score` is in `input_score`, not in `score`.
    results = result_schema(model)
    own = {header: header for header in headers if header not in results}
    for name in results:
        if INPUT_PREFIX + name in own and INPUT_PREFIX + name not in needed:
            own[name] = own.pop(INPUT_PREFIX + name)
    return {name: own[header] for name, header in match_columns(needed, list(own)).items()}


def _numbers(
    column: pl.Series, spec: NumberInput, number_format: NumberFormat
) -> tuple[Floats, NDArray[np.uint8]]:
    values, cell_errors, _ = read_input(column, spec, number_format)
    if spec.special and column.dtype.is_float():
        restore_codes(spec, column.to_numpy(), values)
    return values, cell_errors


def _categories(column: pl.Series, spec: CategoryInput) -> tuple[Floats, NDArray[np.uint8]]:
    text = as_text(column)
    # An Enum numbers its values as the model does; only other spellings need a closer look.
    exact = text.cast(pl.Enum(spec.values), strict=False).to_physical()
    codes = exact.cast(pl.Float64).to_numpy(writable=True)
    cell_errors = np.zeros(len(text), np.uint8)
    if exact.null_count() > text.null_count():
        rows = (exact.is_null() & text.is_not_null()).arg_true().to_numpy()
        others = text.gather(rows)
        spelled = {spelling: spec.read_text(spelling) for spelling in others.unique()}
        codes[rows] = others.replace_strict(spelled).to_numpy()
        cell_errors[rows[others.str.contains("\0", literal=True).to_numpy()]] = CellError.NUL
    return codes, cell_errors


def _errors(name: str, cell_errors: NDArray[np.uint8]) -> Iterator[tuple[int, ErrorDetail]]:
    rows = np.flatnonzero(cell_errors)
    kinds = cell_errors[rows].tolist()
    errors = {kind: ErrorDetail(name, f"`{name}` {CellError(kind).cause}") for kind in set(kinds)}
    return zip(rows.tolist(), map(errors.__getitem__, kinds), strict=True)

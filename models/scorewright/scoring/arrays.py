"""Running the rules alone over columns of arrays, in chunks that stay in the processor's cache."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from scorewright.compiled import Floats
from scorewright.document import Document
from scorewright.document.inputs import Input
from scorewright.document.inputs.common import UnreadableError
from scorewright.errors import ApplicationError, ErrorDetail
from scorewright.fuzzy.rule_base import Inferred, RuleBase
from scorewright.scoring.batch import Admission, restore_codes
from scorewright.scoring.today import Day

_CHUNK_ROWS = 8_192


class ArrayInference:
    def __init__(self, document: Document, admission: Admission, rules: RuleBase) -> None:
        self._admission, self._rules, self._width = admission, rules, len(document.inputs)
        self._idle = document.idle_inputs
        self._asked = [
            (position, name, spec, spec.type != "number")
            for position, (name, spec) in enumerate(document.inputs.items())
            if name in document.asked_inputs
        ]

    def __call__(self, arrays: Mapping[str, Any], as_of: Day) -> Inferred:
        columns, rows = self._columns(arrays)
        if rows <= _CHUNK_ROWS:
            return self._infer(columns, 0, rows, as_of)
        whole = Inferred(np.empty(rows), np.empty(rows))
        for start in range(0, rows, _CHUNK_ROWS):
            chunk = slice(start, min(start + _CHUNK_ROWS, rows))
            parts = {
                at: column[chunk] if np.ndim(column) else column for at, column in columns.items()
            }
            inferred = self._infer(parts, start, chunk.stop - start, as_of)
            whole.fuzzy_output[chunk], whole.match_index[chunk] = inferred
        return whole

    def _infer(self, columns: dict[int, Any], start: int, rows: int, as_of: Day) -> Inferred:
        values = np.empty((self._width, rows))
        for position, column in columns.items():
            values[position] = column
        if errors := self._admission.admit(values, None, as_of).errors:
            row = min(errors)
            raise ApplicationError(
                error._replace(message=f"at index {start + row}: {error.message}")
                for error in errors[row]
            )
        return self._rules.infer(values)

    def _columns(self, arrays: Mapping[str, Any]) -> tuple[dict[int, Any], int]:
        """As in a table, each input that is read needs its column; others are ignored."""
        columns: dict[int, Any] = {}
        errors, rows = [], None
        for position, name, spec, is_text in self._asked:
            try:
                if name not in arrays and name in self._idle:
                    columns[position] = math.nan
                    continue
                if name not in arrays:
                    raise UnreadableError("needs an array")
                column, length = arrays[name], 1
                if is_text or type(column) is not float:
                    column = _column(spec, _array(column, is_text))
                    length = len(column)
                rows = length if rows is None else rows
                if length != rows:
                    raise UnreadableError(f"has {length} values, and the first array has {rows}")
                columns[position] = column
            except UnreadableError as error:
                errors.append(ErrorDetail(name, f"`{name}` {error}"))
        if errors:
            raise ApplicationError(errors)
        return columns, rows or 0


def _array(given: Any, is_text: bool) -> Any:
    """Left to itself, NumPy would drop a mask, and make a number of `True` in a list."""
    if isinstance(given, np.ma.MaskedArray):
        return np.where(np.ma.getmaskarray(given), np.array(None), given.data)
    if is_text and isinstance(given, np.ndarray) and given.dtype.kind == "M":
        return given.astype("datetime64[D]").astype(object)
    if is_text and hasattr(given, "isna"):  # pandas has marks of its own for missing.
        return given.to_numpy(object, na_value=None)
    is_mixed = isinstance(given, list | tuple) and not {float, int}.issuperset(map(type, given))
    return np.asarray(given, object if is_text or is_mixed else None)


def _column(spec: Input, array: Any) -> Floats:
    if array.ndim > 1:
        raise UnreadableError("must be an array of one dimension")
    column: Floats = array if array.ndim else array[None]
    if spec.codes and column.dtype.kind == "f" and column.itemsize < 8:
        stored, column = column, column.astype(np.float64)
        restore_codes(spec, stored, column)
    if column.dtype.kind in "fiu":
        return column
    if column.dtype.kind in "mM":
        raise UnreadableError("must be a number")
    cells = column.tolist()
    codes = {text: spec.read(text) for text in {c for c in cells if isinstance(c, str)}}
    return np.array([codes[c] if isinstance(c, str) else spec.read(c) for c in cells])

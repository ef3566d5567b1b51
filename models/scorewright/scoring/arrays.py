"""Running the rules alone over columns of arrays, in chunks that stay in the processor's cache."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from scorewright.compiled import Floats
from scorewright.document import Document
from scorewright.document.inputs import CategoryInput, Input
from scorewright.errors import ApplicationError, Fault
from scorewright.fuzzy.rule_base import Inferred, RuleBase
from scorewright.scoring.application import UnreadableError, read_value
from scorewright.scoring.batch import Admission

_CHUNK_ROWS = 8_192


def infer(
    document: Document, admission: Admission, rules: RuleBase, arrays: Mapping[str, Any]
) -> Inferred:
    columns = _columns(document, arrays)
    rows = len(next(iter(columns.values()), ()))
    inferred = Inferred(np.empty(rows), np.empty(rows))
    for start in range(0, rows, _CHUNK_ROWS):
        chunk = slice(start, min(start + _CHUNK_ROWS, rows))
        values = np.empty((len(document.inputs), chunk.stop - start))
        for position, column in columns.items():
            values[position] = column[chunk]
        if faults := admission.admit(values).faults:
            row = min(faults)
            raise ApplicationError(
                Fault(field, f"at index {start + row}: {message}") for field, message in faults[row]
            )
        inferred.fuzzy_output[chunk], inferred.match_index[chunk] = rules.infer(values)
    return inferred


def _columns(document: Document, arrays: Mapping[str, Any]) -> dict[int, Floats]:
    """As in a table, every input needs its column, and other columns are ignored."""
    columns: dict[int, Floats] = {}
    faults, rows = [], None
    for position, (name, spec) in enumerate(document.inputs.items()):
        if spec.formula is not None:
            continue
        try:
            if name not in arrays:
                raise UnreadableError("needs an array")
            columns[position] = column = _column(spec, arrays[name])
            rows = len(column) if rows is None else rows
            if len(column) != rows:
                raise UnreadableError(f"has {len(column)} values, and the first array has {rows}")
        except UnreadableError as error:
            faults.append(Fault(name, f"`{name}` {error}"))
    if faults:
        raise ApplicationError(faults)
    return columns


def _column(spec: Input, given: Any) -> Floats:
    is_category = isinstance(spec, CategoryInput)
    array = np.asarray(given, object if is_category else None)
    if array.ndim > 1:
        raise UnreadableError("must be an array of one dimension")
    array = array if array.ndim else array[None]
    if array.dtype.kind in "fiu":
        return array
    # In an array, NaN marks a missing value.
    cells = [None if isinstance(cell, float) and cell != cell else cell for cell in array.tolist()]
    codes = {text: read_value(spec, text) for text in {c for c in cells if isinstance(c, str)}}
    return np.array([codes[c] if isinstance(c, str) else read_value(spec, c) for c in cells])

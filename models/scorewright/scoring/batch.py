"""Applications as one matrix, and the checks that every way into it shares."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scorewright.compiled import Floats, Records, kernel
from scorewright.document import Document
from scorewright.document.dates import TODAY_SCALE
from scorewright.document.inputs import Input
from scorewright.document.tokens import spell_number
from scorewright.errors import ErrorDetail
from scorewright.fuzzy.compiler import Compiler
from scorewright.fuzzy.kernel import Program
from scorewright.fuzzy.registers import Register
from scorewright.scoring.today import AsOf, ordinals_of

_LIMITS = np.dtype([("low", np.float64), ("high", np.float64), ("required", np.int64)])


class Batch(NamedTuple):
    """`values` is [inputs, rows], in the document's order and with formula inputs.

    NaN is missing, a special code stands as itself, and a category is its index or
    UNKNOWN_CATEGORY. For dates, see `document/dates.py`. A row with `errors` gets no score.
    """

    values: Floats
    errors: dict[int, list[ErrorDetail]]

    def split(self, rows: int) -> Iterator["Batch"]:
        """Batches of so many rows, and at least one."""
        errors: dict[int, dict[int, list[ErrorDetail]]] = {}
        for row, found in self.errors.items():
            errors.setdefault(row // rows, {})[row % rows] = found
        for index, start in enumerate(range(0, max(1, self.values.shape[1]), rows)):
            values = np.ascontiguousarray(self.values[:, start : start + rows])
            yield Batch(values, errors.get(index, {}))


class Admission:
    """Derives the formula inputs, then checks what is required and what is in bounds."""

    def __init__(self, document: Document) -> None:
        self._inputs = list(document.inputs.items())
        self._limits = np.array(
            [(*spec.limits, spec.is_required) for spec in document.inputs.values()], _LIMITS
        )
        self._formulas = _compile_formulas(document)
        positions = {name: position for position, name in enumerate(document.inputs)}
        self._derived = np.array([positions[name] for name in document.formulas], np.int64)
        self._dates = [positions[name] for name in document.dates]

    def derive(self, values: Floats, as_of: AsOf = None) -> None:
        """Fill in the formula inputs. A row that has been here before keeps its `today`."""
        if self._dates or as_of is not None:
            today, dates = ordinals_of(as_of, values.shape[1]), values[self._dates]
            values[self._dates] = dates + (dates == np.trunc(dates)) * (today / TODAY_SCALE)
        if len(self._derived):
            _store(self._formulas.strengths(values), self._derived, values)

    def admit(
        self,
        values: Floats,
        earlier: Mapping[int, Sequence[ErrorDetail]] | None = None,
        as_of: AsOf = None,
    ) -> Batch:
        values = np.ascontiguousarray(values, np.float64)
        if values.ndim != 2 or len(values) != len(self._inputs):
            raise ValueError("values must have one row for each of the model's inputs")
        errors = {row: list(found) for row, found in earlier.items()} if earlier else {}
        self.derive(values, as_of)
        position = -1
        while (position := _next_suspect(self._limits, values, position)) >= 0:
            name, spec = self._inputs[position]
            for rows, code, cause in _offences(spec, values[position]):
                error = ErrorDetail(name, f"`{name}` {cause}", code)
                for row in np.flatnonzero(rows).tolist():
                    found = errors.setdefault(row, [])
                    if not any(other.field in (name, "") for other in found):
                        found.append(error)
        return Batch(values, errors)


def restore_codes(spec: Input, stored: NDArray[np.floating], values: Floats) -> None:
    """A 32-bit float holds the special code 99999999 as 100000000, which would be a quantity."""
    for code in spec.codes:
        if abs(code) <= float(np.finfo(stored.dtype).max):
            values[stored == stored.dtype.type(code)] = code


def _offences(spec: Input, column: Floats) -> Iterator[tuple[NDArray[np.bool_], str, str]]:
    low, high = spec.limits
    is_quantity = ~np.isin(column, spec.codes)
    if spec.is_required:
        yield np.isnan(column), "missing", "is required"
    yield np.isinf(column), "wrong_type", "must be a finite number"
    below, above = is_quantity & (column < low), is_quantity & (column > high)
    yield below, "out_of_range", f"is below its minimum of {spell_number(low)}"
    yield above, "out_of_range", f"is above its maximum of {spell_number(high)}"


def _compile_formulas(document: Document) -> Program:
    compiler = Compiler(document.inputs)
    results: dict[str, Register] = {}
    for name, formula in document.formulas.items():
        results[name] = compiler.formula(formula, results)
        compiler.assembler.rule([results[name]])
    return compiler.assembler.program()


@kernel
def _store(results: Floats, positions: NDArray[np.int64], values: Floats) -> None:
    """A result too large for a float is as missing as one divided by zero."""
    for index in range(len(positions)):
        for row in range(values.shape[1]):
            result = results[index, row]
            values[positions[index], row] = result if abs(result) < math.inf else math.nan


@kernel
def _next_suspect(limits: Records, values: Floats, after: int) -> int:
    """The next input with values that need a closer look, or −1. Nearly always there is none."""
    for position in range(after + 1, len(values)):
        limit, column = limits[position], values[position]
        low, high, required, count = limit.low, limit.high, limit.required != 0, 0
        for row in range(len(column)):
            x = column[row]
            count += (x < low) | (x > high) | (required & (x != x))
        if count:
            return position
    return -1

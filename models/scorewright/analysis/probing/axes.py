"""Each input as a short list of values that stand for all of its values.

Between two neighbouring corners, a straight-sided term is 0 throughout or nowhere, and likewise 1.
So the corners and a point between each two settle exactly where a condition holds.
"""

import math
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scorewright.analysis.probing.ranges import landmarks_of, rounded, statistics_of
from scorewright.compiled import Floats
from scorewright.document import Document
from scorewright.document.dates import current_day
from scorewright.document.formula import Elapsed, Formula
from scorewright.document.inputs import UNKNOWN_CATEGORY, CategoryInput, DateInput, NumberInput
from scorewright.document.syntax import Is
from scorewright.fuzzy.compiler import compile_conditions

_LARGEST = 1e150  # Sums and products of landmarks stay finite.
_DAYS_AGO = np.array([40_000, 15_000, 7_500, 3_000, 1_000, 300, 30, 0, -1_000])


class Axis(NamedTuple):
    """A set of `cells` is an integer, with bit k for `cells[k]`.

    The first `present` cells are the rising quantities or the categories; the rest are ways of
    being missing. The cells at `landmarks` are the probes. `step` is 1% of the range, or 0.
    """

    name: str
    cells: Floats
    present: int
    landmarks: Floats
    step: float = 0.0
    low: float = -math.inf
    high: float = math.inf

    @property
    def everything(self) -> int:
        return (1 << len(self.cells)) - 1

    @property
    def given(self) -> int:
        return (1 << self.present) - 1

    @property
    def quantities(self) -> Floats:
        return self.cells[: self.present]

    @property
    def absences(self) -> Floats:
        return self.cells[self.present :]

    @property
    def probes(self) -> int:
        return cells_where(np.isin(self.cells, self.landmarks))

    def holds(self, cells: int, values: Floats) -> NDArray[np.bool_]:
        """Which values the cells stand for. One between two landmarks stands for all there."""
        chosen = self.cells[self.chosen(cells)]
        is_quantity = ~np.isnan(values) & ~np.isin(values, self.absences)
        between = self.cells[self.chosen(cells & self.given & ~self.probes)]
        near = np.isin(
            np.searchsorted(self.landmarks, values), np.searchsorted(self.landmarks, between)
        )
        near &= is_quantity & ~np.isin(values, self.landmarks)
        return near | np.isin(values, chosen) | (np.isnan(values) & np.isnan(chosen).any())

    def chosen(self, cells: int) -> list[int]:
        return [index for index, bit in enumerate(reversed(f"{cells:b}")) if bit == "1"]


class _Reach(NamedTuple):
    low: float
    high: float
    can_be_missing: bool


def axes_of(document: Document) -> list[Axis]:
    """One for each input, in the document's order."""
    reaches = _reaches(document)
    return [
        _category_axis(name, spec)
        if isinstance(spec, CategoryInput)
        else _date_axis(name, spec)
        if isinstance(spec, DateInput)
        else _number_axis(document, name, spec, reaches[name])
        for name, spec in document.inputs.items()
    ]


def cells_where(flags: NDArray[np.bool_]) -> int:
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")


def term_degrees(name: str, spec: NumberInput, positions: Floats) -> Floats:
    """Each term's degree [terms, positions]."""
    program = compile_conditions({name: spec}, [Is(name, term) for term in spec.terms])
    return program.strengths(np.ascontiguousarray(positions[None]))


def _category_axis(name: str, spec: CategoryInput) -> Axis:
    known = np.arange(len(spec.values), dtype=np.float64)
    absent = math.nan if spec.optional else UNKNOWN_CATEGORY
    return Axis(name, np.append(known, absent), len(known), known)


def _date_axis(name: str, spec: DateInput) -> Axis:
    """No rule reads a date, so any will do: `Applicants.solve` moves it to suit its formulas."""
    days = (current_day().toordinal() - _DAYS_AGO).astype(np.float64)
    cells, (low, high) = np.append(days, [math.nan] * spec.optional), spec.limits
    return Axis(name, cells, len(days), days[[1, -2]], 0.0, low, high - 1)


def _number_axis(document: Document, name: str, spec: NumberInput, reach: _Reach) -> Axis:
    low, high = max(reach.low, -_LARGEST), min(reach.high, _LARGEST)
    probes = np.unique(np.clip(landmarks_of(document, name, spec), low, high))
    probes = np.union1d(probes, _crossings(name, spec, probes))
    margin = (probes[-1] - probes[0]) / 10 or 1.0
    beyond = np.clip(rounded([probes[0] - margin, probes[-1] + margin]), low, high)
    edges = np.union1d(probes, beyond)
    between = np.clip(rounded((edges[:-1] + edges[1:]) / 2, 15), low, high)
    quantities = np.setdiff1d(np.union1d(edges, between), spec.codes)
    absent = [math.nan] * reach.can_be_missing + list(spec.codes)
    seen = statistics_of(document, name)
    ranges = filter(None, (spec.span, seen.bins.edges if seen.bins else None, seen.span))
    widths = (float(np.ptp(np.clip(ends, low, high))) for ends in ranges)
    step = next(filter(None, widths), 0.0) / 100
    probes = np.setdiff1d(probes, spec.codes)
    return Axis(name, np.append(quantities, absent), len(quantities), probes, step, low, high)


def _crossings(name: str, spec: NumberInput, probes: Floats) -> Floats:
    """Where one term takes over from another as the strongest."""
    if len(spec.terms) < 2:
        return np.empty(0)
    degrees = term_degrees(name, spec, probes)
    best = degrees.argmax(axis=0)
    at = np.flatnonzero(best[:-1] != best[1:])
    lead = degrees[best[at], at] - degrees[best[at + 1], at]
    lag = degrees[best[at + 1], at + 1] - degrees[best[at], at + 1]
    crossings = rounded(probes[at] + (probes[at + 1] - probes[at]) * lead / (lead + lag))
    return np.clip(crossings, probes[at], probes[at + 1])


def _reaches(document: Document) -> dict[str, _Reach]:
    """What each number can be. A formula's range may be too wide, and is never too narrow."""
    reaches = {
        name: _Reach(
            -math.inf if spec.min is None else spec.min,
            math.inf if spec.max is None else spec.max,
            spec.optional,
        )
        for name, spec in document.inputs.items()
        if isinstance(spec, NumberInput)
    }
    for name, formula in document.formulas.items():
        own, derived = reaches[name], _formula_reach(document, formula, reaches)
        low, high = max(own.low, derived.low), min(own.high, derived.high)
        reaches[name] = _Reach(min(low, high), high, derived.can_be_missing)
    return reaches


def _formula_reach(document: Document, formula: Formula, reaches: dict[str, _Reach]) -> _Reach:
    stack: list[_Reach] = []
    for item in formula:
        if isinstance(item, str):
            low, high, optional = reaches[item]
            stack.append(_Reach(low, high, optional or bool(document.inputs[item].codes)))
        elif isinstance(item, Elapsed):
            optional = any(document.inputs[name].optional for name in item.dates)
            stack.append(_Reach(-math.inf, math.inf, optional))
        elif isinstance(item, float):
            stack.append(_Reach(item, item, False))
        else:
            right = stack.pop()
            stack.append(_combined(item.symbol, stack.pop(), right))
    return stack.pop()


def _combined(symbol: str, left: _Reach, right: _Reach) -> _Reach:
    by_zero = symbol == "/" and right.low <= 0 <= right.high
    missing = left.can_be_missing or right.can_be_missing or by_zero
    if by_zero:
        return _Reach(0.0 if min(left.low, right.low) >= 0 else -math.inf, math.inf, missing)
    with np.errstate(all="ignore"):
        ends = [_OPERATIONS[symbol](a, b) for a, b in product(left[:2], right[:2])]
    # ∞ − ∞ and the like lie between the other ends; 0 × ∞ is 0.
    known = [0.0 if math.isnan(end) else float(end) for end in ends]
    return _Reach(min(known), max(known), missing)


_OPERATIONS: dict[str, np.ufunc] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "MIN": np.minimum,
    "MAX": np.maximum,
}

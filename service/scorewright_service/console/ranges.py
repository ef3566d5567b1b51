"""The stretch of an input over which it is drawn and slid."""

import math
from typing import NamedTuple

from scorewright.analysis.probing.axes import rounded
from scorewright.document import Document
from scorewright.document.inputs import NumberInput
from scorewright.document.training import InputStatistics

_MARGIN = 0.15  # Beyond the outermost corner or bin edge, to show where terms lie flat.
_STEPS = 100  # At least this many on a slider, unless the input is a whole number.


class Range(NamedTuple):
    low: float
    high: float
    step: float


def statistics_of(document: Document, name: str) -> InputStatistics:
    seen = document.training.inputs.get(name) if document.training else None
    return seen or InputStatistics()


def range_of(document: Document, name: str, spec: NumberInput) -> Range:
    """The terms' corners and the bulk of the training data, without its far tails."""
    seen = statistics_of(document, name)
    edges = seen.bins.edges if seen.bins else ()
    marks = [*(spec.span or ()), *edges]
    if len(set(marks)) < 2:
        marks += seen.span or spec.bounds
    low, high = min(marks, default=0.0), max(marks, default=100.0)
    margin = (high * _MARGIN - low * _MARGIN) or max(abs(low), 1.0)
    floor, ceiling = seen.span or (-math.inf, math.inf)
    floor = min(low, floor) if spec.min is None else spec.min
    ceiling = max(high, ceiling) if spec.max is None else spec.max
    low, high = max(low - margin, floor), min(high + margin, ceiling)
    is_whole = bool(edges) and all(x.is_integer() for x in (*edges, *(seen.span or ())))
    return stepped(low, high if high > low else low + margin, is_whole=is_whole)


def stepped(low: float, high: float, *, is_whole: bool = False) -> Range:
    """With a round step, and both ends on it."""
    step = 10.0 ** math.floor(math.log10(high / _STEPS - low / _STEPS))
    step = max(step, 1.0) if is_whole else step
    first, last = math.ceil(round(low / step, 6)), math.floor(round(high / step, 6))
    return Range(*rounded([first * step, max(last, first + 1) * step, step]).tolist())


def number_ranges(document: Document) -> dict[str, Range]:
    return {
        name: range_of(document, name, spec)
        for name, spec in document.inputs.items()
        if isinstance(spec, NumberInput)
    }

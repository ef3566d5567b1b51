"""A number's landmarks, and the range over which it is plotted and sampled."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from scorewright.compiled import Floats
from scorewright.document import Document
from scorewright.document.inputs import NumberInput
from scorewright.document.shapes import all_corners
from scorewright.document.training import InputStatistics

_ANY_SIZE = (1.0, 10.0, 100.0, 1_000.0)  # For a number of which the model says nothing.
_MARGIN = 0.15  # Beyond the outermost corner or bin edge, to show where terms lie flat.
_STEPS = 100  # At least this many on a slider, unless the input is a whole number.


class Range(NamedTuple):
    low: float
    high: float
    step: float

    def on_steps(self, values: Floats) -> Floats:
        return rounded(np.rint(values / self.step) * self.step)


def statistics_of(document: Document, name: str) -> InputStatistics:
    seen = document.training.inputs.get(name) if document.training else None
    return seen or InputStatistics()


def landmarks_of(document: Document, name: str, spec: NumberInput) -> list[float]:
    """Its terms' corners or else training's bin edges, its extremes, and crisp rules' limits."""
    seen = statistics_of(document, name)
    found = all_corners(spec.terms.values()) or list(seen.bins.edges if seen.bins else ())
    found = [*found, *document.limits[name], *(seen.span or ())]
    if len(set(found)) < 2 and len(spec.bounds) < 2:
        found += _ANY_SIZE
    return found + spec.bounds


def range_of(document: Document, name: str, spec: NumberInput) -> Range:
    """The terms' corners and the bulk of the training data, without its far tails."""
    seen = statistics_of(document, name)
    edges = seen.bins.edges if seen.bins else ()
    ends = [*(spec.span or ()), *edges]
    if len(set(ends)) < 2:
        ends += seen.span or (spec.bounds if ends else landmarks_of(document, name, spec))
    low, high = min(ends), max(ends)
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


def rounded(values: ArrayLike, digits: int = 12) -> Floats:
    """To significant digits; by default, just enough to lose the noise of arithmetic."""
    numbers = np.asarray(values, np.float64)
    with np.errstate(all="ignore"):
        places = digits - 1 - np.floor(np.log10(np.abs(numbers)))
        up, down = 10.0 ** np.maximum(places, 0), 10.0 ** np.maximum(-places, 0)
        result = np.rint(numbers * up / down) * down / up
    return np.where(np.isfinite(result), result, numbers)

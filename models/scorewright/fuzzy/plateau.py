"""The mean, smallest and largest of maximum under `max` aggregation, without sampling.

The set peaks where a term that reaches the peak stands at or above the cut. Within a piece, that
is a stretch from its left end, a stretch from its right end, or both.
"""

import math
from collections.abc import Sequence

import numpy as np

from scorewright.compiled import Floats, Integers, inlined, kernel
from scorewright.document.shapes import Shape
from scorewright.fuzzy.pieces import cut_into_pieces
from scorewright.fuzzy.sampled import TIE, Method

_MEASURES = ("mean_of_maximum", "smallest_of_maximum", "largest_of_maximum")


def has_plateau(shapes: Sequence[Shape], method: Method) -> bool:
    """Whether `Plateau` applies. A sigmoid peaks at no corner, and so has to be sampled."""
    operators_fit = method.aggregation == "max" and method.implication in ("min", "product")
    return operators_fit and not any(shape.kind.startswith("sigmoid") for shape in shapes)


class Plateau:
    def __init__(self, shapes: Sequence[Shape], low: float, high: float, method: Method) -> None:
        edges, left, right = cut_into_pieces(shapes, low, high)
        self._pieces = edges, np.ascontiguousarray(left), np.ascontiguousarray(right)
        self._tops = np.maximum(left, right).max(axis=1)
        self._clips = method.implication == "min"
        self._measure = _MEASURES.index(method.defuzzifier)

    def __call__(self, heights: Floats) -> Floats:
        """The output for each row of heights [terms, rows]; NaN where all are 0."""
        return _outputs(*self._pieces, self._tops, self._clips, self._measure, heights)


@kernel
def _outputs(
    edges: Floats,
    left: Floats,
    right: Floats,
    tops: Floats,
    clips: bool,
    measure: int,
    heights: Floats,
) -> Floats:
    output = np.full(heights.shape[1], math.nan)
    peaks, cuts, terms = np.empty(len(tops)), np.empty(len(tops)), np.empty(len(tops), np.int64)
    for row in range(len(output)):
        peak = 0.0
        for term in range(len(tops)):
            height = heights[term, row]
            peaks[term] = min(height, tops[term]) if clips else height * tops[term]
            peak = max(peak, peaks[term])
        if peak > 0:
            count = 0
            for term in range(len(tops)):
                terms[count], cuts[count] = term, peaks[term] if clips else tops[term]
                count += peaks[term] >= peak * (1 - TIE)
            output[row] = _measures(edges, left, right, terms, cuts, count)[measure]
    return output


@inlined
def _measures(
    edges: Floats, left: Floats, right: Floats, terms: Integers, cuts: Floats, count: int
) -> tuple[float, float, float]:
    """The mean, first and last position at which one of these terms reaches its cut."""
    first, last = math.inf, -math.inf
    length = moment = points = point_sum = 0.0
    for piece in range(len(edges) - 1):
        start, stop = edges[piece], edges[piece + 1]
        until, since = -math.inf, math.inf
        for index in range(count):
            a, b, cut = left[terms[index], piece], right[terms[index], piece], cuts[index]
            if a >= cut:
                until = max(
                    until, stop if b >= cut else start + (stop - start) * (a - cut) / (a - b)
                )
            elif b >= cut:
                since = min(since, stop - (stop - start) * (b - cut) / (b - a))
        if until < start and since > stop:
            continue
        for low, high in ((start, until), (max(since, until), stop)):
            if low <= high:
                length += high - low
                moment += (high - low) * (low + high) / 2
                if low > last:
                    points, point_sum = points + 1, point_sum + low
                first, last = min(first, low), high
    # Lone peaks have no length, and count only where there is nothing else.
    return moment / length if length else point_sum / points, first, last

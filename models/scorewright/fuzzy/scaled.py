"""The exact centroid under product implication.

Within a piece, the scaled terms are straight lines and the output set is their upper envelope.
It is walked from left to right: the line on top gives way to the first steeper one that it meets.
"""

from collections.abc import Sequence

import numpy as np

from scorewright.compiled import Floats, Integers, Records, inlined, kernel
from scorewright.document.shapes import Shape
from scorewright.fuzzy.pieces import cut_into_pieces

_LINE = np.dtype([("term", np.uint64), ("left", np.float64), ("right", np.float64)])


class ScaledCentroid:
    def __init__(self, shapes: Sequence[Shape], low: float, high: float) -> None:
        edges, left, right = cut_into_pieces(shapes, low, high)
        piece, term = np.nonzero((left + right).T)
        self._lines = np.empty(len(term), _LINE)
        self._lines["term"] = term
        self._lines["left"], self._lines["right"] = left[term, piece], right[term, piece]
        self._starts = np.searchsorted(piece, np.arange(len(edges)))
        self._edges, self._low, self._high = (edges - low) / (high - low), low, high

    def __call__(self, heights: Floats) -> Floats:
        """The centroid for each row of heights [terms, rows]; NaN where all are 0."""
        shares = _centroids(self._edges, self._starts, self._lines, heights)
        return self._low + (self._high - self._low) * shares


@kernel
def _centroids(edges: Floats, starts: Integers, lines: Records, heights: Floats) -> Floats:
    output, ends = np.empty(heights.shape[1]), np.empty((len(heights), 2))
    for row in range(len(output)):
        area = moment = 0.0
        for piece in range(len(edges) - 1):
            count = 0
            for index in range(starts[piece], starts[piece + 1]):
                line = lines[index]
                height = heights[line.term, row]
                ends[count, 0], ends[count, 1] = height * line.left, height * line.right
                count += height > 0
            if count:
                width = edges[piece + 1] - edges[piece]
                piece_area, piece_moment = _envelope(ends, count)
                area += width * piece_area
                moment += width * (edges[piece] * piece_area + width * piece_moment)
        output[row] = moment / area
    return output


@inlined
def _envelope(ends: Floats, count: int) -> tuple[float, float]:
    """Area and moment over 0 to 1 of the greatest of these lines, each given by its two ends."""
    top = 0
    for line in range(1, count):
        if ends[line, 0] > ends[top, 0]:
            top = line
    area = moment = start = 0.0
    while top >= 0:
        left, right, stop, top = ends[top, 0], ends[top, 1], 1.0, -1
        for line in range(count):
            lead, gain = max(left - ends[line, 0], 0.0), ends[line, 1] - right
            if gain > 0 and lead / (lead + gain) < stop:
                stop, top = lead / (lead + gain), line
        first, last = left + start * (right - left), left + stop * (right - left)
        area += (stop - start) * (first + last) / 2
        moment += (stop - start) * (start * (2 * first + last) + stop * (first + 2 * last)) / 6
        start = stop
    return area, moment

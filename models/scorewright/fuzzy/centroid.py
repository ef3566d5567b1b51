"""The centroid in closed form.

Where the terms stand in a fixed order l₁ ≥ l₂ ≥ …, and with Hₖ = max(h₁ … hₖ),

    max over k of min(hₖ, lₖ)  =  Σₖ [min(Hₖ, lₖ) − min(Hₖ₋₁, lₖ)]

and the area and moment of a clipped line are polynomials. Each k is a *layer* here. A curve makes
long stretches of pieces in one order, so a layer can hold many segments, sorted from low to high:
those under the clip count in full and those over it as a rectangle, both from running totals.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from scorewright.compiled import Floats, Integers, Records, inlined, kernel
from scorewright.document.shapes import Shape
from scorewright.fuzzy.membership import greater, lesser, rewritten
from scorewright.fuzzy.pieces import Pieces, cut_into_pieces

_BLOCK_ROWS = 256

LAYER = np.dtype(
    [("term", np.uint64), ("is_top", np.int64), ("start", np.int64), ("stop", np.int64)]
)
# A line from degree `low` at position `foot` to `high` at `foot + run`, on a range of 0 to 1.
SEGMENT = np.dtype(
    [
        (field, np.float64)
        for field in (
            *("low", "high", "per_degree", "foot", "run"),
            *("area_under", "moment_under", "width_over", "moment_over"),
        )
    ]
)


class ExactCentroid:
    def __init__(self, shapes: Sequence[Shape], low: float, high: float) -> None:
        pieces = cut_into_pieces(shapes, low, high)
        positions = (pieces.edges - low) / (high - low)
        layers, segments, start = [np.empty(0, LAYER)], [np.empty(0, SEGMENT)], 0
        for first, last, order in _stretches(pieces):
            ends = pieces.left[order, first:last], pieces.right[order, first:last]
            segments.append(_segments(positions[first : last + 1], *ends))
            layers.append(_layers(order, start, last - first))
            start += len(segments[-1])
        self._layers, self._segments = np.concatenate(layers), np.concatenate(segments)
        self._low, self._high = low, high

    def __call__(self, heights: Floats) -> Floats:
        """The centroid for each row of heights [terms, rows]; NaN where all are 0."""
        output = np.empty(heights.shape[1])
        _centroids(self._layers, self._segments, self._low, self._high, heights, output)
        return output


def _stretches(pieces: Pieces) -> Iterator[tuple[int, int, Integers]]:
    """Runs of pieces in which the terms keep their order and direction, and the terms above 0."""
    _, left, right = pieces
    middle = left + right
    order = np.argsort(-middle, axis=0, kind="stable")
    manner = np.concatenate([order, np.sign(right - left), middle > 0])
    goes_on = (manner[:, 1:] == manner[:, :-1]).all(0) & (left[:, 1:] == right[:, :-1]).all(0)
    for first, last in pairwise([0, *(np.flatnonzero(~goes_on) + 1).tolist(), len(goes_on) + 1]):
        yield first, last, order[middle[order[:, first], first] > 0, first]


def _layers(order: Integers, start: int, segments_each: int) -> Records:
    layers = np.empty(len(order), LAYER)
    layers["term"], layers["is_top"] = order, order == order[:1]
    layers["start"] = start + segments_each * np.arange(len(order))
    layers["stop"] = layers["start"] + segments_each
    return layers


def _segments(positions: Floats, left: Floats, right: Floats) -> Records:
    """Those of one stretch, term after term. `left` and `right` are [terms, pieces]."""
    rises = right[:, :1] >= left[:, :1]
    low, high = np.where(rises, left, right[:, ::-1]), np.where(rises, right, left[:, ::-1])
    positions = np.where(rises, positions, positions[::-1])
    foot, run, climb = positions[:, :-1], np.diff(positions), high - low
    width = np.abs(run)
    area = width * (low + high) / 2
    moment = foot * area + width * run * (low + 2 * high) / 6
    columns = (
        *(low, high, 1 / np.where(climb > 1e-300, climb, math.inf), foot, run),
        *(_sum_before(area), _sum_before(moment)),
        *(_sum_after(width), _sum_after(width * (foot + run / 2))),
    )
    return np.stack(columns, axis=-1).view(SEGMENT).ravel()


def _sum_before(values: Floats) -> Floats:
    return np.hstack([np.zeros((len(values), 1)), np.cumsum(values[:, :-1], axis=1)])


def _sum_after(values: Floats) -> Floats:
    return _sum_before(values[:, ::-1])[:, ::-1]


@kernel
def _centroids(
    layers: Records, segments: Records, low: float, high: float, heights: Floats, output: Floats
) -> None:
    block = max(1, min(_BLOCK_ROWS, len(output)))
    sums = np.empty((3, block))
    for start in range(0, len(output), block):
        first, rows = np.uint64(start), np.uint64(min(block, len(output) - start))
        for row in range(rows):
            sums[_AREA, row] = sums[_MOMENT, row] = 0.0
        for index in range(len(layers)):
            _add_layer(layers[index], segments, heights, first, rows, sums)
        for row in range(rows):
            output[first + row] = low + (high - low) * (sums[_MOMENT, row] / sums[_AREA, row])


_AREA, _MOMENT, _CLIP = 0, 1, 2


@inlined
def _add_layer(
    layer: Any, segments: Records, heights: Floats, first: Any, rows: Any, sums: Floats
) -> None:
    term, start, stop = layer.term, layer.start, layer.stop
    if stop - start > 1:
        for row in range(rows):
            before = 0.0 if layer.is_top else sums[_CLIP, row]
            clip = greater(before, heights[term, first + row])
            if clip > before:
                _add(sums, row, _clipped_curve(segments, start, stop, clip), 1.0)
                _add(sums, row, _clipped_curve(segments, start, stop, before), -1.0)
            sums[_CLIP, row] = clip
        return
    line = _line(segments[start])
    if layer.is_top:
        for row in range(rows):
            sums[_CLIP, row] = clip = heights[term, first + row]
            _add(sums, row, _clipped_line(line, clip), 1.0)
    else:
        for row in range(rows):
            before = sums[_CLIP, row]
            sums[_CLIP, row] = clip = rewritten(greater(before, heights[term, first + row]))
            area, moment = _clipped_line(line, clip)
            area_before, moment_before = _clipped_line(line, before)
            _add(sums, row, (area - area_before, moment - moment_before), 1.0)


@inlined
def _add(sums: Floats, row: Any, area_and_moment: tuple[float, float], sign: float) -> None:
    sums[_AREA, row] += sign * area_and_moment[0]
    sums[_MOMENT, row] += sign * area_and_moment[1]


@inlined
def _line(segment: Any) -> tuple[float, float, float, float, float]:
    """Copied out of the record, so that a loop need not load them again for every row."""
    return segment.low, segment.high, segment.per_degree, segment.foot, segment.run


@inlined
def _clipped_line(
    line: tuple[float, float, float, float, float], clip: float
) -> tuple[float, float]:
    """Area and moment of min(clip, line): a rectangle, less a triangle at the foot."""
    low, high, per_degree, foot, run = line
    top = lesser(clip, high)
    depth = greater(top - low, 0.0)
    reach = depth * per_degree
    triangle = 0.5 * depth * reach
    area = abs(run) * (top - triangle)
    return area, foot * area + abs(run) * run * (0.5 * top - triangle * reach * (1 / 3))


@inlined
def _clipped_curve(segments: Records, start: int, stop: int, clip: float) -> tuple[float, float]:
    last = stop - 1
    while start < last:
        middle = (start + last) // 2
        if segments[middle].high < clip:
            start = middle + 1
        else:
            last = middle
    segment = segments[start]
    area, moment = _clipped_line(_line(segment), clip)
    return (
        segment.area_under + area + clip * segment.width_over,
        segment.moment_under + moment + clip * segment.moment_over,
    )

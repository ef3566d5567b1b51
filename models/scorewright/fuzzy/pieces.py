"""Cutting the output range into pieces in which the terms are straight and never cross."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from scorewright.compiled import Floats
from scorewright.document.shapes import Shape
from scorewright.errors import ErrorDetail, ModelError
from scorewright.fuzzy.compiler import degrees

MAX_CELLS = 4_000_000  # Pieces times terms: room for 25 narrow curves, in under 200 MB.

# A curve becomes a polyline: an even grid, halved wherever it strays. That keeps centroids within
# 1e-4 of the range. A tail is cut wherever a faint rule says, so its error is judged by its height.
_CURVE_GRID = 2_049
_CURVE_TOLERANCE = 1e-5
_TAIL_TOLERANCE = 0.04
_FINEST_TAIL_STEP = 2**-15
_CURVE_HALVINGS = 20


class Pieces(NamedTuple):
    """Piece i runs from edges[i] to edges[i + 1]; `left` and `right` are [terms, pieces]."""

    edges: Floats
    left: Floats
    right: Floats


def cut_into_pieces(shapes: Sequence[Shape], low: float, high: float) -> Pieces:
    polylines = [_polyline(shape, low, high) for shape in shapes]
    corners = np.concatenate([[low, high], *(line[0].clip(low, high) for line in polylines)])
    pieces = _pieces(polylines, corners)
    edges = [pieces.edges]
    for first, second in combinations(range(len(shapes)), 2):
        edges.append(_crossings(pieces, first, second))
    return _pieces(polylines, np.concatenate(edges))


def _pieces(polylines: list[Floats], cuts: Floats) -> Pieces:
    edges = np.unique(cuts)
    if len(edges) * len(polylines) > MAX_CELLS:
        message = "output.terms: too many corners and crossings; use fewer terms, or set `samples`"
        raise ModelError([ErrorDetail("output.terms", message)])
    left, right = np.stack([_ends(line, edges) for line in polylines], axis=1)
    return Pieces(edges, left, right)


def _ends(polyline: Floats, edges: Floats) -> Floats:
    """A term's degrees at both ends of each piece, seen from inside it, as vertical edges need."""
    xs, ys = polyline
    at = np.searchsorted(xs, edges[:-1], side="right") - 1
    share = (np.stack([edges[:-1], edges[1:]]) - xs[at]) / (xs[at + 1] - xs[at])
    sloping: Floats = (1 - share) * ys[at] + share * ys[at + 1]
    return np.where(ys[at] == ys[at + 1], ys[at], sloping)


def _crossings(pieces: Pieces, first: int, second: int) -> Floats:
    edges, left, right = pieces
    before, after = left[first] - left[second], right[first] - right[second]
    at = np.flatnonzero(np.sign(before) * np.sign(after) < 0)
    share = before[at] / (before[at] - after[at])
    crossings: Floats = edges[at] + share * (edges[at + 1] - edges[at])
    return crossings.clip(edges[0], edges[-1])


def _polyline(shape: Shape, low: float, high: float) -> Floats:
    """Rows of x and μ that reach both ends of the range."""
    if (points := shape.polyline_over(low, high)) is None:
        return _trace(shape, low, high)
    return np.array(points).T


def _trace(shape: Shape, low: float, high: float) -> Floats:
    xs = np.union1d(np.linspace(low, high, _CURVE_GRID), np.clip(shape.corners, low, high))
    finest = _FINEST_TAIL_STEP * (high - low)
    for _ in range(_CURVE_HALVINGS):
        ys, middles = degrees(shape, xs), (xs[:-1] + xs[1:]) / 2
        true = degrees(shape, middles)
        error, is_wide = np.abs(true - (ys[:-1] + ys[1:]) / 2), np.diff(xs) > finest
        bent = (error > _CURVE_TOLERANCE) | ((error > _TAIL_TOLERANCE * true) & is_wide)
        if not bent.any():
            break
        xs = np.union1d(xs, middles[bent])
    return np.stack([xs, degrees(shape, xs)])

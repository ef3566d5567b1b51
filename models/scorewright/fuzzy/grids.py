"""Where the output set is sampled."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from scorewright.compiled import Floats
from scorewright.document.inference import Implication
from scorewright.document.shapes import Shape, all_corners
from scorewright.errors import ErrorDetail, ModelError
from scorewright.fuzzy.pieces import cut_into_pieces

MAX_DEGREES = 10_000_000  # Samples times terms: 80 MB, what the most `samples` can need.

# These keep the output within 1e-4 of the range, except where rounding decides it: at the top of
# a saturated sigmoid, and in a term that `bounded` implication has all but erased.
_CELLS_PER_SLOPE = 192
_CELLS_PER_LOWERED_SLOPE = 2_048  # `bounded` implication can leave a mere tip of a term.
_PEAK_SAMPLES = 20_001


class Grid(NamedTuple):
    """Each sample counts by its weight, and stands for a cell of some width around it."""

    positions: Floats
    weights: Floats
    widths: Floats


def point_grid(positions: Floats) -> Grid:
    """Samples that count alike: the classic approximation, and exact for singletons."""
    return Grid(positions, np.ones(len(positions)), np.zeros(len(positions)))


def peak_grid(shapes: Sequence[Shape], low: float, high: float) -> Grid:
    """Even samples, and the corners, since a peak between two samples would lose its height."""
    corners = np.clip(all_corners(shapes), low, high)
    return point_grid(np.union1d(np.linspace(low, high, _PEAK_SAMPLES), corners))


def area_grid(shapes: Sequence[Shape], low: float, high: float, implication: Implication) -> Grid:
    """Cells that end at every corner, and are finest at a term's feet, where faint rules cut it."""
    edges, left, right = cut_into_pieces(shapes, low, high)
    tops = np.maximum(left, right).max(axis=1, keepdims=True).clip(min=1e-300)
    climbs = np.abs(np.sqrt(right / tops) - np.sqrt(left / tops)).max(axis=0)
    spans = np.diff(edges)
    needs = np.where(climbs > 0, np.maximum(climbs, spans / (high - low)), 0)
    cells = _CELLS_PER_LOWERED_SLOPE if implication == "bounded" else _CELLS_PER_SLOPE
    counts = np.ceil(cells * needs - 1e-6).clip(min=1).astype(np.int64)
    if counts.sum() * len(shapes) > MAX_DEGREES:
        message = "output.terms: too many slopes for these settings; use fewer, or set `samples`"
        raise ModelError([ErrorDetail("output.terms", message)])
    piece = np.repeat(np.arange(len(counts)), counts)
    share = (np.arange(len(piece)) - (np.cumsum(counts) - counts)[piece]) / counts[piece]
    cuts = np.append(edges[piece] + spans[piece] * share**2 * (3 - 2 * share), high)
    widths = np.diff(cuts)
    return Grid(cuts[:-1] + widths / 2, widths / (high - low), widths)

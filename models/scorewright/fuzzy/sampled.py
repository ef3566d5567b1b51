"""The output set at a grid of samples, and each defuzzifier over it.

A row's set is built from its *levels*, each of which cuts or scales one term. Samples are the
innermost loop, so a level of 0 costs nothing and a term costs only as much as it is wide.
"""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple, get_args

import numpy as np

from scorewright.compiled import Floats, Records, inlined, kernel
from scorewright.document.inference import Aggregation, Defuzzifier, Implication
from scorewright.document.shapes import Shape
from scorewright.fuzzy.compiler import degrees
from scorewright.fuzzy.grids import Grid
from scorewright.fuzzy.membership import greater, lesser, rewritten

_CLIP, _SCALE, _LOWER, _EINSTEIN_PRODUCT = range(len(get_args(Implication)))
_MAX, _SUM, _PROBOR, _BOUNDED_SUM, _EINSTEIN_SUM = range(len(get_args(Aggregation)))
_CENTROID, _BISECTOR, _MEAN, _SMALLEST, _LARGEST = range(len(get_args(Defuzzifier)))

TIE = 1e-12  # Heights closer than this, relatively, differ only by rounding.
_HALF_TIE = 1e-9  # The same for two halves of an area, which are long sums.
LANES = 32  # Partial sums side by side: they vectorise, and keep a fixed order.
_TILE = 1_024  # Samples that take every conclusion in turn, and so stay in the nearest cache.

# The term that a level acts on, and the samples outside which that term is 0.
_SOURCE = np.dtype([("term", np.uint64), ("start", np.uint64), ("stop", np.uint64)])


class Method(NamedTuple):
    implication: Implication
    aggregation: Aggregation
    defuzzifier: Defuzzifier


class SampledSet:
    """`terms` gives, for each level, its term's index among `shapes`.

    `work` counts the samples that a row touches if all its levels are above 0.
    """

    def __init__(
        self, shapes: Sequence[Shape], terms: Sequence[int], grid: Grid, method: Method
    ) -> None:
        self._grid = grid
        self._degrees = np.stack([degrees(shape, grid.positions) for shape in shapes])
        supports = [np.flatnonzero(row) for row in self._degrees]
        spans = [(at[0], at[-1] + 1) if len(at) else (0, 0) for at in supports]
        self._sources = np.array([(term, *spans[term]) for term in terms], _SOURCE)
        self.work = sum(int(spans[term][1] - spans[term][0]) for term in terms)
        self._operators = (
            get_args(Implication).index(method.implication),
            get_args(Aggregation).index(method.aggregation),
        )
        self._defuzzifier = get_args(Defuzzifier).index(method.defuzzifier)

    def __call__(self, levels: Floats) -> Floats:
        """The output for each row of levels [levels, rows]; NaN where μ is 0 at every sample."""
        output = np.empty(levels.shape[1])
        sets = self._sources, self._degrees, *self._operators
        _outputs(*sets, self._defuzzifier, *self._grid, levels, output)
        return output

    def sets(self, levels: Floats) -> Floats:
        """μ [rows, samples]."""
        sets = np.zeros((levels.shape[1], len(self._grid.positions)))
        _sets(self._sources, self._degrees, *self._operators, levels, sets)
        return sets


@kernel
def _sets(
    sources: Records,
    table: Floats,
    implication: int,
    aggregation: int,
    levels: Floats,
    sets: Floats,
) -> None:
    implied = np.empty(sets.shape[1])
    for row in range(len(sets)):
        _build(sources, table, implication, aggregation, levels, row, implied, sets[row])


@kernel
def _outputs(
    sources: Records,
    table: Floats,
    implication: int,
    aggregation: int,
    defuzzifier: int,
    positions: Floats,
    weights: Floats,
    widths: Floats,
    levels: Floats,
    output: Floats,
) -> None:
    implied, mu, lanes = np.empty(len(positions)), np.zeros(len(positions)), np.empty((2, LANES))
    for row in range(len(output)):
        start, stop = _build(sources, table, implication, aggregation, levels, row, implied, mu)
        output[row] = defuzzified(
            defuzzifier, positions, weights, widths, mu, start, stop, lanes, implied
        )
        for at in range(start, stop):
            mu[at] = 0.0


@inlined
def defuzzified(
    defuzzifier: int,
    positions: Floats,
    weights: Floats,
    widths: Floats,
    mu: Floats,
    start: Any,
    stop: Any,
    lanes: Floats,
    spare: Floats,
) -> float:
    """The output of a μ that is 0 outside one stretch."""
    if defuzzifier == _CENTROID:
        return _centroid(positions, weights, mu, start, stop, lanes)
    if defuzzifier == _BISECTOR:
        return _bisector(positions, weights, widths, mu, start, stop, spare)
    return _of_maximum(defuzzifier, positions, mu, start, stop)


@inlined
def _build(
    sources: Records,
    table: Floats,
    implication: int,
    aggregation: int,
    levels: Floats,
    row: int,
    implied: Floats,
    mu: Floats,
) -> tuple[Any, Any]:
    """Add one row's conclusions to an empty μ, and give the stretch that they touched."""
    first, last = np.uint64(len(mu)), np.uint64(0)
    for tile in range(0, len(mu), _TILE):
        for index in range(len(sources)):
            level, source = levels[index, row], sources[index]
            start = max(source.start, np.uint64(tile))
            stop = min(source.stop, np.uint64(tile + _TILE))
            if level > 0 and start < stop:
                own, ceiling = table[source.term], level
                if implication != _CLIP:
                    _imply(implication, level, own, start, stop, implied)
                    own, ceiling = implied, math.inf
                _aggregate(aggregation, own, ceiling, start, stop, mu)
                first, last = min(first, start), max(last, stop)
    return min(first, last), last


@inlined
def _imply(
    implication: int, level: float, term: Floats, start: Any, stop: Any, out: Floats
) -> None:
    if implication == _SCALE:
        for at in range(start, stop):
            out[at] = term[at] * level
    elif implication == _LOWER:
        for at in range(start, stop):
            out[at] = greater(term[at] - (1 - level), 0.0)
    else:
        for at in range(start, stop):
            out[at] = term[at] * level / (1 + (1 - term[at]) * (1 - level))


@inlined
def _aggregate(
    aggregation: int, own: Floats, ceiling: float, start: Any, stop: Any, mu: Floats
) -> None:
    """Join a set to μ. Clipping it on the way spares the usual implication a pass."""
    if aggregation == _MAX:
        for at in range(start, stop):
            mu[at] = rewritten(greater(lesser(own[at], ceiling), mu[at]))
    elif aggregation == _SUM:
        for at in range(start, stop):
            mu[at] += lesser(own[at], ceiling)
    elif aggregation == _PROBOR:
        for at in range(start, stop):
            mu[at] += lesser(own[at], ceiling) * (1 - mu[at])
    elif aggregation == _BOUNDED_SUM:
        for at in range(start, stop):
            mu[at] = lesser(mu[at] + lesser(own[at], ceiling), 1.0)
    else:
        for at in range(start, stop):
            implied = lesser(own[at], ceiling)
            mu[at] = (mu[at] + implied) / (1 + mu[at] * implied)


@inlined
def _centroid(
    positions: Floats, weights: Floats, mu: Floats, start: Any, stop: Any, lanes: Floats
) -> float:
    for lane in range(LANES):
        lanes[0, lane] = lanes[1, lane] = 0.0
    for block in range(start, stop, LANES):
        first = np.uint64(block)
        for offset in range(min(np.uint64(LANES), stop - first)):
            mass = weights[first + offset] * mu[first + offset]
            lanes[0, offset] += mass
            lanes[1, offset] += mass * positions[first + offset]
    area = moment = 0.0
    for lane in range(LANES):
        area += lanes[0, lane]
        moment += lanes[1, lane]
    return moment / area


@inlined
def _bisector(
    positions: Floats,
    weights: Floats,
    widths: Floats,
    mu: Floats,
    start: Any,
    stop: Any,
    running: Floats,
) -> float:
    """Where an empty gap parts two equal areas, this is the middle of the gap."""
    area = 0.0
    for at in range(start, stop):
        area += weights[at] * mu[at]
        running[at] = area
    if not area > 0:
        return math.nan
    total = 0.0
    for share in (0.5 - _HALF_TIE, 0.5 + _HALF_TIE):
        cell = start + np.uint64(np.searchsorted(running[start:stop], share * area))
        beyond = (running[cell] - share * area) / (weights[cell] * mu[cell])
        total += positions[cell] + widths[cell] * (0.5 - beyond)
    return total / 2


@inlined
def _of_maximum(defuzzifier: int, positions: Floats, mu: Floats, start: Any, stop: Any) -> float:
    peak = 0.0
    for at in range(start, stop):
        peak = greater(mu[at], peak)
    if peak == 0:
        return math.nan
    smallest, largest, total, count = math.inf, -math.inf, 0.0, 0
    for at in range(start, stop):
        if mu[at] >= peak * (1 - TIE):
            smallest, largest = lesser(positions[at], smallest), positions[at]
            total, count = total + positions[at], count + 1
    if defuzzifier == _MEAN:
        return total / count
    return smallest if defuzzifier == _SMALLEST else largest

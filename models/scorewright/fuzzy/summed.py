"""The sum of hundreds of conclusions, at a cost that hardly grows with their number.

Where a term has the degree μ, its rules add Σ min(μ, level): the levels under μ, and μ once for
each of the others. Under `product` implication they add μ · Σ level.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from scorewright.compiled import Floats, Integers, inlined, kernel
from scorewright.document.shapes import Shape
from scorewright.fuzzy.grids import Grid
from scorewright.fuzzy.membership import lesser
from scorewright.fuzzy.sampled import LANES, Method, SampledSet, defuzzified

_FEWEST_RULES_A_TERM = 16  # With fewer, sorting them costs more than it saves.
_STRETCH = 64  # Samples that are taken together.


def is_long_sum(shapes: Sequence[Shape], terms: Sequence[int], method: Method) -> bool:
    operators_fit = method.aggregation == "sum" and method.implication in ("min", "product")
    return operators_fit and len(terms) >= _FEWEST_RULES_A_TERM * len(shapes)


class LongSum(SampledSet):
    def __init__(
        self, shapes: Sequence[Shape], terms: Sequence[int], grid: Grid, method: Method
    ) -> None:
        super().__init__(shapes, range(len(shapes)), grid, method)
        self._clips = method.implication == "min"
        self._by_term = np.argsort(terms, kind="stable")
        self._firsts = np.cumsum([0, *np.bincount(terms, minlength=len(shapes))])
        starts = np.arange(0, len(grid.positions), _STRETCH)
        self._lows = np.minimum.reduceat(self._degrees, starts, axis=1)
        self._highs = np.maximum.reduceat(self._degrees, starts, axis=1)
        self.work = 3 * self.work + 2 * _STRETCH * len(terms)

    def __call__(self, levels: Floats) -> Floats:
        rows = np.ascontiguousarray(levels.T).take(self._by_term, axis=1)
        own = [rows[:, first:stop] for first, stop in pairwise(self._firsts)]
        if not self._clips:
            return super().__call__(np.array([each.sum(axis=1) for each in own]))
        for each in own:
            each.sort()
        output, terms = np.empty(len(rows)), (self._degrees, self._lows, self._highs, self._firsts)
        _outputs(*terms, self._defuzzifier, *self._grid, rows, output)
        return output


@kernel
def _outputs(
    table: Floats,
    lows: Floats,
    highs: Floats,
    firsts: Integers,
    defuzzifier: int,
    positions: Floats,
    weights: Floats,
    widths: Floats,
    levels: Floats,
    output: Floats,
) -> None:
    """`levels` is [rows, levels]: each term's in rising order, from its place in `firsts`."""
    size, lanes, sums = len(positions), np.empty((2, LANES)), np.empty(levels.shape[1] + 1)
    mu, spare, whole = np.empty(size), np.empty(size), (np.uint64(0), np.uint64(size))
    for row in range(len(output)):
        for at in range(size):
            mu[at] = 0.0
        for term in range(len(table)):
            own = levels[row, firsts[term] : firsts[term + 1]]
            _add_clipped(table[term], lows[term], highs[term], own, sums, mu)
        output[row] = defuzzified(defuzzifier, positions, weights, widths, mu, *whole, lanes, spare)


@inlined
def _add_clipped(
    degrees: Floats, lows: Floats, highs: Floats, levels: Floats, sums: Floats, mu: Floats
) -> None:
    """`lows` and `highs` bound the degrees of each stretch of samples."""
    count, under, sums[0] = len(levels), 0, 0.0
    for index in range(count):
        sums[index + 1] = sums[index] + levels[index]
    for stretch in range(len(lows)):
        if highs[stretch] == 0:
            continue
        start = np.uint64(stretch * _STRETCH)
        stop = np.uint64(min(len(mu), (stretch + 1) * _STRETCH))
        while under > 0 and levels[under - 1] > lows[stretch]:
            under -= 1
        while under < count and levels[under] <= lows[stretch]:
            under += 1
        above = under
        while above < count and levels[above] < highs[stretch]:
            level = levels[above]
            for at in range(start, stop):
                mu[at] += lesser(degrees[at], level)
            above += 1
        below = sums[under]
        for at in range(start, stop):
            mu[at] += below + (count - above) * degrees[at]

"""The centroid of singletons, which is their weighted mean, for many rule blocks in one pass."""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from scorewright.compiled import Floats, Records, kernel
from scorewright.document.shapes import Shape
from scorewright.fuzzy.membership import greater

_TERM = np.dtype([("block", np.int64), ("position", np.float64), ("level", np.int64)])


class SingletonCentroids:
    """Each block is given by its row of the outputs, its first level, and its terms."""

    def __init__(self, blocks: Iterable[tuple[int, int, Sequence[Shape]]]) -> None:
        terms = [
            (block, shape.corners[0], level)
            for block, first, shapes in blocks
            for level, shape in enumerate(shapes, first)
        ]
        self._terms = np.array(sorted(terms), _TERM)

    def __call__(self, levels: Floats, outputs: Floats) -> None:
        """Fill these blocks' rows of outputs [blocks, rows]; NaN where no rule fires."""
        if len(self._terms):
            _centroids(self._terms, levels, outputs)


@kernel
def _centroids(terms: Records, levels: Floats, outputs: Floats) -> None:
    rows = levels.shape[1]
    height, area, moment = np.zeros(rows), np.zeros(rows), np.zeros(rows)
    for index in range(len(terms)):
        block, position, level = terms[index].block, terms[index].position, terms[index].level
        ends_block = index + 1 == len(terms) or terms[index + 1].block != block
        for row in range(rows):
            height[row] = greater(levels[level, row], height[row])
        # Two terms at one position are one point of the output set, as high as the higher.
        if ends_block or terms[index + 1].position != position:
            for row in range(rows):
                area[row] += height[row]
                moment[row] += height[row] * position
                height[row] = 0.0
        if ends_block:
            for row in range(rows):
                outputs[block, row] = moment[row] / area[row] if area[row] > 0 else math.nan
                area[row] = moment[row] = 0.0

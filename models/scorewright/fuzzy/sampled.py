"""The classic centroid, Σx·μ(x) / Σμ(x): for `samples: N`, and exact for singletons."""

from collections.abc import Sequence

import numpy as np

from scorewright.compiled import Floats, kernel
from scorewright.document.shapes import Shape
from scorewright.fuzzy.compiler import degrees
from scorewright.fuzzy.kernel import greater, lesser


class SampledCentroid:
    def __init__(self, shapes: Sequence[Shape], positions: Floats) -> None:
        self._positions = positions
        self._degrees = np.column_stack([degrees(shape, positions) for shape in shapes])

    def __call__(self, heights: Floats) -> Floats:
        """The centroid for each row of heights [terms, rows]; NaN where μ is 0 at every sample."""
        output = np.empty(heights.shape[1])
        _centroids(self._positions, self._degrees, heights, output)
        return output


@kernel
def _centroids(positions: Floats, term_degrees: Floats, heights: Floats, output: Floats) -> None:
    for row in range(len(output)):
        area = moment = 0.0
        for sample in range(len(positions)):
            degree = 0.0
            for term in range(len(heights)):
                degree = greater(degree, lesser(heights[term, row], term_degrees[sample, term]))
            area += degree
            moment += positions[sample] * degree
        output[row] = moment / area

"""Choosing how a rule block's conclusions become one number."""

from collections.abc import Callable
from functools import lru_cache
from typing import TypeAlias

import numpy as np

from scorewright.compiled import Floats
from scorewright.document.shapes import Shape
from scorewright.fuzzy.centroid import ExactCentroid
from scorewright.fuzzy.grids import area_grid, peak_grid, point_grid
from scorewright.fuzzy.plateau import Plateau, has_plateau
from scorewright.fuzzy.sampled import Method, SampledSet
from scorewright.fuzzy.scaled import ScaledCentroid
from scorewright.fuzzy.summed import LongSum, is_long_sum

# From levels [levels, rows] to each row's output, which is NaN where all its levels are 0.
Defuzzifier: TypeAlias = Callable[[Floats], Floats]


@lru_cache(maxsize=32)  # Tuning and editing compile many rule bases over the same outputs.
def defuzzifier(
    shapes: tuple[Shape, ...],
    terms: tuple[int, ...],
    ends: tuple[float, float],
    method: Method,
    samples: int | None,
) -> Defuzzifier:
    """A closed form where there is one, and otherwise samples. `terms` has each level's shape."""
    of_maximum = method.defuzzifier.endswith("of_maximum")
    if shapes[0].spike is not None:
        grid = point_grid(np.unique([shape.corners[0] for shape in shapes]))
    elif samples:
        grid = point_grid(np.linspace(*ends, samples))
    elif method == ("min", "max", "centroid"):
        return ExactCentroid(shapes, *ends)
    elif method == ("product", "max", "centroid") and all(shape.polyline for shape in shapes):
        return ScaledCentroid(shapes, *ends)
    elif of_maximum and has_plateau(shapes, method):
        return Plateau(shapes, *ends, method)
    elif of_maximum:
        grid = peak_grid(shapes, *ends)
    else:
        grid = area_grid(shapes, *ends, method.implication)
    kind = LongSum if is_long_sum(shapes, terms, method) else SampledSet
    return kind(shapes, terms, grid, method)

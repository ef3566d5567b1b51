"""Terms with round corners and plain names, drawn from a column's distribution."""

import math
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from scorewright.compiled import Floats
from scorewright.document.inputs import Input, is_known

Flags: TypeAlias = NDArray[np.bool_]

# Corners are offered at these quantiles; risk often sits in a thin tail.
_QUANTILES = (0.005, 0.02, 0.05, 0.1, 0.2, 0.35, 0.5, 0.65, 0.8, 0.9, 0.95, 0.98, 0.995)

# A term is named by the share of applicants that it covers.
BROAD = 0.35
_ADVERBS = ((0.04, "extremely_"), (0.15, "very_"), (BROAD, ""), (math.inf, "fairly_"))


def round_to(value: float, precision: float) -> float:
    """Round to the last decimal place that is no coarser than `precision`."""
    return round(float(value), -math.floor(math.log10(precision))) + 0.0


def corners_of(quantities: Floats) -> Floats:
    """Round numbers spread over a column's quantiles, from left to right."""
    if not len(quantities):
        return quantities
    marks = np.unique(np.quantile(quantities, _QUANTILES, method="nearest"))
    if len(marks) < 2:
        marks = np.unique([quantities.min(), quantities.max()])
    if len(marks) < 2:
        return marks
    gaps = np.diff(marks)
    room = np.minimum(np.append(gaps, np.inf), np.append(np.inf, gaps))
    return np.unique([round_to(mark, gap) for mark, gap in zip(marks, room, strict=True)])


def term_name(share: float, *, rising: bool) -> str:
    adverb = next(adverb for most, adverb in _ADVERBS if share < most)
    return adverb + ("high" if rising else "low")


def plain_terms(spec: Input, column: Floats) -> dict[str, dict[str, list[float]]]:
    """`low` and `high`, for an editor to write rules with."""
    if spec.type == "category" or spec.special.keys() & {"low", "high"}:
        return {}
    corners = corners_of(column[is_known(spec, column)]).tolist()
    if len(corners) < 2:
        return {}
    first, last = len(corners) // 4, len(corners) - 1 - len(corners) // 4
    middle = (first + last) // 2
    return {
        "low": {"falling": [corners[first], corners[max(middle, first + 1)]]},
        "high": {"rising": [corners[middle], corners[last]]},
    }

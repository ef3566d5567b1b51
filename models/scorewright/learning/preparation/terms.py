"""Round numbers for the corners of terms."""

import math
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Flags: TypeAlias = NDArray[np.bool_]


def round_to(value: float, precision: float) -> float:
    """Round to the last decimal place that is no coarser than `precision`."""
    return round(float(value), -math.floor(math.log10(precision))) + 0.0

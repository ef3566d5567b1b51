"""Telling a finding from chance, when many things are tested at once."""

from collections.abc import Sequence

import numpy as np

# How often a family of tests may raise any alarm when nothing is wrong. Drift has the customary
# level; the others are stricter, so that all of them together still stay near it.
DRIFT_LEVEL = 0.05
STRICT_LEVEL = 0.01


def holm_levels(p_values: Sequence[float], level: float) -> list[float]:
    """The level that each test must beat under Holm's correction.

    The smallest p-value is held to level / count, and each one that passes eases the next. After
    the first that fails, the level stays where it is, so all the rest fail too.
    """
    levels, left = [level] * len(p_values), len(p_values)
    for test in np.argsort(p_values, kind="stable").tolist():
        levels[test] = level / left
        left -= p_values[test] < levels[test]
    return levels

"""Rounding points to hundredths that still add up."""

import math

import numpy as np

from scorewright.compiled import Floats, inlined, kernel


@inlined
def cents(points: float) -> float:
    """Whole hundredths of a point. Adding 0 turns −0 into 0."""
    return float(np.rint(points * 100)) + 0.0


@kernel
def rounded_parts(parts: Floats, totals: Floats, base: float) -> Floats:
    """Parts [parts, rows] as [rows, parts] that add up to the totals less `base`. NaN counts 0."""
    rounded, exact = np.empty((len(totals), len(parts))), np.empty(len(parts))
    for row in range(len(totals)):
        for part in range(len(parts)):
            exact[part] = parts[part, row] if parts[part, row] == parts[part, row] else 0.0
        total = cents(totals[row] - base) if totals[row] == totals[row] else 0.0
        round_together(exact, total, rounded, row)
    return rounded


@inlined
def round_together(exact: Floats, total: float, credits: Floats, row: int) -> None:
    """Round to hundredths that add up to `total` of them, by largest remainder."""
    for player in range(len(exact)):
        credits[row, player] = cents(exact[player])
        total -= credits[row, player]
    nudge = 1.0 if total > 0 else -1.0
    for _ in range(int(min(abs(total), len(exact)))):
        chosen, largest = 0, -math.inf
        for player in range(len(exact)):
            remainder = nudge * (100 * exact[player] - credits[row, player])
            if remainder > largest and exact[player] != 0:
                chosen, largest = player, remainder
        credits[row, chosen] += nudge
    for player in range(len(exact)):
        credits[row, player] /= 100

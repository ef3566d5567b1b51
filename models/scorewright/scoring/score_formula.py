"""From the scorers' outputs to the score: their blend in log-odds, and the points scale."""

import math
from typing import Any, NamedTuple

import numpy as np

from scorewright.compiled import Floats, Records, inlined, kernel
from scorewright.document import Document

NO_NETWORK = np.empty(0)

_LINES = np.dtype(
    [
        (field, np.float64)
        for field in (
            *("fuzzy_intercept", "fuzzy_slope", "network_share"),
            *("blend_intercept", "blend_slope", "points_intercept", "points_slope"),
        )
    ]
)


class Figures(NamedTuple):
    """One entry a row; NaN where a scorer is absent or silent. Scores are rounded to 0.01."""

    score: Floats
    probability_of_default: Floats
    fuzzy_score: Floats
    neural_score: Floats


class ScoreFormula:
    def __init__(self, document: Document) -> None:
        fuzzy, blend, points = document.lines.fuzzy, document.lines.blend, document.scale.line
        lines = (fuzzy.intercept, fuzzy.slope, document.network_share, blend.intercept, blend.slope)
        self._lines = np.array([(*lines, points.intercept, points.slope)], _LINES)

    def figures(self, rules: Floats, network: Floats = NO_NETWORK) -> Figures:
        table = _figures(self._lines, rules, network)
        return Figures(table[0], table[1], table[2], table[3])

    def points(
        self, rules: Floats, network: Floats = NO_NETWORK, *, if_silent: float = math.nan
    ) -> Floats:
        """The score before rounding. `if_silent` stands in for the output where no rule fires."""
        return _unrounded(self._lines, rules, network, if_silent)


@kernel
def _figures(lines: Records, fuzzy_output: Floats, neural: Floats) -> Floats:
    line = lines[0]
    table = np.empty((4, len(fuzzy_output)))
    for row in range(len(fuzzy_output)):
        fuzzy = _fuzzy_log_odds(line, fuzzy_output[row])
        log_odds = _blend(line, fuzzy, neural[row] if len(neural) else 0.0)
        table[0, row] = cents(_points(line, log_odds)) / 100
        table[1, row] = 1 / (1 + math.exp(-log_odds))
        table[2, row] = cents(_points(line, fuzzy)) / 100
        table[3, row] = cents(_points(line, neural[row])) / 100 if len(neural) else math.nan
    return table


@kernel
def _unrounded(lines: Records, fuzzy_output: Floats, neural: Floats, if_silent: float) -> Floats:
    line = lines[0]
    points = np.empty(len(fuzzy_output))
    for row in range(len(fuzzy_output)):
        output = fuzzy_output[row]
        fuzzy = _fuzzy_log_odds(line, output if output == output else if_silent)
        points[row] = _points(line, _blend(line, fuzzy, neural[row] if len(neural) else 0.0))
    return points


@inlined
def _fuzzy_log_odds(line: Any, output: float) -> float:
    return float(line.fuzzy_intercept + line.fuzzy_slope * output)


@inlined
def _blend(line: Any, fuzzy: float, neural: float) -> float:
    mixed = (1 - line.network_share) * fuzzy + line.network_share * neural
    return float(line.blend_intercept + line.blend_slope * mixed)


@inlined
def _points(line: Any, log_odds: float) -> float:
    return float(line.points_intercept + line.points_slope * log_odds)


@kernel
def cents(points: float) -> float:
    """Whole hundredths of a point. Adding 0 turns −0 into 0."""
    return float(np.rint(points * 100)) + 0.0

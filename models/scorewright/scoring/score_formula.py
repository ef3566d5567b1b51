"""From the scorers' outputs to the score, in points and as a probability of default.

The rules' output is points already in a model with factors, and otherwise a line takes it to
log-odds. A network either adjusts the rules' points within its limit, or is blended with them.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from scorewright.compiled import Floats, Records, inlined, kernel
from scorewright.document import Document
from scorewright.scoring.rounding import cents

NO_NETWORK = np.empty(0)

_SETTINGS = np.dtype(
    [
        (field, np.float64)
        for field in (
            *("fuzzy_intercept", "fuzzy_slope", "blend_intercept", "blend_slope"),
            *("points_intercept", "points_slope", "network_share", "limit", "base_points"),
            *("has_factors", "in_points"),
        )
    ]
)


class Figures(NamedTuple):
    """One entry a row; NaN where a scorer is absent or silent. Points are rounded to 0.01."""

    score: Floats
    probability_of_default: Floats
    fuzzy_score: Floats
    neural_score: Floats
    adjustment: Floats


class ScoreFormula:
    """`typical_output` is the rules' output from which an adjustment's `neural_score` counts."""

    def __init__(self, document: Document, typical_output: float) -> None:
        fuzzy, blend, points = document.fuzzy_line, document.blend_line, document.scale.line
        lines = (part for line in (fuzzy, blend, points) for part in (line.intercept, line.slope))
        in_points = document.network_limit or (document.factors and not document.network)
        network = document.network_share, document.network_limit or 0.0
        settings = (*lines, *network, 0.0, bool(document.factors), bool(in_points))
        self._settings = np.array([settings], _SETTINGS)
        self._settings["base_points"] = self.figures(np.array([typical_output])).fuzzy_score

    def figures(self, rules: Floats, network: Floats = NO_NETWORK) -> Figures:
        table = np.empty((len(Figures._fields), len(rules)))
        _figures(self._settings, rules, network, table)
        return Figures(table[0], table[1], table[2], table[3], table[4])

    def points(
        self, rules: Floats, network: Floats = NO_NETWORK, *, if_silent: float = math.nan
    ) -> Floats:
        """The score before rounding. `if_silent` stands in for the output where no rule fires."""
        return _unrounded(self._settings, rules, network, if_silent)


@kernel
def _figures(settings: Records, rules: Floats, network: Floats, table: Floats) -> None:
    model = settings[0]
    for row in range(len(rules)):
        table[3, row] = table[4, row] = math.nan
        neural = network[row] if len(network) else 0.0
        fuzzy_score = _rules_points(model, rules[row])
        table[2, row] = cents(fuzzy_score) / 100
        if model.in_points:
            adjustment = _adjustment(model, neural)
            log_odds = (fuzzy_score + adjustment - model.points_intercept) / model.points_slope
            # Rounded apart, so that the figures add up as they are shown.
            table[0, row] = (cents(fuzzy_score) + cents(adjustment)) / 100
            if model.limit:
                table[3, row] = (cents(model.base_points) + cents(adjustment)) / 100
                table[4, row] = cents(adjustment) / 100
        else:
            log_odds = _blend(model, rules[row], neural)
            table[0, row] = cents(_points(model, log_odds)) / 100
            if len(network):
                table[3, row] = cents(_points(model, neural)) / 100
        table[1, row] = 1 / (1 + math.exp(-log_odds))


@kernel
def _unrounded(settings: Records, rules: Floats, network: Floats, if_silent: float) -> Floats:
    model = settings[0]
    points = np.empty(len(rules))
    for row in range(len(rules)):
        output = rules[row] if rules[row] == rules[row] else if_silent
        neural = network[row] if len(network) else 0.0
        if model.in_points:
            points[row] = _rules_points(model, output) + _adjustment(model, neural)
        else:
            points[row] = _points(model, _blend(model, output, neural))
    return points


@inlined
def _rules_points(model: Any, output: float) -> float:
    return output if model.has_factors else _points(model, _fuzzy_log_odds(model, output))


@inlined
def _adjustment(model: Any, neural: float) -> float:
    if not model.limit:
        return 0.0
    tanh = 1 - 2 / (1 + math.exp(2 * neural / model.limit))  # In a third of `math.tanh`'s time.
    return float(model.limit * tanh)


@inlined
def _fuzzy_log_odds(model: Any, output: float) -> float:
    return float(model.fuzzy_intercept + model.fuzzy_slope * output)


@inlined
def _blend(model: Any, output: float, neural: float) -> float:
    share = model.network_share
    mixed = (1 - share) * _fuzzy_log_odds(model, output) + share * neural
    return float(model.blend_intercept + model.blend_slope * mixed)


@inlined
def _points(model: Any, log_odds: float) -> float:
    return float(model.points_intercept + model.points_slope * log_odds)

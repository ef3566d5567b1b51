"""Fitting numbers of a rule base by Gauss-Newton steps on a numerical gradient."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from scorewright.analysis.statistics.metrics import fit_logistic, log_losses, probability_of
from scorewright.analysis.statistics.sample import Sample
from scorewright.compiled import Floats
from scorewright.learning.preparation.terms import round_to
from scorewright.learning.tuning.variant import Variant

_ROUNDS = 5
_BLOCK = 100  # Parameters fitted together; it bounds the gradient's memory.
_NUDGE = 0.06  # Of a parameter's unit: wide enough to see past the kinks of min and max.
_PRIOR = 8.0  # Moving a parameter by its unit must gain half this in log-likelihood.
_DAMPINGS = (0.0, 0.5, 5.0)


class Parameter(NamedTuple):
    """A weight, a corner or a conclusion. `unit` is how far a large change would move it."""

    owner: str
    start: float
    low: float
    high: float
    unit: float


Apply = Callable[[Variant, dict[Parameter, float]], Variant]


def _rounded(parameter: Parameter, setting: float) -> float:
    """The roundest number that is near the setting, and within the parameter's limits."""
    step = parameter.unit / 20
    near = (round_to(setting + side * step / 2, step) for side in (0, -1, 1))
    return next((x for x in near if parameter.low <= x <= parameter.high), parameter.start)


def fit_parameters(
    variant: Variant, sample: Sample, parameters: Sequence[Parameter], apply: Apply
) -> Variant:
    for first in range(0, len(parameters), _BLOCK):
        variant = _Descent(variant, sample, parameters[first : first + _BLOCK], apply).run()
    return variant


class _Descent:
    """A point is how far each parameter has moved, in its unit, and then the line's two figures."""

    def __init__(
        self, variant: Variant, sample: Sample, parameters: Sequence[Parameter], apply: Apply
    ) -> None:
        self._variant, self._sample, self._apply = variant, sample, apply
        self._parameters = parameters
        self._low = np.array([(p.low - p.start) / p.unit for p in parameters] + [-np.inf, 0])
        self._high = np.array([(p.high - p.start) / p.unit for p in parameters] + [np.inf] * 2)
        self._prior = np.append(np.full(len(parameters), _PRIOR), [1e-3, 1e-3])

    def run(self) -> Variant:
        line = fit_logistic(self._variant.risk(self._sample.values)[np.newaxis], self._sample)[0]
        point = np.append(np.zeros(len(self._parameters)), line)
        for _ in range(_ROUNDS):
            enough = self._loss(point) - 0.1
            better = next((step for step in self._steps(point) if self._loss(step) < enough), None)
            if better is None:
                break
            point = better
        settings = self._settings(point).items()
        rounded = {p: _rounded(p, to) for p, to in settings if abs(to - p.start) > p.unit / 40}
        return self._apply(self._variant, rounded)

    def _settings(self, point: Floats) -> dict[Parameter, float]:
        moves = zip(self._parameters, point.tolist(), strict=False)
        return {p: p.start + move * p.unit for p, move in moves if move}

    def _risk(self, point: Floats) -> Floats:
        return self._apply(self._variant, self._settings(point)).risk(self._sample.values)

    def _loss(self, point: Floats) -> float:
        losses = log_losses(point[-2] + point[-1] * self._risk(point), self._sample)
        return float(self._sample.weights @ losses + self._prior @ point**2 / 2)

    def _steps(self, point: Floats) -> Iterator[Floats]:
        """Ever more cautious steps from a point."""
        risk = self._risk(point)
        gradients = np.empty((len(point), len(risk)))
        gradients[-2], gradients[-1] = 1, risk
        for index in range(len(self._parameters)):
            room = self._high[index] - point[index], self._low[index] - point[index]
            nudged = point.copy()
            nudged[index] += (nudge := np.clip(max(room, key=abs), -_NUDGE, _NUDGE))
            gradients[index] = point[-1] * (self._risk(nudged) - risk) / nudge
        probability = probability_of(point[-2] + point[-1] * risk)
        weights = self._sample.weights
        pull = gradients @ (weights * (self._sample.defaulted - probability)) - self._prior * point
        free = np.where(pull > 0, point < self._high, point > self._low)
        weighted = gradients[free] * np.sqrt(weights * probability * (1 - probability))
        curvature = weighted @ weighted.T + np.diag(self._prior[free])
        for damping in _DAMPINGS:
            stepped = point.copy()
            damped = curvature + damping * np.diag(np.diag(curvature))
            stepped[free] += np.linalg.solve(damped, pull[free])
            yield stepped.clip(self._low, self._high)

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
_BLOCK = 100  # Knobs fitted together; it bounds the gradient's memory.
_NUDGE = 0.06  # Of a knob's unit: wide enough to see past the kinks of min and max.
_PRIOR = 8.0  # Moving a knob by its unit must gain half this in log-likelihood.
_DAMPINGS = (0.0, 0.5, 5.0)


class Knob(NamedTuple):
    """A weight, a corner or a conclusion. `unit` is how far a large change would move it."""

    owner: str
    start: float
    low: float
    high: float
    unit: float


Turn = Callable[[Variant, dict[Knob, float]], Variant]


def _rounded(knob: Knob, setting: float) -> float:
    """The roundest number that is near the setting, and within the knob's limits."""
    near = (round_to(setting + side * knob.unit / 40, knob.unit / 20) for side in (0, -1, 1))
    return next((x for x in near if knob.low <= x <= knob.high), knob.start)


def fit_knobs(variant: Variant, sample: Sample, knobs: Sequence[Knob], turn: Turn) -> Variant:
    for first in range(0, len(knobs), _BLOCK):
        variant = _Descent(variant, sample, knobs[first : first + _BLOCK], turn).run()
    return variant


class _Descent:
    """A point is how far each knob has moved, in its unit, and then the line's two figures."""

    def __init__(self, variant: Variant, sample: Sample, knobs: Sequence[Knob], turn: Turn) -> None:
        self._variant, self._sample, self._knobs, self._turn = variant, sample, knobs, turn
        self._low = np.array([(k.low - k.start) / k.unit for k in knobs] + [-np.inf, 0])
        self._high = np.array([(k.high - k.start) / k.unit for k in knobs] + [np.inf] * 2)
        self._prior = np.append(np.full(len(knobs), _PRIOR), [1e-3, 1e-3])

    def run(self) -> Variant:
        risk = self._variant.risk(self._sample.values)
        point = np.append(
            np.zeros(len(self._knobs)), fit_logistic(risk[np.newaxis], self._sample)[0]
        )
        for _ in range(_ROUNDS):
            loss = self._loss(point)
            better = next(
                (step for step in self._steps(point) if self._loss(step) < loss - 0.1), None
            )
            if better is None:
                break
            point = better
        rounded = {
            knob: _rounded(knob, to)
            for knob, to in self._settings(point).items()
            if abs(to - knob.start) > knob.unit / 40
        }
        return self._turn(self._variant, rounded)

    def _settings(self, point: Floats) -> dict[Knob, float]:
        moves = zip(self._knobs, point.tolist(), strict=False)
        return {knob: knob.start + move * knob.unit for knob, move in moves if move}

    def _risk(self, point: Floats) -> Floats:
        return self._turn(self._variant, self._settings(point)).risk(self._sample.values)

    def _loss(self, point: Floats) -> float:
        losses = log_losses(point[-2] + point[-1] * self._risk(point), self._sample)
        return float(self._sample.weights @ losses + self._prior @ point**2 / 2)

    def _steps(self, point: Floats) -> Iterator[Floats]:
        """Ever more cautious steps from a point."""
        risk = self._risk(point)
        gradients = np.empty((len(point), len(risk)))
        gradients[-2], gradients[-1] = 1, risk
        for index in range(len(self._knobs)):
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

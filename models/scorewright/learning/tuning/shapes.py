"""The weights and the terms' corners, by Gauss-Newton steps on a numerical gradient."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from scorewright.analysis.statistics.metrics import fit_logistic, log_losses, probability_of
from scorewright.analysis.statistics.sample import Sample
from scorewright.compiled import Floats
from scorewright.document.inputs import NumberInput
from scorewright.document.shapes import Shape
from scorewright.document.syntax import Is, atoms, is_on
from scorewright.learning.preparation.terms import round_to
from scorewright.learning.tuning.variant import Variant

_LEAST_WEIGHT = 0.05  # Turning a rule off is for simplification to decide.
_CORNER_REACH = 0.45  # Of the way to the next corner, so that two can never pass each other.
_ROUNDS = 5
_BLOCK = 100  # Knobs fitted together; it bounds the gradient's memory.
_NUDGE = 0.06  # Of a knob's unit: wide enough to see past the kinks of min and max.
_PRIOR = 8.0  # Moving a knob by its unit must gain half this in log-likelihood.
_DAMPINGS = (0.0, 0.5, 5.0)


class _Knob(NamedTuple):
    """A rule's weight or an input's corner. `unit` is how far a large change would move it."""

    owner: str
    start: float
    low: float
    high: float
    unit: float


_Turn = Callable[[Variant, dict[_Knob, float]], Variant]


def tune_weights(variant: Variant, sample: Sample, seed: int) -> Variant:
    knobs = [
        _Knob(name, rule.weight, min(_LEAST_WEIGHT, rule.weight), 1.0, 0.8)
        for name, rule in variant.fuzzy_rules.items()
        if is_on(rule) and name not in variant.locked
    ]
    return _fit(variant, sample, knobs, _with_weights)


def tune_corners(variant: Variant, sample: Sample, seed: int) -> Variant:
    return _fit(variant, sample, list(_corner_knobs(variant)), _with_corners)


def _with_weights(variant: Variant, weights: dict[_Knob, float]) -> Variant:
    rules = variant.fuzzy_rules
    changed = {knob.owner: replace(rules[knob.owner], weight=to) for knob, to in weights.items()}
    return variant._replace(fuzzy_rules=rules | changed)


def _corner_knobs(variant: Variant) -> Iterator[_Knob]:
    """Terms that share a corner move together, and those of a locked rule stay where they are."""
    uses = {
        (atom.input, atom.term, name in variant.locked)
        for name, rule in variant.fuzzy_rules.items()
        for atom in atoms(rule.condition)
        if isinstance(atom, Is)
    }
    for name, spec in variant.inputs.items():
        if not isinstance(spec, NumberInput):
            continue
        anchors = {term: _anchors(shape) for term, shape in spec.terms.items()}
        free = {x for term in anchors if (name, term, False) in uses for x in anchors[term]}
        for term, shape in spec.terms.items():
            if (name, term, True) in uses or shape.spike is not None:
                free -= set(anchors[term])
        places = sorted({x for found in anchors.values() for x in found})
        gaps = np.diff(places).tolist() or [np.ptp(spec.span or 0).item()]
        for x, before, after in zip(places, [gaps[0], *gaps], [*gaps, gaps[-1]], strict=False):
            low, high = x - _CORNER_REACH * before, x + _CORNER_REACH * after
            low = low if spec.min is None else max(low, min(spec.min, x))
            high = high if spec.max is None else min(high, max(spec.max, x))
            if x in free and low < high:
                yield _Knob(name, x, low, high, (before + after) / 2)


def _anchors(shape: Shape) -> list[float]:
    found: list[float] = []

    def note(x: float) -> float:
        found.append(x)
        return x

    _moved(shape.model_dump(exclude_unset=True), note)
    return found


def _moved(part: Any, move: Callable[[float], float], key: str = "") -> Any:
    """A shape's data with its places on the number line moved, and not its widths or degrees."""
    if key == "points":
        return [(move(x), degree) for x, degree in part]
    if isinstance(part, dict):
        return {name: _moved(value, move, name) for name, value in part.items()}
    if isinstance(part, tuple):
        return [_moved(value, move, key) for value in part]
    return part if key in ("sigma", "width", "slope") else move(part)


def _with_corners(variant: Variant, corners: dict[_Knob, float]) -> Variant:
    inputs = dict(variant.inputs)
    for name in {knob.owner for knob in corners}:
        moves = {knob.start: to for knob, to in corners.items() if knob.owner == name}
        terms = {term: _reshaped(shape, moves) for term, shape in inputs[name].terms.items()}
        inputs[name] = inputs[name].model_copy(update={"terms": terms})
    return variant._replace(inputs=inputs)


def _reshaped(shape: Any, moves: dict[float, float]) -> Shape:
    data = _moved(shape.model_dump(exclude_unset=True), lambda x: moves.get(x, x))
    return Shape.model_validate(data)


def _rounded(knob: _Knob, setting: float) -> float:
    """The roundest number that is near the setting, and within the knob's limits."""
    near = (round_to(setting + side * knob.unit / 40, knob.unit / 20) for side in (0, -1, 1))
    return next((x for x in near if knob.low <= x <= knob.high), knob.start)


def _fit(variant: Variant, sample: Sample, knobs: Sequence[_Knob], turn: _Turn) -> Variant:
    for first in range(0, len(knobs), _BLOCK):
        variant = _Descent(variant, sample, knobs[first : first + _BLOCK], turn).run()
    return variant


class _Descent:
    """A point is how far each knob has moved, in its unit, and then the line's two figures."""

    def __init__(
        self, variant: Variant, sample: Sample, knobs: Sequence[_Knob], turn: _Turn
    ) -> None:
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

    def _settings(self, point: Floats) -> dict[_Knob, float]:
        moves = zip(self._knobs, point.tolist(), strict=False)
        return {knob: knob.start + move * knob.unit for knob, move in moves if move}

    def _risk(self, point: Floats) -> Floats:
        return self._turn(self._variant, self._settings(point)).risk(self._sample.values)

    def _loss(self, point: Floats) -> float:
        losses = log_losses(point[-2] + point[-1] * self._risk(point), self._sample)
        return float(losses.sum() + self._prior @ point**2 / 2)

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
        pull = gradients @ (self._sample.defaulted - probability) - self._prior * point
        free = np.where(pull > 0, point < self._high, point > self._low)
        weighted = gradients[free] * np.sqrt(probability * (1 - probability))
        curvature = weighted @ weighted.T + np.diag(self._prior[free])
        for damping in _DAMPINGS:
            stepped = point.copy()
            damped = curvature + damping * np.diag(np.diag(curvature))
            stepped[free] += np.linalg.solve(damped, pull[free])
            yield stepped.clip(self._low, self._high)

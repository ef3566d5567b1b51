"""A rule base while it is being learned, and the fitting of its weights."""

from typing import NamedTuple

import numpy as np

from scorewright.analysis.statistics.metrics import probability_of
from scorewright.compiled import Floats
from scorewright.learning.preparation.terms import Flags
from scorewright.learning.rules import kernels
from scorewright.learning.rules.candidates import Candidates

# Output terms on each side of the middle one. Rules that share a term hide each other, so fewer
# terms cost accuracy; more would have no plain names.
SIDE = 6
CENTRES = np.arange(-SIDE, SIDE + 1) / SIDE
BASELINE = 0.5  # The least weight of the ALWAYS rule.

# Weak priors, which matter on small data alone: weights near 0, and the slope near this.
_USUAL_SLOPE = 3.0
_WEIGHT_RIDGE, _SLOPE_RIDGE = 5.0, 1.0
_DAMPINGS = (0.02, 0.3, 5.0)  # Levenberg and Marquardt's, tried in turn.


class Sketch(NamedTuple):
    """A rule: the candidates that it joins with AND, and the output term that it concludes."""

    conditions: tuple[int, ...]
    term: int


class Plan(NamedTuple):
    """A rule base apart from any rows. Log-odds of default are `intercept + slope × centroid`."""

    rules: tuple[Sketch, ...]
    weights: Floats
    intercept: float
    slope: float = _USUAL_SLOPE
    baseline: float = BASELINE

    @property
    def conditions(self) -> list[int]:
        return [condition for rule in self.rules for condition in rule.conditions]

    def at_work(self, candidates: Candidates, defaulted: Floats) -> "PartialRuleBase":
        strengths = np.array([candidates.strength(rule.conditions) for rule in self.rules])
        return PartialRuleBase(self, strengths.reshape(-1, len(defaulted)), defaulted)


class PartialRuleBase:
    """A plan at work on some rows. `strengths` is [rules, rows], before weights.

    With `near`, the plan's line is fitted afresh, by a Newton step from that draft's predictions.
    """

    def __init__(
        self,
        plan: Plan,
        strengths: Floats,
        defaulted: Floats,
        near: "PartialRuleBase | None" = None,
    ) -> None:
        self.strengths, self.defaulted = strengths, defaulted
        self._terms = np.array([rule.term for rule in plan.rules], dtype=np.int64)
        self.heights = kernels.term_heights(strengths, plan.weights, self._terms, len(CENTRES))
        self.output, self.area = kernels.centroid(self.heights, CENTRES, plan.baseline)
        self.plan: Plan = plan if near is None else near._line_for(plan, self.output)
        self.log_odds: Floats = self.plan.intercept + self.plan.slope * self.output
        probability = probability_of(self.log_odds).clip(1e-9, 1 - 1e-9)
        self.residual: Floats = defaulted - probability
        self.curvature: Floats = probability * (1 - probability)
        prior = _WEIGHT_RIDGE * plan.weights @ plan.weights
        prior += _SLOPE_RIDGE * (self.plan.slope - _USUAL_SLOPE) ** 2
        self.loss = float(prior / 2 - np.log(1 - np.abs(self.residual)).sum())

    def with_plan(self, **changes: "Floats | float") -> "PartialRuleBase":
        """Other weights or another baseline, with the line to suit."""
        plan = self.plan._replace(**changes)  # type: ignore[arg-type]
        return PartialRuleBase(plan, self.strengths, self.defaulted, near=self)

    def adding(self, rule: Sketch, strength: Floats, weight: float) -> "PartialRuleBase":
        plan = self.plan
        plan = plan._replace(rules=(*plan.rules, rule), weights=np.append(plan.weights, weight))
        return PartialRuleBase(
            plan, np.vstack([self.strengths, strength]), self.defaulted, near=self
        )

    def keeping(self, kept: Flags) -> "PartialRuleBase":
        if kept.all():
            return self
        rules = tuple(rule for rule, keep in zip(self.plan.rules, kept, strict=True) if keep)
        plan = self.plan._replace(rules=rules, weights=self.plan.weights[kept])
        return PartialRuleBase(plan, self.strengths[kept], self.defaulted, near=self)

    def refitted(self, rounds: int, least: Floats | float = 0.0) -> "PartialRuleBase":
        """Gauss-Newton steps on the line and the weights, which stay from `least` to 1."""
        partial_base = self
        for _ in range(rounds):
            partial_base = partial_base._stepped(least)
        return partial_base

    def _stepped(self, least: Floats | float) -> "PartialRuleBase":
        plan = self.plan
        curvature, pull = self._normal_equations()
        held = np.where(pull[:-2] > 0, plan.weights >= 1, plan.weights <= least)
        free = np.append(~held, [True, True])
        stiffness = np.diag(np.append(np.diag(curvature)[:-2], [0, curvature[-1, -1]]))
        step = np.zeros(len(free))
        for damping in _DAMPINGS:
            damped = (curvature + damping * stiffness)[np.ix_(free, free)]
            step[free] = np.linalg.solve(damped, pull[free])
            stepped = plan._replace(
                weights=(plan.weights + step[:-2]).clip(least, 1),
                intercept=plan.intercept + step[-2],
                slope=max(plan.slope + step[-1], plan.slope / 2),
            )
            if (moved := PartialRuleBase(stepped, self.strengths, self.defaulted)).loss < self.loss:
                return moved
        return self

    def _normal_equations(self) -> tuple[Floats, Floats]:
        """For the weights, then the intercept, then the slope."""
        plan = self.plan
        gradients = np.empty((len(plan.rules) + 2, len(self.output)))
        rules = self.strengths, plan.weights, self._terms, self.heights
        kernels.weight_gradients(*rules, CENTRES, self.output, self.area / plan.slope, gradients)
        gradients[-2], gradients[-1] = 1, self.output
        ridge = np.append(np.full(len(plan.rules), _WEIGHT_RIDGE), [1e-6, _SLOPE_RIDGE])
        pull = gradients @ self.residual
        pull -= ridge * np.append(plan.weights, [0, plan.slope - _USUAL_SLOPE])
        gradients *= np.sqrt(self.curvature)
        return gradients @ gradients.T + np.diag(ridge), pull

    def _line_for(self, plan: Plan, output: Floats) -> Plan:
        mass = self.curvature.sum()
        mean = self.curvature @ output / mass
        centred, aim = output - mean, self.curvature * self.log_odds + self.residual
        slope = aim @ centred + _SLOPE_RIDGE * _USUAL_SLOPE
        slope /= self.curvature @ centred**2 + _SLOPE_RIDGE
        # Where defaults are rare, an unchecked Newton step can run away.
        slope = min(max(slope, self.plan.slope / 2), self.plan.slope * 1.5)
        return plan._replace(slope=slope, intercept=aim.sum() / mass - slope * mean)


class Outlook:
    """What a draft leaves unexplained, and so what one more rule could gain."""

    def __init__(self, partial_base: PartialRuleBase) -> None:
        self._draft, curvature, slope = (
            partial_base,
            partial_base.curvature,
            partial_base.plan.slope,
        )
        centred = partial_base.output - curvature @ partial_base.output / curvature.sum()
        trend = centred / np.sqrt(curvature @ centred**2 + _SLOPE_RIDGE)
        by_line = (
            partial_base.residual.sum() / curvature.sum() + (partial_base.residual @ trend) * trend
        )
        self.residual: Floats = partial_base.residual - curvature * by_line
        self._by_centroid = self.residual * slope, curvature * slope**2, trend / slope

    def gain(self, strength: Floats, term: int, weight: float) -> float:
        partial_base = self._draft
        conclusion = (
            partial_base.heights[term],
            CENTRES[term],
            partial_base.output,
            partial_base.area,
        )
        gain = kernels.addition_gain(strength, weight, *conclusion, *self._by_centroid)
        return gain - _WEIGHT_RIDGE * weight**2 / 2

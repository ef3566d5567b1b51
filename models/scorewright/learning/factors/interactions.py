"""Factors for two conditions that together say more than each does alone."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from scorewright.compiled import Floats
from scorewright.document.network import Singles
from scorewright.learning.factors.curves import Curve
from scorewright.learning.factors.regression import Design, Fit, Loans, look_up, regress, signed
from scorewright.scoring.warnings import ENOUGH_CASES

MOST_INTERACTIONS = 5
_SHORTLIST, _PER_PAIR = 30, 2  # In all, and for one pair of inputs.
_SCREENED_ROWS = 50_000  # The shortlist is drawn from no more, and then judged on all.
_EVIDENCE = 2.0  # Log-likelihood, beyond what the best of so many pairs gains by chance.
_VARIANCE = 4.0  # The prior's, in log-odds.
_STEPS = 4  # Between the bins of a rule's strength.


class Condition(NamedTuple):
    """A term that runs one way, so that the minimum of two keeps both directions."""

    curve: Curve
    ramp: tuple[float, float] | None  # None asks whether the value is missing.
    rising: bool

    def degrees(self, of_inputs: Singles) -> Floats:
        bins = self.curve.bins
        table = np.zeros(len(bins.rows))
        if self.ramp:
            ends = (0, 1) if self.rising else (1, 0)
            table[: bins.known] = np.interp(self.curve.positions, self.ramp, ends)
        else:
            table[slice(bins.known, None) if self.rising else slice(bins.known)] = 1
        return look_up(table, self.curve.places(of_inputs))


@dataclass(frozen=True)
class Interaction:
    """Two bad signs that cost more together (`sign` is 1), or two good ones that earn more."""

    conditions: tuple[Condition, ...]
    sign: float
    strengths: Singles
    rules = 2

    @property
    def inputs(self) -> set[int]:
        return {condition.curve.index for condition in self.conditions}

    @property
    def design(self) -> Design:
        basis = np.linspace(0, 1, _STEPS + 1)[:, None]
        return Design(basis, np.eye(1) / _VARIANCE, *signed(np.array([self.sign])))

    def places(self, of_inputs: Singles) -> Singles:
        return self.strengths * np.float32(_STEPS)


def find_interactions(
    curves: Sequence[Curve], others: Sequence[Curve], fit: Fit, places: Singles, loans: Loans
) -> list[Interaction]:
    """Add the best of a shortlist one by one, each judged beside the curves and those before it.

    `others` are the fine curves of inputs that have no factor of their own.
    """
    signs = [c for pair in zip(curves, fit.by_factor, strict=True) for c in _ramps(*pair)]
    signs += [condition for curve in others for condition in _thresholds(curve)]
    # Being missing is only ever a bad sign, so that hiding a value earns nothing here.
    signs += [Condition(c, None, True) for c in (*curves, *others) if c.bins.is_often_missing]
    bar = np.log(1 + len(signs) ** 2 / 2) + _EVIDENCE
    if not (shortlist := list(_shortlist(signs, fit, places, loans, bar))):
        return []
    joint = regress([*curves, *shortlist], places, loans, fit.by_factor, steps=0)
    curvature, own = joint.quadratic.curvature, slice(len(fit.coefficients), None)
    active = np.flatnonzero(joint.coefficients)
    explained = np.linalg.solve(curvature[np.ix_(active, active)], curvature[active, own])
    left = curvature[own, own] - curvature[own, active] @ explained
    pull = (joint.quadratic.pull - curvature @ joint.coefficients)[own]
    chosen: list[Interaction] = []
    allowed = np.ones(len(shortlist), bool)
    while len(chosen) < MOST_INTERACTIONS:
        gains = (
            allowed
            * (pull * [i.sign for i in shortlist]).clip(0) ** 2
            / left.diagonal().clip(1)
            / 2
        )
        if gains[best := int(gains.argmax())] < bar:
            break
        chosen.append(shortlist[best])
        allowed &= [other.inputs != shortlist[best].inputs for other in shortlist]
        share = left[best] / left[best, best]
        pull, left = pull - share * pull[best], left - np.outer(share, left[best])
    return chosen


def _ramps(curve: Curve, heights: Floats) -> Iterator[Condition]:
    """Each ramp of a fitted curve, turned towards more risk."""
    for at, ramp in enumerate(curve.ramps.tolist()):
        if heights[at]:
            yield Condition(curve, tuple(ramp), bool(heights[at] > 0))


def _thresholds(curve: Curve) -> Iterator[Condition]:
    """Ramps along a number that has a direction, each turned towards more risk."""
    corners, signs = curve.bins.corners.tolist(), curve.trend.signs
    width = 1 + len(signs) // 10
    for first in range(0, len(signs), width):
        last = min(first + width, len(signs))
        if signs[first] * signs[last - 1] > 0:
            yield Condition(curve, (corners[first], corners[last]), bool(signs[first] > 0))


def _shortlist(
    bad_signs: list[Condition], fit: Fit, places: Singles, loans: Loans, bar: float
) -> Iterator[Interaction]:
    """The pairs whose product best follows the errors, which two matrix products find."""
    rows = np.flatnonzero(loans.weights)
    rows = rows[:: 1 + len(rows) // _SCREENED_ROWS]
    chance, sample = expit(fit.log_odds[rows]), np.asfortranarray(places[rows])
    errors = (loans.weights[rows] * (loans.defaulted[rows] - chance)).astype(np.float32)
    variances = (loans.weights[rows] * chance * (1 - chance)).astype(np.float32)
    degrees = np.array([c.degrees(sample) for c in bad_signs], np.float32).reshape(-1, len(rows))
    degrees -= (degrees @ variances / variances.sum())[:, None]
    scores = (degrees * errors) @ degrees.T / np.sqrt((degrees**2 * variances) @ degrees.T**2 + 1)
    sources = np.array([condition.curve.index for condition in bad_signs])
    promising = np.argwhere((sources[:, None] < sources) & (scores**2 > bar / 2))
    listed: Counter[tuple[int, int]] = Counter()
    for one, other in promising[np.argsort(-np.abs(scores[tuple(promising.T)]))]:
        if listed.total() == _SHORTLIST:
            return
        if listed[inputs := (sources[one], sources[other])] < _PER_PAIR:
            listed[inputs] += 1
            sign, pair = float(np.sign(scores[one, other])), (bad_signs[one], bad_signs[other])
            turned = tuple(c._replace(rising=c.rising == (sign > 0)) for c in pair)
            strengths = np.minimum(*(condition.degrees(places) for condition in turned))
            if ENOUGH_CASES <= strengths[rows].sum() <= len(rows) - ENOUGH_CASES:
                yield Interaction(turned, sign, strengths.astype(np.float32))

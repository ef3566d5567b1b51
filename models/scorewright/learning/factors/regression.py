"""Penalised logistic regression on binned inputs, with coefficients held within bounds."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import NamedTuple, Protocol

import numpy as np
from scipy.special import expit

from scorewright.compiled import Floats, Integers, fitting_kernel
from scorewright.document.network import Singles

_NEWTON_STEPS, _SWEEPS = 25, 200
_SETTLED = 5.0  # After a step that gains less log-likelihood, Newton's next gains next to none.


class Loans(NamedTuple):
    """A row of weight 0 takes no part in the fit, and still gets its log-odds.

    The weights count as evidence, and `shift` leads from their log-odds to the book's: both are
    those of `Sample.balanced`.
    """

    defaulted: Floats
    weights: Floats
    shift: float = 0.0

    @property
    def in_book(self) -> "Loans":
        """With the defaults as rare as they are in the book."""
        return Loans(self.defaulted, self.weights * np.exp(self.shift * self.defaulted))

    @property
    def cases(self) -> float:
        """The loans with the rarer outcome, which bound what can be learned."""
        return float(min(self.weights @ self.defaulted, self.weights @ (1 - self.defaulted)))


class Design(NamedTuple):
    """One factor's coefficients: what each adds to each bin's log-odds, and their prior."""

    basis: Floats  # [bins, coefficients]
    ridge: Floats  # [coefficients, coefficients]
    lowest: Floats
    highest: Floats


class Factor(Protocol):
    @property
    def design(self) -> Design: ...

    def places(self, of_inputs: Singles) -> Singles:
        """Each row's place among this factor's bins."""


class Quadratic(NamedTuple):
    """The penalised loss near a fit: x'·curvature·x / 2 - pull·x."""

    curvature: Floats
    pull: Floats
    lowest: Floats
    highest: Floats

    def minimum(self, start: Floats, spans: Sequence[Integers]) -> Floats:
        """With only these coefficients away from zero."""
        found, allowed = np.zeros(len(start)), np.concatenate([np.empty(0, np.int64), *spans])
        found[allowed] = start[allowed]
        _descend(self.curvature, self.pull, self.lowest, self.highest, allowed, found)
        return found


@dataclass
class Fit:
    coefficients: Floats
    spans: list[Integers]  # Each factor's coefficients.
    log_odds: Floats
    quadratic: Quadratic
    information: list[Floats]  # For each factor's bins: 1 / the variance of their log-odds.

    @property
    def by_factor(self) -> list[Floats]:
        return [self.coefficients[span] for span in self.spans]


def regress(
    factors: Sequence[Factor],
    of_inputs: Singles,
    loans: Loans,
    start: Sequence[Floats] = (),
    steps: int = _NEWTON_STEPS,
) -> Fit:
    """Newton's method. With no `steps`, it only measures the loss near `start`."""
    if not factors:
        none = np.empty(0)
        return Fit(none, [], np.zeros(len(of_inputs)), Quadratic(np.eye(0), none, none, none), [])
    bases, ridges, floors, ceilings = zip(*(factor.design for factor in factors), strict=True)
    lowest, highest = np.concatenate(floors), np.concatenate(ceilings)
    firsts = np.cumsum([0, *map(len, bases)])
    places = np.column_stack([factor.places(of_inputs) for factor in factors])
    bins, blocks = _slices(bases), _slices(ridges)
    spans = [np.arange(block.start, block.stop) for block in blocks]
    ridge = np.zeros((len(lowest), len(lowest)))
    for block, own in zip(blocks, ridges, strict=True):
        ridge[block, block] = own

    def by_coefficient(by_bin: Floats) -> Floats:
        gathered = np.empty((len(lowest), *by_bin.shape[1:]))
        for basis, own, block in zip(bases, bins, blocks, strict=True):
            np.matmul(basis.T, by_bin[own], out=gathered[block])
        return gathered

    def judged(trial: Floats) -> tuple[Floats, float]:
        effects = [basis @ trial[block] for basis, block in zip(bases, blocks, strict=True)]
        log_odds = _add_up(places, firsts, np.concatenate([*effects, [0.0]]))
        log_odds += intercept(log_odds, loans)
        return log_odds, loss(log_odds, loans) + float(trial @ ridge @ trial) / 2

    found = np.concatenate([*start, np.zeros(len(lowest) - sum(map(len, start)))])
    log_odds, cost = judged(found)
    for _ in range(max(steps, 1)):
        chance = expit(log_odds)
        errors, variances = (loans.defaulted - chance), chance * (1 - chance)
        slopes, pairs = _tally(places, firsts, loans.weights * errors, loans.weights * variances)
        information = 2 * pairs.diagonal()
        half = by_coefficient(by_coefficient(pairs).T)
        # Taking out the intercept leaves coefficients that are far less entangled.
        shared = by_coefficient(information)
        half -= np.outer(shared, shared / (loans.weights @ variances) / 2)
        curvature = half + half.T
        pull = by_coefficient(slopes) + curvature @ found
        curvature += ridge
        quadratic = Quadratic(curvature, pull, lowest, highest)
        if not steps:
            break
        step, before = quadratic.minimum(found, spans) - found, cost
        for share in (1, 0.5, 0.2, 0.05):
            trial_odds, trial_cost = judged(found + share * step)
            if trial_cost < cost:
                found, log_odds, cost = found + share * step, trial_odds, trial_cost
                break
        if before - cost < _SETTLED:
            break
    return Fit(found, spans, log_odds, quadratic, np.split(information, firsts[1:-1]))


def _slices(parts: Sequence[Floats]) -> list[slice]:
    """Where each part lies, when they are stacked."""
    return [slice(*ends) for ends in pairwise(accumulate(map(len, parts), initial=0))]


def signed(signs: Floats) -> tuple[Floats, Floats]:
    """The bounds that keep coefficients to their signs; 0 allows either."""
    return np.where(signs > 0, 0, -np.inf), np.where(signs < 0, 0, np.inf)


def look_up(effects: Floats, places: Singles) -> Floats:
    """One factor's effect at each place."""
    return _add_up(places.reshape(-1, 1).copy(), np.zeros(1, np.int64), np.append(effects, 0.0))


def loss(log_odds: Floats, loans: Loans) -> float:
    softplus = np.maximum(log_odds, 0) + np.log1p(np.exp(-np.abs(log_odds)))
    return float(loans.weights @ (softplus - loans.defaulted * log_odds))


def intercept(log_odds: Floats, loans: Loans) -> float:
    """What must be added for the expected defaults to equal the real ones."""
    defaults, total = loans.weights @ loans.defaulted, loans.weights.sum()
    found = np.log(defaults / (total - defaults)) - loans.weights @ log_odds / total
    for _ in range(_NEWTON_STEPS):
        chance = 1 / (1 + np.exp(-(log_odds + found).clip(-40, 40)))
        step = (defaults - loans.weights @ chance) / (loans.weights @ (chance * (1 - chance)))
        found += np.clip(step, -1, 1)
        if abs(step) < 0.01:
            break
    return float(found)


@fitting_kernel
def _add_up(places: Singles, firsts: Integers, effects: Floats) -> Floats:
    sums = np.zeros(len(places))
    for row in range(len(places)):
        for factor, place in enumerate(places[row]):
            at = np.uint64(firsts[factor] + int(place))
            low, high = effects[at], effects[at + np.uint64(1)]
            sums[row] += low + (place - int(place)) * (high - low)
    return sums


@fitting_kernel
def _tally(
    places: Singles, firsts: Integers, errors: Floats, variances: Floats
) -> tuple[Floats, Floats]:
    """The errors in each bin, and the variances in each pair of bins, as a lower triangle.

    Its diagonal is halved, so that adding its transpose completes it. The pairs take each row's
    nearest bins. That is four times less work, and only shapes the steps.
    """
    slopes, pairs = np.zeros(firsts[-1] + 1), np.zeros((firsts[-1], firsts[-1]))
    nearest = np.empty(places.shape[1], np.uint64)
    for row in np.flatnonzero(variances):
        error, variance = errors[row], variances[row]
        for factor, place in enumerate(places[row]):
            at, beyond = firsts[factor] + int(place), place - int(place)
            slopes[at] += (1 - beyond) * error
            slopes[at + 1] += beyond * error
            own = nearest[factor] = np.uint64(at + (beyond >= 0.5))
            pairs[own, own] += variance / 2
            for earlier in range(factor):
                pairs[own, nearest[earlier]] += variance
    return slopes[:-1], pairs


@fitting_kernel
def _descend(
    curvature: Floats,
    pull: Floats,
    lowest: Floats,
    highest: Floats,
    allowed: Integers,
    found: Floats,
) -> None:
    """Coordinate descent, in place."""
    rest = pull - curvature @ found
    for _ in range(_SWEEPS):
        gain = 0.0
        for at in allowed:
            own = curvature[at, at]
            best = min(max(found[at] + rest[at] / own, lowest[at]), highest[at])
            if best != found[at]:
                move, found[at] = best - found[at], best
                gain += own * move * move
                for other in range(len(rest)):
                    rest[other] -= move * curvature[at, other]
        if gain < 1e-3:
            break

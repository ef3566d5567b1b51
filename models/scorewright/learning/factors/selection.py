"""One whole fit: which inputs count, their terms, the interactions, and every rule's log-odds.

All inputs are first fitted as fine curves. What is worth least is then given up, step by step,
until the rest fits in a model that people will read.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple, TypeAlias, TypeVar

import numpy as np
from scipy.linalg.lapack import dtrtri

from scorewright.compiled import Floats, Integers
from scorewright.document.network import Singles
from scorewright.learning.factors.bins import Bins, nearest
from scorewright.learning.factors.curves import Curve
from scorewright.learning.factors.interactions import Interaction, find_interactions
from scorewright.learning.factors.regression import (
    Fit,
    Loans,
    Quadratic,
    intercept,
    look_up,
    regress,
)
from scorewright.learning.factors.trends import CLEAR, find_trend
from scorewright.learning.preparation.terms import Flags

MOST_FACTORS, MOST_RULES = 20, 80
_MOST_CANDIDATES = 64  # Inputs fitted together; the work grows with their square.
_FEW_CASES, _LEAST_PENALTY = 300, 0.2  # With few cases, many weak factors predict best.
_RULE_PENALTY = 0.15  # As a share of a factor's.
_LEAST_STEP = 0.05  # Log-odds between two terms; less is a point or so, and not worth a rule.
_FEW_VALUES = 10  # Of a category.

Exclusion: TypeAlias = Literal["formula", "twin", "weak", "reversed", "no_room"]
Part = TypeVar("Part", Curve, Curve | Interaction)


class Binned(NamedTuple):
    bins: list[Bins]
    places: Singles
    twins: Flags
    free: Collection[str]
    shrinkage: float = 0.0  # The penalty on each factor's variance, for each case.


class Scorecard(NamedTuple):
    """In log-odds of default. Each factor's `effects`, one for each bin, average 0."""

    factors: Sequence[Curve | Interaction]
    effects: list[Floats]
    base: float
    log_odds: Floats

    def scaled(self, slope: float, loans: Loans) -> "Scorecard":
        """With every effect multiplied, and the base refitted."""
        total = slope * (self.log_odds - self.base)
        base = intercept(total, loans)
        return Scorecard(self.factors, [slope * own for own in self.effects], base, total + base)


class Selection(NamedTuple):
    plain: Scorecard
    with_interactions: Scorecard
    left_out: dict[str, Exclusion]  # Why an input has no curve; an interaction may still read it.
    twin_of: dict[str, str]


def select(data: Binned, loans: Loans) -> Selection:
    places = data.places
    fine, left_out, twin_of = _candidates(data, loans)
    # The log-likelihood that a factor must earn. As in BIC, it grows with the evidence to be had.
    penalty = max(float(np.log(loans.cases / _FEW_CASES)) / 2, _LEAST_PENALTY)
    curves, heights = _best_inputs(fine, regress(fine, places, loans), penalty, left_out)
    curves = _simplified(curves, regress(curves, places, loans, heights), penalty * _RULE_PENALTY)
    curves, fit = _pruned(curves, places, loans, (), penalty * _RULE_PENALTY)
    plain = richer = _scorecard(curves, fit, places, loans)
    own = {curve.index for curve in curves}
    others = [curve for curve in fine if curve.index not in own]
    if curves and (found := find_interactions(curves, others, fit, places, loans)):
        both: list[Curve | Interaction] = [*curves, *found]
        both, fit = _pruned(both, places, loans, fit.by_factor, penalty * _RULE_PENALTY)
        richer = _scorecard(both, fit, places, loans)
    return Selection(plain, richer, left_out, twin_of)


def signal_variance(data: Binned, loans: Loans) -> float:
    """The variance of the log-odds, in a first fit of every input."""
    fit = regress(_candidates(data, loans)[0], data.places, loans)
    return float(np.cov(fit.log_odds, aweights=loans.weights))


def _candidates(
    data: Binned, loans: Loans
) -> tuple[list[Curve], dict[str, Exclusion], dict[str, str]]:
    """Of twins, one with a declared direction speaks for the rest, or else the most telling."""
    curves, defaults = [], loans.weights * loans.defaulted
    for index, bins in enumerate(data.bins):
        at = nearest(data.places[:, index])
        counts = (
            np.bincount(at, w, len(bins.rows)).astype(float) for w in (loans.weights, defaults)
        )
        trend = find_trend(bins, *counts, free=bins.name in data.free)
        curves.append(Curve.fine(index, bins, trend, data.shrinkage * loans.cases))
    curves.sort(key=lambda c: (not getattr(c.bins.spec, "monotone", None), -round(c.trend.signal)))
    kept: list[Curve] = []
    left_out: dict[str, Exclusion] = {}
    twin_of = {}
    for curve in curves:
        name = curve.bins.name
        if curve.bins.spec.formula:  # Rules on it could undo the direction of an operand.
            left_out[name] = "formula"
        elif twin := next((other for other in kept if data.twins[curve.index, other.index]), None):
            left_out[name], twin_of[name] = "twin", twin.bins.name
        elif curve.rules < 2 or _is_noise(curve):
            left_out[name] = "weak"
        elif len(kept) == _MOST_CANDIDATES:
            left_out[name] = "no_room"
        else:
            kept.append(curve)
    return sorted(kept, key=lambda curve: curve.index), left_out, twin_of


def _is_noise(curve: Curve) -> bool:
    """Among many values some always look risky, so a long list must beat chance on its own."""
    values = curve.bins.known if curve.bins.is_category else 0
    return values > _FEW_VALUES and curve.trend.signal < 2 * CLEAR * np.sqrt(2 * values)


def _likelihood_lost(
    quadratic: Quadratic, coefficients: Floats, groups: Sequence[Integers]
) -> Floats:
    """The log-likelihood that is lost without each group, once the rest has made up for it."""
    worth, active = np.zeros(len(groups)), np.flatnonzero(coefficients)
    if not len(active):
        return worth
    # With the curvature as L·L', the coefficients' covariance is root'·root.
    root, _ = dtrtri(np.linalg.cholesky(quadratic.curvature[np.ix_(active, active)]), lower=True)
    places = np.searchsorted(active, np.arange(len(coefficients)))
    for index, group in enumerate(groups):
        if len(own := group[coefficients[group] != 0]):
            part, heights = root[:, places[own]], coefficients[own]
            covariance = part.T @ part
            scaled = (
                np.linalg.solve(covariance, heights) if own[1:].size else heights / covariance[0]
            )
            worth[index] = heights @ scaled / 2
    return worth


def _best_inputs(
    curves: list[Curve], fit: Fit, penalty: float, left_out: dict[str, Exclusion]
) -> tuple[list[Curve], list[Floats]]:
    kept, found = list(range(len(curves))), fit.coefficients
    while kept:
        worth = _likelihood_lost(fit.quadratic, found, [fit.spans[index] for index in kept])
        excess = max(len(kept) - MOST_FACTORS, int((worth < penalty).sum()))
        if excess <= 0:
            break
        # A few at a time, since each of two similar inputs looks idle beside the other.
        for at in sorted(np.argsort(worth)[: 1 + excess // 4], reverse=True):
            left_out[curves[kept.pop(at)].bins.name] = "weak" if worth[at] < penalty else "no_room"
        found = fit.quadratic.minimum(found, [fit.spans[index] for index in kept])
    against = (fit.quadratic.curvature @ found - fit.quadratic.pull) * (
        (fit.quadratic.lowest == 0) * 1.0 - (fit.quadratic.highest == 0)
    )
    for curve, span in zip(curves, fit.spans, strict=True):
        ramps = span[: len(curve.ramps)]
        noise = np.sqrt(fit.quadratic.curvature[np.ix_(ramps, ramps)].sum())
        if left_out.get(curve.bins.name) == "weak" and against[ramps].sum() > CLEAR * noise:
            left_out[curve.bins.name] = "reversed"
    pairs = [(curves[index], found[fit.spans[index]]) for index in kept]
    return [replace(c, steps=own[: len(c.ramps)]) for c, own in pairs], [own for _, own in pairs]


def _simplified(curves: list[Curve], fit: Fit, penalty: float) -> list[Curve]:
    """Each with as many ramps as earn their penalty, which rises while there are too many rules."""
    choices = list(map(Curve.simplifications, curves, fit.by_factor, fit.information))
    for cost in penalty * np.geomspace(1, 10, 12):
        chosen = [own[np.argmin([lost + cost * c.rules for lost, c in own])][1] for own in choices]
        if sum(curve.rules for curve in chosen) <= MOST_RULES:
            break
    return [curve for curve in chosen if curve.rules > 1]


def _pruned(
    factors: list[Part], places: Singles, loans: Loans, start: Sequence[Floats], penalty: float
) -> tuple[list[Part], Fit]:
    """Drop the ramp or the factor that is worth least per rule, for as long as there is cause."""
    factors, fit = list(factors), regress(factors, places, loans, start)
    found, spans = fit.coefficients, list(fit.spans)
    while factors:
        crowded = len(factors) > MOST_FACTORS
        removals = [removal for removal in _removals(factors) if removal[1] is None or not crowded]
        groups = [spans[at] if ramp is None else spans[at][[ramp]] for at, ramp in removals]
        worth = _likelihood_lost(fit.quadratic, found, groups)
        worth /= [factors[at].rules if ramp is None and not crowded else 1 for at, ramp in removals]
        worth *= [np.abs(found[group]).max() >= _LEAST_STEP for group in groups]
        if (
            not crowded
            and worth.min() >= penalty / 2
            and sum(f.rules for f in factors) <= MOST_RULES
        ):
            break
        at, ramp = removals[worth.argmin()]
        if ramp is not None and isinstance(curve := factors[at], Curve):
            factors[at] = replace(curve, ramps=np.delete(curve.ramps, ramp, axis=0))
            spans[at] = np.delete(spans[at], ramp)
        else:
            del factors[at], spans[at]
        found = fit.quadratic.minimum(found, spans)
    return factors, regress(factors, places, loans, [found[span] for span in spans])


def _removals(factors: Sequence[Curve | Interaction]) -> list[tuple[int, int | None]]:
    """Each factor, and each ramp that can go without taking its factor along."""
    removals: list[tuple[int, int | None]] = [(at, None) for at in range(len(factors))]
    for at, factor in enumerate(factors):
        if isinstance(factor, Curve) and factor.rules > 2:
            removals += [(at, ramp) for ramp in range(len(factor.ramps))]
    return removals


def _scorecard(
    factors: Sequence[Curve | Interaction], fit: Fit, places: Singles, loans: Loans
) -> Scorecard:
    all_effects, log_odds, in_book = [], np.zeros(len(places)), loans.in_book
    gaps = np.sum([f.places(places) >= f.bins.known for f in factors if isinstance(f, Curve)], 0)
    for factor, own, information in zip(factors, fit.by_factor, fit.information, strict=True):
        effects = factor.design.basis @ own
        ruled = np.ones(len(effects))
        if isinstance(factor, Curve):
            _cap_missing_points(factor.bins, effects, information, factor.places(places), gaps)
            ruled[factor.bins.known :] = 0
            ruled[factor.bins.missing_bins] = 1
        effects -= np.average(look_up(effects, factor.places(places)), weights=in_book.weights)
        all_effects.append(effects * ruled)
        log_odds += look_up(all_effects[-1], factor.places(places))
    base = intercept(log_odds, loans)
    return Scorecard(factors, all_effects, base, log_odds + base)


def _cap_missing_points(
    bins: Bins, effects: Floats, information: Floats, places: Singles, gaps: Integers
) -> None:
    """Hiding a value beats the worst value, or the average one, only on clear evidence.

    `gaps` counts each row's. Those that come together, as in a thin file, share the doubt about the
    worst value, or one applicant would be given the worst of every input.
    """
    for at in bins.missing_bins:
        doubt, together = CLEAR / np.sqrt(information[at] + 1e-9), gaps[places == at].mean()
        rivals = (effects[: bins.known].max(), doubt / together), (0.0, doubt)
        unbeaten = (rival for rival, margin in rivals if rival < effects[at] + margin)
        effects[at] = max([effects[at], *unbeaten])

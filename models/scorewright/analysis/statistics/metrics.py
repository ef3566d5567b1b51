"""How well a score ranks and predicts defaults, with 95% intervals.

`risk` is any figure that rises with the risk of default, one for each row of the sample.
Every figure uses the sample's weights, and none depends on their scale.
"""

import math

import msgspec
import numpy as np
from numpy.typing import ArrayLike

from scorewright.analysis.statistics.sample import Sample, effective_size
from scorewright.compiled import Floats, Integers
from scorewright.errors import DataError

Z_95 = 1.959964


class Estimate(msgspec.Struct, frozen=True):
    """A figure and the ends of its 95% interval."""

    value: float
    low: float
    high: float


class Grade(msgspec.Struct, frozen=True):
    """Applicants of similar predicted risk, and what became of them. Counts are of rows."""

    rows: int
    defaults: int
    predicted: float
    observed: Estimate


class Performance(msgspec.Struct, frozen=True):
    """One scorer on one set of rows. A calibration slope under 1 means overconfidence."""

    auc: Estimate
    gini: Estimate
    ks: Estimate
    brier: Estimate
    log_loss: Estimate
    calibration_slope: Estimate
    grades: list[Grade]


def performance(log_odds: Floats, sample: Sample) -> Performance:
    """Every figure for predicted log-odds of default."""
    area = auc(log_odds, sample)
    probability = probability_of(log_odds)
    return Performance(
        auc=area,
        gini=gini(area),
        ks=ks(log_odds, sample),
        brier=brier(probability, sample),
        log_loss=mean_of(log_losses(log_odds, sample), sample),
        calibration_slope=calibration_slope(log_odds, sample),
        grades=grades(probability, sample),
    )


def auc(risk: Floats, sample: Sample) -> Estimate:
    """The chance that a default ranks above a repayment, with DeLong's interval."""
    return _estimate(*_delong(_placements(risk, sample), sample), 0, 1)


def auc_gain(risk: Floats, rival: Floats, sample: Sample) -> Estimate:
    """The difference of two AUCs on the same rows, with DeLong's paired interval."""
    gains = _placements(risk, sample) - _placements(rival, sample)
    return _estimate(*_delong(gains, sample), -1, 1)


def gini(area: Estimate) -> Estimate:
    """The accuracy ratio that goes with an AUC."""
    return Estimate(2 * area.value - 1, 2 * area.low - 1, 2 * area.high - 1)


def ks(risk: Floats, sample: Sample) -> Estimate:
    """The widest gap between the two outcomes' distributions; the interval is for that cut."""
    bad, good = (np.cumsum(share).clip(0, 1) for share in _shares(risk, sample)[:2])
    at = np.argmax(np.abs(good - bad))
    variance = sum(
        share[at] * (1 - share[at]) / effective_size(sample.weights[sample.defaulted == outcome])
        for share, outcome in ((bad, 1), (good, 0))
    )
    return _estimate(abs(good[at] - bad[at]), variance, 0, 1)


def roc_curve(risk: Floats, sample: Sample) -> tuple[Floats, Floats]:
    """The shares of repayments and of defaults turned away, as the cut-off tightens."""
    bad, good, _ = _shares(risk, sample)
    return np.append(0.0, np.cumsum(good[::-1])), np.append(0.0, np.cumsum(bad[::-1]))


def brier(probability: Floats, sample: Sample) -> Estimate:
    return mean_of((probability - sample.defaulted) ** 2, sample)


def log_losses(log_odds: Floats, sample: Sample) -> Floats:
    """The log loss of each row."""
    return np.logaddexp(0, log_odds) - sample.defaulted * log_odds


def mean_of(losses: Floats, sample: Sample) -> Estimate:
    """The mean of figures that cannot be negative."""
    return _estimate(*_mean(losses, sample.weights), 0, math.inf)


def calibration_slope(log_odds: Floats, sample: Sample) -> Estimate:
    """The slope of a logistic regression of outcomes on predictions: 1 is right."""
    (_, slope), covariance = fit_logistic(log_odds[np.newaxis], sample)
    return _estimate(slope, covariance[1, 1], -math.inf, math.inf)


def grades(probability: Floats, sample: Sample, count: int = 10) -> list[Grade]:
    """Predicted and observed default rates in groups of about equal size, safest first."""
    edges = quantiles(probability, np.arange(1, count) / count, sample.weights)
    grade, found = np.searchsorted(edges, probability), []
    for rows in (grade == each for each in np.unique(grade)):
        part = sample.outcomes[rows]
        observed = share_of(part.defaulted, part.weights)
        found.append(Grade(len(part), part.defaults, part.mean(probability[rows]), observed))
    return found


def quantiles(values: Floats, shares: Floats, weights: Floats) -> Floats:
    """The lowest value that each share of the weight does not exceed."""
    order = np.argsort(values)
    reached = (np.cumsum(weights[order]) / weights.sum()).round(9)  # Alike on every scale.
    return np.asarray(values[order[np.searchsorted(reached, np.round(shares, 9))]])


def share_of(holds: ArrayLike, weights: Floats) -> Estimate:
    """The weighted share of the rows for which something holds."""
    return rate(*effective_counts(holds, weights))


def effective_counts(holds: ArrayLike, weights: Floats) -> tuple[float, float]:
    """Events and rows of an unweighted sample with the same share, known as surely."""
    flags = np.asarray(holds, bool)
    share = float(weights[flags].sum() / weights.sum())
    # Without events, or without others, they are taken to weigh what the rest do.
    parts = (weights[part] if part.any() else weights for part in (flags, ~flags))
    event, other = (float(part @ part / part.sum()) for part in parts)
    rows = effective_rows(share, float(weights.sum()), event, other)
    return share * rows, rows


def effective_rows(share: float, total: float, event: float, other: float) -> float:
    """From the total weight, and the typical weight (Σw² / Σw) of an event and of another row.

    It is the size at which a binomial share has the weighted share's variance. Kish's size would
    waste most of the defaults in a book whose good loans were sampled.
    """
    return total / (event + share * (other - event))


def rate(events: float, rows: float) -> Estimate:
    """A share with Wilson's interval, which holds for few events."""
    events = min(events, rows)
    centre = (events + Z_95**2 / 2) / (rows + Z_95**2)
    reach = Z_95 * math.sqrt(events * (rows - events) / rows + Z_95**2 / 4) / (rows + Z_95**2)
    return Estimate(events / rows, max(centre - reach, 0.0), min(centre + reach, 1.0))


def probability_of(log_odds: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(log_odds / 2)


def shift_to(rate: float, log_odds: Floats, weights: Floats) -> float:
    """What to add to the log-odds, for the mean probability of default to be `rate`."""
    shift, shares = 0.0, weights / weights.sum()
    for _ in range(30):
        predicted = probability_of(log_odds + shift)
        step = (rate - shares @ predicted) / (shares @ (predicted * (1 - predicted)) + 1e-12)
        shift += float(np.clip(step, -1, 1))
        if abs(step) < 1e-12:
            break
    return shift


def fit_logistic(predictors: Floats, sample: Sample) -> tuple[Floats, Floats]:
    """Regress outcomes on a few predictors [count, rows]: intercept and slopes, and covariance."""
    centre = predictors.mean(axis=1)
    spread = np.where(np.ptp(predictors, axis=1) > 0, predictors.std(axis=1), 1.0)
    design = np.vstack([np.ones(len(sample)), ((predictors.T - centre) / spread).T])
    # Too slight to bias a real fit, but keeps the slopes finite where the outcomes separate.
    ridge = 1e-2 * np.eye(len(design))
    weighted = design * (sample.weights / sample.weights.mean())
    fitted = np.zeros(len(design))
    for _ in range(50):
        probability = probability_of(fitted @ design)
        errors = sample.defaulted - probability
        curvature = (weighted * (probability * (1 - probability))) @ design.T + ridge
        step = np.linalg.solve(curvature, weighted @ errors - ridge @ fitted)
        longest = np.abs(step).max()
        fitted += step / max(1.0, longest / 2)  # A full Newton step overshoots on long tails.
        if longest < 1e-6:
            break
    covariance = np.linalg.inv(curvature)
    if sample.is_weighted:  # A weight is no count of observations: the sandwich estimate.
        covariance = covariance @ ((weighted * errors**2) @ weighted.T + ridge) @ covariance
    unscale = np.diag(np.append(1.0, 1 / spread))
    unscale[0, 1:] = -centre / spread
    return unscale @ fitted, unscale @ covariance @ unscale.T


def _shares(risk: Floats, sample: Sample) -> tuple[Floats, Floats, Integers]:
    """The shares of the defaults and of the repayments at each distinct risk, and each row's."""
    if not (sample.defaults and sample.repayments):
        raise DataError("ranking figures need both defaults and repayments")
    level = np.unique(risk, return_inverse=True)[1]
    outcomes = sample.defaulted, 1 - sample.defaulted
    bad, good = (np.bincount(level, each * sample.weights) for each in outcomes)
    return bad / bad.sum(), good / good.sum(), level


def _placements(risk: Floats, sample: Sample) -> Floats:
    """For each row, the share of the other outcome that it is ranked rightly against."""
    bad, good, level = _shares(risk, sample)
    goods_below, bads_above = np.cumsum(good) - good / 2, 1 - np.cumsum(bad) + bad / 2
    return np.where(sample.defaulted == 1, goods_below[level], bads_above[level])


def _delong(placements: Floats, sample: Sample) -> tuple[float, float]:
    bad = sample.defaulted == 1
    (area, of_bad), (_, of_good) = (_mean(placements[r], sample.weights[r]) for r in (bad, ~bad))
    return area, of_bad + of_good


def _mean(figures: Floats, weights: Floats) -> tuple[float, float]:
    """A weighted mean, and its variance."""
    shares, rows = weights / weights.sum(), len(figures)
    mean = float(np.average(figures, weights=weights))
    return mean, float(np.square(shares * (figures - mean)).sum()) * rows / max(rows - 1, 1)


def _estimate(value: float, variance: float, least: float, most: float) -> Estimate:
    reach = Z_95 * math.sqrt(variance)
    return Estimate(float(value), float(max(value - reach, least)), float(min(value + reach, most)))

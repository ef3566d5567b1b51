"""How well a score ranks and predicts defaults, with 95% intervals.

`risk` is any figure that rises with the risk of default, one for each row of the sample.
"""

import math

import msgspec
import numpy as np

from scorewright.analysis.statistics.sample import Sample
from scorewright.compiled import Floats
from scorewright.errors import DataError

Z_95 = 1.959964


class Estimate(msgspec.Struct, frozen=True):
    """A figure and the ends of its 95% interval."""

    value: float
    low: float
    high: float


class Grade(msgspec.Struct, frozen=True):
    """Applicants of similar predicted risk, and what became of them."""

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
        log_loss=mean_of(log_losses(log_odds, sample)),
        calibration_slope=calibration_slope(log_odds, sample),
        grades=grades(probability, sample),
    )


def auc(risk: Floats, sample: Sample) -> Estimate:
    """The chance that a default ranks above a repayment, with DeLong's interval."""
    bad, good = _shares(risk, sample)
    goods_below = np.cumsum(good) - good / 2
    bads_above = 1 - np.cumsum(bad) + bad / 2
    area = float(bad @ goods_below)
    variance = bad @ (goods_below - area) ** 2 / max(sample.defaults - 1, 1)
    variance += good @ (bads_above - area) ** 2 / max(sample.repayments - 1, 1)
    return _estimate(area, float(variance), 0, 1)


def gini(area: Estimate) -> Estimate:
    """The accuracy ratio that goes with an AUC."""
    return Estimate(2 * area.value - 1, 2 * area.low - 1, 2 * area.high - 1)


def ks(risk: Floats, sample: Sample) -> Estimate:
    """The widest gap between the two outcomes' distributions; the interval is for that cut."""
    bad, good = (np.cumsum(share).clip(0, 1) for share in _shares(risk, sample))
    at = np.argmax(np.abs(good - bad))
    variance = bad[at] * (1 - bad[at]) / sample.defaults
    variance += good[at] * (1 - good[at]) / sample.repayments
    return _estimate(abs(good[at] - bad[at]), variance, 0, 1)


def roc_curve(risk: Floats, sample: Sample) -> tuple[Floats, Floats]:
    """The shares of repayments and of defaults turned away, as the cut-off tightens."""
    bad, good = _shares(risk, sample)
    return np.append(0.0, np.cumsum(good[::-1])), np.append(0.0, np.cumsum(bad[::-1]))


def brier(probability: Floats, sample: Sample) -> Estimate:
    return mean_of((probability - sample.defaulted) ** 2)


def log_losses(log_odds: Floats, sample: Sample) -> Floats:
    """The log loss of each row."""
    return np.logaddexp(0, log_odds) - sample.defaulted * log_odds


def mean_of(losses: Floats) -> Estimate:
    """The mean of figures that cannot be negative."""
    return _estimate(losses.mean(), losses.var() / max(len(losses) - 1, 1), 0, math.inf)


def calibration_slope(log_odds: Floats, sample: Sample) -> Estimate:
    """The slope of a logistic regression of outcomes on predictions: 1 is right."""
    (_, slope), covariance = fit_logistic(log_odds[np.newaxis], sample)
    return _estimate(slope, covariance[1, 1], -math.inf, math.inf)


def grades(probability: Floats, sample: Sample, count: int = 10) -> list[Grade]:
    """Predicted and observed default rates in groups of about equal size, safest first."""
    edges = np.quantile(probability, np.arange(1, count) / count, method="lower")
    grade = np.searchsorted(edges, probability)
    rows, defaults, expected = (
        np.bincount(grade, w) for w in (None, sample.defaulted, probability)
    )
    return [
        Grade(int(n), int(bad), float(total / n), rate(int(bad), int(n)))
        for n, bad, total in zip(rows, defaults, expected, strict=True)
        if n
    ]


def rate(events: int, rows: int) -> Estimate:
    """A share with Wilson's interval, which holds for few events."""
    centre = (events + Z_95**2 / 2) / (rows + Z_95**2)
    reach = Z_95 * math.sqrt(events * (rows - events) / rows + Z_95**2 / 4) / (rows + Z_95**2)
    return Estimate(events / rows, max(centre - reach, 0.0), min(centre + reach, 1.0))


def probability_of(log_odds: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(log_odds / 2)


def fit_logistic(predictors: Floats, sample: Sample) -> tuple[Floats, Floats]:
    """Regress outcomes on a few predictors [count, rows]: intercept and slopes, and covariance."""
    centre = predictors.mean(axis=1)
    spread = np.where(np.ptp(predictors, axis=1) > 0, predictors.std(axis=1), 1.0)
    design = np.vstack([np.ones(len(sample)), ((predictors.T - centre) / spread).T])
    # Too slight to bias a real fit, but keeps the slopes finite where the outcomes separate.
    ridge = 1e-2 * np.eye(len(design))
    weights = np.zeros(len(design))
    for _ in range(50):
        probability = probability_of(weights @ design)
        curvature = (design * (probability * (1 - probability))) @ design.T + ridge
        step = np.linalg.solve(
            curvature, design @ (sample.defaulted - probability) - ridge @ weights
        )
        longest = np.abs(step).max()
        weights += step / max(1.0, longest / 2)  # A full Newton step overshoots on long tails.
        if longest < 1e-6:
            break
    unscale = np.diag(np.append(1.0, 1 / spread))
    unscale[0, 1:] = -centre / spread
    return unscale @ weights, unscale @ np.linalg.inv(curvature) @ unscale.T


def _shares(risk: Floats, sample: Sample) -> tuple[Floats, Floats]:
    """The share of all defaults, and of all repayments, at each distinct risk, lowest first."""
    if not (sample.defaults and sample.repayments):
        raise DataError("ranking figures need both defaults and repayments")
    level = np.unique(risk, return_inverse=True)[1]
    bad, good = (np.bincount(level, each) for each in (sample.defaulted, 1 - sample.defaulted))
    return bad / bad.sum(), good / good.sum()


def _estimate(value: float, variance: float, least: float, most: float) -> Estimate:
    reach = Z_95 * math.sqrt(variance)
    return Estimate(float(value), float(max(value - reach, least)), float(min(value + reach, most)))

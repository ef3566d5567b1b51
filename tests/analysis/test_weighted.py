import msgspec
import numpy as np
import pytest
from sklearn.metrics import brier_score_loss, roc_auc_score

from scorewright.analysis.statistics.calibration import totals, verdicts
from scorewright.analysis.statistics.metrics import (
    auc,
    auc_gain,
    calibration_slope,
    performance,
    probability_of,
    share_of,
)
from scorewright.analysis.statistics.sample import Sample


def sampled_book(seed, rows=8000):
    """True log-odds, and a sample that keeps every default and a tenth of the good loans."""
    random = np.random.default_rng(seed)
    log_odds = random.normal(-3, 1, rows)
    defaulted = random.random(rows) < probability_of(log_odds)
    kept = defaulted | (random.random(rows) < 0.1)
    return log_odds[kept], Sample.of(defaulted[kept], np.where(defaulted[kept], 1, 10))


def flat(figures):
    if isinstance(figures, dict):
        figures = list(figures.values())
    return [n for each in figures for n in flat(each)] if isinstance(figures, list) else [figures]


def test_weighted_figures_agree_with_scikit_learn():
    log_odds, sample = sampled_book(0)
    weights = sample.weights * np.random.default_rng(0).uniform(0.2, 3, len(sample))
    found = performance(log_odds.round(1), Sample.of(sample.defaulted, weights))
    given = sample.defaulted, probability_of(log_odds.round(1))
    assert found.auc.value == pytest.approx(roc_auc_score(*given, sample_weight=weights))
    assert found.brier.value == pytest.approx(brier_score_loss(*given, sample_weight=weights))


@pytest.mark.parametrize("scale", [1e-6, 0.1, 1e6])
def test_no_figure_or_interval_depends_on_the_scale(scale):
    log_odds, sample = sampled_book(1)

    def figures(sample):
        whole = totals(probability_of(log_odds), sample)
        found = [performance(log_odds, sample), auc_gain(log_odds, log_odds.round(), sample)]
        return flat(msgspec.to_builtins([*found, whole.observed, whole.too_many]))

    scaled = Sample.of(sample.defaulted, sample.weights * scale)
    assert figures(scaled) == pytest.approx(figures(sample))


def test_intervals_cover_the_truth_95_times_in_100():
    log_odds, sample = sampled_book(0, 1_000_000)
    truths = auc(log_odds, sample).value, 1, sample.default_rate
    covered, alarms = [], 0
    for seed in range(1, 301):
        log_odds, sample = sampled_book(seed)
        rate = share_of(sample.defaulted, sample.weights)
        found = auc(log_odds, sample), calibration_slope(log_odds, sample), rate
        covered.append([e.low < truth < e.high for e, truth in zip(found, truths, strict=True)])
        alarms += verdicts([totals(probability_of(log_odds), sample)]) != ["consistent"]
    assert np.mean(covered, axis=0) == pytest.approx(0.95, abs=0.035)
    assert alarms <= 12

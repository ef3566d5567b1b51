import numpy as np
import pytest
from scipy.stats import binomtest, ks_2samp
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import brier_score_loss, log_loss, roc_auc_score

from scorewright.analysis.statistics import metrics
from scorewright.analysis.statistics.sample import Sample
from scorewright.errors import DataError


def draw(rows, seed=0):
    random = np.random.default_rng(seed)
    log_odds = random.normal(-1, 1.2, rows).round(1)  # Rounded, so that there are ties.
    return log_odds, Sample.of(random.random(rows) < metrics.probability_of(log_odds))


def test_figures_agree_with_other_libraries():
    log_odds, sample = draw(2000)
    bad = sample.defaulted
    found, probability = metrics.performance(log_odds, sample), metrics.probability_of(log_odds)
    assert found.auc.value == pytest.approx(roc_auc_score(bad, log_odds))
    assert found.gini.value == pytest.approx(2 * found.auc.value - 1)
    assert found.ks.value == pytest.approx(ks_2samp(log_odds[bad == 1], log_odds[bad == 0])[0])
    assert found.brier.value == pytest.approx(brier_score_loss(bad, probability))
    assert found.log_loss.value == pytest.approx(log_loss(bad, probability))
    slope = LogisticRegression(C=1e9).fit(log_odds[:, None], bad).coef_[0, 0]
    assert found.calibration_slope.value == pytest.approx(slope, abs=1e-3)
    goods, bads = metrics.roc_curve(log_odds, sample)
    assert np.trapezoid(bads, goods) == pytest.approx(found.auc.value)
    assert sum(grade.rows for grade in found.grades) == 2000
    assert sum(grade.defaults for grade in found.grades) == bad.sum()


def test_the_interval_of_the_auc_holds_the_truth_19_times_in_20():
    truth = metrics.auc(*draw(400_000)).value
    estimates = [metrics.auc(*draw(400, seed)) for seed in range(1, 601)]
    assert 0.92 < np.mean([found.low <= truth <= found.high for found in estimates]) < 0.975


@pytest.mark.parametrize("events", [0, 3, 40])
def test_rates_have_wilsons_interval(events):
    expected = binomtest(events, 40).proportion_ci(method="wilson")
    found = metrics.rate(events, 40)
    assert (found.low, found.high) == pytest.approx(tuple(expected), abs=1e-6)


def test_constant_and_perfect_scores_give_finite_figures():
    bad = np.arange(40) % 2.0
    assert metrics.performance(np.zeros(40), Sample.of(bad)).auc.value == 0.5
    perfect = metrics.performance(bad * 4 - 2, Sample.of(bad))
    assert perfect.auc.value == 1
    assert np.isfinite(perfect.calibration_slope.high)


def test_one_outcome_alone_is_refused():
    with pytest.raises(DataError, match="both defaults and repayments"):
        metrics.auc(np.arange(5.0), Sample.of(np.zeros(5)))

import msgspec
import numpy as np
import polars as pl
import pytest
from scipy import stats
from sklearn.metrics import roc_auc_score

from scorewright.analysis.backtest import Outcomes, backtest
from scorewright.analysis.monitoring import Monitoring, Reviews, monitor
from scorewright.analysis.statistics.calibration import binomial_test, jeffreys_test
from scorewright.analysis.statistics.drift import stability
from scorewright.analysis.statistics.fairness import adverse_impact
from scorewright.analysis.statistics.significance import holm_levels
from scorewright.analysis.tally import Tallier
from scorewright.document.decision import Scale
from scorewright.scoring.batch import Batch
from tests.analysis.book import applications, trained, values_of
from tests.models import dials


def findings(values, model=None, tallier=None, **more):
    model, batch = model or trained(), Batch(np.ascontiguousarray(values), {})
    tally = (tallier or Tallier(model)).count(batch, model.decide(batch, reasons=False))
    return monitor(model.document, tally, **more)


def test_check_values():
    assert jeffreys_test(500, 15, 0.02) == pytest.approx(0.062254, abs=5e-7)
    assert binomial_test(500, 15, 0.02) == pytest.approx(0.081357, abs=5e-7)


@pytest.mark.parametrize(("n", "d", "pd"), [(40, 0, 0.1), (40, 40, 0.9), (10**6, 20300, 0.02)])
def test_the_tests_agree_with_scipy(n, d, pd):
    assert jeffreys_test(n, d, pd) == pytest.approx(stats.beta.cdf(pd, d + 0.5, n - d + 0.5))
    assert binomial_test(n, d, pd) == pytest.approx(stats.binomtest(d, n, pd, "greater").pvalue)


def test_psi_is_the_smoothed_symmetric_divergence_and_finite_with_an_empty_bin():
    found = stability([0, 60, 40, 0], [300, 400, 300, 0])
    now, then = [0.5, 60.5, 40.5], [300.5, 400.5, 300.5]
    assert found.psi == pytest.approx(stats.entropy(now, then) + stats.entropy(then, now))
    assert found.threshold() == pytest.approx((1 / 100 + 1 / 1000) * stats.chi2.ppf(0.95, 2))


def test_thin_bins_are_pooled_unless_they_fill():
    assert stability([50, 48, 1, 1], [500, 480, 10, 10]).bins == 2
    assert stability([70, 30], [1000, 0]).p_value < 1e-6


def test_ten_equal_bins_alarm_four_times_in_a_hundred():
    random = np.random.default_rng(0)
    tests = [stability(now, [10_000] * 10) for now in random.multinomial(100, [0.1] * 10, 4000)]
    assert np.mean([test.psi > test.threshold() for test in tests]) == pytest.approx(0.04, abs=0.01)
    assert np.mean([test.psi > 0.1 for test in tests]) == pytest.approx(0.32, abs=0.03)


def test_holm_stops_at_the_first_failure():
    assert holm_levels([0.04, 0.001, 0.03], 0.05) == pytest.approx([0.025, 0.05 / 3, 0.025])


def test_any_alarm_is_rare_on_resampled_rows():
    values, random = values_of(applications(2000, 0)), np.random.default_rng(0)
    tallier = Tallier(trained())
    samples = (values[:, random.integers(2000, size=100)] for _ in range(1000))
    assert np.mean([bool(findings(rows, tallier=tallier).alarms) for rows in samples]) <= 0.055


@pytest.mark.parametrize(
    "shift",
    [
        (pl.col("income") * 0.7).abs(),
        pl.when(pl.col("age") > 40).then("income"),
        pl.when(pl.col("age") > 40).then("home").otherwise(pl.lit("boat")),
    ],
)
def test_a_planted_shift_is_caught_and_named(shift):
    alarms = findings(values_of(applications(100, 5).with_columns(shift))).alarms
    named = [alarm.subject for alarm in alarms if alarm.code == "input_drift"]
    assert named == [shift.meta.output_name()]


def test_a_shift_must_be_material_as_well_as_beyond_chance():
    def income_drift(factor):
        income = pl.when(pl.col("income") > 0).then(pl.col("income") * factor).otherwise("income")
        found = findings(values_of(applications(20_000, 5).with_columns(income)))
        return found.input_drift[0], [alarm.subject for alarm in found.alarms]

    slight, alarms = income_drift(0.93)
    assert slight.p_value < 1e-6
    assert (slight.status, slight.threshold, alarms) == ("stable", 0.1, [])
    assert "income" in income_drift(0.8)[1]


@pytest.mark.parametrize("rows", [0, 1, 49])
def test_too_little_data_is_an_answer(rows):
    values = values_of(applications(50, 1))[:, :rows]
    found = findings(values, outcomes=Outcomes.of([500, None], [1, 0]))
    parts = found, found.score_drift, *found.input_drift, found.match_index, found.outcomes
    assert {part.status for part in parts} == {"too_little_data"}
    assert msgspec.json.decode(msgspec.json.encode(found), type=Monitoring) == found


def test_a_model_without_training_still_has_its_match_index_watched():
    found = findings(np.tile([0.05, 0.15], (2, 50)), dials(["IF a IS on THEN risk IS high"]))
    assert (found.score_drift.status, found.disagreement) == ("no_reference", None)
    assert found.match_index.mean.value == pytest.approx(0.1)
    assert [alarm.code for alarm in found.alarms] == ["match_index"]


def test_overrides_are_a_share_of_automatic_decisions():
    reviews = Reviews(referrals_approved=9, approvals_overridden=1, declines_overridden=2)
    volumes = findings(values_of(applications(200, 1)), reviews=reviews).volumes
    assert volumes.override_rate.value == 3 / (200 - volumes.referred)


def test_auc_agrees_with_scikit_learn_and_calibration_finds_doubled_odds():
    random = np.random.default_rng(0)
    score = random.normal(560, 30, 20_000).round()
    odds, chance = 50 * 2 ** ((score - 600) / 20), random.random(len(score))
    defaulted = chance < 1 / (1 + odds)
    outcomes = Outcomes.of(score, defaulted)
    found = backtest(Scale(), outcomes)
    assert found.auc.value == pytest.approx(roc_auc_score(defaulted, -score))
    assert {grade.status for grade in found.grades} <= {"consistent", "too_little_data"}
    levels, level = np.unique(score, return_inverse=True)
    counted = Outcomes.of(levels, np.bincount(level, defaulted), np.bincount(level))
    from_counts = backtest(Scale(), counted)
    assert from_counts.auc.value == pytest.approx(found.auc.value)
    assert [g.observed for g in from_counts.grades] == [g.observed for g in found.grades]
    for factor, verdict in ((0.5, "underestimated"), (2, "overestimated")):
        wrong = Outcomes.of(score, chance < 1 / (1 + odds * factor))
        assert backtest(Scale(), wrong).overall.status == verdict


def test_adverse_impact_tells_a_gap_from_chance():
    groups = {"a": (1000, 800), "b": (500, 200), "c": (30, 19), "d": (400, 300), "e": (5, 5)}
    (found,) = adverse_impact({"origin": groups})
    verdicts = [group.status for group in found.groups]
    assert verdicts == ["reference", "adverse", "within", "flagged", "too_little_data"]
    assert found.groups[1].ratio.value == 0.5


def test_a_group_that_could_point_to_a_person_is_not_named():
    groups = {"north": (40, 30), "1961-04-12": (1, 1), "1975-10-03": (4, 0), "": (2, 1)}
    (found,) = adverse_impact({"origin": groups})
    counts = [(group.name, group.decisions, group.approvals) for group in found.groups]
    assert counts == [("north", 40, 30), ("(all further groups)", 7, 2)]


def test_ages_are_put_in_bands():
    (found,) = adverse_impact({"age": {str(age): (10, 5) for age in range(20, 70)}})
    assert [group.name for group in found.groups] == [f"{n} to {n + 9}" for n in range(20, 70, 10)]

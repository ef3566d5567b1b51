"""Weights and a long-run default rate, through training, tuning and recalibration."""

import numpy as np
import polars as pl
import pytest

import scorewright
from scorewright.analysis.statistics.bins import input_binnings, score_binning
from scorewright.analysis.statistics.drift import stability
from scorewright.learning.options import TrainingOptions
from scorewright.learning.training import run_training
from scorewright.neural.options import NetworkOptions
from scorewright.tables.scoring.inputs import read_batch
from tests.learning.sampled_book import BOOK, RATE, THIN, mean_pd

UNWEIGHTED = THIN.drop("w")
SMALL = NetworkOptions(hidden=(16,), folds=3)


def train(frame, **options):
    return scorewright.train(frame, "bad", **options or {"network_limit": 0})


@pytest.fixture(scope="module")
def weighted():
    options = TrainingOptions(weight="w", network=SMALL, approval_rate=0.7)
    return run_training(THIN, "bad", options=options, with_costs=False)


def test_a_book_without_nine_tenths_of_its_good_loans_predicts_as_the_whole(weighted):
    model, summary = weighted
    assert mean_pd(model) == pytest.approx(RATE, rel=0.1)
    assert mean_pd(train(UNWEIGHTED)) > 4 * RATE
    assert "w" not in model.document.inputs
    assert (summary.rows.used, summary.rows.weight) == (len(THIN), "w")
    for figures in summary.figures.values():
        assert np.mean([grade.predicted for grade in figures.grades]) == pytest.approx(RATE, 0.1)


def test_the_cut_offs_and_the_rules_rates_are_those_of_the_book(weighted):
    model, summary = weighted
    decisions = model.score_table(BOOK, reasons=False)["decision"]
    assert (decisions == "approve").mean() == pytest.approx(0.7, abs=0.03)
    assert 0.05 < (decisions == "refer").mean() <= 0.1
    rules = summary.factors[0].rules
    assert sum(rule.share * rule.default_rate for rule in rules) == pytest.approx(RATE, rel=0.1)


def test_drift_is_measured_from_the_book_and_not_from_the_sample(weighted):
    model, _ = weighted
    income, scores = read_batch(model, BOOK).values[0], model.score_table(BOOK)["score"].to_numpy()
    binnings = [input_binnings(model.document, weighted=way)["income"] for way in (True, False)]
    of_book, of_rows = (stability(each.histogram(income), each.trained) for each in binnings)
    assert of_book.p_value > 0.01 > of_rows.p_value
    binning = score_binning(model.document)
    assert stability(binning.histogram(scores), binning.trained).p_value > 0.01


def test_the_scale_of_the_weights_is_no_evidence():
    random = np.random.default_rng(0)
    frame = THIN.with_columns(
        pl.col("w") * random.uniform(0.5, 2, len(THIN)), noise=random.normal(size=len(THIN))
    )
    small, large = (
        train(frame.with_columns(pl.col("w") * scale), weight="w", network_limit=0).document
        for scale in (1e-4, 1e4)
    )
    assert (small.rules, small.factors, small.policy) == (large.rules, large.factors, large.policy)
    assert small.training.inputs == large.training.inputs


@pytest.mark.parametrize("options", [{"network_limit": 40}, {"network_share": 0.9}])
def test_weights_within_an_outcome_reach_the_rules_and_the_network(options):
    # Each loan has a twin with the other outcome and next to no weight.
    loans = BOOK.head(2500).with_columns(w=1.0)
    frame = pl.concat([loans, loans.with_columns(bad=1 - pl.col("bad"), w=1e-4)])
    model = train(frame, weight="w", network=SMALL, **options)
    scored = model.score_table(BOOK, reasons=False)
    assert mean_pd(model) == pytest.approx(loans["bad"].mean(), rel=0.1)
    assert np.corrcoef(scored["score"], BOOK["income"].log())[0, 1] > 0.5
    if "network_share" in options:
        assert np.corrcoef(scored["neural_score"], scored["fuzzy_score"])[0, 1] > 0.8


@pytest.mark.parametrize("options", [{"network_limit": 0}, {"network_share": 0.5}])
def test_a_long_run_rate_far_below_the_rows_undoes_their_sampling(options):
    model = train(UNWEIGHTED, default_rate=RATE, network=SMALL, **options)
    assert mean_pd(model) == pytest.approx(RATE, rel=0.1)


@pytest.mark.parametrize("options", [{"network_limit": 0}, {"network_share": 0.5}])
def test_any_other_long_run_rate_becomes_the_mean_on_the_usual_scale(options):
    loans = BOOK.head(3000)
    model = train(loans, default_rate=0.12, network=SMALL, **options)
    assert mean_pd(model, loans) == pytest.approx(0.12, rel=0.01)
    assert model.calibrated
    assert model.document.scale.odds == 50
    at_that_rate = 600 + 20 * np.log2(0.88 / 0.12 / 50)
    assert model.document.policy.approve_from == pytest.approx(at_that_rate, abs=0.6)


def test_tuning_and_training_again_keep_the_weights_and_the_long_run_rate(weighted):
    assert mean_pd(scorewright.tune(weighted[0], THIN[::3], "bad")) == pytest.approx(RATE, rel=0.2)
    model = train(UNWEIGHTED, default_rate=RATE, network_limit=0)
    for again in (
        scorewright.tune(model, UNWEIGHTED[::3], "bad"),
        train(UNWEIGHTED, base=model, network_limit=0),
    ):
        assert mean_pd(again) == pytest.approx(RATE, rel=0.1)


@pytest.mark.parametrize(
    ("trained_on", "given", "rate"),
    [
        (UNWEIGHTED, {"frame": THIN, "target": "bad", "weight": "w"}, RATE),
        (UNWEIGHTED, {"frame": UNWEIGHTED, "target": "bad", "default_rate": RATE}, RATE),
        (UNWEIGHTED, {"default_rate": RATE}, RATE),
        (BOOK, {"frame": BOOK, "target": "bad", "default_rate": 0.04}, 0.04),
        (BOOK, {"default_rate": 0.04}, 0.04),
        (BOOK, {"default_rate": 0.2}, 0.2),
    ],
)
def test_recalibration_reaches_the_rate_and_moves_no_decision(trained_on, given, rate):
    model = train(trained_on)
    fitted = scorewright.recalibrate(model, **given)
    assert mean_pd(fitted) == pytest.approx(rate, rel=0.02 if trained_on is BOOK else 0.1)
    before, after = (each.score_table(BOOK, reasons=False) for each in (model, fitted))
    assert after["score", "decision"].equals(before["score", "decision"])
    assert fitted.calibrated


def test_one_long_run_rate_replaces_another_and_needs_a_calibrated_model(weighted):
    model = weighted[0]
    direct = scorewright.recalibrate(model, default_rate=0.1)
    twice = scorewright.recalibrate(
        scorewright.recalibrate(model, default_rate=0.01), default_rate=0.1
    )
    assert mean_pd(twice) == pytest.approx(mean_pd(direct), rel=1e-4)
    edited = scorewright.Model(model.document.replace(base_points=500))
    with pytest.raises(scorewright.DataError, match="give it data"):
        scorewright.recalibrate(edited, default_rate=0.1)


@pytest.mark.parametrize(
    ("cell", "cause"),
    [
        (None, "is missing"),
        ("-1", "is negative"),
        ("x", "is not a number"),
        ("inf", "is not a fin"),
    ],
)
def test_a_faulty_weight_is_named(cell, cause):
    frame = THIN.with_columns(THIN["w"].cast(pl.String).scatter(2, cell))
    with pytest.raises(scorewright.DataError, match=f"in row 3, the weight `w` {cause}"):
        train(frame, weight="w")


def test_a_weight_that_drowns_the_others_is_named():
    with pytest.raises(
        scorewright.DataError, match="nearly all of the weight `w`, so the defaults"
    ):
        train(THIN.with_columns(THIN["w"].clone().scatter(0, 99_999)), weight="w")


def test_rows_of_weight_zero_are_left_out_and_counted(weighted):
    frame = THIN.with_columns(THIN["w"].clone().scatter([0, 1], 0))
    rows = scorewright.cutoffs(weighted[0], frame, "bad").rows
    assert (rows.used, rows.left_out) == (len(THIN) - 2, {"the weight `w` is 0": 2})

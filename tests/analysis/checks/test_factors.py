"""Checks of a model whose rules are in several blocks."""

import numpy as np
import polars as pl
import pytest

import scorewright
from scorewright.analysis.checks import check
from tests.analysis.checks.planted import found, move
from tests.scoring.test_factors import factors, factors_data, network

SEEN = {"rows": 500, "defaults": 50}
RENTERS = "IF home IS rent THEN affordability IS poor"


def book(**columns):
    random = np.random.default_rng(0)
    drawn = {
        "income": random.uniform(40, 220, 400),
        "years": random.uniform(0, 6, 400),
        "home": random.choice(["owner", "rent"], 400),
    }
    return pl.DataFrame(drawn).with_columns(**columns)


def serious(model, data=None):
    return [finding for finding in check(model, data).findings if finding.severity != "info"]


@pytest.mark.parametrize("sections", [{}, {"network": network(limit=20)}])
def test_sound_factors_have_no_warning(sections):
    assert serious(factors(**sections), book()) == []


def test_rules_conflict_only_within_a_factor():
    assert not found(factors({"also": "IF income IS low THEN loyalty IS poor"}), "conflict")
    (finding,) = found(factors({"also": "IF income IS low THEN affordability IS good"}), "conflict")
    assert finding.rules == ["low-income", "also"]


def test_a_gap_names_its_factor():
    model = factors({"regular": None})
    (finding,) = [each for each in serious(model) if each.code == "gap"]
    assert "No rule for `loyalty` fires when `years` is at least 5" in finding.message
    assert model.score(finding.example).factors["loyalty"].match_index == 0


def test_a_factor_without_rules_leaves_no_gap():
    assert serious(factors({"newcomer": None, "regular": None}), book()) == []


def test_an_adjustment_against_a_declared_direction_is_an_error():
    flat = {"regular": "IF years IS long THEN loyalty IS poor"}
    data = factors_data(flat, network=network(limit=20))
    data["inputs"]["years"]["monotone"] = "riskier"
    model = scorewright.load(data)
    (finding,) = found(model, "not_monotone")
    assert finding.severity == "error"
    assert move(model, finding) > 0


def test_a_rule_is_hidden_for_the_applicants_of_the_data():
    model = factors({"renter": RENTERS})
    (finding,) = found(model, "hidden_rule", book(home=pl.lit("rent"), income=pl.lit(100)))
    assert (finding.rules, finding.severity) == (["low-income", "renter"], "warning")
    assert "100% of the rows" in finding.message
    assert not found(model, "hidden_rule", book(home=pl.lit("owner")))


def test_without_data_a_hidden_rule_is_sought_among_synthetic_applicants():
    weak = {"renter": f"{RENTERS} WITH 0.1"}
    (finding,) = found(factors(weak), "hidden_rule")
    assert finding.rules == ["renter", "low-income"]
    assert "synthetic applicants" in finding.message
    assert not found(factors(weak, inference={"aggregation": "sum"}), "hidden_rule")


def test_a_rule_of_another_factor_hides_nothing():
    model = factors({"exposed": "IF home IS rent THEN exposure IS poor"})
    assert not found(model, "hidden_rule", book(home=pl.lit("rent")))


def test_neighbouring_terms_with_one_conclusion_do_not_hide_each_other():
    model = factors({"regular": "IF years IS long THEN loyalty IS poor"})
    assert not found(model, "hidden_rule", book(years=pl.col("years") / 2))


def test_only_an_edit_that_moves_scores_outdates_the_calibration():
    fitted = {"calibration": {"fitted_to": factors().document.scorers_hash}}
    assert not found(factors(**fitted, policy={"approve_from": 600}), "not_calibrated")
    assert not found(factors(base_points=560), "not_calibrated")
    (finding,) = found(factors(**fitted, base_points=560), "not_calibrated")
    assert finding.severity == "warning"


def test_in_a_trained_model_only_a_written_term_is_called_unused():
    data = factors_data({"high-income": None})
    data["inputs"]["income"]["terms"]["lavish"] = {"rising": [500, 900]}
    written, trained = (
        [finding.terms[0] for finding in found(scorewright.load(data | more), "unused_term")]
        for more in ({}, {"training": SEEN})
    )
    assert (written, trained) == (["high", "lavish", "good"], ["lavish"])


def test_a_low_match_index_is_traced_to_its_factor():
    years = pl.when(pl.int_range(400) < 40).then("years")
    (finding,) = found(factors(), "match_index_low", book(years=years))
    assert (finding.cause, finding.inputs) == ("missing_data", ["years"])
    assert "The factor that matches worst is `loyalty`" in finding.message


def test_factors_that_each_miss_other_applicants_are_told_from_one_bad_factor():
    first_half = pl.int_range(400) < 190
    data = book(
        years=pl.when(~first_half).then("years"), home=pl.when(first_half).then("home"), income=60
    )
    (finding,) = found(factors(), "match_index_low", data)
    assert (finding.cause, finding.severity) == ("partial_factors", "error")


def test_a_full_match_is_a_finding_only_where_the_terms_miss_the_data():
    on_home = {
        **dict.fromkeys(["low-income", "high-income", "newcomer", "regular"]),
        "exposed": "IF home IS rent THEN exposure IS poor",
        "sheltered": "IF home IS owner THEN exposure IS fair",
    }
    assert serious(factors(on_home), book()) == []
    other_units = book(income=pl.col("income") * 1000, years=pl.col("years") * 365)
    (finding,) = found(factors(), "match_index_high", other_units)
    assert finding.cause == "extreme_terms"

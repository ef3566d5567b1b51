"""Tuning a model with factors."""

from dataclasses import replace

import numpy as np
import pytest

import scorewright
from scorewright.analysis.probing.monotone import find_reversals
from scorewright.learning.preparation.sample import read_sample
from scorewright.learning.tuning import loop, run_tuning
from scorewright.learning.tuning.conclusions import tune_points
from scorewright.learning.tuning.settings import tune_lambda_cuts
from scorewright.learning.tuning.simplification import drop_rules
from scorewright.learning.tuning.variant import Variant
from tests.learning.loans import QUICK, auc_on, loans, written

BOOK, FRESH = loans(2500), loans(6000, seed=1)
RULES = {
    "poor": "IF income IS low THEN earnings IS poor",
    "rich": "IF NOT income IS low THEN earnings IS good",
    "unstated": "IF income IS MISSING THEN earnings IS poor",
    "large": "IF amount IS large THEN size IS poor",
    "small": "IF NOT amount IS large THEN size IS good",
    "late": "if arrears is some then history is poor",
    "clean": "IF NOT arrears IS some THEN history IS good",
    "loud": "IF noise IS loud THEN superstition IS poor",
    "quiet": "IF NOT noise IS loud THEN superstition IS good",
}


def points(poor, good):
    return {"terms": {"poor": {"singleton": poor}, "good": {"singleton": good}}}


def factors(rules=(), **sections):
    """Its points and corners are poor on purpose."""
    inputs = written().document.to_data()["inputs"]
    for name, way in {"income": "safer", "amount": "riskier", "arrears": "riskier"}.items():
        inputs[name]["monotone"] = way
    size = {"poor": {"triangle": [-10, -5, 0]}, "good": {"triangle": [0, 5, 10]}}
    document = {
        "format": 2,
        "name": "written",
        "inputs": inputs,
        "base_points": 520,
        "factors": {
            "earnings": points(-10, 10),
            "size": {"range": [-10, 10], "terms": size},
            "history": points(-40, 0),
            "superstition": points(-15, 15),
        },
        "rules": RULES | dict(rules),
    }
    return scorewright.load(document | sections)


def step(take, model):
    return take(Variant.of(model), read_sample(model, BOOK, "bad"), 0).to_document()


def scores(model, column="score"):
    return model.score_table(BOOK, reasons=False)[column].to_numpy()


def test_tuning_gains_on_new_rows_and_keeps_directions_locked_rules_and_the_mean_score():
    start = factors(locked=["late"])
    model, summary = run_tuning(start, BOOK, "bad")
    assert auc_on(model, FRESH) > auc_on(start, FRESH) + 0.05
    assert model.calibrated
    assert find_reversals(model) == []
    assert model.rules.infer(read_sample(model, FRESH, "bad").values).match_index.min() > 0
    assert scores(model).mean() == pytest.approx(scores(start).mean(), abs=2)
    assert scores(model, "probability_of_default").mean() == pytest.approx(
        BOOK["bad"].mean(), abs=1e-3
    )
    assert model.document.rules["late"] == RULES["late"]
    assert model.document.factors["history"].terms["poor"].spike == -40
    assert any("points of `poor` in `earnings`: -10 → " in c for c in summary.steps[0].changes)


def test_a_variant_scores_as_its_model_does():
    model = scorewright.train(BOOK, "bad", base=factors(), network=QUICK)
    variant, values = Variant.of(model), read_sample(model, BOOK, "bad").values
    for tried in (
        variant,
        variant.with_factor("earnings", lambda_cut=0.4),
        variant.with_settings(lambda_cut=0.6),
        variant,
    ):
        pd = scores(scorewright.Model(tried.to_document()), "probability_of_default")
        assert tried.risk(values) == pytest.approx(np.log(pd / (1 - pd)))


def test_conclusions_keep_their_order_and_a_range_grows_with_its_terms():
    backwards = {
        "late": "IF arrears IS some THEN history IS good",
        "clean": "IF NOT arrears IS some THEN history IS poor",
    }
    data = factors(backwards).document.to_data()
    data["factors"]["history"] = points(-5, 0)
    tuned = step(tune_points, scorewright.load(data)).factors
    poor, good = (shape.spike for shape in tuned["history"].terms.values())
    assert good - poor == 1
    low, high = (shape.triangle for shape in tuned["size"].terms.values())
    assert low[2] == high[0]
    assert tuned["size"].range == (low[0], high[2])
    assert high[2] - low[0] > 30


def test_each_factor_gets_its_own_lambda_cuts():
    tuned = step(tune_lambda_cuts, factors({"always": "ALWAYS superstition IS good"}))
    assert tuned.factors["superstition"].lambda_cut["poor"] == 0.3
    assert tuned.inference == factors().document.inference


def test_a_useless_factor_goes_whole_and_a_rule_that_no_row_tests_stays():
    model = factors({"unknown": "IF home IS MISSING THEN size IS poor"})
    assert step(drop_rules, model).rules.keys() == {"unknown", *RULES} - {"loud", "quiet"}


def test_a_factor_that_breaks_a_direction_is_put_back_and_the_others_gain(monkeypatch):
    better = factors(
        factors={
            **factors().document.to_data()["factors"],
            "history": points(1, 0),
            "superstition": points(0, 1),
        }
    )

    def take(variant, *_):
        return replace(variant, factors=better.document.factors)

    for name, steps in {
        "_FOR_FACTORS": {"Step": take},
        "_ADJUSTMENTS": {},
        "_SIMPLIFICATIONS": {},
    }.items():
        monkeypatch.setattr(loop, name, steps)
    data = factors().document.to_data()
    data["factors"]["history"] = points(-1, 0)
    start = scorewright.load(data)
    model, summary = run_tuning(start, BOOK, "bad")
    assert summary.steps[0].kept
    assert model.document.factors["history"] == start.document.factors["history"]
    assert model.document.factors["superstition"].terms["poor"].spike == 0


@pytest.mark.parametrize("start", [factors, written])
def test_an_adjusting_network_stays_with_its_inputs(start):
    trained = scorewright.train(BOOK, "bad", base=start(), network=QUICK)
    model, summary = run_tuning(trained, BOOK, "bad")
    assert "not_held_out" in {note.code for note in summary.notes}
    assert summary.auc_before.value == pytest.approx(auc_on(trained, BOOK, "fuzzy_score"), abs=5e-3)
    assert model.document.network == trained.document.network
    assert model.document.scored_inputs == trained.document.scored_inputs
    assert model.calibrated
    assert auc_on(model, FRESH) > auc_on(trained, FRESH)

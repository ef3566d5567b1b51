from dataclasses import replace

import numpy as np
import pytest

from scorewright.analysis.probing.monotone import find_reversals
from scorewright.learning import tune
from scorewright.learning.preparation.sample import read_sample
from scorewright.learning.tuning import loop, run_tuning
from scorewright.learning.tuning.settings import tune_lambda_cuts
from scorewright.learning.tuning.shapes import tune_corners
from scorewright.learning.tuning.simplification import drop_conditions, drop_rules, merge_terms
from scorewright.learning.tuning.variant import Variant
from tests.learning.loans import RULES, auc_on, loans, written

BOOK, FRESH = loans(1500), loans(6000, seed=1)


def step(take, model):
    sample = read_sample(model, BOOK, "bad")
    variant = take(Variant.of(model), sample, 0)
    return variant.to_document()


def with_terms(name, **terms):
    inputs = written().document.to_data()["inputs"]
    inputs[name]["terms"] |= terms
    return inputs


@pytest.fixture(scope="module")
def tuned():
    return run_tuning(written(locked=["large"]), BOOK, "bad")


def test_tuning_gains_on_new_rows_and_says_what_it_did(tuned):
    model, summary = tuned
    assert auc_on(model, FRESH) > auc_on(written(), FRESH) + 0.02
    assert model.calibrated
    kept = [step for step in summary.steps if step.kept]
    assert all(step.changes for step in kept)
    gain = summary.auc_after.value - summary.auc_before.value
    assert sum(step.auc_gain for step in kept) == pytest.approx(gain)


def test_crisp_and_locked_rules_and_the_names_of_terms_stay(tuned):
    before, after = written().document, tuned[0].document
    assert (after.rules["limit"], after.rules["large"]) == (RULES["limit"], RULES["large"])
    assert after.inputs["amount"] == before.inputs["amount"]
    assert [list(spec.terms) for spec in after.inputs.values()] == [
        list(spec.terms) for spec in before.inputs.values()
    ]


@pytest.mark.slow
def test_tuning_again_is_no_worse(tuned):
    assert auc_on(tune(tuned[0], BOOK, "bad"), FRESH) >= auc_on(tuned[0], FRESH) - 1e-4


def only(monkeypatch, take):
    monkeypatch.setattr(loop, "_ADJUSTMENTS", {"Step": take})
    monkeypatch.setattr(loop, "_SIMPLIFICATIONS", {})


def test_a_step_that_does_harm_is_rolled_back(monkeypatch):
    only(monkeypatch, lambda variant, *_: variant.with_settings(lambda_cut={"huge": 0, "tiny": 0}))
    model, summary = run_tuning(written(), BOOK, "bad")
    assert [(step.kept, step.auc_gain < 0) for step in summary.steps] == [(False, True)]
    assert model.document.inference == written().document.inference


def test_a_step_that_breaks_a_declared_direction_is_rolled_back(monkeypatch):
    inputs = with_terms("income")
    inputs["income"]["monotone"] = "riskier"
    rules = {name: RULES[name] for name in ("baseline", "late")}
    better = written(rules=rules | {"owns": RULES["rich"]}).document.fuzzy_rules
    only(monkeypatch, lambda variant, *_: replace(variant, fuzzy_rules=better))
    start = written(inputs=inputs, rules=rules | {"owns": "IF noise IS loud THEN risk IS low"})
    model, summary = run_tuning(start, BOOK, "bad")
    assert "direction of `income`" in summary.steps[0].why_not
    assert find_reversals(model) == []


def test_a_ceiling_quiets_a_conclusion_that_drowns_the_rest():
    assert step(tune_lambda_cuts, written()).inference.ceiling("high") < 0.5


def test_corners_move_in_order_and_shared_ones_together():
    inputs = with_terms("income", curved={"gaussian": {"mean": 200, "sigma": 40}})
    rules = RULES | {"curved": "IF income IS curved THEN risk IS low WITH 0.3"}
    terms = step(tune_corners, written(inputs=inputs, rules=rules)).inputs["income"].terms
    low, high, curved = terms["low"].falling, terms["high"].rising, terms["curved"].gaussian
    assert low[1] == high[0] != 70
    assert (np.diff([*low, curved.mean, high[1]]) > 0).all()
    assert curved.sigma == 40


def test_simplification_drops_what_does_nothing_and_keeps_what_works():
    inputs = with_terms("income", meagre={"falling": [30, 69]}, any={"rising": [-2, -1]})
    rules = RULES | {
        "echo": "IF income IS meagre AND home IS rent THEN risk IS huge WITH 0.3",
        "superstition": "IF arrears IS some AND NOT (income IS low AND NOT income IS any) "
        "THEN risk IS high WITH 0.3",
    }
    model = written(inputs=inputs, rules=rules)
    left = step(drop_rules, model).rules
    assert "echo" not in left
    assert {"baseline", "poor", "rich", "limit"} <= left.keys()
    merged = "".join(step(merge_terms, model).rules.values())
    assert ("income IS meagre" in merged) != ("income IS low" in merged)
    shorter = step(drop_conditions, model).rules["superstition"]
    assert shorter.count(" IS ") < rules["superstition"].count(" IS ")

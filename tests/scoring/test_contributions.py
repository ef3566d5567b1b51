from random import Random

import pytest

import scorewright
from scorewright.scoring.result import Reason
from tests.fuzzy import generated
from tests.models import GOOD, dials, loan
from tests.scoring.shapley import exact_shapley

BASELINE = {"always": "ALWAYS risk IS medium WITH 0.1"}


def hundredths(points):
    assert points == round(points, 2)
    return round(points * 100)


@pytest.mark.parametrize("seed", range(20))
def test_contributions_add_up_exactly(seed):
    random = Random(seed)
    model = scorewright.load(generated.rule_base(random, random.choice(generated.ANDS)))
    for result in model.score_many([generated.application(random) for _ in range(50)]):
        if result.score is None:
            assert (result.base_score, result.contributions) == (None, {})
        else:
            total = sum(map(hundredths, result.contributions.values()))
            assert total == hundredths(result.score) - hundredths(result.base_score)


def test_with_few_inputs_they_are_the_exact_shapley_values():
    model = loan(BASELINE)
    application = {"income": 70, "amount": 900, "price": 1000, "home": "rent"}
    exact = exact_shapley(model, model.read([application]).values[:, 0])
    contributions = model.score(application).contributions
    assert list(contributions) == ["income", "financed", "home"]
    assert list(contributions.values()) == pytest.approx(exact, abs=0.011)


def test_the_reference_applicant_scores_the_base_score():
    middle = {"income": 130, "amount": 825, "price": 1000, "home": "owner"}
    statistics = {
        "income": {"median": 77},
        "financed": {"median": 0.5},
        "home": {"categories": {"owner": 1, "rent": 2}},
    }
    typical = {"income": 77, "amount": 1, "price": 2, "home": "rent"}
    training = {"rows": 3, "defaults": 1, "inputs": statistics}
    for model, reference in ((loan(), middle), (loan(training=training), typical)):
        result = model.score(reference)
        assert result.score == result.base_score
        assert (set(result.contributions.values()), result.reasons) == ({0}, [])


def test_a_silent_reference_counts_as_the_middle_of_the_output_range():
    silent = dials(["IF a IS on THEN risk IS high"], inference={"alpha_cut": 0.6})
    middling = dials(["ALWAYS risk IS medium"])
    result = silent.score({"a": 1})
    assert result.base_score == middling.score({"a": 1}).score
    assert result.contributions == {"a": round(result.score - result.base_score, 2)}


def test_reasons_are_crisp_rules_then_the_four_inputs_that_cost_most():
    names = "abcdefg"
    rules = [
        "IF a > 0 THEN REFER",
        'IF a > 0 THEN DECLINE BECAUSE "Never"',
        "IF a > 5 THEN DECLINE",
        f"IF {' AND '.join(f'{name} IS on' for name in names)} THEN risk IS high",
        "ALWAYS risk IS low WITH 0.5",
    ]
    application = dict(zip(names, (0.6, 1.0, 0.7, 0.1, 0.9, 0.8, 0.5), strict=True))
    result = dials(rules, names, inference={"and": "mean"}).score(application)
    assert result.reasons[:2] == [
        Reason("r1", "Never", None, "rule"),
        Reason("r0", "a > 0", None, "rule"),
    ]
    assert [(reason.code, reason.points) for reason in result.reasons[2:]] == [
        (name, result.contributions[name]) for name in "befc"
    ]
    assert result.contributions["d"] > 0 == result.contributions["g"]


def test_a_formula_is_a_reason_in_its_own_right_in_the_models_wording():
    (reason,) = loan().score(GOOD | {"amount": 990}).reasons
    assert (reason.code, reason.text) == ("financed", "Too much of the price is financed")


def test_a_missing_value_is_not_called_too_low():
    model = loan({"gap": "IF income IS MISSING THEN risk IS high"})
    assert model.score(GOOD | {"income": None}).reasons[0].text == "Income is not stated"
    assert model.score(GOOD | {"income": 9, "home": "rent"}).reasons[0].text == "Income too low"

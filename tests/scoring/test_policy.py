import math

import pytest

import scorewright
from tests.models import GOOD, RISK, dials, dials_data, loan

COVERS_ALL = {"owners": "IF home IS owner THEN risk IS low"}


def outcome(model, **changes):
    result = model.score(GOOD | changes)
    return result.decision, [warning.code for warning in result.warnings]


def trained(**inputs):
    return {"rows": 1000, "defaults": 100, "inputs": inputs}


def test_the_uncalibrated_line_and_the_points_scale():
    ends = {"low": {"singleton": 0}, "high": {"singleton": 100}}
    rules = ["IF a IS on THEN risk IS low", "IF b IS on THEN risk IS high"]
    for higher_is, (safe, risky) in {"riskier": "ab", "safer": "ba"}.items():
        model = dials(rules, output=RISK | {"terms": ends, "higher_is": higher_is})
        assert model.score({safe: 1}).probability_of_default == pytest.approx(0.005)
        result = model.score({risky: 1})
        assert result.probability_of_default == pytest.approx(0.5)
        assert (result.score, result.fuzzy_score, result.neural_score) == (487.12, 487.12, None)
        assert not result.calibrated


def test_the_policy_reads_the_rounded_score():
    score = loan().score(GOOD).score
    for approve_from, decline_below, decision in [
        (score, score, "approve"),
        (score + 0.01, score, "refer"),
        (score + 0.01, score + 0.01, "decline"),
    ]:
        policy = {"approve_from": approve_from, "decline_below": decline_below}
        assert outcome(loan(policy=policy)) == (decision, [])


@pytest.mark.parametrize(
    ("operator", "holds"),
    [("<", "100"), ("<=", "110"), ("=", "010"), ("!=", "101"), (">=", "011"), (">", "001")],
)
@pytest.mark.parametrize("limit", [0.0, 0.1, 15000.0, -3.0])
def test_a_crisp_limit_is_exact(operator, holds, limit):
    model = dials([f"IF a {operator} {limit} THEN DECLINE"])
    amounts = math.nextafter(limit, -math.inf), limit, math.nextafter(limit, math.inf)
    decisions = [model.score({"a": amount}).decision for amount in amounts]
    assert decisions == [{"0": "refer", "1": "decline"}[digit] for digit in holds]


def test_cents_above_the_limit_decline():
    assert outcome(loan(), amount=15000.99, price=1e6) == ("decline", [])
    assert outcome(loan(), amount=15000, price=1e6) == ("approve", [])


@pytest.mark.parametrize("income", [None, -9])
@pytest.mark.parametrize(
    ("condition", "expected"),
    [
        ("income < 50 OR amount > 1", ("decline", [])),
        ("income < 50 AND amount < 1", ("approve", [])),
        ("income < 50", ("refer", ["undecided_rule"])),
        ("NOT income < 50", ("refer", ["undecided_rule"])),
        ("income != 50", ("refer", ["undecided_rule"])),
        ("income < 50 AND amount > 1", ("refer", ["undecided_rule"])),
        ("income < 50 OR amount < 1", ("refer", ["undecided_rule"])),
        ("income IS MISSING", ("decline", [])),
        ("income IS NOT MISSING AND income < 50", ("approve", [])),
    ],
)
def test_crisp_logic_has_three_values(condition, expected, income):
    rules = {"gap": "IF income IS MISSING THEN risk IS low", "it": f"IF {condition} THEN DECLINE"}
    assert outcome(loan(rules), income=income) == expected


def test_the_first_line_that_applies_decides():
    over = {"amount": 20_000, "price": 1e6}
    suspended = loan().score(GOOD | over, suspended=True)
    assert (suspended.decision, suspended.warnings[0].code) == ("refer", "suspended")
    assert outcome(loan(policy=None), **over)[0] == "decline"
    assert outcome(loan(), income=None, **over)[0] == "decline"
    assert outcome(loan(policy=None)) == ("refer", ["no_policy"])
    referring = loan({"look": "IF price > 1 THEN REFER"})
    assert outcome(referring) == ("refer", ["refer_rule"])
    assert outcome(referring, income=10, home="rent") == ("decline", ["refer_rule"])


def test_a_row_that_no_rule_covers_has_no_score_whatever_came_before():
    model = dials(["IF a IS on THEN risk IS low"], policy={"approve_from": 0})
    rows = [{"a": 0}, {"a": 1}, {"a": 0}]
    for first, second, third in (model.score_many(rows), map(model.score, rows)):
        assert second.decision == "approve"
        assert first == third
        assert (third.decision, third.score, third.probability_of_default) == ("refer", None, None)
        assert (third.base_score, third.contributions, third.reasons) == (None, {}, [])


def test_a_weak_match_never_approves():
    rules = ["IF a IS on THEN risk IS low", "ALWAYS risk IS low WITH 0.5"]
    for min_match, a, decision in [(0, 0, "refer"), (0.2, 0.19, "refer"), (0.2, 0.2, "approve")]:
        model = dials(rules, policy={"approve_from": 0, "min_match": min_match})
        assert model.score({"a": a}).decision == decision


def test_an_unknown_category_is_scored_as_missing_and_never_approved():
    model = loan({"gap": "IF home IS MISSING THEN risk IS low"})
    result = model.score(GOOD | {"home": "houseboat"})
    assert result.score > 560
    assert "gap" in [rule.id for rule in result.fired_rules]
    assert (result.decision, result.warnings[0].field) == ("refer", "home")
    assert "houseboat" not in str(result)


def test_what_training_never_saw_is_never_approved():
    model = loan(training=trained(home={"categories": {"owner": 5}}, price={"familiar": [10, 5e3]}))
    assert outcome(model, price=5000) == ("approve", [])
    assert outcome(model, price=5001) == ("refer", ["outside_training"])
    assert outcome(model, price=9, amount=1) == ("refer", ["outside_training"])
    assert outcome(model, home="parents") == ("refer", ["unseen_category"])


@pytest.mark.parametrize(
    ("rule", "seen", "approved"),
    [
        (None, {}, []),
        ("IF income IS MISSING THEN risk IS low", {}, [None, -9, 99999999]),
        ("IF income IS MISSING THEN risk IS low WITH 0", {}, []),
        ("IF income IS withheld THEN risk IS low", {}, [99999999]),
        (None, {"missing": 29, "special": {"withheld": 29}}, []),
        (None, {"missing": 30}, [None]),
        (None, {"special": {"no_record": 30}}, [-9]),
    ],
)
def test_a_gap_approves_only_if_a_rule_or_enough_training_covers_it(rule, seen, approved):
    model = loan(COVERS_ALL | ({"it": rule} if rule else {}), training=trained(income=seen))
    gaps = [None, -9, 99999999]
    assert [gap for gap in gaps if outcome(model, income=gap)[0] == "approve"] == approved


def test_a_formula_with_a_zero_divisor_is_a_gap_too():
    assert outcome(loan(), price=0) == ("refer", ["missing_value"])


def test_by_default_a_vanishing_match_never_approves():
    terms = {
        "small": {"gaussian": {"mean": 0, "sigma": 2.5}},
        "big": {"gaussian": {"mean": 7, "sigma": 1}},
    }
    rules = ["IF a IS small THEN risk IS low", "IF a IS big THEN risk IS high"]
    policy = {"approve_from": 560, "decline_below": 520}
    model = dials(rules, inputs={"a": {"type": "number", "terms": terms}}, policy=policy)
    results = [model.score({"a": debt}) for debt in (0, 7, 15, 70)]
    assert [result.decision for result in results] == ["approve", "decline", "refer", "refer"]
    assert results[-1].score > 560
    assert [warning.code for warning in results[-1].warnings] == ["low_match"]


@pytest.mark.parametrize(
    ("inference", "min_match", "a", "decision"),
    [
        ({}, {}, 0.0003, "refer"),
        ({}, {}, 0.05, "approve"),
        ({"alpha_cut": 0.4}, {"min_match": 0}, 0.39, "refer"),
        ({"alpha_cut": 0.4}, {"min_match": 0}, 0.4, "approve"),
        ({"alpha_cut": 0.4, "lambda_cut": {"high": 0.3}}, {}, 1, "refer"),
        ({"lambda_cut": {"high": 0}}, {"min_match": 0}, 1, "refer"),
    ],
)
def test_always_never_approves_alone(inference, min_match, a, decision):
    rules = ["IF a IS on THEN risk IS high", "ALWAYS risk IS low WITH 0.5"]
    model = dials(rules, inference=inference, policy={"approve_from": 0, **min_match})
    result = model.score({"a": a})
    assert (result.decision, result.match_index) == (decision, a)


@pytest.mark.parametrize("a", [None, -9])
@pytest.mark.parametrize(
    ("rule", "b", "covered"),
    [
        ("IF a IS MISSING AND b IS on THEN risk IS high", 0.5, True),
        ("IF a IS MISSING AND b IS on THEN risk IS high", 0, False),
        ("IF a IS MISSING AND b IS on THEN risk IS high", 1e-9, False),
        ("IF a IS MISSING OR b IS on THEN risk IS low", 0.5, True),
        ("IF a IS MISSING OR b IS on THEN risk IS low", 1, False),
        ("IF a IS NOT MISSING THEN risk IS low", 1, False),
        ("IF NOT (a IS NOT MISSING OR b IS on) THEN risk IS high", 0, True),
        ("IF a IS MISSING THEN risk IS medium", 0, False),  # Its λ-cut is 0.
        ("IF a IS MISSING AND b > 0.5 THEN REFER", 0, False),
        ("IF a IS NOT MISSING AND a > 5 THEN DECLINE", 0, False),
    ],
)
def test_only_a_rule_that_fires_because_a_value_is_missing_covers_it(rule, b, covered, a):
    data = dials_data(["IF a IS on THEN risk IS high", "IF c IS on THEN risk IS low", rule], "abc")
    data["inputs"]["a"] = data["inputs"]["a"] | {"special": {"no_record": -9}}
    settings = {"policy": {"approve_from": 0}, "inference": {"lambda_cut": {"medium": 0}}}
    result = scorewright.load(data | settings).score({"a": a, "b": b, "c": 1})
    expected = [] if covered else ["missing_value" if a is None else "special_code"]
    assert [warning.code for warning in result.warnings] == expected
    assert result.decision == ("approve" if covered else "refer")


def test_a_rule_on_a_special_code_covers_only_those_for_whom_it_fires():
    model = loan(COVERS_ALL | {"it": "IF income IS withheld AND financed IS high THEN risk IS low"})
    assert outcome(model, income=99999999) == ("refer", ["special_code"])
    assert "special_code" not in outcome(model, income=99999999, amount=900)[1]


def test_an_input_that_no_score_reads_may_be_missing_where_its_rule_allows():
    rules = ["IF a IS on THEN risk IS low", "IF b IS NOT MISSING AND b > 5 THEN DECLINE"]
    assert dials(rules, policy={"approve_from": 0}).score({"a": 1}).decision == "approve"

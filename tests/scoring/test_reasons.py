"""Reasons say which way an input was off, and are true of the applicant."""

import numpy as np
import pytest

import scorewright
from scorewright.scoring import directions
from tests.models import GOOD, loan, loan_data
from tests.scoring.test_factors import APPLICANT, crowd, factors, factors_data, network


def said(result):
    return [(reason.code, reason.direction, reason.text) for reason in result.reasons]


def test_each_reason_has_a_direction_and_a_specific_text():
    model = factors({"limit": 'IF income < 100 THEN REFER BECAUSE "A small income"'})
    assert said(model.score(APPLICANT)) == [
        ("limit", "rule", "A small income"),
        ("income", "low", "Income is too low"),
        ("years", "low", "Years are too low"),
        ("home", "value", "Home is rent"),
    ]
    assert model.score(APPLICANT).to_dict()["reasons"][0] == {
        "code": "limit",
        "text": "A small income",
        "points": None,
        "direction": "rule",
    }


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"income": 70}, ("income", "low", "Income is too low")),
        ({"amount": 990}, ("financed", "high", "Financed is too high")),
        ({"income": None}, ("income", "missing", "Income is not stated")),
        ({"income": -9}, ("income", "value", "Income is no record")),
        ({"price": 0}, ("financed", "missing", "Financed cannot be worked out")),
        ({"home": "houseboat"}, ("home", "value", "Home is not a recognised value")),
    ],
)
def test_a_model_with_one_output_has_them_too(changes, expected):
    rules = {
        name: f"IF {name} IS MISSING THEN risk IS high" for name in ("income", "financed", "home")
    }
    data = loan_data(
        rules, training={"rows": 9, "defaults": 1, "inputs": {"financed": {"median": 0.5}}}
    )
    for name in ("income", "financed"):
        del data["inputs"][name]["reason"]
    data["inputs"]["home"]["reason_if_missing"] = "Housing not stated"
    assert said(scorewright.load(data).score(GOOD | changes))[0] == expected


def test_the_lenders_wording_and_code_for_each_direction():
    data = factors_data({"rich": "IF income IS huge THEN affordability IS poor"})
    income = data["inputs"]["income"]
    income["terms"]["huge"] = {"rising": [500, 600]}
    income |= {"reason_if_low": {"code": "R07", "text": "Too little"}, "reason_if_high": "Too much"}
    data["inputs"]["years"]["reason"] = {"code": 12}
    model = scorewright.load(data)
    low, years, _ = model.score(APPLICANT).reasons
    assert (low.text, low.reason_code, low.code) == ("Too little", "R07", "income")
    assert (years.text, years.reason_code) == ("Years are too low", "12")
    [high] = model.score({"income": 900, "years": 9, "home": "owner"}).reasons
    assert (high.text, high.direction, high.reason_code) == ("Too much", "high", None)


def test_a_plain_reason_still_serves_for_either_direction():
    assert said(loan().score(GOOD | {"income": 70}))[0] == ("income", "low", "Income too low")


def test_an_input_at_its_best_is_no_reason_though_it_shares_a_factors_cost():
    rules = {
        "newcomer": None,
        "regular": None,
        "exposed": "IF years IS short OR home IS rent THEN exposure IS poor",
        "sheltered": "IF years IS long AND home IS owner THEN exposure IS fair",
    }
    model, rich = factors(rules), {"income": 200}
    result = model.score(rich | {"years": 9, "home": "rent"})
    assert result.contributions["years"] == result.contributions["home"] == -6
    assert said(result) == [("home", "value", "Home is rent")]
    nearly = {"settled": "IF years IS long THEN exposure IS fair WITH 0.1", "sheltered": None}
    almost = factors(rules | nearly).score(rich | {"years": 4.9, "home": "rent"})
    assert [reason.code for reason in almost.reasons] == ["home"]
    # Neither alone would help here, and yet the applicant is owed a reason.
    both = model.score(rich | {"years": 0, "home": "rent"})
    assert [reason.code for reason in both.reasons] == ["years", "home"]


@pytest.mark.parametrize(
    "sections",
    [{}, {"network": network(limit=20)}, {"network": network(), "blend": {"network_share": 0.001}}],
)
def test_moving_an_input_the_other_way_raises_the_score(sections):
    model, tried = factors(**sections), 0
    for applicant in crowd():
        result = model.score(applicant)
        for reason in result.reasons:
            if reason.direction in ("low", "high"):
                moved = applicant | {reason.code: 1000 if reason.direction == "low" else 0}
                assert model.score(moved).score > result.score
                tried += 1
    assert tried > 50


def test_known_points_and_trials_in_turns_give_the_reasons_of_trying_everything(monkeypatch):
    """Twelve inputs: some with a factor to themselves, some in pairs, and one in a formula."""
    random = np.random.default_rng(0)
    terms = {"a": {"falling": [0, 4]}, "b": {"triangle": [0, 4, 9]}, "c": {"rising": [4, 9]}}
    inputs = {f"x{k}": {"type": "number", "optional": True, "terms": terms} for k in range(11)}
    readers = [["x0", "x1"], ["x2", "x3"], ["x3"], ["twice"], *([f"x{k}"] for k in range(4, 11))]
    data = factors_data() | {
        "inputs": inputs | {"twice": {"type": "number", "formula": "2 * x4", "terms": terms}},
        "factors": {
            f"f{k}": {"terms": {t: {"singleton": random.uniform(-20, 5)} for t in terms}}
            for k in range(len(readers))
        },
        "rules": {
            f"r{k}{t}": f"IF {' OR '.join(f'{n} IS {t}' for n in names)} THEN f{k} IS {t}"
            for k, names in enumerate(readers)
            for t in terms
        },
    }
    values = random.choice([None, 0, 1.5, 4, 7, 9], (600, len(inputs)))
    crowd = [dict(zip(inputs, row, strict=True)) for row in values]
    quick = scorewright.load(data).score_many(crowd)
    assert directions._own_factors(scorewright.load(data).document).keys() == {
        *(f"x{k}" for k in range(5, 11)),
        "twice",
    }

    def try_everything(self, values, contributions, blocks):
        sides = np.full(contributions.shape[::-1], directions.AT_BEST, np.int8)
        places = contributions.argsort(axis=1, kind="stable").argsort(axis=1)
        costly = np.nonzero((contributions < 0) & (places < 8))
        self._try(values, *map(np.ascontiguousarray, costly), contributions, sides)
        return sides

    monkeypatch.setattr(directions.ByTrial, "__call__", try_everything)
    plain = scorewright.load(data).score_many(crowd)
    pairs = [(said(a), said(b)) for a, b in zip(quick, plain, strict=True) if b.reasons]
    assert len(pairs) > 500
    assert all(ours == theirs for ours, theirs in pairs)

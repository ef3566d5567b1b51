import copy
from functools import reduce

import pytest
from hypothesis import given
from hypothesis import strategies as st

import scorewright
from scorewright.document import parse_document, tokens
from scorewright.document.tokens import spell
from tests.models import GOOD, dials_data, errors_of, loan_data


def changed(path, value, data=None):
    data = copy.deepcopy(data or loan_data())
    *parents, key = path.split(".")
    reduce(lambda section, name: section.setdefault(name, {}), parents, data)[key] = value
    return data


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        ("format", 3, "this release reads formats 1 to 2"),
        ("name", "a/b", "part of a URL"),
        ("polcy", {}, "no such key; did you mean `policy`?"),
        ("inputs.income.optinal", True, "did you mean `optional`?"),
        ("inputs.income.min", "ten", "expected a number"),
        ("inputs.income.min", True, "not true or false"),
        ("inputs.income.min", float("nan"), "finite"),
        ("inputs.amount.max", -1, "below `min`"),
        ("inputs.amount", {"type": "numbr"}, "`type: number` or `type: category`"),
        ("inputs.income.special", {"a": 1, "b": 1}, "the same number"),
        ("inputs.income.reason", "a\0b", "NUL"),
        ("inputs.income.terms.low", {}, "exactly one shape"),
        ("inputs.income.terms.low.falling", [2, 1], "left to right"),
        ("inputs.income.terms.low.falling", [1, 2, 3], "at most 2"),
        ("inputs.income.terms.low.falling", [1], "too short"),
        ("inputs.income.terms.low.rising", [1, 2], "exactly one shape"),
        ("inputs.home.values", ["owner", "parents", " Owner"], "listed twice"),
        ("inputs.home.terms.settled.values", {"ownr": 1}, "did you mean `owner`?"),
        ("inputs.financed.formula", "amount / prize", "column 10: no input `prize`; did you"),
        ("inputs.financed.formula", "amount / home", "a formula takes numbers"),
        ("inputs.financed.formula", "sqrt(amount)", "the only functions"),
        ("inputs.financed.formula", "financed + 1", "circle"),
        ("output.range", [5, 5], "lower number to a higher"),
        ("output.terms.low", {"triangle": [100, 110, 120]}, "0 all over the range"),
        ("inference.and", "prodct", "did you mean `product`?"),
        ("inference.and", {"werners": 2}, "from 0 to 1"),
        ("inference.and", "yager", "takes a number"),
        ("inference.lambda_cut", 1.2, "less than or equal to 1"),
        ("inference.lambda_cut", {"hihg": 0.5}, "did you mean `high`?"),
        ("policy.decline_below", 600, "above `approve_from`"),
        ("scale.pdo", 0, "greater than 0"),
        ("scale.pdo", 1e308, "less than or equal to"),
        ("locked", ["streched"], "did you mean `stretched`?"),
        ("calibration.fuzzy", {"intercept": 0, "slope": -1}, "disagrees with `higher_is"),
    ],
)
def test_a_fault_names_its_cause(path, value, message):
    (error,) = errors_of(changed(path, value))
    assert message in error


def test_faults_in_every_section_are_reported_at_once():
    data = loan_data({"it": "IF income IS lwo THEN risk IS low"}, scael={})
    data = changed("inputs.income.terms.low.falling", [2, 1], data)
    data = changed("inputs.financed.formula", "amount /", data)
    with pytest.raises(scorewright.ModelError) as caught:
        parse_document(data)
    assert {error.field for error in caught.value.errors} == {
        "scael",
        "inputs.income.terms.low.falling",
        "inputs.financed.formula",
        "rules.it",
    }


def paths(data, prefix=""):
    for key, value in data.items():
        yield prefix + key
        if isinstance(value, dict):
            yield from paths(value, f"{prefix}{key}.")


ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=5), inner),
    max_leaves=4,
)
SECTIONS = ["inference.and", "inference.lambda_cut", "network", "training", "locked", "scale.odds"]


@given(st.sampled_from([*paths(loan_data()), *SECTIONS]), ANYTHING)
def test_any_value_anywhere_gives_a_model_or_a_model_error(path, value):
    data = changed(path, value)
    if not errors_of(data):
        assert len(scorewright.load(data).score_many([GOOD])) == 1


def calibrated_data():
    line = {"intercept": -4, "slope": 0.05}
    return loan_data(
        calibration={"fuzzy": line, "fitted_to": parse_document(loan_data()).scorers_hash}
    )


@pytest.mark.parametrize(
    ("path", "value", "still_calibrated"),
    [
        ("rules.ordinary", "IF income IS fair THEN risk IS medium WITH 0.9", False),
        ("inputs.income.terms.low.falling", [60, 121], False),
        ("inputs.financed.formula", "amount / (price + 1)", False),
        ("output.terms.medium.triangle", [20, 51, 80], False),
        ("inference.lambda_cut", 0.9, False),
        ("rules.ordinary", "if income is fair  then risk is medium with 1", True),
        ("rules.over-limit", "IF amount > 1 THEN REFER", True),
        ("inputs.income.reason", "Other words", True),
        ("inference.lambda_cut", 1, True),
        ("policy.approve_from", 570, True),
        ("scale.pdo", 40, True),
    ],
)
def test_an_edit_to_the_scorers_clears_calibrated_and_keeps_the_lines(
    path, value, still_calibrated
):
    assert scorewright.load(calibrated_data()).score(GOOD).calibrated
    model = scorewright.load(changed(path, value, calibrated_data()))
    assert model.score(GOOD).calibrated is still_calibrated
    assert model.document.fuzzy_line.slope == 0.05


def test_a_new_keyword_does_not_clear_calibrated(monkeypatch):
    data = calibrated_data()
    monkeypatch.setattr(tokens, "KEYWORDS", tokens.KEYWORDS | {"INCOME", "HIGH"})
    assert parse_document(data).calibrated


def test_the_hash_of_the_scorers_is_that_of_the_first_release():
    name = 'debt "all" \\ 2'
    rules = [
        f"IF NOT ({spell(name)} IS VERY on OR `if` IS MISSING) AND é IS NOT on THEN risk IS low",
        "ALWAYS risk IS medium WITH 0.00001",
    ]
    assert parse_document(dials_data(rules, [name, "if", "é"])).scorers_hash == "27592809cfecfc0a"


def test_too_many_rules_are_refused():
    rules = {f"r{number}": "IF income IS low THEN risk IS low" for number in range(5_000)}
    assert errors_of(loan_data(rules)) == ["rules: at most 5,000 entries are allowed"]

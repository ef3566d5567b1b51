from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scorewright.document import parse_document
from scorewright.document.syntax import FuzzyRule, Is, IsMissing
from scorewright.document.tokens import KEYWORDS, spell
from tests.fuzzy import generated
from tests.models import dials_data, errors_of, loan_data


def parsed(text):
    return parse_document(loan_data({"it": text})).parsed_rules["it"]


@pytest.mark.parametrize(
    ("text", "column", "message"),
    [
        ("IF income IS lwo THEN risk IS low", 14, "no term `lwo` on `income`; did you mean `low`?"),
        ("IF incme IS low THEN risk IS low", 4, "no input `incme`; did you mean `income`?"),
        ("IF income IS low THEN rsik IS low", 23, "no output `rsik`; did you mean `risk`?"),
        ("IF income IS low THEN risk IS hihg", 31, "did you mean `high`?"),
        ("IF home IS boat THEN REFER", 12, "the choices are `settled`, `owner`"),
        ("IF amount < 21 years THEN DECLINE", 16, "expected `AND`, `OR` or `THEN`, found `years`"),
        ("IF amount < 21years THEN DECLINE", 13, "expected a number, found `21years`"),
        ("IF amount > 15,000 THEN DECLINE", 15, "found `,`"),
        ("IF amount > 15% THEN DECLINE", 15, "found `%`"),
        ("IF amount => 1 THEN DECLINE", 12, "expected a number, found `>`"),
        ("IF amount > nan THEN DECLINE", 13, "expected a number"),
        ("IF amount > 1e999 THEN DECLINE", 13, "too large"),
        ("IF amount > 1 THEN DECLINE now", 28, "`BECAUSE` or the end"),
        ('IF amount > 1 THEN DECLINE BECAUSE "so', 36, "a quote that is never closed"),
        ("IF (income IS low THEN risk IS low", 19, "`)`"),
        ("IF income IS THEN risk IS low", 14, "expected a term, found `THEN`"),
        ("IF income IS low", 17, "found the end"),
        ("", 1, "expected `IF` or `ALWAYS`"),
        ("IF income IS low THEN risk IS low WITH 1.5", 40, "from 0 to 1"),
        ("IF income IS low THEN DECLINE", 14, "must be crisp"),
        ("IF home IS VERY rent THEN REFER", 12, "must be crisp"),
        ("IF amount > 5 THEN risk IS high", 11, "would make the score jump"),
        ("IF home > rent THEN REFER", 9, "has no order"),
        ("IF hmoe > rent THEN REFER", 4, "did you mean `home`?"),
        ("IF income = -9 THEN REFER", 13, "write `income IS no_record`"),
        (f"IF {'(' * 40}income IS low{')' * 40} THEN risk IS low", 37, "nested more than 32"),
    ],
)
def test_a_slip_is_refused_with_its_place(text, column, message):
    (error,) = errors_of(loan_data({"it": text}))
    assert error.startswith(f"rule `it`, column {column}: ")
    assert message in error


def test_every_unknown_name_in_a_rule_is_reported():
    errors = errors_of(loan_data({"it": "IF incme IS low AND home IS setled THEN risk IS lo"}))
    assert [error.split(":")[0] for error in errors] == [
        f"rule `it`, column {column}" for column in (4, 29, 49)
    ]


def test_keywords_and_category_values_may_be_in_any_case():
    assert parsed("if not home is RENT\nthen risk is low with .5") == parsed(
        "IF home != 'rent' THEN risk IS low WITH 0.5"
    )


def test_a_declared_name_outranks_a_keyword_that_is_not_in_capitals():
    data = loan_data(
        {"a": "IF income IS missing THEN REFER", "b": "IF income IS MISSING THEN REFER"}
    )
    data["inputs"]["income"]["special"] = {"missing": -1}
    rules = parse_document(data).parsed_rules
    assert rules["a"].condition == Is("income", "missing")
    assert rules["b"].condition == IsMissing("income")


@pytest.mark.parametrize("name", ["доход", "आयकर", "収入", "x_1", "010"])
def test_names_in_any_script_need_no_quotes(name):
    assert not errors_of(dials_data([f"IF {name} IS on THEN risk IS low"], [name]))


NAMES = st.one_of(
    st.sampled_from(sorted(KEYWORDS)),
    st.sampled_from(sorted(KEYWORDS)).map(str.lower),
    st.text(st.characters(exclude_categories=["Cc", "Cs"]), min_size=1).filter(str.strip),
    st.text("\\\"'`( -1e.", min_size=1).filter(str.strip),
)


@given(NAMES, NAMES)
def test_any_name_can_be_spelt_in_a_rule(name, term):
    data = dials_data([f"IF {spell(name)} IS {spell(term)} THEN risk IS low"])
    data["inputs"] = {name: {"type": "number", "terms": {term: {"rising": [0, 1]}}}}
    assert parse_document(data).parsed_rules["r0"] == FuzzyRule(Is(name, term), "risk", "low")


@pytest.mark.parametrize("seed", range(10))
def test_a_printed_rule_parses_back_to_itself(seed):
    document = parse_document(generated.rule_base(Random(seed)))
    printed = {name: str(rule) for name, rule in document.parsed_rules.items()}
    assert document.replace(rules=printed).parsed_rules == document.parsed_rules


WORDS = [*sorted(KEYWORDS), *"income home amount risk low rent 0.5 - ( ) < = != \" '".split()]  # noqa: SIM905


@given(st.data())
def test_any_text_gives_a_rule_or_a_located_error(data):
    words = data.draw(st.sampled_from(sorted(loan_data()["rules"].values()))).split()
    for _ in range(data.draw(st.integers(1, 3))):
        at = data.draw(st.integers(0, len(words)))
        words[at : at + 1] = data.draw(st.lists(st.sampled_from(WORDS) | st.text(), max_size=2))
    text = " ".join(words)
    errors = errors_of(loan_data({"it": text}))
    assert all(error.startswith(("rule `it`, column ", "rules.it: ")) for error in errors)
    assert errors or parsed(str(parsed(text))) == parsed(text)

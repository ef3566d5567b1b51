"""Grades, offers and the crisp rules that read them."""

import polars as pl
import pytest

import scorewright
from scorewright.errors import ModelError
from tests.lending import AS_OF, BY_HAND, NEW, application, loan

MODEL = scorewright.load(loan())
OFFERS = ("rate", "limit", "deposit")
NUMBER = {"type": "number", "optional": True}


def score(data, **fields):
    return scorewright.load(data).score(application(**fields), as_of=AS_OF)


def errors_of(data):
    with pytest.raises(ModelError) as raised:
        scorewright.load(data)
    return " | ".join(error.message for error in raised.value.errors)


def test_the_example_gives_what_was_worked_out_by_hand():
    for given, wanted in BY_HAND:
        result = MODEL.score(application(*given), as_of=AS_OF)
        offers = result.offer.values() if result.offer else [None] * 3
        assert (result.decision, result.score, result.grade, *offers) == wanted
        assert {"grade", "offer"} <= result.to_dict().keys()
        assert "no_offer" not in [warning.code for warning in result.warnings]


def test_a_table_gives_the_same_and_a_bad_row_nothing():
    rows = [*(given for given, _ in BY_HAND), (200, -1, "north", NEW)]
    frame = pl.DataFrame(rows, ["income", "amount", "region", "joined"], orient="row")
    scored = MODEL.score_table(frame.with_columns(grade=pl.lit("own")), as_of=AS_OF)
    found = scored.select("decision", "score", "grade", *(f"offer_{name}" for name in OFFERS))
    assert found.rows() == [*(wanted for _, wanted in BY_HAND), (None,) * 6]
    assert set(scored["input_grade"]) == {"own"}


def test_a_model_without_them_has_neither_field_and_may_still_read_its_score():
    data = {key: part for key, part in loan().items() if key not in ("grades", "offers")}
    data["rules"] = {id: r for id, r in data["rules"].items() if "deposit" not in r}
    del data["rules"]["over-limit"]
    result = score(data, amount=1600, joined=NEW)
    assert (result.decision, result.reasons[0].code) == ("refer", "marginal")
    assert result.to_dict().keys().isdisjoint({"grade", "offer"})


@pytest.mark.parametrize("suffix", ["yaml", "json"])
def test_a_file_keeps_them(tmp_path, suffix):
    table = [["01", [0, None], 1], [2, "1..2", 2.5], ["*", 36.0, 3]]
    code = {"type": "category", "values": ["01", "2"]}
    fee = {"by": ["code", "amount"], "table": table}
    model = scorewright.load(loan(inputs={"code": code}, offers={"fee": fee}))
    model.save(path := tmp_path / f"loan.{suffix}")
    assert scorewright.load(path).document.content_hash == model.document.content_hash


def test_a_grade_starts_at_its_lowest_score_in_whatever_order_they_are_written():
    assert score(loan(grades={"C": 520, "A": 595, "B": 550})).grade == "A"
    assert score(loan(grades={"C": 520, "A": 595.01, "B": 550})).grade == "B"


@pytest.mark.parametrize(
    ("key", "matching"),
    [
        ("*", [None, -9, 1, 2, 3]),
        ([1, 3], [1, 2]),
        ("1..3", [1, 2]),
        ("(1..3]", [2, 3]),
        ([2, None], [2, 3]),
        ("<= 2", [1, 2]),
        (2, [2]),
        ("missing", [None, -9]),
        ("none", [-9]),
        (-9, [-9]),
    ],
)
def test_a_key_matches(key, matching):
    inputs, table = {"x": NUMBER | {"special": {"none": -9}}}, [[key, 1], ["*", 0]]
    model = scorewright.load(loan(inputs=inputs, offers={"fee": {"by": ["x"], "table": table}}))
    values = [None, -9, 1, 2, 3]
    assert [x for x in values if model.score(application(x=x)).offer["fee"]] == matching


@pytest.mark.parametrize(
    "offer",
    [
        {"formula": "amount / x"},
        {"formula": "1 / (amount - 1000)"},
        {"formula": "1e308 * amount"},
        {"by": ["grade"], "table": [["B", 1]]},
        {"terms": {"some": {"singleton": 1}}},
    ],
)
def test_an_offer_that_cannot_be_worked_out_refers(offer):
    result = score(loan(inputs={"x": NUMBER}, offers={"fee": offer}))
    assert (result.decision, result.offer["fee"], result.offer["rate"]) == ("refer", None, 5.9)
    assert [warning.code for warning in result.warnings] == ["no_offer"]


def test_a_missing_value_that_silences_a_rule_of_an_offer_refers():
    inputs = {"x": NUMBER | {"terms": {"big": {"rising": [0, 1]}}}}
    result = score(loan(inputs=inputs, rules={"x": "IF x IS big THEN deposit IS large"}))
    assert (result.decision, result.warnings[0].code) == ("refer", "missing_value")


def test_offers_read_results_and_earlier_offers():
    offers = {
        "loss": {"formula": "probability_of_default * limit"},
        "parts": {"formula": "score - affordability - loyalty + 0.1 * 3"},
        "fee": {"terms": {"low": {"singleton": 10}, "high": {"singleton": 50}}},
    }
    rules = {
        "a": "IF deposit IS VERY large THEN fee IS high",
        "b": "IF grade IN (A, B) AND score >= 560 AND amount < limit THEN fee IS low",
    }
    result = score(loan(offers=offers, rules=rules), income=130)
    assert result.offer["loss"] == pytest.approx(result.probability_of_default * 1300)
    assert (result.offer["parts"], result.offer["fee"]) == (550.3, (0.25 * 50 + 10) / 1.25)
    assert {rule.id: rule.strength for rule in result.fired_rules}["a"] == 0.25


def test_a_block_beside_one_output_has_its_own_settings():
    terms = {"low": {"triangle": [0, 10, 20]}, "high": {"triangle": [20, 60, 100]}}
    block = {"range": [0, 100], "terms": terms}
    model = scorewright.load(
        {
            "format": 2,
            "name": "one",
            "inputs": {"x": {"type": "number", "terms": {"big": {"rising": [0, 1]}}}},
            "output": {"name": "risk", **block},
            "offers": {"fee": block | {"inference": {"defuzzifier": "largest_of_maximum"}}},
            "rules": {"a": "IF x IS big THEN risk IS low", "b": "IF risk IS low THEN fee IS high"},
        }
    )
    result = model.score({"x": 0.5})
    assert (result.fuzzy_output, result.offer) == (pytest.approx(10), {"fee": 80})


@pytest.mark.parametrize(
    ("condition", "truths"),
    [
        ("x < amount", [True, False, False, None]),
        ("x <= amount", [True, True, False, None]),
        ("x = amount", [False, True, False, None]),
        ("amount != x", [True, False, True, None]),
        ("x >= amount", [False, True, True, None]),
        ("NOT x > amount", [True, True, False, None]),
        ("x IN (999, 1001)", [True, False, True, None]),
        ("x not in (999)", [False, True, True, None]),
        ("x IS IN (1000, MISSING)", [False, True, False, True]),
        ("region = branch AND x > 999", [False, True, True, None]),
        ("region != branch", [False] * 4),
    ],
)
def test_a_crisp_rule_is_true_false_or_unknown(condition, truths):
    inputs = {"x": NUMBER, "branch": {"type": "category", "values": ["west", "North"]}}
    model = scorewright.load(loan(inputs=inputs, rules={"it": f"IF {condition} THEN DECLINE"}))
    for x, truth in zip([999, 1000, 1001, None], truths, strict=True):
        result = model.score(application(x=x, branch="north"))
        is_unknown = "undecided_rule" in [warning.code for warning in result.warnings]
        assert (None if is_unknown else result.decision == "decline") is truth
    rule = model.document.crisp_rules["it"]
    again = scorewright.load(loan(inputs=inputs, rules={"it": str(rule)}))
    assert again.document.crisp_rules["it"] == rule


def test_a_list_holds_in_full_under_any_or():
    rules = {"regular": "IF region IN (north, south) THEN loyalty IS good"}
    assert score(loan(rules=rules, inference={"and": "mean"})).match_index == 1


def test_inputs_outrank_the_new_words():
    inputs = dict.fromkeys(("score", "IN"), NUMBER)
    rules = {"marginal": "IF score < 5 AND IN IN (1, 2) THEN DECLINE"}
    assert score(loan(inputs=inputs, rules=rules), score=4, IN=2).decision == "decline"


@pytest.mark.parametrize(
    ("sections", "message"),
    [
        ({"rules": {"it": "IF grade IS A THEN loyalty IS good"}}, "circle"),
        ({"rules": {"it": "IF deposit IS small THEN loyalty IS good"}}, "circle"),
        ({"rules": {"it": "IF deposit IS small THEN deposit IS large"}}, "circle"),
        ({"inputs": {"x": {"type": "number", "formula": "score / 2"}}}, "circle"),
        ({"offers": {"rate": {"formula": "limit"}, "limit": {"formula": "rate"}}}, "circle"),
        ({"offers": {"rate": {"formula": "limit"}}}, "list it before `rate`"),
        ({"rules": {"it": "IF loyalty IS poor THEN REFER"}}, "must be crisp"),
        ({"rules": {"it": "IF amount > income THEN loyalty IS poor"}}, "score jump"),
        ({"rules": {"it": "IF amount > limt THEN REFER"}}, "did you mean `limit`"),
        ({"rules": {"it": "IF amount > region THEN REFER"}}, "a number and a category"),
        ({"rules": {"it": "IF amount > joined THEN REFER"}}, "is a date"),
        ({"rules": {"it": "IF grade > B THEN REFER"}}, "no order"),
        ({"rules": {"it": "IF grade IN (A, Z) THEN REFER"}}, "no term `Z`"),
        ({"rules": {"it": "IF region IN () THEN REFER"}}, "expected a term"),
        ({"rules": {"it": "IF amount > 1 THEN rate IS low"}}, "has no terms"),
        ({"offers": {"amount": {"formula": "1"}}}, "an input has this name"),
        ({"offers": {"score": {"formula": "1"}}}, "result has this name"),
        ({"offers": {"fee": {}}}, "one of"),
        ({"offers": {"fee": {"formula": "grade"}}}, "is a category"),
        ({"offers": {"fee": {"by": ["grade"], "table": [["Z", 1]]}}}, "row 1: no value `Z`"),
        ({"offers": {"fee": {"by": ["grade"], "table": [["A", "5%"]]}}}, "no unit"),
        ({"offers": {"fee": {"by": ["grade"], "table": [[1]]}}}, "needs 2 entries"),
        ({"offers": {"fee": {"by": ["amout"], "table": [[1, 1]]}}}, "did you mean `amount`"),
        ({"offers": {"fee": {"by": ["amount"], "table": [["< 1,000", 1]]}}}, "is no band"),
        ({"offers": {"fee": {"by": ["amount"], "table": [[[5, 1], 1]]}}}, "lower number"),
        ({"offers": {"fee": {"by": ["amount"], "table": [[{}, 1]]}}}, "a band"),
        ({"grades": {"A": 580, "B": 550, "C": 550}}, "same lowest score"),
        ({"grades": {}}, "has no `grades`"),
    ],
)
def test_a_mistake_is_refused_with_its_cause(sections, message):
    assert message in errors_of(loan(**sections))

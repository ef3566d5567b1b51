"""A rule can be typed as the pages show it."""

import pytest

from scorewright.document import parse_document
from scorewright_service.console.factors import in_labels
from scorewright_service.console.rule_words import in_names
from tests.service.console.browsing import serve
from tests.service.console.visitor import Visitor, awkward, field, text_of

TERMS = {"high": {"triangle": [0, 5, 10]}, "very_high": {"rising": [5, 10]}}
POINTS = {"very_poor": {"singleton": -30}, "poor": {"singleton": -10}}
HEDGED = "IF loan_amount IS very high THEN amount_points IS poor"
DOCUMENT = parse_document(
    {
        "format": 2,
        "name": "loan",
        "base_points": 550,
        "inputs": {
            "loan_amount": {"type": "number", "terms": TERMS},
            "Years in job": {"type": "number", "terms": TERMS},
            "dti": {"type": "number", "label": "Debt and costs, %", "terms": TERMS},
        },
        "factors": {"amount_points": {"label": "loan amount", "terms": POINTS}},
        "rules": {"hedged": HEDGED},
    }
)


@pytest.mark.parametrize(
    "rule",
    [
        "IF loan_amount IS very_high THEN amount_points IS very_poor WITH 0.5",
        'IF "Years in job" IS NOT very_high AND dti IS VERY high THEN amount_points IS poor',
        'IF dti > 40 OR loan_amount > "Years in job" THEN REFER',
    ],
)
def test_what_is_shown_reads_back_as_the_rule(rule):
    assert in_names(DOCUMENT, in_labels(DOCUMENT, rule).striptags()) == rule
    assert in_names(DOCUMENT, rule) == rule


def test_every_rule_of_the_demo_reads_back(demo_model):
    document = demo_model.document
    for rule in document.fuzzy_rules.values():
        assert in_names(document, in_labels(document, str(rule)).striptags()) == str(rule)


def test_a_label_that_could_mean_two_inputs_is_not_guessed():
    inputs = DOCUMENT.model_dump(mode="json", exclude_defaults=True)["inputs"]
    document = DOCUMENT.replace(inputs=inputs | {"other": {"type": "number", "label": "DTI"}})
    for rule in ("IF DTI > 1 THEN REFER", "IF dti > 1 THEN REFER"):
        assert in_names(document, rule) == rule


def test_reasons_mistakes_and_awkward_names_stay_as_typed():
    for rule in ('IF dti > 1 THEN DECLINE BECAUSE "loan amount"', "IF loan IS hihg THEN", ""):
        assert in_names(DOCUMENT, rule) == rule
    for document in (awkward(), awkward(factors=True)):
        assert all(in_names(document, rule) == rule for rule in document.rules.values())


def test_the_editor_says_what_it_saves_and_keeps_an_older_hedge(site, bank):
    editor, document = Visitor(site, "editor"), DOCUMENT.replace(name=bank.name)
    serve(bank, document)
    form = {"id": "a", "new": 1, "rule": "IF Loan amount IS very high THEN loan amount IS poor"}
    meant = "IF loan_amount IS very_high THEN amount_points IS poor"
    assert f"is saved as {meant}" in text_of(editor.post(f"{bank.pages}/rules/preview", form))
    assert editor.post(f"{bank.pages}/rules", form).is_success
    base = field(editor.get(f"{bank.pages}/rules/editor?id=hedged"), "base")
    form = {"id": "hedged", "base": base, "rule": f"{HEDGED} WITH 0.5"}
    assert editor.post(f"{bank.pages}/rules", form).is_success
    assert bank.get("/draft")["rules"] == {"a": meant, "hedged": f"{HEDGED} WITH 0.5"}

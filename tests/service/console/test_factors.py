"""The pages of a model with factors and an adjustment."""

import re

import pytest

from scorewright_service.console.formatting import anchor, signed
from scorewright_service.console.links import link
from scorewright_service.usecases.publishing import publish
from tests.scoring.test_factors import network
from tests.service.console.forms import Form
from tests.service.console.test_editing import terms
from tests.service.console.test_pages import FORM
from tests.service.console.visitor import Visitor, field, text_of
from tests.service.harness import loan
from tests.service.releases.factor_model import loan_in_points, publish_factors


@pytest.fixture
def editor(site, bank):
    publish_factors(bank)
    return Visitor(site, "admin")


def test_a_trial_and_a_decision_show_how_the_score_adds_up(bank, editor):
    made = bank.score(income=95)
    trial = editor.post(f"{bank.pages}/try", FORM | {"input.income": 95})
    for page in map(text_of, (trial, editor.get(link("decisions", made["decision_id"])))):
        assert "Base points550.00 Affordability 0.75 −22.50 low-income −40.0 points" in page
        assert "Loan size 1.00 +15.00" in page
        assert f"at most ±10{signed(made['adjustment'], 2)} Score{made['score']:.2f}" in page
        assert "R07 Income too low for this loan" in page


def test_factors_may_be_blended_and_one_output_may_be_adjusted(site, bank):
    points, editor = loan_in_points(bank.name), Visitor(site, "editor")
    inputs = loan().inputs | {"years": points.inputs["years"]}
    adjusted = loan().replace(name=bank.name, format=2, inputs=inputs, network=points.network)
    for document, shown, absent in [
        (points.replace(network=network()), "before the blend", "Adjustment"),
        (adjusted, "Adjustment", "Points by factor"),
    ]:
        publish(bank.database, document)
        page = text_of(editor.post(f"{bank.pages}/try", FORM))
        assert (shown in page, absent in page) == (True, False)


def test_a_suspended_models_decision_and_a_policy_rule_are_shown(bank, editor):
    assert "Policy rules over-limit" in text_of(
        editor.post(f"{bank.pages}/try", FORM | {"input.amount": 20000})
    )
    assert bank.ann.put(f"{bank.url}/suspension", json={"comment": "Pause"}).is_success
    assert editor.get(link("decisions", bank.score()["decision_id"])).status_code == 200


def test_rules_are_grouped_by_factor_with_their_points(bank, editor):
    page = editor.get(f"{bank.pages}/rules")
    assert re.findall(r"<h[23]>([\w -]+?) ?<", page.text) == [
        *("Affordability", "low-income", "high-income"),
        *("Loan size", "large-loan", "small-loan", "Policy rules", "over-limit"),
    ]
    assert re.findall(r"(\S+) pointsIF", text_of(page)) == ["−40.0", "+30.0", "−15.0", "+15.0"]
    assert "affordability IS poor full up to 60, gone from 200" in text_of(page)


def test_monitoring_shows_each_factor_and_the_adjustment(bank, editor):
    page = text_of(editor.get(f"{bank.pages}/monitoring"))
    made = bank.score()  # The same as the only one that this version has decided.
    assert f"Affordability{signed(made['factors']['affordability']['points'])}" in page
    assert f"adjusts a score by {made['adjustment']:.1f} points on average" in page


def test_a_factors_singletons_are_added_moved_and_saved(bank, editor):
    chosen = {"output": "affordability"}
    added = editor.post(f"{bank.pages}/terms/rows", chosen | {"add": "singleton"})
    assert field(added, "shape") == '{"singleton": 0.0}'
    points = {"poor": -90, "good": 30, "fair": 0}
    form = chosen | {"base": field(editor.get(f"{bank.pages}/terms?output=affordability"), "base")}
    form |= terms(*((term, {"singleton": 0}, [str(at)]) for term, at in points.items()))
    assert "As set here" in editor.post(f"{bank.pages}/terms/preview", form).text
    editor.post(f"{bank.pages}/terms", form)
    saved = bank.get("/draft/factors/affordability")
    assert saved == {"terms": {term: {"singleton": at} for term, at in points.items()}}


def test_each_factor_has_a_lambda_of_its_own(bank, editor):
    first, second, page = anchor("affordability"), anchor("size"), f"{bank.pages}/inference"
    form = {"and": "min", "lambda": "0.9", "factor": second, f"{first}.lambda": "0.5"}
    form |= {f"{second}.{key}": "0.4" for key in ("each", "lambda", "lambda.poor", "lambda.good")}
    assert "Output set of Loan size" in text_of(editor.post(f"{page}/preview", form))
    editor.post(page, form)
    cuts = [factor["lambda_cut"] for factor in bank.get("/draft")["factors"].values()]
    assert cuts == [0.5, {"poor": 0.4, "good": 0.4}]
    conflict = editor.post(page, form | {f"{first}.lambda": "0.7"})
    assert "Factor “affordability”, λ-cut is now: 0.5" in text_of(conflict)
    Form(editor, page).save({f"{first}.lambda": ""})
    assert "lambda_cut" not in bank.get("/draft/factors/affordability")

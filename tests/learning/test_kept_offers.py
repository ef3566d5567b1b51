"""Grades and offers outlive training, relearning, tuning and recalibration."""

import pytest

import scorewright
from scorewright.document.inference import Inference
from scorewright.errors import DataError
from scorewright.learning.kept_offers import pinned_offers, without_offers
from scorewright.learning.options import TrainingOptions
from scorewright.learning.training import run_training
from tests.learning.loans import loans

BOOK = loans(600).drop_nulls()
LOW, HIGH = {"falling": [60, 200]}, {"rising": [60, 200]}
RULES = {
    "low": "IF income IS low THEN means IS poor",
    "high": "IF income IS high THEN means IS good",
    "weak": "IF means IS poor THEN deposit IS large",
    "sound": "IF means IS good AND home IN (owner, parents) THEN deposit IS small",
    "rich": "IF income IS VERY high THEN deposit IS small",
    "over": "IF amount > limit AND grade IN (B, C) THEN REFER",
    "huge": "IF amount > 90000 THEN DECLINE",
}


def priced(**rules):
    return scorewright.load(
        {
            "format": 2,
            "name": "priced",
            "inputs": {
                "income": {"type": "number", "terms": {"low": LOW, "high": HIGH}},
                "amount": {"type": "number"},
                "home": {"type": "category", "values": ["owner", "rent", "parents"]},
            },
            "base_points": 520,
            "factors": {
                "means": {"terms": {"poor": {"singleton": -30}, "good": {"singleton": 30}}}
            },
            "grades": {"A": 540, "B": 510, "C": 0},
            "offers": {
                "rate": {"by": ["grade"], "table": [["A", 6], ["*", 12]]},
                "limit": {"formula": "income * 10"},
                "deposit": {"terms": {"small": {"singleton": 5}, "large": {"singleton": 20}}},
            },
            "rules": RULES | rules,
            "policy": {"approve_from": 500},
        }
    )


def relearned(model, frame=BOOK, **options):
    chosen = TrainingOptions(network_limit=0, **options)
    return run_training(frame, "bad", replacing=model.document, options=chosen, with_costs=False)


def offers(model):
    return model.score_table(BOOK, reasons=False).select("offer_limit", "offer_deposit")


@pytest.mark.parametrize(
    "learn",
    [
        lambda model: scorewright.train(BOOK, "bad", base=model, network_limit=0),
        lambda model: scorewright.tune(model, BOOK, "bad"),
        lambda model: scorewright.recalibrate(model, BOOK, "bad"),
    ],
    ids=["train", "tune", "recalibrate"],
)
def test_they_are_kept_as_written(learn):
    before = priced().document
    after = learn(priced()).document
    assert (after.grades, after.offers) == (before.grades, before.offers)
    assert (after.offer_rules, after.crisp_rules) == (before.offer_rules, before.crisp_rules)


def test_with_new_rules_each_applicant_keeps_an_offer_that_read_the_old_ones():
    model, summary = relearned(priced(), BOOK.with_columns(rate="noise", grade="arrears"))
    assert "means" not in model.document.factors
    assert model.document.grades == priced().document.grades
    assert offers(model).equals(offers(priced()))
    assert {"rate", "grade"}.isdisjoint(model.document.inputs)
    assert {"rate", "grade"} <= {note.column for note in summary.notes}


def test_a_learned_factor_gives_way_to_an_offer_of_its_name():
    model, _ = relearned(priced(), BOOK.rename({"arrears": "Rate"}))
    assert "Rate" in model.document.scored_inputs
    assert list(model.document.offers) == ["rate", "limit", "deposit"]


@pytest.mark.parametrize(
    "rule", ["IF income IS low THEN means IS poor WITH 0.5", "IF means < -20 THEN REFER"]
)
def test_what_cannot_keep_its_meaning_is_refused_until_it_is_dropped(rule):
    model = priced(other=rule)
    with pytest.raises(DataError, match="reads `means`, which new rules would replace"):
        relearned(model)
    document = relearned(scorewright.Model(without_offers(model.document)))[0].document
    assert (document.grades, document.offers, list(document.crisp_rules)) == ({}, {}, ["huge"])


def test_an_offer_may_not_read_a_protected_attribute():
    with pytest.raises(DataError, match="`home` is protected, but an offer"):
        scorewright.train(BOOK, "bad", base=priced(), protected=["home"], network_limit=0)
    with pytest.raises(DataError, match="`home` is protected, but an offer"):
        relearned(priced(), protected=["home"])


def test_new_settings_for_the_score_leave_the_offers_alone():
    model, product = priced(), Inference.model_validate({"and": "product", "alpha_cut": 0.01})
    pinned = pinned_offers(model.document, product)
    changed = scorewright.load(model.document.replace(inference=product, offers=pinned).to_data())
    assert changed.document.offer_blocks["deposit"].inference.and_.name == "min"
    assert changed.document.offer_blocks["deposit"].inference.alpha_cut == 0

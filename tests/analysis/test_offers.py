"""Grades and offers in checks, explanations, comparisons and counts."""

import numpy as np
import pytest

import scorewright
from scorewright.analysis.checks import check
from scorewright.analysis.difference import difference
from scorewright.analysis.explanation import explain
from scorewright.analysis.impact import Comparison
from scorewright.analysis.probing.applicants import Applicants
from scorewright.analysis.remedies import what_would_change
from scorewright.analysis.tally import Tallier
from scorewright.analysis.verification.comparison import verify
from tests.lending import AS_OF, BY_HAND, application, loan

MODEL = scorewright.load(loan())
BOOK = [application(*given) for given, _ in BY_HAND]


def findings(**sections):
    return [(f.code, f.message) for f in check(scorewright.load(loan(**sections))).findings]


def table(by, *rows, **more):
    return {"fee": {"by": by, "table": list(rows), **more}}


def test_the_example_is_sound():
    assert findings() == []


@pytest.mark.parametrize(
    ("offers", "code", "words"),
    [
        (table(["grade"], ["A", 1], ["C", 2]), "table_gap", "`grade` is B"),
        (table(["amount"], ["< 10", 1], ["> 10", 2]), "table_gap", "`amount` is 10"),
        (table(["grade", "amount"], [["A", "B"], "*", 1], ["C", [0, 9], 1]), "table_gap", "is 9"),
        (table(["amount"], ["< 9", 1], ["< 5", 1], ["*", 1]), "unreachable_row", "Row 2"),
        (table(["amount"], ["< 5", 1], [">= 5", 1], [7, 1]), "unreachable_row", "Row 3"),
        (table(["amount"], ["< 0", 1], ["*", 1]), "unreachable_row", "Row 1"),
        (table(["grade"], ["A", 1], ["B", 3], ["C", 2]), "offer_inversion", "3 against 2"),
        (table(["grade"], ["A", 2], ["*", 1]), "offer_inversion", "grade `A`"),
        ({"x": {"formula": "max(570 - score, 30, score - 540)"}}, "offer_inversion", "`x`"),
    ],
)
def test_a_defect_in_an_offer_is_found(offers, code, words):
    ((found, message),) = findings(offers=offers)
    assert (found, words in message) == (code, True), message


@pytest.mark.parametrize(
    "offers",
    [
        table(["region"], ["north", 1]),  # The others are declined.
        table(["score"], [">= 520", 1]),
        table(["grade"], ["A", 2], ["*", 1], higher_is="better"),
    ],
)
def test_what_is_meant_is_no_defect(offers):
    assert findings(offers=offers) == []


def test_scores_that_approve_need_a_row_even_without_a_grade():
    ((code, message),) = findings(policy={"approve_from": 500})
    assert (code, "`grade` is none" in message) == ("table_gap", True)


def test_the_rules_after_the_score_are_checked():
    rules = {"sound": "IF affordability IS poor THEN deposit IS small"}
    rules["never"] = "IF grade IS A AND score < 570 THEN REFER"
    assert [code for code, _ in findings(rules=rules)] == ["conflict", "offer_gap", "dead_rule"]


def test_the_explanation_shows_each_offers_working():
    found = explain(MODEL, application(130, 1400), as_of=AS_OF)
    rate, limit, deposit = found.offers
    assert (rate.value, rate.row, rate.operands) == (8.9, 2, {"grade": "B"})
    assert (limit.value, limit.operands) == (1300, {"income": 130})
    assert deposit.output.heights == {"small": 0.5, "large": 0.5}
    strengths = {rule.id: rule.strength for rule in found.rules}
    assert (strengths["over-limit"], strengths["marginal"], strengths["weak"]) == (1, 0, 0.5)
    assert [each.name for each in found.factors] == ["affordability", "loyalty"]


def test_a_counterfactual_goes_to_the_limit_and_says_what_it_is_offered():
    (remedy,) = what_would_change(MODEL, application(212.3, 3000), as_of=AS_OF).remedies
    assert (remedy.changes[0].after, remedy.grade, remedy.offer["limit"]) == (2123, "A", 2123)


def test_the_difference_names_grades_and_rows():
    rate = {"by": ["grade"], "table": [["A", 5.9], ["B", 9.9], ["C", 13.9]]}
    deposit = loan()["offers"]["deposit"] | {"inference": {"and": "min"}}
    grades = {"A": 560, "B": 550, "C": 520}
    after = scorewright.load(loan(grades=grades, offers={"rate": rate, "deposit": deposit}))
    assert [change.text for change in difference(MODEL.document, after.document)] == [
        "changed grade `A`: from 580 points → from 560 points",
        "changed offer `rate.row 2`: [B, 8.9] → [B, 9.9]",
        "added offer `deposit.inference`: {and: min}",
    ]


def test_impact_counts_moves_between_grades_and_changes_in_offers():
    grades, fee = {"A": 560, "B": 550, "C": 520}, {"fee": {"formula": "25"}}
    comparison = Comparison(MODEL, scorewright.load(loan(grades=grades, offers=fee)))
    old = [application(*given) for given, _ in BY_HAND if given[3] < "2020"]
    for piece in (old[:2], [*old[2:], application(amount=-1)]):
        comparison.add_applications(piece)
    impact = comparison.impact()
    assert [(move.before, move.after, move.rows) for move in impact.grades] == [("B", "A", 1)]
    rate, limit, _, fee = impact.offers
    assert (rate.rows, rate.raised, rate.lowered, limit.mean_change) == (5, 0, 1, 0)
    assert rate.mean_change == pytest.approx(-3 / 5)
    assert (fee.gained, fee.mean_before, fee.mean_after) == (5, None, 25)


def test_logged_results_count_as_a_batch_does():
    batch, tallier = MODEL.read(BOOK, AS_OF), Tallier(MODEL)
    tally = tallier.count(batch, MODEL.decide(batch))
    assert tally == tallier.count_results(batch, MODEL.score_many(BOOK, as_of=AS_OF))
    assert (tally.fired["weak"], tally.fired["over-limit"]) == (4, 1)


def test_verify_covers_the_blocks_of_offers(monkeypatch):
    rules = {"it": "IF (amount > limit OR score < 540) AND grade IN (B, C) THEN deposit IS large"}
    model = scorewright.load(loan(rules=rules))
    values = Applicants(model.document).for_every_rule(40)
    assert verify(model, values).agrees
    wrong = {"deposit": lambda levels: np.full(levels.shape[1], 12.0)}
    monkeypatch.setattr(model.offering.rules["deposit"], "defuzzifiers", wrong)
    assert not verify(model, values).agrees

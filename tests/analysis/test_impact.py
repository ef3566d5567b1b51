from collections import Counter

import msgspec
import numpy as np
import polars as pl
import pytest

import scorewright
from scorewright.analysis.impact import Comparison, Side, Swaps
from tests.models import GOOD, loan, loan_data

BEFORE = loan()
AFTER = loan({"renting": "IF home IS rent THEN risk IS high"})
APPLICATIONS = [
    {"income": income, "amount": amount, "price": 1000, "home": home}
    for income in (None, -9, *range(50, 250, 10))
    for amount in (400, 900, 16_000)
    for home in ("owner", " Rent", "boat")
]


def compared(before, after, applications):
    comparison = Comparison(before, after)
    comparison.add_applications(applications)
    return comparison.impact()


def test_the_figures_are_those_of_scoring_each_application():
    pairs = [(BEFORE.score(fields), AFTER.score(fields)) for fields in APPLICATIONS]
    flips = Counter((a.decision, b.decision) for a, b in pairs if a.decision != b.decision)
    moves = [b.score - a.score for a, b in pairs if a.score and b.score]
    impact = compared(BEFORE, AFTER, APPLICATIONS)
    assert {(swap.before, swap.after): swap.rows for swap in impact.swaps} == flips
    assert impact.flipped == flips.total() > 0
    assert impact.after.approval_rate == np.mean([b.decision == "approve" for _, b in pairs])
    assert impact.shift.mean == pytest.approx(np.mean(moves), abs=0.005)
    assert impact.shift.lowest == pytest.approx(min(moves))
    assert sum(impact.shift.counts) == len(moves)
    flip = impact.swaps[0].examples[0]
    assert (flip.before, flip.after) == tuple(one.score for one in pairs[int(flip.id) - 1])


def test_pieces_tables_and_stored_results_give_the_same():
    pieces, table, stored = Comparison(BEFORE, AFTER), Comparison(BEFORE, AFTER), Swaps()
    for start in range(0, len(APPLICATIONS) + 20, 17):
        pieces.add_applications(APPLICATIONS[start : start + 17])
    table.add_table(pl.DataFrame(APPLICATIONS))
    results = [model.score_many(APPLICATIONS) for model in (BEFORE, AFTER)]
    stored.add_results(*(Side.of([r.decision for r in s], [r.score for r in s]) for s in results))
    whole = compared(BEFORE, AFTER, APPLICATIONS)
    assert pieces.impact() == table.impact() == stored.impact() == whole


def test_default_rates_where_outcomes_are_known_and_words_where_not():
    swaps = Swaps()
    before = Side.of(["approve"] * 5 + ["decline"], [600] * 5 + [500])
    after = Side.of(["decline"] * 5 + ["approve"], [500] * 5 + [600])
    swaps.add_results(before, after, [1, 0, 0, 0, None, None], ids=list("abcdef"))
    out, into = swaps.impact().swaps
    assert (out.default_rate.value, out.with_outcome) == (0.25, 4)
    assert "4 of 5" in out.note
    assert (into.default_rate, into.examples[0].id) == (None, "f")
    assert "Declined applicants" in into.note


def test_models_with_other_inputs():
    data = loan_data()
    data["inputs"]["age"] = {"type": "number"}
    data["inputs"]["home"]["values"].reverse()
    wider = scorewright.load(data)
    impact = compared(BEFORE, wider, [GOOD, GOOD | {"age": 30}, GOOD | {"age": "old"}])
    assert (impact.before.approve, impact.after.approve, impact.after.refused) == (3, 1, 2)
    assert "`age` is required" in " ".join(impact.notes)
    assert "`age` must be a number" in " ".join(impact.notes)
    assert "no longer takes `age`" in compared(wider, BEFORE, [GOOD | {"age": 30}]).notes[0]


def test_flips_that_come_of_an_unknown_category_are_named():
    data = loan_data()
    data["inputs"]["home"]["values"].append("boat")
    wider, applications = scorewright.load(data), [GOOD, *[GOOD | {"home": "boat"}] * 2]
    for pair, which in (((wider, BEFORE), "new"), ((BEFORE, wider), "current")):
        impact = compared(*pair, applications)
        assert impact.flipped == 2
        assert f"For 2 of those that flip, only the {which} model" in impact.notes[0]
        assert "`home` is none of the model's categories" in impact.notes[0]


@pytest.mark.parametrize("value", [True, float("inf"), 10**400, "1,234", -1])
def test_what_scoring_refuses_is_refused(value):
    assert compared(BEFORE, AFTER, [GOOD, GOOD | {"income": value}]).after.refused == 1


def test_nothing_to_compare_on():
    impact = Comparison(BEFORE, AFTER).impact()
    assert (impact.rows, impact.shift, impact.before.approval_rate) == (0, None, None)
    assert b"no applications" in msgspec.json.encode(impact)

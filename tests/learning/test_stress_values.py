"""Leaving a field blank must not win an approval."""

import numpy as np
import polars as pl
import pytest
from scipy.special import expit

import scorewright
from scorewright.errors import ModelError
from scorewright.learning.options import TrainingOptions
from scorewright.learning.training import run_training
from tests.learning.loans import QUICK

ROWS = 4000


def book(blank_share, blank=None):
    """Those who left `arrears` or `job` blank happened to repay best."""
    random = np.random.default_rng(0)
    income, arrears = random.normal(size=ROWS).round(2), random.poisson(0.6, ROWS)
    job = random.choice(["clerk", "driver", "none"], ROWS)
    no_arrears, no_job = random.random((2, ROWS)) < [[blank_share], [0.02]]
    log_odds = np.where(no_arrears, -1.5, arrears) + np.where(no_job, -1.5, job == "none")
    return pl.DataFrame(
        {
            "income": income,
            "arrears": [blank if n else int(a) for n, a in zip(no_arrears, arrears, strict=True)],
            "job": [None if n else str(j) for n, j in zip(no_job, job, strict=True)],
            "bad": random.random(ROWS) < expit(log_odds - 1.5 * income - 2),
        }
    )


def train(frame, **options):
    options = TrainingOptions(network=QUICK, **options)
    return run_training(frame, "bad", options=options, with_costs=False)


def approved(model, frame, **changes):
    frame = frame.with_columns(**{name: pl.lit(value) for name, value in changes.items()})
    return (model.score_table(frame, reasons=False)["decision"] == "approve").to_numpy()


@pytest.mark.parametrize("blank", [None, 999])
def test_hiding_a_value_raises_the_score_and_wins_no_approval(blank):
    frame = book(0.04, blank)
    special = {"arrears": {"withheld": blank}} if blank else {}
    model, summary = train(frame, special=special, approval_rate=0.6)
    before = approved(model, frame)
    for hidden in {"arrears": blank}, {"job": None}, {"arrears": blank, "job": None}:
        after = approved(model, frame, **hidden)
        assert after.any()
        assert not (after & ~before).any()
    assert before.mean() == pytest.approx(0.6, abs=0.002)
    assert summary.cut_offs.approved == pytest.approx(before.mean())
    assert summary.stress_values["job"] == "none"
    assert "many_blanks_referred" not in [note.code for note in summary.notes]
    late = {"income": 0, "arrears": 3, "job": "clerk"}
    stated, hidden = model.score(late), model.score(late | {"arrears": blank})
    assert (stated.decision, hidden.decision) == ("decline", "refer")
    assert hidden.score > model.document.policy.approve_from
    assert [(w.code, w.field) for w in hidden.warnings] == [("missing_value_decides", "arrears")]


def test_hiding_wins_nothing_where_many_leave_a_field_blank_and_a_note_gives_the_cost():
    frame = book(0.3)
    model, summary = train(frame)
    assert not (approved(model, frame, arrears=None) & ~approved(model, frame)).any()
    [note] = [each for each in summary.notes if each.code == "many_blanks_referred"]
    assert float(note.message.partition("%")[0]) == pytest.approx(
        100 * summary.cut_offs.referred, abs=1
    )
    assert "most often in `arrears`" in note.message
    assert model.document.policy.decline_below == model.document.policy.approve_from


def test_a_bureaus_code_hides_nothing():
    model, _ = train(book(0.04, -7), special={"arrears": {"never": -7}})
    assert model.document.inputs["arrears"].stress_value is None


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ({"type": "category", "values": ["clerk"], "stress_value": "clerc"}, "no value `clerc`"),
        ({"type": "number", "stress_value": 1, "stress_codes": ["no"]}, "no special code `no`"),
        ({"type": "number", "special": {"no": 9}, "stress_codes": ["no"]}, "need a `stress_value`"),
        ({"type": "number", "formula": "1 + 1", "stress_value": 1}, "a formula has no"),
    ],
)
def test_a_stress_value_that_cannot_work_is_refused(spec, message):
    factors = {"points": {"terms": {"none": {"singleton": 0}}}}
    sections = {"base_points": 0, "factors": factors, "rules": {"a": "ALWAYS points IS none"}}
    with pytest.raises(ModelError, match=message):
        scorewright.load({"format": 2, "name": "m", "inputs": {"x": spec}, **sections})

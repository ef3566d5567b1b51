"""A few stray cells in the training data must not make nonsense approvable."""

import numpy as np
import polars as pl
import pytest

import scorewright
from scorewright.errors import ApplicationError
from scorewright.learning.options import TrainingOptions
from scorewright.learning.recalibration import run_recalibration
from scorewright.learning.training import run_training
from tests.learning.loans import QUICK, loans, written

SAFE = {"income": 250, "amount": 500, "arrears": 0, "home": "owner", "noise": 0}


def with_cells(frame, column, cells):
    """They go into data rows 3, 4 and so on."""
    return frame.with_columns(frame[column].clone().scatter(range(2, 2 + len(cells)), cells))


def train(frame, base=None):
    options = TrainingOptions(network=QUICK, network_share=0.5)  # A blend reads every input.
    return run_training(frame, "bad", base=base, options=options, with_costs=False)


def far_outside(model, **changes):
    result = model.score(SAFE | changes)
    fields = {doubt.field for doubt in result.warnings if doubt.code == "outside_training"}
    assert not fields or result.decision != "approve"
    return fields


def strays(summary):
    return {note.column: note.message for note in summary.notes if note.code == "stray_cells"}


@pytest.mark.parametrize("rows", [80, 2000])
@pytest.mark.parametrize(
    "cells",
    [[-1], [-900, -1200, -30], [99999999], [1e5, 2e5, 1e9], [-1, 99999999, -10_000_000]],
    ids=str,
)
def test_stray_cells_set_no_bound_and_are_named(rows, cells):
    frame = with_cells(loans(rows), "amount", cells)
    model, summary = train(frame)
    if min(cells) < -1:  # A minimum would refuse rows that trained the model.
        assert far_outside(model, amount=-500) == far_outside(model, amount=-1) == {"amount"}
    else:
        with pytest.raises(ApplicationError, match="`amount` is below its minimum"):
            model.score(SAFE | {"amount": -500})
    assert far_outside(model, amount=50_000) == {"amount"}
    assert far_outside(model) == set()
    assert ("data row 3)" if len(cells) == 1 else "data rows 3, 4, 5)") in strays(summary)["amount"]
    assert "99999999" not in strays(summary)["amount"] + model.document.canonical_json()
    decisions = model.score_table(frame, reasons=False)["decision"]
    assert "approve" not in decisions[2 : 2 + len(cells)].to_list()
    assert decisions.null_count() == 0


def test_a_stray_is_found_among_counts_that_are_mostly_zero_and_below_a_positive_bulk():
    frame = with_cells(with_cells(loans(1000), "arrears", [999]), "amount", [0.01])
    model, summary = train(frame)
    assert far_outside(model, arrears=100, amount=1) == {"arrears", "amount"}
    assert strays(summary).keys() == {"arrears", "amount"}


@pytest.mark.parametrize("fit", [train, lambda frame, base: run_recalibration(base, frame, "bad")])
def test_formulas_and_inputs_without_a_minimum_go_by_the_bulk_too(fit):
    frame = with_cells(with_cells(loans(1000), "arrears", [-3]), "income", [0.001])
    frame = frame.with_columns(frame["bad"].clone().scatter(0, None))  # left out, yet counted
    model, summary = fit(frame, written())
    assert far_outside(model, arrears=-1) == {"arrears"}
    assert far_outside(model, income=10, amount=3900) == {"burden"}
    assert "data row 3)" in strays(summary)["burden"]


def test_a_common_negative_does_not_make_every_negative_familiar():
    model, summary = train(with_cells(loans(1000), "amount", [-25] * 50))
    assert (far_outside(model, amount=-25), far_outside(model, amount=-500)) == (set(), {"amount"})
    assert strays(summary) == {}


def test_a_declared_negative_minimum_says_that_negatives_are_real():
    inputs = written().document.to_data()["inputs"]
    inputs["arrears"]["min"] = -5
    frame = with_cells(loans(1000), "arrears", [-1])
    model, summary = run_recalibration(written(inputs=inputs), frame, "bad")
    assert (far_outside(model, arrears=-1), strays(summary)) == (set(), {})


def test_honest_negatives_and_heavy_tails_stay_familiar():
    def book(seed):
        random = np.random.default_rng(seed)
        columns = {"wealth": random.pareto(1, 3000), "balance": random.normal(2, 1, 3000)}
        return loans(3000, seed).with_columns(**{k: pl.Series(v) for k, v in columns.items()})

    scored = train(book(0))[0].score_table(book(1), reasons=False)
    assert scored["decision"].null_count() == 0
    assert scored["warnings"].cast(pl.String).str.contains("outside").sum() <= 6


def stored(**amount):
    """Statistics as release 0.1.1 wrote them, with `familiar` drawn from the extremes."""
    bins = {"edges": [460, 600, 800, 900, 1000, 1100, 1250, 1400, 1600], "counts": [100] * 10}
    data = written().document.to_data()
    del data["inputs"]["amount"]["min"], data["rules"]["limit"]
    training = {"rows": 1000, "defaults": 200, "inputs": {"amount": {"bins": bins, **amount}}}
    return scorewright.load(data | {"training": training, "policy": {"approve_from": 0}})


def test_a_stored_model_that_was_trained_on_stray_cells_doubts_their_like():
    model = stored(span=[-1, 1e8], familiar=[-1.1e8, 2.1e8])
    assert model.score(SAFE).decision == "approve"
    assert [far_outside(model, amount=x) for x in (-500, 99999999)] == [{"amount"}] * 2
    assert far_outside(stored(span=[-900, 5000], familiar=[-6800, 11000]), amount=-900) == set()


def test_a_range_that_was_drawn_from_the_bulk_is_taken_as_written():
    model = stored(span=[-1, 1e8], familiar=[-1000, 2.1e8], strays=0)
    assert [far_outside(model, amount=x) for x in (-500, 99999999)] == [set()] * 2

"""Leaks, and other columns that are no traits of the applicant."""

import numpy as np
import polars as pl
import pytest

import scorewright
from scorewright.errors import DataError
from scorewright.learning.options import TrainingOptions
from scorewright.learning.preparation.non_traits import is_named_as_weight, is_vintage
from scorewright.learning.training import run_training
from tests.learning.loans import loans, written

BOOK = loans(800)
BAD, AMOUNT = BOOK["bad"].to_numpy(), BOOK["amount"].to_numpy()
CHANCE = np.random.default_rng(1).random((3, 800))


def train(keep=(), base=None, **columns):
    frame = BOOK.with_columns(pl.Series(name, cells) for name, cells in columns.items())
    return scorewright.train(frame, "bad", network_limit=0, keep=keep, base=base)


def test_a_column_that_only_defaults_fill_stops_training():
    with pytest.raises(DataError, match="`recovered` gives away"):
        train(recovered=BAD * (CHANCE[0] < 0.4) * AMOUNT / 10)


def test_two_columns_that_agree_only_for_repayments_stop_training():
    with pytest.raises(DataError, match="`repaid` is under `amount` for 100% of the defaults"):
        train(repaid=AMOUNT * (1 - BAD * CHANCE[0] / 2))


def test_a_model_that_is_too_good_names_the_columns_that_make_it_so():
    later = {"calls": CHANCE[0] + 0.6 * BAD, "letters": CHANCE[1] + 0.6 * BAD}
    later["visits"] = CHANCE[2] + 0.6 * BAD
    with pytest.raises(DataError, match="too good to be true") as stop:
        train(**later)
    assert [name for name in (*BOOK.columns, *later) if f"`{name}`" in str(stop.value)] == [*later]
    assert "calls" in train(keep=list(later), **later).document.scored_inputs


def test_a_column_that_may_be_a_leak_is_pointed_out():
    frame = BOOK.with_columns(latest=CHANCE[0] + 0.7 * BAD, last_pymnt=CHANCE[1])
    _, summary = run_training(frame, "bad", options=TrainingOptions(network_limit=0))
    noted = [note.column for note in summary.notes if note.code == "likely_leak"]
    assert noted == ["latest", "last_pymnt"]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["hmeq", "polish_5year"])
def test_honest_books_that_are_easy_to_predict_still_train(shared, name):
    frame = pl.read_csv(shared / "data" / f"{name}.csv", infer_schema_length=None)
    model = scorewright.train(frame, "bad", no_directions=True, network_share=0.8)
    assert model.document.calibrated


@pytest.mark.parametrize(("name", "base"), [("k", None), ("SampleWgt", written())])
def test_weights_that_move_the_default_rate_are_asked_about(name, base):
    with pytest.raises(DataError, match=f"sampling weight.*`weight='{name}'`"):
        train(base=base, **{name: np.where(BAD | (CHANCE[0] < 0.2), 1, 10)})


def test_other_weights_and_vintages_are_left_out():
    model = train(weight=1 + CHANCE[0], booked=np.where(CHANCE[1] < 0.5, "2010Q3", "2010Q4"))
    left_out = model.document.training.development.columns_left_out
    assert left_out["weight"] == "it looks like a sampling weight"
    assert left_out["booked"] == "it looks like a date"
    assert not {"weight", "booked"} & model.document.inputs.keys()
    assert not any(map(is_named_as_weight, ["vehicle_weight", "weighted_rate", "weight_kg"]))


DAYS = [930000 + 100 * month + day for month in (1, 7, 12) for day in range(1, 29)]


@pytest.mark.parametrize(
    ("name", "cells", "expected"),
    [
        ("x", ["2010Q3", "2011 q1", "Q2-2011", "3Q11"], True),
        ("x", ["2010H1", "2010M03", "FY2011"], True),
        ("x", [201503, 201504, 0], True),
        ("x", [201503.0, 201504.0], True),
        ("x", ["201,503", "201,504"], True),
        ("x", DAYS, True),
        ("date", [930705, 50131], True),
        ("opened", [f"{day:02}032015" for day in range(1, 29)], True),
        ("ApprovalFY", [2001, 2002], True),
        ("x", ["2018 Sep", "2021-Jul", "Aug'18", "abr-20", "dezembro de 2019"], True),
        ("x", ["2021年10月", "2021年11月", "2022年1月"], True),
        ("x", ["4T18", "1. Quartal 2019", "Q3 FY18"], True),
        ("x", [2019.02, 2019.1, 2020.11], True),
        ("x", [f"{month:02}/{year}" for month in range(1, 13) for year in (19, 20)], True),
        ("orig_month", list(range(1801, 1813)), True),
        ("issued", list(range(44_000, 45_000, 7)), True),
        ("Antragsdatum", [44_000, 44_100], True),
        ("salary", list(range(44_000, 45_000, 7)), False),
        ("term", ["12 maanden", "24 maanden"], False),
        ("band", ["01-03", "04-06", "10-12"], False),
        ("rate", [f"{rate / 100:.2f}" for rate in range(1000, 1300, 7)], False),
        ("year_built", [1975, 2002], False),
        ("vintage", [13, 27, 48], False),
        ("amount", [200000, 201000, 150000], False),
        ("amount", list(range(10100, 90000, 100)), False),
        ("product", [10101, 10102, 20101], False),
        ("grade", ["Q1", "Q2", "H1"], False),
    ],
)
def test_vintages_are_told_from_quantities(name, cells, expected):
    assert is_vintage(pl.Series(name, cells)) is expected

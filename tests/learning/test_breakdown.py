"""Training's test out of time, its segments, and its comparison with an incumbent."""

import numpy as np
import polars as pl
import pytest

import scorewright
from scorewright.learning.options import TrainingOptions
from scorewright.learning.training import run_training
from tests.learning.sampled_book import BOOK, LOG_ODDS, RATE, THIN

_random = np.random.default_rng(2)
LOANS = BOOK.with_columns(
    issued=np.array([f"{2019 + n % 10 // 4}Q{n % 10 % 4 + 1}" for n in range(len(BOOK))]),
    old=(600 - 20 * (LOG_ODDS + _random.normal(0, 1, len(BOOK)))).round(),
    channel=_random.choice(["web", "branch"], len(BOOK)),
)
LATE = pl.col("issued") >= "2021"


def train(frame, **options):
    return run_training(
        frame, "bad", options=TrainingOptions(network_limit=0, **options), with_costs=False
    )


def test_the_latest_fifth_tests_the_model_and_has_no_part_in_it():
    options = {"date": "issued", "compare": "old"}
    model, summary = train(LOANS, **options)
    shuffled = LOANS.with_columns(bad=pl.when(LATE).then(pl.col("bad").shift(1)).otherwise("bad"))
    same, worse = train(shuffled, **options)
    data = [each.document.to_data() for each in (model, same)]
    for each in data:  # The record of the test itself is all that may differ.
        assert each["training"]["development"].pop("later_auc")
        each["training"]["development"].pop("cautions", None)
    assert data[0] == data[1]
    assert set(model.document.inputs) == {"income", "amount", "channel"}
    test = summary.out_of_time
    assert (summary.rows.used, test.loans.loans, test.since) == (9600, 2400, "2021-01-01")
    assert test.figures.auc.value > 0.68 > 0.56 > worse.out_of_time.figures.auc.value
    codes = [{note.code for note in each.notes} for each in (summary, worse)]
    assert codes[1] - codes[0] == {"worse_out_of_time"}
    assert [vintage.loans for vintage in summary.vintages] == [1200] * 10
    assert summary.incumbent.loans == 2400


def test_segments_and_the_incumbent_are_judged_on_held_out_rows():
    _, summary = train(LOANS.drop("issued"), compare="old", by="channel")
    assert [segment.label for segment in summary.by_segment] == ["branch", "web"]
    assert sum(segment.loans for segment in summary.by_segment) == len(LOANS)
    assert summary.incumbent.auc == summary.figures["rules"].auc
    assert summary.incumbent.gain.low > 0
    assert "old" not in summary.inputs


@pytest.mark.parametrize("options", [{"weight": "w"}, {"default_rate": RATE, "exclude": ["w"]}])
def test_the_test_is_weighted_as_the_training_is(options):
    frame = THIN.with_columns(year=2015 + pl.int_range(len(THIN)) % 5)
    loans = train(frame, date="year", **options)[1].out_of_time.loans
    assert (loans.observed.value, loans.predicted) == pytest.approx((RATE, RATE), rel=0.15)


def test_late_rows_that_the_model_refuses_and_rows_without_a_date_are_counted():
    frame = LOANS.with_columns(
        LOANS["income"].clone().scatter(8, None), LOANS["issued"].clone().scatter([0, 9], None)
    )
    notes = {note.code: note.message for note in train(frame, date="issued")[1].notes}
    assert "without 1 of its rows: `income`" in notes["not_tested"]
    assert "missing in 2 of the rows" in notes["undated"]


@pytest.mark.parametrize(
    ("frame", "options", "message"),
    [
        (LOANS.filter(pl.col("issued") == "2019Q1"), {"date": "issued"}, "too few loans in"),
        (LOANS.filter(~LATE | (pl.col("bad") == 0)), {"date": "issued"}, "hold 0 defaults"),
        (LOANS, {"compare": "BAD"}, "is the outcome"),
        (LOANS, {"compare": "old", "keep": ["old"]}, "it is no input"),
    ],
)
def test_what_cannot_be_tested_is_refused(frame, options, message):
    with pytest.raises(scorewright.DataError, match=message):
        train(frame, **options)

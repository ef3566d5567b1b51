import numpy as np
import polars as pl
import pytest

from scorewright.errors import DataError
from scorewright.tables.target import outcome_column, read_target
from tests.models import loan


def read(cells, *given):
    return read_target(pl.Series("status", cells), *given)


@pytest.mark.parametrize(
    "cells", [[1, 0], [1.0, 0.0], ["1.0", "0"], [True, False], ["TRUE", "false"], [" Bad", "GOOD"]]
)
def test_plain_outcomes_need_no_option(cells):
    assert read(cells).defaulted.tolist() == [1, 0]


@pytest.mark.parametrize("cells", [[1, 2], ["yes", "no"], ["+", "-"], ["bad", "0"], [0, 1, 2]])
def test_any_other_is_never_guessed(cells):
    with pytest.raises(DataError, match="`bad=`"):
        read(cells)


@pytest.mark.parametrize("bad", [0, 0.0, "0", ["0"], np.int64(0)])
def test_bad_may_be_spelled_any_way(bad):
    assert read([1, 0], bad).defaulted.tolist() == [0, 1]


def test_a_bad_value_that_never_occurs_is_an_error():
    with pytest.raises(DataError, match="never `3`"):
        read([1, 2], 3)


def test_a_stray_third_value_and_gaps_are_left_out_and_counted():
    outcome = read([1] * 150 + [2] * 50 + [0, None], 2)
    assert np.isnan(outcome.defaulted).tolist() == [False] * 200 + [True, True]
    assert list(outcome.left_out.values()) == [1, 1]
    assert "third value" in list(outcome.left_out)[1]


def test_a_common_third_value_must_be_explained():
    cells = ["paid", "paid", "current", "charged off", "late"]
    with pytest.raises(DataError, match="`good=`"):
        read(cells, "charged off")
    outcome = read(cells, ["Charged Off", "late"], "paid")
    np.testing.assert_array_equal(outcome.defaulted, [0, 0, np.nan, 1, 1])


def test_a_wrong_column_is_not_quoted():
    with pytest.raises(DataError, match="holds 50 values;"):
        read([f"person {number}" for number in range(50)])


def test_a_no_break_space_makes_no_third_value():
    outcome = read(["charged off", "charged\u00a0off", "paid"], "charged off", "paid")
    assert outcome.defaulted.tolist() == [1, 1, 0]


def test_a_model_may_not_read_the_outcome_under_another_spelling():
    frame = pl.DataFrame({"Price": [0, 1]})
    with pytest.raises(DataError, match="one of the model's inputs"):
        outcome_column(loan().document, frame, "price")
    assert outcome_column(loan().document, frame.with_columns(price=5), "Price").name == "Price"


@pytest.mark.parametrize("given", [(), ("gone",), ("bad",)])
def test_a_value_that_few_rows_share_is_never_quoted(given):
    cells = ["good"] * 300 + ["bad"] * 100 + ["Ann Marker died"] * 2
    try:
        said = str(read(cells, *given).left_out)
    except DataError as error:
        said = str(error)
        assert "`good` (300 of the rows)" in said
    assert "marker" not in said.lower()
    assert "1 rare value (2 of the rows)" in said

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


MOSTLY_ONES = [1] * 70 + [0] * 30


@pytest.mark.parametrize("name", ["status", "target", "kredit", "credit_risk", "good_bad"])
def test_mostly_ones_may_be_upside_down(name):
    with pytest.raises(DataError, match=r"70% of the loans.*`bad=`"):
        read_target(pl.Series(name, MOSTLY_ONES))
    outcome = read_target(pl.Series(name, MOSTLY_ONES), 1)
    assert (outcome.column, outcome.default_is, outcome.repaid_is) == (name, ["1"], ["0"])


@pytest.mark.parametrize("name", ["defaulted", "BAD", "not.fully.paid", "SeriousDlqin2yrs"])
def test_a_name_can_say_that_ones_are_defaults(name):
    assert read_target(pl.Series(name, MOSTLY_ONES)).defaulted.mean() == 0.7


@pytest.mark.parametrize("name", ["is_good", "FullyPaid", "no_default", "Creditability"])
def test_a_name_that_marks_good_loans_is_asked_about_at_any_rate(name):
    with pytest.raises(DataError, match="marks the good loans"):
        read_target(pl.Series(name, [True, False]))


def test_the_word_bad_is_never_upside_down():
    assert read(["bad"] * 7 + ["good"] * 3).defaulted.mean() == 0.7


def test_long_outcomes_are_quoted_whole():
    long = [f"granted outside the usual lending policy, then {end}" for end in ("repaid", "lost")]
    with pytest.raises(DataError, match=f"`{long[1]}`.*`{long[0]}`"):
        read(["repaid"] * 50 + ["lost"] * 20 + long * 10, "lost")

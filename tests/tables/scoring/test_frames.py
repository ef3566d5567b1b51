import math
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pytest

import scorewright
from scorewright.tables.scoring import frames
from scorewright.tables.scoring.inputs import read_batch
from scorewright.tables.scoring.results import RESULT_SCHEMA
from tests.models import GOOD as LOAN_APPLICATION
from tests.models import loan, loan_data
from tests.tables.scoring import loan_book

GOOD = {"net_income": "2000", "amount": "1200", "rate": "13.5", "home": "rent"}


@pytest.fixture(scope="module")
def model():
    return loan_book.model()


def result_of(model, **cells):
    scored = model.score_table(pl.DataFrame([GOOD | cells]))
    return scored.select(*RESULT_SCHEMA).row(0, named=True)


def as_row(result):
    if isinstance(result, scorewright.ApplicationError):
        return dict.fromkeys(RESULT_SCHEMA) | {"error": str(result)}
    texts = [reason.text for reason in result.reasons] + [None] * 4
    warnings = "; ".join(f"{warning.code}: {warning.message}" for warning in result.warnings)
    return (
        {name: getattr(result, name, None) for name in RESULT_SCHEMA}
        | {f"reason_{place + 1}": texts[place] for place in range(4)}
        | {"warnings": warnings or None}
    )


@pytest.mark.parametrize("reasons", [True, False])
@pytest.mark.parametrize("as_text", [True, False])
def test_a_table_gives_exactly_what_single_applications_give(model, monkeypatch, reasons, as_text):
    monkeypatch.setattr(frames, "piece_rows", lambda _: 7)
    applications = loan_book.applications(100)
    frame = pl.DataFrame(applications)
    frame = frame.cast(pl.String) if as_text else frame
    scored = model.score_table(frame, reasons=reasons)
    assert scored.select(frame.columns).equals(frame)
    assert set(scored["decision"]) == {"approve", "refer", "decline", None}
    expected = map(as_row, model.score_many(applications, reasons=reasons))
    assert scored.drop(frame.columns).to_dicts() == list(expected)


def test_pandas_comes_back_as_pandas_with_its_index_and_columns(model):
    applications = loan_book.applications(30)
    frame = pd.DataFrame(applications, index=[5, 5, 1] * 10).assign(score=1)
    frame[7] = pd.Timestamp("2024-01-02")
    before = frame.copy()
    scored = model.score_table(frame)
    pd.testing.assert_frame_equal(frame, before)
    pd.testing.assert_frame_equal(
        scored.iloc[:, :6], frame.rename(columns={"score": "input_score"})
    )
    results = scored.iloc[:, 6:].astype(object).where(lambda cells: cells.notna(), None)
    assert results.to_dict("records") == list(map(as_row, model.score_many(applications)))
    assert model.score_table(frame.head(0)).dtypes.equals(scored.dtypes)


@pytest.mark.parametrize(
    "cells",
    [{"amount": "$1,200"}, {"rate": "13,5 %"}, {"home": " Rent "}, {"amount": 1200}, {"burden": 9}],
)
def test_other_spellings_give_the_same_result(model, cells):
    assert result_of(model, **cells) == result_of(model)


@pytest.mark.parametrize(
    ("name", "cell", "cause"),
    [
        ("amount", "7,777", "is ambiguous"),
        ("amount", "77%", "is a percentage"),
        ("amount", "n/a", "is required"),
        ("amount", "-77", "is below its minimum"),
        ("amount", True, "is not a number"),
        ("net_income", "about 77", "is not a number"),
        ("amount", "NaN", "is required"),
        ("amount", math.nan, "is required"),
        ("net_income", math.inf, "is not a finite number"),
        ("net_income", "77\0", "holds a NUL"),
        ("home", "rent\0", "holds a NUL"),
        ("home", math.nan, "is required"),
        ("home", "?", "is required"),
    ],
)
def test_a_bad_cell_names_its_column_and_cause_and_never_scores(model, name, cell, cause):
    result = result_of(model, **{name: cell})
    error = result.pop("error")
    assert error.startswith(f"`{name}` {cause}")
    assert "77" not in error
    assert set(result.values()) == {None}


@pytest.mark.parametrize("home", ["NA", "na", False, "false", 1, 1.0, "1.0"])
def test_the_model_types_a_category_whatever_it_looks_like(model, home):
    result = result_of(model, home=home)
    assert (result["error"], result["warnings"]) == (None, None)


def test_a_cell_may_name_a_special_code(model):
    result = result_of(model, net_income=" Withheld")
    assert result == result_of(model, net_income="-9")
    assert result["warnings"].startswith("special_code")


def test_an_optional_input_needs_its_column_too(model):
    with pytest.raises(scorewright.DataError, match="no column `net_income`; did you mean"):
        model.score_table(pl.DataFrame([GOOD]).rename({"net_income": "net_incom"}))


def test_an_input_named_like_a_result_survives_being_scored_again():
    inputs = loan_book.DOCUMENT["inputs"] | {"score": {"type": "number", "max": 10}}
    model = scorewright.load(loan_book.DOCUMENT | {"inputs": inputs})
    once = model.score_table(pl.DataFrame([GOOD | {"score": "3"}]))
    twice = model.score_table(once)
    assert twice.select("input_score", "input_input_score", "score", "error").row(0) == (
        ("3", once["score"][0], once["score"][0], None)
    )


def test_a_categorical_column_may_name_a_special_code(model):
    frame = pl.DataFrame([GOOD | {"net_income": "withheld"}]).cast({"net_income": pl.Categorical})
    assert model.score_table(frame)["warnings"].item().startswith("special_code")


@pytest.mark.parametrize("kind", [pl.DataFrame, pd.DataFrame])
def test_a_special_code_survives_a_short_float(kind):
    columns = {name: [value] for name, value in LOAN_APPLICATION.items()}
    scored = loan().score_table(kind(columns | {"income": np.float32([99999999])}))
    expected = as_row(loan().score(LOAN_APPLICATION | {"income": 99999999}))
    assert "special_code" in expected["warnings"]
    assert scored["warnings"][0] == expected["warnings"]


@pytest.mark.parametrize("number", [1.125, Decimal("1.125")])
def test_a_number_among_text_with_decimal_commas_keeps_its_size(model, number):
    frame = pd.DataFrame([GOOD] * 3).assign(rate=[number, "13,5", "2,5"])
    assert model.score_table(frame)["score"][0] == result_of(model, rate="1.1250")["score"]


def test_half_a_surrogate_pair_is_an_unknown_category(model):
    frame = pd.DataFrame([GOOD]).assign(home=pd.Series(["r\udce9nt"], dtype=object))
    assert model.score_table(frame)["warnings"][0].startswith("unknown_category")


def test_a_header_that_polars_would_take_for_a_pattern_is_refused():
    with pytest.raises(scorewright.DataError, match="rename"):
        loan().score_table(pl.DataFrame([{"^x$": "a"} | LOAN_APPLICATION]))


def test_infinity_among_floats_scores_only_where_it_names_a_special_code():
    frame = pl.DataFrame([LOAN_APPLICATION | {"income": math.inf}])
    assert "income" in loan().score_table(frame)["error"].item()
    data = loan_data({"endless": "IF income IS inf THEN risk IS medium"})
    data["inputs"]["income"]["special"] = {"inf": -1}
    model = scorewright.load(data)
    expected = model.score(LOAN_APPLICATION | {"income": -1}).score
    assert model.score_table(frame)["score"].item() == expected


PLAIN, NO_BREAK, NARROW = "Sant Adrià", "Sant\u00a0Adrià", "Sant\u202fAdrià"


@pytest.mark.parametrize(
    ("declared", "codes"),
    [([PLAIN], [0, 0, 0, 0]), ([NO_BREAK], [0, 0, 0, 0]), ([PLAIN, NO_BREAK], [0, 1, 0, 1])],
)
def test_any_kind_of_space_names_the_same_category_or_code(declared, codes):
    data = loan_data()
    data["inputs"]["town"] = {"type": "category", "values": declared}
    data["inputs"]["income"]["special"] = {"no record": -9}
    towns = [PLAIN, NO_BREAK, NARROW, NO_BREAK.upper()]
    rows = [LOAN_APPLICATION | {"income": "No\u00a0record", "town": town} for town in towns]
    values, errors = read_batch(scorewright.load(data), pl.DataFrame(rows))
    assert (values[-1].tolist(), values[0].tolist(), errors) == (codes, [-9] * 4, {})

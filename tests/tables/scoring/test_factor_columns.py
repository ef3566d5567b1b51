import numpy as np
import pandas as pd
import polars as pl
import pytest

import scorewright
from tests.scoring.test_factors import crowd, factors, factors_data, network


@pytest.mark.parametrize("kind", [pl.DataFrame, pd.DataFrame])
def test_a_table_has_each_factors_points_the_adjustment_and_the_lenders_codes(kind):
    data = factors_data(network=network(limit=20))
    data["inputs"]["income"]["reason_if_low"] = {"code": "R07"}
    model, rows = scorewright.load(data), [row | {"adjustment": "own"} for row in crowd()]
    scored, results = model.score_table(kind(rows)), model.score_many(crowd())
    assert list(scored["score"]) == [each.score for each in results]
    assert list(scored["adjustment"]) == [each.adjustment for each in results]
    assert list(scored["factor_loyalty"]) == [each.factors["loyalty"].points for each in results]
    coded = [bool(each.reasons) and each.reasons[0].reason_code == "R07" for each in results]
    assert [code == "R07" for code in scored["reason_code_1"]] == coded
    assert 0 < sum(coded) < len(coded)
    assert set(scored["input_adjustment"]) == {"own"}


def test_a_model_without_the_feature_leaves_the_name_to_the_user():
    scored = factors().score_table(pl.DataFrame([row | {"adjustment": "own"} for row in crowd()]))
    assert set(scored["adjustment"]) == {"own"}
    assert "reason_code_1" not in scored.columns


def test_an_optional_input_that_nothing_reads_needs_no_column():
    model, book = factors({"exposed": None, "sheltered": None}), pl.DataFrame(crowd())
    assert model.score_table(book.drop("home"))["score"].equals(model.score_table(book)["score"])
    columns = {"income": np.full(9_000, 200.0), "years": np.full(9_000, 5.0)}
    assert model.infer(columns).fuzzy_output == pytest.approx(595)
    with pytest.raises(scorewright.DataError, match="no column `years`"):
        model.score_table(book.drop("years"))

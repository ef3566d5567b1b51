from datetime import date, datetime

import pandas as pd
import polars as pl
import pytest

import scorewright
from tests.scoring.test_dates import tenure


@pytest.fixture(scope="module")
def model():
    return scorewright.load(tenure(joined={"type": "date", "path": "customer.since"}))


@pytest.mark.parametrize(
    "joined",
    [
        *("2020-03-15", " 2020/3/15", "15.03.2020", "15-Mar-2020", "2020-03-15T10:00:00Z"),
        *(20200315, date(2020, 3, 15), datetime.fromisoformat("2020-03-15 23:59")),
    ],
)
@pytest.mark.parametrize("kind", [pl.DataFrame, pd.DataFrame])
def test_a_date_as_tables_hold_it(model, kind, joined):
    frame = kind({"joined": [joined]})
    assert list(model.score_table(frame, as_of="2024-03-14")["score"]) == [530]
    assert list(model.score_table(frame, as_of="2024-03-15")["score"]) == [540]


def test_each_row_has_its_own_day_and_fails_alone(model):
    frame = pl.DataFrame(
        {
            "joined": ["2020-01-01", "2020-01-01", "03/04/2020", "9999-12-31", "NA", "2020-01-01"],
            "As of": ["2021-01-01", "2025-01-01", *["2025-01-01"] * 3, "soon"],
        }
    )
    scored = model.score_table(frame)
    assert scored["score"].to_list() == [510, 550, None, None, None, None]
    causes = ["year-month-day", "from 1800 to 2199", "is required", "`as_of` must be a date"]
    assert all(cause in error for cause, error in zip(causes, scored["error"][2:], strict=True))
    assert model.score_table(frame, as_of="2022-01-01")["score"].to_list()[:2] == [520, 520]

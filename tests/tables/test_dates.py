from datetime import UTC, date, datetime

import pandas as pd
import polars as pl
import pytest

from scorewright.errors import DataError
from scorewright.tables.dates import read_dates

DAYS, MONTHS, QUARTERS = (
    [date(2009, 3, 25), date(2015, 11, 2)],
    [date(2009, 3, 1), date(2015, 11, 1)],
    [date(2009, 1, 1), date(2015, 10, 1)],
)


def read(cells):
    return read_dates(pl.DataFrame({"Issued": cells}), "issued").tolist()


@pytest.mark.parametrize(
    "layout",
    [
        *("%Y-%m-%d", "%Y/%m/%d %H:%M:%S", "%Y-%m-%dT%H:%M:%SZ", "%d/%m/%Y", "%m/%d/%Y", "%Y%m%d"),
        *("%d.%m.%y", "%y%m%d", "%d%b%Y:%H:%M:%S", "%d-%b-%y", "%B %d, %Y", "%d %B %Y", "%d%m%Y"),
        "%m/%d/%y %I:%M %p",
    ],
)
def test_days(layout):
    assert read([day.strftime(layout) for day in DAYS]) == DAYS


@pytest.mark.parametrize(
    "layout",
    ["%Y%m", "%Y-%m", "%m/%Y", "%b-%Y", "%b-%y", "%y-%b", "%B %Y", "%YM%m", "%d/%m/%Y", "%m/%d/%Y"],
)
def test_months(layout):
    assert read([month.strftime(layout) for month in MONTHS]) == MONTHS


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["2009Q1", "2015-q4"], QUARTERS),
        (["Q1 2009", "4Q15"], QUARTERS),
        (["9-Mar", "Nov-15"], MONTHS),
        (["März 2009", "nov. 2015"], MONTHS),
        (["2009年3月25日", "2015년 11월 02일"], DAYS),
        (["Wednesday, March 25, 2009", "2015. 11. 02."], DAYS),
        (["março de 2009", "ноя.15"], MONTHS),
        (["03/09", "11/15"], MONTHS),
        (["09-03", "15-11"], MONTHS),
        ([2009.03, 2015.1], [MONTHS[0], date(2015, 10, 1)]),
        (["1. Quartal 2009", "4T15"], QUARTERS),
        (["2009-W13", "2015-W45"], [date(2009, 3, 23), DAYS[1]]),
        ([200903.0, 201511.0], MONTHS),
        ([90325, 151102], DAYS),
        ([39897, 42310], DAYS),
        ([1237939200, 1446422400], DAYS),
        ([2009, None], [date(2009, 1, 1), None]),
        (["2009-03-25", "NA"], [DAYS[0], None]),
        (DAYS, DAYS),
        ([datetime(2009, 3, 25, 23, 59, tzinfo=UTC), datetime(2015, 11, 2, tzinfo=UTC)], DAYS),
    ],
)
def test_other_spellings(cells, expected):
    assert read(cells) == expected


def test_pandas_dates():
    frame = pd.DataFrame({"issued": pd.to_datetime([*DAYS, None])})
    assert read_dates(frame, "issued").tolist() == [*DAYS, None]


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        (["01/02/2015", "03/04/2015"], "either the day or the month"),
        (["01/02", "03/04"], "either the month or the year"),
        (["2015-03-01", "2015-02-30"], "no date in row 2"),
        (["201503", "201504", "soon"], "no date in row 3"),
        ([1, 2, 3], "no date in row 1"),
        (["", "NA"], "holds no date"),
    ],
)
def test_what_is_no_date_is_refused(cells, cause):
    with pytest.raises(DataError, match=cause):
        read(cells)

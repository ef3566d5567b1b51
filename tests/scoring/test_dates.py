from datetime import UTC, date, datetime, timedelta

import numpy as np
import pytest

import scorewright
from scorewright.errors import ApplicationError, ModelError

TERMS = {"short": {"falling": [0, 10]}, "long": {"rising": [0, 10]}}


def tenure(formula="years(joined, today)", rules=None, **inputs):
    return {
        "format": 2,
        "name": "tenure",
        "inputs": {
            "joined": {"type": "date"},
            "tenure": {"type": "number", "formula": formula, "terms": TERMS},
            **inputs,
        },
        "base_points": 500,
        "factors": {"loyalty": {"terms": {"poor": {"singleton": 0}, "good": {"singleton": 100}}}},
        "rules": {
            "new": "IF tenure IS short THEN loyalty IS poor",
            "old": "IF tenure IS long THEN loyalty IS good",
            **(rules or {}),
        },
        "policy": {"approve_from": 550, "decline_below": 520},
    }


def months(start, end):
    if end < start:
        return -months(end, start)
    return (end.year - start.year) * 12 + end.month - start.month - (end.day < start.day)


def test_whole_units_agree_with_the_calendar():
    units = {u: {"type": "number", "formula": f"{u}(joined, today)"} for u in ("months", "days")}
    model, random = scorewright.load(tenure(**units)), np.random.default_rng(0)
    first = date(1800, 1, 1)
    starts = [first + timedelta(day) for day in range(0, 146_000, 7)]
    starts += [date(year, 2, 29) for year in (1896, 2000, 2024)] * 400
    ends = [
        min(max(start + timedelta(int(days)), first), date(2199, 12, 31))
        for start, days in zip(starts, random.integers(-800, 1600, len(starts)), strict=True)
    ]
    values = model.read([{"joined": start} for start in starts], ends).values
    expected = [
        [int(months(a, b) / 12), months(a, b), (b - a).days]
        for a, b in zip(starts, ends, strict=True)
    ]
    assert values[1:].T.tolist() == expected
    assert model.admit(values.copy()).values.tolist() == values.tolist()


@pytest.mark.parametrize(
    "joined",
    [
        "2020-03-15",
        " 2020-03-15 ",
        "20200315",
        "2020-03-15T23:30:00-05:00",
        "2020-03-15 00:00:00",
        date(2020, 3, 15),
        datetime(2020, 3, 15, 8, tzinfo=UTC),
        np.datetime64("2020-03-15T08:00:00.000000000"),
    ],
)
def test_a_year_is_complete_on_the_anniversary(joined):
    model = scorewright.load(tenure())
    assert model.score({"joined": joined}, as_of="2024-03-14").score == 530
    assert model.score({"joined": joined}, as_of=date(2024, 3, 15)).score == 540
    assert model.infer({"joined": np.array([joined])}, as_of="2024-03-15").fuzzy_output == [540]


def test_today_is_the_current_day_by_default():
    joined = datetime.now(UTC).date() - timedelta(3 * 365 + 100)
    assert scorewright.load(tenure()).score({"joined": joined}).score == 530


@pytest.mark.parametrize(
    "wrong",
    ["03/04/2020", "2021-02-29", "2020-03", "2020-W10", "0001-01-01", "9999-12-31", 20200315, True],
)
def test_what_is_no_certain_day_is_refused(wrong):
    model = scorewright.load(tenure())
    with pytest.raises(ApplicationError, match="`joined` must be a date"):
        model.score({"joined": wrong})
    with pytest.raises(ApplicationError, match="`as_of` must be a date"):
        model.score({"joined": "2020-01-01"}, as_of=wrong)


def test_an_input_called_today_is_that_input():
    model = scorewright.load(tenure(today={"type": "date"}))
    assert model.score({"joined": "2000-01-01", "today": "2002-01-01"}).score == 520


def test_a_missing_date_is_never_approved():
    model = scorewright.load(tenure(joined={"type": "date", "optional": True}))
    assert model.score({"joined": None}).decision == "refer"


@pytest.mark.parametrize(
    ("document", "message"),
    [
        (tenure("joined + 1"), r"only a formula such as `years\(joined, today\)`"),
        (tenure(rules={"r": "IF joined > 5 THEN REFER"}), "`joined` is a date"),
        (tenure("years(joined)"), "a second date"),
        (tenure("years(today, today)"), "the same"),
        (tenure("years(joind, today)"), "did you mean `joined`"),
        (tenure("days(x, today)", x={"type": "number"}), "not of `type: date`"),
    ],
)
def test_only_the_three_functions_read_a_date(document, message):
    with pytest.raises(ModelError, match=message):
        scorewright.load(document)

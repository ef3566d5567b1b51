"""Dates as the matrix of floats holds them.

The whole part is the day's ordinal. The fraction is the ordinal of the application's `today`,
so that a row of values is all that it takes to work out its formulas again.
"""

import re
from contextlib import suppress
from datetime import UTC, date, datetime
from typing import Any

import numpy as np

TODAY_SCALE = 2.0**22  # Above every ordinal, and a power of two, so both parts are exact.
# Outside these lie the placeholders that systems send for no date: 0001, 1753 and 9999.
FIRST_DAY, LAST_DAY = date(1800, 1, 1), date(2199, 12, 31)

_WHOLE_DAY = re.compile(r"(\d{4}-\d\d-\d\d|\d{8})([T ].+)?", re.ASCII)


def current_day() -> date:
    return datetime.now(UTC).date()


def parse_day(value: Any) -> date:
    """The day as it is written, whatever time follows it, or a ValueError that says why not."""
    day = None
    if isinstance(value, np.datetime64):
        day = value.astype("datetime64[D]").item()
    elif isinstance(value, date) and value == value:  # pandas' NaT is a date too.
        day = value
    elif isinstance(value, str) and _WHOLE_DAY.fullmatch(text := value.strip().upper()):
        with suppress(ValueError):
            day = datetime.fromisoformat(text)
    if not isinstance(day, date):
        raise ValueError("must be a date, written year-month-day as in 2024-01-31")
    if not FIRST_DAY.year <= day.year <= LAST_DAY.year:
        raise ValueError(f"must be a date from {FIRST_DAY.year} to {LAST_DAY.year}")
    return date(day.year, day.month, day.day)

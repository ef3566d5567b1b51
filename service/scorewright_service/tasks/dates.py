"""A column of dates as people write them. The order of day and month is never guessed."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime

import polars as pl

_TIME_OF_DAY = re.compile(r"[T ]+\d{1,2}:\d\d.*")
_PLAIN = ("%Y %m %d", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%d %b %y")
_DAY_FIRST, _MONTH_FIRST = "%d %m %Y", "%m %d %Y"

_SERIAL = re.compile(r"\d{5}( \d+)?")
_SHORT_YEAR = re.compile(r"\d\d? \d\d? \d\d?")

_AMBIGUOUS = "is ambiguous: its day or its month could come first; write it as 2027-03-31"


def read_dates(column: pl.Series) -> list[date | str]:
    """Each cell's date, or the end of a sentence that says why it has none."""
    cells = column.fill_null("").to_list()
    words = {cell: _words(cell) for cell in set(cells)}
    by_day, by_month = (
        {cell: day for cell, text in words.items() if (day := _parsed(text, order))}
        for order in (_DAY_FIRST, _MONTH_FIRST)
    )
    # Dates that can be read one way only settle the rest, provided that they all agree.
    day_first, month_first = bool(by_day.keys() - by_month), bool(by_month.keys() - by_day)

    def read(cell: str) -> date | str:
        readings = {found[cell] for found in (by_day, by_month) if cell in found}
        if len(readings) < 2:
            return readings.pop() if readings else _plain(words[cell])
        if day_first == month_first:
            return _AMBIGUOUS
        return by_day[cell] if day_first else by_month[cell]

    dates = {cell: read(cell) for cell in words}
    return [dates[cell] for cell in cells]


def _words(cell: str) -> str:
    day = _TIME_OF_DAY.sub("", cell[:50].strip())
    day = re.sub(r"^(\d{4})(\d\d)(\d\d)$", r"\1 \2 \3", day)
    return " ".join(re.split(r"[\s,./-]+", day)).strip()


def _plain(text: str) -> date | str:
    if _SERIAL.fullmatch(text):  # spreadsheets count days from 1900 or from 1904
        return "is a spreadsheet's count of days; format the column as dates, and save it again"
    if _SHORT_YEAR.fullmatch(text):
        return "is ambiguous: its year has two digits; write it as 2027-03-31"
    return _parsed(text, *_PLAIN) or "must be a date, such as 2027-03-31"


def _parsed(text: str, *formats: str) -> date | None:
    for each in formats:
        with suppress(ValueError):
            return datetime.strptime(text, each).replace(tzinfo=UTC).date()
    return None

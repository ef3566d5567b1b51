"""Reading a column of loans' dates, which may be days, months, quarters or years."""

import calendar
import re
from collections.abc import Callable, Sequence
from datetime import date, timedelta
from functools import partial
from itertools import chain
from typing import TypeAlias

import numpy as np
import polars as pl
from numpy.typing import NDArray

from scorewright.errors import DataError
from scorewright.tables.cells import read_labels
from scorewright.tables.frames import Frame, column_named

Dates: TypeAlias = NDArray[np.datetime64]

# In the main European languages, by their first letters.
_MONTHS = (
    *("jan|jän|ene|gen|sty|янв", "feb|fév|fev|lut|фев", "mar|mär|mrz|mrt|maa|мар"),
    *("apr|avr|abr|kwi|апр", "may|mai|mag|mei|maj|ма[йя]", "jun|juin|giu|cze|июн"),
    *("jul|juil|lug|lip|июл", "aug|aoû|aou|ago|agu|sie|авг", "sep|set|wrz|сен"),
    *("oct|okt|out|ott|paź|окт", "nov|lis|ноя", "dec|dez|déc|dic|des|gru|дек"),
)
_REWRITTEN = {
    r"[ t:,]+\d\d?:\d\d.*$|^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? ": "",
    r"^(\d{5,})[.,]\d+$": "${1}",
    r" de |[年月년월]|\bfy ?": " ",
    r"[日일. ]+$": "",
}
_FIELDS = {
    "Y": r"(?P<year>(?:19|20)\d\d)",
    "y": r"(?P<year>(?:19|20)?\d\d)",
    "Z": r"(?P<year>\d\d)",
    "z": r"(?P<year>\d\d?)",
    "M": r"(?P<month>\d\d)",
    "m": r"(?P<month>\d\d?)",
    "N": r"(?P<name>[^\W\d]{3,})",
    "D": r"(?P<day>\d\d)",
    "d": r"(?P<day>\d\d?)(?:st|nd|rd|th)?",
    "Q": r"(?P<quarter>[1-4])",
    "H": r"(?P<half>[12])",
    "W": r"(?P<week>\d\d?)",
    "L": "m",
    "q": "(?:q|t|qtr|quarter|quartal|trim|trimestre|кв)",
    "h": "(?:h|s|sem)",
    "-": r"[-/., _]+",
    "/": "[-/]",
    "~": r"[-/., _']*",
}


def _layouts(*layouts: str) -> list[re.Pattern[str]]:
    return [re.compile("".join(_FIELDS.get(sign, sign) for sign in each)) for each in layouts]


# A spreadsheet turns `Dec-01` into `1-Dec`, so one column may hold several of these.
_PLAIN = _layouts(
    *("y~q~Q", "q~Q~y", "Q~q~y", "Y~hH", "hH~y", "Y~wW"),
    *("Y-m-d", "Y-m", "m-Y", "Y~Lm", "N~y", "Y~N", "z~N", "d~N~y", "N~d-y", "Y~N~d"),
)
# A whole column has its fields in one order.
_ORDERS = _layouts("d-m-y", "m-d-y"), _layouts("M/Z", "Z/M")
_DIGITS = _layouts("Y", "YM", "YMD", "ZMD", "DMY", "MDY", "DMZ", "MDZ", "mY", "ZM")
_FEW, _ENOUGH = 20, 100  # Different cells.
_MOST_MISSES = 0.05  # The share of a column of dates that may be something else.
_EXCEL_DAYS = range(29_221, 73_051)  # 1980 to 2099.
_UNREAD = "write dates as 2015-03-31, or months as 2015-03, or quarters as 2015Q1"


def read_dates(frame: Frame, name: str) -> Dates:
    """The first day of each row's period, or NaT where the cell is missing."""
    column = column_named(frame, name)
    text = _tidied(read_labels(column))
    if not (cells := text.drop_nulls().unique(maintain_order=True).to_list()):
        raise DataError(f"`{column.name}` holds no date")
    is_digits = sum(cell.isdecimal() for cell in cells) > len(cells) / 2
    days = _from_digits(cells) if is_digits else _from_text(column.name, cells)
    if None in days:
        row = (text == cells[days.index(None)]).arg_true()[0] + 1
        raise DataError(f"`{column.name}` holds no date in row {row:,} of the data; {_UNREAD}")
    return text.replace_strict(cells, days, default=None, return_dtype=pl.Date).to_numpy()


def spell_dates(labels: pl.Series) -> bool:
    """Whether nearly all of these different texts are dates, as `abr-20` and `2021年10月` are."""
    cells = _tidied(labels.gather_every(1 + len(labels) // _ENOUGH)).drop_nulls().to_list()
    # Bands such as `10-12` look like the shortest dates, but are few.
    for layouts in [[*_PLAIN, each] for each in chain(*_ORDERS[: 1 + (len(cells) > _FEW)])]:
        days, misses = [], 0
        for cell in cells:
            if day := _read(layouts, cell):
                days.append(day)
            elif (misses := misses + 1) > _MOST_MISSES * len(cells):
                break
        # `12 maanden` and `Marine 22` only start like months, and so like few of them.
        if misses <= _MOST_MISSES * len(cells) and len({day.month for day in days}) > 2:
            return True
    return False


def _tidied(labels: pl.Series) -> pl.Series:
    text = labels.str.to_lowercase().replace(["nan", "nat", "none"], None)
    for pattern, replacement in _REWRITTEN.items():
        text = text.str.replace_all(pattern, replacement)
    if text.str.contains(r"^\d{4}\.0\d$").any():  # As a number, 2019.10 has lost its zero.
        text = text.str.replace(r"^(\d{4}\.1)$", "${1}0")
    return text.str.strip_chars()


def _from_digits(cells: list[str]) -> list[date | None]:
    """In the first layout that reads them all, or else the one that reads most."""
    readers: list[Callable[[str], date | None]] = [partial(_read, [each]) for each in _DIGITS]
    readers.insert(3, _from_count)
    readings = []
    for width in (0, 6, 8):  # As a number, 050331 has lost its first digit.
        for reader in readers:
            padded = (cell.zfill(width) if len(cell) >= width - 3 else cell for cell in cells)
            readings.append(days := [reader(cell) for cell in padded])
            if None not in days:
                return days
    return min(readings, key=lambda days: days.count(None))


def _from_count(cell: str) -> date | None:
    """A spreadsheet's count of days, or Unix time in seconds or milliseconds."""
    if not cell.isdecimal() or len(cell) not in (5, 10, 13):
        return None
    if len(cell) > 5:
        return date(1970, 1, 1) + timedelta(seconds=int(cell[:10])) if cell < "3" else None
    return date(1899, 12, 30) + timedelta(int(cell)) if int(cell) in _EXCEL_DAYS else None


def _from_text(name: str, cells: list[str]) -> list[date | None]:
    is_short = all(re.fullmatch(r"\d\d\D\d\d", cell) for cell in cells)
    day_first, month_first = (
        [_read([*_PLAIN, layout], cell) for cell in cells] for layout in _ORDERS[is_short]
    )
    if day_first == month_first or None in day_first or None in month_first:
        return min(day_first, month_first, key=lambda days: days.count(None))
    if is_short:
        raise DataError(f"in `{name}`, either the month or the year could come first; {_UNREAD}")
    # Monthly data is dated on one day of each month; and points are not written in the US.
    for days in (day_first, month_first):
        if len(days) > 1 and len({day.day for day in days if day}) == 1:
            return days
    if all("." in cell for cell in cells):
        return day_first
    raise DataError(f"in `{name}`, either the day or the month could come first; {_UNREAD}")


def _read(layouts: Sequence[re.Pattern[str]], cell: str) -> date | None:
    if not (found := next(filter(None, (each.fullmatch(cell) for each in layouts)), None)):
        return None
    parts = found.groupdict()
    year, day, month = int(parts["year"]), int(parts.get("day", 1)), int(parts.get("month", 1))
    if len(parts["year"]) <= 2:
        year += 1900 if year >= 69 else 2000  # As POSIX has it.
    if "week" in parts:
        monday = date.fromisocalendar(year, 1, 1) + timedelta(weeks=int(parts["week"]) - 1)
        return monday if int(parts["week"]) <= 53 else None
    if "name" in parts:
        month = next((n for n, m in enumerate(_MONTHS, 1) if re.match(m, parts["name"])), 0)
    month += 3 * (int(parts.get("quarter", 1)) - 1) + 6 * (int(parts.get("half", 1)) - 1)
    is_real = 1 <= month <= 12 and 1 <= day <= calendar.monthrange(year, month)[1]
    return date(year, month, day) if is_real else None

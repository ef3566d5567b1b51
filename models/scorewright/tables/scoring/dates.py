"""A table's cells as dates. Each is read alone, so no row's result depends on the others."""

import math

import numpy as np
import polars as pl

from scorewright.compiled import Floats
from scorewright.document.dates import FIRST_DAY, LAST_DAY, parse_day
from scorewright.tables.cells import read_labels

# How spreadsheets save dates, where the order is certain. In 03/04/2020 it is not.
_FORMATS = {
    r"^\d{4}-\d\d-\d\d$": "%Y-%m-%d",
    r"^\d{4}/\d\d?/\d\d?$": "%Y/%m/%d",
    r"^\d\d?\.\d\d?\.\d{4}$": "%d.%m.%Y",
    r"^\d\d?-[A-Za-z]{3}-\d{4}$": "%d-%b-%Y",
}
_EPOCH = 719_163  # The ordinal of 1 January 1970, from which Polars counts.


def read_days(column: pl.Series) -> tuple[Floats, dict[int, str]]:
    """Each day's ordinal or NaN, and for each row that cannot be read, why."""
    text = read_labels(column)
    days = np.full(len(text), math.nan)
    unread = text.is_not_null().arg_true().to_numpy()
    for pattern, layout in _FORMATS.items():
        cells = text.gather(unread)
        dates = cells.set(~cells.str.contains(pattern), None).str.to_date(layout, strict=False)
        is_read = dates.is_between(FIRST_DAY, LAST_DAY).fill_null(False).to_numpy()
        days[unread[is_read]] = dates.to_physical().to_numpy()[is_read] + _EPOCH
        unread = unread[~is_read]
    causes = {}
    for row, cell in zip(unread.tolist(), text.gather(unread), strict=True):
        try:
            days[row] = parse_day(cell).toordinal()
        except ValueError as error:
            causes[row] = str(error)
    return days, causes

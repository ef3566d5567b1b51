"""What looks wrong in a column: numbers that are dates or have units."""

import numpy as np
import polars as pl

from scorewright.compiled import Floats
from scorewright.tables.cells import read_labels, read_numbers
from scorewright.tables.decimal_separator import EVIDENCE_ROWS, NumberFormat

_WITH_UNIT = r"^[-+]?\d[\d.,' ]*\s*(\p{L}[\p{L}./²³ ]*)$"
_LEAST_FIGURES = 2  # One phrase, such as `10 or more`, is a label.

_FIRST_DAY, _LAST_DAY = 36_526, 51_136  # 2000 and 2040, as spreadsheets count days.
_LEAST_DAYS = 20


def has_unit(column: pl.Series, number_format: NumberFormat) -> bool:
    """Whether most cells that are no numbers are figures with one unit, as `36 months` is."""
    if column.dtype != pl.String:
        return False
    cells = column.drop_nulls().head(EVIDENCE_ROWS)
    words = read_labels(
        cells.filter(read_numbers(cells, number_format).cell_errors > 0)
    ).str.to_lowercase()
    units = words.str.extract(_WITH_UNIT)
    if units.null_count() == len(units):
        return False
    figures = words.filter(units == units.drop_nulls().mode().min())
    return 2 * len(figures) > len(words) and figures.n_unique() >= _LEAST_FIGURES


def likely_days(quantities: Floats) -> bool:
    """Whether these could be dates that a spreadsheet saved as its count of days."""
    distinct = np.unique(quantities)
    recent = len(distinct) > _LEAST_DAYS and distinct[0] >= _FIRST_DAY and distinct[-1] < _LAST_DAY
    return bool(recent) and not (distinct % 1).any()

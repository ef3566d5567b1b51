"""What looks wrong in a column: numbers that are dates or have units, and leaks."""

import numpy as np
import polars as pl

from scorewright.analysis.statistics.metrics import auc
from scorewright.analysis.statistics.sample import Sample
from scorewright.compiled import Floats, Integers
from scorewright.document.inputs import CategoryInput, Input, is_known
from scorewright.tables.cells import read_labels, read_numbers
from scorewright.tables.decimal_separator import EVIDENCE_ROWS, NumberFormat

LEAK_AUC = 0.98  # No honest column predicts default so well on its own.
_LEAK_ROWS = 20_000  # Enough to know such an AUC to the third decimal.
_LEAK_BINS = 40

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


def auc_alone(spec: Input, column: Floats, sample: Sample) -> float:
    """How well one column tells the outcome: by its order, or by rates from the other rows."""
    rows = _spread_rows(sample.defaulted)
    column, defaulted = column[rows], sample.defaulted[rows]
    known = is_known(spec, column)
    if isinstance(spec, CategoryInput):
        bins, by_order = np.where(known, column + 1, 0).astype(np.int64), 0.5
    else:
        filled = np.where(known, column, -np.inf)
        by_order = 0.5 + abs(auc(filled, Sample.of(defaulted)).value - 0.5)
        number_format = np.unique(np.sort(filled)[:: max(len(rows) // _LEAK_BINS, 1)])
        bins = np.searchsorted(number_format, filled, "left") + np.searchsorted(
            number_format, filled, "right"
        )
    rates, rate = np.empty(len(rows)), defaulted.mean()
    for half in (0, 1):
        others, size = slice(1 - half, None, 2), bins.max() + 1
        seen = np.bincount(bins[others], defaulted[others], size) + rate
        rates[half::2] = (seen / (np.bincount(bins[others], minlength=size) + 1))[bins[half::2]]
    return max(by_order, auc(rates, Sample.of(defaulted)).value)


def _spread_rows(defaulted: Floats) -> Integers:
    """Up to half the limit of each outcome, in a fixed random order."""
    order = np.random.default_rng(0).permutation(len(defaulted))
    return np.concatenate([order[defaulted[order] == kind][: _LEAK_ROWS // 2] for kind in (0, 1)])

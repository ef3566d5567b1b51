"""Reading the columns that a book is divided by, or compared with: segments, vintages, grades."""

import re
from collections import Counter
from contextlib import suppress
from decimal import ROUND_FLOOR, Context, Decimal

import numpy as np
import polars as pl

from scorewright.analysis.statistics.bins import ranges
from scorewright.analysis.statistics.incumbent import Incumbent
from scorewright.analysis.statistics.segments import Split
from scorewright.compiled import Floats, Integers
from scorewright.document.inputs import CategoryInput, Input, NumberInput, is_known
from scorewright.document.spellings import label_key
from scorewright.document.tokens import spell_number
from scorewright.errors import LEAST_NAMED, DataError
from scorewright.tables.cells import CellError, read_labels, read_numbers
from scorewright.tables.dates import Dates, read_dates
from scorewright.tables.decimal_separator import detect_number_format
from scorewright.tables.frames import Frame, column_named, to_polars

OTHERS, MISSING = "(others)", "missing"
MOST_SEGMENTS = 24  # About a page of a table.
_MOST_CODES = 12  # More numbers than this are a quantity, and are put in bands.
_BANDS = 5
_MOST_GRADES = 50  # A1 to G5 are 35.
_LEAST_PER_VINTAGE = 100  # Rows, on average.
_RATING = re.compile(r"(([a-z])\2{0,2}|hr) ?(\d*)([+-]?)")  # AAA, BB+, B3, and high risk.


def read_split(frame: Frame, name: str, most: int = MOST_SEGMENTS) -> Split:
    """A segment for each value, or for each fifth of a quantity. Rare values share one."""
    column, numbers = _read(frame, name)
    if numbers is None and column.n_unique() > MOST_SEGMENTS:
        with suppress(DataError):  # Dates, such as of birth, go by their years.
            read_dates(column.drop_nulls().head(100).to_frame(), column.name)  # A cheap trial.
            years = read_dates(frame, name).astype("datetime64[Y]")
            numbers = np.where(np.isnat(years), np.nan, 1970 + years.astype(np.int64))
            return bands(column.name, numbers)
    if numbers is not None and len(np.unique(numbers[~np.isnan(numbers)])) > _MOST_CODES:
        return bands(column.name, numbers)
    return _largest(column.name, *_labelled(column), most)


def input_split(name: str, spec: Input, column: Floats, count: int = _BANDS) -> Split:
    """An input's values, or `count` bands of them; then its special codes, and the missing."""
    known = is_known(spec, column)
    if isinstance(spec, CategoryInput):
        group = np.where(known, column, len(spec.values)).astype(np.int64)
        return _largest(name, list(spec.values), group, MOST_SEGMENTS)
    _, labels, group = bands(name, np.where(known, column, np.nan), count)
    special = spec.special if isinstance(spec, NumberInput) else {}
    group[~known] += len(special)
    for place, code in enumerate(special.values(), len(labels) - 1):
        group[column == code] = place
    return Split(name, [*labels[:-1], *special, MISSING], group)


def _largest(name: str, labels: list[str], group: Integers, most: int) -> Split:
    counts = np.bincount(group, minlength=len(labels) + 1)[:-1]
    largest = np.argsort(-counts, kind="stable")[:most].tolist()
    named = [at for at in largest if counts[at] >= LEAST_NAMED]
    named.sort(key=lambda at: _natural(labels[at]))
    places = np.full(len(labels) + 1, len(named))
    places[named], places[-1] = range(len(named)), len(named) + 1
    return Split(name, [*(labels[at] for at in named), OTHERS, MISSING], places[group])


def bands(name: str, numbers: Floats, count: int = _BANDS) -> Split:
    """Parts of about equal size, at round edges, and then the missing. Few values stay apart."""
    missing = np.isnan(numbers)
    known = numbers[~missing]
    values, rows = np.unique(known, return_counts=True)
    if len(values) <= count and rows.min(initial=LEAST_NAMED) >= LEAST_NAMED:
        edges, labels = values[1:].tolist(), list(map(_spelled, values))
    else:
        edges = _edges(values, rows, count)
        labels = ranges(tuple(edges))
        band = np.searchsorted(edges, values, "right")
        for at in np.flatnonzero((np.bincount(band)[band] == 1) & (rows >= LEAST_NAMED)):
            labels[band[at]] = _spelled(values[at])
    group = np.where(missing, len(labels), np.searchsorted(edges, numbers, "right"))
    return Split(name, [*labels, MISSING], group)


def _edges(values: Floats, rows: Integers, count: int) -> list[float]:
    """From distinct values and their rows. A heap, such as at no arrears, has a band to itself."""
    below = np.append(0, rows.cumsum())
    size = below[-1] / count
    heaps = np.flatnonzero(rows >= size)
    starts = np.searchsorted(below, np.arange(1, count) * size, "right") - 1

    def rounded(start: int) -> float:
        """It may move the edge by a small part of a band, and never into a heap."""
        exact = Decimal(repr(float(values[start])))
        shorter = (float(Context(n, ROUND_FLOOR).plus(exact)) for n in range(2, 18))
        return next(x for x in shorter if below[start] - below[values.searchsorted(x)] <= size / 10)

    chosen = {*starts.tolist(), *heaps.tolist(), *(heaps + 1).tolist()} - {0, len(values)}
    return sorted(set(map(rounded, chosen)))


def vintages(name: str, dates: Dates) -> Split:
    """By month, quarter or year: the shortest that the dates show and the rows can fill."""
    dated = ~np.isnat(dates)
    months = dates[dated].astype("datetime64[M]").astype(np.int64)
    present = np.unique(months)
    most = min(MOST_SEGMENTS, max(len(months) // _LEAST_PER_VINTAGE, 4))
    fitting = (n for n in (1, 3) if np.ptp(present // n) < most)
    shown = next(n for n in (12, 3, 1) if not (present % n).any())
    length = max(next(fitting, 12), shown)
    starts, vintage = np.unique(months // length * length, return_inverse=True)
    labels = [
        f"{1970 + year}" + {1: f"-{month + 1:02}", 3: f" Q{month // 3 + 1}", 12: ""}[length]
        for year, month in (divmod(start, 12) for start in starts.tolist())
    ]
    group = np.full(len(dates), len(labels))
    group[dated] = vintage
    return Split(name, [*labels, "no date"], group)


def read_incumbent(frame: Frame, name: str) -> Incumbent:
    """A score, a probability or a grade. Among numbers, a word such as `no hit` is no score."""
    column, numbers = _read(frame, name)
    if numbers is None:
        labels, group = _labelled(column)
        if len(labels) > _MOST_GRADES:
            raise DataError(f"`{column.name}` holds neither scores nor grades, but free text")
        order, ordered = _grade_order(labels)
        places = np.append(np.argsort(order), np.nan)
        found = Incumbent(column.name, places[group], tuple(labels[at] for at in order), ordered)
    else:
        found = Incumbent(column.name, numbers)
    if len(np.unique(found.values[~np.isnan(found.values)])) < 2:
        raise DataError(f"`{column.name}` has fewer than two values, so it ranks no loans")
    return found


def _read(frame: Frame, name: str) -> tuple[pl.Series, Floats | None]:
    """The column, and its numbers if most of its cells are numbers."""
    column = column_named(frame, name)
    numbers = read_numbers(column, detect_number_format(to_polars(frame.head(1000))))
    ambiguous = np.isin(numbers.cell_errors, (CellError.AMBIGUOUS_COMMA, CellError.AMBIGUOUS_POINT))
    if ambiguous.any():
        raise DataError(f"`{column.name}` {CellError(numbers.cell_errors[ambiguous][0]).cause}")
    words = np.count_nonzero(numbers.cell_errors == CellError.NOT_A_NUMBER)
    return column, numbers.values if np.isfinite(numbers.values).sum() > words else None


def _labelled(column: pl.Series) -> tuple[list[str], Integers]:
    """Each value in its commonest spelling, and each row's index; the missing come last."""
    text = read_labels(column).str.replace(r"^(-?\d+)[.,]0{1,2}$", "${1}")
    spellings = Counter(dict(text.drop_nulls().alias("label").value_counts().sort("label").rows()))
    labels: dict[str, str] = {}
    for spelling, _ in spellings.most_common():
        labels.setdefault(label_key(spelling), spelling)
    places = {key: place for place, key in enumerate(labels)}
    codes = {spelling: places[label_key(spelling)] for spelling in spellings}
    group = text.replace_strict(codes, default=len(labels), return_dtype=pl.Int64)
    return list(labels.values()), group.fill_null(len(labels)).to_numpy()


def _spelled(value: float) -> str:
    return spell_number(float(f"{value:.12g}"))


def _natural(label: str) -> list[str | float]:
    """So that `R2` comes before `R10`."""
    parts = re.split(r"(\d+(?:\.\d+)?)", label.casefold())
    return [float(part) if place % 2 else part for place, part in enumerate(parts)]


def _grade_order(labels: list[str]) -> tuple[list[int], bool]:
    """The labels' places in order, and whether their names give one."""
    places = range(len(labels))
    ratings = [found for label in labels if (found := _RATING.fullmatch(label.casefold()))]
    if len(ratings) == len(labels):
        keys = [(r[1][0], -len(r[1]), int(r[3] or 0), r[4] or ",") for r in ratings]  # + , -
        return sorted(places, key=keys.__getitem__), True
    is_numbered = len({re.sub(r"\d+", "0", label.casefold()) for label in labels}) == 1
    return sorted(places, key=lambda at: _natural(labels[at])), is_numbered

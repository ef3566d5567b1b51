"""Working out what one column of a table is: a number, a category, or nothing to score on."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from scorewright.compiled import Floats
from scorewright.document.base import MAX_NAME_LENGTH
from scorewright.document.inputs import MAX_CATEGORIES, UNKNOWN_CATEGORY
from scorewright.errors import LEAST_NAMED, DataError
from scorewright.learning.options import code_name
from scorewright.learning.preparation.special_codes import Codes, find_codes
from scorewright.tables.cells import (
    MISSING,
    CellError,
    Numbers,
    label_key,
    read_labels,
    read_numbers,
)
from scorewright.tables.decimal_separator import NumberFormat

_LARGEST = 1e100  # No figure is so large, and sums of larger ones could overflow.
_FEW_NUMBERS = 20  # More different numbers than this are no labels.
_SLIPS = 0.001  # So few words among numbers cannot make them labels either.
_MOST_WORDS = 10  # Words that recur among numbers, such as `unknown`, become special codes.

# Scoring refuses such rows, and a lender can look at few by hand.
_MOST_UNREADABLE, _FEW_UNREADABLE = 0.01, LEAST_NAMED - 1

# Labels are the applicants' own if over a tenth are one of a kind, or if under five rows share one
# on average, as a customer's loans do.
_MOST_NOVEL, _LEAST_SHARING = 0.1, 5
MOST_STRANGERS = 0.05  # The share of new applicants that unknown categories may refer, in all.

_ID_WORDS = {"id", "uuid", "guid", "key", "ssn", "iban", "unnamed"}
_SERIAL_WORDS = {"no", "nr", "num", "number", "ref", "reference", "index", "phone", "account"}
_CODE_WORDS = {"id", "code", "zip", "zipcode", "postcode", "naics", "sic", "mcc"}
_DATE_WORDS = {"date", "datetime", "timestamp", "dt"}
_SPAN_WORDS = {"to", "since", "from", "until", "days", "months", "years"}  # `paid_to_date`
_SCORE_WORDS = {"score", "fico", "cibil"}
_MONEY_WORDS = {"amount", "amt", "balance", "income", "salary", "price", "limit"}

_MONTH = (
    "(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    "|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
_DATE = (
    r"(?i)^(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{2,4}|(?:19|20)\d\d[-/]\d\d"
    rf"|\d\d?-{_MONTH}"  # What a spreadsheet makes of `Dec-11`.
    rf"|\d\d?/(?:19|20)\d\d|(?:\d\d?[-/. ]*)?{_MONTH}[-/. ]*(?:\d\d?,? +)?\d{{2,4}})"
    r"(?:[ T:]+\d\d?:\d\d.*)?$"
)
_ILLEGIBLE = r"[\x00-\x1f\x7f]"


class Unusable(NamedTuple):
    """`what` ends the sentence "it ..."."""

    code: str
    what: str


_IDENTIFIER = Unusable("identifier", "looks like an identifier")
_A_DATE = Unusable("date", "looks like a date")
_FREE_TEXT = Unusable("free_text", "looks like free text")
_RARE_VALUES = Unusable("rare_values", "has too many rare values")


class Reading(NamedTuple):
    """A column as an input. `unreadable` counts the cells that are taken as missing.

    `strangers` is the share of new applicants who would bring a value that a long list lacks.
    """

    spec: dict[str, Any]
    values: Floats
    words: tuple[str, ...] = ()
    unreadable: int = 0
    strangers: float = 0.0
    codes: Codes = Codes([], [])


def read_column(
    column: pl.Series,
    number_format: NumberFormat,
    special: Mapping[str, float],
    *,
    keep: bool,
    category: bool,
    least: int = 1,
) -> Reading | Unusable:
    """`keep` overrules a guess that it is unusable, and `category` one that it is a number.

    A category lists only the values that at `least` so many rows share.
    """
    if column.dtype.is_temporal() and column.dtype != pl.Duration and not keep:
        return _A_DATE
    numbers = read_numbers(column, number_format)
    absurd = np.abs(numbers.values) > _LARGEST
    numbers.values[absurd], numbers.cell_errors[absurd] = np.nan, CellError.INFINITE
    words = numbers.cell_errors == CellError.NOT_A_NUMBER
    quantities = numbers.values[~np.isnan(numbers.values)]
    distinct = np.unique(quantities)
    if category or not _holds_numbers(column.filter(words), len(quantities), len(distinct)):
        return _category(column, keep=keep or category, least=least)
    if not keep and (guess := _not_a_quantity(column.name, quantities, distinct)):
        return guess
    # Codes too varied to list stay numbers: neighbouring postcodes and trades are alike.
    if not (keep and special) and _is_code_list(column.name, distinct):
        labels = _category(column, keep=keep, least=least)
        if keep or _is_listable(labels):
            return labels
    number = _number(column, numbers, distinct, special)
    if keep or isinstance(number, Unusable) or not _is_refused_often(number):
        return number
    if _is_listable(labels := _category(column, keep=False, least=least)):
        return labels
    what = f"is no number in {number.unreadable:,} of the rows, and scoring would refuse those"
    return Unusable("unreadable", what)


def read_verbatim(column: pl.Series, *, keep: bool, least: int = 1) -> Reading | Unusable:
    """A category whose every text is a value, even `N/A` or `7`, as it is in an application."""
    return _category(column, keep=keep, least=least, declared=filter(None, MISSING))


def _is_listable(labels: Reading | Unusable) -> bool:
    return isinstance(labels, Reading) and labels.strangers <= MOST_STRANGERS


def _is_refused_often(number: Reading) -> bool:
    return number.unreadable > max(_MOST_UNREADABLE * len(number.values), _FEW_UNREADABLE)


def words_of(name: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    return re.findall(r"[^\W\d_]+", spaced.lower())


def _holds_numbers(words: pl.Series, quantities: int, distinct: int) -> bool:
    """Whether the cells that are no numbers are typing errors or blanks, and not labels."""
    if len(words) <= _SLIPS * quantities:
        return True
    if distinct > _FEW_NUMBERS:
        return len(words) < quantities
    labels = read_labels(words.unique()).str.to_lowercase().unique()
    return distinct > 2 * len(labels) and not labels.str.contains(r"\d").any()  # As `3+` does.


def _is_code_list(name: str, distinct: Floats) -> bool:
    named = _CODE_WORDS.intersection(words_of(name)[-1:])
    return bool(named) and len(distinct) > 2 and distinct[0] >= 0 and not (distinct % 1).any()


def _not_a_quantity(name: str, quantities: Floats, distinct: Floats) -> Unusable | None:
    if len(distinct) <= _FEW_NUMBERS:
        return None
    words = words_of(name)
    named_as_date = _DATE_WORDS.intersection(words) and _SPAN_WORDS.isdisjoint(words)
    if named_as_date and _could_be_dates(distinct):
        return _A_DATE
    if (distinct % 1).any():
        return None
    if _spell_months(distinct) or _spell_months(distinct // 100):
        return _A_DATE
    low, high, unique = distinct[0], distinct[-1], len(distinct) / len(quantities)
    if unique > 0.99:
        counted = high - low < 3 * len(distinct) or (np.diff(quantities) > 0).all()
        long_and_even = low >= 1e6 and high < 10 * low and unique == 1
        named = _ID_WORDS.intersection(words) or _SERIAL_WORDS.intersection(words[-1:])
        if named or ((counted or long_and_even) and _MONEY_WORDS.isdisjoint(words)):
            return _IDENTIFIER
    # A customer's id repeats with each of their loans.
    return _IDENTIFIER if _ID_WORDS.intersection(words[-1:]) and unique > 0.2 else None


def _could_be_dates(distinct: Floats) -> bool:
    """Years, or a count from a distant day; not the age or the balance at some date."""
    lower, upper = np.quantile(distinct, [0.25, 0.75])
    return bool(lower >= 1900 and (upper < 2 * lower or not (distinct % 1).any()))


def _spell_months(rising: Floats) -> bool:
    """As 201512 does."""
    months = rising % 100
    return bool(
        1900_00 < rising[0] <= rising[-1] < 2100_00 and ((months >= 1) & (months <= 12)).all()
    )


def _number(
    column: pl.Series, numbers: Numbers, distinct: Floats, declared: Mapping[str, float]
) -> Reading | Unusable:
    values, cell_errors = numbers.values, numbers.cell_errors
    doubtful = np.isin(cell_errors, (CellError.AMBIGUOUS_COMMA, CellError.AMBIGUOUS_POINT))
    for row in np.flatnonzero(doubtful)[:1]:
        raise DataError(f"data row {row + 1}: `{column.name}` {CellError(cell_errors[row]).cause}")
    special, words = dict(declared), []
    if len(rows := np.flatnonzero(cell_errors)):
        texts = read_labels(column.gather(rows)).str.to_lowercase()
        for word in _common_words(texts):
            words += [] if word in special else [word]
            code = special.setdefault(word, _spare_code([*distinct[:1], *special.values()]))
            values[rows[(texts == word).fill_null(False).to_numpy()]] = code
    gaps = np.isnan(values)
    if len(np.unique(values)) < 2:
        return Unusable("constant", "is empty" if gaps.all() else "never varies")

    spec: dict[str, Any] = {"type": "number"}
    quantities = values[~gaps & ~np.isin(values, list(special.values()))]
    is_score = bool(_SCORE_WORDS.intersection(words_of(column.name)))
    codes = find_codes(quantities, is_score=is_score, is_complete=not gaps.any())
    special |= {code_name(code): code for code in codes.sure}
    if not np.any((quantities < 0) & ~np.isin(quantities, codes.sure)):
        spec["min"] = 0
    extras = {
        "optional": bool(gaps.any()),
        "percent": bool(numbers.percent.any()),
        "special": special,
    }
    spec |= {key: value for key, value in extras.items() if value}
    unreadable = int(np.count_nonzero(gaps & (cell_errors > 0)))
    return Reading(spec, values, tuple(words), unreadable, codes=codes)


def _common_words(texts: pl.Series) -> list[str]:
    tally = sorted(
        texts.drop_nulls().alias("word").value_counts().rows(), key=lambda p: (-p[1], p[0])
    )
    return [
        word for word, count in tally[:_MOST_WORDS] if count >= LEAST_NAMED and _is_legible(word)
    ]


def _spare_code(taken: list[float]) -> float:
    """A number far below any real one, to stand for a word."""
    return float(min(-999_999_999, *(np.floor(code) - 1 for code in taken), 0))


def _is_legible(label: str) -> bool:
    return (
        bool(label.strip()) and len(label) <= MAX_NAME_LENGTH and not re.search(_ILLEGIBLE, label)
    )


def _category(
    column: pl.Series, *, keep: bool, least: int, declared: Iterable[str] = ()
) -> Reading | Unusable:
    labels = read_labels(column, tuple(declared)).alias("label")
    tally = labels.drop_nulls().value_counts().sort("count", "label", descending=[True, False])
    spellings, counts = tally["label"], tally["count"]
    rows, once = len(labels) - labels.null_count(), int((counts == 1).sum())
    if not keep and int(counts.filter(spellings.str.contains(_DATE)).sum()) > 0.9 * rows:
        return _A_DATE
    varied = once > _MOST_NOVEL * rows or _LEAST_SHARING * len(spellings) > len(labels)
    # A nearly empty column of remarks has few values, but hardly any of them twice.
    novel = varied if len(spellings) > _FEW_NUMBERS else once > rows / 2
    if len(spellings) > 2 * MAX_CATEGORIES or (novel and not keep):
        if spellings.str.contains(r"\s").sum() > len(spellings) / 2:
            return _FREE_TEXT
        return _IDENTIFIER if once > len(labels) / 2 else _RARE_VALUES

    commonest: dict[str, str] = {}  # The commonest spelling of each value speaks for the rest.
    for spelling in filter(_is_legible, spellings):
        commonest.setdefault(label_key(spelling), spelling)
    if len(commonest) > MAX_CATEGORIES:
        return Unusable("rare_values", f"has more than {MAX_CATEGORIES:,} values")
    seen: Counter[str] = Counter()
    for spelling, count in tally.rows():
        seen[label_key(spelling)] += count
    # In a long list, a value that one applicant alone gave may be their own words: leave it out.
    if len(commonest) > _FEW_NUMBERS and max(map(seen.__getitem__, commonest)) > 1:
        least = max(least, 2)
    listed = sorted(key for key in commonest if seen[key] >= least)
    if commonest and not listed:
        return _RARE_VALUES
    codes = {key: float(code) for code, key in enumerate(listed)}
    known = dict.fromkeys(commonest, UNKNOWN_CATEGORY) | codes
    coded = [known.get(label_key(spelling)) for spelling in spellings]
    values = labels.replace_strict(spellings, coded, default=None, return_dtype=pl.Float64)
    if values.n_unique() < 2:
        return Unusable("constant", "never varies" if commonest else "is empty")
    spec: dict[str, Any] = {"type": "category", "values": [commonest[key] for key in codes]}
    spec |= {"optional": True} if values.null_count() else {}
    # Good and Turing: a new applicant is like a row whose value, without it, would not be listed.
    strangers = sum(count for count in seen.values() if count <= least) if least > 1 else 0
    unreadable = values.null_count() - labels.null_count()
    return Reading(spec, values.to_numpy(), (), unreadable, strangers / len(labels))

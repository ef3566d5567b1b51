"""Working out what one column of a table is: a number, a category, or nothing to score on."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from scorewright.compiled import Floats
from scorewright.document.base import MAX_NAME_LENGTH
from scorewright.document.inputs import UNKNOWN_CATEGORY, NumberInput
from scorewright.document.inputs.category import MAX_CATEGORIES
from scorewright.document.inputs.number import WORD_CODE
from scorewright.document.spellings import DASH, MISSING, code_name, label_key
from scorewright.errors import LEAST_NAMED, DataError
from scorewright.learning.preparation.special_codes import Codes, find_codes
from scorewright.learning.preparation.units import find_notation
from scorewright.tables.cells import (
    CellError,
    Numbers,
    as_text,
    read_input,
    read_labels,
    read_numbers,
)
from scorewright.tables.decimal_separator import EVIDENCE_ROWS, NumberFormat

_LARGEST = 1e100  # No figure is so large, and sums of larger ones could overflow.
_LARGEST_CODE = 1e15  # Beyond it, floats are too far apart to count down by one.
_FEW_NUMBERS = 20  # More different numbers than this are no labels.
_TYPING_ERRORS = 0.001  # So few words among numbers cannot make them labels either.
_MOST_WORDS = 10  # Words that recur among numbers, such as `unknown`, become special codes.

_UNREADABLE = "unreadable"  # The special code of all other cells. It is never approved.
_FEW_UNREADABLE = LEAST_NAMED - 1

# Labels are the applicants' own if over a tenth are one of a kind, or if under five rows share one
# on average, as a customer's loans do.
_MOST_NOVEL, _LEAST_SHARING = 0.1, 5
MOST_UNSEEN = 0.05  # The share of new applicants that unknown categories may refer, in all.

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
    """A column as an input. `unreadable` counts the cells that give no value.

    `unseen` is the share of new applicants who would bring a value that a long list lacks.
    """

    spec: dict[str, Any]
    values: Floats
    words: tuple[str, ...] = ()
    unreadable: int = 0
    unseen: float = 0.0
    codes: Codes = Codes([], [])
    marked: int = 0  # The cells that are numbers only with the unit or the marks.


def read_column(
    column: pl.Series,
    number_format: NumberFormat,
    special: Mapping[str, float],
    *,
    keep: bool,
    category: bool,
    number: bool = False,
    least: int = 1,
) -> Reading | Unusable:
    """`keep` overrules a guess that it is unusable, and `category` or `number` its type.

    A category lists only the values that at `least` so many rows share.
    """
    if column.dtype.is_temporal() and column.dtype != pl.Duration and not keep:
        return _A_DATE
    if category:
        return _category(column, keep=True, least=least)
    numbers, notation, marked = _figures(column, number_format)
    words, others = _words(column.filter(numbers.cell_errors == CellError.NOT_A_NUMBER))
    quantities = numbers.values[~np.isnan(numbers.values)]
    distinct = np.unique(quantities)
    if number and (others > len(quantities) or not len(quantities)):
        raise DataError(f"`{column.name}` cannot be a number: too few of its cells are figures")
    if not (number or _holds_numbers(words, others, len(quantities), len(distinct), notation)):
        return _category(column, keep=keep, least=least)
    keep, is_measure = keep or number, number or "unit" in notation
    if not (keep or is_measure) and (guess := _not_a_quantity(column.name, quantities, distinct)):
        return guess
    # Codes too varied to list stay numbers: neighbouring postcodes and trades are alike.
    if not (is_measure or (keep and special)) and _is_code_list(column.name, distinct):
        labels = _category(column, keep=keep, least=least)
        if keep or _is_listable(labels):
            return labels
    reading = _number(column, number_format, numbers, notation, special, list(words))
    if isinstance(reading, Unusable):
        return reading
    if keep or reading.unreadable <= max(MOST_UNSEEN * len(column), _FEW_UNREADABLE):
        return reading._replace(marked=marked)
    if _is_listable(labels := _category(column, keep=False, least=least)):
        return labels
    what = f"is no number in {reading.unreadable:,} of the rows, and scoring would refer those"
    return Unusable("unreadable", what)


def read_verbatim(column: pl.Series, *, keep: bool, least: int = 1) -> Reading | Unusable:
    """A category whose every text is a value, even `N/A` or `7`, as it is in an application."""
    return _category(column, keep=keep, least=least, declared=filter(None, MISSING))


def _is_listable(labels: Reading | Unusable) -> bool:
    return isinstance(labels, Reading) and labels.unseen <= MOST_UNSEEN


def words_of(name: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    return re.findall(r"[^\W\d_]+", spaced.lower())


def _figures(column: pl.Series, number_format: NumberFormat) -> tuple[Numbers, dict[str, Any], int]:
    """The column's numbers, the keys of an input that reads them, and how many cells need those."""
    numbers = read_numbers(column, number_format)
    if column.dtype.is_numeric():
        return numbers, {}, 0
    text, is_number = as_text(column), ~np.isnan(numbers.values)
    others = text.filter(numbers.cell_errors == CellError.NOT_A_NUMBER)
    notation = find_notation(text.filter(is_number), others, words_of(column.name), number_format)
    notation |= {"percent": True} if numbers.percent.any() else {}
    if "unit" in notation or "marks" in notation:
        numbers = read_input(column, NumberInput(type="number", **notation), number_format)
    return numbers, notation, int(np.count_nonzero(~np.isnan(numbers.values) & ~is_number))


def _words(cells: pl.Series) -> tuple[dict[str, int], int]:
    """The commonest of the texts that recur, with their counts, and the count of other cells."""
    tally = read_labels(cells).str.to_lowercase().drop_nulls().alias("word").value_counts()
    tally = tally.sort("count", "word", descending=[True, False]).head(EVIDENCE_ROWS)
    names, counts = {DASH: DASH}, Counter[str]()
    for spelling, count in tally.rows():
        counts[names.setdefault(label_key(spelling), spelling)] += count
    words = {
        word: count
        for word, count in counts.most_common(_MOST_WORDS)
        if (count >= LEAST_NAMED or word == DASH) and _is_legible(word)
    }
    return words, len(cells) - sum(words.values())


def _holds_numbers(
    words: dict[str, int], others: int, quantities: int, distinct: int, notation: dict[str, Any]
) -> bool:
    """Whether the cells that are no numbers are codes or typing errors, and not labels."""
    cells = sum(words.values()) + others
    if cells <= _TYPING_ERRORS * quantities:
        return True
    has_bands = any(re.search(r"\d", word) for word in words)  # As `1-3 years` is.
    if distinct > _FEW_NUMBERS:
        return cells < quantities or (not has_bands and others <= MOST_UNSEEN * quantities)
    if has_bands or others > min(max(MOST_UNSEEN * quantities, _FEW_UNREADABLE), quantities / 2):
        return False
    labels = len(words.keys() - {DASH})
    return distinct > max(labels if "unit" in notation else 2 * labels, 1)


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
    column: pl.Series,
    number_format: NumberFormat,
    numbers: Numbers,
    notation: dict[str, Any],
    declared: Mapping[str, float],
    words: list[str],
) -> Reading | Unusable:
    values, cell_errors = numbers.values, numbers.cell_errors
    doubtful = np.isin(cell_errors, (CellError.AMBIGUOUS_COMMA, CellError.AMBIGUOUS_POINT))
    for row in np.flatnonzero(doubtful)[:1]:
        raise DataError(f"data row {row + 1}: `{column.name}` {CellError(cell_errors[row]).cause}")
    spec: dict[str, Any] = {"type": "number", **notation}
    special, unreadable = dict(declared), 0
    words += _words(column.filter(cell_errors == CellError.INFINITE))[0]
    words = [word for word in words if label_key(word) not in map(label_key, declared)]
    if cell_errors.any() or (declared and not column.dtype.is_numeric()):
        lowest = values[np.abs(values) < _LARGEST_CODE].min(initial=0)
        for word in (*words, _UNREADABLE):
            special.setdefault(word, _spare_code([lowest, *special.values()]))
        # Unchecked, so that an error in the user's codes is worded with the input's others.
        trial = NumberInput.model_construct(**spec, special=special, unreadable=_UNREADABLE)
        values = read_input(column, trial, number_format).values
        if unreadable := int(np.count_nonzero(values == special[_UNREADABLE])):
            spec["unreadable"] = _UNREADABLE
        elif _UNREADABLE not in declared:
            del special[_UNREADABLE]
    is_signed = (values < -_LARGEST).any()
    values[absurd := np.abs(values) > _LARGEST] = np.nan
    gaps = np.isnan(values)
    if len(np.unique(values)) < 2:
        return Unusable("constant", "is empty" if gaps.all() else "never varies")

    quantities = values[~gaps & ~np.isin(values, list(special.values()))]
    is_score = bool(_SCORE_WORDS.intersection(words_of(column.name)))
    codes = find_codes(quantities, is_score=is_score, is_complete=not gaps.any())
    special |= {code_name(code): code for code in codes.sure}
    if not (is_signed or np.any((quantities < 0) & ~np.isin(quantities, codes.sure))):
        spec["min"] = 0
    spec |= {"optional": True} if gaps.any() else {}
    spec |= {"special": special} if special else {}
    return Reading(spec, values, tuple(words), unreadable + int(absurd.sum()), codes=codes)


def _spare_code(taken: list[float]) -> float:
    """A number far below any real one, to stand for a word."""
    return float(min(WORD_CODE, *(np.floor(code) - 1 for code in taken), 0))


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
    unseen = sum(count for count in seen.values() if count <= least) if least > 1 else 0
    unreadable = values.null_count() - labels.null_count()
    return Reading(spec, values.to_numpy(), (), unreadable, unseen / len(labels))

"""Typing a table's cells: numbers as people write them, labels, and missing values."""

import math
from collections.abc import Collection
from enum import IntEnum
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from scorewright.document.inputs import NumberInput
from scorewright.document.number_text import AmbiguousError
from scorewright.document.spellings import (
    AMBIGUOUS,
    AROUND_DIGITS,
    CURRENCY,
    MISSING,
    MISSING_NUMBER,
    NEGATIVE,
    NO_CENTS,
    ODD_CHARACTERS,
    signed_spelling,
)
from scorewright.tables.decimal_separator import Meaning, NumberFormat

_CODES_OF = {"€": "EUR", "£": "GBP", "¥": "JPY CNY", "₹": "INR", "zł": "PLN", "Kč": "CZK"}
_CODES_OF |= {"$": "US$ USD CAD AUD NZD MXN TWD", "US$": "USD", "R$": "BRL", "kr": "SEK NOK DKK"}
_CODES_OF |= {"Rs": "₹ INR PKR", "Rp": "IDR", "RM": "MYR", "S/": "PEN", "KSh": "KES", "Ksh": "KES"}


class CellError(IntEnum):
    """Why a cell gave no number."""

    NONE = 0
    NOT_A_NUMBER = 1
    INFINITE = 3
    NUL = 4
    AMBIGUOUS_COMMA = 5
    AMBIGUOUS_POINT = 6
    PERCENTAGE = 7
    MIXED_CURRENCIES = 8

    @property
    def cause(self) -> str:
        """The end of a sentence that starts with the column's name."""
        return _CAUSES[self]


_CAUSES = {
    CellError.NOT_A_NUMBER: "is not a number",
    CellError.INFINITE: "is not a finite number",
    CellError.NUL: "holds a NUL character",
    CellError.AMBIGUOUS_COMMA: (
        "is ambiguous: its comma could mark thousands or decimals; write it without the comma"
    ),
    CellError.AMBIGUOUS_POINT: (
        "is ambiguous: its point could mark thousands or decimals; write it without the point, "
        "or with a fourth decimal"
    ),
    CellError.MIXED_CURRENCIES: "holds amounts in several currencies; convert them to one",
    CellError.PERCENTAGE: (
        "is a percentage, but the model does not take this input in percent; write a plain "
        "number in the model's units"
    ),
}


class Numbers(NamedTuple):
    """A column read as numbers. `13.5%` is 13.5, with `percent` set."""

    values: NDArray[np.float64]  # NaN where the cell is missing or has an error
    cell_errors: NDArray[np.uint8]  # a CellError for each cell
    percent: NDArray[np.bool_]

    @property
    def missing(self) -> NDArray[np.bool_]:
        return np.where(self.cell_errors, False, np.isnan(self.values))


def read_numbers(column: pl.Series, number_format: NumberFormat) -> Numbers:
    """Read a column of any type. Text gives the correctly rounded double."""
    if column.dtype.is_integer() or column.dtype == pl.Float64:
        return _finite(column.cast(pl.Float64))

    # Decimals and short floats go through their text too: 0.1 in any type is the double 0.1.
    text = as_text(column)
    plain = text.cast(pl.Float64, strict=False)
    if column.dtype.is_numeric():
        return _finite(plain)
    if number_format.comma is Meaning.DECIMAL:
        plain = text.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)
    numbers = _finite(plain)
    if plain.null_count() == text.null_count() and number_format.point is Meaning.DECIMAL:
        return numbers

    unread = plain.is_null() & text.is_not_null()
    if number_format.point is not Meaning.DECIMAL:
        unread |= text.str.contains(".", literal=True)
    rows = unread.arg_true()
    rows = rows.filter(~text.gather(rows).str.to_lowercase().is_in(MISSING_NUMBER))
    if len(rows):
        at, written = rows.to_numpy(), _read_written(text.gather(rows), number_format)
        numbers.values[at], numbers.cell_errors[at], numbers.percent[at] = written
    return numbers


def with_plain_numbers(
    frame: pl.DataFrame, headers: Collection[str], number_format: NumberFormat
) -> pl.DataFrame:
    """Of these text columns, type those that hold only plain, finite numbers. They read alike."""
    if number_format.point is not Meaning.DECIMAL:
        return frame
    typed = []
    for text in map(frame.get_column, headers):
        if text.dtype == pl.String:
            numbers = text.cast(pl.Float64, strict=False)
            if numbers.null_count() == text.null_count() and math.isfinite(numbers.sum()):
                typed.append(numbers)
    return frame.with_columns(typed)


def read_input(column: pl.Series, spec: NumberInput, number_format: NumberFormat) -> Numbers:
    """Read a column as this input, in training as in scoring."""
    values, cell_errors, percent = numbers = read_numbers(column, number_format)
    if not spec.percent:
        cell_errors[percent] = CellError.PERCENTAGE
        values[percent] = np.nan
    if not (spec.special or spec.unit or spec.marks) or not np.isnan(values).any():
        return numbers
    if spec.unreadable:
        unusable = np.isin(cell_errors, (CellError.NUL, CellError.MIXED_CURRENCIES))
        values[unusable], cell_errors[unusable] = spec.special[spec.unreadable], CellError.NONE
    # A word for missing, or a float's `inf`, may be the name of a code too.
    unread = np.isin(cell_errors, (CellError.NONE, CellError.NOT_A_NUMBER, CellError.INFINITE))
    rows = np.flatnonzero(unread & np.isnan(values) & column.is_not_null().to_numpy())
    if len(rows):
        cells = as_text(column.gather(rows))
        texts = cells.unique()
        places = cells.replace_strict(texts, pl.int_range(len(texts), eager=True)).to_numpy()
        read, errors = np.array([_read_text(text, spec, number_format) for text in texts])[places].T
        values[rows] = read
        cell_errors[rows] = np.where(errors == CellError.NOT_A_NUMBER, cell_errors[rows], errors)
    return numbers


def _read_text(text: str, spec: NumberInput, number_format: NumberFormat) -> tuple[float, int]:
    try:
        number = spec.read_text(text, number_format.separators)
    except AmbiguousError as error:
        is_comma = error.separator == ","
        return np.nan, CellError.AMBIGUOUS_COMMA if is_comma else CellError.AMBIGUOUS_POINT
    return (np.nan, CellError.NOT_A_NUMBER) if number is None else (number, CellError.NONE)


def read_labels(column: pl.Series, declared: Collection[str] = ()) -> pl.Series:
    """Trimmed text, null where missing. A declared label such as `NA` is never missing."""
    kept = {label.strip().lower() for label in declared}
    text = as_text(column).str.strip_chars()
    markers = [marker for marker in MISSING if marker not in kept]
    return text.set(text.str.to_lowercase().is_in(markers).fill_null(False), None)


def as_text(column: pl.Series) -> pl.Series:
    """Each cell as a person would type it: the float 2.0 is `2`."""
    if column.dtype == pl.String:
        return column
    if column.dtype.is_nested() or column.dtype in (pl.Object, pl.Binary, pl.Duration):
        cells = [None if cell is None else str(cell) for cell in column.to_list()]
        return pl.Series(column.name, cells, pl.String)
    text = column.cast(pl.String)
    return text.str.strip_suffix(".0") if column.dtype.is_float() else text


def _finite(plain: pl.Series) -> Numbers:
    """Turn each infinity that the table holds into an error."""
    rows = len(plain)
    numbers = Numbers(plain.to_numpy(writable=True), np.zeros(rows, np.uint8), np.zeros(rows, bool))
    if np.count_nonzero(np.isfinite(numbers.values)) + plain.null_count() < rows:
        numbers.cell_errors[np.isinf(numbers.values)] = CellError.INFINITE
        numbers.values[numbers.cell_errors > 0] = np.nan
    return numbers


def _read_written(cells: pl.Series, number_format: NumberFormat) -> Numbers:
    """Read the cells that are more than digits: `$1,200`, `(35)`, `1 200,5`, `13.5%`, `n/a`."""
    text = cells.str.replace_many(ODD_CHARACTERS).str.strip_chars()
    text = text.str.replace(NO_CENTS, "${1}00${2}")
    with_point, with_comma = (text.str.contains(signed_spelling(m)).to_numpy() for m in ".,")

    cell_errors = np.zeros(len(text), np.uint8)
    decimal_comma = with_comma & ~with_point
    if (ambiguous := with_point & with_comma & text.str.contains(AMBIGUOUS).to_numpy()).any():
        resolved_comma, cell_errors = _resolve_ambiguous(text, ambiguous, number_format)
        decimal_comma |= resolved_comma

    digits = text.str.replace_all(AROUND_DIGITS, "")
    digits = digits.str.replace_all(",", "", literal=True).zip_with(
        pl.Series(~decimal_comma), digits.str.replace_many({".": "", ",": "."})
    )
    values = digits.cast(pl.Float64, strict=False).to_numpy(writable=True)
    values[text.str.contains(NEGATIVE).to_numpy()] *= -1
    cell_errors[np.isinf(values)] = CellError.INFINITE
    currencies = text.str.extract(f"({CURRENCY})").str.strip_suffix(".")
    if _are_several(set(currencies.filter(with_point | with_comma).drop_nulls().unique())):
        cell_errors[currencies.is_not_null().to_numpy()] = CellError.MIXED_CURRENCIES

    if (words := ~(with_point | with_comma)).any():
        cell_errors[words] = _errors_of_words(text.filter(words))
    values[words | (cell_errors > 0)] = np.nan
    return Numbers(values, cell_errors, text.str.contains("%", literal=True).to_numpy() & ~words)


def _are_several(currencies: set[str]) -> bool:
    """A sign beside a code that it can stand for is the same currency."""
    signs = [
        each for each in currencies if currencies.intersection(_CODES_OF.get(each, "").split())
    ]
    return len(currencies) - len(signs) > 1


def _resolve_ambiguous(
    text: pl.Series, ambiguous: NDArray[np.bool_], number_format: NumberFormat
) -> tuple[NDArray[np.bool_], NDArray[np.uint8]]:
    """Which cells like `1,200` and `1.200` have a decimal comma, and an error where unknown."""
    comma = ambiguous & text.str.contains(",", literal=True).to_numpy()
    point = ambiguous & ~comma
    # Money is not written with three decimals, whatever the rest of the table does.
    money = text.str.contains(CURRENCY).to_numpy()

    cell_errors = np.zeros(len(text), np.uint8)
    if number_format.comma is Meaning.UNKNOWN:
        cell_errors[comma & ~money] = CellError.AMBIGUOUS_COMMA
    if number_format.point is Meaning.UNKNOWN:
        cell_errors[point & ~money] = CellError.AMBIGUOUS_POINT
    if number_format.comma is Meaning.DECIMAL:
        cell_errors[comma & money] = CellError.AMBIGUOUS_COMMA
    if number_format.point is Meaning.DECIMAL:
        cell_errors[point & money] = CellError.AMBIGUOUS_POINT
    decimal_comma = comma & (number_format.comma is Meaning.DECIMAL)
    return decimal_comma | point & (number_format.point is not Meaning.DECIMAL), cell_errors


def _errors_of_words(text: pl.Series) -> NDArray[np.uint8]:
    word = text.str.to_lowercase()
    cell_errors = np.full(len(word), CellError.NOT_A_NUMBER, np.uint8)
    cell_errors[word.is_in(MISSING_NUMBER).to_numpy()] = CellError.NONE
    cell_errors[word.str.contains("\0", literal=True).to_numpy()] = CellError.NUL
    return cell_errors

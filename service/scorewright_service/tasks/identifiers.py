"""Finding an applicant's rows in a table, through its identifier columns."""

import re
from collections.abc import Collection

import polars as pl

from scorewright.learning.preparation.columns import Unusable, read_column
from scorewright.tables.cells import as_text
from scorewright.tables.columns import name_key
from scorewright.tables.decimal_separator import NumberFormat

_PARTY = "applicant|application|app|borrower|case|client|contract|cust|customer|member|account"
_SERIAL = "id|ref|reference|key|no|nr|num|number"
# Of the applicant or the loan, unlike `branch_id`. A bare `loan` is an amount.
_NAMED = re.compile(
    rf"(?:external)?(?:id|ref|reference)(?:{_SERIAL})?|(?:{_PARTY})(?:{_SERIAL})?"
    rf"|(?:loan|decision|person|user)(?:{_SERIAL})"
)
_FIGURE = re.compile(r"[-+]?[0-9.,]+")
# Too long for a grade such as `B2`, and no word.
_CODE = re.compile(r"(?=.*[0-9@]).{5,}")


class Identifiers:
    """Chooses the rows that hold one of the `values`, and notes the `columns` that held them."""

    def __init__(self, values: Collection[str]) -> None:
        self._values = {value.strip() for value in values} - {""}
        self.columns: set[str] = set()

    def __call__(self, frame: pl.DataFrame) -> pl.Series:
        chosen = pl.repeat(False, frame.height, eager=True)
        for column in frame:
            cells = as_text(column).str.strip_chars()
            spellings = self._spellings(cells)
            held = cells.filter(cells.is_in(spellings)).unique()
            if own := [cell for cell in held if _identifies(frame, column, cell)]:
                chosen |= cells.is_in(own).fill_null(False)
                self.columns.add(column.name)
        return chosen

    def _spellings(self, cells: pl.Series) -> list[str]:
        """Exports put `'` before a formula's sign, and spreadsheets turn `007` into 7 or 7.0."""
        digits = {value for value in self._values if value.isdecimal()}
        if digits and not cells.str.contains("^0[0-9]").any():
            digits |= {value.lstrip("0") or "0" for value in digits}
        quoted = (f"'{value}" for value in self._values)
        return [*self._values, *quoted, *digits, *(f"{value}.0" for value in digits)]


def _identifies(frame: pl.DataFrame, column: pl.Series, cell: str) -> bool:
    if not _FIGURE.fullmatch(cell):
        is_varied = 2 * as_text(column).n_unique() > len(column)
        return bool(_is_named(column.name) or _CODE.fullmatch(cell) or is_varied)
    # A figure may be an amount, or another person's number: only the likeliest columns count.
    references = [name for name in frame.columns if name_key(name) == "reference"]
    if likeliest := references or list(filter(_is_named, frame.columns)):
        return column.name in likeliest
    as_input = read_column(column, NumberFormat(), {}, keep=False, category=False)
    return isinstance(as_input, Unusable) and as_input.code == "identifier"


def _is_named(header: str) -> bool:
    return bool(_NAMED.fullmatch(name_key(header).replace("#", "no")))

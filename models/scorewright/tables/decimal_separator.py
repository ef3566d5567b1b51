"""What a point or a comma before exactly three digits means in a table: 1.2 or 1200."""

from enum import Enum, auto
from typing import NamedTuple

import polars as pl

from scorewright.document.number_text import Separators
from scorewright.document.spellings import spelling

# Enough rows to show how a file writes numbers, and few enough to read before scoring starts.
EVIDENCE_ROWS = 5_000
# A workbook's stand-in for a column separator. Its number cells have decimal points.
WORKBOOK = "workbook"

_AROUND = r"[\s\p{Sc}%()+\-−]*"
_ROUND_THOUSANDS = r"^[^0-9.,]*[1-9][0-9]{0,2}\.[0-9]{2}0[^0-9.,]*$"
_THREE_DECIMALS = r"\.[0-9]{3}[^0-9]*$"


class Meaning(Enum):
    DECIMAL = auto()
    THOUSANDS = auto()
    UNKNOWN = auto()


class NumberFormat(NamedTuple):
    """How to read `1.200` and `1,200`. Any other number has only one reading."""

    point: Meaning = Meaning.DECIMAL
    comma: Meaning = Meaning.UNKNOWN

    @property
    def separators(self) -> Separators:
        known = ((s, m) for s, m in zip(".,", self, strict=True) if m is not Meaning.UNKNOWN)
        return {separator: meaning is Meaning.DECIMAL for separator, meaning in known}


def detect_number_format(frame: pl.DataFrame, separator: str | None = None) -> NumberFormat:
    """Weigh the first rows' text cells, and the separator of the file that they came from.

    A point or comma is read as a thousands separator only on two pieces of evidence, so that one
    stray cell cannot multiply the others by a thousand.
    """
    points, commas = _count_evidence(frame)
    if separator in (",", WORKBOOK):
        points += 1
    elif separator == ";" and not points:
        commas += 1

    if points >= commas:
        if separator not in (",", None) and _looks_grouped(frame):
            return NumberFormat(Meaning.UNKNOWN, Meaning.UNKNOWN)
        grouped = points > 1 and not commas and separator != ";"
        return NumberFormat(comma=Meaning.THOUSANDS if grouped else Meaning.UNKNOWN)
    if commas == 1:
        return NumberFormat(Meaning.UNKNOWN, Meaning.UNKNOWN)
    return NumberFormat(Meaning.UNKNOWN if points else Meaning.THOUSANDS, Meaning.DECIMAL)


def _count_evidence(frame: pl.DataFrame) -> tuple[int, int]:
    """How many cells can only have a decimal point, and how many only a decimal comma."""
    texts = _text_columns(frame)
    points, commas = _unambiguous(pl.concat(texts)) if texts else ((), ())
    return len(points), len(commas)


def _looks_grouped(frame: pl.DataFrame) -> bool:
    """Whether a column has a cell like `16.000`, and no decimal point of its own.

    Points in other columns may be months or times (`11.2024`, `14.30`). A decimal ends in 0 only
    where decimals are padded to three places, and then a cell such as `0.500` would show it.
    """
    texts = _text_columns(frame)
    suspects = (column for column in texts if column.str.contains(_ROUND_THOUSANDS).any())
    if all(len(_unambiguous(column)[0]) for column in suspects):
        return False
    return not _unambiguous(pl.concat(texts))[0].str.contains(_THREE_DECIMALS).any()


def _text_columns(frame: pl.DataFrame) -> list[pl.Series]:
    return [column for column in frame.head(EVIDENCE_ROWS) if column.dtype == pl.String]


def _unambiguous(cells: pl.Series) -> tuple[pl.Series, pl.Series]:
    """The cells that can only have a decimal point, and those that can only have a comma."""
    cells = cells.filter(cells.str.contains("[0-9][.,][0-9]")).str.replace_all(r"\s", " ")
    if cells.is_empty():
        return cells, cells
    point, comma = (cells.str.contains(f"^{_AROUND}{spelling(sign)}{_AROUND}$") for sign in ".,")
    return cells.filter(point & ~comma), cells.filter(comma & ~point)

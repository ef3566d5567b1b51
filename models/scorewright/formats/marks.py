"""What a point or a comma before exactly three digits means in a table: 1.2 or 1200."""

from enum import Enum, auto
from typing import NamedTuple

import polars as pl

# Enough rows to show a file's habits, and few enough to read before the first one is scored.
EVIDENCE_ROWS = 5_000

# Signs, currencies and per cent signs stand around the digits.
DOUBTFUL = r"^[^0-9.,]*[1-9][0-9]{0,2}[.,][0-9]{3}[^0-9.,]*$"
_AROUND = r"[\s\p{Sc}%()+\-−]*"


class Meaning(Enum):
    DECIMAL = auto()
    THOUSANDS = auto()
    UNKNOWN = auto()


class Marks(NamedTuple):
    """How to read `1.200` and `1,200`. Every other number speaks for itself."""

    point: Meaning = Meaning.DECIMAL
    comma: Meaning = Meaning.UNKNOWN


def spelling(decimal: str) -> str:
    """The pattern of an unsigned number with this decimal mark, grouped or not."""
    group = "," if decimal == "." else "."
    whole = (
        "[0-9]+"
        rf"|[1-9][0-9]{{0,2}}(?:[{group}][0-9]{{3}})+"
        rf"|[1-9][0-9]{{0,2}}(?:[ '\u2019][0-9]{{3}})+"
        rf"|[1-9][0-9]?(?:[{group}][0-9]{{2}})+[{group}][0-9]{{3}}"  # lakhs and crores
    )
    return rf"(?:(?:{whole})(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+)(?:[eE][+-]?[0-9]+)?"


def find_marks(frame: pl.DataFrame, separator: str | None = None) -> Marks:
    """Weigh the first rows' text cells, and the separator of the file that they came from.

    It takes two witnesses to read a mark as thousands, so that one stray cell cannot multiply
    the others by a thousand.
    """
    points, commas = _witnesses(frame)
    if separator == ",":
        points += 1
    elif separator == ";" and not points:
        commas += 1

    if points >= commas:
        return Marks(comma=Meaning.THOUSANDS if points > 1 and not commas else Meaning.UNKNOWN)
    if commas == 1:
        return Marks(Meaning.UNKNOWN, Meaning.UNKNOWN)
    return Marks(Meaning.UNKNOWN if points else Meaning.THOUSANDS, Meaning.DECIMAL)


def _witnesses(frame: pl.DataFrame) -> tuple[int, int]:
    """How many cells can only have a decimal point, and how many only a decimal comma."""
    texts = [column for column in frame.head(EVIDENCE_ROWS) if column.dtype == pl.String]
    if not texts:
        return 0, 0
    cells = pl.concat(texts)
    cells = cells.filter(cells.str.contains("[0-9][.,][0-9]")).str.replace_all(r"\s", " ")
    if cells.is_empty():
        return 0, 0
    point, comma = (cells.str.contains(f"^{_AROUND}{spelling(mark)}{_AROUND}$") for mark in ".,")
    return int((point & ~comma).sum()), int((comma & ~point).sum())

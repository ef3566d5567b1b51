"""Spelling columns of points for a CSV file, exactly as Polars does, in a fifth of its time."""

from collections.abc import Iterable, Iterator
from itertools import groupby

import numpy as np
import polars as pl
from numpy.typing import NDArray

from scorewright.compiled import Floats, kernel

_BELOW = 1000
_WIDEST = len("-999.99,")
_MINUS, _POINT, _ZERO, _COMMA, _LINE_END = b"-.0,\n"


def joined_hundredths(columns: Iterable[pl.Series]) -> Iterator[pl.Series]:
    """Each run of columns that hold whole hundredths becomes one of text, with commas between."""
    for are_hundredths, run in groupby(columns, _holds_hundredths):
        if not are_hundredths:
            yield from run
            continue
        table = np.array([(last := column).to_numpy() for column in run])
        text = np.empty(table.size * _WIDEST, np.uint8)
        yield pl.read_lines(text[: _spell(table, text)].tobytes(), name=last.name).to_series()


def _holds_hundredths(column: pl.Series) -> bool:
    if column.dtype != pl.Float64 or column.null_count():
        return False
    numbers = column.to_numpy()
    return bool(abs(numbers).max() < _BELOW and (numbers.round(2) == numbers).all())


@kernel
def _spell(table: Floats, text: NDArray[np.uint8]) -> int:
    """Write a line for each row of `table` [columns, rows], and give the text's length.

    Each character is written, and the next overwrites it unless it belongs. Branches are slower.
    """
    at = 0
    for row in range(table.shape[1]):
        for column in range(len(table)):
            number = table[column, row]
            cents = np.uint32(abs(number) * 100 + 0.5)
            text[at] = _MINUS
            at += np.signbit(number)
            text[at] = _ZERO + cents // 10_000
            at += cents >= 10_000
            text[at] = _ZERO + cents // 1000 % 10
            at += cents >= 1000
            text[at], text[at + 1] = _ZERO + cents // 100 % 10, _POINT
            text[at + 2], text[at + 3] = _ZERO + cents // 10 % 10, _ZERO + cents % 10
            at += 3 + (cents % 10 != 0)
            text[at] = _COMMA
            at += 1
        text[at - 1] = _LINE_END
    return at

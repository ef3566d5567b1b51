"""Telling the bulk of a column of numbers from the stray cells around it."""

from collections.abc import Iterator

import numpy as np

from scorewright.compiled import Floats
from scorewright.document import Document
from scorewright.document.inputs import NumberInput, is_known
from scorewright.document.training import FAR_RATIO
from scorewright.learning.preparation.sample import TableSample
from scorewright.learning.summary import Note

_FEW_CELLS = 5  # So many may stray in any column of 50 or more.
_MOST_FAR = 0.02  # A larger share, however far out, is a segment of the applicants.
_MOST_LOW = 0.01  # Overpaid cards and loss-making firms are commoner than this.
_CLEAR_OF_ZERO = 0.05  # Of the median. A column that comes closer may come closer still.
# A light tail starts about three times as far from the median as the quartile lies. A heavier one
# has wider gaps of its own, up to this many times the column's width.
_LIGHT_TAIL, _WIDEST_GAP = 3.0, 10.0
_MOST_NAMED = 10
_LOWEST_MISTYPED = -999  # A lone -1 or -999 is declared as a code, but may be a typing error.


def bulk_of(quantities: Floats, *, signed: bool = False) -> tuple[float, float]:
    """The lowest and highest value that is no stray. `signed` says that negatives are expected."""
    ordered = np.sort(quantities)
    few = min(_FEW_CELLS, len(ordered) // 10)
    most_low, most_far = (max(few, int(share * len(ordered))) for share in (_MOST_LOW, _MOST_FAR))
    if not signed:
        ordered = ordered[_count_too_low(ordered, most_low) :]
    median = float(ordered[len(ordered) // 2])
    sides = ordered[ordered < median][::-1], ordered[ordered > median]
    tails = [
        side[-1 - min(most_far, len(side) // 2) :] if len(side) else np.array([median])
        for side in sides
    ]
    width = tails[1][0] - tails[0][0] or abs(median) or 1.0
    low, high = (_end(*pair, median, width) for pair in zip(sides, tails, strict=True))
    return low, high


def _count_too_low(ordered: Floats, most: int) -> int:
    """A few negatives, or a few values near zero where the rest stay well clear of it."""
    lower, upper = ordered[:most], ordered[1 : most + 1]
    clear = max(_CLEAR_OF_ZERO * ordered[len(ordered) // 2], 0)
    steps = ((lower < 0) & (upper >= 0)) | ((upper > clear) & (lower < upper / FAR_RATIO))
    return int(np.flatnonzero(steps).max(initial=-1)) + 1


def _end(side: Floats, tail: Floats, median: float, width: float) -> float:
    """Walk out along a tail, as far as the first gap that is wider than all that came before."""
    if len(tail) == 1:
        return float(tail[0])
    heaviness = (tail[0] - median) / (side[len(side) // 2] - median) / _LIGHT_TAIL
    widest = np.clip(heaviness, 1, _WIDEST_GAP) * (width + np.abs(tail[:-1] - tail[0]))
    apart = np.abs(np.diff(tail)) > widest
    return float(tail[apart.argmax() if apart.any() else -1])


def bulk_of_input(spec: NumberInput, quantities: Floats) -> tuple[float, float]:
    return bulk_of(quantities, signed=spec.min is not None and spec.min < 0)


def stray_notes(document: Document, sample: TableSample) -> Iterator[Note]:
    """By row and never by value, since a job's summary outlives an erasure."""
    for (name, spec), column in zip(document.inputs.items(), sample.values, strict=True):
        known = is_known(spec, column)
        if not (isinstance(spec, NumberInput) and known.any()):
            continue
        low, high = bulk_of_input(spec, column[known])
        strays = known & ((column < low) | (column > high))
        for code in spec.codes:
            if _LOWEST_MISTYPED <= code < 0 and np.count_nonzero(column == code) < _FEW_CELLS:
                strays |= column == code
        if not len(rows := sample.rows[strays] + 1):
            continue
        listed = ", ".join(map(str, rows[:_MOST_NAMED]))
        if len(rows) > _MOST_NAMED:
            listed += f" and {len(rows) - _MOST_NAMED:,} more"
        cells, place = ("cell", "row") if len(rows) == 1 else ("cells", "rows")
        message = (
            f"`{name}` has {len(rows):,} stray {cells}, far from the rest or negative (data "
            f"{place} {listed}); its bounds and familiar range come from the other rows"
        )
        yield Note("stray_cells", name, message)

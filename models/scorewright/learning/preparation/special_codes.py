"""Finding the numbers in a column that are codes and no quantities, such as 99999999 or -9."""

import re
from typing import NamedTuple

import numpy as np

from scorewright.compiled import Floats, Integers
from scorewright.errors import LEAST_NAMED

_NINES = re.compile(r"-?(9+[6-9](\.9+)?|777+|888+)")  # Surveys count down: 999, 888, 777.
_LONGEST_RUN = 5  # Codes come in runs, as 997, 998 and 999 do.
_SHORT_SCALE = 12  # So few values may be grades, prices or a payment status from -2 to 8.
_LEAST_HEAP, _LEAST_HEAP_SHARE = 10, 0.005
_NO_SCORE, _LOWEST_SCORE = 20, 100  # Bureaus give small numbers to those whom they cannot score.


class Codes(NamedTuple):
    sure: list[float]
    likely: list[float]


def find_codes(quantities: Floats, *, is_score: bool = False, is_complete: bool = False) -> Codes:
    """A lone -1 is a code only if the column `is_complete`: else it could pass as missing."""
    distinct, counts = np.unique(quantities, return_counts=True)
    high = _far_codes(distinct, counts)
    low = _far_codes(-distinct[::-1], counts[::-1])
    sure = {*high.sure, *(-code for code in low.sure)}
    rest = ~np.isin(distinct, list(sure))
    sure.update(_negative_codes(distinct[rest], counts[rest], 1 if is_complete else LEAST_NAMED))
    if is_score:
        sure.update(_unscored(distinct[rest], counts[rest]))
    return Codes(sorted(sure), sorted({*high.likely, *(-code for code in low.likely)} - sure))


def _is_nines(value: float) -> bool:
    return bool(_NINES.fullmatch(f"{value:.15g}"))


def _far_codes(rising: Floats, counts: Integers) -> Codes:
    """Runs of nines, and heaps of any other number, above a gap at the top of a column."""
    likely: list[float] = []
    least_heap = max(_LEAST_HEAP, _LEAST_HEAP_SHARE * counts.sum())
    for first in range(max(len(rising) - _LONGEST_RUN, 2), len(rising)):
        rest, nearest = rising[:first], rising[first]
        if nearest <= 0:
            continue
        gap, is_long = nearest - rest[-1], len(rest) > _SHORT_SCALE
        is_remote = len(rest) > _LONGEST_RUN and gap > max(10 * np.ptp(rest), 4 * abs(rest[-1]))
        run = dict(zip(rising[first:].tolist(), counts[first:].tolist(), strict=True))
        codes = [c for c, rows in run.items() if _is_nines(c) or (is_remote and rows >= least_heap)]
        # A typing error may lie beyond the codes, but no other value that recurs.
        if nearest not in codes or any(run[other] > 1 for other in run.keys() - codes):
            continue
        # A score of 999 is not far from 850, but the scores below that lie close together.
        is_apart = is_long and gap > max(rest[-1] - rest[-_SHORT_SCALE], nearest / 10)
        if (is_apart or nearest > 5 * abs(rest[-1])) and sum(map(run.__getitem__, codes)) > 2:
            return Codes(codes, [])
        if not likely and nearest > 1.5 * abs(rest[-1]):
            likely = codes
    return Codes([], likely)


def _negative_codes(rising: Floats, counts: Integers, least: int) -> list[float]:
    """A few of -1 to -9, in a column that has next to no other negatives."""
    negative = rising < 0
    rest = rising[~negative]
    if not 0 < negative.sum() <= _LONGEST_RUN or len(rest) < 2:
        return []
    usual = np.isin(rising, (-1, -9, -99, -999))
    small = (rising >= -9) & negative & (rising % 1 == 0)
    chosen = small | usual if counts[small | usual].sum() >= LEAST_NAMED else usual
    codes, rows = rising[chosen], counts[chosen].sum()
    if rows < max(least, 10 * counts[negative & ~chosen].sum()):
        return []
    step, is_long = np.diff(rest[:_SHORT_SCALE]).min(), len(rest) > _SHORT_SCALE
    if rest[0] - codes[-1] == step:  # The scale runs on below zero, or seems to.
        first, second = counts[~negative][:2]
        is_tail = rows <= first <= second
        return [-1.0] if codes.tolist() == [-1] and is_long and not is_tail else []
    return list(codes.tolist()) if is_long or rest[0] - codes[-1] > 3 * step else []


def _unscored(rising: Floats, counts: Integers) -> list[float]:
    low = rising <= _NO_SCORE
    scores = rising[~low]
    if len(scores) <= _SHORT_SCALE or scores[0] < _LOWEST_SCORE or low.sum() > _NO_SCORE:
        return []
    is_coded = counts[low].sum() >= LEAST_NAMED and not (rising[low] % 1).any()
    return list(rising[low].tolist()) if is_coded else []

"""What looks wrong in a column: numbers that are really codes, and leaks of the outcome."""

import re

import numpy as np

from scorewright.analysis.metrics import auc
from scorewright.compiled import Floats, Integers
from scorewright.document.inputs import CategoryInput, Input, is_known

LEAK_AUC = 0.98  # No honest column predicts default so well on its own.
_LEAK_ROWS = 20_000  # Enough to know such an AUC to the third decimal.
_LEAK_BINS = 40

_NINES = re.compile(r"-?9+[6-9](\.9+)?")
_MOST_NEGATIVE_CODES = 4


def likely_codes(quantities: Floats) -> list[float]:
    """A run of nines or a heap far from the rest, or a few negatives in a column of counts."""
    distinct, counts = np.unique(quantities, return_counts=True)
    codes: list[float] = []
    negative = distinct < 0
    if 0 < negative.sum() <= _MOST_NEGATIVE_CODES and (~negative).sum() > 2 * negative.sum():
        repeated = counts[negative].max() >= 3 and not (distinct[negative] % 1).any()
        codes += distinct[negative].tolist() if repeated else []
    for side in (1, -1):
        ranked = zip((side * distinct[::-side]).tolist(), counts[::-side].tolist(), strict=True)
        heaps = list(ranked)[:4]
        # Codes come in runs too, as 997, 998 and 999 do.
        for size in range(1, len(heaps)):
            (nearest, _), (rest, _) = heaps[size - 1 : size + 1]
            nines = all(_NINES.fullmatch(f"{value:.15g}") for value, _ in heaps[:size])
            heaped = heaps[0][1] >= max(10, len(quantities) / 100) and nearest > 20 * abs(rest) > 0
            if (nines and nearest > 1.5 * abs(rest)) or (heaped and len(distinct) > 10):
                codes += [side * value for value, _ in heaps[:size]]
                break
    return sorted(set(codes))


def auc_alone(spec: Input, column: Floats, defaulted: Floats) -> float:
    """How well one column tells the outcome: by its order, or by rates from the other rows."""
    rows = _spread_rows(defaulted)
    column, defaulted = column[rows], defaulted[rows]
    known = is_known(spec, column)
    if isinstance(spec, CategoryInput):
        bins, by_order = np.where(known, column + 1, 0).astype(np.int64), 0.5
    else:
        filled = np.where(known, column, -np.inf)
        by_order = 0.5 + abs(auc(filled, defaulted).value - 0.5)
        marks = np.unique(np.sort(filled)[:: max(len(rows) // _LEAK_BINS, 1)])
        bins = np.searchsorted(marks, filled, "left") + np.searchsorted(marks, filled, "right")
    rates, rate = np.empty(len(rows)), defaulted.mean()
    for half in (0, 1):
        others, size = slice(1 - half, None, 2), bins.max() + 1
        seen = np.bincount(bins[others], defaulted[others], size) + rate
        rates[half::2] = (seen / (np.bincount(bins[others], minlength=size) + 1))[bins[half::2]]
    return max(by_order, auc(rates, defaulted).value)


def _spread_rows(defaulted: Floats) -> Integers:
    """Up to half the limit of each outcome, in a fixed random order."""
    order = np.random.default_rng(0).permutation(len(defaulted))
    return np.concatenate([order[defaulted[order] == kind][: _LEAK_ROWS // 2] for kind in (0, 1)])

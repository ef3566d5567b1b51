"""What an input's own default rate says: how much, in which direction, and whether it bends."""

from typing import NamedTuple

import numpy as np
from scipy.optimize import isotonic_regression
from scipy.special import chdtrc, rel_entr

from scorewright.compiled import Floats
from scorewright.learning.factors.bins import Bins

_SIGNS = {"riskier": 1.0, "safer": -1.0}
CLEAR = 1.645  # Standard errors, for 95% on one side.
_CHANCE = 0.001  # A bend must be less likely than this to be noise, since many inputs are tried.


class Trend(NamedTuple):
    signal: float  # Chi-square beyond chance, over all the bins.
    signs: Floats  # From each known bin to the next, risk may only rise (1), fall (-1), or both.
    spread: float  # The variance of the known bins' log-odds, beyond chance.
    floors: Floats  # The least log-odds of each way of being missing, beside a stated value.

    @property
    def direction(self) -> str | None:
        return next((way for way, sign in _SIGNS.items() if set(self.signs) == {sign}), None)

    @property
    def turn(self) -> int:
        """The bin at which it bends, or 0."""
        return int(np.append(np.flatnonzero(np.diff(self.signs)) + 1, 0)[0])


def find_trend(bins: Bins, loans: Floats, defaults: Floats, *, free: bool) -> Trend:
    """From the loans and defaults in each bin. A declared direction stands."""
    signal = _chi_square(loans, defaults) - np.count_nonzero(loans) + 1
    floors = _floors(bins, defaults, loans - defaults)
    loans, defaults = loans[: bins.known], defaults[: bins.known]
    excess = _chi_square(loans, defaults) - np.count_nonzero(loans) + 1
    spread = max(excess, 0) * loans.sum() / max(defaults.sum() * (loans - defaults).sum(), 1e-9)
    signs = np.zeros(bins.known - 1)
    if declared := getattr(bins.spec, "monotone", None):
        signs += _SIGNS[declared]
    elif not (free or bins.is_category) and len(signs):
        signs = _signs(loans, defaults, excess)
    return Trend(signal, signs, spread, floors)


def _floors(bins: Bins, defaults: Floats, repayments: Floats) -> Floats:
    """Being missing may beat the average only if such loans clearly default less."""
    bad, good = defaults[bins.missing_bins] + 0.5, repayments[bins.missing_bins] + 0.5
    stated = (defaults[: bins.known].sum() + 0.5) / (repayments[: bins.known].sum() + 0.5)
    is_safer = np.log(bad / good / stated) < -CLEAR * np.sqrt(1 / bad + 1 / good)
    return np.where(is_safer, -np.inf, 0)


def _signs(loans: Floats, defaults: Floats, excess: float) -> Floats:
    mean = defaults.sum() / max(loans.sum(), 1e-9)
    rates, loans = (defaults + 1e-9 * mean) / (loans + 1e-9), loans + 1e-9

    def explained(sign: int, turn: int) -> float:
        """By risk that moves with `sign` in the bins before `turn`, and against it from there."""
        arms = (slice(turn), sign > 0), (slice(turn, None), sign < 0)
        fitted = np.concatenate(
            [isotonic_regression(rates[a], weights=loans[a], increasing=up).x for a, up in arms]
        )
        return _chi_square(loans, fitted * loans)

    count = len(loans)
    (opposite, _), (straight, sign) = sorted((explained(sign, count), sign) for sign in (1, -1))
    by_chance = np.sum(1 / np.arange(2, count + 1))  # What a monotone fit finds in pure noise.
    # Either arm of an even U explains half, so a direction counts for what it has over the other.
    if count > 2 and straight - max(opposite, by_chance) < excess / 2:
        bent, way, turn = max((explained(s, t), s, t) for s in (1, -1) for t in range(2, count))
        if chdtrc(by_chance + 1, max(bent - straight, 0)) < _CHANCE:
            turn -= bool(way * rates[turn] <= way * rates[turn - 1])
            return np.where(np.arange(count - 1) < turn, way, -way).astype(float)
    return np.full(count - 1, float(sign))


def _chi_square(loans: Floats, defaults: Floats) -> float:
    """The likelihood-ratio statistic, against one default rate for all."""
    expected = loans * defaults.sum() / max(loans.sum(), 1e-9)
    seen = np.concatenate([defaults, loans - defaults]).clip(0)
    return float(2 * rel_entr(seen, np.concatenate([expected, loans - expected]) + 1e-12).sum())

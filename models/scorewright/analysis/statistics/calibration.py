"""Whether groups of loans defaulted as often as was predicted."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
import scipy  # It loads `special` at the first use, so a worker that only scores never does.

from scorewright.analysis.statistics.metrics import Estimate, effective_rows, rate
from scorewright.analysis.statistics.sample import Sample
from scorewright.analysis.statistics.significance import STRICT_LEVEL, holm_levels
from scorewright.compiled import Floats, Integers

MIN_LOANS = 30  # In a group. With fewer, a test that passes says nothing.

Verdict: TypeAlias = Literal["consistent", "underestimated", "overestimated", "too_little_data"]


class Totals(NamedTuple):
    """One group of loans. `loans` and `defaults` count rows; the rates are weighted."""

    loans: int
    defaults: int
    weight: float
    default_rate: float
    predicted: float
    typical_weights: tuple[float, float]  # Of a default, and of a repayment.

    def effective(self, probability: float) -> tuple[float, float]:
        """Loans and defaults of an unweighted group that would test this probability as well."""
        loans = effective_rows(probability, self.weight, *self.typical_weights)
        return loans, loans * self.default_rate

    @property
    def observed(self) -> Estimate:
        loans, defaults = self.effective(self.default_rate)
        return rate(defaults, loans)

    @property
    def too_many(self) -> float:
        """The chance of this many defaults or more, if the prediction is right."""
        return binomial_test(*self.effective(self.predicted), self.predicted)

    @property
    def too_few(self) -> float:
        loans, defaults = self.effective(self.predicted)
        return binomial_test(loans, loans - defaults, 1 - self.predicted)


def totals_by(group: Integers, probability: Floats, sample: Sample) -> dict[int, Totals]:
    """For each group that has a loan. Groups are numbered from 0."""
    weights, cell = sample.weights, 2 * group + (sample.defaulted == 0)
    size = 2 * (int(group.max(initial=0)) + 1)
    rows, weight, squares, expected = (
        np.bincount(cell, each, size).reshape(-1, 2)
        for each in (None, weights, weights**2, weights * probability)
    )
    # Where a group has no default, or no repayment, the whole sample says what one would weigh.
    overall = np.divide(
        squares.sum(0), weight.sum(0), np.full(2, weights.mean()), where=rows.any(axis=0)
    )
    typical = np.divide(squares, weight, np.tile(overall, (len(rows), 1)), where=rows > 0)
    return {
        at: Totals(
            loans=int(rows[at].sum()),
            defaults=int(rows[at, 0]),
            weight=(total := float(weight[at].sum())),
            default_rate=float(weight[at, 0]) / total,
            predicted=float(expected[at].sum()) / total,
            typical_weights=(float(typical[at, 0]), float(typical[at, 1])),
        )
        for at in np.flatnonzero(rows.any(axis=1)).tolist()
    }


def totals(probability: Floats, sample: Sample) -> Totals:
    return totals_by(np.zeros(len(sample), np.int64), probability, sample)[0]


def verdicts(groups: Sequence[Totals]) -> list[Verdict]:
    """What the model did to each group's risk, after allowing for the number of groups."""
    chances = [group.too_many for group in groups], [group.too_few for group in groups]
    under, over = (np.less(p, holm_levels(p, STRICT_LEVEL)) for p in chances)

    def verdict(place: int) -> Verdict:
        if under[place] or over[place]:
            return "underestimated" if under[place] else "overestimated"
        return "consistent" if groups[place].loans >= MIN_LOANS else "too_little_data"

    return [verdict(place) for place in range(len(groups))]


def jeffreys_test(loans: float, defaults: float, probability: float) -> float:
    return float(scipy.special.betainc(defaults + 0.5, loans - defaults + 0.5, probability))


def binomial_test(loans: float, defaults: float, probability: float) -> float:
    """The chance of this many defaults or more."""
    if defaults <= 0:
        return 1.0
    return float(scipy.special.betainc(defaults, loans - defaults + 1, probability))

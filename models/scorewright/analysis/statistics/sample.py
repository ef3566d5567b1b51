"""A labelled sample: applications with their outcomes. Every fit and statistic takes one."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike, NDArray

from scorewright.compiled import Floats, Integers

FOLDS = 5
MIN_CASES = 2 * FOLDS  # Of each outcome: two in every fold, and an AUC whose interval holds.


@dataclass(frozen=True)
class Sample:
    """`values` is [inputs, rows], and `defaulted` holds 0 and 1.

    `weights` say how many loans each row stands for: above 0, on any scale, and 1 unless given.
    Rates and means use them. Evidence comes from counts of rows, or from effective sizes.
    """

    values: Floats
    defaulted: Floats
    weights: Floats = field(default_factory=lambda: np.empty(0), kw_only=True)

    def __post_init__(self) -> None:
        if not len(self.weights):
            object.__setattr__(self, "weights", np.ones(len(self)))

    @staticmethod
    def of(defaulted: ArrayLike, weights: ArrayLike = ()) -> "Sample":
        """Outcomes alone."""
        outcomes = np.asarray(defaulted, np.float64)
        return Sample(np.empty((0, len(outcomes))), outcomes, weights=np.asarray(weights, float))

    def __len__(self) -> int:
        return len(self.defaulted)

    def __getitem__(self, rows: Integers | NDArray[np.bool_]) -> "Sample":
        values = np.ascontiguousarray(self.values[:, rows])
        return Sample(values, self.defaulted[rows], weights=self.weights[rows])

    @property
    def outcomes(self) -> "Sample":
        """Without the values, so that taking rows of it is cheap."""
        return Sample.of(self.defaulted, self.weights)

    @property
    def is_weighted(self) -> bool:
        return bool((self.weights != self.weights[:1]).any())

    @property
    def default_rate(self) -> float:
        return self.mean(self.defaulted)

    def mean(self, figures: ArrayLike) -> float:
        return float(np.average(np.asarray(figures, float), weights=self.weights))

    def balanced(self) -> tuple["Sample", float]:
        """With each outcome's weights adding up to its effective size, so that they are evidence.

        Also what to add to log-odds that are fitted on it. Sampling by outcome moves only the
        intercept (Prentice and Pyke, 1979), so rare defaults lose none of what they can tell.
        """
        bad = self.defaulted > 0
        of_bad, of_good = (
            effective_size(w) / w.sum() for w in (self.weights[bad], self.weights[~bad])
        )
        weights = self.weights * np.where(bad, of_bad, of_good)
        return Sample(self.values, self.defaulted, weights=weights), float(np.log(of_good / of_bad))

    @property
    def defaults(self) -> int:
        return int(self.defaulted.sum())

    @property
    def repayments(self) -> int:
        return len(self) - self.defaults

    @property
    def has_enough_cases(self) -> bool:
        return min(self.defaults, self.repayments) >= MIN_CASES

    def folds(self, seed: int) -> Integers:
        """Each row's fold, with the defaults spread evenly."""
        order = np.lexsort((np.random.default_rng(seed).random(len(self)), self.defaulted))
        folds = np.empty(len(self), np.int64)
        folds[order] = np.arange(len(self)) % FOLDS
        return folds


def effective_size(weights: Floats) -> float:
    """The number of equal rows that would give a mean as sure as these do (Kish)."""
    return float(weights.sum() ** 2 / (weights @ weights)) if weights.any() else 0.0

"""A labelled sample: applications with their outcomes. Every fit and statistic takes one."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from scorewright.compiled import Floats, Integers

FOLDS = 5
MIN_CASES = 2 * FOLDS  # Of each outcome: two in every fold, and an AUC whose interval holds.


@dataclass(frozen=True)
class Sample:
    """`values` is [inputs, rows], and `defaulted` holds 0 and 1."""

    values: Floats
    defaulted: Floats

    @staticmethod
    def of(defaulted: ArrayLike) -> "Sample":
        """Outcomes alone."""
        outcomes = np.asarray(defaulted, np.float64)
        return Sample(np.empty((0, len(outcomes))), outcomes)

    def __len__(self) -> int:
        return len(self.defaulted)

    def __getitem__(self, rows: Integers | NDArray[np.bool_]) -> "Sample":
        return Sample(np.ascontiguousarray(self.values[:, rows]), self.defaulted[rows])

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

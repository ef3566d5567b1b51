"""One input's factor as a curve of ramps, and the few ramps that come closest to a fine curve."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from scorewright.compiled import Floats, Integers, fitting_kernel
from scorewright.document.network import Singles
from scorewright.learning.factors.bins import Bins, fewest_rows
from scorewright.learning.factors.regression import Design, signed
from scorewright.learning.factors.trends import Trend

MOST_RAMPS = 4  # Between five terms.
# The priors are variances of log-odds. They do not grow with the rows, so they matter where loans
# are few. A number's curve is an even slope from quantile to quantile, plus independent steps.
_SLOPE_VARIANCE, _STEPS_VARIANCE = 2.4, 0.15
# A step that a first fit found higher than this varies more, by a multiple of the excess squared.
_STEEP, _STEEPNESS = 0.2, 4.0
_CATEGORY_VARIANCE, _USUAL_VALUES, _MOST_CATEGORY_VARIANCE = 0.15, 4, 0.5
_MISSING_VARIANCE = 6.0


@dataclass(frozen=True)
class Curve:
    """Its coefficients are each ramp's height, then the log-odds of each of `bins.missing_bins`.

    A ramp leads from one term to the next. A category's bins are lined up by risk, so that
    its ramps are steps between groups of values.
    """

    index: int  # Among the inputs.
    bins: Bins
    trend: Trend
    positions: Floats  # Of the known bins.
    ramps: Floats  # [ramps, 2]: the positions at which each starts and ends.
    steps: Floats  # From each bin to the next, as a first fit found them.
    shrinkage: float  # The penalty on the variance of its log-odds over the applicants.

    @classmethod
    def fine(cls, index: int, bins: Bins, trend: Trend, shrinkage: float) -> Self:
        """With a ramp from each bin to the next."""
        ramps = np.column_stack([bins.corners[:-1], bins.corners[1:]])
        return cls(index, bins, trend, bins.corners, ramps, np.zeros(len(ramps)), shrinkage)

    @property
    def rules(self) -> int:
        return len(self.ramps) + 1 + len(self.bins.missing_bins)

    @cached_property
    def degrees(self) -> Floats:
        """[known bins, ramps]: how far up each ramp a bin is."""
        starts, ends = self.ramps.T
        along: Floats = (self.positions[:, None] - starts) / (ends - starts)
        return along.clip(0, 1)

    @cached_property
    def design(self) -> Design:
        rows, missing_bins = self.bins.rows, self.bins.missing_bins
        known, ramps = self.degrees.shape
        basis = np.zeros((len(rows), ramps + len(missing_bins)))
        average = rows[:known] @ self.degrees / max(rows[:known].sum(), 1)
        basis[:known, :ramps] = self.degrees - average
        basis[missing_bins, ramps:] = np.eye(len(missing_bins))
        ridge, signs = np.eye(basis.shape[1]) / _MISSING_VARIANCE, np.zeros(basis.shape[1])
        if self.bins.is_category:
            # The more values there are, the more their own spread counts against the usual one.
            variance = np.average(
                [_CATEGORY_VARIANCE, self.trend.spread], weights=[_USUAL_VALUES, known - 1]
            )
            apart = self.degrees - self.degrees.mean(axis=0)
            ridge[:ramps, :ramps] = apart.T @ apart / min(variance, _MOST_CATEGORY_VARIANCE)
        elif ramps:
            steps, ways = np.diff(self.degrees, axis=0), self.trend.signs
            prior = _SLOPE_VARIANCE * (ways[:, None] == ways) / len(steps) ** 2
            steep = (np.abs(self.steps) - _STEEP).clip(0)
            prior += np.diag(_STEPS_VARIANCE / len(steps) + _STEEPNESS * steep**2)
            ridge[:ramps, :ramps] = steps.T @ np.linalg.solve(prior, steps)
            signs[:ramps] = np.sign(ways @ steps)
        shares = rows / rows.sum()
        centred = basis - shares @ basis
        ridge += self.shrinkage * (centred.T * shares) @ centred
        lowest, highest = signed(signs)
        lowest[ramps:] = self.trend.floors
        return Design(basis, ridge, lowest, highest)

    def places(self, of_inputs: Singles) -> Singles:
        return of_inputs[:, self.index]

    def simplifications(
        self, coefficients: Floats, information: Floats
    ) -> list[tuple[float, Self]]:
        """For 0 ramps and more: the closest such curve, and the log-likelihood that it gives up."""
        known = self.bins.known
        effects, order = (self.design.basis @ coefficients)[:known], np.arange(known)
        positions = self.positions
        if self.bins.is_category:
            order = np.argsort(effects, kind="stable")
            positions = np.argsort(order).astype(float)
        line = positions[order]
        flat, sloped = _errors(line, effects[order], information[order] + 1e-9, self.trend.turn)
        if self.bins.is_category:
            before = np.append(0, self.bins.rows[order].cumsum())
            flat[before[1:] - before[:-1, None] < fewest_rows(before[-1])] = np.inf
            sloped = np.where(np.eye(known, k=1), 0, np.inf)
        return [
            (error / 2, replace(self, positions=positions, ramps=line[ends]))
            for error, ends in _best_paths(flat, sloped)
        ]


@fitting_kernel
def _errors(x: Floats, y: Floats, weights: Floats, turn: int) -> tuple[Floats, Floats]:
    """[from, to]: the squared error of a level stretch, and of a ramp, which never spans `turn`."""
    flat, sloped = np.full((2, len(x), len(x)), np.inf)
    for first in range(len(x)):
        for last in range(first, len(x)):
            w, own = weights[first : last + 1], y[first : last + 1]
            flat[first, last] = (w * (own - (w * own).sum() / w.sum()) ** 2).sum()
            if first < last and not first < turn < last:
                along = (x[first : last + 1] - x[first]) / (x[last] - x[first])
                sloped[first, last] = (w * (own - own[0] - along * (own[-1] - own[0])) ** 2).sum()
    return flat, sloped


def _best_paths(flat: Floats, sloped: Floats) -> list[tuple[float, Integers]]:
    """Dynamic programming: level stretches and ramps take turns from the first bin to the last."""
    errors, paths = flat[0], np.empty((len(flat), 0, 2), np.int64)
    best = [(float(errors[-1]), paths[-1])]
    for _ in range(min(MOST_RAMPS, len(flat) - 1)):
        climbed = errors[:, None] + sloped
        rested = climbed.min(axis=0)[:, None] + flat
        ends = rested.argmin(axis=0)
        starts, errors = climbed.argmin(axis=0)[ends], rested.min(axis=0)
        paths = np.hstack([paths[starts], np.column_stack([starts, ends])[:, None]])
        best += [(float(errors[-1]), paths[-1])] if np.isfinite(errors[-1]) else []
    return best

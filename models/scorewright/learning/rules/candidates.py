"""All inputs' offers side by side, in the arrays that the kernels take."""

from collections.abc import Mapping, Sequence
from copy import copy
from functools import reduce
from typing import Self

import numpy as np

from scorewright.compiled import Floats, Integers
from scorewright.document.inputs import Input
from scorewright.learning.rules import kernels
from scorewright.learning.rules.conditions import Conditions

_SIGNS = {"riskier": 1, "safer": -1, None: 0}


class Candidates:
    """A candidate is known by its index in `all`."""

    def __init__(self, inputs: Mapping[str, Input], groups: Sequence[Conditions]) -> None:
        self.all = [candidate for group in groups for candidate in group.candidates]
        self.inputs = np.repeat(np.arange(len(groups)), [len(o.candidates) for o in groups])
        self._widths = np.array([group.degrees.shape[1] for group in groups])
        self._offsets = np.cumsum(self._widths) - self._widths
        self._first_bins = self._offsets[self.inputs]
        self._starts = np.append(0, np.cumsum(self._widths[self.inputs]))
        self._degrees = np.concatenate([group.degrees.ravel() for group in groups])
        self._bins = np.array([group.bins for group in groups])
        self._places = np.empty((0, len(groups)), np.uint32)  # Row by row; see `on`.
        self._costs = np.array([candidate.cost for candidate in self.all])

        # 1 for a candidate that may only raise the risk, and -1 for one that may only lower it.
        declared = np.array([_SIGNS[getattr(spec, "monotone", None)] for spec in inputs.values()])
        self.directions = declared[self.inputs] * [candidate.trend for candidate in self.all]

        names: dict[tuple[str, str | None], int] = {}
        meanings: dict[int, int] = {}
        self._names = np.array([names.setdefault(c[:2], len(names)) for c in self.all])
        self._meanings = np.array(
            [meanings.setdefault(id(c.definition), len(meanings)) for c in self.all]
        )

    def on(self, rows: Integers) -> Self:
        """The same candidates for some of the rows."""
        part = copy(self)
        part._bins = self._bins.take(rows, axis=1)
        part._places = np.ascontiguousarray(part._bins.T + self._offsets.astype(np.uint32))
        return part

    def strength(self, conditions: Sequence[int]) -> Floats:
        """How far the AND of these candidates holds in each row."""
        degrees = (
            self._degrees[self._starts[c] : self._starts[c + 1]].take(self._bins[self.inputs[c]])
            for c in conditions
        )
        return reduce(np.minimum, degrees) if conditions else np.ones(self._bins.shape[1])

    def sums(self, strength: Floats, residual: Floats, curvature: Floats) -> Floats:
        """For each candidate c, with s = strength × c: Σ residual·s, Σ curvature·s and ·s², Σ s."""
        count = int(self._widths.sum())
        by_bin = kernels.bin_sums(self._places, count, strength, residual, curvature).T.copy()
        return kernels.condition_sums(by_bin, self._first_bins, self._starts, self._degrees)

    def cost_of(self, used: Sequence[int]) -> float:
        return float(self._costs[list(set(used))].sum())

    def costs_beside(self, used: Sequence[int]) -> Floats:
        """A term in use is paid for, and its name cannot be given a second meaning."""
        meanings = np.full(len(self.all), -1)
        meanings[self._names[list(used)]] = self._meanings[list(used)]
        meant = meanings[self._names]
        return np.where(meant < 0, self._costs, np.where(meant == self._meanings, 0, np.inf))

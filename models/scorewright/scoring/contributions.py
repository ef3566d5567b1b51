"""Shapley values of the score, between the reference applicant and each row.

A walk starts at the reference and swaps in the row's values one at a time; an input is credited
with the change that its swap makes. Each fixed order is walked forwards and backwards, which is
exact for inputs that act alone or in pairs, and the credits always add up to the whole change.
"""

import hashlib
import math
from collections.abc import Iterable, Sequence
from itertools import permutations

import numpy as np
from numpy.typing import NDArray

from scorewright.compiled import Floats, Integers, inlined, kernel
from scorewright.document import Document
from scorewright.scoring.reference import reference_applicant
from scorewright.scoring.score_formula import ScoreFormula, cents
from scorewright.scoring.scorers import Scorer

# Stored decisions must replay exactly, so these two numbers and the orders are part of the format.
_EVALUATIONS = 96
_FEWEST_PAIRS = 2

_CHUNK_CELLS = 2**18  # Mixed applicants held at once: 2 MB.


class Explainer:
    def __init__(
        self, document: Document, scorers: Iterable[Scorer], formula: ScoreFormula
    ) -> None:
        self._scorers, self._formula = tuple(scorers), formula
        self._if_silent = sum(document.output.range) / 2
        self.reference = reference_applicant(document)
        positions = {name: position for position, name in enumerate(document.inputs)}
        self._players = np.array([positions[name] for name in document.scored_inputs], np.int64)
        self._orders = np.array(_orders(document.scored_inputs), np.int64)
        self._walks = self._players[self._orders]
        outputs = (scorer.outputs(self.reference[:, None].copy()) for scorer in self._scorers)
        self._base = float(formula.points(*outputs, if_silent=self._if_silent)[0])
        self.base_score = cents(self._base) / 100

    def contributions(self, values: Floats, outputs: Sequence[Floats]) -> Floats:
        """Points [rows, scored inputs] that add up to score less base; NaN without a score."""
        ends = self._formula.points(*outputs)
        credits = np.empty((len(ends), len(self._players)))
        step = max(1, _CHUNK_CELLS // (len(values) * self._orders.size + 1))
        for start in range(0, len(ends), step):
            rows = slice(start, start + step)
            chunk = np.ascontiguousarray(values[:, rows])
            differs = _differences(self.reference, chunk, self._players)
            _credit(
                self._orders, differs, self._base, self._stops(chunk), ends[rows], credits[rows]
            )
        return credits

    def _stops(self, values: Floats) -> Floats:
        """The points between the two ends of each row's walks."""
        if len(self._players) < 2:
            return np.empty(0)
        walked = (each.walk(self.reference, values, self._walks).ravel() for each in self._scorers)
        return self._formula.points(*walked, if_silent=self._if_silent)


def _orders(players: Sequence[str]) -> list[Sequence[int]]:
    """Every order where there are few, and otherwise pairs of orders drawn from the names."""
    count = len(players)
    if count < 5 and math.factorial(count) * (count - 1) <= _EVALUATIONS:
        return list(permutations(range(count)))
    orders: list[Sequence[int]] = []
    for pair in range(max(_FEWEST_PAIRS, _EVALUATIONS // (2 * (count - 1)))):
        lots = [hashlib.sha256(f"{pair} {name}".encode()).digest() for name in players]
        order = sorted(range(count), key=lots.__getitem__)
        orders += [order, order[::-1]]
    return orders


@kernel
def _differences(reference: Floats, values: Floats, players: Integers) -> NDArray[np.bool_]:
    differs = np.empty((values.shape[1], len(players)), np.bool_)
    for player, position in enumerate(players):
        for row in range(values.shape[1]):
            differs[row, player] = values[position, row] != reference[position]
    return differs


@kernel
def _credit(
    orders: Integers,
    differs: NDArray[np.bool_],
    base: float,
    stops: Floats,
    ends: Floats,
    credits: Floats,
) -> None:
    walks, players = orders.shape
    exact = np.empty(players)
    for row in range(len(ends)):
        if not math.isfinite(ends[row]):
            credits[row] = math.nan
            continue
        exact[:] = 0.0
        for walk in range(walks):
            first_stop, before, last_mover = (row * walks + walk) * (players - 1), base, -1
            for turn in range(players):
                player = orders[walk, turn]
                if differs[row, player]:
                    after = stops[first_stop + turn] if turn < players - 1 else ends[row]
                    exact[player] += after - before
                    before, last_mover = after, player
            if last_mover >= 0:
                # The network's walk sums in another order, so its end can be off by a rounding.
                exact[last_mover] += ends[row] - before
        for player in range(players):
            exact[player] /= walks
        _round_together(exact, cents(ends[row]) - cents(base), credits, row)


@inlined
def _round_together(exact: Floats, total: float, credits: Floats, row: int) -> None:
    """Round to hundredths that add up to `total` of them, by largest remainder."""
    for player in range(len(exact)):
        credits[row, player] = cents(exact[player])
        total -= credits[row, player]
    nudge = 1.0 if total > 0 else -1.0
    for _ in range(int(min(abs(total), len(exact)))):
        chosen, largest = 0, -math.inf
        for player in range(len(exact)):
            remainder = nudge * (100 * exact[player] - credits[row, player])
            if remainder > largest and exact[player] != 0:
                chosen, largest = player, remainder
        credits[row, chosen] += nudge
    for player in range(len(exact)):
        credits[row, player] /= 100

"""What each input adds to the score: its factors' points, and Shapley values of the rest.

A walk starts at the reference applicant and swaps in the row's values one at a time; an input is
credited with the change that its swap makes. Each fixed order is walked forwards and backwards,
which is exact for inputs that act alone or in pairs, and the credits always add up.
"""

import hashlib
import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import permutations

import numpy as np

from scorewright.compiled import Floats, Integers, Records, kernel
from scorewright.document import Document
from scorewright.fuzzy.rule_base import RuleBase
from scorewright.scoring.rounding import cents, round_together
from scorewright.scoring.score_formula import ScoreFormula
from scorewright.scoring.scorers import Scorer

# Stored decisions must replay exactly, so these two numbers and the orders are part of the format.
_EVALUATIONS = 96
_FEWEST_PAIRS = 2

_CHUNK_CELLS = 2**18  # Mixed applicants held at once: 2 MB.


_SHARE = np.dtype([("factor", np.int64), ("player", np.int64), ("weight", np.float64)])


class Explainer:
    def __init__(
        self,
        document: Document,
        scorers: Iterable[Scorer],
        formula: ScoreFormula,
        reference: Floats,
        base_output: float,
    ) -> None:
        self._formula, self._reference = formula, reference
        rules, *others = scorers
        # Factors are credited directly, so the walks hold the rules still.
        self._has_factors, self._base_output = bool(document.factors), np.array([base_output])
        self._walkers = others if document.factors else [rules, *others]
        self._if_silent = silent_output(document)
        positions = {name: position for position, name in enumerate(document.inputs)}
        self._players = np.array([positions[name] for name in document.scored_inputs], np.int64)
        self._orders = np.array(_orders(document.scored_inputs), np.int64)
        self._walks = self._players[self._orders]
        # The rules score a whole applicant at each stop, where the network adds one change.
        self._walked_cells = self._orders.size * (8 if document.factors else len(document.inputs))
        base = self._base_output, *(each.outputs(reference[:, None].copy()) for each in others)
        self._base = float(formula.points(*base)[0])
        self.base_score = float(formula.figures(*base).score[0])
        worth = float(formula.points(base[0] + 1, *base[1:])[0]) - self._base
        self._shares = np.array(list(_factor_shares(document, round(worth, 9))), _SHARE)

    def contributions(
        self, values: Floats, outputs: Sequence[Floats], blocks: Floats, score: Floats
    ) -> Floats:
        """Points [rows, scored inputs] that add up to score less base; NaN without a score."""
        ends = self._points(outputs[1:] if self._has_factors else outputs, len(score))
        credits = np.zeros((len(score), len(self._players)))
        totals = score - self.base_score
        step = max(1, _CHUNK_CELLS // (self._walked_cells + 1))
        _credit_factors(self._shares, blocks, credits)
        for start in range(0, len(ends), step):
            rows = slice(start, start + step)
            chunk = np.ascontiguousarray(values[:, rows])
            walk = self._orders, self._players, self._reference, chunk, self._base
            _credit(*walk, self._stops(chunk), ends[rows], totals[rows], credits[rows])
        return credits

    def _stops(self, values: Floats) -> Floats:
        """The points between the two ends of each row's walks."""
        if len(self._players) < 2 or not self._walkers:
            return np.empty(0)
        walked = [each.walk(self._reference, values, self._walks).ravel() for each in self._walkers]
        return self._points(walked, len(walked[0]))

    def _points(self, walked: Sequence[Floats], count: int) -> Floats:
        still = [self._base_output.repeat(count)] if self._has_factors else []
        return self._formula.points(*still, *walked, if_silent=self._if_silent)


def base_output(document: Document, rules: RuleBase, reference: Floats) -> float:
    """The rules' part of `base_score`: the reference's output, or the points of no input."""
    outputs = rules.infer_blocks(reference[:, None].copy()).fuzzy_output[:, 0]
    if document.base_points is None:
        return float(np.nan_to_num(outputs[0], nan=silent_output(document)))
    constant = [not block.inputs for block in document.blocks.values()]
    return document.base_points + float(np.nansum(outputs[constant]))


def silent_output(document: Document) -> float:
    """What the one output counts as where a mix of two applicants fires no rule."""
    return sum(document.output.range) / 2 if document.output else math.nan


def _factor_shares(document: Document, worth: float) -> Iterator[tuple[int, int, float]]:
    """A factor's points go to its inputs in equal parts. In a blend, a point is `worth` less."""
    for place, block in enumerate(document.blocks.values() if document.factors else ()):
        for name in (inputs := block.inputs):
            yield place, document.scored_inputs.index(name), worth / len(inputs)


@kernel
def _credit_factors(shares: Records, points: Floats, credits: Floats) -> None:
    for index in range(len(shares)):
        share = shares[index]
        for row in range(points.shape[1]):
            own = points[share.factor, row]
            credits[row, share.player] += share.weight * own if own == own else 0.0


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
def _credit(
    orders: Integers,
    positions: Integers,
    reference: Floats,
    values: Floats,
    base: float,
    stops: Floats,
    ends: Floats,
    totals: Floats,
    credits: Floats,
) -> None:
    """Add the walks' credits to the factors', and round them. Without stops, one step is all."""
    walks, players = orders.shape
    exact, differs = np.empty(players), np.empty(players, np.int64)
    for row in range(len(ends)):
        if not math.isfinite(totals[row]):
            for player in range(players):
                credits[row, player] = math.nan
            continue
        for player in range(players):
            own, typical = values[positions[player], row], reference[positions[player]]
            exact[player] = 0.0
            differs[player] = (own != typical) & ((own == own) | (typical == typical))
        for walk in range(walks):
            first_stop, before, last_mover = (row * walks + walk) * (players - 1), base, -1
            for turn in range(players):
                player = orders[walk, turn]
                if differs[player]:
                    after = (
                        stops[first_stop + turn] if len(stops) and turn < players - 1 else ends[row]
                    )
                    exact[player] += after - before
                    before, last_mover = after, player
            if last_mover >= 0:
                # The network's walk sums in another order, so its end can be off by a rounding.
                exact[last_mover] += ends[row] - before
        for player in range(players):
            exact[player] = exact[player] / walks + credits[row, player]
        round_together(exact, cents(totals[row]), credits, row)

"""Whether an input that cost points is too low or too high, or could be no better."""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from scorewright.compiled import Floats, Integers, kernel
from scorewright.document import Document
from scorewright.document.inputs import CategoryInput
from scorewright.document.shapes import all_corners
from scorewright.document.syntax import Is, atoms
from scorewright.document.training import InputStatistics

Sides = NDArray[np.int8]
TOO_LOW, TOO_HIGH, AT_BEST = 0, 1, -1

_CANDIDATES = 8  # Twice the reasons that are given, so that some may prove to be at their best.
_MOST_TRIALS = 12  # Values tried for one input; five terms have at most ten corners.
_LEAST_GAIN = 0.005  # Points; less would not show in a score.
# An input that shares a factor must be able to win back this much of the cost that it is given.
_LEAST_SHARE = 0.25
_CHUNK_ROWS = 256


class FromReference:
    """For contributions that are measured from the reference applicant, who shows the way."""

    def __init__(self, document: Document, reference: Floats) -> None:
        self._players = _positions(document)
        declared = {"safer": math.inf, "riskier": -math.inf}
        specs = zip(document.inputs.values(), reference, strict=True)
        pivots = np.array([declared.get(spec.monotone or "", own) for spec, own in specs])
        self._pivots = pivots[self._players, None]

    def __call__(self, values: Floats, contributions: Floats) -> Sides:
        return (values[self._players] > self._pivots).view(np.int8)


class ByTrial:
    """Scores the applicant again with other values of each costly input.

    A factor shares its points among its inputs whatever their values, so one may not be to blame.
    """

    def __init__(
        self,
        document: Document,
        reference: Floats,
        derive: Callable[[Floats], None],
        points: Callable[[Floats], Floats],
    ) -> None:
        self._players, self._reference = _positions(document), reference
        self._derive, self._points = derive, points
        trials = [_trials(document, name) for name in document.scored_inputs]
        self._trials = np.concatenate([[], *trials])
        shared = {
            n for each in document.blocks.values() if len(each.inputs) > 1 for n in each.inputs
        }
        self._least_shares = _LEAST_SHARE * np.array([n in shared for n in document.scored_inputs])
        self._starts = np.cumsum([0, *map(len, trials)])

    def __call__(self, values: Floats, contributions: Floats) -> Sides:
        """The side of each scored input [inputs, rows]."""
        sides = np.full(contributions.shape[::-1], AT_BEST, np.int8)
        for start in range(0, len(contributions), _CHUNK_ROWS):
            rows, players = _costliest(contributions, start, start + _CHUNK_ROWS)
            needed = -contributions[rows, players] * self._least_shares[players]
            found = sides[players, rows] = self._sides(values, rows, players, needed)
            if (found == AT_BEST).any():
                self._try_apart(values, rows, players, sides)
        return sides

    def _try_apart(self, values: Floats, rows: Integers, players: Integers, sides: Sides) -> None:
        """Bad values can hide each other. Where that leaves no reason, judge each on its own."""
        unexplained = (sides[:, rows] == AT_BEST).all(axis=0)
        if unexplained.any():
            rows, players = rows[unexplained], players[unexplained]
            alone, each = np.repeat(self._reference[:, None], len(rows), 1), np.arange(len(rows))
            alone[self._players[players], each] = values[self._players[players], rows]
            sides[players, rows] = self._sides(alone, each, players, np.zeros(len(rows)))

    def _sides(self, values: Floats, rows: Integers, players: Integers, needed: Floats) -> Sides:
        varied, positions, tried = _vary(
            values, rows, players, self._players, self._starts, self._trials
        )
        self._derive(varied)
        varied[positions, np.arange(len(tried))] = tried  # A formula is moved in its own right.
        return _nearest_gain(players, self._starts, tried, self._points(varied), needed)


def _positions(document: Document) -> Integers:
    return np.flatnonzero([name in document.scored_inputs for name in document.inputs])


def _trials(document: Document, name: str) -> Floats:
    """Values among which an input's best must be, or is near."""
    spec = document.inputs[name]
    seen = (document.training and document.training.inputs.get(name)) or InputStatistics()
    found = [spec.typical(seen)]
    if isinstance(spec, CategoryInput):
        conditions = (
            atom for rule in document.fuzzy_rules.values() for atom in atoms(rule.condition)
        )
        terms = {each.term for each in conditions if isinstance(each, Is) and each.input == name}
        degrees = np.array([np.zeros(len(spec.values)), *map(spec.degrees_of, sorted(terms))])
        found += np.unique(degrees, axis=1, return_index=True)[1].tolist()  # One of each kind.
        return np.unique(found)
    found += all_corners(spec.terms.values())
    if document.network_share and seen.bins:
        found += seen.bins.edges[::2]
    places = np.setdiff1d(np.clip(found, *spec.limits), spec.codes)
    chosen = np.linspace(0, len(places) - 1, min(len(places), _MOST_TRIALS))
    return np.array(places[chosen.round().astype(int)], np.float64)


@kernel
def _costliest(contributions: Floats, start: int, stop: int) -> tuple[Integers, Integers]:
    """The rows and the inputs of each row's most negative contributions."""
    stop, count = min(stop, len(contributions)), 0
    rows, players = np.empty((2, (stop - start) * _CANDIDATES), np.int64)
    for row in range(start, stop):
        own = contributions[row]
        for player in range(len(own)):
            costlier = 0
            for other in range(len(own)):
                costlier += (own[other] < own[player]) | (
                    (own[other] == own[player]) & (other < player)
                )
            if own[player] < 0 and costlier < _CANDIDATES:
                rows[count], players[count] = row, player
                count += 1
    return rows[:count], players[:count]


@kernel
def _vary(
    values: Floats,
    rows: Integers,
    players: Integers,
    places: Integers,
    starts: Integers,
    trials: Floats,
) -> tuple[Floats, Integers, Floats]:
    """For each row and input in turn: the applicant as they are, then with each trial value."""
    size = (starts[players + 1] - starts[players] + 1).sum()
    varied, positions, tried = (
        np.empty((len(values), size)),
        np.empty(size, np.int64),
        np.empty(size),
    )
    column = 0
    for pair in range(len(rows)):
        row, player = rows[pair], players[pair]
        first, position = starts[player], places[player]
        for trial in range(first - 1, starts[player + 1]):
            for each in range(len(values)):
                varied[each, column] = values[each, row]
            if trial >= first:
                varied[position, column] = trials[trial]
            positions[column], tried[column] = position, varied[position, column]
            column += 1
    return varied, positions, tried


@kernel
def _nearest_gain(
    players: Integers, starts: Integers, tried: Floats, points: Floats, needed: Floats
) -> Sides:
    """The side of the nearest trial value that gains more than is needed."""
    sides, own = np.full(len(players), AT_BEST, np.int8), 0
    for pair, player in enumerate(players):
        end, nearest = own + 1 + starts[player + 1] - starts[player], math.inf
        for trial in range(own + 1, end):
            distance = abs(tried[trial] - tried[own])  # NaN from a missing value, so any will do.
            if (
                points[trial] - points[own] > max(needed[pair], _LEAST_GAIN)
                and not distance >= nearest
            ):
                sides[pair], nearest = TOO_LOW if tried[trial] > tried[own] else TOO_HIGH, distance
        own = end
    return sides

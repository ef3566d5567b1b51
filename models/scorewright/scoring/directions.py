"""Whether an input that cost points is too low or too high, or could be no better."""

import math
from collections import Counter
from collections.abc import Callable
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from scorewright.compiled import Floats, Integers, Records, inlined, kernel
from scorewright.document import Document
from scorewright.document.formula import operands_of
from scorewright.document.inputs import CategoryInput
from scorewright.document.shapes import all_corners
from scorewright.document.syntax import Is, atoms, names_in
from scorewright.document.training import InputStatistics
from scorewright.fuzzy.rule_base import RuleBase

Sides = NDArray[np.int8]
TOO_LOW, TOO_HIGH, AT_BEST, _UNTRIED = 0, 1, -1, -2  # An input under 0 is no reason.

INPUT_REASONS = 4
_CANDIDATES = 2 * INPUT_REASONS  # Some may prove to be at their best.
_MOST_TRIALS = 12  # Values tried for one input; five terms have at most ten corners.
_LEAST_GAIN = 0.005  # Points; less would not show in a score.
# An input that shares a factor must be able to win back this much of the cost that it is given.
_LEAST_SHARE = 0.25
_CHUNK_ROWS = 256

# A scored input: its row of the values, its stretch of the trial values, and its own factor or −1.
_PLAYER = np.dtype(
    [(field, np.int64) for field in ("position", "start", "stop", "factor")]
    + [("least_share", np.float64)]
)


class FromReference:
    """For contributions that are measured from the reference applicant, who shows the way."""

    def __init__(self, document: Document, reference: Floats) -> None:
        self._players = _positions(document)
        declared = {"safer": math.inf, "riskier": -math.inf}
        specs = zip(document.inputs.values(), reference, strict=True)
        pivots = np.array([declared.get(spec.monotone or "", own) for spec, own in specs])
        self._pivots = pivots[self._players, None]

    def __call__(self, values: Floats, contributions: Floats, blocks: Floats) -> Sides:
        return (values[self._players] > self._pivots).view(np.int8)


class ByTrial:
    """Scores the applicant again with other values of each costly input.

    A factor shares its points among its inputs whatever their values, so one may not be to blame.
    An input with a factor to itself needs no scoring: the points of its trials are known.
    """

    def __init__(
        self,
        document: Document,
        rules: RuleBase,
        reference: Floats,
        derive: Callable[[Floats], None],
        points: Callable[[Floats], Floats],
    ) -> None:
        self._reference, self._points = reference, points
        self._derive = derive if document.formulas else None
        shared = {
            n for each in document.blocks.values() if len(each.inputs) > 1 for n in each.inputs
        }
        factors = _own_factors(document)
        players, known = [], []
        trials: list[float] = []
        for name, position in zip(document.scored_inputs, _positions(document), strict=True):
            tried = _trials(document, name)
            factor, gains = factors.get(name, -1), np.zeros(len(tried))
            if factor >= 0:
                varied = np.repeat(reference[:, None], len(tried), axis=1)
                varied[position] = tried
                gains = rules.infer_blocks(varied).fuzzy_output[factor]
                factor = -1 if np.isnan(gains).any() else factor  # There may be no score at all.
            stretch = len(trials), len(trials) + len(tried)
            players.append((position, *stretch, factor, _LEAST_SHARE * (name in shared)))
            trials += tried.tolist()
            known += gains.tolist()
        self._players = np.array(players, _PLAYER)
        self._trials, self._known = np.array(trials, np.float64), np.array(known, np.float64)

    def __call__(self, values: Floats, contributions: Floats, blocks: Floats) -> Sides:
        """The side of each scored input [inputs, rows], as far as the reasons need it."""
        sides = np.empty(contributions.shape[::-1], np.int8)
        sides.fill(_UNTRIED)
        ranked = np.empty((len(contributions), _CANDIDATES), np.int64)
        _rank(contributions, ranked)
        tables = self._players, self._trials, self._known
        for start in range(0, len(ranked), _CHUNK_ROWS):
            costly = ranked[start : start + _CHUNK_ROWS]
            rows, players = np.empty(costly.size, np.int64), np.empty(costly.size, np.int64)
            while True:
                count, unexplained = _next_trials(
                    *tables, values, blocks, costly, start, sides, rows, players
                )
                if not count:
                    break
                self._try(values, rows[:count], players[:count], contributions, sides)
            if unexplained:
                self._try_apart(values, costly, start, sides)
        return sides

    def _try_apart(self, values: Floats, ranked: Integers, start: int, sides: Sides) -> None:
        """Bad values can hide each other. Where that leaves no reason, judge each on its own."""
        unexplained = sides[:, start : start + len(ranked)].max(axis=0) < 0
        places = np.nonzero((ranked >= 0) & unexplained[:, None])
        rows, players, each = start + places[0], ranked[places], np.arange(len(places[0]))
        alone, own = np.repeat(self._reference[:, None], len(rows), 1), self._players["position"]
        alone[own[players], each] = values[own[players], rows]
        found = np.empty((len(sides), len(rows)), np.int8)
        self._try(alone, each, players, np.zeros(found.shape[::-1]), found)
        sides[players, rows] = found[players, each]

    def _try(
        self, values: Floats, rows: Integers, players: Integers, contributions: Floats, sides: Sides
    ) -> None:
        varied, positions, tried = _vary(self._players, self._trials, values, rows, players)
        if self._derive:
            self._derive(varied)
            varied[positions, np.arange(len(tried))] = tried  # A formula moves in its own right.
        _judge(self._players, rows, players, contributions, tried, self._points(varied), sides)


def _own_factors(document: Document) -> dict[str, int]:
    """The inputs that move the rules' points only through one factor, which reads no other."""
    if not document.factors or document.network_share:
        return {}
    read = [
        {name for rule in block.rules.values() for name in names_in(rule.condition)}
        for block in document.blocks.values()
    ]
    readers = Counter(chain(*read, *map(operands_of, document.formulas.values())))
    alone = ((min(names), place) for place, names in enumerate(read) if len(names) == 1)
    return {name: place for name, place in alone if readers[name] == 1}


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
def _rank(contributions: Floats, ranked: Integers) -> None:
    """Each row's inputs with the most negative contributions, the costliest first, and then −1."""
    for row in range(len(ranked)):
        own = contributions[row]
        for place in range(_CANDIDATES):
            ranked[row, place] = -1
        for player in range(len(own)):
            if own[player] < 0:
                costlier = 0
                for other in range(player):
                    costlier += own[other] <= own[player]
                for other in range(player + 1, len(own)):
                    costlier += own[other] < own[player]
                if costlier < _CANDIDATES:
                    ranked[row, costlier] = player


@kernel
def _next_trials(
    specs: Records,
    trials: Floats,
    known: Floats,
    values: Floats,
    blocks: Floats,
    ranked: Integers,
    start: int,
    sides: Sides,
    rows: Integers,
    players: Integers,
) -> tuple[int, int]:
    """List the rows and inputs to score next, for as many reasons as each row may still need.

    Gives their number, and that of the rows whose costly inputs are all at their best.
    """
    count = unexplained = 0
    for at in range(len(ranked)):
        row, hopes = start + at, 0
        for place in range(_CANDIDATES):
            player = ranked[at, place]
            if player < 0 or hopes == INPUT_REASONS:
                break
            spec = specs[player]
            if sides[player, row] == _UNTRIED and spec.factor >= 0:
                own, points = values[spec.position, row], blocks[spec.factor, row]
                points = points if points == points else 0.0
                sides[player, row] = _side(own, points, trials, known, spec.start, spec.stop, 0.0)
            elif sides[player, row] == _UNTRIED:
                rows[count], players[count] = row, player
                count += 1
            hopes += sides[player, row] != AT_BEST
        unexplained += hopes == 0 and ranked[at, 0] >= 0
    return count, unexplained


@kernel
def _vary(
    specs: Records, trials: Floats, values: Floats, rows: Integers, players: Integers
) -> tuple[Floats, Integers, Floats]:
    """For each row and input in turn: the applicant as they are, then with each trial value."""
    size = 0
    for pair in range(len(rows)):
        size += 1 + specs[players[pair]].stop - specs[players[pair]].start
    varied, tried = np.empty((len(values), size)), np.empty(size)
    sources, positions, column = np.empty(size, np.int64), np.empty(size, np.int64), 0
    for pair in range(len(rows)):
        row, spec = rows[pair], specs[players[pair]]
        for trial in range(spec.start - 1, spec.stop):
            sources[column], positions[column] = row, spec.position
            tried[column] = trials[trial] if trial >= spec.start else values[spec.position, row]
            column += 1
    for position in range(len(values)):
        for column in range(size):
            varied[position, column] = values[position, np.uint64(sources[column])]
    for column in range(size):
        varied[positions[column], column] = tried[column]
    return varied, positions, tried


@kernel
def _judge(
    specs: Records,
    rows: Integers,
    players: Integers,
    contributions: Floats,
    tried: Floats,
    points: Floats,
    sides: Sides,
) -> None:
    """Find the sides from the points of what `_vary` gave."""
    own = 0
    for pair in range(len(rows)):
        row, player = rows[pair], players[pair]
        spec = specs[player]
        end = own + 1 + spec.stop - spec.start
        needed = -contributions[row, player] * spec.least_share
        sides[player, row] = _side(tried[own], points[own], tried, points, own + 1, end, needed)
        own = end


@inlined
def _side(
    own: float,
    own_points: float,
    tried: Floats,
    points: Floats,
    start: int,
    stop: int,
    needed: float,
) -> int:
    """The side of the nearest trial value that gains more than is needed."""
    side, nearest = AT_BEST, math.inf
    for trial in range(start, stop):
        gain = points[trial] - own_points
        distance = abs(tried[trial] - own)  # NaN from a missing value, so any will do.
        if gain > needed and gain > _LEAST_GAIN and not distance >= nearest:
            side, nearest = TOO_LOW if tried[trial] > own else TOO_HIGH, distance
    return side

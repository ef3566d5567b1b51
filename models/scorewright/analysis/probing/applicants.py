"""Synthetic applicants: for the checks, for verification, and for the console's examples."""

from collections.abc import Callable
from itertools import islice
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from scorewright.analysis.probing.axes import axes_of
from scorewright.analysis.probing.conditions import Conditions
from scorewright.analysis.probing.ranges import range_of, rounded, statistics_of
from scorewright.analysis.probing.search import RULE_BUDGET, Box, Search
from scorewright.compiled import Floats
from scorewright.document import Document
from scorewright.document.formula import operands_of
from scorewright.document.inputs import CategoryInput, DateInput
from scorewright.scoring.batch import Admission

Application: TypeAlias = dict[str, Any]
Flags: TypeAlias = NDArray[np.bool_]

_PASSES = 3  # One solves a formula that names its operand once; the others refine the rest.
_HALVINGS = 18  # From four centuries to a day.
_MISSING = 0.1  # Of each input's values. A missing one stops its rules, so rows should have few.
_ON_CELLS = 0.3  # Of the values in `for_every_rule`: enough to try each corner many times.


class Applicants:
    """Seeded, so that the same calls give the same applicants."""

    def __init__(self, document: Document) -> None:
        self.document, self.axes = document, axes_of(document)
        self.conditions = Conditions(document, self.axes)
        self.everything: Box = [axis.everything for axis in self.axes]
        self.complete: Box = [axis.given or axis.everything for axis in self.axes]
        self.random = np.random.default_rng(0)
        self._admission = Admission(document)
        self._pools: dict[tuple[int, int], Floats] = {}
        positions = {name: position for position, name in enumerate(document.inputs)}
        self._is_date = np.array([name in document.dates for name in document.inputs])
        # For each formula's position, those of the fields that it is computed from.
        self.operands: dict[int, list[int]] = {}
        for name, formula in document.formulas.items():
            direct = [positions[operand] for operand in operands_of(formula)]
            fields = {field for at in direct for field in self.operands.get(at, [at])}
            self.operands[positions[name]] = sorted(fields)

    def draw(self, box: Box, count: int) -> Floats:
        """Values [inputs, count] from a box, in which formulas follow from their operands."""
        pinned = np.repeat(self.pinned(box)[:, None], count, axis=1)
        return self.real(self.targets(box, count), pinned)

    def like_training(self, count: int) -> Floats:
        """Accepted applicants. Each input follows its own histogram, so they are no real book."""
        values = np.array([self._like_training(name, count) for name in self.document.inputs])
        return self.only_accepted(self.dated(values))

    def dated(self, targets: Floats) -> Floats:
        """Move the dates, and nothing else, to bring the formulas over them near their targets."""
        values, moved = targets.copy(), set[int]()
        values[self._is_date] = np.trunc(values[self._is_date])  # As of the current day.
        for formula, fields in self.operands.items():
            if dates := [at for at in fields if self._is_date[at] and at not in moved]:
                moved.add(dates[0])
                each = np.full(values.shape[1], dates[0])
                values = self.solve(values, formula, targets[formula], each)
        return self.derived(values)

    def for_every_rule(self, count: int) -> Floats:
        """Values that exercise the fuzzy rules. Formula inputs are drawn like any other."""
        values = self.with_missing(self.targets(self.everything, count))
        rules = list(self.document.fuzzy_rules.values())
        # Chance alone seldom meets a rule of many conditions, so every other row is aimed at one.
        for row, rule in zip(range(0, count, 2), rules, strict=False):
            boxes = Search(RULE_BUDGET).boxes([self.conditions.can_fire(rule)], self.everything)
            for box in islice(boxes, 1):
                aimed = values[:, row :: 2 * len(rules)]
                for position in np.flatnonzero(self.pinned(box)).tolist():
                    pool = self.pool(position, box[position])
                    aimed[position] = self.random.choice(pool, aimed.shape[1])
        for spec, axis, column in zip(
            self.document.inputs.values(), self.axes, values, strict=True
        ):
            if spec.type == "number" and axis.present:
                moved = np.isin(column, axis.quantities) & (self.random.random(count) > _ON_CELLS)
                cells = np.searchsorted(axis.quantities, column) + self.random.uniform(-1, 1, count)
                column[moved] = np.interp(cells[moved], range(axis.present), axis.quantities)
        return values

    def with_missing(self, values: Floats) -> Floats:
        """Make some values of each input missing, in each way that it can be."""
        for axis, column in zip(self.axes, values, strict=True):
            if len(axis.absences):
                lost = self.random.random(len(column)) < _MISSING
                column[lost] = self.random.choice(axis.absences, lost.sum())
        return values

    def targets(self, box: Box, count: int) -> Floats:
        """Values [inputs, count] from a box, missing only where they must be. Not yet `real`."""
        shares = self.random.random((len(box), count))
        for position, cells in enumerate(box):
            pool = self.pool(position, cells)
            shares[position] = pool[(shares[position] * len(pool)).astype(np.intp)]
        return shares

    def pinned(self, box: Box) -> Flags:
        """Which inputs a box says something about."""
        return np.array(
            [bool(given & ~cells) for given, cells in zip(self.complete, box, strict=True)]
        )

    def real(self, targets: Floats, pinned: Flags) -> Floats:
        """Move operands to bring formulas to their targets; `pinned` [inputs, rows] matter most.

        Each row tries an operand at random, and may miss, so draw many and judge the results.
        """
        values = targets.copy()
        for urgent in (False, True):
            for formula, fields in self.operands.items():
                # Where a formula is free, only a field that no rule grades gives way to it.
                free = [at for at in fields if not self.document.inputs[self.axes[at].name].terms]
                choices = fields if urgent else free
                rows = np.flatnonzero(pinned[formula] == urgent)
                if choices and len(rows):
                    moved = self.random.choice(choices, len(rows))
                    rows, moved = (x[urgent | ~pinned[moved, rows]] for x in (rows, moved))
                    values[:, rows] = self.solve(
                        values[:, rows], formula, targets[formula, rows], moved
                    )
        return self.derived(values)

    def solve(
        self, values: Floats, formula: int, goals: Floats, moved: NDArray[np.int64]
    ) -> Floats:
        """Set each row's `moved` operand so that the formula comes to its goal, if it can."""
        values, place = values.copy(), (moved, np.arange(len(moved)))
        lows, highs = np.array([(axis.low, axis.high) for axis in self.axes])[moved].T
        start = best = values[place]

        def at(operand: Floats) -> Floats:
            values[place] = operand
            return np.array(self.derived(values)[formula])

        with np.errstate(all="ignore"):
            for _ in range(_PASSES):
                guess = _inverse(at, np.nan_to_num(best), goals)
                best = np.where((lows <= guess) & (guess <= highs), guess, best)
            if (is_date := self._is_date[moved]).any():
                best = np.where(is_date, _nearest_day(at, lows, highs, goals), best)
        # A formula is missing if an operand is, or is a divisor of 0.
        absent = np.array([axis.cells[-1] for axis in self.axes])[moved]
        making_missing = np.where(self.random.random(len(moved)) < 0.5, absent, 0.0)
        solved = np.where(best == start, start, np.clip(rounded(best), lows, highs))
        values[place] = np.where(np.isnan(goals), making_missing, solved)
        return self.derived(values)

    def derived(self, values: Floats) -> Floats:
        values = np.ascontiguousarray(values)
        self._admission.derive(values)
        return values

    def accepted(self, values: Floats) -> Flags:
        flags = np.ones(values.shape[1], np.bool_)
        flags[list(self._admission.admit(values).errors)] = False
        return flags

    def only_accepted(self, values: Floats) -> Floats:
        return values.compress(self.accepted(values), axis=1)

    def plainest(self, values: Floats, shows: Callable[[Floats], Flags]) -> Floats | None:
        """An accepted applicant that `shows` something, in as few digits as will do."""
        values = np.ascontiguousarray(values[:, self.accepted(values) & shows(values)])
        if not values.size:
            return None
        for digits in (2, 3, 4, 6, 9):
            short = self.derived(np.where(self._is_date[:, None], values, rounded(values, digits)))
            if (works := self.accepted(short) & shows(short)).any():
                return np.array(short[:, works.argmax()])
        return values[:, 0]

    def pool(self, position: int, cells: int) -> Floats:
        """The values to draw from for a set of cells, missing only if there is no other."""
        if (position, cells) not in self._pools:
            axis = self.axes[position]
            pool = axis.cells[axis.chosen(cells & axis.given or cells)]
            if len(axis.landmarks):  # Beyond the outermost lie odd values, such as age −3.
                usual = pool[(axis.landmarks[0] <= pool) & (pool <= axis.landmarks[-1])]
                pool = usual if len(usual) else pool
            self._pools[position, cells] = pool
        return self._pools[position, cells]

    def _like_training(self, name: str, count: int) -> Floats:
        spec, seen = self.document.inputs[name], statistics_of(self.document, name)
        if isinstance(spec, CategoryInput):
            weights = np.array([seen.categories.get(value, 0) + 0.01 for value in spec.values])
            return self.random.choice(len(weights), count, p=weights / weights.sum()).astype(float)
        if isinstance(spec, DateInput):
            position = list(self.document.inputs).index(name)
            return self.random.choice(self.pool(position, self.complete[position]), count)
        usual = range_of(self.document, name, spec)
        edges, counts = (seen.bins.edges, seen.bins.counts) if seen.bins else ((), (1,))
        ends = np.clip([usual.low, *edges, usual.high], usual.low, usual.high)
        shares = np.cumsum([0, *counts]) / max(sum(counts), 1)
        return usual.on_steps(np.interp(self.random.random(count), shares, ends))


def application_of(document: Document, values: Floats) -> Application:
    """One applicant's values, as a caller would send them."""
    fields: Application = {}
    for (name, spec), number in zip(document.inputs.items(), values.tolist(), strict=True):
        if spec.formula is None:
            value = spec.value_of(number)
            is_whole = value == number and number.is_integer() and abs(number) < 1e15
            fields[name] = int(number) if is_whole else value
    return document.application_of(fields)


def _nearest_day(at: Callable[[Floats], Floats], low: Floats, high: Floats, y: Floats) -> Floats:
    """By bisection, since whole years and months rise in steps, which have no inverse."""
    side = np.sign(at(low) - y)
    for _ in range(_HALVINGS):
        middle = np.floor((low + high) / 2)
        is_short = np.sign(at(middle) - y) == side
        low, high = np.where(is_short, middle, low), np.where(is_short, high, middle)
    return np.where(np.abs(at(low) - y) < np.abs(at(high) - y), low, high)


def _inverse(function: Callable[[Floats], Floats], near: Floats, y: Floats) -> Floats:
    """Solve function(x) = y, exactly if it is (ax + b) / (cx + d), which keeps cross-ratios."""
    stride = np.where(near == 0, 1.0, near / 8)
    x0, x1, x2 = near + stride, near + 2 * stride, near - stride / 2
    y0, y1, y2 = function(x0), function(x1), function(x2)
    above, below = (y - y0) * (y1 - y2) * (x1 - x0), (y - y2) * (y1 - y0) * (x1 - x2)
    return np.asarray((below * x0 - above * x2) / (below - above))

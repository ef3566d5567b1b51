"""The inference kernel: fuzzify, combine, conclude, cut and average, for one row or millions.

Rows go through in chunks, with one register of degrees per condition. Rows are the innermost
loop so that it vectorises, and no row's result depends on its neighbours.
"""

import math
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

from scorewright.compiled import Floats, Records, inlined, kernel
from scorewright.fuzzy.membership import fuzzify, greater, lesser, rewritten
from scorewright.fuzzy.singletons import centroids, singletons_of

_CHUNK_ROWS = 128
_CHUNK_CELLS = 2**19  # A huge rule base takes shorter chunks, and so 4 MB at most.


class Operation(IntEnum):
    """Fuzzy operators, hedges and formulas are all compiled to these."""

    MIN = 0
    MAX = 1
    ADD = 2
    SUBTRACT = 3
    MULTIPLY = 4
    DIVIDE = 5
    POWER = 6
    ROOT = 7
    TRUNCATE = 8
    CALENDAR = 9
    GREATER = 10


CONSTANT = np.dtype([("register", np.uint64), ("value", np.float64)])
STEP = np.dtype(
    [("operation", np.int64), ("register", np.uint64), ("left", np.uint64), ("right", np.uint64)]
)
# A rule's strength is its weight times the least of three registers. Most rules are a MIN of
# up to three conditions, and then take a single pass over the chunk.
RULE = np.dtype(
    [
        ("first", np.uint64),
        ("second", np.uint64),
        ("third", np.uint64),
        ("weight", np.float64),
        ("group", np.uint64),
    ]
)
# The rules of one conclusion. `baseline` is from ALWAYS, `ceiling` is λ and `floor` is α.
GROUP = np.dtype(
    [("baseline", np.float64), ("ceiling", np.float64), ("floor", np.float64), ("block", np.uint64)]
)


NOT_WANTED = np.empty((0, 0))


class Program(NamedTuple):
    constants: Records
    conditions: Records
    steps: Records
    rules: Records
    groups: Records
    table: Floats
    singletons: Records = singletons_of(())

    def fire(
        self, values: Floats, rule_blocks: int, heights: Floats, strengths: Floats = NOT_WANTED
    ) -> tuple[Floats, Floats]:
        """The outputs and match indices [rule blocks, rows]. Only `singletons` give an output.

        It fills in the cut `heights` [groups, rows] and the rules' `strengths`, if they are wanted.
        """
        shape = rule_blocks, values.shape[1]
        outputs, match = np.empty(shape), np.empty(shape)
        _run(*self, values, strengths, heights, outputs, match)
        return outputs, match

    def heights(self, values: Floats, rule_blocks: int) -> Floats:
        """The cut heights [groups, rows]."""
        self.fire(values, rule_blocks, heights := np.empty((len(self.groups), values.shape[1])))
        return heights

    def strengths(self, values: Floats) -> Floats:
        """Each rule's strength [rules, rows]."""
        strengths = np.empty((len(self.rules), values.shape[1]))
        _run(*self, values, strengths, NOT_WANTED, NOT_WANTED, NOT_WANTED)
        return strengths


@kernel
def _run(
    constants: Records,
    conditions: Records,
    steps: Records,
    rules: Records,
    groups: Records,
    table: Floats,
    singletons: Records,
    values: Floats,
    strengths: Floats,
    heights: Floats,
    outputs: Floats,
    match: Floats,
) -> None:
    size, total = len(constants) + len(conditions) + len(steps), values.shape[1]
    chunk = max(1, min(_CHUNK_ROWS, total, _CHUNK_CELLS // (size + len(groups) + 1)))
    registers, levels = np.empty((size, chunk)), np.empty((len(groups) + 1, chunk))
    for index in range(len(constants)):
        for row in range(chunk):
            registers[constants[index].register, row] = constants[index].value
    for start in range(0, total, chunk):
        # Unsigned indices spare Numba's check for negative ones, which stops vectorising.
        first, rows = np.uint64(start), np.uint64(min(chunk, total - start))
        for index in range(len(conditions)):
            fuzzify(conditions[index], table, values, first, rows, registers)
        for index in range(len(steps)):
            _combine(steps[index], rows, registers)
        if len(strengths):
            _report(rules, registers, first, rows, strengths)
        if not len(match):
            continue
        _conclude(rules, registers, rows, levels)
        _cut(groups, first, rows, levels, match)
        for group in range(len(heights)):
            for row in range(rows):
                heights[group, first + row] = levels[group, row]
        centroids(singletons, levels, first, rows, levels[len(groups)], outputs)


@inlined
def _combine(step: Any, rows: Any, registers: Floats) -> None:
    """NaN, a formula's missing value, passes through every operation."""
    operation, target, left, right = step.operation, step.register, step.left, step.right
    if operation == Operation.MIN:
        for row in range(rows):
            a, b = registers[left, row], registers[right, row]
            registers[target, row] = a if (a < b) | (a != a) else b
    elif operation == Operation.MAX:
        for row in range(rows):
            a, b = registers[left, row], registers[right, row]
            registers[target, row] = a if (a > b) | (a != a) else b
    elif operation == Operation.ADD:
        for row in range(rows):
            registers[target, row] = registers[left, row] + registers[right, row]
    elif operation == Operation.SUBTRACT:
        for row in range(rows):
            registers[target, row] = registers[left, row] - registers[right, row]
    elif operation == Operation.MULTIPLY:
        for row in range(rows):
            registers[target, row] = registers[left, row] * registers[right, row]
    elif operation == Operation.DIVIDE:
        for row in range(rows):
            a, b = registers[left, row], registers[right, row]
            registers[target, row] = a / b if b != 0.0 else math.nan
    elif operation == Operation.POWER:
        for row in range(rows):
            registers[target, row] = math.pow(registers[left, row], registers[right, row])
    elif operation == Operation.ROOT:
        for row in range(rows):
            registers[target, row] = math.sqrt(registers[left, row])
    elif operation == Operation.GREATER:
        for row in range(rows):
            registers[target, row] = registers[left, row] > registers[right, row]
    elif operation == Operation.TRUNCATE:
        for row in range(rows):
            registers[target, row] = np.trunc(registers[left, row]) + 0.0  # Never −0.
    else:
        for row in range(rows):
            registers[target, row] = _calendar(registers[left, row])


@kernel
def _calendar(ordinal: float) -> float:
    """32 × the month + the day of the month. Years start in March, so a leap day comes last."""
    day = ordinal + 305
    centuries = np.floor((day + 0.75) / 36524.25)
    day += centuries - np.floor(centuries / 4)  # As if every fourth year were a leap year.
    year = np.floor((day + 0.75) / 365.25)
    day -= np.floor(year * 365.25)
    month = np.floor((5 * day + 2) / 153)
    return float(32 * (12 * year + month) + day - np.floor((153 * month + 2) / 5))


@inlined
def _conclude(rules: Records, registers: Floats, rows: Any, heights: Floats) -> None:
    """A group's height is the greatest strength among its rules."""
    for group in range(len(heights)):
        for row in range(rows):
            heights[group, row] = 0.0
    for index in range(len(rules)):
        rule = rules[index]
        a, b, c, weight, group = rule.first, rule.second, rule.third, rule.weight, rule.group
        for row in range(rows):
            strength = _strength(weight, registers[a, row], registers[b, row], registers[c, row])
            heights[group, row] = rewritten(greater(strength, heights[group, row]))


@inlined
def _report(rules: Records, registers: Floats, first: Any, rows: Any, strengths: Floats) -> None:
    for index in range(len(rules)):
        rule = rules[index]
        a, b, c, weight = rule.first, rule.second, rule.third, rule.weight
        for row in range(rows):
            strength = _strength(weight, registers[a, row], registers[b, row], registers[c, row])
            strengths[index, first + row] = strength


@inlined
def _cut(groups: Records, first: Any, rows: Any, heights: Floats, match: Floats) -> None:
    """Take the match index, and only then apply the baseline and the two cuts."""
    for index in range(len(match)):
        for row in range(rows):
            match[index, first + row] = 0.0
    for index in range(len(groups)):
        group = groups[index]
        baseline, ceiling, floor, own = group.baseline, group.ceiling, group.floor, group.block
        for row in range(rows):
            height = heights[index, row]
            match[own, first + row] = rewritten(greater(height, match[own, first + row]))
            height = lesser(greater(height, baseline), ceiling)
            heights[index, row] = height if height >= floor else 0.0


@inlined
def _strength(weight: float, first: float, second: float, third: float) -> float:
    return weight * lesser(lesser(first, second), third)

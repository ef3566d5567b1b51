"""Confirming a move of the score with two real applications that differ in one field."""

from typing import NamedTuple

import numpy as np

from scorewright.analysis.checks.findings import Finding, Severity
from scorewright.analysis.probing.applicants import Applicants, application_of
from scorewright.analysis.probing.conditions import AT_ALL
from scorewright.analysis.probing.monotone import Moves
from scorewright.analysis.probing.ranges import rounded
from scorewright.compiled import Floats
from scorewright.document.tokens import spell_number
from scorewright.model import Model

_MOST_RULES = 5  # Named in one finding: those whose strength moved most.
_SAME = 0.05  # A formula has reached its value within this share of the move.


class Move(NamedTuple):
    """`points` is the change of score from `before` to `after`, as scoring gives it."""

    input: str
    position: int
    before: Floats
    after: Floats
    points: float

    @property
    def way(self) -> str:
        """From where to where the input goes, in enough digits to tell the two apart."""
        start, end = self.before[self.position], self.after[self.position]
        digits = next((n for n in range(6, 17) if f"{start:.{n - 1}g}" != f"{end:.{n - 1}g}"), 17)
        return "from {} to {}".format(*map(spell_number, rounded([start, end], digits).tolist()))


def confirmed(model: Model, applicants: Applicants, moves: Moves, least: float) -> Move | None:
    """The real pair that best confirms one of the moves, by more than `least` points."""
    if not len(moves.starts):
        return None
    before, after, suspected = _pairs(applicants, moves)
    scores = [model.decide(model.admit(side), reasons=False).score for side in (before, after)]
    points = scores[1] - scores[0]
    # An operand moves its formulas too, and a formula its operand; prefer where that adds little.
    confirmed_by = np.minimum(points * np.sign(suspected), np.abs(suspected))
    merits = np.where(confirmed_by > least, confirmed_by - np.abs(points - suspected), -np.inf)
    if merits.max(initial=-np.inf) == -np.inf:
        return None
    best = merits.argmax()
    name = applicants.axes[moves.position].name
    return Move(
        name, moves.position, before[:, best], after[:, best], round(float(points[best]), 2)
    )


def finding_of(
    model: Model, move: Move, code: str, severity: Severity, message: str, advice: str
) -> Finding:
    example, second = (application_of(model.document, side) for side in (move.before, move.after))
    changed = {name: value for name, value in second.items() if value != example[name]}
    rules, inputs = moving_rules(model, move), [move.input]
    return Finding(code, severity, message, advice, rules, inputs, example=example, changed=changed)


def moving_rules(model: Model, move: Move) -> list[str]:
    """The rules whose strength changes, and that are the strongest of their conclusion."""
    values = np.column_stack([move.before, move.after])
    document, strengths = model.document, model.rules.strengths(values)
    rules, changes = list(document.fuzzy_rules.items()), np.abs(np.diff(strengths)).ravel()
    moved = [at for at in np.argsort(-changes, kind="stable").tolist() if changes[at]]
    if document.inference.aggregation == "max":
        heights, least = model.rules.heights(values), max(document.inference.alpha_cut, AT_ALL)
        terms = {name: list(block.output.terms) for name, block in document.blocks.items()}
        tops = [heights[rule.output][terms[rule.output].index(rule.term)] for _, rule in rules]
        moved = [at for at in moved if (strengths[at] >= np.fmax(tops[at], least)).any()]
    return [rules[at][0] for at in moved[:_MOST_RULES]]


def _pairs(applicants: Applicants, moves: Moves) -> tuple[Floats, Floats, Floats]:
    position, values, starts, ends, points = moves
    if position not in applicants.operands:
        before, after = values.copy(), values.copy()
        before[position], after[position] = starts, ends
        return applicants.derived(before), applicants.derived(after), points
    # Each operand in turn brings the formula to its start, and each in turn moves it on.
    fields = np.array(applicants.operands[position], np.int64)
    first, second, rows = np.indices((len(fields), len(fields), len(starts))).reshape(3, -1)
    starts, ends = starts[rows], ends[rows]
    before = applicants.solve(values[:, rows], position, starts, fields[first])
    after = applicants.solve(before, position, ends, fields[second])
    missed = np.abs(before[position] - starts) + np.abs(after[position] - ends)
    hit = missed <= _SAME * np.abs(ends - starts)
    return before[:, hit], after[:, hit], points[rows[hit]]

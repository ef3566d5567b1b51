"""After the score: the grade, and then each offer in turn."""

import math
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from scorewright.compiled import Floats, Integers, kernel
from scorewright.document import Document
from scorewright.document.decision_table import Row
from scorewright.document.results import GRADE, PROBABILITY, SCORE
from scorewright.document.syntax import Concluded
from scorewright.fuzzy.compiler import Compiler
from scorewright.fuzzy.registers import Register, least
from scorewright.fuzzy.rule_base import RuleBase, Rules
from scorewright.scoring.policy import DECLINE

NO_GRADE = -1
_DIGITS = 12  # An offer keeps these, so that 0.1 × 3 is 0.3 to a rule and in the answer.


class Offering:
    """Fills in the rows of `Document.variables` that follow the inputs. The offers come last."""

    def __init__(self, document: Document, score_rules: RuleBase) -> None:
        self._variables, self._score_rules = document.variables, score_rules
        self._rows = {n: at for at, n in enumerate(self._variables) if n not in document.inputs}
        self.rules = {
            name: RuleBase(Rules(self._variables, {name: block}, block.rules))
            for name, block in document.offer_blocks.items()
        }
        self._ids = {name: list(block.rules) for name, block in document.offer_blocks.items()}
        self._offers = {name: self._compile(document, name) for name in document.offers}
        blocks = document.blocks | document.offer_blocks
        self._heights = {
            name: [
                (place, self._rows[key])
                for place, term in enumerate(block.output.terms)
                if (key := Concluded(name, term).input) in self._rows
            ]
            for name, block in blocks.items()
        }
        self._reads_grade = bool(document.grades) and GRADE in self._rows
        self._grade_codes = np.array([*range(len(document.grades)), math.nan])  # NO_GRADE is last.
        self._reads_heights = any(self._heights[name] for name in document.blocks)
        self._blocks = [
            (place, self._rows[name])
            for place, name in enumerate(document.blocks)
            if name in self._rows
        ]

    def variables(
        self, values: Floats, score: Floats, probability: Floats, grade: Integers, outputs: Floats
    ) -> Floats:
        """`outputs` [blocks, rows] are the factors' points, or the one output."""
        found = np.empty((len(self._variables), values.shape[1]))
        found[: len(values)] = values
        for place, row in self._blocks:
            found[row] = outputs[place]
        for name, column in ((SCORE, score), (PROBABILITY, probability)):
            if name in self._rows:
                found[self._rows[name]] = column
        if self._reads_grade:
            found[self._rows[GRADE]] = self._grade_codes[grade]
        if self._reads_heights:
            self._store_heights(self._score_rules, values, found)
        for name, work_out in self._offers.items():
            found[self._rows[name]] = work_out(found)
            if self._heights.get(name):
                self._store_heights(self.rules[name], found, found)
        return found

    def strengths(self, variables: Floats) -> dict[str, Floats]:
        """The strength of each of the offers' rules."""
        return {
            id: strength
            for name, rules in self.rules.items()
            for id, strength in zip(self._ids[name], rules.strengths(variables), strict=True)
        }

    def _store_heights(self, rules: RuleBase, values: Floats, found: Floats) -> None:
        for name, heights in rules.heights(values).items():
            for place, row in self._heights[name]:
                found[row] = heights[place]

    def _compile(self, document: Document, name: str) -> Callable[[Floats], Floats]:
        if rules := self.rules.get(name):
            return lambda values: _rounded(rules.infer(values).fuzzy_output)
        compiler, parsed = Compiler(self._variables), document.parsed
        if name in parsed.tables:
            compiler.assembler.rule([_first_match(compiler, parsed.tables[name])])
        else:
            compiler.assembler.rule([compiler.formula(parsed.offer_formulas[name], {})])
        program = compiler.assembler.program()
        if name in parsed.tables:  # Its values stay as they were written.
            return lambda values: program.strengths(values)[0]
        return lambda values: _rounded(program.strengths(values)[0])


def _first_match(compiler: Compiler, rows: Sequence[Row]) -> Register:
    """Each row adds its value times 0 or 1. With no match, the division by 0 gives NaN."""
    unmatched, value = compiler.assembler.constant(1.0), compiler.assembler.constant(0.0)
    for row in rows:
        wins = least([*(compiler.degree(key, 0.0) for key in row.conditions), unmatched])
        unmatched, value = unmatched - wins, value + wins * row.value
    return value / (1 - unmatched)


@kernel
def grades_of(lowest_scores: Floats, score: Floats) -> Integers:
    grades = np.empty(len(score), np.int64)
    for row in range(len(score)):
        grades[row] = NO_GRADE
        for grade in range(len(lowest_scores) - 1, -1, -1):
            grades[row] = grade if score[row] >= lowest_scores[grade] else grades[row]
    return grades


@kernel
def offers_made(variables: Floats, count: int, decision: NDArray[np.uint8]) -> Floats:
    """The last `count` variables as [rows, offers], with none on a decline."""
    offers, first = np.empty((len(decision), count)), len(variables) - count
    for row in range(len(decision)):
        is_declined = decision[row] == DECLINE
        for offer in range(count):
            offers[row, offer] = math.nan if is_declined else variables[first + offer, row]
    return offers


@kernel
def _rounded(exact: Floats) -> Floats:
    """A result too large for a float is as missing as one divided by zero."""
    offers = np.empty(len(exact))
    for row in range(len(exact)):
        offer, scale = exact[row], 1.0
        if 1e-9 < abs(offer) < 10.0 ** (_DIGITS - 1):
            while abs(offer) * scale < 10.0 ** (_DIGITS - 1):
                scale *= 10
            offer = np.rint(offer * scale) / scale
        offers[row] = offer + 0.0 if abs(offer) < math.inf else math.nan
    return offers

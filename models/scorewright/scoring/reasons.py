"""Choosing the reasons: crisp rules that hold, then the inputs that cost most."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from scorewright.compiled import Floats, kernel
from scorewright.document import Document
from scorewright.fuzzy.compiler import UNKNOWN, compile_conditions
from scorewright.fuzzy.syntax import IsMissing
from scorewright.scoring.result import Reason

INPUT_REASONS = 4
NO_REASON = -1


class Reasoner:
    """`reasons` lists all that this model can give, without their points."""

    def __init__(self, document: Document) -> None:
        crisp = sorted(document.crisp_rules.items(), key=lambda item: item[1].action != "DECLINE")
        self._crisp = len(crisp)
        conditions = [
            *(rule.condition for _, rule in crisp),
            *map(IsMissing, document.scored_inputs),
        ]
        self._program = compile_conditions(document.inputs, conditions, UNKNOWN)
        self.reasons = (
            *(Reason(name, rule.because or str(rule.condition)) for name, rule in crisp),
            *_input_reasons(document),
        )

    def choose(self, values: Floats, contributions: Floats) -> NDArray[np.int32]:
        """For each row, indices into `reasons`, and then NO_REASON up to the array's width."""
        return _choose(self._program.strengths(values), self._crisp, contributions)

    def with_points(self, chosen: list[int], contributions: dict[str, float]) -> list[Reason]:
        reasons = []
        for index in chosen:
            if index == NO_REASON:
                break
            reason = self.reasons[index]
            if index >= self._crisp:
                reason = Reason(reason.code, reason.text, contributions[reason.code])
            reasons.append(reason)
        return reasons


def _input_reasons(document: Document) -> Iterator[Reason]:
    """Two for each input, since "income too low" is untrue of an income that was not given."""
    for name in document.scored_inputs:
        spec = document.inputs[name]
        label = spec.label or name
        yield Reason(name, spec.reason or f"Unfavourable value for {label}")
        yield Reason(name, spec.reason_if_missing or f"No usable value for {label}")


@kernel
def _choose(truths: Floats, crisp: int, contributions: Floats) -> NDArray[np.int32]:
    """`truths` holds the crisp rules, and then whether each scored input is missing."""
    rows, players = contributions.shape
    chosen = np.full((rows, crisp + INPUT_REASONS), NO_REASON, np.int32)
    taken = np.empty(players, np.bool_)
    for row in range(rows):
        count = 0
        for rule in range(crisp):
            if truths[rule, row] == 1:
                chosen[row, count] = rule
                count += 1
        taken[:] = False
        for place in range(count, count + INPUT_REASONS):
            costliest, points = NO_REASON, 0.0
            for player in range(players):
                if contributions[row, player] < points and not taken[player]:
                    costliest, points = player, contributions[row, player]
            if costliest == NO_REASON:
                break
            taken[costliest] = True
            chosen[row, place] = crisp + 2 * costliest + (truths[crisp + costliest, row] == 1)
    return chosen

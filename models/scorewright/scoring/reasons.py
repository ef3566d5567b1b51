"""Choosing the reasons: crisp rules that hold, then the inputs that cost most."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from scorewright.compiled import Floats, kernel
from scorewright.document import Document
from scorewright.document.syntax import IsMissing
from scorewright.fuzzy.compiler import compile_conditions
from scorewright.scoring.result import Reason

INPUT_REASONS = 4
NO_REASON = -1


class Reasoner:
    """`reasons` lists all that this model can give, without their points."""

    def __init__(self, document: Document, crisp_reasons: Sequence[Reason]) -> None:
        self._missing = compile_conditions(document.inputs, map(IsMissing, document.scored_inputs))
        self._crisp = len(crisp_reasons)
        self.reasons = (*crisp_reasons, *_input_reasons(document))

    def choose(self, values: Floats, holds: Floats, contributions: Floats) -> NDArray[np.int32]:
        """For each row, indices into `reasons`, and then NO_REASON up to the array's width."""
        return _choose(holds, self._missing.strengths(values), contributions)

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
def _choose(holds: Floats, missing: Floats, contributions: Floats) -> NDArray[np.int32]:
    """`holds` has a row for each crisp rule, and `missing` one for each scored input."""
    crisp, (rows, players) = len(holds), contributions.shape
    chosen = np.full((rows, crisp + INPUT_REASONS), NO_REASON, np.int32)
    taken = np.empty(players, np.bool_)
    for row in range(rows):
        count = 0
        for rule in range(crisp):
            if holds[rule, row] > 0:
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
            chosen[row, place] = crisp + 2 * costliest + (missing[costliest, row] > 0)
    return chosen

"""Choosing and wording the reasons: crisp rules that hold, then the inputs that cost most."""

import re
from collections.abc import Callable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from scorewright.compiled import Floats, Integers, kernel
from scorewright.document import Document
from scorewright.document.inputs import CategoryInput, Input
from scorewright.document.inputs.common import ReasonText, Wording
from scorewright.document.tokens import spell_number
from scorewright.fuzzy.compiler import Compiler
from scorewright.fuzzy.membership import Test
from scorewright.fuzzy.registers import Register, total
from scorewright.scoring.directions import INPUT_REASONS, Sides
from scorewright.scoring.result import Direction, Reason

NO_REASON = -1
# An input's reasons are: too low, too high, missing, one for each code, one for each category.
_MISSING, _FIRST_CODE = 2, 3
_PLURAL = re.compile(
    r"(?:\w+ )?[A-Za-z][a-z]+(?<![sui])s"
)  # "Assets" and "Net assets", not "Status"


class Reasoner:
    """`reasons` lists all that this model can give, without their points."""

    def __init__(
        self,
        document: Document,
        crisp_reasons: Sequence[Reason],
        sides: Callable[[Floats, Floats, Floats], Sides],
    ) -> None:
        compiler, reasons, firsts = Compiler(document.inputs), list(crisp_reasons), []
        for name in document.scored_inputs:
            firsts.append(len(reasons))
            reasons += input_reasons(name, document.inputs[name])
            compiler.assembler.rule([_state(compiler, name, document.inputs[name])])
        self._states, self._sides = compiler.assembler.program(), sides
        self._crisp, self._firsts = len(crisp_reasons), np.array(firsts, np.int64)
        self.reasons = tuple(reasons)

    def choose(
        self, values: Floats, holds: Floats, contributions: Floats, blocks: Floats
    ) -> NDArray[np.int32]:
        """For each row, indices into `reasons`, and then NO_REASON up to the array's width."""
        states, sides = self._states.strengths(values), self._sides(values, contributions, blocks)
        chosen = np.empty((len(contributions), self._crisp + INPUT_REASONS), np.int32)
        chosen.fill(NO_REASON)
        _choose(holds, self._firsts, states, sides, contributions, chosen)
        return chosen

    def with_points(self, chosen: list[int], contributions: dict[str, float]) -> list[Reason]:
        reasons = []
        for index in chosen:
            if index == NO_REASON:
                break
            each = self.reasons[index]
            if index >= self._crisp:
                points = contributions[each.code]
                each = Reason(each.code, each.text, points, each.direction, each.reason_code)
            reasons.append(each)
        return reasons


def input_reasons(name: str, spec: Input) -> Iterator[Reason]:
    def reason(direction: Direction, default: str, given: ReasonText | None) -> Reason:
        own = Wording(text=given) if isinstance(given, str) else given or Wording()
        return Reason(name, own.text or f"{label} {default}", None, direction, own.code)

    label = spec.label or name.replace("_", " ")
    label = label[0].upper() + label[1:]
    be = "are" if _PLURAL.fullmatch(label) else "is"
    low, high = (spec.reason_if_low, spec.reason_if_high) if spec.type == "number" else (None, None)
    yield reason("low", f"{be} too low", low or spec.reason)
    yield reason("high", f"{be} too high", high or spec.reason)
    absent = "cannot be worked out" if spec.formula else f"{be} not stated"
    yield reason("missing", absent, spec.reason_if_missing)
    for term, code in spec.special.items():
        shown = term.replace("_", " ") if any(map(str.isalnum, term)) else f'given as "{term}"'
        if term.startswith("code_"):
            shown = f"the special code {spell_number(code)}"
        yield reason("value", f"{be} {shown}", spec.reason_if_missing)
    if isinstance(spec, CategoryInput):
        # It was stated, so the lender's wording for a missing value would be untrue.
        yield reason("value", "is not a recognised value", None)
        yield from (reason("value", f"is {value}", spec.reason) for value in spec.values)


def _state(compiler: Compiler, name: str, spec: Input) -> Register:
    """The place of a value among its input's reasons, or 0 for a quantity."""
    parts = [compiler.is_absent(name) * _MISSING]
    parts += [compiler.is_code(name, code) * at for at, code in enumerate(spec.codes, _FIRST_CODE)]
    if isinstance(spec, CategoryInput):
        places = np.arange(len(spec.values), dtype=float) + _FIRST_CODE + len(spec.codes)
        parts.append(compiler.test(name, Test.CATEGORY, tuple(places.tolist()), 0.0))
    return total(parts)


@kernel
def _choose(
    holds: Floats,
    firsts: Integers,
    states: Floats,
    sides: Sides,
    contributions: Floats,
    chosen: NDArray[np.int32],
) -> None:
    """`holds` has a row for each crisp rule; `states` and `sides`, one for each scored input."""
    crisp, (rows, players) = len(holds), contributions.shape
    costs = np.empty(players)
    for row in range(rows):
        count = 0
        for rule in range(crisp):
            if holds[rule, row] > 0:
                chosen[row, count] = rule
                count += 1
        for player in range(players):
            costs[player] = contributions[row, player] if sides[player, row] >= 0 else 0.0
        for place in range(count, count + INPUT_REASONS):
            costliest, points = NO_REASON, 0.0
            for player in range(players):
                if costs[player] < points:
                    costliest, points = player, costs[player]
            if costliest == NO_REASON:
                break
            costs[costliest], state = 0.0, int(states[costliest, row])
            chosen[row, place] = firsts[costliest] + (state if state else sides[costliest, row])

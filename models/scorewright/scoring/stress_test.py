"""Leaving a field blank must not win an approval, so the score is tried with a poor value in it."""

import math
from collections.abc import Callable, Mapping

import numpy as np
from numpy.typing import NDArray

from scorewright.compiled import Floats, Records, kernel
from scorewright.document.inputs import Input
from scorewright.scoring.result import PolicyWarning

# A way for a tested input to be blank: missing, or with this special code.
_BLANK = np.dtype([("test", np.int64), ("position", np.int64), ("code", np.float64)])


class StressTest:
    """Of the inputs with a `stress_value`. `score` gives the score of values [inputs, rows]."""

    def __init__(self, inputs: Mapping[str, Input], score: Callable[[Floats], Floats]) -> None:
        self._score = score
        tested = {name: spec for name, spec in inputs.items() if spec.stress_value is not None}
        self._positions = [at for at, name in enumerate(inputs) if name in tested]
        self._values = [spec.read(spec.stress_value) for spec in tested.values()]
        ways = [
            (test, self._positions[test], code)
            for test, spec in enumerate(tested.values())
            for code in [spec.special[name] for name in spec.stress_codes] or [math.nan]
        ]
        self._ways = np.array(ways, _BLANK)
        self.warnings = tuple(
            PolicyWarning(
                "missing_value_decides",
                name,
                f"`{name}` is not stated, and its value could rule out an approval",
            )
            for name in tested
        )

    def lowest(self, values: Floats, score: Floats) -> tuple[Floats, NDArray[np.bool_]]:
        """Each row's score under stress, and [rows, `warnings`]: which blanks lowered it.

        Blanks are filled one after another, and one that is worse than its stress value stays.
        """
        blank = np.zeros((len(score), len(self._values)), np.bool_)
        _find_blanks(self._ways, values, score, -math.inf, blank)
        return self._lowest(values, score, blank)

    def failures(self, values: Floats, score: Floats, approve_from: float) -> NDArray[np.bool_]:
        """[rows, `warnings`]: the blanks that take an approvable score under the cut-off."""
        blank = np.zeros((len(score), len(self._values)), np.bool_)
        if not (self._values and _find_blanks(self._ways, values, score, approve_from, blank)):
            return blank
        lowest, lowered = self._lowest(values, score, blank)
        return lowered & (lowest < approve_from)[:, None]

    def _lowest(
        self, values: Floats, score: Floats, blank: NDArray[np.bool_]
    ) -> tuple[Floats, NDArray[np.bool_]]:
        lowest, lowered, filled = score.copy(), np.zeros(blank.shape, bool), values.copy()
        for test, (position, value) in enumerate(zip(self._positions, self._values, strict=True)):
            if len(rows := blank[:, test].nonzero()[0]):
                trial = filled.take(rows, axis=1)
                trial[position] = value
                scores = self._score(trial)
                lower = rows[is_lower := scores < lowest[rows]]
                filled[position][lower], lowered[:, test][lower] = value, True
                lowest[lower] = scores[is_lower]
        return lowest, lowered


@kernel
def _find_blanks(
    ways: Records, values: Floats, score: Floats, least_score: float, blank: NDArray[np.bool_]
) -> bool:
    """Mark the blanks [rows, tests] of the rows that score enough, and say if there are any."""
    found = False
    for index in range(len(ways)):
        way = ways[index]
        for row in range(len(score)):
            value = values[way.position, row]
            if (value != value or value == way.code) and score[row] >= least_score:
                blank[row, way.test] = found = True
    return found

"""Leaving a field blank must not win an approval, so the score is tried with a poor value in it."""

from collections.abc import Callable, Mapping

import numpy as np
from numpy.typing import NDArray

from scorewright.compiled import Floats
from scorewright.document.inputs import Input
from scorewright.scoring.result import PolicyWarning


class StressTest:
    """Of the inputs with a `stress_value`. `score` gives the score of values [inputs, rows]."""

    def __init__(self, inputs: Mapping[str, Input], score: Callable[[Floats], Floats]) -> None:
        self._score = score
        tested = {name: spec for name, spec in inputs.items() if spec.stress_value is not None}
        self._positions = np.flatnonzero([name in tested for name in inputs])
        self._values = [spec.read(spec.stress_value) for spec in tested.values()]
        self._codes = [
            (at, spec.special[code])
            for at, spec in enumerate(tested.values())
            for code in spec.stress_codes
        ]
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
        return self._lowest(values, score, self._blanks(values))

    def failures(self, values: Floats, score: Floats, approve_from: float) -> NDArray[np.bool_]:
        """[rows, `warnings`]: the blanks that take an approvable score under the cut-off."""
        if np.count_nonzero(blank := self._blanks(values)):
            blank &= score >= approve_from
        if not np.count_nonzero(blank):
            return blank.T
        lowest, lowered = self._lowest(values, score, blank)
        return lowered & (lowest < approve_from)[:, None]

    def _lowest(
        self, values: Floats, score: Floats, blank: NDArray[np.bool_]
    ) -> tuple[Floats, NDArray[np.bool_]]:
        lowest, lowered, filled = score.copy(), np.zeros(blank.shape, bool), values.copy()
        for at in np.nonzero(blank.any(axis=1))[0].tolist():
            rows, position = blank[at].nonzero()[0], self._positions[at]
            trial = filled.take(rows, axis=1)
            trial[position] = self._values[at]
            scores = self._score(trial)
            lower = rows[is_lower := scores < lowest[rows]]
            filled[position][lower], lowered[at][lower] = self._values[at], True
            lowest[lower] = scores[is_lower]
        return lowest, lowered.T

    def _blanks(self, values: Floats) -> NDArray[np.bool_]:
        blank: NDArray[np.bool_] = np.isnan(own := values.take(self._positions, axis=0))
        for at, code in self._codes:
            blank[at] |= own[at] == code
        return blank

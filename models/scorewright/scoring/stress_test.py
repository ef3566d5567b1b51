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
        lowest, lowered = score.copy(), np.zeros((len(score), len(self._values)), bool)
        blank = self._blanks(values)
        rows = np.flatnonzero(blank.any(axis=0))
        filled, blank = values.take(rows, axis=1), blank[:, rows]
        for at in np.flatnonzero(blank.any(axis=1)):
            own, position = np.flatnonzero(blank[at]), self._positions[at]
            trial = filled.take(own, axis=1)
            trial[position] = self._values[at]
            is_lower = (scores := self._score(trial)) < lowest[rows[own]]
            filled[position, own[is_lower]] = self._values[at]
            lower = rows[own[is_lower]]
            lowest[lower], lowered[lower, at] = scores[is_lower], True
        return lowest, lowered

    def failures(self, values: Floats, score: Floats, approve_from: float) -> NDArray[np.bool_]:
        """[rows, `warnings`]: the blanks that take an approvable score under the cut-off."""
        failed = np.zeros((len(score), len(self._values)), bool)
        if (blank := self._blanks(values)).any():
            rows = np.flatnonzero(blank.any(axis=0) & (score >= approve_from))
            lowest, lowered = self.lowest(values.take(rows, axis=1), score[rows])
            failed[rows] = lowered & (lowest < approve_from)[:, None]
        return failed

    def _blanks(self, values: Floats) -> NDArray[np.bool_]:
        blank: NDArray[np.bool_] = np.isnan(own := values[self._positions])
        for at, code in self._codes:
            blank[at] |= own[at] == code
        return blank

"""What scoring a batch gives, column by column."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scorewright.compiled import Floats, Integers
from scorewright.errors import ErrorDetail

NO_GRADES, NO_OFFERS = np.empty(0, np.int64), np.empty((0, 0))


class Scores(NamedTuple):
    """One entry a row, and NaN for null. A row with `errors` is all NaN, and referred."""

    decision: NDArray[np.uint8]  # Indices into `result.DECISIONS`.
    score: Floats
    probability_of_default: Floats
    match_index: Floats
    fuzzy_output: Floats
    fuzzy_score: Floats
    neural_score: Floats
    adjustment: Floats
    factor_points: Floats  # [rows, `Document.factors`]
    factor_matches: Floats
    warnings: NDArray[np.bool_]  # [rows, `Model.warnings`]
    errors: dict[int, list[ErrorDetail]]
    # Without reasons, these two have no columns.
    contributions: Floats  # [rows, `Document.scored_inputs`]
    reasons: NDArray[np.int32]  # Indices into `Model.reasons`, then −1; four columns or more.
    variables: Floats  # [`Document.variables`, rows], as the crisp rules read them.
    # Without grades and offers, these two are empty.
    grade: Integers  # Indices into `Document.grades`, or −1.
    offers: Floats  # [rows, `Document.offers`]; NaN on a decline.

    @property
    def figures(self) -> tuple[Floats, ...]:
        """The fields from `score` to `factor_matches`."""
        return self[1:10]

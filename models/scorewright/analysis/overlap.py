"""Whether some rows are the ones that a model was trained on.

A model keeps counts and no rows. Fresh rows differ from those counts by chance, at the least.
Rows that differ by far less than chance are, in good part, the same rows.
"""

from typing import Literal, TypeAlias

from scipy.special import chdtr

from scorewright.analysis.statistics.bins import input_binnings
from scorewright.analysis.statistics.drift import stability
from scorewright.compiled import Floats
from scorewright.document import Document

Overlap: TypeAlias = Literal["same", "shared", "not_found", "untrained"]

# Inputs are correlated, which widens the chi-square law; so both of these must hold.
_UNLIKELY = 0.001
_MOST_OF_CHANCE = 0.5  # What is left of chance when two equal samples share half their rows.


def find_overlap(document: Document, values: Floats) -> Overlap:
    binnings = input_binnings(document, weighted=False).values()
    pairs = [
        (binning.histogram(column), binning.trained)
        for binning, column in zip(binnings, values, strict=True)
        if binning.trained and any(binning.trained)
    ]
    if not pairs:
        return "untrained"
    if not values.size:
        return "not_found"
    if all(now == trained for now, trained in pairs):
        return "same"
    # One column that was recoded since training must not hide that the others are the same.
    tests = [test for pair in pairs if (test := stability(*pair)).p_value >= _UNLIKELY]
    distance = sum(test.psi / test.noise for test in tests)
    freedom = sum(test.bins - 1 for test in tests)
    too_close = distance < _MOST_OF_CHANCE * freedom and chdtr(freedom, distance) < _UNLIKELY
    return "shared" if too_close else "not_found"


def has_seen(document: Document, values: Floats) -> bool:
    return find_overlap(document, values) in ("same", "shared")

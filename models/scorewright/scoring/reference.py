"""The reference applicant, against whom contributions are measured."""

import math

import numpy as np

from scorewright.compiled import Floats
from scorewright.document import Document
from scorewright.document.inputs import Input
from scorewright.document.training import InputStatistics


def reference_applicant(document: Document) -> Floats:
    """One value for each input. A formula input has a typical value of its own."""
    statistics = document.training.inputs if document.training else {}
    values = []
    for name, spec in document.inputs.items():
        seen = (statistics.get(name) or InputStatistics()).in_book
        # A model of format 1 keeps its contributions, so its reference is never missing.
        values.append(_commonest(spec, seen) if document.adds_points else spec.typical(seen))
    return np.array(values)


def _commonest(spec: Input, seen: InputStatistics) -> float:
    """Missing, a special code, or else the typical value."""
    known = sum(seen.bins.counts) if seen.bins else max(seen.categories.values(), default=0)
    states = [(known, spec.typical(seen)), (seen.missing, math.nan)]
    states += [(seen.special.get(name, 0), code) for name, code in spec.special.items()]
    return max(states, key=lambda state: state[0])[1]

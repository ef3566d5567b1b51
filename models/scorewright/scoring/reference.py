"""The reference applicant, whose score is the `base_score`."""

import numpy as np

from scorewright.compiled import Floats
from scorewright.document import Document
from scorewright.document.inputs import CategoryInput, Input
from scorewright.document.training import InputStatistics


def reference_applicant(document: Document) -> Floats:
    """One value for each input. A formula input has a typical value of its own."""
    seen = document.training.inputs if document.training else {}
    return np.array(
        [
            _typical(spec, seen.get(name) or InputStatistics())
            for name, spec in document.inputs.items()
        ]
    )


def _typical(spec: Input, seen: InputStatistics) -> float:
    if isinstance(spec, CategoryInput):
        return max(spec.code_of(seen.mode), 0.0) if seen.mode else 0.0
    if seen.median is not None:
        return seen.median
    ends = spec.span or spec.bounds or [0.0]
    return (ends[0] + ends[-1]) / 2

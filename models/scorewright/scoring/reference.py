"""The reference applicant, whose score is the `base_score`."""

import numpy as np

from scorewright.compiled import Floats
from scorewright.document import Document
from scorewright.document.training import InputStatistics


def reference_applicant(document: Document) -> Floats:
    """One value for each input. A formula input has a typical value of its own."""
    seen = document.training.inputs if document.training else {}
    return np.array(
        [
            spec.typical(seen.get(name) or InputStatistics())
            for name, spec in document.inputs.items()
        ]
    )

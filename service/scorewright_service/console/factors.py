"""What the pages say of factors: their labels, and what their conclusions are worth."""

import numpy as np

from scorewright.document import Document
from scorewright.document.inference import Output
from scorewright.fuzzy.compiler import degrees

_SAMPLES = 2001  # Enough for the one decimal that is shown.


def block_label(document: Document, name: str) -> str:
    factor = document.factors.get(name)
    return (factor and factor.label) or name.replace("_", " ").strip() or name


def term_points(output: Output, term: str) -> float:
    """The factor's points when this term alone is concluded, at full strength."""
    shape = output.terms[term]
    if shape.spike is not None:
        return shape.spike
    x = np.linspace(*output.range, _SAMPLES)
    heights = degrees(shape, x)
    if not heights.any():  # narrower than a step
        return float(np.mean(shape.corners))
    return float(np.trapezoid(x * heights) / np.trapezoid(heights))


def rule_points(document: Document, id: str) -> float | None:
    """None unless the rule concludes a factor."""
    rule = document.fuzzy_rules.get(id)
    if rule is None or rule.output not in document.factors:
        return None
    return term_points(document.blocks[rule.output].output, rule.term)

"""What a rule's terms stand for: thresholds in an input's units, and a factor's points."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from scorewright.document import Document
from scorewright.document.decision_table import ANYTHING
from scorewright.document.inference import Output
from scorewright.document.inputs import CategoryInput, Input
from scorewright.document.inputs.number import WORD_CODE
from scorewright.document.shapes import Shape
from scorewright.document.syntax import FuzzyRule, Is, atoms
from scorewright.fuzzy.compiler import degrees

_SHAPES = {
    "falling": "full up to {}, gone from {}",
    "rising": "starts at {}, full from {}",
    "triangle": "from {0} to {2}, full at {1}",
    "trapezoid": "from {0} to {3}, full from {1} to {2}",
    "singleton": "exactly {}",
    "gaussian": "Gaussian, mean {}, sigma {}",
}
_MOST_PARAMETERS = 12  # Of a traced curve. Its plot tells the rest.
_MOST_VALUES = 12  # Of a group of categories. The model file has the rest.
_SAMPLES = 2001  # Enough for a centroid to a tenth of a point.


def term_points(output: Output, term: str) -> float:
    """What a factor gives when only this term is concluded, and in full."""
    shape = output.terms[term]
    if shape.spike is not None:
        return shape.spike
    places = np.union1d(np.linspace(*output.range, _SAMPLES), np.clip(shape.corners, *output.range))
    heights = degrees(shape, places) + 1e-12  # A sliver may fall between the places.
    centroid = np.trapezoid(places * heights, places) / np.trapezoid(heights, places)
    return round(float(centroid), 1) + 0.0


def thresholds(document: Document, rule: FuzzyRule, labels: Mapping[str, str] | None = None) -> str:
    """Empty if the rule names only categories' own values."""
    terms = dict.fromkeys((a.input, a.term) for a in atoms(rule.condition) if isinstance(a, Is))
    return "; ".join(
        f"{(labels or {}).get(name, name)}: {meaning}" if len(terms) > 1 else meaning
        for name, term in terms
        if (meaning := _meaning(document.inputs[name], term))
    )


def _meaning(spec: Input, term: str) -> str | None:
    """None for a category's value or a word among numbers, which says it all."""
    if term in spec.special:
        is_word = spec.special[term] <= WORD_CODE and not term.startswith("code_")
        return None if is_word else f"the code {spec.special[term]:.15g}"
    if term not in spec.terms:
        return None
    if not isinstance(spec, CategoryInput):
        return shape_in_words(spec.terms[term])
    members = [
        value if degree == 1 else f"{value} ({degree:g})"
        for value, degree in spec.terms[term].values.items()
        if degree
    ]
    more = len(members) - _MOST_VALUES
    return ", ".join(members[:_MOST_VALUES]) + (f" and {more:,} more" if more > 0 else "")


def shape_in_words(shape: Shape) -> str:
    figures = [figure(parameter) for parameter in shape.parameters]
    if shape.kind in ("rising", "falling") and figures[0] == figures[1]:
        return f"{figures[0]} or {'more' if shape.rising else 'less'}"
    if shape.kind in _SHAPES:
        return _SHAPES[shape.kind].format(*figures)
    more = "; …" if len(figures) > _MOST_PARAMETERS else ""
    return f"{shape.kind.replace('_', ' ')}: {'; '.join(figures[:_MOST_PARAMETERS])}{more}"


def key_in_words(document: Document, name: str, key: Any) -> str:
    """A cell of a decision table. A list is a band of a number, or else several values."""
    if not isinstance(key, list | tuple):
        return "any" if key == ANYTHING else str(key)
    if document.variables[name].type != "number":
        return " or ".join(map(str, key))
    ends = zip(("from", "under"), key, strict=True)
    return ", ".join(f"{word} {end}" for word, end in ends if end not in (None, ANYTHING))


def figure(number: float) -> str:
    return f"{number:,.10g}".replace("-", "−")

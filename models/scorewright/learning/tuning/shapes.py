"""The rules' weights and the corners of the inputs' terms."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from scorewright.analysis.statistics.sample import Sample
from scorewright.document.inputs import NumberInput
from scorewright.document.shapes import Shape
from scorewright.document.syntax import Is, atoms, is_on
from scorewright.learning.tuning.descent import Parameter, fit_parameters
from scorewright.learning.tuning.variant import Variant

_LEAST_WEIGHT = 0.05  # Applying a rule off is for simplification to decide.
_CORNER_REACH = 0.45  # Of the way to the next corner, so that two can never pass each other.


def tune_weights(variant: Variant, sample: Sample, seed: int) -> Variant:
    parameters = [
        Parameter(name, rule.weight, min(_LEAST_WEIGHT, rule.weight), 1.0, 0.8)
        for name, rule in variant.fuzzy_rules.items()
        if is_on(rule) and name not in variant.locked
    ]
    return fit_parameters(variant, sample, parameters, _with_weights)


def tune_corners(variant: Variant, sample: Sample, seed: int) -> Variant:
    return fit_parameters(variant, sample, list(_corner_parameters(variant)), _with_corners)


def _with_weights(variant: Variant, weights: dict[Parameter, float]) -> Variant:
    rules = variant.fuzzy_rules
    changed = {p.owner: replace(rules[p.owner], weight=to) for p, to in weights.items()}
    return replace(variant, fuzzy_rules=rules | changed)


def _corner_parameters(variant: Variant) -> Iterator[Parameter]:
    """Terms that share a corner move together, and those of a locked rule stay where they are."""
    uses = {
        (atom.input, atom.term, name in variant.locked)
        for name, rule in variant.fuzzy_rules.items()
        for atom in atoms(rule.condition)
        if isinstance(atom, Is)
    }
    for name, spec in variant.inputs.items():
        if not isinstance(spec, NumberInput):
            continue
        anchors = {term: anchors_of(shape) for term, shape in spec.terms.items()}
        free = {x for term in anchors if (name, term, False) in uses for x in anchors[term]}
        for term, shape in spec.terms.items():
            if (name, term, True) in uses or shape.spike is not None:
                free -= set(anchors[term])
        places = sorted({x for found in anchors.values() for x in found})
        gaps = np.diff(places).tolist() or [np.ptp(spec.span or 0).item()]
        for x, before, after in zip(places, [gaps[0], *gaps], [*gaps, gaps[-1]], strict=False):
            low, high = x - _CORNER_REACH * before, x + _CORNER_REACH * after
            low = low if spec.min is None else max(low, min(spec.min, x))
            high = high if spec.max is None else min(high, max(spec.max, x))
            if x in free and low < high:
                yield Parameter(name, x, low, high, (before + after) / 2)


def anchors_of(shape: Shape) -> list[float]:
    found: list[float] = []
    _moved(shape.model_dump(exclude_unset=True), found.append)
    return found


def _moved(part: Any, move: Callable[[float], object], key: str = "") -> Any:
    """A shape's data with its places on the number line moved, and not its widths or degrees."""
    if key == "points":
        return [(move(x), degree) for x, degree in part]
    if isinstance(part, dict):
        return {name: _moved(value, move, name) for name, value in part.items()}
    if isinstance(part, tuple):
        return [_moved(value, move, key) for value in part]
    return part if key in ("sigma", "width", "slope") else move(part)


def _with_corners(variant: Variant, corners: dict[Parameter, float]) -> Variant:
    inputs = dict(variant.inputs)
    for name in {parameter.owner for parameter in corners}:
        moves = {p.start: to for p, to in corners.items() if p.owner == name}
        terms = {term: reshaped(shape, moves) for term, shape in inputs[name].terms.items()}
        inputs[name] = inputs[name].model_copy(update={"terms": terms})
    return replace(variant, inputs=inputs)


def reshaped(shape: Any, moves: dict[float, float]) -> Shape:
    data = _moved(shape.model_dump(exclude_unset=True), lambda x: moves.get(x, x))
    return Shape.model_validate(data)

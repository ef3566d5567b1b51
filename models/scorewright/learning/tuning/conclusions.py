"""The points of the factors' conclusions, which keep their order."""

from itertools import pairwise

from scorewright.analysis.statistics.sample import Sample
from scorewright.document.syntax import is_on
from scorewright.learning.tuning.descent import Parameter, fit_parameters
from scorewright.learning.tuning.shapes import anchors_of, reshaped
from scorewright.learning.tuning.variant import Variant

_REACH = 3  # In doublings of the odds, for one step.
_LEAST_GAP = 1 / 20  # Of a doubling: one point on the usual scale.


def tune_points(variant: Variant, sample: Sample, seed: int) -> Variant:
    """Terms that share a corner move together, and those of a locked rule stay where they are."""
    unit = variant.start.scale.pdo
    parameters = [
        Parameter(name, x, x - _REACH * unit, x + _REACH * unit, unit)
        for name in variant.factors
        for x in sorted(_places(variant, name, locked=False) - _places(variant, name, locked=True))
    ]
    return fit_parameters(variant, sample, parameters, _with_points)


def _places(variant: Variant, name: str, *, locked: bool) -> set[float]:
    """The corners of the terms that a factor's locked rules conclude, or its other rules."""
    block = variant.blocks[name]
    return {
        x
        for id, rule in block.rules.items()
        if is_on(rule) and (id in variant.locked) == locked
        for x in anchors_of(block.output.terms[rule.term])
    }


def _with_points(variant: Variant, points: dict[Parameter, float]) -> Variant:
    tuned = variant
    for name in {parameter.owner for parameter in points}:
        factor = variant.factors[name]
        corners = (x for shape in factor.terms.values() for x in anchors_of(shape))
        wanted = {x: x for x in sorted({*corners, *(factor.range or ())})}
        wanted |= {p.start: to for p, to in points.items() if p.owner == name}
        fixed = _places(variant, name, locked=True) if variant.locked else set()
        moves = _in_order(wanted, fixed, _LEAST_GAP * variant.start.scale.pdo)
        terms = {term: reshaped(shape, moves) for term, shape in factor.terms.items()}
        ends = {"range": tuple(moves[end] for end in factor.range)} if factor.range else {}
        tuned = tuned.with_factor(name, terms=terms, **ends)
    return tuned


def _in_order(wanted: dict[float, float], fixed: set[float], gap: float) -> dict[float, float]:
    """Each place pushes the next one ahead of it, so that `poor` never passes `good`."""
    moves = dict(wanted)
    pairs = [(a, b, min(b - a, gap)) for a, b in pairwise(wanted)]
    for lower, upper, least in pairs:
        if upper not in fixed and moves[upper] < moves[lower] + least - 1e-9:
            moves[upper] = round(moves[lower] + least, 9)
    for lower, upper, least in reversed(pairs):
        if lower not in fixed and moves[lower] > moves[upper] - least + 1e-9:
            moves[lower] = round(moves[upper] - least, 9)
    return moves

"""A document's fuzzy rules, compiled once. It keeps no state, so threads can share it."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from scorewright.compiled import Floats
from scorewright.document import Document
from scorewright.document.shapes import Shape
from scorewright.fuzzy.centroid import ExactCentroid
from scorewright.fuzzy.compiler import Compiler
from scorewright.fuzzy.grids import area_grid, peak_grid, point_grid
from scorewright.fuzzy.kernel import GROUP, Program
from scorewright.fuzzy.plateau import Plateau, has_plateau
from scorewright.fuzzy.sampled import Method, SampledSet
from scorewright.fuzzy.scaled import ScaledCentroid

# A condition on a missing input counts as whichever of 0 and 1 makes its rule weakest.
_WEAKEST = 0.0
_CHUNK_LEVELS = 2**20  # Held at once where each rule has a level of its own: 8 MB.


class Inferred(NamedTuple):
    """One entry a row. The output is NaN where no rule fires."""

    fuzzy_output: Floats
    match_index: Floats


class RuleBase:
    """`defuzzify` takes levels: one a term under `max` aggregation, and otherwise one a rule."""

    def __init__(self, document: Document) -> None:
        inference, terms = document.inference, document.output.terms
        rules = document.fuzzy_rules.values()
        compiler = Compiler(document.inputs, inference)
        for rule in rules:
            if rule.condition is None:
                compiler.assembler.rule([compiler.assembler.constant(1.0)], rule.weight)
            else:
                compiler.rule(rule.condition, _WEAKEST, rule.weight)
        self._every_rule = compiler.assembler.program()
        positions = {term: position for position, term in enumerate(terms)}
        concluded = tuple(positions[rule.term] for rule in rules)
        self._terms = tuple(range(len(terms)))
        self._by_term = self._levels = _grouped(document, self._every_rule, concluded, self._terms)
        if inference.aggregation != "max" and rules:
            self._terms = concluded
            self._levels = _grouped(document, self._every_rule, tuple(range(len(rules))), concluded)
        self._shapes = tuple(terms.values())
        self._method = Method(inference.implication, inference.aggregation, inference.defuzzifier)
        self.defuzzify = _defuzzifier(
            self._shapes, self._terms, document.output.range, self._method, inference.samples
        )

    def infer(self, values: Floats) -> Inferred:
        if self._levels is self._by_term:
            return self._infer(values)
        step = _CHUNK_LEVELS // len(self._terms)
        chunks = np.split(values, range(step, values.shape[1], step), axis=1)
        return Inferred(*np.hstack([self._infer(np.ascontiguousarray(part)) for part in chunks]))

    def heights(self, values: Floats) -> Floats:
        """Each output term's strongest rule [terms, rows], after both cuts."""
        return self._by_term.fire(values)[0]

    def strengths(self, values: Floats) -> Floats:
        """The weighted strength [rules, rows] of each of the document's `fuzzy_rules`."""
        return self._every_rule.strengths(values)

    def output_set(self, values: Floats, positions: ArrayLike) -> Floats:
        """The aggregated output set μ [rows, positions]. Under `sum` it can pass 1."""
        grid = point_grid(np.array(positions, np.float64).ravel())
        sampled = SampledSet(self._shapes, self._terms, grid, self._method)
        return sampled.sets(self._levels.fire(values)[0])

    def _infer(self, values: Floats) -> Inferred:
        levels, match_index = self._levels.fire(values)
        return Inferred(self.defuzzify(levels), match_index)


def _grouped(
    document: Document, program: Program, groups: tuple[int, ...], terms: tuple[int, ...]
) -> Program:
    """The program with rule i in `groups[i]`, where group g concludes term `terms[g]`."""
    inference, names = document.inference, list(document.output.terms)
    cuts = np.array([(0, inference.ceiling(names[at]), inference.alpha_cut) for at in terms], GROUP)
    rules = program.rules.copy()
    rules["group"] = groups
    # ALWAYS rules act through the baselines instead, and so stay out of the match index.
    always = np.array([rule.condition is None for rule in document.fuzzy_rules.values()], bool)
    for rule in rules[always]:
        cuts["baseline"][rule["group"]] = max(cuts["baseline"][rule["group"]], rule["weight"])
    return program._replace(rules=rules[~always], groups=cuts)


@lru_cache(maxsize=16)  # Tuning and editing compile many rule bases over the same output.
def _defuzzifier(
    shapes: tuple[Shape, ...],
    terms: tuple[int, ...],
    ends: tuple[float, float],
    method: Method,
    samples: int | None,
) -> Callable[[Floats], Floats]:
    """A closed form where there is one, and otherwise samples."""
    of_maximum = method.defuzzifier.endswith("of_maximum")
    if shapes[0].spike is not None:
        grid = point_grid(np.unique([shape.corners[0] for shape in shapes]))
    elif samples:
        grid = point_grid(np.linspace(*ends, samples))
    elif method == ("min", "max", "centroid"):
        return ExactCentroid(shapes, *ends)
    elif method == ("product", "max", "centroid") and all(shape.polyline for shape in shapes):
        return ScaledCentroid(shapes, *ends)
    elif of_maximum and has_plateau(shapes, method):
        return Plateau(shapes, *ends, method)
    elif of_maximum:
        grid = peak_grid(shapes, *ends)
    else:
        grid = area_grid(shapes, *ends, method.implication)
    return SampledSet(shapes, terms, grid, method)

"""A document's fuzzy rules, compiled once. It keeps no state, so threads can share it."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from scorewright.compiled import Floats
from scorewright.document import Document
from scorewright.document.shapes import Shape
from scorewright.fuzzy.centroid import ExactCentroid
from scorewright.fuzzy.compiler import Compiler
from scorewright.fuzzy.sampled import SampledCentroid

# A condition on a missing input counts as whichever of 0 and 1 makes its rule weakest.
_WEAKEST = 0.0


class Inferred(NamedTuple):
    """One entry a row. The output is NaN where no rule fires."""

    fuzzy_output: Floats
    match_index: Floats


class RuleBase:
    def __init__(self, document: Document) -> None:
        inference, terms = document.inference, document.output.terms
        groups = {term: group for group, term in enumerate(terms)}
        baselines = dict.fromkeys(terms, 0.0)
        compiler = Compiler(document.inputs, inference)
        spare_group = len(groups)
        for rule in document.fuzzy_rules.values():
            if rule.condition is None:
                baselines[rule.term] = max(baselines[rule.term], rule.weight)
                always = [compiler.assembler.constant(1.0)]
                compiler.assembler.rule(always, rule.weight, spare_group)
            else:
                compiler.rule(rule.condition, _WEAKEST, rule.weight, groups[rule.term])
        cuts = [(baselines[term], inference.ceiling(term), inference.alpha_cut) for term in terms]
        self._every_rule = compiler.assembler.program(cuts)
        # ALWAYS rules act through the baselines instead, and so stay out of the match index.
        rules = self._every_rule.rules
        self._program = self._every_rule._replace(rules=rules[rules["group"] != spare_group])
        self.defuzzify = _defuzzifier(
            tuple(terms.values()), document.output.range, inference.samples
        )

    def infer(self, values: Floats) -> Inferred:
        heights, match_index = self._program.fire(values)
        return Inferred(self.defuzzify(heights), match_index)

    def heights(self, values: Floats) -> Floats:
        """Where each output term is clipped [terms, rows], after both cuts."""
        return self._program.fire(values)[0]

    def strengths(self, values: Floats) -> Floats:
        """The weighted strength [rules, rows] of each of the document's `fuzzy_rules`."""
        return self._every_rule.strengths(values)


@lru_cache(maxsize=16)  # Tuning and editing compile many rule bases over the same output.
def _defuzzifier(
    shapes: tuple[Shape, ...], ends: tuple[float, float], samples: int | None
) -> Callable[[Floats], Floats]:
    if shapes[0].spike is not None:
        return SampledCentroid(shapes, np.unique([shape.corners[0] for shape in shapes]))
    if samples:
        return SampledCentroid(shapes, np.linspace(*ends, samples))
    return ExactCentroid(shapes, *ends)

"""A document's rule blocks, compiled once. It keeps no state, so threads can share it."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from scorewright.compiled import Floats, Integers, kernel
from scorewright.document import Document
from scorewright.document.blocks import RuleBlock
from scorewright.document.inputs import Input
from scorewright.document.syntax import FuzzyRule
from scorewright.fuzzy.compiler import Compiler
from scorewright.fuzzy.defuzzifiers import defuzzifier
from scorewright.fuzzy.grids import point_grid
from scorewright.fuzzy.kernel import GROUP, NOT_WANTED, Program
from scorewright.fuzzy.membership import lesser, rewritten
from scorewright.fuzzy.sampled import Method, SampledSet
from scorewright.fuzzy.singletons import singletons_of

# A condition on a missing input counts as whichever of 0 and 1 makes its rule weakest.
_WEAKEST = 0.0
_CHUNK_LEVELS = 2**20  # Held at once: 8 MB.


class Rules(NamedTuple):
    """The parts of a document that inference reads."""

    inputs: Mapping[str, Input]
    blocks: Mapping[str, RuleBlock]
    fuzzy_rules: Mapping[str, FuzzyRule]
    base_points: float | None = None


class Inferred(NamedTuple):
    """One entry a row. The output is NaN where no rule fires.

    With factors, the output is the base points plus theirs, and the match index is the lowest.
    """

    fuzzy_output: Floats
    match_index: Floats


class _Levels(NamedTuple):
    """A block's part of a program. Each level is the height at which one term is concluded."""

    rows: slice
    terms: tuple[int, ...]


class RuleBase:
    def __init__(self, document: Document | Rules) -> None:
        self._blocks, self._rules = dict(document.blocks), document.fuzzy_rules
        inference = next(iter(self._blocks.values())).inference  # They differ in λ-cuts alone.
        compiler = Compiler(document.inputs, inference)
        for rule in self._rules.values():
            if rule.condition is None:
                compiler.assembler.rule([compiler.assembler.constant(1.0)], rule.weight)
            else:
                compiler.rule(rule.condition, _WEAKEST, rule.weight)
        self._every_rule = compiler.assembler.program()
        self._method = Method(inference.implication, inference.aggregation, inference.defuzzifier)
        self._by_term, self._terms = self._program, self._levels = self._grouped(by_term=True)
        if inference.aggregation != "max":
            self._program, self._levels = self._grouped(by_term=False)
        self._base_points = document.base_points
        self._concluded = np.flatnonzero([block.is_concluded for block in self._blocks.values()])
        self._places = {name: place for place, name in enumerate(self._blocks)}
        means = {
            name: (self._places[name], self._levels[name].rows.start, shapes)
            for name, block in self._blocks.items()
            if (shapes := tuple(block.output.terms.values()))[0].spike is not None
            and (inference.aggregation, inference.defuzzifier) == ("max", "centroid")
        }
        self._program = self._program._replace(singletons=singletons_of(means.values()))
        self.defuzzifiers = {
            name: defuzzifier(
                tuple(block.output.terms.values()),
                self._levels[name].terms,
                block.output.range,
                self._method,
                inference.samples,
            )
            for name, block in self._blocks.items()
            if name not in means
        }

    def infer(self, values: Floats) -> Inferred:
        return self.total(self.infer_blocks(values))

    def total(self, blocks: Inferred) -> Inferred:
        outputs, matches = blocks
        if self._base_points is None:
            return Inferred(outputs[0], matches[0])
        output, match = np.empty(rows := outputs.shape[1]), np.empty(rows)
        _add_up(self._base_points, self._concluded, outputs, matches, output, match)
        return Inferred(output, match)

    def infer_blocks(self, values: Floats, strengths: Floats = NOT_WANTED) -> Inferred:
        """Each block's output and match index, as [blocks, rows]. It can fill in `strengths`."""
        if not self.defuzzifiers:
            return Inferred(*self._program.fire(values, len(self._blocks), NOT_WANTED, strengths))
        step = _CHUNK_LEVELS // len(self._program.groups)
        if values.shape[1] > step:
            if len(strengths):
                strengths[:] = self.strengths(values)
            chunks = np.split(values, range(step, values.shape[1], step), axis=1)
            parts = [self.infer_blocks(np.ascontiguousarray(chunk)) for chunk in chunks]
            return Inferred(*np.concatenate(parts, axis=2))
        levels = np.empty((len(self._program.groups), values.shape[1]))
        outputs, matches = self._program.fire(values, len(self._blocks), levels, strengths)
        for name, defuzzify in self.defuzzifiers.items():
            outputs[self._places[name]] = defuzzify(levels[self._levels[name].rows])
        return Inferred(outputs, matches)

    def matches(self, values: Floats) -> Floats:
        """Each block's match index [blocks, rows], without the cost of its output."""
        return self._by_term.fire(values, len(self._blocks), NOT_WANTED)[1]

    def heights(self, values: Floats) -> dict[str, Floats]:
        """For each block, each term's strongest rule [terms, rows], after both cuts."""
        heights = self._by_term.heights(values, len(self._blocks))
        return {name: heights[levels.rows] for name, levels in self._terms.items()}

    def strengths(self, values: Floats) -> Floats:
        """The weighted strength [rules, rows] of each of the document's `fuzzy_rules`."""
        return self._every_rule.strengths(values)

    def output_set(self, values: Floats, block: str, positions: ArrayLike) -> Floats:
        """A block's aggregated output set μ [rows, positions]. Under `sum` it can pass 1."""
        grid = point_grid(np.array(positions, np.float64).ravel())
        shapes, (rows, terms) = (
            tuple(self._blocks[block].output.terms.values()),
            self._levels[block],
        )
        levels = self._program.heights(values, len(self._blocks))
        return SampledSet(shapes, terms, grid, self._method).sets(levels[rows])

    def _grouped(self, *, by_term: bool) -> tuple[Program, dict[str, _Levels]]:
        """A program with a level for each term, as `max` aggregation needs, or for each rule."""
        groups: list[tuple[float, float, float, int]] = []
        levels: dict[str, _Levels] = {}
        group_of: dict[str, int] = {}
        for place, (name, (_, output, inference, rules)) in enumerate(self._blocks.items()):
            names, first = list(output.terms), len(groups)
            terms = concluded = [names.index(rule.term) for rule in rules.values()]
            if by_term or not rules:
                terms = list(range(len(names)))
            own = concluded if by_term else range(len(rules))
            group_of |= {id: first + level for id, level in zip(rules, own, strict=True)}
            groups += [(0, inference.ceiling(names[t]), inference.alpha_cut, place) for t in terms]
            levels[name] = _Levels(slice(first, len(groups)), tuple(terms))
        cuts, compiled = np.array(groups, GROUP), self._every_rule.rules.copy()
        compiled["group"] = [group_of[id] for id in self._rules]
        # ALWAYS rules act through the baselines instead, and so stay out of the match index.
        always = np.array([rule.condition is None for rule in self._rules.values()], bool)
        np.maximum.at(cuts["baseline"], compiled["group"][always], compiled["weight"][always])
        compiled["group"][always] = len(groups)  # The kernel's spare level, which nothing reads.
        return self._every_rule._replace(rules=compiled, groups=cuts), levels


@kernel
def _add_up(
    base: float, concluded: Integers, points: Floats, matches: Floats, total: Floats, lowest: Floats
) -> None:
    """A factor in which no rule fires counts 0. If none fires anywhere, there is no output."""
    for row in range(len(total)):
        total[row], lowest[row] = math.nan, 1.0 if len(concluded) else 0.0
    for index in range(len(concluded)):
        factor = np.uint64(concluded[index])
        for row in range(len(total)):
            own, so_far = points[factor, row], total[row]
            added = (so_far if so_far == so_far else base) + own
            total[row] = rewritten(added if own == own else so_far)
            lowest[row] = rewritten(lesser(matches[factor, row], lowest[row]))

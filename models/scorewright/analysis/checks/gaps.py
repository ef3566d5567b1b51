"""Applications for which no rule fires."""

from collections.abc import Container, Iterator
from functools import partial
from itertools import groupby, islice

import numpy as np

from scorewright.analysis.and_only import is_min_max
from scorewright.analysis.checks.findings import Finding, Severity, inputs_of
from scorewright.analysis.probing.applicants import Applicants, Flags, application_of
from scorewright.analysis.probing.axes import Axis
from scorewright.analysis.probing.search import Among, Box, Requirement, Search, Some, opposite
from scorewright.compiled import Floats
from scorewright.document.blocks import RuleBlock
from scorewright.document.inputs import CategoryInput, Input
from scorewright.document.syntax import CrispRule, Rule, is_on
from scorewright.fuzzy.compiler import compile_conditions
from scorewright.model import Model

_BUDGET = 1_000_000  # Requirements looked at in one search: about half a second.
_MOST_GAPS = 3  # Of each kind. Closing one often closes others, so more would be noise.
_MOST_BOXES = 24  # Tried for one gap; formulas can rule out a box that the search allows.
_TRIES = 256  # In one box.
_RANDOM_TRIES = 8_192
_MOST_NAMED = 4  # Inputs, or values of one input, in a message.


def gaps_of(model: Model, applicants: Applicants, impossible: Container[str]) -> Iterator[Finding]:
    """Each rule block has gaps of its own, since the match index is that of the worst."""
    blocks = model.document.blocks
    used = [block for block in blocks.values() if block.is_concluded]
    for block in used or islice(blocks.values(), 1):
        which = f" for `{block.name}`" if model.document.factors else ""
        if any(rule.condition and name not in impossible for name, rule in block.rules.items()):
            yield from _Gaps(model, applicants, block, which).findings()
        else:
            why = "it has no fuzzy rule with a condition that can hold"
            advice = "Add a rule, or fix the dead ones. As it is, the model approves nobody."
            yield Finding("gap", "error", f"The rule base never fires{which}: {why}.", advice)


class _Gaps:
    """Where a crisp rule holds, it decides, so it is no gap if no fuzzy rule fires there."""

    def __init__(self, model: Model, applicants: Applicants, block: RuleBlock, which: str) -> None:
        self._model, self._applicants, self._which = model, applicants, which
        document = model.document
        self._place = list(document.blocks).index(block.name)
        crisp = {id: r for id, r in document.rules_on_inputs.items() if isinstance(r, CrispRule)}
        deciding: dict[str, Rule] = {**block.rules, **crisp}
        rules = [rule for rule in deciding.values() if rule.condition and is_on(rule)]
        self._unfired = [opposite(self._fires(rule)) for rule in rules]
        self._concerning: dict[str, list[Requirement]] = {name: [] for name in document.inputs}
        for rule, unfired in zip(rules, self._unfired, strict=True):
            for name in inputs_of(rule):
                self._concerning[name].append(unfired)
        self._unsettled = False  # Whether boxes were left untried.
        self._crisp = compile_conditions(document.inputs, (r.condition for r in crisp.values()))

    def findings(self) -> Iterator[Finding]:
        applicants, search = self._applicants, Search(_BUDGET)
        complete = applicants.complete
        # Gaps with some width come first, before those at one exact value.
        wide = [
            cells & ~axis.probes or cells
            for axis, cells in zip(applicants.axes, complete, strict=True)
        ]
        found = list(islice(self._regions(search, [], (wide, complete)), _MOST_GAPS))
        # The search sees less under other operators, and may give up; chance can still hit one.
        found = found or list(self._by_chance())
        yield from found
        if not found and (search.gave_up or self._unsettled):
            why = "the rules are too entangled to prove there is none"
            message = f"No gap was found{self._which}, but {why}."
            advice = "Watch the referrals for `low_match`: a gap never approves."
            yield Finding("gap_search_cut_short", "info", message, advice)
        if not found:  # Otherwise it is plain that missing values leave gaps too.
            # A required category is missing only if unknown, which no rule could get approved.
            known = [
                Among(at, complete[at])
                for at, spec in enumerate(self._model.document.inputs.values())
                if spec.type == "category" and spec.is_required
            ]
            lacking = Some(tuple(Among(at, ~cells) for at, cells in enumerate(complete)))
            regions = self._regions(Search(_BUDGET), [lacking, *known], (applicants.everything,))
            yield from islice(regions, _MOST_GAPS)

    def _fires(self, rule: Rule) -> Requirement:
        inference, conditions = self._model.document.inference, self._applicants.conditions
        if isinstance(rule, CrispRule) or not (inference.alpha_cut and is_min_max(inference)):
            return conditions.can_fire(rule)
        assert rule.condition is not None
        return conditions.reaches(rule.condition, inference.alpha_cut / rule.weight)

    def _is_gap(self, values: Floats) -> Flags:
        match = self._model.rules.matches(values)[self._place]
        unmatched: Flags = (match == 0) | (match < self._model.document.inference.alpha_cut)
        return unmatched & ~self._crisp.strengths(values).any(axis=0)

    def _regions(
        self, search: Search, wanted: list[Requirement], stages: tuple[Box, ...]
    ) -> Iterator[Finding]:
        """Gaps that lie apart, from each stage's box in turn. The last box holds the others."""
        whole = stages[-1]
        for stage in stages:
            while found := self._region(search.boxes([*wanted, *self._unfired], stage), whole):
                limits, example = found
                yield self._finding(limits, example, missing=whole is self._applicants.everything)
                wanted.append(Some(tuple(map(opposite, limits))))

    def _region(self, boxes: Iterator[Box], whole: Box) -> tuple[list[Among], Floats] | None:
        for box in islice(boxes, _MOST_BOXES):
            shows = partial(self._is_gap_in, box)
            example = self._applicants.plainest(self._applicants.draw(box, _TRIES), shows)
            if example is not None:
                wider = enumerate(self._widened(box, whole))
                return [Among(at, cells) for at, cells in wider if cells != whole[at]], example
        self._unsettled = next(boxes, None) is not None
        return None

    def _is_gap_in(self, box: Box, values: Floats) -> Flags:
        inside = map(Axis.holds, self._applicants.axes, box, values)
        return np.array(np.all([self._is_gap(values), *inside], axis=0))

    def _widened(self, box: Box, whole: Box) -> Box:
        """Free each input that the gap does not depend on, then add each cell that still is one."""
        search, box = Search(_BUDGET), box.copy()

        def grow(position: int, cells: int) -> None:
            kept, box[position] = box[position], box[position] | cells
            concerned = self._concerning[self._applicants.axes[position].name]
            if search.gave_up or not all(search.settle(one, box) is True for one in concerned):
                box[position] = kept

        for position, cells in enumerate(whole):
            grow(position, cells)
        for position, axis in enumerate(self._applicants.axes):
            for index in axis.chosen(whole[position] & ~box[position]):
                grow(position, 1 << index)
        return box

    def _by_chance(self) -> Iterator[Finding]:
        applicants = self._applicants
        values = applicants.draw(applicants.complete, _RANDOM_TRIES)
        values = np.ascontiguousarray(values[:, ~np.isnan(values).any(axis=0)])
        if (example := applicants.plainest(values, self._is_gap)) is not None:
            yield self._finding([], example, missing=False)

    def _finding(self, limits: list[Among], example: Floats, missing: bool) -> Finding:
        document, axes = self._model.document, self._applicants.axes
        limits = sorted(limits, key=lambda limit: limit.cells.bit_count())
        names = [axes[limit.position].name for limit in limits]
        phrases = [
            f"`{name}` is {_in_words(document.inputs[name], axes[limit.position], limit.cells)}"
            for name, limit in zip(names[:_MOST_NAMED], limits, strict=False)
        ]
        if len(limits) > _MOST_NAMED:
            phrases.append(f"{len(limits) - _MOST_NAMED} more inputs are near the example's")
        where = f"when {' and '.join(phrases)}" if phrases else "for applications like the example"
        output = self._model.rules.infer_blocks(example[:, None].copy()).fuzzy_output[self._place]
        scored = np.isfinite(output[0])
        if document.factors:
            effect = "Only ALWAYS gives these its points" if scored else "It gives these 0 points"
        else:
            effect = "Only ALWAYS gives these a score" if scored else "These get no score"
        severity: Severity = "info" if scored or missing else "warning"
        advice = "Add a rule with `IS MISSING`" if missing else "Widen a term or add a rule"
        return Finding(
            "gap",
            severity,
            f"No rule{self._which} fires {where}. {effect}, and they are never approved.",
            f"{advice}, unless such applications should go to an underwriter.",
            inputs=names,
            example=application_of(document, example),
        )


def _in_words(spec: Input, axis: Axis, cells: int) -> str:
    chosen = axis.chosen(cells & axis.given)
    if isinstance(spec, CategoryInput):
        words = [spec.values[index] for index in chosen]
    else:
        runs = groupby(enumerate(chosen), key=lambda pair: pair[1] - pair[0])
        words = [_stretch(axis, [index for _, index in run]) for _, run in runs]
    if len(words) > _MOST_NAMED:
        words[_MOST_NAMED - 1 :] = ["one of several more"]
    return " or ".join(words + ["missing"] * bool(cells & ~axis.given))


def _stretch(axis: Axis, run: list[int]) -> str:
    """A cell that is no landmark stands for everything between the two on either side."""
    first, last = axis.cells[[run[0], run[-1]]]
    if first == last and first in axis.landmarks:
        return f"exactly {first:.10g}"
    below, above = axis.landmarks[axis.landmarks <= first], axis.landmarks[axis.landmarks >= last]
    ends = []
    if run[0] > 0 and len(below):
        ends.append(f"{'at least' if below[-1] == first else 'over'} {below[-1]:.10g}")
    if run[-1] < axis.present - 1 and len(above):
        ends.append(f"{'at most' if above[0] == last else 'under'} {above[0]:.10g}")
    return " but ".join(ends) or "any number"

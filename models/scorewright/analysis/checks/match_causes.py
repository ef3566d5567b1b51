"""Telling apart the usual reasons for a mean match index outside its band."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from scorewright.analysis.and_only import is_min_max
from scorewright.analysis.checks.findings import inputs_of, listed
from scorewright.analysis.probing.axes import term_degrees
from scorewright.compiled import Floats
from scorewright.document import Document
from scorewright.document.inputs import NumberInput, is_known
from scorewright.document.syntax import is_on
from scorewright.fuzzy.rule_base import RuleBase
from scorewright.model import Model

HEALTHY_MATCH = (0.2, 0.8)
_MOST = 0.8  # "Nearly everyone": the share of rows in one extreme term, or firing one rule.
_STRONG = 0.5  # Well-split terms give every value at least this degree.
_WEAK = _STRONG * _MOST
_OVERLAP = 1.5  # Well-split terms' degrees add up to 1.
_MOST_NAMED = 5


class Cause(NamedTuple):
    code: str
    evidence: str
    advice: str
    rules: Sequence[str] = ()
    inputs: Sequence[str] = ()
    factor: str | None = None


def healthy_match(document: Document) -> tuple[float, float]:
    """Factors have no upper end: one on a category rightly matches every applicant in full."""
    return (HEALTHY_MATCH[0], 1.0) if document.factors else HEALTHY_MATCH


def diagnose(model: Model, values: Floats, is_low: bool) -> Cause:
    """The first cause whose signs show, from the most specific to the most general."""
    signs = _Signs(model, values)
    cause = next(signs.causes_of_low() if is_low else signs.causes_of_high())
    return cause._replace(factor=signs.block.name if model.document.factors else None)


class _Signs:
    def __init__(self, model: Model, values: Floats) -> None:
        self._document, self._values = model.document, values
        # The match index is that of the block that matches worst.
        matches = model.rules.matches(values).mean(axis=1)
        blocks = list(self._document.blocks.values())
        self._place = int(np.where([b.is_concluded for b in blocks], matches, np.inf).argmin())
        self.block, self._mean = blocks[self._place], float(matches[self._place])
        rules = self.block.rules.items()
        self._rules = {name: rule for name, rule in rules if rule.condition and is_on(rule)}
        counted = np.array([name in self._rules for name in self._document.fuzzy_rules], np.bool_)
        self._strengths = model.rules.strengths(values)[counted]
        self._known = {
            name: column[is_known(spec, column)]
            for (name, spec), column in zip(self._document.inputs.items(), values, strict=True)
        }

    def causes_of_low(self) -> Iterator[Cause]:
        if self._document.factors and self._mean >= HEALTHY_MATCH[0]:
            evidence = (
                f"even this factor's own mean is {self._mean:.2f}, but most applicants match "
                "one factor or another poorly"
            )
            advice = "Give every factor a rule for each term of its inputs, and for missing values."
            yield Cause("partial_factors", evidence, advice, inputs=self.block.inputs)
        inputs, few = self.block.inputs, (1 - _MOST) * self._values.shape[1]
        if absent := [name for name in inputs if len(self._known[name]) < few][:_MOST_NAMED]:
            evidence = f"nearly all rows lack {listed(absent)}, and missing values fire nothing"
            yield Cause("missing_data", evidence, "Add rules with `IS MISSING`.", inputs=absent)
        yield from self._piled(inputs)
        if loose := self._numbers_where(inputs, lambda each: each.max(axis=0).mean() < _WEAK):
            evidence = (
                f"the terms of {listed(loose)} are badly split, and most values fall between them"
            )
            advice = "Widen the terms until neighbours cross at about 0.5."
            yield Cause("bad_terms", evidence, advice, inputs=loose)
        yield from self._other_operator(is_low=True)
        unweighted = {name: str(replace(rule, weight=1.0)) for name, rule in self._rules.items()}
        if (mean := self._mean_with(rules=unweighted, locked=None)) >= HEALTHY_MATCH[0]:
            evidence = f"the rules' weights are small, and without them the mean is {mean:.2f}"
            yield Cause("low_weights", evidence, "Scale all weights up.", self._strongest())
        evidence = "the terms cover the data, but the rules describe other applicants than these"
        advice = "Write rules for the common cases, or drop a condition from long rules."
        yield Cause("wrong_rules", evidence, advice)

    def causes_of_high(self) -> Iterator[Cause]:
        leaders = self._strongest()
        inputs = list(dict.fromkeys(n for name in leaders for n in inputs_of(self._rules[name])))
        yield from self._piled(inputs)
        if wide := self._numbers_where(inputs, lambda each: each.sum(axis=0).mean() > _OVERLAP):
            evidence = f"the terms of {listed(wide)} overlap so far that most values are in several"
            advice = "Narrow the terms until neighbours cross at about 0.5."
            yield Cause("bad_terms", evidence, advice, inputs=wide)
        yield from self._other_operator(is_low=False)
        yield from self._opposed()
        means = dict(zip(self._rules, self._strengths.mean(axis=1).tolist(), strict=True))
        if general := [name for name in leaders if means[name] > HEALTHY_MATCH[1]]:
            evidence = f"rules so general that they fire for nearly everyone: {listed(general)}"
        else:
            evidence = f"general rules, of which one fits anyone fully: above all {listed(leaders)}"
        advice = "Add a condition to these rules, or lower their weights."
        yield Cause("general_rules", evidence, advice, general or leaders)

    def _piled(self, inputs: Sequence[str]) -> Iterator[Cause]:
        if piled := [name for name in inputs if self._is_piled(name)][:_MOST_NAMED]:
            evidence = f"the data is piled into an extreme term of {listed(piled)}, or beyond it"
            advice = "See that data and terms have the same units, then move the terms to the data."
            yield Cause("extreme_terms", evidence, advice, inputs=piled)

    def _is_piled(self, name: str) -> bool:
        spec, column = self._document.inputs[name], self._known[name]
        if not isinstance(spec, NumberInput) or not (span := spec.span) or not len(column):
            return False
        at_ends = [column <= span[0], column >= span[1]]
        if len(spec.terms) > 1:
            middles = [np.mean(shape.corners) for shape in spec.terms.values()]
            degrees = term_degrees(name, spec, column)
            # A term that holds across the whole span is too wide, and no extreme.
            across = term_degrees(name, spec, np.linspace(*span, 101)).mean(axis=1)
            for side, term in enumerate((np.argmin(middles), np.argmax(middles))):
                at_ends[side] |= (degrees[term] > _MOST) & (across[term] < _MOST)
        return bool(max(end.mean() for end in at_ends) > _MOST)

    def _numbers_where(self, inputs: Sequence[str], sign: Callable[[Floats], Any]) -> list[str]:
        """The inputs whose degrees [terms, rows] show a sign."""
        return [
            name
            for name in inputs
            if isinstance(spec := self._document.inputs[name], NumberInput)
            and len(spec.terms) > 1
            and len(column := self._known[name])
            and sign(term_degrees(name, spec, column))
        ][:_MOST_NAMED]

    def _other_operator(self, is_low: bool) -> Iterator[Cause]:
        """Whether plain MIN-MAX would do; for rules that are long and half met, a softer AND."""
        inference = self._document.inference
        trial: Any = "min"
        if is_min_max(inference):
            if not is_low or (self._strengths.max(axis=0, initial=0) > 0).mean() < _MOST:
                return
            trial = {"werners": 0.5}
        settings = inference.model_dump(exclude={"or_"}) | {"and": trial}
        mean = self._mean_with(inference=settings)
        if mean >= HEALTHY_MATCH[0] if is_low else mean <= HEALTHY_MATCH[1]:
            spelt = "the minimum" if trial == "min" else "Werners at 0.5"
            evidence = f"the operator: with {spelt} as AND, and its OR, the mean is {mean:.2f}"
            yield Cause("wrong_operator", evidence, "Try that operator, and compare the impact.")

    def _opposed(self) -> Iterator[Cause]:
        """Two rules that are strong together for most rows, and pull to opposite ends."""
        output, names = self.block.output, list(self._rules)
        middles = {term: np.mean(shape.corners) for term, shape in output.terms.items()}
        places = np.array([middles[rule.term] for rule in self._rules.values()])
        strong = (self._strengths > _STRONG).astype(np.float32)
        common = np.argsort(-strong.mean(axis=1), kind="stable")[:100]  # Only these can qualify.
        together = strong[common] @ strong[common].T / strong.shape[1]
        together *= np.abs(places[common, None] - places[common]) > np.ptp(output.range) / 2
        if together.max() > 0.5:
            pair = [names[common[at]] for at in divmod(int(together.argmax()), len(common))]
            evidence = (
                f"a wrong conclusion: {listed(pair)} fire together for {together.max():.0%} "
                "of rows, and conclude opposite things"
            )
            yield Cause("wrong_conclusion", evidence, "Correct one of the two conclusions.", pair)

    def _strongest(self) -> list[str]:
        """The rules that set the match index most often."""
        names, wins = list(self._rules), np.bincount(self._strengths.argmax(axis=0))
        return [names[at] for at in np.argsort(-wins, kind="stable")[:_MOST_NAMED] if wins[at]]

    def _mean_with(self, **sections: Any) -> float:
        rules = RuleBase(self._document.replace(**sections))
        return float(rules.matches(self._values)[self._place].mean())

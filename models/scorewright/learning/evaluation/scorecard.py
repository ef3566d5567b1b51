"""A model's rules as a credit committee reads them: what each is worth, and whom it meets."""

import numpy as np

from scorewright.analysis.report.rule_text import figure, shape_in_words
from scorewright.analysis.statistics.sample import Sample
from scorewright.compiled import Floats
from scorewright.document import Document
from scorewright.document.inference import Output
from scorewright.document.inputs import CategoryInput, Input
from scorewright.document.syntax import FuzzyRule, Is, atoms, is_on
from scorewright.fuzzy.compiler import degrees
from scorewright.learning.summary import FactorSummary, RuleSummary
from scorewright.model import Model

_ROWS_AT_ONCE = 4_096  # So that thousands of rules' strengths fit in memory.
_MOST_VALUES = 12  # Of a group of categories. The model file has the rest.


def describe_factors(model: Model, sample: Sample) -> list[FactorSummary]:
    """The most important first. A model with one `output` has that as its only factor."""
    document, tallies = model.document, _tallies(model, sample)
    outputs = model.rules.infer_blocks(sample.values).fuzzy_output
    spreads = np.nan_to_num(outputs).std(axis=1)
    factors = []
    for (name, block), spread in zip(document.blocks.items(), spreads, strict=True):
        rules = []
        for id, rule in block.rules.items():
            if not is_on(rule):
                continue
            loans, defaults = tallies[id] / rule.weight
            rules.append(
                RuleSummary(
                    id=id,
                    condition=str(rule.condition or "ALWAYS"),
                    thresholds=_thresholds(document, rule),
                    conclusion=rule.term,
                    points=_centroid(block.output, rule.term) if document.factors else None,
                    share=float(loans / len(sample)),
                    default_rate=float(defaults / loans) if loans else None,
                )
            )
        if rules:
            label = document.factors[name].label if document.factors else None
            importance = float(spread / (spreads.sum() or 1))
            factors.append(FactorSummary(name, label or name, importance, rules))
    return sorted(factors, key=lambda factor: -factor.importance)


def _tallies(model: Model, sample: Sample) -> dict[str, Floats]:
    """Each rule's loans and defaults, where a loan counts by how strongly the rule fires."""
    totals = np.zeros((len(model.document.fuzzy_rules), 2))
    for start in range(0, len(sample), _ROWS_AT_ONCE):
        piece = sample[np.arange(start, min(start + _ROWS_AT_ONCE, len(sample)))]
        strengths = model.rules.strengths(piece.values)
        totals += np.column_stack([strengths.sum(axis=1), strengths @ piece.defaulted])
    return dict(zip(model.document.fuzzy_rules, totals, strict=True))


def _centroid(output: Output, term: str) -> float:
    shape = output.terms[term]
    if shape.spike is not None:
        return shape.spike
    positions = np.linspace(*output.range, 10_001)
    heights = degrees(shape, positions) + 1e-12  # A sliver may fall between the positions.
    return round(float(np.average(positions, weights=heights)), 1) + 0.0


def _thresholds(document: Document, rule: FuzzyRule) -> str:
    terms = dict.fromkeys((a.input, a.term) for a in atoms(rule.condition) if isinstance(a, Is))
    return "; ".join(
        f"{name}: {meaning}" if len(terms) > 1 else meaning
        for name, term in terms
        if (meaning := _meaning(document.inputs[name], term))
    )


def _meaning(spec: Input, term: str) -> str | None:
    """None for a category's value, which says it all."""
    if term in spec.special:
        return f"the code {figure(spec.special[term])}"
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

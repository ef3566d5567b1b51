"""A model's rules as a credit committee reads them: what each is worth, and whom it meets."""

import numpy as np

from scorewright.analysis.statistics.sample import Sample
from scorewright.analysis.term_meanings import term_points, thresholds
from scorewright.compiled import Floats
from scorewright.document.syntax import is_on
from scorewright.learning.summary import FactorSummary, RuleSummary
from scorewright.model import Model

_ROWS_AT_ONCE = 4_096  # So that thousands of rules' strengths fit in memory.


def describe_factors(model: Model, sample: Sample) -> list[FactorSummary]:
    """The most important first. A model with one `output` has that as its only factor."""
    document, tallies = model.document, _tallies(model, sample)
    outputs = model.rules.infer_blocks(sample.values).fuzzy_output
    spreads = np.sqrt([sample.mean((o - sample.mean(o)) ** 2) for o in np.nan_to_num(outputs)])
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
                    thresholds=thresholds(document, rule),
                    conclusion=rule.term,
                    points=term_points(block.output, rule.term) if document.factors else None,
                    share=float(loans / sample.weights.sum()),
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
        strengths = model.rules.strengths(piece.values) * piece.weights
        totals += np.column_stack([strengths.sum(axis=1), strengths @ piece.defaulted])
    return dict(zip(model.document.fuzzy_rules, totals, strict=True))

"""Rule bases as tuning tries them, by the thousand, and how each fits some rows."""

from typing import NamedTuple, Self

import numpy as np

from scorewright.analysis.statistics.metrics import fit_logistic, log_losses
from scorewright.analysis.statistics.sample import Sample
from scorewright.compiled import Floats
from scorewright.document import Document
from scorewright.document.blocks import RuleBlock
from scorewright.document.inference import Inference, Output
from scorewright.document.inputs import Input
from scorewright.document.syntax import FuzzyRule
from scorewright.fuzzy.rule_base import Inferred, RuleBase


class Variant(NamedTuple):
    """The parts of a document that a RuleBase reads, without the cost of validating them."""

    inputs: dict[str, Input]
    output: Output
    inference: Inference
    fuzzy_rules: dict[str, FuzzyRule]
    locked: tuple[str, ...]

    @classmethod
    def of(cls, document: Document) -> Self:
        return cls(*(getattr(document, field) for field in cls._fields))

    def into(self, document: Document) -> Document:
        """A rule that did not change keeps the text in which it was written."""
        before, after = document.fuzzy_rules, self.fuzzy_rules
        rules = {
            name: text if before.get(name) == after.get(name) else str(after[name])
            for name, text in document.rules.items()
            if name in after or name not in before
        }
        changed = {"inference": self.inference} if self.inference != document.inference else {}
        return document.replace(inputs=self.inputs, rules=rules, **changed)

    @property
    def base_points(self) -> None:
        return None

    @property
    def blocks(self) -> dict[str, RuleBlock]:
        return {
            self.output.name: RuleBlock(("output",), self.output, self.inference, self.fuzzy_rules)
        }

    def infer(self, values: Floats) -> Inferred:
        return RuleBase(self).infer(values)

    def risk(self, values: Floats) -> Floats:
        """The output from -1, the safe end, to 1. Where no rule fires it is 0."""
        low, high = self.output.range
        risk = np.nan_to_num((2 * self.infer(values).fuzzy_output - low - high) / (high - low))
        return risk if self.output.higher_is == "riskier" else -risk

    def with_settings(self, **settings: object) -> Self:
        return self._replace(inference=self.inference.model_copy(update=settings))

    def loss(self, sample: Sample) -> float:
        """The log loss of all rows together, under the best line that does not slope backwards."""
        risk = self.risk(sample.values)
        intercept, slope = fit_logistic(risk[np.newaxis], sample)[0]
        return float(log_losses(intercept + abs(slope) * risk, sample).sum())

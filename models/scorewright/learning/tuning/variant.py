"""Rule bases as tuning tries them, by the thousand, and how each fits some rows."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from scorewright.analysis.statistics.metrics import fit_logistic, log_losses
from scorewright.analysis.statistics.sample import Sample
from scorewright.compiled import Floats
from scorewright.document import Document
from scorewright.document.blocks import RuleBlock, rule_blocks
from scorewright.document.decision import WEAK_MATCH
from scorewright.document.factors import Factor
from scorewright.document.inference import Inference
from scorewright.document.inputs import Input
from scorewright.document.syntax import FuzzyRule
from scorewright.fuzzy.rule_base import Inferred, RuleBase, Rules
from scorewright.learning.kept_offers import pinned_offers
from scorewright.learning.tuning.factor_cache import FactorCache
from scorewright.model import Model


@dataclass(frozen=True)
class Variant:
    """The parts of a document that tuning changes, without the cost of validating them."""

    inputs: dict[str, Input]
    factors: dict[str, Factor]
    base_points: float | None
    inference: Inference
    fuzzy_rules: dict[str, FuzzyRule]
    start: Document = field(compare=False)
    cache: FactorCache = field(compare=False)

    @classmethod
    def of(cls, model: Model) -> Self:
        start = model.document
        parts = start.inputs, start.factors, start.base_points, start.inference, start.fuzzy_rules
        return cls(*parts, start, FactorCache(model))

    def to_document(self) -> Document:
        """A rule that did not change keeps the text in which it was written."""
        before, after = self.start.fuzzy_rules, self.fuzzy_rules
        rules = {
            name: text if before.get(name) == after.get(name) else str(after[name])
            for name, text in self.start.rules.items()
            if name in after or name not in before
        }
        changed = {
            name: getattr(self, name)
            for name in ("inputs", "factors", "base_points", "inference")
            if getattr(self, name) != getattr(self.start, name)
        }
        if self.start.offers:
            changed["offers"] = pinned_offers(self.start, self.inference)
        return self.start.replace(rules=rules, **changed)

    @property
    def locked(self) -> tuple[str, ...]:
        return self.start.locked

    @cached_property
    def blocks(self) -> dict[str, RuleBlock]:
        return rule_blocks(self.start.output, self.factors, self.inference, self.fuzzy_rules)

    def compile(self) -> RuleBase:
        return RuleBase(Rules(self.inputs, self.blocks, self.fuzzy_rules, self.base_points))

    def covers(self, values: Floats) -> NDArray[np.bool_]:
        """Whether a rule fires; with factors, in each of them, and strongly enough to approve."""
        if not self.factors:
            return self.compile().infer(values).match_index > 0
        least = max(self.start.policy.min_match if self.start.policy else 0.0, WEAK_MATCH)
        matches = [each.match_index >= least for each in self._infer_factors(values)]
        return np.all(matches, axis=0) if matches else np.zeros(values.shape[1], bool)

    def points(self, values: Floats) -> Floats:
        """The base points and the factors'."""
        total = np.full(values.shape[1], self.base_points)
        for each in self._infer_factors(values):
            total += each.fuzzy_output
        return total

    def risk(self, values: Floats, *, adjusted: bool = True) -> Floats:
        """One output from -1, the safe end, to 1, and 0 where no rule fires; or else log-odds.

        Those include the adjustment, or the rules would learn again what the network has.
        """
        if not (output := self.start.output):
            score = self.points(values) + (self.cache.adjustment(values) if adjusted else 0)
            return self.start.scale.log_odds(score)
        low, high = output.range
        fuzzy_output = self.compile().infer(values).fuzzy_output
        risk = np.nan_to_num((2 * fuzzy_output - low - high) / (high - low))
        return risk if output.higher_is == "riskier" else -risk

    def loss(self, sample: Sample) -> float:
        """The log loss of all rows together, under the best line that does not slope backwards."""
        risk = self.risk(sample.values)
        intercept, slope = fit_logistic(risk[np.newaxis], sample)[0]
        return float(sample.weights @ log_losses(intercept + abs(slope) * risk, sample))

    def with_settings(self, **settings: object) -> Self:
        return replace(self, inference=self.inference.model_copy(update=settings))

    def with_factor(self, name: str, **parts: object) -> Self:
        changed = {name: self.factors[name].model_copy(update=parts)}
        return replace(self, factors=self.factors | changed)

    def restored(self, earlier: "Variant", factors: Collection[str]) -> Self:
        """With these factors, their rules and their inputs' terms as they were."""
        read = {name for factor in factors for name in earlier.blocks[factor].inputs}
        return replace(
            self,
            inputs=self.inputs | {name: earlier.inputs[name] for name in read},
            factors=self.factors | {name: earlier.factors[name] for name in factors},
            fuzzy_rules={
                id: rule if rule.output in factors else self.fuzzy_rules[id]
                for id, rule in earlier.fuzzy_rules.items()
                if rule.output in factors or id in self.fuzzy_rules
            },
        )

    def recentred(self, earlier: "Variant", sample: Sample) -> Self:
        """With the earlier mean score, to the nearest point, so that the cut-offs still fit."""
        if self.base_points is None:
            return self
        shift = round(sample.mean(earlier.points(sample.values) - self.points(sample.values)))
        return replace(self, base_points=round(self.base_points + shift, 9)) if shift else self

    def _infer_factors(self, values: Floats) -> list[Inferred]:
        return [
            self.cache.infer(block, self.inputs, values)
            for block in self.blocks.values()
            if block.is_concluded
        ]

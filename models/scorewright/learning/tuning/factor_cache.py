"""Factors' points for the variants that tuning tries, most of which differ in one factor."""

from collections import defaultdict, deque
from collections.abc import Mapping

import numpy as np

from scorewright.compiled import Floats
from scorewright.document.blocks import RuleBlock
from scorewright.document.inputs import Input
from scorewright.document.syntax import is_on
from scorewright.fuzzy.rule_base import Inferred, RuleBase, Rules
from scorewright.model import Model

_KEPT = 2  # Forms of each factor: the present one, and the one on trial.


class FactorCache:
    """It remembers results for the latest `values` that it was given."""

    def __init__(self, model: Model) -> None:
        self._model, self._values = model, np.empty(0)
        self._places = {name: place for place, name in enumerate(model.document.inputs)}
        self._results: defaultdict[str, deque[tuple[Rules, Inferred]]] = defaultdict(
            lambda: deque(maxlen=_KEPT)
        )
        self._adjustment: Floats | None = None

    def infer(self, block: RuleBlock, inputs: Mapping[str, Input], values: Floats) -> Inferred:
        """The factor's points, which are 0 where no rule fires, and its match index."""
        self._turn_to(values)
        rules = {id: rule for id, rule in block.rules.items() if is_on(rule)}
        block = block._replace(rules=rules)
        # A rule base of its own, with only the inputs that it reads.
        alone = Rules({name: inputs[name] for name in block.inputs}, {block.name: block}, rules)
        results = self._results[block.name]
        for earlier, result in results:
            if earlier == alone:
                return result
        own = values[[self._places[name] for name in alone.inputs]]
        points, match_index = RuleBase(alone).infer(own)
        results.append((alone, result := Inferred(np.nan_to_num(points), match_index)))
        return result

    def adjustment(self, values: Floats) -> Floats:
        """The network's points, which tuning never changes."""
        self._turn_to(values)
        if self._adjustment is None:
            self._adjustment = np.zeros(values.shape[1])
            if limit := self._model.document.network_limit:
                network = self._model.scorers["network"].outputs(values)
                self._adjustment = limit * np.tanh(network / limit)
        return self._adjustment

    def _turn_to(self, values: Floats) -> None:
        if values is not self._values:
            self._values, self._adjustment = values, None
            self._results.clear()

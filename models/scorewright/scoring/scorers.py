"""The scorers, behind the one interface that the score and its contributions need."""

from typing import Protocol

import numpy as np

from scorewright.compiled import Floats, Integers, kernel
from scorewright.document import Document
from scorewright.fuzzy.rule_base import RuleBase
from scorewright.neural.network import Perceptron


class Scorer(Protocol):
    def outputs(self, values: Floats) -> Floats:
        """An output for each column of values [inputs, rows], in the scorer's own units."""

    def walk(self, reference: Floats, values: Floats, orders: Integers) -> Floats:
        """The outputs [rows, walks, inputs − 1] on the way from the reference to each row.

        Entry k has the row's values of the inputs `orders[walk, : k + 1]`, and otherwise the
        reference's.
        """


def compile_scorers(document: Document, rules: RuleBase, reference: Floats) -> dict[str, Scorer]:
    """By the names under which summaries and reports show them."""
    scorers: dict[str, Scorer] = {"rules": RuleScorer(rules)}
    if network := document.network:
        scorers["network"] = Perceptron(network, document.inputs)
        unread = set(network.reads) - set(document.scored_inputs)
        if positions := [at for at, name in enumerate(document.inputs) if name in unread]:
            scorers["network"] = _WithFixedInputs(scorers["network"], positions, reference)
    return scorers


class RuleScorer:
    def __init__(self, rules: RuleBase) -> None:
        self._rules = rules

    def outputs(self, values: Floats) -> Floats:
        return self._rules.infer(values).fuzzy_output

    def walk(self, reference: Floats, values: Floats, orders: Integers) -> Floats:
        outputs = self.outputs(_mix(reference, values, orders))
        return outputs.reshape(values.shape[1], len(orders), -1)


class _WithFixedInputs:
    """A network that sees the reference's value of each input whose last rule was deleted."""

    def __init__(self, scorer: Scorer, positions: list[int], reference: Floats) -> None:
        self._scorer, self._positions = scorer, positions
        self._fixed = reference[positions, None]

    def outputs(self, values: Floats) -> Floats:
        return self._scorer.outputs(self._fix(values))

    def walk(self, reference: Floats, values: Floats, orders: Integers) -> Floats:
        return self._scorer.walk(reference, self._fix(values), orders)

    def _fix(self, values: Floats) -> Floats:
        values = values.copy()
        values[self._positions] = self._fixed
        return values


@kernel
def _mix(reference: Floats, values: Floats, orders: Integers) -> Floats:
    """The applicants at each row's stops, as [inputs, rows × walks × stops]."""
    rows, (walks, players) = values.shape[1], orders.shape
    stops = players - 1
    mixed, swapped = np.empty((len(values), rows, walks * stops)), np.empty(walks * stops, np.bool_)
    for position in orders[0]:
        for walk in range(walks):
            passed = False
            for stop in range(stops):
                passed |= orders[walk, stop] == position
                swapped[walk * stops + stop] = passed
        at = np.uint64(position)
        for row in range(rows):
            typical, own = reference[at], values[at, row]
            for stop in range(walks * stops):
                mixed[at, row, stop] = own if swapped[stop] else typical
    return mixed.reshape(len(values), rows * walks * stops)

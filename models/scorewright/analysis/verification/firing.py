"""Firing a block's rules as scikit-fuzzy's own terms and rules, for all rows at once."""

from collections.abc import Mapping, Sequence
from operator import eq, ge, gt, le, lt, ne
from typing import Any, NamedTuple

import numpy as np
from skfuzzy import control
from skfuzzy.control.term import Term, TermAggregate

from scorewright.analysis.verification.membership import membership
from scorewright.compiled import Floats
from scorewright.document.blocks import RuleBlock
from scorewright.document.inference import Inference
from scorewright.document.inputs import CategoryInput, Input
from scorewright.document.spellings import fold
from scorewright.document.syntax import (
    And,
    Comparison,
    Concluded,
    Condition,
    In,
    Is,
    IsMissing,
    Not,
    Or,
    Relation,
)
from scorewright.fuzzy import plain_operators

_POWERS = {"VERY": 2.0, "SOMEWHAT": 0.5}
_COMPARE = {"<": lt, "<=": le, ">": gt, ">=": ge, "=": eq, "!=": ne}


class Fired(NamedTuple):
    """`levels` [levels, rows] are after both cuts, and each acts on its own one of `terms`."""

    strengths: Floats
    match_index: Floats
    levels: Floats
    terms: list[str]


def fire(inputs: Mapping[str, Input], block: RuleBlock, values: Floats) -> Fired:
    inference, rules, rows = block.inference, block.rules.values(), values.shape[1]
    # The rules are computed one by one: building their graph takes minutes for a few hundred.
    simulation = control.ControlSystemSimulation(control.ControlSystem(), cache=False)
    antecedents = _Antecedents(inputs, inference, values, simulation)
    output = control.Consequent(np.arange(2), "output")
    for name in block.output.terms:
        output[name] = np.zeros(2)
        output[name].membership_value[simulation] = np.zeros(rows)
    strengths = np.zeros((len(rules), rows))
    for index, rule in enumerate(rules):
        theirs = control.Rule(antecedents.of(rule.condition, 0.0), output[rule.term] % rule.weight)
        simulation.compute_rule(theirs)
        strengths[index] = theirs.consequent[0].activation[simulation]
    match = strengths[[rule.condition is not None for rule in rules]].max(axis=0, initial=0)
    if inference.aggregation == "max":
        terms = list(block.output.terms)
        levels = np.array([output[name].membership_value[simulation] for name in terms])
    else:
        terms, levels = [rule.term for rule in rules], strengths
    levels = np.fmin(levels, np.array([inference.ceiling(term) for term in terms])[:, None])
    return Fired(strengths, match, np.where(levels < inference.alpha_cut, 0, levels), terms)


class _Antecedents:
    def __init__(
        self, inputs: Mapping[str, Input], inference: Inference, values: Floats, simulation: Any
    ) -> None:
        self._inputs, self._inference = inputs, inference
        self._columns = dict(zip(inputs, values, strict=True))
        self._rows, self._simulation = values.shape[1], simulation

    def of(self, condition: Condition | None, if_missing: float) -> Any:
        """`if_missing` is the degree, 0 or 1, that makes the rule weakest at this place in it."""
        match condition:
            case Not(operand):
                return ~self.of(operand, 1 - if_missing)
            case In(operands):
                return _tree("or", [self.of(operand, if_missing) for operand in operands])
            case And(operands) | Or(operands):
                parts = [self.of(operand, if_missing) for operand in operands]
                return self._joined(isinstance(condition, And), parts)
            case IsMissing(name):
                return self._term(self._missing(name).astype(np.float64))
            case Is(name, term, hedges):
                return self._term(self._degrees(name, term, if_missing), hedges)
            case Concluded(_, _, hedges):
                return self._term(self._columns[condition.input], hedges)
            case Comparison(name, operator, value):
                holds = _COMPARE[operator](self._columns[name], value)
                return self._term(np.where(self._missing(name), if_missing, holds))
            case Relation(name, operator, other):
                holds = _COMPARE[operator](self._values(name), self._values(other))
                missing = self._missing(name) | self._missing(other)
                return self._term(np.where(missing, if_missing, holds))
        return self._term(np.ones(self._rows))

    def _values(self, name: str) -> Any:
        spec, column = self._inputs[name], np.nan_to_num(self._columns[name])
        if isinstance(spec, CategoryInput):
            return np.array(list(map(fold, spec.values)))[column.astype(np.int64)]
        return column

    def _joined(self, is_and: bool, parts: Sequence[Any]) -> Any:
        name, parameter = self._inference.and_ if is_and else self._inference.disjunction
        if name in ("min", "max"):
            return _tree("and" if is_and else "or", parts)
        mu = np.array([part.membership_value[self._simulation] for part in parts])
        if is_and:
            return self._term(plain_operators.ANDS[name](mu, parameter).clip(0, 1))
        return self._term(plain_operators.disjunction(name, parameter, mu).clip(0, 1))

    def _missing(self, name: str) -> Any:
        column = self._columns[name]
        return np.isnan(column) | np.isin(column, self._inputs[name].codes)

    def _degrees(self, name: str, term: str, if_missing: float) -> Floats:
        spec, column, missing = self._inputs[name], self._columns[name], self._missing(name)
        known = np.where(missing, 0, column)
        if isinstance(spec, CategoryInput):
            mu = np.array(spec.degrees_of(term))[known.astype(np.int64)]
        elif term in spec.special:
            mu, missing = column == spec.special[term], np.isnan(column)
        else:
            mu = membership(spec.terms[term], known)
        return np.where(missing, if_missing, mu)

    def _term(self, degrees: Floats, hedges: Sequence[str] = ()) -> Any:
        term = Term("condition", None)
        term.membership_value[self._simulation] = degrees ** np.prod([_POWERS[h] for h in hedges])
        return term


def _tree(kind: str, parts: Sequence[Any]) -> Any:
    """Balanced, because scikit-fuzzy joins two at a time and evaluates by recursion."""
    if len(parts) == 1:
        return parts[0]
    half = len(parts) // 2
    return TermAggregate(_tree(kind, parts[:half]), _tree(kind, parts[half:]), kind)

"""Control systems built with scikit-fuzzy."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from skfuzzy import control
from skfuzzy.control.term import TermAggregate

from scorewright.document.syntax import And, Condition, Is, Not, Or, joined
from scorewright.document.tokens import MAX_NESTING
from scorewright.errors import ScorewrightError
from scorewright.formats.importers.fis import DEFUZZIFIERS
from scorewright.formats.importers.messages import cited, refusal
from scorewright.formats.importers.system import Method, Rule, System, Term, Variable
from scorewright.formats.importers.tracing import traced
from scorewright.formats.importers.translation import Conversion, translate
from scorewright.fuzzy.plain_operators import ANDS, ORS

_ROUNDING = 1e-12

_ANDS, _ORS = ("min", "product", "bounded", "einstein"), ("max", "probor", "bounded", "einstein")


def convert_system(control_system: Any, output: str | None, name: str) -> Conversion:
    source = getattr(control_system, "ctrl", control_system)
    if not isinstance(source, control.ControlSystem):
        raise ScorewrightError("expected a `skfuzzy.control.ControlSystem`")
    system = System(name, "the control system")
    system.inputs = [_variable(antecedent) for antecedent in source.antecedents]
    system.outputs = [_output(consequent) for consequent in source.consequents]
    labels = [variable.name for variable in (*system.inputs, *system.outputs)]
    if repeated := [label for label in labels if labels.count(label) > 1]:
        raise refusal(system.place, f"two variables are labelled {cited(repeated[0])}")
    rules = [node for node in source.graph.nodes() if isinstance(node, control.Rule)]
    for number, rule in enumerate(rules, 1):
        system.rules += _rules(rule, number)
    return translate([system], output, name)


def _variable(source: Any) -> Variable:
    """scikit-fuzzy keeps only a term's samples, and draws straight lines between them."""
    place, universe = f"variable {cited(source.label)}", np.asarray(source.universe, np.float64)
    if len(universe) < 2 or not (np.isfinite(universe).all() and (np.diff(universe) > 0).all()):
        raise refusal(place, "its universe must be two or more rising numbers")
    variable = Variable(str(source.label), place, (float(universe[0]), float(universe[-1])))
    for label, term in source.terms.items():
        mu = np.asarray(term.mf, np.float64)
        shape = traced(universe, mu, _ROUNDING) if np.isfinite(mu).all() else "it holds NaN"
        variable.terms[str(label)] = Term(place, shape)
    return variable


def _output(source: Any) -> Variable:
    output, method = _variable(source), str(source.defuzzify_method)
    output.methods = {
        "defuzzifier": Method(output.place, method, DEFUZZIFIERS.get(method.lower())),
        # Its other accumulations act within a term, which none of our aggregations does.
        "aggregation": _recognised(output.place, source.accumulation_method, ["max"]),
    }
    return output


def _rules(rule: Any, number: int) -> list[Rule]:
    place = f"rule {number}"
    label = rule.label if isinstance(rule.label, str) else f"rule-{number}"
    methods = {
        "and": _recognised(place, rule.and_func, _ANDS, is_and=True),
        "or": _recognised(place, rule.or_func, _ORS),
    }
    premise = _premise(rule.antecedent, place, 0)
    return [
        Rule(label, place, premise, _statement(each.term), float(each.weight), methods)
        for each in rule.consequent
    ]


def _premise(source: Any, place: str, depth: int) -> Condition:
    if not isinstance(source, TermAggregate):
        return _statement(source)
    if depth >= MAX_NESTING:
        raise refusal(place, f"the rule is nested more than {MAX_NESTING} deep")
    if source.kind == "not":
        return Not(_premise(source.term1, place, depth + 1))
    operands, pending = [], [source]
    while pending:
        part = pending.pop()
        if isinstance(part, TermAggregate) and part.kind == source.kind:
            pending += [part.term2, part.term1]
        else:
            operands.append(_premise(part, place, depth + 1))
    return joined(And if source.kind == "and" else Or, operands)


def _statement(term: Any) -> Is:
    return Is(str(term.parent.label), str(term.label))


def _recognised(place: str, function: Any, names: Sequence[str], *, is_and: bool = False) -> Method:
    """An operator is any function there, so it is known by what it gives on a grid of degrees."""
    grid = np.array(np.meshgrid(*[np.linspace(0, 1, 8)] * 2))
    given = np.vectorize(function, [float])(*grid)
    ours = {name: ANDS[name](grid, 0) if is_and else ORS[name](grid) for name in names}
    matches = (name for name in names if abs(ours[name] - given).max() < _ROUNDING)
    return Method(place, getattr(function, "__name__", "function"), next(matches, None))

"""Every step from one application to its decision."""

import math
from collections.abc import Iterator, Mapping
from typing import Any, Literal

import msgspec
import numpy as np

from scorewright.compiled import Floats
from scorewright.document import Document
from scorewright.document.inputs import CategoryInput, Input
from scorewright.document.shapes import all_corners
from scorewright.document.syntax import Is
from scorewright.fuzzy.compiler import UNKNOWN, compile_conditions
from scorewright.model import Model
from scorewright.scoring.result import Result

_POSITIONS = 201  # Across the output range: smooth at the width of a page.


class InputDegrees(msgspec.Struct, frozen=True):
    """`degrees` has every term, and the category or special code that was given."""

    name: str
    label: str | None
    value: float | str | None
    state: Literal["given", "missing", "special", "unknown"]
    derived: bool
    degrees: dict[str, float]
    contribution: float | None


class RuleStrength(msgspec.Struct, frozen=True):
    """A crisp rule's strength is 1, 0, or None where it cannot be decided.

    A rule is `decisive` if it is the strongest for an output term that counts, or crisp and holds.
    """

    id: str
    text: str
    conclusion: str
    weight: float
    strength: float | None
    crisp: bool
    decisive: bool


class OutputSet(msgspec.Struct, frozen=True):
    """`heights` are after both cuts. Singletons stand alone at their `positions`."""

    name: str
    heights: dict[str, float]
    positions: list[float]
    degrees: list[float]
    singletons: bool
    centroid: float | None


class Explanation(msgspec.Struct, frozen=True):
    result: Result
    inputs: list[InputDegrees]
    rules: list[RuleStrength]
    output: OutputSet


def explain(
    model: Model, application: Mapping[str, Any], *, suspended: bool = False
) -> Explanation:
    """Score an application and show the working, or raise an ApplicationError."""
    result = model.score(application, suspended=suspended)
    document, values = model.document, model.read([application]).values
    output = _output_set(model, values, result.fuzzy_output)
    inputs = list(_inputs(document, application, values, result))
    rules = [*_crisp_rules(document, values), *_fuzzy_rules(document, result, output.heights)]
    rules.sort(key=lambda rule: -(UNKNOWN if rule.strength is None else rule.strength))
    return Explanation(result, inputs, rules, output)


def _inputs(
    document: Document, application: Mapping[str, Any], values: Floats, result: Result
) -> Iterator[InputDegrees]:
    terms = [Is(name, term) for name, spec in document.inputs.items() for term in spec.terms]
    found = compile_conditions(document.inputs, terms).strengths(values)[:, 0].tolist()
    degree_of = dict(zip(terms, found, strict=True))
    for (name, spec), number in zip(document.inputs.items(), values[:, 0].tolist(), strict=True):
        degrees = {term: degree_of[Is(name, term)] for term in spec.terms}
        value: float | str | None = number
        state: Literal["given", "missing", "special", "unknown"] = "given"
        if math.isnan(number):
            value, state = None, "missing"
        elif isinstance(spec, CategoryInput) and number in spec.codes:
            value, state = application[name], "unknown"
        elif (own_term := _own_term(spec, number)) is not None:
            degrees[own_term] = 1.0
            value, state = own_term, "special" if number in spec.codes else "given"
        derived, points = spec.formula is not None, result.contributions.get(name)
        yield InputDegrees(name, spec.label, value, state, derived, degrees, points)


def _own_term(spec: Input, number: float) -> str | None:
    if isinstance(spec, CategoryInput):
        return spec.values[int(number)]
    return next((name for name, code in spec.special.items() if code == number), None)


def _crisp_rules(document: Document, values: Floats) -> Iterator[RuleStrength]:
    conditions = [rule.condition for rule in document.crisp_rules.values()]
    truths = compile_conditions(document.inputs, conditions, UNKNOWN).strengths(values)[:, 0]
    for (name, rule), truth in zip(document.crisp_rules.items(), truths.tolist(), strict=True):
        strength = None if truth == UNKNOWN else truth
        yield RuleStrength(name, str(rule), rule.action, 1.0, strength, True, truth == 1)


def _fuzzy_rules(
    document: Document, result: Result, heights: Mapping[str, float]
) -> Iterator[RuleStrength]:
    strengths = {fired.id: fired.strength for fired in result.fired_rules}
    strongest = {document.fuzzy_rules[name].term: strengths[name] for name in reversed(strengths)}
    for name, rule in document.fuzzy_rules.items():
        strength = strengths.get(name, 0.0)
        decisive = heights[rule.term] > 0 and strength == strongest[rule.term]
        yield RuleStrength(name, str(rule), rule.term, rule.weight, strength, False, decisive)


def _output_set(model: Model, values: Floats, centroid: float | None) -> OutputSet:
    output = model.document.output
    singletons = all(shape.spike is not None for shape in output.terms.values())
    corners = all_corners(output.terms.values())
    between = [] if singletons else np.linspace(*output.range, _POSITIONS).tolist()
    positions = np.unique(np.clip(corners + between, *output.range))
    heights = dict(
        zip(output.terms, model.rules.heights(values)[output.name][:, 0].tolist(), strict=True)
    )
    degrees = model.rules.output_set(values, output.name, positions).ravel().tolist()
    return OutputSet(output.name, heights, positions.tolist(), degrees, singletons, centroid)

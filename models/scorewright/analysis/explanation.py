"""Every step from one application to its decision."""

import math
from collections.abc import Iterator, Mapping
from typing import Any, Literal

import msgspec
import numpy as np

from scorewright.compiled import Floats
from scorewright.document import Document
from scorewright.document.blocks import RuleBlock
from scorewright.document.formula import operands_of
from scorewright.document.shapes import all_corners
from scorewright.document.syntax import Is
from scorewright.fuzzy.compiler import UNKNOWN, compile_conditions
from scorewright.fuzzy.rule_base import RuleBase
from scorewright.model import Model
from scorewright.scoring.result import Result
from scorewright.scoring.today import Day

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


class OfferWorking(msgspec.Struct, frozen=True, omit_defaults=True):
    """`value` is as the crisp rules read it, even on a decline.

    It came from a `formula` or a table's `row`, counted from 1, over these `operands`; or from a
    rule block's `output`.
    """

    name: str
    value: float | None
    operands: dict[str, float | str | None]
    formula: str | None = None
    row: int | None = None
    output: OutputSet | None = None


class Explanation(msgspec.Struct, frozen=True, omit_defaults=True):
    """A model has one `output`, or else an output set for each of its `factors`."""

    result: Result
    inputs: list[InputDegrees]
    rules: list[RuleStrength]
    output: OutputSet | None
    factors: list[OutputSet] = []
    offers: list[OfferWorking] = []


def explain(
    model: Model, application: Mapping[str, Any], *, suspended: bool = False, as_of: Day = None
) -> Explanation:
    """Score an application and show the working, or raise an ApplicationError."""
    result = model.score(application, suspended=suspended, as_of=as_of)
    document, batch = model.document, model.read([application], as_of)
    values, variables = batch.values, model.decide(batch, reasons=False).variables
    sets = dict(_output_sets(document.blocks, model.rules, values))
    for name, block in document.offer_blocks.items():
        sets |= _output_sets({name: block}, model.offering.rules[name], variables)
    inputs = list(_inputs(document, document.fields_of(application), values, result))
    rules = [*_crisp_rules(document, variables), *_fuzzy_rules(document, result, sets)]
    rules.sort(key=lambda rule: -(UNKNOWN if rule.strength is None else rule.strength))
    own = (sets.pop(name) for name, block in document.blocks.items() if block.path == ("output",))
    offers = [_offer(document, name, variables, sets.pop(name, None)) for name in document.offers]
    return Explanation(result, inputs, rules, next(own, None), list(sets.values()), offers)


def _offer(
    document: Document, name: str, variables: Floats, output: OutputSet | None
) -> OfferWorking:
    offer, specs, row = document.offers[name], document.variables, None
    numbers = dict(zip(specs, variables[:, 0].tolist(), strict=True))
    read = offer.by or operands_of(document.parsed.offer_formulas.get(name, ()))
    if rows := document.parsed.tables.get(name):
        keys = list(dict.fromkeys(key for each in rows for key in each.conditions))
        holds = dict(zip(keys, compile_conditions(specs, keys).strengths(variables), strict=True))
        matches = (at for at, each in enumerate(rows, 1) if all(map(holds.get, each.conditions)))
        row = next(matches, None)
    operands = {key: specs[key].value_of(numbers[key]) for key in read}
    value = None if math.isnan(numbers[name]) else numbers[name]
    return OfferWorking(name, value, operands, offer.formula, row, output)


def _inputs(
    document: Document, fields: Mapping[str, Any], values: Floats, result: Result
) -> Iterator[InputDegrees]:
    terms = [Is(name, term) for name, spec in document.inputs.items() for term in spec.terms]
    found = compile_conditions(document.inputs, terms).strengths(values)[:, 0].tolist()
    degree_of = dict(zip(terms, found, strict=True))
    for (name, spec), number in zip(document.inputs.items(), values[:, 0].tolist(), strict=True):
        degrees = {term: degree_of[Is(name, term)] for term in spec.terms}
        value = spec.value_of(number)
        state: Literal["given", "missing", "special", "unknown"] = "given"
        if value is None:
            state = "missing"
        elif codes := [code for code, coded in spec.special.items() if coded == number]:
            value, state = codes[0], "special"
        elif number in spec.codes:
            value, state = fields[name], "unknown"
        if isinstance(value, str) and state != "unknown" and spec.type != "date":
            degrees[value] = 1.0
        derived, points = spec.formula is not None, result.contributions.get(name)
        yield InputDegrees(name, spec.label, value, state, derived, degrees, points)


def _crisp_rules(document: Document, values: Floats) -> Iterator[RuleStrength]:
    conditions = [rule.condition for rule in document.crisp_rules.values()]
    truths = compile_conditions(document.variables, conditions, UNKNOWN).strengths(values)[:, 0]
    for (name, rule), truth in zip(document.crisp_rules.items(), truths.tolist(), strict=True):
        strength = None if truth == UNKNOWN else truth
        yield RuleStrength(name, str(rule), rule.action, 1.0, strength, True, truth == 1)


def _fuzzy_rules(
    document: Document, result: Result, sets: Mapping[str, OutputSet]
) -> Iterator[RuleStrength]:
    rules = document.fuzzy_rules | document.offer_rules
    strengths = {rule.id: rule.strength for rule in result.fired_rules}
    strongest = {(rules[id].output, rules[id].term): strengths[id] for id in reversed(strengths)}
    for name, rule in rules.items():
        strength, counts = strengths.get(name, 0.0), sets[rule.output].heights[rule.term] > 0
        decisive = counts and strength == strongest[rule.output, rule.term]
        yield RuleStrength(name, str(rule), rule.term, rule.weight, strength, False, decisive)


def _output_sets(
    blocks: Mapping[str, RuleBlock], rules: RuleBase, values: Floats
) -> Iterator[tuple[str, OutputSet]]:
    levels = rules.heights(values)
    centroids = rules.infer_blocks(values).fuzzy_output[:, 0].tolist()
    for (name, block), centroid in zip(blocks.items(), centroids, strict=True):
        terms, ends = block.output.terms, block.output.range
        singletons = all(shape.spike is not None for shape in terms.values())
        between = [] if singletons else np.linspace(*ends, _POSITIONS).tolist()
        positions = np.unique(np.clip(all_corners(terms.values()) + between, *ends)).tolist()
        heights = dict(zip(terms, levels[name][:, 0].tolist(), strict=True))
        degrees = rules.output_set(values, name, positions).ravel().tolist()
        centroid = None if math.isnan(centroid) else centroid
        yield name, OutputSet(name, heights, positions, degrees, singletons, centroid)

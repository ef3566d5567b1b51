"""From another engine's rule base to a model document, with a note of all that changes."""

import math
from collections import ChainMap
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from scorewright.document import Document, parse_document
from scorewright.document.base import printable, unused_name
from scorewright.document.inference import reaches
from scorewright.document.inputs.common import MAX_TERMS
from scorewright.document.offers import MAX_OFFERS
from scorewright.document.parsed_rules import MAX_CONDITIONS, MAX_ERRORS
from scorewright.document.sections import MAX_RULES
from scorewright.document.shapes import Shape
from scorewright.document.syntax import Atom, Condition, FuzzyRule, Is, Not, atoms, mapped
from scorewright.errors import ErrorDetail, ModelError, suggest
from scorewright.formats.importers.choice import choose_output, find
from scorewright.formats.importers.messages import cited, error_at, refusal
from scorewright.formats.importers.settings import inference_of, overrides
from scorewright.formats.importers.shapes import extent, plainest
from scorewright.formats.importers.system import Rule, System, Variable
from scorewright.formats.importers.tracing import hedged

_EXTREMELY = "`extremely` is fuzzylite's S-shaped hedge; Octave cubes the degree instead"


class Conversion(NamedTuple):
    document: Document
    notes: list[str]


def translate(systems: Sequence[System], output: str | None, fallback_name: str) -> Conversion:
    """One output makes the score and the others offers. Every error raised has its place."""
    system, chosen = choose_output(systems, output)
    document, notes = _Translator(system).convert(chosen, fallback_name)
    if others := [out.name for each in systems if each is not system for out in each.outputs]:
        names = ", ".join(map(cited, others[:20]))
        notes.insert(0, f"left out the other function blocks, with their outputs {names}")
    return Conversion(document, list(dict.fromkeys(notes)))


class _Block(NamedTuple):
    """An output with its rules."""

    range: tuple[float, float]
    terms: dict[str, Shape]
    inference: dict[str, str]


class _Translator:
    def __init__(self, system: System) -> None:
        self._system = system
        self._inputs = {variable.name: variable for variable in system.inputs}
        self._outputs = {variable.name: variable for variable in system.outputs}
        self._shapes = {
            variable.name: {
                name: plainest(term.shape)
                for name, term in variable.terms.items()
                if isinstance(term.shape, Shape)
            }
            for variable in (*system.inputs, *system.outputs)
        }
        self._derived: dict[Is, str] = {}
        self._places = {f"inputs.{printable(each.name)}": each.place for each in system.inputs}
        self._notes = system.notes + [note for each in system.inputs for note in each.notes]
        self._blocks: dict[str, _Block] = {}
        self._rules: dict[str, str] = {}

    def convert(self, output: Variable, fallback_name: str) -> Conversion:
        system, score = self._system, self._add_block(output)
        self._places["output"] = output.place
        offers = self._offers(score)
        data = {
            "format": 2 if offers else 1,
            "name": system.name.replace("/", "-").strip(". ") or fallback_name,
            "inputs": {variable.name: self._input(variable) for variable in system.inputs},
            "output": {"name": output.name, "range": score.range, "terms": score.terms},
            "rules": self._rules,
            **({"offers": offers} if offers else {}),
            **({"inference": score.inference} if score.inference else {}),
        }
        for variable in (*system.inputs, *map(self._outputs.__getitem__, self._blocks)):
            self._notes += [
                f"{term.place}: left out {cited(name)}, which no rule uses: {term.shape}"
                for name, term in variable.terms.items()
                if isinstance(term.shape, str)
            ]
        try:
            return Conversion(parse_document(data), self._notes)
        except ModelError as error:
            raise ModelError(map(self._located, error.errors)) from None

    def _offers(self, score: _Block) -> dict[str, Any]:
        offers: dict[str, Any] = {}
        for output in [each for each in self._system.outputs if each.name not in self._blocks]:
            if len(offers) == MAX_OFFERS:
                raise refusal(output.place, f"a model may have at most {MAX_OFFERS} offers")
            try:
                block = self._add_block(output)
            except ModelError as error:
                cause = error.errors[0].message
                self._notes.append(f"left out the output {cited(output.name)}: {cause}")
                continue
            own = overrides(block.inference, score.inference)
            offers[output.name] = {"range": block.range, "terms": block.terms}
            offers[output.name] |= {"inference": own} if own else {}
            self._places[f"offers.{printable(output.name)}"] = output.place
            self._notes.append(f"{cited(output.name)} is an offer")
        return offers

    def _add_block(self, output: Variable) -> _Block:
        rules, errors = self._own_rules(output), list[ErrorDetail]()
        self._notes += output.notes
        inference = inference_of(output, rules, errors, self._notes)
        ours = self._translated(output, rules, errors)
        if errors:
            raise ModelError(list(dict.fromkeys(errors))[:MAX_ERRORS])
        ends = self._output_range(output)
        terms = self._output_terms(output, ends, {rule.term for rule in ours.values()})
        self._rules |= {id: str(rule) for id, rule in ours.items() if rule.term in terms}
        self._blocks[output.name] = _Block(ends, terms, inference)
        return self._blocks[output.name]

    def _located(self, detail: ErrorDetail) -> ErrorDetail:
        owners = [key for key in self._places if f"{detail.field}.".startswith(f"{key}.")]
        place = self._places[max(owners, key=len)] if owners else self._system.place
        return error_at(place, detail.message)

    def _own_rules(self, output: Variable) -> list[Rule]:
        rules, conditions = [], 0
        for rule in self._system.rules:
            name = rule.conclusion.input
            if (found := find(name, self._outputs)) == output.name:
                rules.append(rule)
                conditions += sum(1 for _ in atoms(rule.premise))
                if len(rules) > MAX_RULES or conditions > MAX_CONDITIONS:
                    limits = f"{MAX_RULES:,} rules and {MAX_CONDITIONS:,} conditions"
                    raise refusal(rule.place, f"a model may have at most {limits}")
            elif found is None:
                message = f"no output {cited(name)}{suggest(name, self._outputs)}"
                raise refusal(rule.place, f"{message} (rules chained by a local are not supported)")
        if not rules:
            raise refusal(output.place, f"no rule concludes {cited(output.name)}")
        return rules

    def _translated(
        self, output: Variable, rules: list[Rule], errors: list[ErrorDetail]
    ) -> dict[str, FuzzyRule]:
        ours: dict[str, FuzzyRule] = {}
        for rule in rules:
            try:
                if rule.premise is None:
                    why = "fuzzylite writes chained outputs so, and they are not supported"
                    raise refusal(rule.place, f"the rule has no condition; {why}")
                condition = mapped(rule.premise, partial(self._condition, place=rule.place))
                term = self._concluded(output, rule)
            except ModelError as error:
                errors += error.errors
                if len(errors) > MAX_ERRORS:
                    break
                continue
            stem = f"{output.name}-{rule.label}" if self._blocks else rule.label
            label = unused_name(stem, ChainMap[str, Any](ours, self._rules))
            ours[label] = FuzzyRule(condition, output.name, term, rule.weight)
            self._places[f"rules.{label}"] = rule.place
        return ours

    def _concluded(self, output: Variable, rule: Rule) -> str:
        if not 0 <= rule.weight <= 1:
            raise refusal(rule.place, "a rule's weight runs from 0 to 1")
        term, hedges = self._term(output, rule.conclusion, rule.place), rule.conclusion.hedges
        if not hedges:
            return term
        if hedges != ("not",):
            raise refusal(rule.place, "a hedged conclusion is not supported: engines differ on it")
        if self._shapes[output.name][term].spike is not None:
            raise refusal(rule.place, "a negated conclusion on a singleton is not supported")
        return self._derive(output, term, hedges, rule.place)

    def _condition(self, premise: Atom, place: str) -> Condition:
        assert isinstance(premise, Is)
        if premise.hedges[:1] == ("not",):
            return Not(self._condition(replace(premise, hedges=premise.hedges[1:]), place))
        if (name := find(premise.input, self._inputs)) is None:
            read = cited(premise.input)
            if output := find(premise.input, self._outputs):
                return self._chained(self._outputs[output], premise, place)
            raise refusal(place, f"no input {read}{suggest(premise.input, self._inputs)}")
        variable = self._inputs[name]
        if premise.term.lower() == "any" and variable.terms and not find("any", variable.terms):
            premise = Is(name, next(iter(variable.terms)), ("any",))
        term = self._term(variable, premise, place)
        if set(premise.hedges) <= {"very", "somewhat"}:
            return Is(name, term, tuple(map(str.upper, premise.hedges)))
        return Is(name, self._derive(variable, term, premise.hedges, place))

    def _chained(self, output: Variable, premise: Is, place: str) -> Condition:
        if output.name not in self._blocks or premise.hedges:
            message = "chained outputs convert only where an offer reads the score's output or an"
            read = cited(output.name)
            raise refusal(place, f"{message} earlier offer, with no hedge; the rule reads {read}")
        self._notes.append(
            "a condition on an output is as true as its term was concluded, as in fuzzylite and "
            "scikit-fuzzy; jFuzzyLogic fuzzifies the output's value again"
        )
        return Is(output.name, self._term(output, premise, place))

    def _term(self, variable: Variable, statement: Is, place: str) -> str:
        if (name := find(statement.term, variable.terms)) is None:
            advice = suggest(statement.term, variable.terms)
            raise refusal(
                place, f"no term {cited(statement.term)} on {cited(variable.name)}{advice}"
            )
        term = variable.terms[name]
        if isinstance(term.shape, str):
            raise refusal(term.place, f"term {cited(name)}: {term.shape}")
        return name

    def _derive(self, variable: Variable, term: str, hedges: tuple[str, ...], place: str) -> str:
        """A new term for a hedge that our rules have no word for."""
        if (key := Is(variable.name, term, hedges)) in self._derived:
            return self._derived[key]
        shapes = self._shapes[variable.name]
        name = "any" if hedges == ("any",) else "_".join([*hedges, term])
        name = unused_name(name, shapes.keys() | variable.terms.keys())
        if len(shapes) >= MAX_TERMS:
            raise refusal(place, f"{cited(variable.name)} would have more than {MAX_TERMS} terms")
        if isinstance(shape := hedged(shapes[term], hedges, self._range(variable)), str):
            raise refusal(place, f"term {cited(name)}: {shape}")
        shapes[name], self._derived[key] = shape, name
        self._notes.append(f"{cited(variable.name)} has a new term for a hedge, {cited(name)}")
        self._notes += [_EXTREMELY] if "extremely" in hedges else []
        return name

    def _range(self, variable: Variable) -> tuple[float, float] | None:
        if variable.range and not variable.range[0] < variable.range[1]:
            message = f"the range of {cited(variable.name)} must run from low to high"
            raise refusal(variable.place, message)
        return variable.range

    def _input(self, variable: Variable) -> dict[str, Any]:
        bounds = zip(("min", "max"), self._range(variable) or (), strict=False)
        finite = {key: bound for key, bound in bounds if math.isfinite(bound)}
        if finite:
            self._notes.append("ranges are now `min` and `max`: a value outside them is an error")
        return {"type": "number", **finite, "terms": self._shapes[variable.name]}

    def _output_range(self, output: Variable) -> tuple[float, float]:
        """An end that is not given comes from the terms as the source writes them."""
        low, high = self._range(output) or (-math.inf, math.inf)
        if math.isfinite(high - low):
            return low, high
        written = [term.shape for term in output.terms.values()]
        spread = [x for shape in written if isinstance(shape, Shape) for x in extent(shape)]
        low = low if math.isfinite(low) else min(spread)
        high = high if math.isfinite(high) else max(spread)
        self._notes.append(
            f"{cited(output.name)} has no range, so it spans its terms: {low:g} to {high:g}"
        )
        return low, high

    def _output_terms(
        self, output: Variable, ends: tuple[float, float], used: set[str]
    ) -> dict[str, Shape]:
        """Without those that cannot move the output, which a model may not have."""
        shapes, kept = self._shapes[output.name], {}
        has_area = any(shapes[name].spike is None for name in used)
        for name, shape in shapes.items():
            place = output.terms[name].place if name in output.terms else output.place
            if not reaches(shape, *ends):
                if shape.spike is not None and name in used:
                    raise refusal(place, f"the singleton {cited(name)} is outside the range")
                lost = ", with its rules" if name in used else ""
                self._notes.append(f"{place}: left out {cited(name)}{lost}: it is 0 in the range")
            elif (shape.spike is None) == has_area:
                kept[name] = shape
            elif name in used:
                message = "is a singleton, which would count for nothing beside terms with an area"
                raise refusal(place, f"{cited(name)} {message}; give it a width")
            else:
                self._notes.append(f"{place}: left out {cited(name)}, which no rule concludes")
        return kept

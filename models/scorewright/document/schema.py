"""The document as a whole: its sections, and what follows from its rules."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from itertools import chain
from typing import Any

from pydantic import ValidationError

from scorewright.document.blocks import RuleBlock, rule_blocks
from scorewright.document.formula import Formula, operands_of
from scorewright.document.hashing import hashed_text
from scorewright.document.inputs import CategoryInput, DateInput, Input, NumberInput
from scorewright.document.parsed_rules import MAX_ERRORS, ParsedRules, parse_rules
from scorewright.document.paths import Steps, path_errors, steps_of, value_at, with_value
from scorewright.document.results import GRADE
from scorewright.document.sections import Sections, errors_between_sections
from scorewright.document.syntax import (
    Comparison,
    Condition,
    CrispRule,
    FuzzyRule,
    Relation,
    Rule,
    atoms,
    is_on,
    names_in,
)
from scorewright.document.validation_errors import schema_errors
from scorewright.errors import ErrorDetail, ModelError

# The sections that parsing the rules reads.
_PARSED = ("inputs", "output", "factors", "grades", "offers", "rules", "locked", "inference")


class Document(Sections):
    """Make one with `parse_document`, which also checks the rules."""

    @cached_property
    def parsed(self) -> ParsedRules:
        return parse_rules(self._dump(*_PARSED))

    @property
    def parsed_rules(self) -> dict[str, Rule]:
        return self.parsed.rules

    @property
    def formulas(self) -> dict[str, Formula]:
        """The formula inputs, each after those that it uses."""
        return self.parsed.formulas

    @cached_property
    def fuzzy_rules(self) -> dict[str, FuzzyRule]:
        """Those that make the score."""
        rules, offered = self.parsed_rules.items(), self.offer_rules
        return {id: r for id, r in rules if isinstance(r, FuzzyRule) and id not in offered}

    @cached_property
    def offer_rules(self) -> dict[str, FuzzyRule]:
        rules = self.parsed_rules.items()
        return {id: r for id, r in rules if isinstance(r, FuzzyRule) and r.output in self.offers}

    @cached_property
    def offer_blocks(self) -> dict[str, RuleBlock]:
        return {
            name: RuleBlock(
                ("offers", name),
                offer.as_output(name),
                offer.settings(self.inference),
                {id: rule for id, rule in self.offer_rules.items() if rule.output == name},
            )
            for name, offer in self.offers.items()
            if offer.terms
        }

    @cached_property
    def blocks(self) -> dict[str, RuleBlock]:
        """The rule blocks, by the names that their rules conclude."""
        return rule_blocks(self.output, self.factors, self.inference, self.fuzzy_rules)

    @cached_property
    def crisp_rules(self) -> dict[str, CrispRule]:
        """Those that are on."""
        rules = self.parsed_rules.items()
        return {id: rule for id, rule in rules if isinstance(rule, CrispRule) and is_on(rule)}

    @cached_property
    def rules_on_inputs(self) -> dict[str, Rule]:
        """The score's rules, and the crisp rules that test inputs alone, one at a time."""
        return {
            id: rule
            for id, rule in self.parsed_rules.items()
            if id not in self.offer_rules
            and all(name in self.inputs for name in names_in(rule.condition))
            and not any(isinstance(atom, Relation) for atom in atoms(rule.condition))
        }

    @cached_property
    def read_after_score(self) -> tuple[str, ...]:
        """The variables that crisp rules and offers read."""
        by_conditions = map(names_in, self._later_conditions())
        by_formulas = map(operands_of, self.parsed.offer_formulas.values())
        keys = (offer.by for offer in self.offers.values())
        return tuple(dict.fromkeys(chain(*by_conditions, *by_formulas, *keys)))

    @cached_property
    def variables(self) -> dict[str, Input]:
        """The inputs; the results that are read after the score; and last, the offers."""
        number = NumberInput(type="number", optional=True)
        read = (n for n in self.read_after_score if n not in self.inputs and n not in self.offers)
        results: dict[str, Input] = dict.fromkeys((*read, *self.offers), number)
        if GRADE in results and self.grades:
            results[GRADE] = CategoryInput(
                type="category", values=tuple(self.grades), optional=True
            )
        return self.inputs | results

    @cached_property
    def asked_inputs(self) -> dict[str, Input]:
        """Every input but the formulas, which are never taken from the caller."""
        return {name: spec for name, spec in self.inputs.items() if spec.formula is None}

    @cached_property
    def dates(self) -> tuple[str, ...]:
        """The date inputs."""
        return tuple(name for name, spec in self.inputs.items() if isinstance(spec, DateInput))

    @cached_property
    def paths(self) -> dict[str, Steps]:
        """Where each asked input stands in an application."""
        asked = self.asked_inputs.items()
        return {name: steps_of(spec.path) if spec.path else (name,) for name, spec in asked}

    @cached_property
    def is_flat(self) -> bool:
        """Whether an application is just the inputs by name."""
        named = all(steps == (name,) for name, steps in self.paths.items())
        return named and self.other_fields == "refuse"

    def fields_of(self, application: Mapping[str, Any]) -> Mapping[str, Any]:
        """An accepted application's inputs, by name."""
        if self.is_flat:
            return application
        return {name: value_at(application, steps) for name, steps in self.paths.items()}

    def application_of(
        self, fields: Mapping[str, Any], base: Mapping[str, Any] | None = None
    ) -> dict[str, Any]:
        """Inputs by name, put where a caller sends them, in a copy of `base` if there is one."""
        application = dict(base or {})
        if self.is_flat:
            return application | dict(fields)
        for name, value in fields.items():
            application = with_value(application, self.paths[name], value)
        return application

    @cached_property
    def limits(self) -> dict[str, list[float]]:
        """For each input, the numbers that crisp rules and offers compare it with."""
        limits: dict[str, list[float]] = {name: [] for name in self.variables}
        for condition in self._later_conditions():
            for atom in atoms(condition):
                if isinstance(atom, Comparison):
                    limits[atom.input].append(atom.value)
        return limits

    @cached_property
    def scored_inputs(self) -> tuple[str, ...]:
        """The inputs that a fuzzy rule or the network reads, in the document's order."""
        read = {name for block in self.blocks.values() for name in block.inputs}
        # An adjusting network sees the reference value of an input that no rule reads.
        read.update(self.network.reads if self.network and not self.network.limit else ())
        return tuple(name for name in self.inputs if name in read)

    @cached_property
    def idle_inputs(self) -> frozenset[str]:
        """The optional inputs and formulas that nothing reads, on which no decision depends."""
        read = self.with_operands({*self.scored_inputs, *self.read_after_score})
        return frozenset(n for n, spec in self.inputs.items() if not spec.is_required) - read

    @property
    def calibrated(self) -> bool:
        return self.calibration is not None and self.calibration.fitted_to == self.scorers_hash

    @cached_property
    def scorers_hash(self) -> str:
        """Changes with whatever moves the scorers' outputs, but not with wording or policy."""
        used = self.with_operands(self.scored_inputs)
        meaning = {"terms", "special"}
        scorers: dict[str, object] = {
            "inputs": {
                name: self.inputs[name].model_dump(include=meaning, exclude_defaults=True)
                for name in used
            },
            "formulas": {name: self.formulas[name] for name in used & self.formulas.keys()},
            "rules": sorted(map(hashed_text, filter(is_on, self.fuzzy_rules.values()))),
            "network_share": self.network_share,
            "network": self.network and self.network.digest,
            **self.model_dump(mode="json", include={"output", "inference"}, exclude_defaults=True),
        }
        if self.adds_points:
            scorers["points"] = self.base_points, self.scale.model_dump()
            scorers["factors"] = {
                name: factor.model_dump(mode="json", exclude={"label"}, exclude_defaults=True)
                for name, factor in self.factors.items()
            }
        return _sha256(json.dumps(scorers, sort_keys=True))[:16]

    @cached_property
    def content_hash(self) -> str:
        """SHA-256 of the canonical JSON."""
        return _sha256(self.canonical_json())

    def to_data(self) -> dict[str, Any]:
        """Plain data with the keys that were given, for `parse_document` to read back."""
        return self._dump(*type(self).model_fields)

    def canonical_json(self) -> str:
        return json.dumps(self.to_data(), ensure_ascii=False, separators=(",", ":"))

    def replace(self, **sections: Any) -> "Document":
        """A validated copy with these sections, as data or parsed; None removes one."""
        kept = {name: getattr(self, name) for name in self.model_fields_set}
        parsed = self.parsed if sections.keys().isdisjoint(_PARSED) else None
        return parse_document(kept | sections, parsed=parsed)

    def calibrated_as(self, same: "Document") -> "Document":
        """Still calibrated if `same` was, which gives the same outputs in other words."""
        if not (same.calibration and same.calibrated):
            return self
        fitted = same.calibration.model_copy(update={"fitted_to": self.scorers_hash})
        return self.replace(calibration=fitted)

    def with_operands(self, names: Iterable[str]) -> set[str]:
        """These inputs, and all that they are worked out from."""
        found = set(names)
        for name, formula in reversed(self.formulas.items()):
            found.update(operands_of(formula) if name in found else ())
        return found

    def with_formulas_over(self, names: Iterable[str]) -> set[str]:
        """These inputs, and all that are worked out from them."""
        found = set(names)
        for name, formula in self.formulas.items():
            if not found.isdisjoint(operands_of(formula)):
                found.add(name)
        return found

    def _later_conditions(self) -> Iterator[Condition | None]:
        yield from (rule.condition for rule in (self.crisp_rules | self.offer_rules).values())
        yield from (key for rows in self.parsed.tables.values() for r in rows for key in r.keys)

    def _dump(self, *sections: str) -> dict[str, Any]:
        return self.model_dump(
            mode="json", include=set(sections), exclude_unset=True, exclude_none=True
        )


def parse_document(
    data: Any, earlier_errors: Iterable[ErrorDetail] = (), *, parsed: ParsedRules | None = None
) -> Document:
    """Validate plain data, or raise a ModelError with every error that it has.

    `parsed` are its rules, if they have been parsed before.
    """
    errors = list(earlier_errors)
    try:
        document = Document.model_validate(data)
    except ValidationError as error:
        errors += schema_errors(error)
        # Without a mapping of inputs, every name in every rule would be one more error.
        has_inputs = isinstance(data, dict) and isinstance(data.get("inputs"), dict)
        if has_inputs and isinstance(data.get("output", {}), dict):
            errors += parse_rules(data).errors
        raise ModelError(errors[:MAX_ERRORS]) from None
    if parsed:
        vars(document)["parsed"] = parsed
    errors += [
        *document.parsed.errors,
        *path_errors(document.paths),
        *errors_between_sections(document),
    ]
    if errors:
        raise ModelError(errors[:MAX_ERRORS])
    return document


def _sha256(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()

"""The document as a whole, and the checks that span its sections."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from itertools import chain
from typing import Annotated, Any, Literal

from pydantic import Field, ValidationError, field_validator

from scorewright.document.base import Count, Name, Section, Text
from scorewright.document.blocks import RuleBlock, rule_blocks
from scorewright.document.decision import Blend, Calibration, Line, Points, Policy, Scale
from scorewright.document.factors import MAX_FACTORS, Factor
from scorewright.document.formula import Formula, operands_of
from scorewright.document.hashing import hashed_text
from scorewright.document.inference import Inference, Output
from scorewright.document.inputs import CategoryInput, DateInput, Input, NumberInput
from scorewright.document.network import Network
from scorewright.document.offers import MAX_OFFERS, Grades, Offer
from scorewright.document.parsed_rules import MAX_ERRORS, ParsedRules, parse_rules
from scorewright.document.paths import Steps, path_errors, steps_of, value_at, with_value
from scorewright.document.results import GRADE, PROBABILITY, SCORE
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
from scorewright.document.training import Training
from scorewright.document.validation_errors import schema_errors
from scorewright.errors import ErrorDetail, ModelError

FORMAT = 2
MAX_INPUTS = 1_000  # Several times the widest bureau extract that one model would take.
MAX_RULES = 5_000  # Ten times a very large rule base.
# The sections that parsing the rules reads.
_PARSED = ("inputs", "output", "factors", "grades", "offers", "rules", "locked", "inference")


class Document(Section):
    """Make one with `parse_document`, which also checks the rules."""

    format: Count
    name: Name
    description: Text | None = None
    inputs: Annotated[dict[Name, Input], Field(min_length=1, max_length=MAX_INPUTS)]
    other_fields: Literal["refuse", "ignore"] = "refuse"
    output: Output | None = None
    base_points: Points | None = None
    factors: Annotated[dict[Name, Factor], Field(max_length=MAX_FACTORS)] = {}
    grades: Grades = {}
    offers: Annotated[dict[Name, Offer], Field(max_length=MAX_OFFERS)] = {}
    rules: Annotated[dict[Name, Text], Field(max_length=MAX_RULES)]
    locked: tuple[Name, ...] = ()
    inference: Inference = Inference()
    scale: Scale = Scale()
    policy: Policy | None = None
    blend: Blend = Blend()
    calibration: Calibration | None = None
    training: Training | None = None
    network: Network | None = None

    @field_validator("format")
    @classmethod
    def _is_known(cls, number: int) -> int:
        if not 1 <= number <= FORMAT:
            raise ValueError(f"this release reads formats 1 to {FORMAT}, and not {number}")
        return number

    @field_validator("name")
    @classmethod
    def _fits_a_url(cls, name: str) -> str:
        if "/" in name or not name.strip(".") or name != name.strip():
            raise ValueError("a model's name is part of a URL: no `/`, and no spaces at its ends")
        return name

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
    def protected(self) -> tuple[str, ...]:
        return self.training.protected if self.training else ()

    @property
    def network_limit(self) -> float | None:
        """The most points by which the network adjusts a score; None for a blend."""
        return self.network.limit if self.network else None

    @property
    def adds_points(self) -> bool:
        """Whether it has factors or an adjustment, which format 1 has not."""
        return bool(self.factors or self.network_limit)

    @property
    def network_share(self) -> float:
        return self.blend.network_share if self.network and not self.network.limit else 0.0

    @property
    def fuzzy_line(self) -> Line:
        """From the rules' output to log-odds of default, fitted or not."""
        fitted = self.calibration.fuzzy if self.calibration else None
        if self.output:
            return fitted or Line.uncalibrated(self.output)
        return fitted if fitted and self.network_share else self.scale.line.inverse

    @property
    def blend_line(self) -> Line:
        return (self.calibration or Calibration()).blend

    @property
    def higher_is(self) -> Literal["riskier", "safer"]:
        """What a higher output of the rules means."""
        return self.output.higher_is if self.output else "safer"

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
        *(list(_misplaced(document)) or _disagreements(document)),
    ]
    if errors:
        raise ModelError(errors[:MAX_ERRORS])
    return document


def _misplaced(document: Document) -> Iterator[ErrorDetail]:
    """Sections that need each other, or rule each other out."""
    at, factors = ErrorDetail.at, document.factors
    if not (document.output or factors):
        yield at("output", "this is required, unless the model has `factors`")
    if document.output and factors:
        yield at("output", "a model has `factors` or one `output`, and not both")
    if factors and document.base_points is None:
        yield at("base_points", "this is required: the factors' points add to it")
    if not factors and document.base_points is not None:
        yield at("base_points", "only a model with `factors` has this")
    if document.format < 2 and document.adds_points:
        yield at("format", "`factors` and a network's `limit` need `format: 2`")
    if document.format < 2 and (document.grades or document.offers):
        yield at("format", "`grades` and `offers` need `format: 2`")
    if document.blend.model_fields_set and document.network_limit:
        yield at("blend", "a network with a `limit` has no share; to blend, train again with one")
    results = [SCORE, PROBABILITY, *document.factors, *([GRADE] if document.grades else [])]
    results += [document.output.name] if document.output else []
    for name in document.offers:
        if name in document.inputs or name in results:
            owner = "an input" if name in document.inputs else "a factor, output or result"
            yield at(
                f"offers.{name}", f"{owner} has this name, so a rule could not tell them apart"
            )


def _disagreements(document: Document) -> Iterator[ErrorDetail]:
    if document.network:
        yield from document.network.errors(document.inputs)
    higher_is = document.higher_is
    if document.fuzzy_line.slope * (1 if higher_is == "riskier" else -1) <= 0:
        cause = f"its sign disagrees with `higher_is: {higher_is}`; remove `calibration`"
        yield ErrorDetail.at("calibration.fuzzy.slope", f"{cause}, then train again")
    if document.blend_line.slope <= 0:
        yield ErrorDetail.at("calibration.blend.slope", "must be above 0")


def _sha256(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()

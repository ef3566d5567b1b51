"""What outlives a model's fuzzy rules when new ones are learned."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

from scorewright.document import Document, parse_document
from scorewright.document.base import unused_name
from scorewright.document.sections import FORMAT
from scorewright.document.spellings import fold
from scorewright.document.syntax import CrispRule, Rule, names_in
from scorewright.learning.kept_offers import pinned_offers, standalone_rules, with_own_terms


def crisp_part(document: Document) -> Document | None:
    """The crisp rules and offers alone, with every input that they read, if there is any."""
    crisp = (rule for rule in document.parsed_rules.values() if isinstance(rule, CrispRule))
    rules: list[Rule] = [*standalone_rules(document).values(), *crisp]
    read = {*document.read_after_score, *(n for rule in rules for n in names_in(rule.condition))}
    read = document.with_operands(read)
    if read.isdisjoint(document.inputs):
        return None
    factor = unused_name("points", set(map(fold, read)))  # No document is without a fuzzy rule.
    baseline = {
        "format": FORMAT,
        "name": document.name,
        "inputs": {name: spec for name, spec in document.inputs.items() if name in read},
        "base_points": 0,
        "factors": {factor: {"terms": {"none": {"singleton": 0}}}},
        "rules": {"baseline": f"ALWAYS {factor} IS none"},
    }
    return with_kept_rules(parse_document(baseline), document)


def with_kept_rules(learned: Document, earlier: Document) -> Document:
    """Add the crisp rules, grades and offers. Their names are known outside, so ours give way."""
    offer_rules, inputs = with_own_terms(standalone_rules(earlier), earlier.inputs, learned.inputs)
    changed = {id: str(r) for id, r in offer_rules.items() if r != earlier.offer_rules[id]}
    kept = {id: text for id, text in earlier.rules.items() if id not in earlier.fuzzy_rules}
    factors = _giving_way(learned.factors, earlier.offers)
    rules = {}
    for id, free in _giving_way(learned.rules, kept).items():
        rule = learned.fuzzy_rules[id]
        moved = replace(rule, output=factors[rule.output])
        rules[free] = learned.rules[id] if moved == rule else str(moved)
    return learned.replace(
        inputs=inputs,
        factors={free: learned.factors[name] for name, free in factors.items()},
        grades=earlier.grades or None,
        offers=pinned_offers(earlier, learned.inference) or None,
        rules=rules | kept | changed,
        locked=[id for id in earlier.locked if id in kept] or None,
    )


def _giving_way(names: Collection[str], kept: Collection[str]) -> dict[str, str]:
    taken = {*names, *kept}
    return {name: unused_name(name, taken) if name in kept else name for name in names}


def kept_settings(document: Document) -> dict[str, Any]:
    """Cut-offs are in points, which mean the same risk only on the same scale."""
    data = document.to_data()
    return {key: data[key] for key in ("description", "scale", "policy") if key in data}


def with_kept_shape(learned: Document, earlier: Document) -> Document:
    """Callers go on sending what they sent: inputs keep their paths, and dates are still taken."""
    inputs, protected = dict(learned.inputs), learned.protected
    for name, spec in earlier.asked_inputs.items():
        if name in inputs and spec.path:
            inputs[name] = inputs[name].model_copy(update={"path": spec.path})
        elif name not in inputs and (spec.path or spec.type == "date") and name not in protected:
            inputs[name] = spec.model_copy(update={"optional": True})
    ignores = earlier.other_fields == "ignore"
    return learned.replace(inputs=inputs, other_fields="ignore" if ignores else None)

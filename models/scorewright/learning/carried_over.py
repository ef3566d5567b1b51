"""What outlives a model's fuzzy rules when new ones are learned."""

from collections.abc import Collection, Mapping
from typing import Any

from scorewright.document import Document, parse_document
from scorewright.document.formula import operands_of
from scorewright.document.inputs import fold
from scorewright.document.schema import FORMAT
from scorewright.document.syntax import atoms
from scorewright.formats.importers.system import unused_name


def protected_of(document: Document | None) -> tuple[str, ...]:
    return document.training.protected if document and document.training else ()


def crisp_part(document: Document) -> Document | None:
    """The crisp rules alone, with every input that they read, directly or through a formula."""
    if not document.crisp_rules:
        return None
    read = {atom.input for rule in document.crisp_rules.values() for atom in atoms(rule.condition)}
    for name, formula in reversed(document.formulas.items()):
        read.update(operands_of(formula) if name in read else ())
    factor = unused_name("points", set(map(fold, read)))  # No document is without a fuzzy rule.
    return parse_document(
        {
            "format": FORMAT,
            "name": document.name,
            "inputs": {name: spec for name, spec in document.inputs.items() if name in read},
            "base_points": 0,
            "factors": {factor: {"terms": {"none": {"singleton": 0}}}},
            "rules": beside_crisp_rules({"baseline": f"ALWAYS {factor} IS none"}, document),
        }
    )


def beside_crisp_rules(learned: Mapping[str, str], document: Document) -> dict[str, str]:
    """A crisp rule's id is a reason code, so a learned rule gives way to it."""
    crisp = {id: document.rules[id] for id in document.crisp_rules}
    taken = learned.keys() | crisp.keys()
    return {unused_name(id, taken) if id in crisp else id: learned[id] for id in learned} | crisp


def kept_settings(document: Document) -> dict[str, Any]:
    """Cut-offs are in points, which mean the same risk only on the same scale."""
    data = document.to_data()
    kept = {key: data[key] for key in ("description", "scale", "policy") if key in data}
    locked = [id for id in document.locked if id in document.crisp_rules]
    return kept | ({"locked": locked} if locked else {})


def with_formulas_over(document: Document, names: Collection[str]) -> set[str]:
    found = set(names)
    for name, formula in document.formulas.items():
        if not found.isdisjoint(operands_of(formula)):
            found.add(name)
    return found

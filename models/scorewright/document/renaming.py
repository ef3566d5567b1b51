"""Renaming terms and grades, with everything that names them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import reduce
from operator import getitem
from typing import Any

from scorewright.document.results import GRADE
from scorewright.document.schema import Document, parse_document
from scorewright.document.spellings import fold
from scorewright.document.syntax import Atom, Concluded, FuzzyRule, Is, Rule, mapped_rule
from scorewright.errors import ErrorDetail, ModelError


def renamed(document: Document, path: Sequence[str], names: Mapping[str, str]) -> Document:
    """`path` leads to `grades` or to some `terms`, and `names` maps old ones to new ones.

    No result changes, but for a grade's name.
    """
    data = document.to_data()
    holder = reduce(getitem, path[:-1], data)
    after = [names.get(name, name) for name in holder[path[-1]]]
    if twice := [name for name in after if after.count(name) > 1]:
        field = ".".join(path)
        raise ModelError([ErrorDetail(field, f"{field}: the name `{twice[0]}` is taken")])
    holder[path[-1]] = with_names(holder[path[-1]], names)

    section = path[0]
    owner = GRADE if section == "grades" else holder["name"] if section == "output" else path[1]
    if section != "grades" or GRADE not in document.inputs:  # else rules mean that input
        for id, rule in document.parsed_rules.items():
            if (changed := _rule(rule, section, owner, names)) != rule:
                data["rules"][id] = str(changed)
        if section == "grades":
            _rename_in_tables(data, names)
    if section not in ("inputs", "grades"):
        _rename_in_cuts(document, data, owner, names)
    return parse_document(data).calibrated_as(document)


def with_names(entries: Mapping[str, Any], names: Mapping[str, str]) -> dict[str, Any]:
    return {names.get(name, name): entry for name, entry in entries.items()}


def _rule(rule: Rule, section: str, owner: str, names: Mapping[str, str]) -> Rule:
    is_block = section not in ("inputs", "grades")

    def change(atom: Atom) -> Atom:
        if isinstance(atom, Concluded) and is_block and atom.block == owner:
            return replace(atom, term=names.get(atom.term, atom.term))
        if isinstance(atom, Is) and not is_block and atom.input == owner:
            return replace(atom, term=names.get(atom.term, atom.term))
        return atom

    if isinstance(rule, FuzzyRule) and is_block and rule.output == owner:
        rule = replace(rule, term=names.get(rule.term, rule.term))
    return mapped_rule(rule, change)


def _rename_in_tables(data: dict[str, Any], names: Mapping[str, str]) -> None:
    folded = {fold(old): new for old, new in names.items()}

    def key(cell: Any) -> Any:
        return [*map(key, cell)] if isinstance(cell, list) else folded.get(fold(str(cell)), cell)

    for offer in data.get("offers", {}).values():
        if GRADE in offer.get("by", ()):
            column = offer["by"].index(GRADE)
            for row in offer["table"]:
                row[column] = key(row[column])


def _rename_in_cuts(
    document: Document, data: dict[str, Any], owner: str, names: Mapping[str, str]
) -> None:
    """A λ-cut for each conclusion names terms. Where blocks share one, each gets its own."""
    shared = data.get("inference", {})
    cut = shared.get("lambda_cut")
    is_affected = isinstance(cut, dict) and not cut.keys().isdisjoint({*names, *names.values()})
    if is_affected:
        del shared["lambda_cut"]
    for name, block in (document.blocks | document.offer_blocks).items():
        if isinstance(block.inference.lambda_cut, dict) and (is_affected or name == owner):
            ceilings = block.inference.lambda_cut.items()
            own = {term: height for term, height in ceilings if term in block.output.terms}
            if is_affected or not own.keys().isdisjoint(names):
                settings = reduce(getitem, block.path, data) if block.path[1:] else shared
                if name in document.offers:
                    settings = settings.setdefault("inference", {})
                settings["lambda_cut"] = with_names(own, names if name == owner else {})

"""Rewriting fuzzy rules without OR, which makes them easier to review."""

import math
from dataclasses import replace
from itertools import chain, count, product
from typing import TypeAlias

from scorewright.document import Document
from scorewright.document.base import MAX_NAME_LENGTH
from scorewright.document.inference import Inference
from scorewright.document.sections import MAX_RULES
from scorewright.document.syntax import And, Condition, Not, Or, joined
from scorewright.errors import ScorewrightError

# Conditions that must all hold, each a simple one or its NOT.
Branch: TypeAlias = tuple[Condition, ...]


def and_only(document: Document) -> Document:
    """The same model with one rule for each branch of an OR. Every score stays the same.

    Crisp rules stay whole: split, "true OR unknown" would raise a warning that it does not now.
    So do the rules of offers, which may have operators of their own.
    """
    if not is_min_max(document.inference) or document.inference.aggregation != "max":
        raise ScorewrightError(
            "rules have an AND-only form only under `and: min`, `or: max` and `aggregation: max`; "
            "under this model's operators, splitting a rule would change its output"
        )
    conditions = {id: rule.condition for id, rule in document.fuzzy_rules.items() if rule.condition}
    extra = {id: count_branches(condition) - 1 for id, condition in conditions.items()}
    if len(document.rules) + sum(extra.values()) > MAX_RULES:
        raise ScorewrightError(
            f"the AND-only form would pass the limit of {MAX_RULES:,} rules; "
            f"rule `{max(extra, key=extra.__getitem__)}` adds the most"
        )
    parts = {id: _split(document, id) for id in document.rules}
    rules, locked, taken = {}, [], set(document.rules)
    for id, texts in parts.items():
        numbered = (f"{id[: MAX_NAME_LENGTH - 6]}-{number}" for number in count(1))
        for text in texts:
            name = id if len(texts) == 1 else next(new for new in numbered if new not in taken)
            taken.add(name)
            rules[name] = text
            locked += [name] if id in document.locked else []
    return document.replace(rules=rules, locked=locked or None).calibrated_as(document)


def is_min_max(inference: Inference) -> bool:
    return (inference.and_.name, inference.disjunction.name) == ("min", "max")


def count_branches(condition: Condition, negated: bool = False) -> int:
    """How many `branches` would give at most, without making them."""
    match condition:
        case Not(operand):
            return count_branches(operand, not negated)
        case And(operands) | Or(operands):
            counts = [count_branches(operand, negated) for operand in operands]
            return math.prod(counts) if isinstance(condition, And) != negated else sum(counts)
    return 1


def branches(condition: Condition, negated: bool = False) -> list[Branch]:
    """Under min and max, the condition's degree is the greatest of its branches'."""
    match condition:
        case Not(operand):
            return branches(operand, not negated)
        case And(operands) | Or(operands):
            parts = [branches(operand, negated) for operand in operands]
            if isinstance(condition, And) != negated:
                found = [tuple(dict.fromkeys(chain(*choice))) for choice in product(*parts)]
            else:
                found = list(chain(*parts))
            return list({frozenset(branch): branch for branch in found}.values())
    return [(Not(condition) if negated else condition,)]


def _split(document: Document, id: str) -> list[str]:
    rule = document.fuzzy_rules.get(id)
    if rule is None or rule.condition is None:
        return [document.rules[id]]
    return [str(replace(rule, condition=joined(And, part))) for part in branches(rule.condition)]

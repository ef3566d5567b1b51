"""Dropping rules and conditions, and merging terms, where the fit does not feel it."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from itertools import compress, permutations

import numpy as np

from scorewright.analysis.statistics.sample import Sample
from scorewright.document.inputs import NumberInput, is_known
from scorewright.document.syntax import And, Condition, Is, Not, Or, atoms, is_on, joined
from scorewright.fuzzy.compiler import degrees
from scorewright.learning.tuning.variant import Variant

_UNFELT = 0.1  # In log-likelihood, over all the rows.
_ALIKE = 0.8  # Two terms may merge if they share this much of what either covers.


def drop_rules(variant: Variant, sample: Sample, seed: int) -> Variant:
    """A factor's rules are first tried all together, since one alone would leave a gap."""
    names = _open_rules(variant)
    if variant.factors:
        # Such as a rule for a missing value: these rows cannot say that it is not needed.
        fires = map(np.any, variant.compile().strengths(sample.values))
        names = [name for name in compress(variant.fuzzy_rules, fires) if name in names]
    factors = [variant.blocks[name].rules.keys() for name in variant.factors]
    wholes = [ids for ids in factors if ids <= set(_open_rules(variant))]
    for ids in (*wholes, *({name} for name in names)):
        rest = {id: rule for id, rule in variant.fuzzy_rules.items() if id not in ids}
        variant = _simplest(variant, sample, [replace(variant, fuzzy_rules=rest)])
    return variant


def drop_conditions(variant: Variant, sample: Sample, seed: int) -> Variant:
    for name in _open_rules(variant):
        variant = _simplest(variant, sample, _shortened(variant, name))
    return variant


def merge_terms(variant: Variant, sample: Sample, seed: int) -> Variant:
    """Rules then name one of two like terms. Both stay defined."""
    for name, old, new in _like_terms(variant, sample):
        used = _used_terms(variant)
        if (name, old) in used and (name, new) in used:
            rules = dict(variant.fuzzy_rules)
            for id in _open_rules(variant):
                if condition := rules[id].condition:
                    rules[id] = replace(rules[id], condition=_renamed(condition, name, old, new))
            variant = _simplest(variant, sample, [replace(variant, fuzzy_rules=rules)])
    return variant


def _open_rules(variant: Variant) -> list[str]:
    """A rule that is locked or turned off is so on purpose, and ALWAYS is the safety net."""
    return [
        name
        for name, rule in variant.fuzzy_rules.items()
        if rule.condition and is_on(rule) and name not in variant.locked
    ]


def _simplest(variant: Variant, sample: Sample, simpler: Iterable[Variant]) -> Variant:
    """The first simpler variant that fits as well, leaves nobody out and contradicts nothing."""
    covered, limit = variant.covers(sample.values), cache(lambda: variant.loss(sample) + _UNFELT)
    for other in simpler:
        if (
            _repeats(other) <= _repeats(variant)
            and _adjusted_inputs(other) == _adjusted_inputs(variant)
            and other.covers(sample.values)[covered].all()
            and other.loss(sample) <= limit()
        ):
            return other
    return variant


def _adjusted_inputs(variant: Variant) -> set[str]:
    """The inputs that an adjusting network sees. It would lose one with its last rule."""
    network = variant.start.network
    read = {name for block in variant.blocks.values() for name in block.inputs}
    return read.intersection(network.reads) if network and network.limit else set()


def _repeats(variant: Variant) -> int:
    """How many rules have the conditions of an earlier one in their block."""
    rules = filter(is_on, variant.fuzzy_rules.values())
    counts = Counter((rule.output, frozenset(atoms(rule.condition))) for rule in rules)
    return counts.total() - len(counts)


def _shortened(variant: Variant, name: str) -> Iterator[Variant]:
    rule = variant.fuzzy_rules[name]
    for condition in _less_one(rule.condition):
        shorter = {name: replace(rule, condition=condition)}
        yield replace(variant, fuzzy_rules=variant.fuzzy_rules | shorter)


def _less_one(condition: Condition | None) -> Iterator[Condition]:
    """The condition without one of its parts, in every way."""
    if isinstance(condition, Not):
        yield from map(Not, _less_one(condition.operand))
    elif isinstance(condition, And | Or):
        for index, operand in enumerate(condition.operands):
            before, after = condition.operands[:index], condition.operands[index + 1 :]
            yield joined(type(condition), before + after)
            yield from (type(condition)((*before, part, *after)) for part in _less_one(operand))


def _used_terms(variant: Variant) -> set[tuple[str, str]]:
    rules = (variant.fuzzy_rules[name] for name in _open_rules(variant))
    return {(a.input, a.term) for rule in rules for a in atoms(rule.condition) if isinstance(a, Is)}


def _like_terms(variant: Variant, sample: Sample) -> Iterator[tuple[str, str, str]]:
    for (name, spec), column in zip(variant.inputs.items(), sample.values, strict=True):
        if isinstance(spec, NumberInput):
            known = column[is_known(spec, column)]
            held = {term: degrees(shape, known) for term, shape in spec.terms.items()}
            for old, new in permutations(held, 2):
                pair = held[old], held[new]
                if np.minimum(*pair).sum() > _ALIKE * np.maximum(*pair).sum():
                    yield name, old, new


def _renamed(condition: Condition, name: str, old: str, new: str) -> Condition:
    match condition:
        case Not(operand):
            return Not(_renamed(operand, name, old, new))
        case And(operands) | Or(operands):
            parts = tuple(dict.fromkeys(_renamed(part, name, old, new) for part in operands))
            return joined(type(condition), parts)
        case Is() if (condition.input, condition.term) == (name, old):
            return replace(condition, term=new)
    return condition

"""The warnings that an application's own values can raise."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

from scorewright.document import Document
from scorewright.document.decision import WEAK_MATCH
from scorewright.document.inputs import UNKNOWN_CATEGORY, CategoryInput, Input, NumberInput
from scorewright.document.spellings import fold
from scorewright.document.syntax import (
    Atom,
    Comparison,
    Condition,
    Is,
    IsMissing,
    Or,
    atoms,
    is_on,
    mapped,
    names_in,
)
from scorewright.document.training import InputStatistics
from scorewright.fuzzy.compiler import UNKNOWN, Compiler
from scorewright.fuzzy.membership import Test
from scorewright.fuzzy.registers import Register, least
from scorewright.scoring.result import PolicyWarning

ENOUGH_CASES = 30  # With fewer, training cannot tell what a missing value means.
_ROUNDING = 1e-9

# Each warning, with the register that is 1 where it applies.
Warnings: TypeAlias = Iterator[tuple[PolicyWarning, Register]]


def input_warnings(document: Document, compiler: Compiler) -> Warnings:
    scored = set(document.scored_inputs)
    later = filter(is_on, (document.crisp_rules | document.offer_rules).values())
    crisp = {atom for rule in later for atom in atoms(rule.condition)}
    compared = {name for atom in crisp for name in names_in(atom)}
    coverage = _Coverage(document, compiler)
    statistics = document.training.inputs if document.training else {}
    for name, spec in document.inputs.items():
        if document.adds_points and name in document.idle_inputs:
            continue
        seen = statistics.get(name) or InputStatistics()
        if isinstance(spec, CategoryInput):
            yield from _strange_categories(name, spec, seen if name in scored else None, compiler)
        elif seen.familiar_range:
            low, high = seen.familiar_range
            outside = Or((Comparison(name, "<", low), Comparison(name, ">", high)))
            message = f"`{name}` is far outside what training saw"
            yield PolicyWarning("outside_training", name, message), compiler.degree(outside, 0.0)
        if isinstance(spec, NumberInput) and spec.unreadable:
            warning = PolicyWarning("unreadable", name, f"`{name}` cannot be read as a number")
            yield warning, compiler.is_code(name, spec.special[spec.unreadable])
        if name in scored or name in compared:
            for warning, applies, tests in _rare_cases(name, spec, seen, compiler):
                if name in scored:
                    yield warning, least([applies, *coverage.failures(name, tests)])
                elif tests.isdisjoint(crisp):  # Its absence cannot raise the score.
                    yield warning, applies


def _strange_categories(
    name: str, spec: CategoryInput, seen: InputStatistics | None, compiler: Compiler
) -> Warnings:
    message = f"`{name}` is none of the model's categories, and was scored as missing"
    yield PolicyWarning("unknown_category", name, message), compiler.is_code(name, UNKNOWN_CATEGORY)
    if seen and seen.categories:
        trained_on = {fold(value) for value, count in seen.categories.items() if count}
        unseen = tuple(float(fold(value) not in trained_on) for value in spec.values)
        if any(unseen):
            message = f"`{name}` is a category that training never saw"
            register = compiler.test(name, Test.CATEGORY, unseen, 0.0)
            yield PolicyWarning("unseen_category", name, message), register


def _rare_cases(
    name: str, spec: Input, seen: InputStatistics, compiler: Compiler
) -> Iterator[tuple[PolicyWarning, Register, set[Atom]]]:
    """Each way of being missing that training hardly saw, with the conditions that test for it."""
    because = "and neither a rule nor the training data covers that case"
    if not spec.is_required and seen.missing < ENOUGH_CASES:
        warning = PolicyWarning("missing_value", name, f"`{name}` is missing, {because}")
        yield warning, compiler.is_absent(name), {IsMissing(name)}
    for term, code in spec.special.items():
        if seen.special.get(term, 0) < ENOUGH_CASES and term != getattr(spec, "unreadable", None):
            warning = PolicyWarning("special_code", name, f"`{name}` is a special code, {because}")
            yield warning, compiler.is_code(name, code), {IsMissing(name), Is(name, term)}


class _Firing(NamedTuple):
    """A rule's condition, and the degree from which the rule counts as firing."""

    compiler: Compiler
    condition: Condition
    if_missing: float
    fires_from: float


class _Coverage:
    """Whether a rule fires for an applicant because a value is missing."""

    def __init__(self, document: Document, crisp: Compiler) -> None:
        inference, blocks = document.inference, document.blocks
        fuzzy = Compiler(document.inputs, inference, crisp.assembler)
        floor = max(WEAK_MATCH, inference.alpha_cut)
        rules = [
            _Firing(crisp, rule.condition, UNKNOWN, 1.0) for rule in document.crisp_rules.values()
        ]
        rules += [
            _Firing(fuzzy, rule.condition, 0.0, floor / rule.weight)
            for rule in document.fuzzy_rules.values()
            if rule.condition
            and rule.weight
            and not blocks[rule.output].inference.removes(rule.term)
        ]
        self._rules: defaultdict[Atom, list[_Firing]] = defaultdict(list)
        for rule in rules:
            for atom in set(atoms(rule.condition)):
                self._rules[atom].append(rule)

    def failures(self, name: str, tests: set[Atom]) -> Iterator[Register]:
        """For each rule with one of these tests: above 0 unless it fires, and more for the test."""
        blind = Comparison(name, "=", 0.0)  # Like any ordinary condition, it cannot see why.
        for compiler, condition, if_missing, fires_from in (
            r for t in tests for r in self._rules[t]
        ):
            degree = compiler.degree(condition, if_missing)
            blinded = mapped(condition, lambda atom: blind if atom in tests else atom)
            gain = degree - compiler.degree(blinded, if_missing)
            yield (fires_from - degree).at_least(_ROUNDING - gain)

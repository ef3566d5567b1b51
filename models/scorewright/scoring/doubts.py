"""The doubts that an application's own values can raise."""

from collections.abc import Iterator
from typing import TypeAlias

from scorewright.document import Document
from scorewright.document.inputs import UNKNOWN_CATEGORY, CategoryInput, Input, fold
from scorewright.document.syntax import Atom, Comparison, Is, IsMissing, Or, atoms, is_on
from scorewright.document.training import InputStatistics
from scorewright.fuzzy.compiler import Compiler
from scorewright.fuzzy.membership import Test
from scorewright.fuzzy.registers import Register
from scorewright.scoring.batch import is_required
from scorewright.scoring.result import Doubt

ENOUGH_CASES = 30  # With fewer, training cannot tell what a missing value means.

# Each doubt, with the register that is 1 where it applies.
Doubts: TypeAlias = Iterator[tuple[Doubt, Register]]


def input_doubts(document: Document, compiler: Compiler) -> Doubts:
    rules = filter(is_on, document.parsed_rules.values())
    named = {atom for rule in rules for atom in atoms(rule.condition)}
    scored = set(document.scored_inputs)
    read = scored | {atom.input for atom in named}
    statistics = document.training.inputs if document.training else {}
    for name, spec in document.inputs.items():
        seen = statistics.get(name) or InputStatistics()
        if isinstance(spec, CategoryInput):
            yield from _strange_categories(name, spec, seen if name in scored else None, compiler)
        elif seen.familiar:
            low, high = seen.familiar
            outside = Or((Comparison(name, "<", low), Comparison(name, ">", high)))
            message = f"`{name}` is far outside what training saw"
            yield Doubt("outside_training", name, message), compiler.degree(outside, 0.0)
        if name in read and IsMissing(name) not in named:
            yield from _unforeseen_gaps(name, spec, seen, named, compiler)


def _strange_categories(
    name: str, spec: CategoryInput, seen: InputStatistics | None, compiler: Compiler
) -> Doubts:
    message = f"`{name}` is none of the model's categories, and was scored as missing"
    yield Doubt("unknown_category", name, message), compiler.is_code(name, UNKNOWN_CATEGORY)
    if seen and seen.categories:
        trained_on = {fold(value) for value, count in seen.categories.items() if count}
        unseen = tuple(float(fold(value) not in trained_on) for value in spec.values)
        if any(unseen):
            message = f"`{name}` is a category that training never saw"
            register = compiler.test(name, Test.CATEGORY, unseen, 0.0)
            yield Doubt("unseen_category", name, message), register


def _unforeseen_gaps(
    name: str, spec: Input, seen: InputStatistics, named: set[Atom], compiler: Compiler
) -> Doubts:
    because = "and neither a rule nor the training data covers that case"
    if not is_required(spec) and seen.missing < ENOUGH_CASES:
        doubt = Doubt("missing_value", name, f"`{name}` is missing, {because}")
        yield doubt, compiler.is_absent(name)
    for term, code in {}.items() if isinstance(spec, CategoryInput) else spec.special.items():
        if Is(name, term) not in named and seen.special.get(term, 0) < ENOUGH_CASES:
            doubt = Doubt("special_code", name, f"`{name}` is a special code, {because}")
            yield doubt, compiler.is_code(name, code)

"""Parsed rules. `str()` of any part gives text that parses back to it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias, TypeVar

from scorewright.document.tokens import quote, spell, spell_number


@dataclass(frozen=True, slots=True)
class Is:
    """`term` is a fuzzy term, a category value or a special code's name."""

    input: str
    term: str
    hedges: tuple[str, ...] = ()

    def __str__(self) -> str:
        return " ".join((spell(self.input), "IS", *self.hedges, spell(self.term)))


@dataclass(frozen=True, slots=True)
class IsMissing:
    input: str

    def __str__(self) -> str:
        return f"{spell(self.input)} IS MISSING"


@dataclass(frozen=True, slots=True)
class Comparison:
    input: str
    operator: str
    value: float

    def __str__(self) -> str:
        return f"{spell(self.input)} {self.operator} {spell_number(self.value)}"


@dataclass(frozen=True, slots=True)
class Relation:
    """A comparison of two values, such as `amount > limit`."""

    input: str
    operator: str
    other: str

    def __str__(self) -> str:
        return f"{spell(self.input)} {self.operator} {spell(self.other)}"


@dataclass(frozen=True, slots=True)
class Concluded:
    """The height at which a factor, the output or an offer concluded one of its terms."""

    block: str
    term: str
    hedges: tuple[str, ...] = ()

    @property
    def input(self) -> str:
        """Its key among the document's `variables`. No name holds a control character."""
        return f"{self.block}\t{self.term}"

    def __str__(self) -> str:
        return str(Is(self.block, self.term, self.hedges))


@dataclass(frozen=True, slots=True)
class Not:
    operand: "Condition"

    def __str__(self) -> str:
        return f"NOT {_bracketed(self.operand)}"


@dataclass(frozen=True, slots=True)
class And:
    operands: tuple["Condition", ...]

    def __str__(self) -> str:
        return " AND ".join(map(_bracketed, self.operands))


@dataclass(frozen=True, slots=True)
class Or:
    operands: tuple["Condition", ...]

    def __str__(self) -> str:
        return " OR ".join(map(_bracketed, self.operands))


@dataclass(frozen=True, slots=True)
class In(Or):
    """One value's tests for each member of a list. It is a MAX, whatever the model's OR is."""

    def __str__(self) -> str:
        tests = [str(atom).removeprefix(f"{self.subject} ") for atom in self.operands]
        return f"{self.subject} IN ({', '.join(test.partition(' ')[2] for test in tests)})"

    @property
    def subject(self) -> str:
        first = next(atoms(self))
        return spell(first.block if isinstance(first, Concluded) else first.input)


Atom: TypeAlias = Is | IsMissing | Comparison | Relation | Concluded
Condition: TypeAlias = Atom | Not | And | Or


@dataclass(frozen=True, slots=True)
class FuzzyRule:
    """Without a condition, it is an ALWAYS rule.

    One that ends in OFF has a `weight` of 0, and its written weight in `weight_when_on`.
    """

    condition: Condition | None
    output: str
    term: str
    weight: float = 1.0
    weight_when_on: float | None = None

    def __str__(self) -> str:
        start = "ALWAYS" if self.condition is None else f"IF {self.condition} THEN"
        written, off = (self.weight_when_on, " OFF") if self.weight_when_on else (self.weight, "")
        weight = "" if written == 1 else f" WITH {spell_number(written)}"
        return f"{start} {spell(self.output)} IS {spell(self.term)}{weight}{off}"


@dataclass(frozen=True, slots=True)
class CrispRule:
    condition: Condition
    action: Literal["DECLINE", "REFER"]
    because: str | None = None
    is_off: bool = False

    def __str__(self) -> str:
        because = "" if self.because is None else f" BECAUSE {quote(self.because)}"
        return f"IF {self.condition} THEN {self.action}{because}{' OFF' * self.is_off}"


Rule: TypeAlias = FuzzyRule | CrispRule
AnyRule = TypeVar("AnyRule", bound=Rule)


def atoms(condition: Condition | None) -> Iterator[Atom]:
    """The simple conditions within, from left to right."""
    match condition:
        case Not(operand):
            yield from atoms(operand)
        case And(operands) | Or(operands):
            for operand in operands:
                yield from atoms(operand)
        case Is() | IsMissing() | Comparison() | Relation() | Concluded():
            yield condition


def names_in(condition: Condition | None) -> Iterator[str]:
    """The variables that a condition reads, as often as it does."""
    for atom in atoms(condition):
        yield atom.input
        if isinstance(atom, Relation):
            yield atom.other


def mapped(condition: Condition, change: Callable[[Atom], Condition]) -> Condition:
    """With each atom changed. A list becomes an OR if other conditions replace its conclusions."""
    match condition:
        case Not(operand):
            return Not(mapped(operand, change))
        case And(operands) | Or(operands):
            parts = tuple(mapped(operand, change) for operand in operands)
            pairs = zip(operands, parts, strict=True)
            is_mixed = any(type(old) is Concluded is not type(new) for old, new in pairs)
            return Or(parts) if is_mixed and type(condition) is In else type(condition)(parts)
    return change(condition)


def joined(kind: type[And | Or], operands: Sequence[Condition]) -> Condition:
    return kind(tuple(operands)) if len(operands) > 1 else operands[0]


def mapped_rule(rule: AnyRule, change: Callable[[Atom], Condition]) -> AnyRule:
    """With each of its simple conditions changed."""
    return replace(rule, condition=mapped(rule.condition, change)) if rule.condition else rule


def is_on(rule: Rule) -> bool:
    """OFF turns a rule off, and so does a weight of 0."""
    return not rule.is_off if isinstance(rule, CrispRule) else rule.weight > 0


def turned(rule: Rule, *, on: bool) -> Rule:
    if isinstance(rule, CrispRule):
        return replace(rule, is_off=not on)
    weight = rule.weight or rule.weight_when_on or 1.0
    return replace(rule, weight=weight if on else 0.0, weight_when_on=None if on else weight)


def _bracketed(condition: Condition) -> str:
    return f"({condition})" if type(condition) in (And, Or) else str(condition)

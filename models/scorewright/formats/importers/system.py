"""A rule base as another engine describes it, with the place of each part for messages."""

from collections.abc import Container, Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeAlias

from scorewright.document.shapes import Shape


class Term(NamedTuple):
    """Where we cannot represent the shape, it is the reason why."""

    place: str
    shape: Shape | str


class Method(NamedTuple):
    """An operator or defuzzifier, as the source spells it; `ours` is None if we lack it."""

    place: str
    spelling: str
    ours: str | None


@dataclass
class Variable:
    name: str
    place: str
    range: tuple[float, float] | None = None
    terms: dict[str, Term] = field(default_factory=dict)
    methods: dict[str, Method] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


class Statement(NamedTuple):
    """`x IS NOT VERY low`. Hedges run from the outermost in; a number is a power."""

    variable: str
    term: str
    hedges: tuple[str | float, ...] = ()


class Junction(NamedTuple):
    kind: Literal["and", "or", "not"]
    operands: tuple["Premise", ...]


Premise: TypeAlias = Statement | Junction


class Rule(NamedTuple):
    """One conclusion. `methods` is keyed by the names of our `inference` settings."""

    label: str
    place: str
    premise: Premise | None
    conclusion: Statement
    weight: float
    methods: dict[str, Method]


@dataclass
class System:
    name: str
    place: str
    inputs: list[Variable] = field(default_factory=list)
    outputs: list[Variable] = field(default_factory=list)
    rules: list[Rule] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def parts(premise: Premise | None) -> Iterator[Premise]:
    """The premise and everything within it."""
    if premise is not None:
        yield premise
    if isinstance(premise, Junction):
        for operand in premise.operands:
            yield from parts(operand)


def joined(kind: Literal["and", "or"], operands: list[Premise]) -> Premise:
    return Junction(kind, tuple(operands)) if len(operands) > 1 else operands[0]


def unused_name(name: str, taken: Container[str]) -> str:
    candidate, count = name, 1
    while candidate in taken:
        count += 1
        candidate = f"{name}-{count}"
    return candidate

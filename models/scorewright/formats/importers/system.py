"""A rule base as another engine describes it, with the place of each part for messages."""

from dataclasses import dataclass, field
from typing import NamedTuple

from scorewright.document.shapes import Shape
from scorewright.document.syntax import Condition, Is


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


class Rule(NamedTuple):
    """One conclusion. `methods` is keyed by the names of our `inference` settings.

    Names are as the source spells them, and hedges are those of `tracing.hedged`.
    """

    label: str
    place: str
    premise: Condition | None
    conclusion: Is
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

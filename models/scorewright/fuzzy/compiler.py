"""From parsed conditions to a program for the kernel."""

import math
from collections.abc import Iterable, Mapping

import numpy as np
from numpy.typing import ArrayLike

from scorewright.compiled import Floats
from scorewright.document.dates import TODAY_SCALE
from scorewright.document.formula import Elapsed, Formula
from scorewright.document.inference import Inference
from scorewright.document.inputs import CategoryInput, Input
from scorewright.document.shapes import Shape
from scorewright.document.spellings import fold
from scorewright.document.syntax import (
    And,
    Comparison,
    Concluded,
    Condition,
    In,
    Is,
    IsMissing,
    Not,
    Or,
    Relation,
)
from scorewright.fuzzy.kernel import Operation, Program
from scorewright.fuzzy.membership import Test
from scorewright.fuzzy.operators import conjunction, disjunction
from scorewright.fuzzy.registers import Assembler, Register, greatest

UNKNOWN = 0.5  # Under min, max and 1 − x, this is the third truth value of crisp rules.

_MIN_MAX = Inference()
_NOWHERE = (0.0, math.inf, math.inf, math.inf)  # A trapezoid that never gets to rise.
_OPERATIONS = {
    "+": Operation.ADD,
    "-": Operation.SUBTRACT,
    "*": Operation.MULTIPLY,
    "/": Operation.DIVIDE,
    "MIN": Operation.MIN,
    "MAX": Operation.MAX,
}


class Compiler:
    """Compiles conditions over these inputs, in the order of the rows of `values`."""

    def __init__(
        self,
        inputs: Mapping[str, Input],
        inference: Inference = _MIN_MAX,
        assembler: Assembler | None = None,
    ) -> None:
        self.assembler = assembler or Assembler()
        self._inputs = inputs
        self._positions = {name: position for position, name in enumerate(inputs)}
        self._and, self._or = inference.and_, inference.disjunction

    def rule(self, condition: Condition, if_missing: float, weight: float = 1.0) -> None:
        is_min = isinstance(condition, And) and self._and.name == "min"
        operands = condition.operands if isinstance(condition, And) and is_min else (condition,)
        self.assembler.rule([self.degree(part, if_missing) for part in operands], weight)

    def degree(self, condition: Condition, if_missing: float) -> Register:
        """`if_missing` is what the condition should tend to where it reads a missing value."""
        match condition:
            case Not(operand):
                return 1 - self.degree(operand, 1 - if_missing)
            case And(operands):
                return conjunction(self._and, [self.degree(o, if_missing) for o in operands])
            case In(operands):
                return greatest(self.degree(o, if_missing) for o in operands)
            case Or(operands):
                return disjunction(self._or, [self.degree(o, if_missing) for o in operands])
            case IsMissing(name):
                return self.test(name, Test.TRAPEZOID, _NOWHERE, 1.0)
            case Comparison(name, "!=", value):
                return self.degree(Not(Comparison(name, "=", value)), if_missing)
            case Comparison(name, operator, value):
                return self.test(name, Test.TRAPEZOID, _interval(operator, value), if_missing)
            case Relation():
                return self._relation(condition, if_missing)
            case Concluded(_, _, hedges):
                return _hedged(self.test(condition.input, Test.QUANTITY, (), if_missing), hedges)
            case Is(name, term, hedges):
                return _hedged(self._term(name, term, if_missing), hedges)

    def test(
        self, name: str, test: Test, parameters: tuple[float, ...], if_missing: float
    ) -> Register:
        source, codes = self._positions[name], self._inputs[name].codes
        return self.assembler.condition(test, source, parameters, codes, if_missing)

    def is_code(self, name: str, code: float, if_missing: float = 0.0) -> Register:
        """Tell one special code, or an unknown category, from other ways of being missing."""
        source = self._positions[name]
        return self.assembler.condition(Test.TRAPEZOID, source, (code,) * 4, (), if_missing)

    def is_absent(self, name: str) -> Register:
        """Missing, and not by way of a code."""
        return self.assembler.condition(Test.TRAPEZOID, self._positions[name], _NOWHERE, (), 1.0)

    def formula(self, formula: Formula, known: Mapping[str, Register]) -> Register:
        """NaN where it cannot be worked out. `known` has the operands that are no row yet."""
        stack: list[Register] = []
        for item in formula:
            if isinstance(item, str):
                stack.append(known.get(item) or self.test(item, Test.QUANTITY, (), math.nan))
            elif isinstance(item, Elapsed):
                stack.append(self._elapsed(item))
            elif isinstance(item, float):
                stack.append(self.assembler.constant(item))
            else:
                right = stack.pop()
                stack.append(stack.pop().apply(_OPERATIONS[item.symbol], right))
        return stack.pop()

    def _elapsed(self, item: Elapsed) -> Register:
        """Whole units completed, and negative if the end comes first."""
        cells = {name: self.test(name, Test.QUANTITY, (), math.nan) for name in item.dates}
        cell = cells[item.dates[0]]
        start, end = (
            (cell - _whole(cell)) * TODAY_SCALE if name is None else _whole(cells[name])
            for name in (item.start, item.end)
        )
        if item.unit == "DAYS":
            return end - start
        days = end.apply(Operation.CALENDAR, end) - start.apply(Operation.CALENDAR, start)
        return _whole(days / (32.0 if item.unit == "MONTHS" else 12 * 32.0))

    def _relation(self, relation: Relation, if_missing: float) -> Register:
        names, numbers = (relation.input, relation.other), dict[str, float]()
        left, right = (self._comparable(name, numbers) for name in names)
        above, below = left.apply(Operation.GREATER, right), right.apply(Operation.GREATER, left)
        strict = {">": above, "<=": above, "<": below, ">=": below}.get(relation.operator)
        holds = strict or above + below
        holds = 1 - holds if relation.operator in ("<=", ">=", "=") else holds
        missing = greatest(self.degree(IsMissing(name), 0.0) for name in names)
        return holds.at_most(1 - missing) + missing * if_missing

    def _comparable(self, name: str, numbers: dict[str, float]) -> Register:
        """Two categories share `numbers` for their values, which they may list in any order."""
        if not isinstance(spec := self._inputs[name], CategoryInput):
            return self.test(name, Test.QUANTITY, (), 0.0)
        own = tuple(numbers.setdefault(fold(value), len(numbers)) for value in spec.values)
        return self.test(name, Test.CATEGORY, own, 0.0)

    def _term(self, name: str, term: str, if_missing: float) -> Register:
        spec = self._inputs[name]
        if isinstance(spec, CategoryInput):
            return self.test(name, Test.CATEGORY, spec.degrees_of(term), if_missing)
        if term in spec.special:
            return self.is_code(name, spec.special[term], if_missing)
        return self.test(name, *_shape_test(spec.terms[term]), if_missing)


def compile_conditions(
    inputs: Mapping[str, Input], conditions: Iterable[Condition], if_missing: float = 0.0
) -> Program:
    """A program whose `strengths` are the conditions' degrees under MIN-MAX."""
    compiler = Compiler(inputs)
    for condition in conditions:
        compiler.rule(condition, if_missing)
    return compiler.assembler.program()


def degrees(shape: Shape, positions: ArrayLike) -> Floats:
    """A shape's membership function at these positions."""
    assembler = Assembler()
    test, parameters = _shape_test(shape)
    assembler.rule([assembler.condition(test, 0, parameters, (), math.nan)])
    values = np.array(positions, np.float64).reshape(1, -1)
    return assembler.program().strengths(values).ravel()


def _whole(register: Register) -> Register:
    return register.apply(Operation.TRUNCATE, register)


def _hedged(degree: Register, hedges: tuple[str, ...]) -> Register:
    for hedge in reversed(hedges):
        degree = degree * degree if hedge == "VERY" else degree.root()
    return degree


def _shape_test(shape: Shape) -> tuple[Test, tuple[float, ...]]:
    corners = shape.parameters
    match shape.kind:
        case "falling":
            return Test.TRAPEZOID, (-math.inf, -math.inf, *corners)
        case "rising":
            return Test.TRAPEZOID, (*corners, math.inf, math.inf)
        case "triangle":
            return Test.TRAPEZOID, (*corners[:2], *corners[1:])
        case "singleton":
            return Test.TRAPEZOID, corners * 4
    return Test[shape.kind.upper()], corners


def _interval(operator: str, value: float) -> tuple[float, ...]:
    """A comparison is a trapezoid with vertical edges; `<` ends at the float just before."""
    low = {"=": value, ">=": value, ">": math.nextafter(value, math.inf)}.get(operator, -math.inf)
    high = {"=": value, "<=": value, "<": math.nextafter(value, -math.inf)}.get(operator, math.inf)
    return low, low, high, high

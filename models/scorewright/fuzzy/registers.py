"""Arithmetic on the kernel's registers, written as ordinary Python expressions."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import TypeAlias

import numpy as np

from scorewright.fuzzy.kernel import CONSTANT, GROUP, RULE, STEP, Operation, Program
from scorewright.fuzzy.membership import CONDITION, Test

Operand: TypeAlias = "Register | float"


@dataclass(frozen=True, slots=True)
class Register:
    """A value for each row. An operation on it adds a step to its program."""

    assembler: "Assembler"
    index: int

    def apply(self, operation: Operation, other: Operand) -> "Register":
        return self.assembler.step(operation, self, other)

    def __add__(self, other: Operand) -> "Register":
        return self.apply(Operation.ADD, other)

    def __sub__(self, other: Operand) -> "Register":
        return self.apply(Operation.SUBTRACT, other)

    def __rsub__(self, other: float) -> "Register":
        return self.assembler.constant(other) - self

    def __mul__(self, other: Operand) -> "Register":
        return self.apply(Operation.MULTIPLY, other)

    def __truediv__(self, other: Operand) -> "Register":
        return self.apply(Operation.DIVIDE, other)

    def __pow__(self, other: float) -> "Register":
        return self.apply(Operation.POWER, other)

    def root(self) -> "Register":
        return self.apply(Operation.ROOT, self)

    def at_least(self, other: Operand) -> "Register":
        return self.apply(Operation.MAX, other)

    def at_most(self, other: Operand) -> "Register":
        return self.apply(Operation.MIN, other)


def least(registers: Iterable[Register]) -> Register:
    return reduce(Register.at_most, registers)


def greatest(registers: Iterable[Register]) -> Register:
    return reduce(Register.at_least, registers)


def total(registers: Iterable[Register]) -> Register:
    return reduce(Register.__add__, registers)


class Assembler:
    """Collects a program. Whatever is asked for twice is computed once."""

    def __init__(self) -> None:
        self._registers: dict[object, Register] = {}
        self._constants: list[tuple[int, float]] = []
        self._conditions: list[tuple[float, ...]] = []
        self._steps: list[tuple[int, ...]] = []
        self._rules: list[tuple[float, ...]] = []
        self._table: list[float] = []

    def constant(self, value: float) -> Register:
        register, is_new = self._register(value)
        if is_new:
            self._constants.append((register.index, value))
        return register

    def condition(
        self,
        test: Test,
        source: int,
        parameters: tuple[float, ...],
        codes: tuple[float, ...],
        if_missing: float,
    ) -> Register:
        """Test input number `source`; NaN and its `codes` give `if_missing` instead."""
        register, is_new = self._register((test, source, parameters, codes, if_missing))
        if is_new:
            in_table = test in (Test.POINTS, Test.CATEGORY)
            inline = (*(() if in_table else parameters), 0.0, 0.0, 0.0, 0.0)[:4]
            start = len(self._table)
            self._table += (*parameters, *codes) if in_table else codes
            stretches = start, len(self._table) - len(codes), len(self._table)
            self._conditions.append((test, source, register.index, *inline, if_missing, *stretches))
        return register

    def step(self, operation: Operation, left: Register, right: Operand) -> Register:
        other = right if isinstance(right, Register) else self.constant(right)
        register, is_new = self._register((operation, left.index, other.index))
        if is_new:
            self._steps.append((operation, register.index, left.index, other.index))
        return register

    def rule(self, least_of: Sequence[Register], weight: float = 1.0, group: int = 0) -> None:
        first, second, *rest = [*least_of] + [least_of[0]] * (3 - len(least_of))
        self._rules.append((first.index, second.index, least(rest).index, weight, group))

    def program(self) -> Program:
        return Program(
            np.array(self._constants, CONSTANT),
            np.array(self._conditions, CONDITION),
            np.array(self._steps, STEP),
            np.array(self._rules, RULE),
            np.empty(0, GROUP),
            np.array(self._table, np.float64),
        )

    def _register(self, key: object) -> tuple[Register, bool]:
        if is_new := key not in self._registers:
            self._registers[key] = Register(self, len(self._registers))
        return self._registers[key], is_new

"""Kernels that turn an input's values into degrees: terms, category values and comparisons."""

import math
from enum import IntEnum
from typing import Any

import numpy as np

from scorewright.compiled import Floats, inlined, kernel


class Test(IntEnum):
    """What a condition asks of a value. Curves carry the names that model files use."""

    TRAPEZOID = 0
    CATEGORY = 1
    POINTS = 2
    GAUSSIAN = 3
    TWO_SIDED_GAUSSIAN = 4
    BELL = 5
    SIGMOID = 6
    SIGMOID_DIFFERENCE = 7
    SIGMOID_PRODUCT = 8
    S_CURVE = 9
    Z_CURVE = 10
    PI_CURVE = 11
    QUANTITY = 12


CONDITION = np.dtype(
    [
        ("test", np.int64),
        ("input", np.uint64),
        ("register", np.uint64),
        ("a", np.float64),
        ("b", np.float64),
        ("c", np.float64),
        ("d", np.float64),
        ("if_missing", np.float64),
        # Stretches of the program's table: points or category degrees, then codes for "missing".
        ("table_start", np.int64),
        ("codes_start", np.int64),
        ("codes_stop", np.int64),
    ]
)


@inlined
def fuzzify(
    condition: Any, table: Floats, values: Floats, first: Any, rows: Any, registers: Floats
) -> None:
    """Write one condition's degrees for a block of rows to its register."""
    source, target, if_missing = condition.input, condition.register, condition.if_missing
    test, a, b, c, d = condition.test, condition.a, condition.b, condition.c, condition.d
    start, stop = condition.table_start, condition.codes_start
    # The common tests have loops of their own, which vectorise.
    if test == Test.TRAPEZOID:
        for row in range(rows):
            x = values[source, first + row]
            registers[target, row] = _trapezoid(x, a, b, c, d) if x == x else if_missing
    elif test == Test.CATEGORY:
        for row in range(rows):
            x = values[source, first + row]
            known = 0 <= x < stop - start
            registers[target, row] = table[start + int(x)] if known else if_missing
    elif test == Test.POINTS:
        for row in range(rows):
            x = values[source, first + row]
            registers[target, row] = _points(x, table, start, stop) if x == x else if_missing
    else:
        for row in range(rows):
            x = values[source, first + row]
            registers[target, row] = _curve(test, x, a, b, c, d) if x == x else if_missing
    for position in range(condition.codes_start, condition.codes_stop):
        code = table[position]
        for row in range(rows):
            is_code = values[source, first + row] == code
            registers[target, row] = rewritten(if_missing if is_code else registers[target, row])


@inlined
def _trapezoid(x: float, a: float, b: float, c: float, d: float) -> float:
    # One division serves both sides. Beyond a vertical edge it gives −∞. On one, and along an
    # endless top, it gives NaN, which `lesser` passes over.
    slope = (x - a if x < b else d - x) / (b - a if x < b else d - c)
    return greater(lesser(slope, 1.0), 0.0)


@inlined
def _points(x: float, table: Floats, start: int, stop: int) -> float:
    """Interpolate between (x, μ) pairs. On a vertical edge, the higher degree counts."""
    if x < table[start]:
        return float(table[start + 1])
    at = start
    while at < stop and table[at] < x:
        at += 2
    if at == stop:
        return float(table[stop - 1])
    if table[at] > x:
        share = (x - table[at - 2]) / (table[at] - table[at - 2])
        return float(table[at - 1] + share * (table[at + 1] - table[at - 1]))
    degree = 0.0
    while at < stop and table[at] == x:
        degree = max(degree, table[at + 1])
        at += 2
    return degree


@kernel
def _curve(test: int, x: float, a: float, b: float, c: float, d: float) -> float:
    if test == Test.GAUSSIAN:
        return _gaussian(x, a, b)
    if test == Test.TWO_SIDED_GAUSSIAN:
        return _gaussian(min(x, a), a, b) * _gaussian(max(x, c), c, d)
    if test == Test.BELL:
        return 1.0 / (1.0 + math.pow(abs((x - c) / a), 2.0 * b))
    if test == Test.SIGMOID:
        return _sigmoid(x, a, b)
    if test == Test.SIGMOID_DIFFERENCE:
        return abs(_sigmoid(x, a, b) - _sigmoid(x, c, d))
    if test == Test.SIGMOID_PRODUCT:
        return _sigmoid(x, a, b) * _sigmoid(x, c, d)
    if test == Test.S_CURVE:
        return _s_curve(x, a, b)
    if test == Test.Z_CURVE:
        return _s_curve(-x, -b, -a)
    if test == Test.PI_CURVE:
        return _s_curve(x, a, b) * _s_curve(-x, -d, -c)
    return x


@inlined
def _gaussian(x: float, mean: float, sigma: float) -> float:
    return math.exp(-0.5 * ((x - mean) / sigma) ** 2)


@inlined
def _sigmoid(x: float, slope: float, centre: float) -> float:
    return 1.0 / (1.0 + math.exp(-slope * (x - centre)))


@inlined
def _s_curve(x: float, foot: float, shoulder: float) -> float:
    t = _trapezoid(x, foot, shoulder, math.inf, math.inf)
    return 2.0 * t * t if t < 0.5 else 1.0 - 2.0 * (1.0 - t) ** 2


@inlined
def lesser(a: float, b: float) -> float:
    """One machine instruction, where the built-in `min` takes several. A NaN gives `b`."""
    return a if a < b else b


@inlined
def greater(a: float, b: float) -> float:
    return a if a > b else b


@inlined
def rewritten(value: float) -> float:
    """Store even an unchanged value: LLVM would mask the store, which AMD chips do slowly."""
    return value + 0.0

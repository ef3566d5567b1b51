"""AND and OR, each over all of its operands at once."""

import sys
from collections.abc import Callable, Sequence
from functools import reduce

from scorewright.document.inference import DUALS, Operator
from scorewright.fuzzy.registers import Register, greatest, least, total

Degrees = Sequence[Register]


def conjunction(operator: Operator, degrees: Degrees) -> Register:
    return _ANDS[operator.name](degrees, operator.parameter)


def disjunction(operator: Operator, degrees: Degrees) -> Register:
    # The two usual ones are direct: 1 − (1 − μ) would lose a very small degree.
    if operator.name == "max":
        return greatest(degrees)
    if operator.name == "probor":
        return _probor(degrees)
    dual = next(name for name, its_or in DUALS.items() if its_or == operator.name)
    return 1 - _ANDS[dual]([1 - degree for degree in degrees], operator.parameter)


def _product(degrees: Degrees) -> Register:
    return reduce(Register.__mul__, degrees)


def _probor(degrees: Degrees) -> Register:
    """1 − ∏(1 − μ)."""
    return reduce(lambda a, b: a + b * (1 - a), degrees)


def _mean(degrees: Degrees) -> Register:
    return total(degrees) / len(degrees)


def _yager(degrees: Degrees, p: float) -> Register:
    shortfalls = [1 - degree for degree in degrees]
    # Scaled by the largest, so that a high power does not underflow.
    largest = greatest(shortfalls).at_least(sys.float_info.min)
    norm = total((shortfall / largest) ** p for shortfall in shortfalls) ** (1 / p) * largest
    return 1 - norm.at_most(1)


def _werners(degrees: Degrees, gamma: float) -> Register:
    # γ·min + (1 − γ)·mean, arranged to give exactly 0 or 1 when all the degrees do.
    return least(degrees) + (_mean(degrees) - least(degrees)) * (1 - gamma)


_ANDS: dict[str, Callable[[Degrees, float], Register]] = {
    "min": lambda degrees, _: least(degrees),
    "product": lambda degrees, _: _product(degrees),
    "bounded": lambda degrees, _: (total(degrees) - (len(degrees) - 1)).at_least(0),
    "einstein": lambda degrees, _: reduce(lambda a, b: a * b / ((1 - a) * (1 - b) + 1), degrees),
    "yager": _yager,
    "mean": lambda degrees, _: _mean(degrees),
    "werners": _werners,
    "gamma": lambda degrees, gamma: _product(degrees) ** (1 - gamma) * _probor(degrees) ** gamma,
}

"""The operators in plain NumPy, apart from the engine: to verify it, and to recognise another's.

Operands run along the first axis.
"""

from collections.abc import Callable
from functools import reduce

import numpy as np

from scorewright.compiled import Floats

ANDS: dict[str, Callable[[Floats, float], Floats]] = {
    "min": lambda mu, _: mu.min(0),
    "product": lambda mu, _: mu.prod(0),
    "bounded": lambda mu, _: np.fmax(0, mu.sum(0) - (len(mu) - 1)),
    "einstein": lambda mu, _: reduce(lambda a, b: a * b / (2 - a - b + a * b), mu),
    "yager": lambda mu, p: 1 - np.fmin(1, _norm(1 - mu, p)),
    "mean": lambda mu, _: mu.mean(0),
    "werners": lambda mu, gamma: gamma * mu.min(0) + (1 - gamma) * mu.mean(0),
    "gamma": lambda mu, gamma: mu.prod(0) ** (1 - gamma) * ORS["probor"](mu) ** gamma,
}
ORS: dict[str, Callable[[Floats], Floats]] = {
    "max": lambda mu: mu.max(0),
    "sum": lambda mu: mu.sum(0),
    "probor": lambda mu: reduce(lambda a, b: a + b - a * b, mu),
    "bounded": lambda mu: np.fmin(1, mu.sum(0)),
    "einstein": lambda mu: reduce(lambda a, b: (a + b) / (1 + a * b), mu),
}


def disjunction(name: str, parameter: float, mu: Floats) -> Floats:
    return ORS[name](mu) if name in ORS else 1 - ANDS[name](1 - mu, parameter)


def _norm(values: Floats, p: float) -> Floats:
    """Through logarithms, so that a high power does not underflow."""
    with np.errstate(divide="ignore", over="ignore"):
        return np.asarray(np.exp(np.logaddexp.reduce(p * np.log(values.clip(0)), axis=0) / p))

"""Generated rule bases of any size, with straight terms that every fuzzy engine has."""

import numpy as np
from numpy.random import Generator

import scorewright

TERMS = 4
TRIANGLES = {"low": [0, 0, 50], "medium": [0, 50, 100], "high": [50, 100, 100]}


def random_conditions(random: Generator, inputs: int, rules: int, length: int) -> list[str]:
    def condition() -> str:
        names = random.choice(inputs, length, replace=False)
        return " AND ".join(f"x{name} IS t{random.integers(TERMS)}" for name in names)

    return [condition() for _ in range(rules)]


def rule_base(
    random: Generator, inputs: int, conditions: list[str], monotone: bool = False, **sections: dict
) -> scorewright.Model:
    declared = {"monotone": "safer"} if monotone else {}
    terms = {name: {"triangle": corners} for name, corners in TRIANGLES.items()}
    return scorewright.load(
        {
            "format": 1,
            "name": "generated",
            "inputs": {f"x{k}": _number_input(random) | declared for k in range(inputs)},
            "output": {"name": "risk", "range": [0, 100], "terms": terms},
            "rules": {
                f"r{k}": f"IF {condition} THEN risk IS {random.choice(list(terms))}"
                for k, condition in enumerate(conditions)
            },
            "policy": {"approve_from": 560, "decline_below": 540},
            **sections,
        }
    )


def _number_input(random: Generator) -> dict:
    a, b, c, d = np.sort(random.choice(np.arange(5, 96), 4, replace=False)).tolist()
    terms = {
        "t0": {"trapezoid": [0, 0, a, b]},
        "t1": {"triangle": [a, b, c]},
        "t2": {"triangle": [b, c, d]},
        "t3": {"trapezoid": [c, d, 100, 100]},
    }
    return {"type": "number", "min": 0, "max": 100, "terms": terms}

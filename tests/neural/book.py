"""A made-up loan book with every kind of input, and networks over it."""

from itertools import pairwise

import numpy as np

from scorewright.document.inputs import CategoryInput, NumberInput
from scorewright.document.network import Network, pack

INPUTS = {
    "income": NumberInput(type="number", optional=True, special={"withheld": -9, "none": -8}),
    "debt": NumberInput(type="number"),
    "home": CategoryInput(type="category", values=("owner", "rent", "parents", "boat")),
    "noise": NumberInput(type="number"),
}
ENCODINGS = {
    "home": {"type": "category", "values": ["rent", "owner", "parents"]},
    "income": {"type": "number", "special": [-8, -9], "corners": [20, 50, 60, 200]},
    "debt": {"type": "number", "corners": [0, 0.5, 1]},
}


def book(rows, seed=0):
    """Values and outcomes. Nobody lives on a boat."""
    random = np.random.default_rng(seed)
    income = random.lognormal(4, 0.6, rows)
    debt, home = random.random(rows), random.integers(0, 3, rows)
    log_odds = -1 - np.log(income / 55) + np.where(home == 1, 4, -2) * (debt - 0.5)
    for code, risk in ((np.nan, 0.5), (-9, 2.0), (-8, -3.0)):
        chosen = random.random(rows) < 0.07
        income[chosen], log_odds[chosen] = code, risk
    defaulted = random.random(rows) < 1 / (1 + np.exp(-log_odds))
    return np.array([income, debt, home, random.random(rows)]), defaulted.astype(float)


def random_network(layers=((20, "relu"), (7, "tanh"), (1, "linear")), members=3):
    random = np.random.default_rng(0)
    shapes = pairwise([15, *(units for units, _ in layers)])
    return Network(
        inputs=ENCODINGS,
        members=members,
        layers=[
            {
                "units": units,
                "activation": activation,
                "weights": pack(random.normal(0, 0.5, (members, rows, units))),
                "biases": pack(random.normal(0, 0.5, (members, units))),
            }
            for (rows, units), (_, activation) in zip(shapes, layers, strict=True)
        ],
    )

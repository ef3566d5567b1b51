"""A synthetic loan book, and a model that remembers training on it."""

from functools import cache

import numpy as np
import polars as pl

import scorewright
from scorewright.tables.scoring.inputs import read_batch
from tests.models import loan


def applications(rows, seed):
    random = np.random.default_rng(seed)
    income, price = random.lognormal(4.8, 0.4, rows).round(), random.uniform(500, 3000, rows)
    financed = random.uniform(0.3, 1, rows)
    risk = 1 / (1 + np.exp(1.5 + (income - 120) / 40 - 3 * (financed - 0.65)))
    gap = random.random(rows)
    return pl.DataFrame(
        {
            "income": pl.Series(
                np.select([gap < 0.06, gap < 0.08], [np.nan, -9], income), nan_to_null=True
            ),
            "amount": (price * financed).round(),
            "price": price.round(),
            "home": random.choice(["owner", "rent", "parents"], rows, p=[0.5, 0.47, 0.03]),
            "age": random.integers(18, 80, rows),
            "bad": (random.random(rows) < risk).astype(int),
        }
    )


@cache
def trained():
    base = loan({"baseline": "ALWAYS risk IS medium WITH 0.1"})
    return scorewright.train(applications(2000, 0), "bad", base=base, protected=["age"])


def values_of(frame):
    return read_batch(trained(), frame).values

"""A small model with an input of every kind, and a book of applications for it."""

import numpy as np

import scorewright

DOCUMENT = {
    "format": 1,
    "name": "book",
    "inputs": {
        "net_income": {
            "type": "number",
            "min": 0,
            "optional": True,
            "special": {"withheld": -9},
            "reason": "Income too low",
            "terms": {"low": {"falling": [500, 3000]}},
        },
        "amount": {"type": "number", "min": 0},
        "rate": {"type": "number", "percent": True, "terms": {"high": {"rising": [5, 20]}}},
        "burden": {
            "type": "number",
            "formula": "amount / net_income",
            "terms": {"high": {"rising": [1, 8]}},
        },
        "home": {"type": "category", "values": ["owner", "rent", "NA", "False", "1"]},
    },
    "output": {
        "name": "risk",
        "range": [0, 100],
        "terms": {"low": {"triangle": [0, 10, 40]}, "high": {"triangle": [50, 90, 100]}},
    },
    "rules": {
        "base": "ALWAYS risk IS low WITH 0.6",
        "poor": "IF net_income IS low AND home IS rent THEN risk IS high",
        "stretched": "IF burden IS high OR rate IS high THEN risk IS high WITH 0.7",
        "limit": 'IF amount > 15000 THEN DECLINE BECAUSE "Above the limit"',
    },
    "policy": {"approve_from": 560, "decline_below": 520},
}


def model():
    return scorewright.load(DOCUMENT)


def applications(count):
    random = np.random.default_rng(7)
    return [
        {
            "net_income": None if row % 11 == 5 else random.uniform(300, 5000),
            "amount": -1.0 if row % 17 == 9 else random.uniform(100, 17000),
            "rate": random.uniform(1, 25),
            "home": ["owner", "rent", " RENT", "castle"][row % 4],
        }
        for row in range(count)
    ]

"""Small model documents, as plain data that a test can bend."""

from pathlib import Path

import scorewright
from scorewright import ModelError
from scorewright.document import parse_document

# Written rules with one output, and a blended network, trained on the demo's data.
ONE_OUTPUT = Path(__file__).parent / "released/0.1.1/model.yaml"
RISK = {
    "name": "risk",
    "range": [0, 100],
    "terms": {
        "low": {"trapezoid": [0, 0, 15, 45]},
        "medium": {"triangle": [20, 50, 80]},
        "high": {"trapezoid": [55, 85, 100, 100]},
    },
}
GOOD = {"income": 220, "amount": 400, "price": 1000, "home": "owner"}


def loan_data(rules=(), **sections):
    """A loan model; `rules` are added to its own."""
    return {
        "format": 1,
        "name": "loan",
        "inputs": {
            "income": {
                "type": "number",
                "min": 0,
                "optional": True,
                "special": {"withheld": 99999999, "no_record": -9},
                "reason": "Income too low",
                "terms": {
                    "low": {"falling": [60, 120]},
                    "fair": {"triangle": [60, 120, 200]},
                    "high": {"rising": [120, 200]},
                },
            },
            "amount": {"type": "number", "min": 0, "max": 1e6},
            "price": {"type": "number", "min": 0},
            "financed": {
                "type": "number",
                "formula": "amount / price",
                "reason": "Too much of the price is financed",
                "terms": {"high": {"rising": [0.7, 0.95]}},
            },
            "home": {
                "type": "category",
                "values": ["owner", "rent", "parents", "False"],
                "terms": {"settled": {"values": {"owner": 1, "parents": 0.6}}},
            },
        },
        "output": RISK,
        "rules": {
            "stretched": "IF income IS low AND NOT home IS settled THEN risk IS high",
            "no-deposit": "IF financed IS high THEN risk IS high WITH 0.9",
            "comfortable": "IF income IS high THEN risk IS low WITH 0.8",
            "ordinary": "IF income IS fair THEN risk IS medium",
            "over-limit": 'IF amount > 15000 THEN DECLINE BECAUSE "Above the limit"',
            **dict(rules),
        },
        "policy": {"approve_from": 560, "decline_below": 520, "min_match": 0.2},
        **sections,
    }


def loan(rules=(), **sections):
    return scorewright.load(loan_data(rules, **sections))


def dials_data(rules, names="ab", **sections):
    """A model whose optional inputs run from 0 to 1, with the value as the degree of `on`."""
    dial = {"type": "number", "optional": True, "terms": {"on": {"rising": [0, 1]}}}
    return {
        "format": 1,
        "name": "dials",
        "inputs": dict.fromkeys(names, dial),
        "output": RISK,
        "rules": {f"r{number}": rule for number, rule in enumerate(rules)},
        **sections,
    }


def dials(rules, names="ab", **sections):
    return scorewright.load(dials_data(rules, names, **sections))


def errors_of(data):
    """The messages that refuse a document."""
    try:
        parse_document(data)
    except ModelError as error:
        return [detail.message for detail in error.errors]
    return []

"""A sound rule base to plant faults in, and ways to see that a finding is true."""

import scorewright
from scorewright.analysis.checks import check
from tests.models import RISK

THREE_TERMS = {
    "low": {"falling": [10, 50]},
    "mid": {"triangle": [10, 50, 90]},
    "high": {"rising": [50, 90]},
}
SOUND_RULES = {
    "low": "IF x IS low THEN risk IS high WITH 0.8",
    "mid": "IF x IS mid THEN risk IS medium WITH 0.8",
    "high": "IF x IS high THEN risk IS low WITH 0.8",
}


def number(terms=THREE_TERMS, **keys):
    return {"type": "number", "min": 0, "max": 100, "terms": terms, **keys}


def ratio(terms, **keys):
    """`share` and its two operands."""
    operand = {"type": "number", "min": 1}
    formula = {"type": "number", "formula": "part / whole", "terms": terms, **keys}
    return {"part": operand, "whole": operand, "share": formula}


def planted(rules=(), inputs=(), **sections):
    """The sound base with more inputs and rules; a rule given as None is taken out."""
    rules = {name: rule for name, rule in (SOUND_RULES | dict(rules)).items() if rule}
    inputs = {"x": number(), **dict(inputs)}
    document = {"format": 1, "name": "planted", "inputs": inputs, "output": RISK, "rules": rules}
    return scorewright.load(document | sections)


def found(model, code, data=None):
    return [finding for finding in check(model, data).findings if finding.code == code]


def move(model, finding):
    """How far the score moves between a finding's two applications."""
    assert len(finding.changed) == 1
    return model.score(finding.example | finding.changed).score - model.score(finding.example).score

"""A fuzzy rule as text for `scorers_hash`.

Calibrated models store that hash, so this spelling must never change, whatever keywords the
language gains and however `str()` comes to print a rule.
"""

import re

from scorewright.document.syntax import And, Condition, FuzzyRule, In, Is, IsMissing, Not, Or

_QUOTED_WORDS = frozenset(
    {"IF", "THEN", "IS", "AND", "OR", "NOT", "VERY", "SOMEWHAT", "MISSING", "WITH"}
    | {"ALWAYS", "DECLINE", "REFER", "BECAUSE"}
)
_BARE_NAME = re.compile(r"(?![0-9])[^\s!-/:-@\[-^`{-~]+")


def hashed_text(rule: FuzzyRule) -> str:
    start = "ALWAYS" if rule.condition is None else f"IF {_condition(rule.condition)} THEN"
    weight = "" if rule.weight == 1 else f" WITH {float(rule.weight)!r}"
    return f"{start} {_name(rule.output)} IS {_name(rule.term)}{weight}"


def _condition(condition: Condition) -> str:
    match condition:
        case Is(name, term, hedges):
            return " ".join((_name(name), "IS", *hedges, _name(term)))
        case IsMissing(name):
            return f"{_name(name)} IS MISSING"
        case Not(operand):
            return f"NOT {_operand(operand)}"
        case And(operands):
            return " AND ".join(map(_operand, operands))
        case In(operands):
            return f"ANY({', '.join(map(_operand, operands))})"
        case Or(operands):
            return " OR ".join(map(_operand, operands))
    raise AssertionError("a fuzzy rule compares no numbers")


def _operand(condition: Condition) -> str:
    text = _condition(condition)
    return f"({text})" if isinstance(condition, And | Or) else text


def _name(name: str) -> str:
    if _BARE_NAME.fullmatch(name) and name.upper() not in _QUOTED_WORDS:
        return name
    return '"' + name.replace("\\", "\\\\").replace('"', '\\"') + '"'

"""What the pages say beside a verdict: its causes, and the amount that is at stake."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from scorewright import Result
from scorewright.document import Document
from scorewright.document.syntax import Relation, atoms
from scorewright_service.console.formatting import exact, figure, labels, message

_AMOUNT = re.compile(r"amount|amnt|amt|principal", re.IGNORECASE)
_OF_LOAN = re.compile(r"loan|credit|request", re.IGNORECASE)

# By the warning's code.
WARNINGS = {
    "suspended": "The model was suspended",
    "no_policy": "The model has no cut-offs",
    "no_score": "No rule gave a score",
    "low_match": "The match index was too low",
    "refer_rule": "A policy rule referred it",
    "undecided_rule": "A policy rule lacked a value",
    "no_offer": "An offer could not be worked out",
    "outside_training": "A value was far outside the training data",
    "unreadable": "A number could not be read",
    "unknown_category": "A category was unknown",
    "unseen_category": "A category was not in the training data",
    "missing_value": "A value was missing",
    "special_code": "A value was a rare special code",
}


class Cause(NamedTuple):
    """`decision` is what this would lead to by itself."""

    decision: str
    text: str
    rule: str | None = None


def causes(document: Document, result: Result) -> list[Cause]:
    """All that keeps an application from approval, except a suspension. Declines come first."""
    return sorted(_causes(document, result), key=lambda cause: cause.decision != "decline")


def _causes(document: Document, result: Result) -> Iterator[Cause]:
    for reason in result.reasons:
        if reason.points is None:
            action = document.crisp_rules[reason.code].action
            yield Cause(action.lower(), reason.text, reason.code)
    policy, score = document.policy, result.score
    if policy and score is not None and score < policy.approve_from:
        under, floor = f"The score, {figure(score, 2)}, is under", policy.decline_below
        if floor is not None and score < floor:
            yield Cause("decline", f"{under} the cut-off for a decline, {exact(floor)}.")
        else:
            yield Cause("refer", f"{under} the cut-off for approval, {exact(policy.approve_from)}.")
    for warning in result.warnings:
        if warning.code not in ("suspended", "refer_rule"):
            yield Cause("refer", message(warning.message, labels(document)))


def match_thresholds(document: Document) -> list[float]:
    """Those under which the match index can refer."""
    return [0.0, document.policy.min_match if document.policy else 0, document.inference.alpha_cut]


def amount_input(document: Document) -> str | None:
    """No model says which input is the loan's amount, so its name does, or its part in a limit."""
    numbers = {n: spec for n, spec in document.asked_inputs.items() if spec.type == "number"}
    tests = (atom for rule in document.crisp_rules.values() for atom in atoms(rule.condition))
    limited = {t.input for t in tests if isinstance(t, Relation) and t.other in document.offers}
    words = {name: f"{name} {spec.label or ''}" for name, spec in numbers.items()}
    named = [name for name in numbers if _AMOUNT.search(words[name])]
    return min(
        named, key=lambda n: (n not in limited, not _OF_LOAN.search(words[n]), len(n)), default=None
    )

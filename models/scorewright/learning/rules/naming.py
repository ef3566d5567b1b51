"""From a learned plan to a document's terms, output and rules, in words to read aloud."""

import re
from collections.abc import Mapping
from typing import Any

from scorewright.document.inputs import CategoryInput, Input
from scorewright.document.tokens import spell, spell_number
from scorewright.learning.rules.conditions import Candidate
from scorewright.learning.rules.partial import SIDE, Plan

_DEGREES = ("slightly_", "fairly_", "", "very_", "extremely_")
_RISKS = (
    *("lowest", *(f"{degree}low" for degree in reversed(_DEGREES))),
    "medium",
    *(*(f"{degree}high" for degree in _DEGREES), "highest"),
)
_STEP = 7.5  # Between the centres, so that all the triangles fit into 0 to 100.
_ID_PART = 24  # Characters of an input's or a term's name that go into a rule's id.

OUTPUT = {
    "name": "risk",
    "range": [0, 100],
    "higher_is": "riskier",
    "terms": {
        name: {"triangle": [50 + _STEP * (place - SIDE + side) for side in (-0.5, 0, 0.5)]}
        for place, name in enumerate(_RISKS)
    },
}


def terms_of(plan: Plan, candidates: list[Candidate]) -> dict[str, dict[str, Any]]:
    """The terms that the rules use, by input, from left to right."""
    used = [candidates[index] for index in plan.conditions]
    terms: dict[str, dict[str, Any]] = {}
    for candidate in sorted(used, key=_position):
        if candidate.term and candidate.definition:
            terms.setdefault(candidate.input, {})[candidate.term] = candidate.definition
    return terms


def rules_of(
    plan: Plan, candidates: list[Candidate], inputs: Mapping[str, Input]
) -> dict[str, str]:
    """The riskiest conclusions come first."""
    rules = {"baseline": f"ALWAYS risk IS medium{_weight(plan.baseline)}"}
    weighted = zip(plan.rules, plan.weights.tolist(), strict=True)
    for rule, weight in sorted(weighted, key=lambda pair: (-pair[0].term, -pair[1])):
        parts = [candidates[index] for index in rule.conditions]
        condition = " AND ".join(_phrase(part, inputs[part.input]) for part in parts)
        text = f"IF {condition} THEN risk IS {_RISKS[rule.term]}{_weight(weight)}"
        rules[_fresh_id(parts, rules)] = text
    return rules


def _position(candidate: Candidate) -> float:
    shape = candidate.definition or {}
    return float(sum(shape.get("rising") or shape.get("falling") or ()))


def _weight(weight: float) -> str:
    return "" if weight == 1 else f" WITH {spell_number(weight)}"


def _phrase(part: Candidate, spec: Input) -> str:
    subject = spell(part.input)
    predicate = "MISSING" if part.term is None else spell(part.term)
    if not part.negated:
        return f"{subject} IS {predicate}"
    if isinstance(spec, CategoryInput) and spec.code_of("not") >= 0:
        return f"NOT {subject} IS {predicate}"
    return f"{subject} IS NOT {predicate}"


def _fresh_id(parts: list[Candidate], taken: Mapping[str, str]) -> str:
    """Name a rule after as few of its conditions as tell it apart, but two if it has them."""
    names = [
        "-".join(
            filter(None, (_slug(part.input), "not" * part.negated, _slug(part.term or "missing")))
        )
        for part in parts
    ]
    ids = ["-and-".join(names[:count]) or "rule" for count in (2, 3)]
    ids += [f"{ids[0]}-{number}" for number in range(2, len(taken) + 3)]
    return next(id for id in ids if id not in taken)


def _slug(name: str) -> str:
    name = name.replace(">=", " from ").replace("<=", " to ").replace("<", " under ")
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name.replace(">", " over "))
    slug = "-".join(re.findall(r"[^\W_]+", spaced.lower()))
    return slug if len(slug) <= _ID_PART else slug[: _ID_PART + 1].rsplit("-", 1)[0]

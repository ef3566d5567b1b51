"""The rules of a Fuzzy Control Language file."""

from scorewright.document.syntax import And, Condition, Is, Not, Or, joined
from scorewright.document.tokens import MAX_NESTING
from scorewright.formats.importers.fcl_words import Words
from scorewright.formats.importers.messages import cited, refusal
from scorewright.formats.importers.system import Method, Rule

_HEDGES = ("NOT", "VERY", "SOMEWHAT", "EXTREMELY", "SELDOM")
_AFTER_A_TERM = ("AND", "OR", "THEN", "WITH", "RULE", "END_RULEBLOCK")


def read_rule(words: Words, methods: dict[str, Method], notes: list[str]) -> list[Rule]:
    """What follows `RULE`, as one rule for each conclusion."""
    place, label = words.place, words.name("the rule's number")
    words.expect(":")
    words.expect("IF")
    premise = _disjunction(words, 0, notes)
    words.expect("THEN", "AND", "OR")
    conclusions = [_conclusion(words)]
    while words.take(",") or (not words.at(":", ahead=1) and words.take("AND")):
        conclusions.append(_conclusion(words))
    weights = [weight for _, weight in conclusions]
    # One weight at the end is the whole rule's; several are each their own conclusion's.
    if all(weight is None for weight in weights[:-1]):
        weights = weights[-1:] * len(weights)
    label = f"rule-{label}" if label[0].isdigit() else label
    return [
        Rule(label, place, premise, conclusion, 1.0 if weight is None else weight, methods)
        for (conclusion, _), weight in zip(conclusions, weights, strict=True)
    ]


def _disjunction(words: Words, depth: int, notes: list[str]) -> Condition:
    place, groups = words.place, [[_operand(words, depth, notes)]]
    while connective := words.take("AND", "OR"):
        if connective == "OR":
            groups.append([])
        groups[-1].append(_operand(words, depth, notes))
    if any(len(group) > 1 for group in groups[1:]):
        notes.append(
            f"{place}: AND is taken before OR, as the standard says; jFuzzyLogic reads from left "
            "to right, so add brackets if the file was written for it"
        )
    return joined(Or, [joined(And, group) for group in groups])


def _operand(words: Words, depth: int, notes: list[str]) -> Condition:
    if depth >= MAX_NESTING:
        raise refusal(words.place, f"the rule is nested more than {MAX_NESTING} deep")
    if not words.at("IS", ahead=1) and words.take("NOT"):
        return Not(_operand(words, depth + 1, notes))
    if words.take("("):
        premise = _disjunction(words, depth + 1, notes)
        words.expect(")", "AND", "OR")
        return premise
    return _statement(words)


def _statement(words: Words) -> Is:
    variable = words.name("a variable's name")
    if not words.take("IS"):
        raise words.unexpected(f"`IS` and a term after {cited(variable)}")
    hedges = []
    while words.at(*_HEDGES) and words.at_name(1) and not words.at(*_AFTER_A_TERM, ahead=1):
        hedges.append(words.advance().lower())
        if len(hedges) > MAX_NESTING:
            raise refusal(words.place, f"a term may have at most {MAX_NESTING} hedges")
    return Is(variable, words.name("a term"), tuple(hedges))


def _conclusion(words: Words) -> tuple[Is, float | None]:
    place, bracketed = words.place, words.take("(")
    statement = _statement(words)
    if statement.hedges:
        hedge = cited(statement.hedges[0].upper())
        raise refusal(place, f"a negated or hedged conclusion ({hedge}) is not supported in FCL")
    if bracketed:
        words.expect(")")
    expected = "a number, since a weight that is a variable is not supported"
    return statement, words.number(expected) if words.take("WITH") else None

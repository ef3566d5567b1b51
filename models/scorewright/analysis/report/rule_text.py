"""Rules and terms as a reader would say them. Users' names are escaped on the way in."""

from markupsafe import Markup

from scorewright.analysis.term_meanings import figure, term_points
from scorewright.document import Document
from scorewright.document.inference import Output
from scorewright.document.syntax import (
    And,
    Comparison,
    Concluded,
    Condition,
    CrispRule,
    In,
    Is,
    IsMissing,
    Not,
    Or,
    Relation,
    Rule,
)

_COMPARISONS = {
    "<": "is under",
    "<=": "is at most",
    ">": "is over",
    ">=": "is at least",
    "=": "equals",
    "!=": "does not equal",
}


def rule_in_words(document: Document, rule: Rule) -> Markup:
    if isinstance(rule, CrispRule):
        because = f": “{rule.because}”" if rule.because else "."
        end = Markup("<b>{}</b>{}").format(rule.action.lower(), because)
    elif rule.output in document.factors:  # Its rules stand under the factor's name.
        end = Markup("<b>{}</b>.").format(_spaced(rule.term))
    else:
        end = Markup("{} is <b>{}</b>.").format(rule.output, _spaced(rule.term))
    if rule.condition is None:
        return Markup("As a baseline for everyone, {}").format(end)
    return Markup("If {}, then {}").format(condition_in_words(document, rule.condition), end)


def points_in_words(output: Output, term: str) -> str:
    """What a factor gives when only this term is concluded, and in full."""
    points = term_points(output, term)
    if output.terms[term].spike is None:
        return f"≈ {points:+z,.0f}".replace("-", "−").replace("+0", "0")
    return ("+" if points > 0 else "") + figure(points)


def condition_in_words(document: Document, condition: Condition, *, nested: bool = False) -> Markup:
    def label(name: str) -> str:
        owner = document.inputs.get(name) or document.offers.get(name) or document.factors.get(name)
        return (owner and owner.label) or name

    def said(name: str, predicate: str) -> Markup:
        return Markup("<i>{}</i> {}").format(label(name), predicate)

    match condition:
        case In([Is(name), *_] as members) if all(type(each) is Is for each in members):
            terms = (_term(each.term, each.hedges) for each in members if isinstance(each, Is))
            return said(name, f"is one of {', '.join(terms)}")
        case And(operands) | Or(operands):
            word = Markup(" and " if isinstance(condition, And) else " or ")
            joined = word.join(condition_in_words(document, part, nested=True) for part in operands)
            return Markup("({})").format(joined) if nested else joined
        case Not(Is(name, term, hedges)):
            return said(name, f"is not {_term(term, hedges)}")
        case Not(IsMissing(name)):
            return said(name, "is not missing")
        case Not(operand):
            return Markup("not ({})").format(condition_in_words(document, operand))
        case Is(name, term, hedges) | Concluded(name, term, hedges):
            return said(name, f"is {_term(term, hedges)}")
        case IsMissing(name):
            return said(name, "is missing")
        case Comparison(name, operator, value):
            return said(name, f"{_COMPARISONS[operator]} {figure(value)}")
        case Relation(name, operator, other):
            return said(name, Markup("{} <i>{}</i>").format(_COMPARISONS[operator], label(other)))


def _term(term: str, hedges: tuple[str, ...]) -> str:
    """In quotes, which tell the hedge VERY from a term that is called `very_low`."""
    return " ".join((*map(str.lower, hedges), f"“{_spaced(term)}”"))


def _spaced(name: str) -> str:
    return name.replace("_", " ")

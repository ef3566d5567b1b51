"""What the pages say of factors: their labels, and what their conclusions are worth."""

from scorewright.analysis.term_meanings import term_points
from scorewright.document import Document


def block_label(document: Document, name: str) -> str:
    block = document.factors.get(name) or document.offers.get(name)
    return (block and block.label) or name.replace("_", " ").strip() or name


def rule_points(document: Document, id: str) -> float | None:
    """None unless the rule concludes a factor."""
    rule = document.fuzzy_rules.get(id)
    if rule is None or rule.output not in document.factors:
        return None
    return term_points(document.blocks[rule.output].output, rule.term)

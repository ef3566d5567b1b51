"""What the pages say of factors and rules: their labels, and what conclusions are worth."""

import re

from markupsafe import Markup, escape

from scorewright.analysis.term_meanings import term_points
from scorewright.document import Document
from scorewright.document.tokens import KEYWORDS, Cursor
from scorewright_service.console.formatting import labels, message, words

_CHANGED_RULE = re.compile(r"(Rule .+?): ((?:IF|ALWAYS) .*)")


def block_label(document: Document, name: str) -> str:
    block = document.factors.get(name) or document.offers.get(name)
    return words((block and block.label) or name).strip() or name


def rule_points(document: Document, id: str) -> float | None:
    """None unless the rule concludes a factor."""
    rule = document.fuzzy_rules.get(id)
    if rule is None or rule.output not in document.factors:
        return None
    return term_points(document.blocks[rule.output].output, rule.term)


def in_labels(document: Document | None, text: str) -> Markup:
    """A rule, or a part of one, to read: with labels for names, and its keywords set apart."""
    cursor, known, pieces = Cursor(text), labels(document) if document else {}, list[Markup]()
    previous = ""
    while cursor.token.kind != "end":
        kind, word, _ = cursor.advance()
        if kind == "word" and (word in KEYWORDS or word in ("IN", "OFF")):
            pieces.append(Markup('<span class="keyword">{}</span>').format(word))
        elif previous == "BECAUSE":
            pieces.append(Markup("“{}”").format(word))
        else:
            is_term = previous in ("IS", "VERY", "SOMEWHAT", ",")
            pieces.append(escape((word if is_term else known.get(word, word)).replace("_", " ")))
        previous = word
        is_tight = kind == "symbol" and word in ("(", "-", "+")
        if not is_tight and cursor.token[:2] not in (("symbol", ")"), ("symbol", ","), ("end", "")):
            pieces.append(Markup(" "))
    return Markup().join(pieces)


def change_in_labels(document: Document | None, line: str) -> Markup:
    """A line of the history, which keeps a changed rule as the model file spells it."""
    if found := _CHANGED_RULE.fullmatch(line):
        return Markup("{}: {}").format(found[1], in_labels(document, found[2]))
    return message(line)

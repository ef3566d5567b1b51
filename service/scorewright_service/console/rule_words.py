"""The names that a rule can use, and reading a rule that was typed as the pages show one."""

from collections import Counter
from collections.abc import Iterable, Mapping

from scorewright.document import Document
from scorewright.document.results import GRADE, PROBABILITY, SCORE
from scorewright.document.tokens import KEYWORDS, Cursor, Token, spell
from scorewright_service.console.formatting import labels

Phrase = tuple[str, ...]
Terms = dict[str, list[str]]


def vocabulary(document: Document) -> dict[str, list[tuple[str, list[str]]]]:
    """The names to complete, as a rule must spell them."""
    return {
        kind: [(spell(name), list(map(spell, terms))) for name, terms in names.items()]
        for kind, names in (("inputs", _inputs(document)), ("outputs", _outputs(document)))
    }


def in_names(document: Document, text: str) -> str:
    """`loan amount IS very high` as `loan_amount IS very_high`. The rest stays as it was typed.

    The pages show the hedge as `VERY`, so in capitals it never starts a term.
    """
    known, subjects, tokens = labels(document), _inputs(document), _tokens(text)
    names, terms = _phrases(subjects, known), dict[Phrase, str]()
    pieces, done, at, is_term = list[str](), 0, 0, False
    while at < len(tokens):
        first = tokens[at]
        length, name = _longest(tokens, at, terms if is_term else names)
        word = first.text.upper() if first.kind != "quoted" and length == 1 else ""
        if word in KEYWORDS or first.text in KEYWORDS:
            length, keyword = 1, first.text.upper()
            is_term = keyword == "IS" or (is_term and keyword in ("NOT", "VERY", "SOMEWHAT"))
            if keyword == "THEN":
                subjects = _outputs(document)
                names = _phrases(subjects, known)
            elif keyword == "BECAUSE":
                break
        else:
            if length > 1 or (name and name.casefold() != first.text.casefold()):
                last = tokens[at + length - 1]
                pieces += text[done : first.column - 1], spell(name)
                done = last.column - 1 + len(last.text)
            terms, is_term = _phrases(subjects.get(name or first.text, ()), {}), False
        at += length
    return "".join(pieces) + text[done:]


def _inputs(document: Document) -> Terms:
    results = {SCORE: [], PROBABILITY: [], **{name: list[str]() for name in document.offers}}
    results |= {GRADE: [*document.grades]} if document.grades else {}
    inputs = {
        name: [*spec.terms, *spec.special, *(spec.values if spec.type == "category" else ())]
        for name, spec in document.inputs.items()
    }
    return inputs | results | inputs


def _outputs(document: Document) -> Terms:
    blocks = document.blocks | document.offer_blocks
    return {name: [*block.output.terms] for name, block in blocks.items()}


def _phrases(names: Iterable[str], known: Mapping[str, str]) -> dict[Phrase, str]:
    """A name comes before another's label, and a label that two share stands for neither."""
    shown = {name: _phrase(known.get(name, name).replace("_", " ")) for name in names}
    counts = Counter(shown.values())
    unique = {phrase: name for name, phrase in shown.items() if phrase and counts[phrase] == 1}
    return unique | {(name.casefold(),): name for name in shown}


def _longest(tokens: list[Token], at: int, phrases: Mapping[Phrase, str]) -> tuple[int, str]:
    for length in sorted({*map(len, phrases)}, reverse=True):
        run = tokens[at : at + length]
        if all(token.kind != "quoted" for token in run) and _words(run) in phrases:
            return len(run), phrases[_words(run)]
    return 1, ""


def _tokens(text: str) -> list[Token]:
    cursor, found = Cursor(text), []
    while cursor.token.kind != "end":
        found.append(cursor.advance())
    return found


def _phrase(text: str) -> Phrase:
    return _words(_tokens(text))


def _words(tokens: list[Token]) -> Phrase:
    return tuple(token.text.casefold() for token in tokens)

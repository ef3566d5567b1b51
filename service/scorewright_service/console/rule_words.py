"""The names that a rule can use, and reading a rule that was typed as the pages show one."""

from collections import Counter
from collections.abc import Collection, Mapping

from scorewright.document import Document
from scorewright.document.results import GRADE, PROBABILITY, SCORE
from scorewright.document.tokens import KEYWORDS, Cursor, Token, spell
from scorewright_service.console.formatting import labels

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
    names, terms = _Choices(subjects, known), _Choices((), {})
    pieces, done, at, is_term = list[str](), 0, 0, False
    while at < len(tokens):
        first = tokens[at]
        length, name = (terms if is_term else names).longest(tokens, at)
        keyword = first.text.upper() if length == 1 else first.text
        if keyword in KEYWORDS and first.kind != "quoted":
            if keyword == "BECAUSE":
                break
            if keyword == "THEN":
                subjects = _outputs(document)
                names = _Choices(subjects, known)
            is_term = keyword == "IS" or (is_term and keyword in ("NOT", "VERY", "SOMEWHAT"))
            at += 1
            continue
        at += length
        if name != first.text or length > 1:
            last = tokens[at - 1]
            pieces += text[done : first.column - 1], spell(name)
            done = last.column - 1 + len(last.text)
        terms, is_term = _Choices(subjects.get(name, ()), {}), False
    return "".join(pieces) + text[done:]


class _Choices:
    """Names, by their labels and by their words. What two of them share stands for neither."""

    def __init__(self, names: Collection[str], known: Mapping[str, str]) -> None:
        self._names = names
        pairs = {
            (_words(_tokens(text.replace("_", " "))), name)
            for name in names
            for text in (name, known.get(name, name))
        }
        counts = Counter(phrase for phrase, _ in pairs)
        self._phrases = {phrase: name for phrase, name in pairs if phrase and counts[phrase] == 1}
        self._lengths = sorted({*map(len, self._phrases)}, reverse=True)

    def longest(self, tokens: list[Token], at: int) -> tuple[int, str]:
        """How many words from here make a name, and which. If none do, the first as it is."""
        for length in self._lengths:
            run = tokens[at : at + length]
            is_exact = len(run) == 1 and run[0].text in self._names
            is_bare = all(token.kind != "quoted" for token in run)
            if is_bare and not is_exact and _words(run) in self._phrases:
                return len(run), self._phrases[_words(run)]
        return 1, tokens[at].text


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


def _tokens(text: str) -> list[Token]:
    cursor, found = Cursor(text), []
    while cursor.token.kind != "end":
        found.append(cursor.advance())
    return found


def _words(tokens: list[Token]) -> tuple[str, ...]:
    return tuple(token.text.casefold() for token in tokens)

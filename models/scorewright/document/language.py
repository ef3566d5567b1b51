"""The rule language: parsing, with every name checked against the model's own."""

from collections import ChainMap
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from scorewright.document.spellings import fold
from scorewright.document.syntax import (
    And,
    Comparison,
    Concluded,
    Condition,
    CrispRule,
    FuzzyRule,
    In,
    Is,
    IsMissing,
    Not,
    Or,
    Relation,
    Rule,
    atoms,
    is_on,
    joined,
    names_in,
    turned,
)
from scorewright.document.tokens import KEYWORDS, Cursor, ParseError, StopParsingError, Token, spell
from scorewright.errors import suggest

COMPARISONS = ("<", "<=", ">", ">=", "=", "!=")
_NOT_IN = ("NOT", "IN")


class InputWords(NamedTuple):
    """What a rule may say of one input. `values` maps folded category values to declared ones."""

    is_category: bool
    terms: Collection[str]
    special: Mapping[str, float | None]
    values: Mapping[str, str]
    is_date: bool = False


class Vocabulary(NamedTuple):
    """An entry is None where the document is too broken to say, and then anything passes."""

    inputs: Mapping[str, InputWords | None]
    outputs: Mapping[str, Collection[str] | None]  # Each rule block's terms.
    has_factors: bool = False
    # The score, the grade, the blocks' outputs and the offers, unless an input has their name.
    results: Mapping[str, InputWords | None] = {}
    offers: Collection[str] = ()

    @property
    def variables(self) -> Mapping[str, InputWords | None]:
        return ChainMap(self.inputs, self.results)  # type: ignore[arg-type]

    def results_in(self, conditions: Iterable[Condition | None]) -> list[str]:
        found = []
        for condition in conditions:
            found += [atom.block for atom in atoms(condition) if isinstance(atom, Concluded)]
            found += [name for name in names_in(condition) if name in self.results]
        return list(dict.fromkeys(found))


def parse_rule(text: str, vocabulary: Vocabulary) -> tuple[Rule | None, list[ParseError]]:
    """The rule, or None and everything that is wrong with it."""
    parser = _Parser(text, vocabulary)
    try:
        rule = parser.rule()
    except StopParsingError:
        return None, parser.parse_errors
    return (None if parser.parse_errors else rule), sorted(parser.parse_errors)


def suggest_spelling(name: str, known: Collection[str]) -> str:
    return suggest(name, map(spell, known))


def only_elapsed(date: str) -> str:
    return f"`{date}` is a date, which only a formula such as `years({spell(date)}, today)` reads"


class _Parser(Cursor):
    def __init__(self, text: str, vocabulary: Vocabulary) -> None:
        super().__init__(text)
        self._vocabulary, self._variables = vocabulary, vocabulary.variables
        # Which of these are errors is known only once the conclusion is read.
        self._fuzzy_words: list[Token] = []
        self._comparisons: list[Token] = []

    def rule(self) -> Rule:
        if self.take("ALWAYS"):
            return self._fuzzy_conclusion(None)
        self.expect("IF", "`IF` or `ALWAYS`")
        condition = self._disjunction()
        self.expect("THEN", "`AND`, `OR` or `THEN`")
        if self.following.text.upper() != "IS" and (action := self.take("DECLINE", "REFER")):
            return self._crisp_conclusion(condition, action)
        return self._fuzzy_conclusion(condition)

    def _fuzzy_conclusion(self, condition: Condition | None) -> Rule:
        _, outputs, has_factors, _, offers = self._vocabulary
        kind, a_name = ("factor", "a factor") if has_factors else ("output", "the output's name")
        named = self._name(f"{a_name}, `DECLINE` or `REFER`")
        terms = outputs.get(named.text)
        if named.text in offers and named.text not in outputs:
            self.report(named, f"the offer `{named.text}` has no terms for a rule to conclude")
        elif outputs and named.text not in outputs:
            choices = [*map(spell, outputs), "DECLINE", "REFER"]
            self.report(named, f"no {kind} `{named.text}`{suggest(named.text, choices)}")
            terms = None if has_factors else next(iter(outputs.values()))
        self.expect("IS")
        term = self._name("an output term")
        if terms is not None and term.text not in terms:
            what = (
                f"term `{term.text}` on `{named.text}`"
                if has_factors or named.text in offers
                else f"output term `{term.text}`"
            )
            self.report(term, f"no {what}{suggest_spelling(term.text, terms)}")
        weight, ending = 1.0, "`WITH` or the end of the rule"
        if self.take("WITH"):
            place, weight, ending = self.token, self.number(), "the end of the rule"
            if not 0 <= weight <= 1:
                self.report(place, "a weight runs from 0 to 1")
        for token in () if named.text in offers else self._comparisons:
            self.report(
                token,
                f"`{token.text}` would make the score jump, so only DECLINE and REFER rules "
                "compare numbers; use a term",
            )
        return self._end(FuzzyRule(condition, named.text, term.text, weight), ending)

    def _crisp_conclusion(self, condition: Condition, action: str) -> Rule:
        because, ending = None, "`BECAUSE` or the end of the rule"
        if self.take("BECAUSE"):
            if self.token.kind != "quoted":
                raise self.unexpected("the reason, in quotes")
            because, ending = self.advance().text, "the end of the rule"
        for token in self._fuzzy_words:
            self.report(
                token,
                f"`{token.text}` is fuzzy, and a {action} rule must be crisp; "
                "compare with a number or name a category value",
            )
        rule = CrispRule(condition, "DECLINE" if action == "DECLINE" else "REFER", because)
        return self._end(rule, ending)

    def _end(self, rule: Rule, ending: str) -> Rule:
        """`OFF` is no keyword, since released models may have it as a name."""
        is_off = self.take("OFF")
        self.expect_end("the end of the rule" if is_off else ending)
        return turned(rule, on=False) if is_off and is_on(rule) else rule

    def _disjunction(self) -> Condition:
        operands = [self._conjunction()]
        while self.take("OR"):
            operands.append(self._conjunction())
        return joined(Or, operands)

    def _conjunction(self) -> Condition:
        operands = [self._operand()]
        while self.take("AND"):
            operands.append(self._operand())
        return joined(And, operands)

    def _operand(self) -> Condition:
        if not self._names_an_input() and self.take("NOT"):
            with self.nested():
                return Not(self._operand())
        if self.take("("):
            with self.nested():
                condition = self._disjunction()
            self.expect(")", "`AND`, `OR` or `)`")
            return condition
        return self._atom()

    def _atom(self) -> Condition:
        inputs = self._vocabulary.inputs
        subject = self._name("an input's name")
        if subject.text not in self._variables:
            self.report(
                subject, f"no input `{subject.text}`{suggest_spelling(subject.text, inputs)}"
            )
        words, sign = self._variables.get(subject.text), self.token
        if words and words.is_date:
            self.report(subject, only_elapsed(subject.text))
            raise StopParsingError
        if self.take(*COMPARISONS):
            return self._comparison(subject.text, words, sign)
        if not self._at_list() and (sign.text.upper(), self.following.text.upper()) != _NOT_IN:
            self.expect("IS", "`IS`, `IN (…)` or a comparison")
        is_negated = not self._names_a_term(words) and self.take("NOT")
        condition = (self._list if self._at_list() else self._predicate)(subject.text, words)
        return Not(condition) if is_negated else condition

    def _at_list(self) -> bool:
        """`IN` is no keyword, since released models may have it as a name."""
        return self.token.text.upper() == "IN" and self.following[:2] == ("symbol", "(")

    def _list(self, subject: str, words: InputWords | None) -> Condition:
        equals, members = self.advance()._replace(text="="), list[Condition]()
        self.expect("(")
        while not members or self.take(","):
            is_number = self.token.kind == "number" or self.token.text in ("-", "+")
            if is_number and not self._names_a_term(words):
                members.append(self._comparison(subject, words, equals))
            else:
                members.append(self._predicate(subject, words))
        self.expect(")", "`,` or `)`")
        return In(tuple(members))

    def _predicate(self, subject: str, words: InputWords | None) -> Condition:
        hedges: list[str] = []
        while not self._names_a_term(words):
            place = self.token
            if not hedges and self.take("MISSING"):
                return IsMissing(subject)
            if not (hedge := self.take("VERY", "SOMEWHAT")):
                break
            hedges.append(hedge)
            self._fuzzy_words.append(place)
        concluded = self._vocabulary.outputs.get(subject) or ()
        if self.token.text in concluded and not self._names_a_term(words):
            self._fuzzy_words.append(term := self._name("a term"))
            return Concluded(subject, term.text, tuple(hedges))
        return Is(subject, self._term(subject, words), tuple(hedges))

    def _comparison(self, subject: str, words: InputWords | None, sign: Token) -> Condition:
        is_text = self.token.kind in ("word", "quoted")
        if words and words.is_category and sign.text not in ("=", "!="):
            self.report(
                sign, f"`{subject}` is a category, which has no order; use `=`, `!=` or `IN (…)`"
            )
        is_value = words and words.is_category and self._names_a_term(words)
        if is_text and self.token.text in self._variables and not is_value:
            return self._relation(subject, words, sign)
        if words.is_category if words else is_text:
            equal = Is(subject, self._term(subject, words))
            return Not(equal) if sign.text == "!=" else equal
        if is_text:
            hint = suggest_spelling(self.token.text, [*self._variables])
            raise self.unexpected("a number", hint)
        place, value = self.token, self.number()
        self._comparisons.append(sign)
        for name, code in words.special.items() if words and sign.text in ("=", "!=") else ():
            if code == value:
                remedy = f"{spell(subject)} IS {spell(name)}"
                self.report(place, f"a special code is no quantity; write `{remedy}`")
        return Comparison(subject, sign.text, value)

    def _relation(self, subject: str, words: InputWords | None, sign: Token) -> Condition:
        other = self._name("a value's name")
        theirs = self._variables[other.text]
        if theirs and theirs.is_date:
            self.report(other, only_elapsed(other.text))
        elif words and theirs and words.is_category != theirs.is_category:
            self.report(other, f"`{subject}` and `{other.text}` are a number and a category")
        self._comparisons.append(sign)
        return Relation(subject, sign.text, other.text)

    def _term(self, subject: str, words: InputWords | None) -> str:
        token = self._name("a term")
        name = token.text
        if words is None or name in words.special:
            return name
        if name in words.terms:
            self._fuzzy_words.append(token)
            return name
        if fold(name) in words.values:
            return words.values[fold(name)]
        known = [*words.terms, *words.special, *words.values.values()]
        if subject in self._vocabulary.results:
            known += self._vocabulary.outputs.get(subject) or ()
        self.report(token, f"no term `{name}` on `{subject}`{suggest_spelling(name, known)}")
        return name

    def _at_keyword(self) -> bool:
        """Keywords may be in any case, but only capitals outrank a name that the model declares."""
        return self.token.kind == "word" and self.token.text in KEYWORDS

    def _names_an_input(self) -> bool:
        return not self._at_keyword() and self.token.text in self._vocabulary.inputs

    def _names_a_term(self, words: InputWords | None) -> bool:
        text = self.token.text
        if words is None or self._at_keyword():
            return False
        return text in words.terms or text in words.special or fold(text) in words.values

    def _name(self, expected: str) -> Token:
        kind, text, column = self.token
        if text == "-" and kind == "symbol" and self.following.kind == "number":
            self.advance()
            return Token("word", "-" + self.advance().text, column)
        if kind in ("symbol", "end") or self._at_keyword():
            raise self.unexpected(expected)
        return self.advance()

"""Parsing the formula of a derived input, such as `amount / max(price, 1)`."""

from collections.abc import Mapping
from typing import NamedTuple, TypeAlias

from scorewright.document.language import InputWords, only_elapsed, suggest_spelling
from scorewright.document.tokens import Cursor, ParseError, StopParsingError


class Operation(NamedTuple):
    """Replaces the last two values of the stack by their `+ - * /`, `MIN` or `MAX`."""

    symbol: str


class Elapsed(NamedTuple):
    """The whole `YEARS`, `MONTHS` or `DAYS` from one date input to another. None is `today`."""

    unit: str
    start: str | None
    end: str | None

    @property
    def dates(self) -> list[str]:
        return [name for name in (self.start, self.end) if name is not None]


# In postfix order: input names, numbers, times elapsed and operations.
Formula: TypeAlias = tuple[str | float | Elapsed | Operation, ...]


def parse_formula(
    text: str, inputs: Mapping[str, InputWords | None]
) -> tuple[Formula, list[ParseError]]:
    parser = _Parser(text, inputs)
    try:
        parser.sum()
        parser.expect_end("`+`, `-`, `*`, `/` or the end of the formula")
    except StopParsingError:
        return (), parser.parse_errors
    return tuple(parser.postfix), parser.parse_errors


def operands_of(formula: Formula) -> list[str]:
    names = (item.dates if isinstance(item, Elapsed) else [item] for item in formula)
    return list(dict.fromkeys(name for each in names for name in each if isinstance(name, str)))


class _Parser(Cursor):
    def __init__(self, text: str, inputs: Mapping[str, InputWords | None]) -> None:
        super().__init__(text)
        self._inputs = inputs
        self.postfix: list[str | float | Elapsed | Operation] = []

    def sum(self) -> None:
        self._product()
        while symbol := self.take("+", "-"):
            self._product()
            self.postfix.append(Operation(symbol))

    def _product(self) -> None:
        self._factor()
        while symbol := self.take("*", "/"):
            self._factor()
            self.postfix.append(Operation(symbol))

    def _factor(self) -> None:
        with self.nested():
            if self.take("-"):
                self.postfix.append(0.0)
                self._factor()
                self.postfix.append(Operation("-"))
            elif self.take("("):
                self.sum()
                self.expect(")")
            elif self.token.kind == "number":
                self.postfix.append(self.number())
            elif self.token.kind == "word" and self.following.text == "(":
                self._call()
            else:
                self._input()

    def _call(self) -> None:
        if unit := self.take("YEARS", "MONTHS", "DAYS"):
            self._elapsed(unit)
            return
        if not (function := self.take("MIN", "MAX")):
            raise self.unexpected("`min`, `max`, `years`, `months` or `days`, the only functions")
        self.expect("(")
        self.sum()
        self.expect(",")
        while True:
            self.sum()
            self.postfix.append(Operation(function))
            if not self.take(","):
                break
        self.expect(")", "`,` or `)`")

    def _elapsed(self, unit: str) -> None:
        self.expect("(")
        first, start = self.token, self._date()
        self.expect(",", "`,` and a second date, such as `today`")
        end = self._date()
        self.expect(")")
        if start == end:
            self.report(first, "the two dates are the same")
        self.postfix.append(Elapsed(unit, start, end))

    def _date(self) -> str | None:
        if self.token.kind not in ("word", "quoted"):
            raise self.unexpected("a date input or `today`")
        if self.token.text not in self._inputs and self.take("TODAY"):
            return None
        token = self.advance()
        name = token.text
        if name not in self._inputs:
            dates = [each for each, words in self._inputs.items() if words and words.is_date]
            self.report(token, f"no input `{name}`{suggest_spelling(name, [*dates, 'today'])}")
        elif (words := self._inputs[name]) and not words.is_date:
            self.report(token, f"`{name}` is not of `type: date`")
        return name

    def _input(self) -> None:
        if self.token.kind not in ("word", "quoted"):
            raise self.unexpected("an input, a number or `(`")
        token = self.advance()
        name = token.text
        if name not in self._inputs:
            self.report(token, f"no input `{name}`{suggest_spelling(name, self._inputs)}")
        elif (words := self._inputs[name]) and words.is_category:
            self.report(token, f"`{name}` is a category, and a formula takes numbers")
        elif words and words.is_date:
            self.report(token, only_elapsed(name))
        self.postfix.append(name)

"""Parsing the formula of a derived input, such as `amount / max(price, 1)`."""

from collections.abc import Mapping
from typing import NamedTuple, TypeAlias

from scorewright.document.language import InputWords, suggest_spelling
from scorewright.document.tokens import Cursor, ParseError, StopParsingError


class Operation(NamedTuple):
    """Replaces the last two values of the stack by their `+ - * /`, `MIN` or `MAX`."""

    symbol: str


# In postfix order: input names, numbers and operations.
Formula: TypeAlias = tuple[str | float | Operation, ...]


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
    return list(dict.fromkeys(item for item in formula if isinstance(item, str)))


class _Parser(Cursor):
    def __init__(self, text: str, inputs: Mapping[str, InputWords | None]) -> None:
        super().__init__(text)
        self._inputs = inputs
        self.postfix: list[str | float | Operation] = []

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
        if not (function := self.take("MIN", "MAX")):
            raise self.unexpected("`min` or `max`, the only functions")
        self.expect("(")
        self.sum()
        self.expect(",")
        while True:
            self.sum()
            self.postfix.append(Operation(function))
            if not self.take(","):
                break
        self.expect(")", "`,` or `)`")

    def _input(self) -> None:
        if self.token.kind not in ("word", "quoted"):
            raise self.unexpected("an input, a number or `(`")
        token = self.advance()
        name = token.text
        if name not in self._inputs:
            self.report(token, f"no input `{name}`{suggest_spelling(name, self._inputs)}")
        elif (words := self._inputs[name]) and words.is_category:
            self.report(token, f"`{name}` is a category, and a formula takes numbers")
        self.postfix.append(name)

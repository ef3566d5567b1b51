"""The words of rules and formulas, and a cursor that reads them."""

import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

MAX_NESTING = 32  # Nobody can read more, and it keeps recursion far from Python's limit.

KEYWORDS = frozenset(
    {"IF", "THEN", "IS", "AND", "OR", "NOT", "VERY", "SOMEWHAT", "MISSING", "WITH"}
    | {"ALWAYS", "DECLINE", "REFER", "BECAUSE"}
)

# Anything but spaces and ASCII punctuation: `\w` would miss the vowel signs of many scripts.
_LETTER = r"[^\s!-/:-@\[-^`{-~]"
_BARE_NAME = re.compile(rf"(?![0-9]){_LETTER}+")
_TOKEN = re.compile(
    rf"""(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?+(?!{_LETTER}))
       | (?P<word>{_LETTER}+)
       | (?P<quoted>"(?:[^"\\]|\\.)*+" | '(?:[^'\\]|\\.)*+' | `(?:[^`\\]|\\.)*+`)
       | (?P<symbol><=|>=|!=|\S)""",
    re.VERBOSE | re.DOTALL,
)


class Token(NamedTuple):
    kind: str
    text: str
    column: int


class ParseError(NamedTuple):
    """An error at a place in one rule or formula."""

    column: int
    message: str


class StopParsingError(Exception):
    """The rest of the text makes no sense; the cursor holds the error."""


class Cursor:
    def __init__(self, text: str) -> None:
        self._tokens = [_token(found) for found in _TOKEN.finditer(text)]
        self._tokens.append(Token("end", "", len(text.rstrip()) + 1))
        self._position = 0
        self._depth = 0
        self.token = self._tokens[0]
        self.parse_errors: list[ParseError] = []

    @property
    def following(self) -> Token:
        return self._tokens[min(self._position + 1, len(self._tokens) - 1)]

    def advance(self) -> Token:
        token, self.token = self.token, self.following
        self._position += 1
        return token

    def take(self, *choices: str) -> str | None:
        """Pass a keyword, in any case, or a symbol, if it is one of these."""
        text = self.token.text.upper()
        if text in choices and self.token.kind != "quoted":
            self.advance()
            return text
        return None

    def expect(self, choice: str, expected: str | None = None) -> None:
        if not self.take(choice):
            raise self.unexpected(expected or f"`{choice}`")

    def expect_end(self, expected: str) -> None:
        if self.token.kind != "end":
            raise self.unexpected(expected)

    def number(self) -> float:
        sign = -1.0 if self.take("-", "+") == "-" else 1.0
        if self.token.kind != "number":
            raise self.unexpected("a number")
        token = self.advance()
        if math.isinf(value := float(token.text)):
            self.report(token, "this number is too large")
        return sign * value

    @contextmanager
    def nested(self) -> Iterator[None]:
        self._depth += 1
        if self._depth > MAX_NESTING:
            self.report(self.token, f"nested more than {MAX_NESTING} deep")
            raise StopParsingError
        yield
        self._depth -= 1

    def report(self, token: Token, message: str) -> None:
        self.parse_errors.append(ParseError(token.column, message))

    def unexpected(self, expected: str, hint: str = "") -> StopParsingError:
        kind, text, _ = self.token
        if kind == "end":
            found = "the end"
        elif kind == "symbol" and text in "\"'`":
            found = "a quote that is never closed"
        else:
            found = f"`{text[:40]}`"
        self.report(self.token, f"expected {expected}, found {found}{hint}")
        return StopParsingError()


def _token(found: re.Match[str]) -> Token:
    kind, text = str(found.lastgroup), found.group()
    if kind == "quoted":
        text = re.sub(r"\\([\\\"'`])", r"\1", text[1:-1])
    return Token(kind, text, found.start() + 1)


def quote(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def spell(name: str) -> str:
    """A name as a rule or formula must write it."""
    return name if _BARE_NAME.fullmatch(name) and name.upper() not in KEYWORDS else quote(name)


def spell_number(value: float) -> str:
    return repr(float(value)).removesuffix(".0")

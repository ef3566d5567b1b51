"""The words of a Fuzzy Control Language file, and a cursor that reads them."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from scorewright.errors import ModelError
from scorewright.formats.importers.messages import cited, number_at, refusal

MAX_WORDS = 600_000  # Twice what the most conditions that a model may have would take.

# Anything but spaces and ASCII punctuation, so that names may be in any script.
_LETTER = r"[^\s!-/:-@\[-^`{-~]"
_TOKEN = re.compile(
    rf"""(?P<skip>\s+ | (?://|\#)[^\n]* | \(\*.*?\*\) | /\*.*?\*/)
       | (?P<unclosed>[(/]\*)
       | (?P<number>(?>[+-]?(?:[0-9]+(?:\.(?!\.)[0-9]*)? | \.[0-9]+)(?:e[+-]?[0-9]+)?
                      | [+-]?inf(?:inity)?)(?!{_LETTER}))
       | (?P<word>{_LETTER}+(?:[.-]{_LETTER}+)*)
       | (?P<symbol>\.\.|.)""",
    re.VERBOSE | re.DOTALL | re.IGNORECASE,
)


class Word(NamedTuple):
    kind: str
    text: str
    line: int


class Words:
    """Keywords are in any case and none is reserved, as real files call a term `max` or `none`."""

    def __init__(self, text: str) -> None:
        self._words = list(islice(_split(text), MAX_WORDS))
        if self._words[-1].kind != "end":
            place = f"line {self._words[-1].line}"
            raise refusal(place, f"a file may have at most {MAX_WORDS:,} words and signs")
        self._position = 0

    def peek(self, ahead: int = 0) -> Word:
        return self._words[min(self._position + ahead, len(self._words) - 1)]

    @property
    def place(self) -> str:
        return f"line {self.peek().line}"

    def at(self, *choices: str, ahead: int = 0) -> bool:
        return self.peek(ahead).text.upper() in choices

    def at_name(self, ahead: int = 0) -> bool:
        return self.peek(ahead).kind in ("word", "number")

    def advance(self) -> str:
        self._position += 1
        return self.peek(-1).text

    def take(self, *choices: str) -> str | None:
        return self.advance().upper() if self.at(*choices) else None

    def expect(self, *choices: str) -> str:
        if found := self.take(*choices):
            return found
        listed = ", ".join(f"`{choice}`" for choice in choices)
        raise self.unexpected(f"one of {listed}" if len(choices) > 1 else listed)

    def assignment(self) -> None:
        """Engines differ over `:` and `:=`, which never changes the meaning."""
        if not any([self.take(":"), self.take("=")]):
            raise self.unexpected("`:=` or `:`")

    def name(self, expected: str) -> str:
        if not self.at_name():
            raise self.unexpected(expected)
        return self.advance()

    def number(self, expected: str = "a number") -> float:
        if self.peek().kind != "number":
            raise self.unexpected(expected)
        return number_at(self.place, self.advance())

    def rest_of_statement(self) -> None:
        line = self.peek(-1).line
        while self.peek().line == line and not self.at(";", ""):
            self.advance()

    def unexpected(self, expected: str) -> ModelError:
        found = cited(self.peek().text[:40]) if self.peek().text else "the end of the file"
        return refusal(self.place, f"expected {expected}, found {found}")


def _split(text: str) -> Iterator[Word]:
    line = 1
    for found in _TOKEN.finditer(text):
        if found.lastgroup == "unclosed":
            raise refusal(f"line {line}", "this comment is never closed")
        if found.lastgroup == "skip":
            line += found[0].count("\n")
        else:
            yield Word(str(found.lastgroup), found[0], line)
    yield Word("end", "", line)

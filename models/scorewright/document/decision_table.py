"""Reading the keys of a decision table as conditions."""

import math
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from scorewright.document.language import InputWords, only_elapsed
from scorewright.document.spellings import fold
from scorewright.document.syntax import And, Comparison, Condition, In, Is, IsMissing
from scorewright.errors import suggest

ANYTHING = "*"

_NUMBER = r"[+-]?(?:\d+(?:\.\d+)?|\.\d+)(?:e[+-]?\d+)?"
_BOUND = re.compile(rf"(<=|>=|<|>|=|)\s*({_NUMBER})")
_INTERVAL = re.compile(rf"([\[(]?)\s*({_NUMBER})\s*(?:\.\.|,(?=\s))\s*({_NUMBER})\s*([\])]?)")
_OPEN_ENDS = ("none", ANYTHING, "inf", "-inf", ".inf", "-.inf")
_BANDS = 'write a band as `[1000, 5000]`, "< 1000" or ">= 5000"'


class Row(NamedTuple):
    keys: tuple[Condition | None, ...]  # None matches anything.
    value: float

    @property
    def conditions(self) -> list[Condition]:
        return [key for key in self.keys if key]


class BadKeyError(Exception):
    """A key that is no value, and no band, of its column."""


def parse_key(name: str, words: InputWords, cell: Any) -> Condition | None:
    if words.is_date:
        raise BadKeyError(only_elapsed(name))
    if cell == ANYTHING:
        return None
    if not isinstance(cell, list | tuple):
        return _single(name, words, str(cell))
    parts = [str(part) for part in cell]
    if words.is_category and parts:
        return In(tuple(_single(name, words, part) for part in parts))
    if len(parts) != 2:
        raise BadKeyError("an empty list matches nothing" if words.is_category else _BANDS)
    return _band(name, zip((">=", "<"), parts, strict=True))


def _single(name: str, words: InputWords, text: str) -> Condition:
    folded = fold(text)
    if folded in words.values:
        return Is(name, words.values[folded])
    if text in words.special:
        return Is(name, text)
    if folded == "missing":
        return IsMissing(name)
    if words.is_category:
        raise BadKeyError(f"no value `{text}` of `{name}`{suggest(text, words.values.values())}")
    if found := _BOUND.fullmatch(folded):
        operator, value = found[1] or "=", _number(found[2])
        codes = [term for term, code in words.special.items() if code == value and operator == "="]
        return Is(name, codes[0]) if codes else Comparison(name, operator, value)
    if found := _INTERVAL.fullmatch(folded):
        signs = ">" if found[1] == "(" else ">=", "<=" if found[4] == "]" else "<"
        return _band(name, zip(signs, (found[2], found[3]), strict=True))
    raise BadKeyError(f"`{text}` is no band of `{name}`; {_BANDS}")


def _band(name: str, ends: Iterator[tuple[str, str]]) -> Condition:
    bounds: Sequence[Comparison] = [
        Comparison(name, sign, _number(text)) for sign, text in ends if fold(text) not in _OPEN_ENDS
    ]
    if not bounds:
        raise BadKeyError(f'a band needs an end; "{ANYTHING}" matches anything')
    if len(bounds) > 1 and bounds[0].value >= bounds[1].value:
        raise BadKeyError("a band runs from a lower number to a higher one")
    return And(tuple(bounds)) if len(bounds) > 1 else bounds[0]


def _number(text: str) -> float:
    if not re.fullmatch(_NUMBER, fold(text)) or math.isinf(float(text)):
        raise BadKeyError(f"`{text}` is not a number; {_BANDS}")
    return float(text)

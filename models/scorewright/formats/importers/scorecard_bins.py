"""What the label of a scorecard's bin says, as optbinning and scorecardpy write it."""

import ast
import math
import re
from typing import NamedTuple

from scorewright.formats.importers.messages import cited, refusal

_NUMBER = r"[-+]?(?:inf|(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)"
_INTERVAL = re.compile(rf"([\[(])\s*({_NUMBER})\s*,\s*({_NUMBER})\s*([\])])", re.IGNORECASE)
# An array as NumPy or pandas prints it. pandas adds a line above it, or one below, or both.
_ARRAY = re.compile(r"(?:<\w+>\s*)?\[(.*?)\](?:\s*\n(?:Length|Categories).*)?", re.DOTALL)
_QUOTED = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\"""")
_JOINT = "%,%"


class Interval(NamedTuple):
    low: float
    high: float
    holds_low: bool
    holds_high: bool


class Members(NamedTuple):
    """`values` are categories, or beside intervals, special codes or their names."""

    intervals: list[Interval]
    values: list[str]
    missing: bool = False
    special: bool = False


def members_of(place: str, label: str) -> Members:
    label = label.strip()
    if label == "Special":
        return Members([], [], special=True)
    if not _interval(label) and (array := _ARRAY.fullmatch(label)):
        return Members([], _items(place, array[1]))
    parts = [part.strip() for part in label.split(_JOINT)]
    stated = [part for part in parts if part not in ("missing", "Missing")]
    intervals = [interval for part in stated if (interval := _interval(part))]
    return Members(intervals, [p for p in stated if not _interval(p)], len(stated) < len(parts))


def code_of(value: str) -> float | None:
    return float(value) if re.fullmatch(_NUMBER, value) and math.isfinite(float(value)) else None


def _interval(text: str) -> Interval | None:
    found = _INTERVAL.fullmatch(text)
    if not found or (found[1], found[4]) == ("[", "]"):  # That is a list of two categories.
        return None
    return Interval(float(found[2]), float(found[3]), found[1] == "[", found[4] == "]")


def _items(place: str, listed: str) -> list[str]:
    if "..." in _QUOTED.sub("", listed):
        raise refusal(place, "the list of categories was cut short with `...`; write them all")
    if quoted := _QUOTED.findall(listed):
        try:
            return [ast.literal_eval(item) for item in quoted]
        except (SyntaxError, ValueError):
            raise refusal(place, f"cannot read the categories {cited(listed)}") from None
    items = [item.strip() for item in listed.split("," if "," in listed else None)]
    # NumPy prints the float 2 as `2.`
    return [item if code_of(item) is None else re.sub(r"\.0*$", "", item) for item in items]

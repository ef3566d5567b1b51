"""Which fields of a logged answer come out otherwise when it is scored again."""

import math
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

# C libraries, and one library on different processors, differ in the last digit of `exp`. Points
# are rounded to 0.01, so any change in them is far past this.
_TOLERANCE = 1e-9
_LAST_DIGITS = 1e-14  # of a figure so large that they are worth more than the tolerance

# The sentence in each of these may be reworded by a later release.
_SENTENCES = {"reasons": "text", "warnings": "message"}


def differing_fields(first: Mapping[str, Any], again: Mapping[str, Any]) -> list[str]:
    """What only `again` has is no difference, at any depth: a later release added it."""
    return [
        field
        for field, value in first.items()
        if field not in again or not _same_field(field, value, again[field])
    ]


def _same_field(field: str, first: Any, again: Any) -> bool:
    with suppress(AttributeError, KeyError, TypeError):  # a stored answer may have been altered
        if field == "fired_rules":
            return _same_rules(first, again)
        if field in ("contributions", "factors", "offer") and set(first or ()) != set(again or ()):
            return False  # these keys are the model's names, not fields
        if field == "warnings":
            first, again = (sorted(each, key=_warning_key) for each in (first, again))
        if sentence := _SENTENCES.get(field):
            first = [{k: value for k, value in each.items() if k != sentence} for each in first]
        return _same(first, again)
    return False


def _warning_key(warning: Mapping[str, Any]) -> tuple[str, str]:
    return warning["code"], warning["field"] or ""


def _same_rules(first: list[dict[str, Any]], again: list[dict[str, Any]]) -> bool:
    """Rules that tie may swap places, and one that barely fires may underflow to nothing."""
    old, new = ({rule["id"]: rule for rule in rules} for rules in (first, again))
    only_one = [(old | new)[id] for id in old.keys() ^ new.keys()]
    return (
        all(_same(old[id], new[id]) for id in old.keys() & new.keys())
        and all(_same(rule["strength"], 0) for rule in only_one)
        and all(_same(a["strength"], b["strength"]) for a, b in zip(first, again, strict=False))
    )


def _same(first: Any, again: Any) -> bool:
    if {type(first), type(again)} <= {int, float}:
        return math.isclose(first, again, rel_tol=_LAST_DIGITS, abs_tol=_TOLERANCE)
    if type(first) is not type(again):
        return False
    if isinstance(first, dict):
        return all(key in again and _same(value, again[key]) for key, value in first.items())
    if isinstance(first, list):
        return len(first) == len(again) and all(map(_same, first, again))
    return bool(first == again)

"""Finding the unit and the marks with which a column's figures are written."""

import re
from collections import Counter
from typing import Any

import polars as pl

from scorewright.document.number_text import DAYS_IN, MULTIPLES, UNITS, Phrase, parse_phrase
from scorewright.document.spellings import PLAIN
from scorewright.tables.decimal_separator import EVIDENCE_ROWS, Meaning, NumberFormat

_LEAST_SHARE = 0.2  # One `6 months` among years does not make it a column of months.
_LONGEST_UNIT = 12
_ORDINALS = {"st", "nd", "rd", "th", "am", "pm"}
_DECIMAL_COMMA = r",(?:[0-9]{1,2}|[0-9]{4,}|-+)[^0-9,]*$"


def find_notation(
    numbers: pl.Series, others: pl.Series, words: list[str], number_format: NumberFormat
) -> dict[str, Any]:
    """The keys of an input that reads these cells: those that are numbers already, and the rest.

    `words` are those of the column's name.
    """
    others = others.filter(others.str.contains("[0-9]"))
    sample = others.gather_every(1 + len(others) // EVIDENCE_ROWS)
    parsed = {text: parse_phrase(text) for text in sample.unique()}
    phrases = [phrase for text in sample if (phrase := parsed[text])]
    sampled = len(sample) / max(len(others), 1)
    if len(phrases) + sampled * len(numbers) < len(sample) / 2:
        return {}
    bare = sampled * int((numbers != "0").sum())
    units = Counter(unit for phrase in phrases for unit in phrase.units if unit)
    unit = _unit(units, phrases, bare, words)
    marks = {mark for phrase in phrases for mark in phrase.marks}
    if not unit:
        marks |= {mark for multiple, (_, mark) in MULTIPLES.items() if multiple in units}
        marks |= {"M"} if "k" in marks and "m" in units else set()
    figures = pl.Series(
        [figure for phrase in phrases for figure in phrase.figures], dtype=pl.String
    )
    found = {
        "unit": unit,
        "marks": "".join(sorted(marks)),
        "percent": bool(figures.str.contains("%").any()),
        "decimal_separator": _decimal_separator(pl.concat([numbers, figures]), number_format),
    }
    return {key: value for key, value in found.items() if value}


def _unit(units: Counter[str], phrases: list[Phrase], bare: float, words: list[str]) -> str | None:
    """A figure without a unit is in the input's, so few cells cannot choose it for the many."""
    if not units:
        return None
    commonest, cells = units.most_common(1)[0]
    if commonest in DAYS_IN:
        named = (UNITS.get(word) for word in words if len(word) > 3 or word == "yrs")
        if unit := next((unit for unit in named if unit in DAYS_IN), None):
            return unit
    written = sum(bool(phrase.units[0]) for phrase in phrases)
    if cells < _LEAST_SHARE * (bare + len(phrases)) or units.keys() & MULTIPLES:
        return None
    if commonest in DAYS_IN:
        usual = [unit for unit in DAYS_IN if units[unit] >= _LEAST_SHARE * written]
        return usual[-1] if usual else commonest
    alike = sum(n for unit, n in units.items() if unit.rstrip("s") == commonest.rstrip("s"))
    # A letter after a figure is more often a label's, as in `2B`.
    is_word = re.fullmatch(rf"[\w/. ]{{2,{_LONGEST_UNIT}}}|[x期回次件]", commonest)
    return commonest if is_word and commonest not in _ORDINALS and alike > 0.95 * written else None


def _decimal_separator(figures: pl.Series, number_format: NumberFormat) -> str | None:
    """None if every figure is plain, as an application's may always be."""
    if number_format.point is Meaning.DECIMAL:
        figures = figures.filter(figures.cast(pl.Float64, strict=False).is_null())
    elif figures.str.contains(r"\.[0-9]{3}$").any():
        return "," if number_format.point is Meaning.THOUSANDS else "."
    if figures.str.contains(rf"^\s*{PLAIN}\s*%?\s*$").all():
        return None
    is_comma = number_format.comma is Meaning.DECIMAL or figures.str.contains(_DECIMAL_COMMA).any()
    return "," if is_comma else "."

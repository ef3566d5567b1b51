"""Notes on how a column was read, and on what looks wrong in it."""

from collections.abc import Iterator

import numpy as np

from scorewright.compiled import Floats
from scorewright.document.inputs import UNKNOWN_CATEGORY, Input, NumberInput, is_known
from scorewright.document.spellings import code_name
from scorewright.document.tokens import spell_number
from scorewright.errors import Option
from scorewright.learning.preparation.columns import Reading
from scorewright.learning.summary import Note

_FIRST_DAY, _LAST_DAY = 36_526, 51_136  # 2000 and 2040, as spreadsheets count days.
_LEAST_DAYS = 20


def remarks(name: str, spec: Input, reading: Reading) -> Iterator[Note]:
    if isinstance(spec, NumberInput):
        yield from _on_numbers(name, spec, reading)
    elif unlisted := np.count_nonzero(reading.values == UNKNOWN_CATEGORY):
        message = (
            f"`{name}` has a value in {unlisted:,} of the rows that is too rare to list, as it "
            "could point to a person; an application with such a value is never approved"
        )
        yield Note("unlisted_values", name, message)
    if reading.unreadable:
        message = (
            f"`{name}` cannot be read in {reading.unreadable:,} of the rows; training takes those "
            "cells as missing, and scoring never approves such a row"
        )
        yield Note("unreadable", name, message)


def _on_numbers(name: str, spec: NumberInput, reading: Reading) -> Iterator[Note]:
    if reading.marked and spec.unit:
        message = f"`{name}` is a number of {spec.unit}; a figure without a unit is read in those"
        yield Note("unit", name, message)
    elif reading.marked:
        marks = ", ".join(f"`{mark}`" for mark in spec.marks)
        message = (
            f"`{name}` has marks ({marks}) beside its figures in {reading.marked:,} of the rows, "
            "which are read as numbers, in scoring too"
        )
        yield Note("marks", name, message)
    if reading.words:
        words = ", ".join(f"`{word}`" for word in reading.words)
        message = f"`{name}` holds words among its numbers, now special codes: {words}"
        yield Note("words", name, message)
    if codes := reading.codes.sure:
        figures, rows = ", ".join(map(spell_number, codes)), np.isin(reading.values, codes).sum()
        message = (
            f"`{name}` holds {figures} in {rows:,} of the rows: declared as "
            f"{'a special code' if len(codes) == 1 else 'special codes'}, and no quantity"
        )
        yield Note("special_code", name, message)
    if codes := reading.codes.likely:
        figures = ", ".join(map(spell_number, codes))
        advice = "if that is a special code and no quantity, use "
        special = Option("special", {name: {code_name(code): float(code) for code in codes}})
        yield Note.of("likely_special_code", name, f"`{name}` holds {figures}", advice, special)
    if _likely_days(reading.values[is_known(spec, reading.values)]):
        finding = f"`{name}` is an input, and may hold dates as a spreadsheet's count of days"
        yield Note.of("likely_date", name, finding, "if so, use ", Option("exclude", [name]))


def _likely_days(quantities: Floats) -> bool:
    """Whether these could be dates that a spreadsheet saved as its count of days."""
    distinct = np.unique(quantities)
    recent = len(distinct) > _LEAST_DAYS and distinct[0] >= _FIRST_DAY and distinct[-1] < _LAST_DAY
    return bool(recent) and not (distinct % 1).any()

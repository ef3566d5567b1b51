"""An offer's decision table as a form: a column for each key, and cells in plain words."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from scorewright.document import Document
from scorewright.document.decision_table import ANYTHING
from scorewright.document.inputs import CategoryInput
from scorewright.document.results import GRADE, PROBABILITY, SCORE
from scorewright.document.spellings import fold
from scorewright_service.console.edit_forms import number
from scorewright_service.console.formatting import labels, typed, words
from scorewright_service.console.request_context import RequestContext

_MOST_ROWS = 30  # That are laid out unasked, one for each value of a key.
_BOUNDS = {"<": "under {}", "<=": "up to {}", ">": "over {}", ">=": "{} or more"}
_BOUND = re.compile(r"(<=|>=|<|>)\s*(\S+)")
_BAND = re.compile(r"(\S+) to (?:under )?(\S+)")


class Table(NamedTuple):
    """Each row has a text for each key, and then one for the offer."""

    by: list[str]
    rows: list[list[str]]

    @staticmethod
    def of(document: Document, by: Sequence[str], rows: Sequence[Sequence[Any]]) -> "Table":
        columns = [values_of(document, key) for key in by]
        texts = [[*map(_shown, row[:-1], columns), typed(row[-1])] for row in rows]
        return Table(list(by), texts)

    @staticmethod
    def sent(context: RequestContext) -> "Table":
        by, cells = context.fields.getlist("by"), context.fields.getlist("cell")
        return Table(by, [list(row) for row in zip(*[iter(cells)] * (len(by) + 1), strict=False)])

    def with_key(self, document: Document, key: str) -> "Table":
        """A table that is still blank gets a row for each value."""
        values = values_of(document, key)
        if self.by or any(row[-1].strip() for row in self.rows):
            return Table([*self.by, key], [[*row[:-1], "", row[-1]] for row in self.rows])
        return Table([key], [[each, ""] for each in values[:_MOST_ROWS] or [""]])

    def after(self, action: str, at: int) -> "Table":
        by, rows = list(self.by), [list(row) for row in self.rows]
        if action == "add":
            rows.append([""] * (len(by) + 1))
        elif action == "remove":
            del rows[at : at + 1]
        elif action == "up" and 0 < at < len(rows):
            rows.insert(at - 1, rows.pop(at))
        elif action == "drop" and at < len(by):
            for cells in (by, *rows):
                del cells[at]
        return Table(by, rows)

    def to_data(self, document: Document, kept: Mapping[tuple[str, ...], Any]) -> list[Any]:
        """A row that reads as one of `kept` stays as the model file spells it."""
        columns = [values_of(document, key) for key in self.by]
        return [
            kept.get(tuple(row))
            or [*map(_read, row[:-1], columns), number(row[-1], f"The offer in row {at}")]
            for at, row in enumerate(self.rows, 1)
            if "".join(row).strip()
        ]


def keys_of(document: Document, offer: str) -> dict[str, str]:
    """What a table may depend on, with the labels."""
    offers = list(document.offers)
    earlier = offers[: offers.index(offer)] if offer in offers else offers
    inputs = [name for name in document.inputs if name not in document.dates]
    results = [*([GRADE] if document.grades else []), SCORE, PROBABILITY]
    known = labels(document)
    return {name: known.get(name) or words(name) for name in (*results, *earlier, *inputs)}


def values_of(document: Document, key: str) -> Sequence[str]:
    """Empty for a number."""
    if spec := document.inputs.get(key):
        return spec.values if isinstance(spec, CategoryInput) else ()
    return list(document.grades) if key == GRADE else ()


def _shown(cell: Any, values: Sequence[str]) -> str:
    if isinstance(cell, list | tuple):
        if values:
            return "; ".join(map(str, cell))
        low, high = cell
        if low is not None and high is not None:
            return f"{low} to {high}"
        cell = f"< {high}" if low is None else f">= {low}"
    found = None if values else _BOUND.fullmatch(str(cell))
    return _BOUNDS[found[1]].format(found[2]) if found else "" if cell == ANYTHING else str(cell)


def _read(text: str, values: Sequence[str]) -> Any:
    known = set(map(fold, values))
    if fold(text) in known:
        return text.strip()
    text = " ".join(text.replace("−", "-").split())
    if text.lower() in ("", "any", ANYTHING):
        return ANYTHING
    if values:
        parts = text.split(";") if ";" in text else text.split(",")
        return [part.strip() for part in parts if part.strip()] if parts[1:] else text
    for sign, phrase in _BOUNDS.items():
        if found := re.fullmatch(phrase.format(r"(\S+)"), text, re.IGNORECASE):
            return f"{sign} {found[1]}"
    return list(found.groups()) if (found := _BAND.fullmatch(text.lower())) else text

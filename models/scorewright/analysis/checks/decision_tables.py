"""Gaps in a decision table, and rows that can never be the first to match."""

import math
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from scorewright.analysis.checks.findings import Finding
from scorewright.analysis.probing.axes import cells_where
from scorewright.compiled import Floats
from scorewright.document import Document
from scorewright.document.decision_table import Row
from scorewright.document.inputs import CategoryInput, NumberInput, is_known
from scorewright.document.results import GRADE, PROBABILITY, SCORE
from scorewright.document.syntax import Comparison, Condition, atoms, names_in
from scorewright.document.tokens import spell_number
from scorewright.fuzzy.compiler import compile_conditions

_BUDGET = 500_000  # Combinations of keys looked at in one pass: about half a second.
_MOST_NAMED = 5

# Sets of rows are the bits of a number.
_Column = dict[int, str]  # For each set of rows that a value matches, such a value in words.


class _TooManyError(Exception):
    """The table has more combinations of keys than the budget."""


def table_findings(document: Document) -> Iterator[Finding]:
    for name, rows in document.parsed.tables.items():
        keys = document.offers[name].by
        columns = [
            _column(document, key, [r.keys[at] for r in rows]) for at, key in enumerate(keys)
        ]
        inputs = [key for key in keys if key in document.inputs]
        try:
            yield from _gaps(name, [offered for _, offered in columns], inputs)
            yield from _unreachable(name, rows, [every for every, _ in columns], inputs)
        except _TooManyError:
            message = f"The table of `{name}` has too many combinations to try them all."
            advice = "Watch the referrals for `no_offer`: a gap never approves."
            yield Finding("gap_search_cut_short", "info", message, advice)


def _gaps(name: str, columns: Sequence[_Column], inputs: list[str]) -> Iterator[Finding]:
    for case in islice(_combine(columns)[1], _MOST_NAMED):
        message = f"The table of `{name}` has a gap: no row matches where {' and '.join(case)}."
        advice = 'Add a row, or end with a row of "*". As it is, such applications are referred.'
        yield Finding("table_gap", "warning", message, advice, inputs=inputs)


def _unreachable(
    name: str, rows: Sequence[Row], columns: Sequence[_Column], inputs: list[str]
) -> Iterator[Finding]:
    firsts = {(matched & -matched).bit_length() for matched in _combine(columns)[0]}
    for number in range(1, len(rows) + 1):
        if number not in firsts:
            message = (
                f"Row {number} of the table of `{name}` is unreachable: earlier rows match "
                "all that it would, or no accepted value does."
            )
            advice = "The first matching row wins. Move it up, or delete it."
            yield Finding("unreachable_row", "warning", message, advice, inputs=inputs)


def _combine(columns: Sequence[_Column]) -> tuple[list[int], list[tuple[str, ...]]]:
    """Each set of rows that match together, and the cases that no row matches."""
    cases: dict[int, tuple[str, ...]] = {-1: ()}
    gaps = []
    for column in columns:
        if len(cases) * len(column) > _BUDGET:
            raise _TooManyError
        earlier, cases = cases, {}
        for matched, case in earlier.items():
            for rows, words in column.items():
                if matched & rows:
                    cases.setdefault(matched & rows, (*case, words))
                else:
                    gaps.append((*case, words))
    return list(cases), gaps


def _column(document: Document, key: str, cells: list[Condition | None]) -> tuple[_Column, _Column]:
    """A key's values: all of them, and those for which an offer is due."""
    spec, tests = document.variables[key], [cell for cell in cells if cell]
    declines = [
        rule.condition
        for rule in document.crisp_rules.values()
        if rule.action == "DECLINE" and set(names_in(rule.condition)) == {key}
    ]
    values = np.array([*_values(document, key, tests + declines), *spec.codes, math.nan])
    holds = compile_conditions({key: spec}, tests + declines).strengths(values[None]) > 0
    matches = np.ones((len(cells), len(values)), bool)
    matches[[cell is not None for cell in cells]] = holds[: len(tests)]
    is_due = _is_due(document, key, values) & ~holds[len(tests) :].any(axis=0)
    every, offered = _Column(), _Column()
    for value, rows, due in zip(values.tolist(), matches.T, is_due, strict=True):
        shown = spec.value_of(value)
        words = spell_number(shown) if isinstance(shown, float) else shown or "none"
        for column in (every, offered) if due else (every,):
            column.setdefault(cells_where(rows), f"`{key}` is {words}")
    return every, offered


def _values(document: Document, key: str, conditions: list[Condition]) -> list[float]:
    """Every category; or each edge of a band, and a number on each side of it."""
    spec = document.variables[key]
    if isinstance(spec, CategoryInput):
        return list(map(float, range(len(spec.values))))
    assert isinstance(spec, NumberInput)  # A date is never a key.
    found = (atom for condition in conditions for atom in atoms(condition))
    edges = [atom.value for atom in found if isinstance(atom, Comparison)] + spec.bounds
    if key == SCORE and document.policy and document.policy.decline_below is not None:
        edges.append(document.policy.decline_below)
    ends = np.unique(edges or [0.0])
    values = np.concatenate([ends, ends[:-1] / 2 + ends[1:] / 2, [ends[0] - 1, ends[-1] + 1]])
    low, high = (0, 1) if key == PROBABILITY and key not in document.inputs else spec.limits
    return [float(value) for value in values if low <= value <= high]


def _is_due(document: Document, key: str, values: Floats) -> np.ndarray:
    """A missing value refers by design, and a score that declines needs no offer."""
    known = is_known(document.variables[key], values)
    floor = document.policy.decline_below if document.policy else None
    if key in document.inputs or key not in (SCORE, GRADE):
        return known
    if key == SCORE:
        return known if floor is None else known & (values >= floor)
    # Where each grade ends, and then "no grade". That refers by design, unless it could approve.
    ends = np.array([math.inf, *document.grades.values()])
    approves = document.policy and document.policy.approve_from < ends[-1]
    due = known & (ends[np.where(known, values, 0).astype(int)] > (floor or -math.inf))
    return np.asarray(due | (np.isnan(values) & bool(approves)))

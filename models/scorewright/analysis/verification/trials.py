"""Synthetic applications that exercise a model's rules, for want of data."""

import math

import numpy as np

from scorewright.compiled import Floats
from scorewright.document import Document
from scorewright.document.inputs import CategoryInput, Input, NumberInput
from scorewright.document.shapes import all_corners
from scorewright.document.syntax import Is, atoms

_MARGIN = 0.1  # Values reach this share of an input's span beyond its outermost corners.
_AT_CORNERS, _MISSING = 0.15, 0.08  # Shares of rows: enough to try each case many times.


def trial_values(document: Document, rows: int) -> Floats:
    """The same values [inputs, rows] on every run. Formula inputs are drawn like any other."""
    random = np.random.default_rng(0)
    columns = {name: _column(spec, rows, random) for name, spec in document.inputs.items()}
    rules = list(document.fuzzy_rules.values())
    # Chance alone seldom meets a rule of many conditions, so every other row is aimed at one.
    for row in range(0, rows if rules else 0, 2):
        for atom in atoms(rules[row // 2 % len(rules)].condition):
            term = atom.term if isinstance(atom, Is) else None
            columns[atom.input][row] = _within(document.inputs[atom.input], term, random)
    return np.array(list(columns.values()))


def _column(spec: Input, rows: int, random: np.random.Generator) -> Floats:
    if isinstance(spec, CategoryInput):
        column = random.integers(len(spec.values), size=rows).astype(np.float64)
    else:
        corners = all_corners(spec.terms.values()) or [0.0]
        low, high = _bounded(spec, _widened(min(corners), max(corners)))
        at_corners = _bounded(spec, random.choice(corners, rows))
        column = np.where(
            random.random(rows) < _AT_CORNERS, at_corners, random.uniform(low, high, rows)
        )
    if absences := [*spec.codes, *([math.nan] if spec.optional or spec.formula else [])]:
        column = np.where(random.random(rows) < _MISSING, random.choice(absences, rows), column)
    return column


def _within(spec: Input, term: str | None, random: np.random.Generator) -> float:
    if term is None:
        return math.nan
    if isinstance(spec, CategoryInput):
        return float(np.argmax(spec.degrees_of(term)))
    if term in spec.special:
        return spec.special[term]
    corners = spec.terms[term].corners
    return float(random.uniform(*_bounded(spec, _widened(corners[0], corners[-1]))))


def _widened(low: float, high: float) -> Floats:
    margin = _MARGIN * (high - low)
    return np.array([low - margin, high + margin])


def _bounded(spec: NumberInput, values: Floats) -> Floats:
    low = -math.inf if spec.min is None else spec.min
    return values.clip(low, math.inf if spec.max is None else spec.max)

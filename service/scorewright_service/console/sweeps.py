"""Scores as one or two inputs move and the rest of an application stays."""

from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from scorewright import Model
from scorewright.analysis.checks.findings import inputs_of
from scorewright.analysis.probing.applicants import Application
from scorewright.analysis.probing.ranges import range_of
from scorewright.compiled import Floats
from scorewright.document import Document
from scorewright.document.inputs import UNKNOWN_CATEGORY, CategoryInput, NumberInput
from scorewright.document.spellings import fold
from scorewright.errors import suggest
from scorewright.scoring.result import DECISIONS
from scorewright.scoring.today import Day
from scorewright_service.console.formatting import label_of
from scorewright_service.errors import NotFound

CURVE_POINTS = 121  # Smooth at the width of a page.
MOST_CATEGORIES = 30  # As many as fit along an axis.


class Axis(NamedTuple):
    name: str
    label: str
    positions: Floats
    categories: tuple[str, ...]  # Empty for a number.

    @property
    def ticks(self) -> list[float] | list[str]:
        return list(self.categories) or self.positions.tolist()


class Cell(NamedTuple):
    """Without a decision, the model refuses these values."""

    score: float | None
    decision: str | None


def known_name(kind: str, name: str, names: Collection[str]) -> str:
    if name not in names:
        raise NotFound(f"the model has no {kind} `{name}`{suggest(name, names)}")
    return name


def input_of(document: Document, name: str) -> NumberInput | CategoryInput:
    spec = document.inputs[known_name("input", name, document.inputs)]
    if spec.type == "date":
        raise NotFound(f"`{name}` is a date, which has no terms or plot; its formulas have")
    return spec


def mentions(document: Document) -> Counter[str]:
    """How many fuzzy rules read each input."""
    return Counter(name for rule in document.fuzzy_rules.values() for name in inputs_of(rule))


def first_input(document: Document, block: str = "") -> str:
    """The one to show until another is chosen: the number that most rules read, in that block."""
    specs, used = document.inputs, mentions(document)
    names = (block and document.blocks[block].inputs) or specs
    return min(
        names, key=lambda name: (specs[name].type != "number", name in document.dates, -used[name])
    )


def axis_of(document: Document, name: str, points: int = CURVE_POINTS) -> Axis:
    spec = input_of(document, name)
    if isinstance(spec, CategoryInput):
        shown = spec.values[:MOST_CATEGORIES]
        return Axis(name, label_of(name, spec), np.arange(len(shown), dtype=float), shown)
    usual = range_of(document, name, spec)
    positions = usual.on_steps(np.linspace(usual.low, usual.high, points))
    return Axis(name, label_of(name, spec), np.unique(positions), ())


def sweep(model: Model, application: Application, *axes: Axis, as_of: Day = None) -> list[Cell]:
    """A cell for each combination, the last axis moving fastest.

    Formulas follow their operands, but a formula that is itself an axis moves on its own.
    The axes may be another version's. One that this model does not read moves nothing.
    """
    inputs = list(model.document.inputs)
    own = [_positions_in(model.document, axis) for axis in axes]
    picks = np.indices([len(axis.positions) for axis in axes]).reshape(len(axes), -1)
    moves = {
        inputs.index(axis.name): positions[picked]
        for axis, positions, picked in zip(axes, own, picks, strict=True)
        if positions is not None
    }
    moved, positions = list(moves), np.reshape(list(moves.values()), (len(moves), picks.shape[1]))
    values = np.repeat(model.read([application], as_of).values, picks.shape[1], axis=1)
    values[moved] = positions
    batch = model.admit(values)
    batch.values[moved] = positions
    scores = model.decide(batch, reasons=False)
    return [
        Cell(None if np.isnan(score) else score, None if row in batch.errors else DECISIONS[code])
        for row, (score, code) in enumerate(
            zip(scores.score.tolist(), scores.decision, strict=True)
        )
    ]


def _positions_in(document: Document, axis: Axis) -> Floats | None:
    spec = document.inputs.get(axis.name)
    if isinstance(spec, CategoryInput) and axis.categories:
        places = {fold(value): place for place, value in enumerate(spec.values)}
        return np.array([places.get(fold(c), UNKNOWN_CATEGORY) for c in axis.categories], float)
    return axis.positions if isinstance(spec, NumberInput) and not axis.categories else None

"""Probing whether the whole score keeps to the directions that inputs declare.

Each declared input is swept across its range for many synthetic applicants. A reversal that is
found is real; finding none is strong evidence, and no proof.
"""

from collections.abc import Iterator
from typing import NamedTuple

import msgspec
import numpy as np

from scorewright.analysis.probing.applicants import Application, application_of
from scorewright.analysis.probing.witnesses import witnesses_for
from scorewright.compiled import Floats
from scorewright.document import Document
from scorewright.document.inputs import CategoryInput, NumberInput
from scorewright.document.shapes import all_corners
from scorewright.model import Model
from scorewright.scoring.batch import Batch

TOLERANCE = 0.015  # Points. Scores are rounded to 0.01, which alone can show as a step back.
_APPLICANTS = 256  # Enough to fire a rule of three conditions a dozen times.
_MOST_STEPS = 64  # Between an input's corners; it bounds the work for many terms.


class Reversal(msgspec.Struct, frozen=True):
    """As `input` rises from `start` to `end` in `application`, the score moves the wrong way.

    If `input` is a formula, it was moved on its own, apart from its operands.
    """

    input: str
    monotone: str
    start: float
    end: float
    points: float
    application: Application

    @property
    def message(self) -> str:
        moves = "falls" if self.monotone == "safer" else "rises"
        return (
            f"a higher `{self.input}` is declared {self.monotone}, but the score {moves} by "
            f"{self.points:.2f} points as it goes from {self.start:g} to {self.end:g}"
        )


class Sweep(NamedTuple):
    """`values` [inputs, applicants × steps] has each applicant at each of the rising `steps`."""

    input: str
    monotone: str
    steps: Floats
    values: Floats

    def worst(self, model: Model, count: int) -> tuple[Floats, Floats, Floats, Floats]:
        """The applicants whose scores go furthest the wrong way, if any do.

        Gives their values [inputs, applicants], the steps from and to, and the change in points.
        """
        steps = len(self.steps)
        scores = model.decide(Batch(self.values, {}), reasons=False).score.reshape(-1, steps)
        rising = scores if self.monotone == "safer" else -scores
        setbacks = np.nan_to_num(np.fmax.accumulate(rising, axis=1) - rising)
        rows = np.argsort(-setbacks.max(axis=1), kind="stable")[:count]
        rows = rows[setbacks[rows].max(axis=1) > TOLERANCE]
        ends = setbacks[rows].argmax(axis=1)
        level = (setbacks[rows] == 0) & ~np.isnan(scores[rows]) & (np.arange(steps) < ends[:, None])
        starts = (level * np.arange(steps)).argmax(axis=1)
        points = scores[rows, ends] - scores[rows, starts]
        return self.values[:, rows * steps + starts], self.steps[starts], self.steps[ends], points


def find_reversals(model: Model) -> list[Reversal]:
    """The worst reversal of each declared input that has one."""
    reversals = []
    for sweep in sweeps(model):
        values, *move = sweep.worst(model, 1)
        if values.size:
            start, end, points = (part.item() for part in move)
            application, size = application_of(model.document, values[:, 0]), round(abs(points), 2)
            reversals.append(Reversal(sweep.input, sweep.monotone, start, end, size, application))
    return reversals


def sweeps(model: Model) -> Iterator[Sweep]:
    """One for each input that declares a direction. Formulas follow their operands."""
    document = model.document
    declared = [
        (position, name, spec, spec.monotone)
        for position, (name, spec) in enumerate(document.inputs.items())
        if isinstance(spec, NumberInput) and spec.monotone
    ]
    if not declared:
        return
    random = np.random.default_rng(0)
    people = np.array([_draw(document, name, _APPLICANTS, random) for name in document.inputs])
    for position, name, spec, monotone in declared:
        steps = _steps(document, name, spec)
        crowd = np.hstack([people, witnesses_for(model, name)])  # Chance misses narrow rules.
        values, swept = np.repeat(crowd, len(steps), axis=1), np.tile(steps, crowd.shape[1])
        values[position] = swept
        values = model.admit(values).values
        values[position] = swept  # For a formula, which `admit` derived.
        yield Sweep(name, monotone, steps, values)


def _steps(document: Document, name: str, spec: NumberInput) -> Floats:
    """The corners of an input's terms and of its training bins, and points between them."""
    marks = all_corners(spec.terms.values())
    if document.training and (seen := document.training.inputs.get(name)):
        marks += [*(seen.span or ()), *(seen.bins.edges if seen.bins else ())]
    marks = marks or [*spec.bounds, 0.0, 1.0, 100.0, 10_000.0]
    corners = np.unique(np.clip(marks, spec.min, spec.max) if spec.bounds else marks)
    places = np.linspace(0, len(corners) - 1, min(3 * len(corners) - 2, _MOST_STEPS))
    steps = np.union1d(corners, np.interp(places, np.arange(len(corners)), corners))
    quantities = steps[~np.isin(steps, spec.codes)]
    return quantities if len(quantities) else steps


def _draw(document: Document, name: str, count: int, random: np.random.Generator) -> Floats:
    spec = document.inputs[name]
    if isinstance(spec, CategoryInput):
        drawn, gaps = random.integers(len(spec.values), size=count).astype(float), []
    else:
        drawn, gaps = random.choice(_steps(document, name, spec), count), [*spec.codes]
    gaps += [np.nan] if spec.optional else []
    # Gaps silence rules, so most applicants should have few.
    return (
        np.where(random.random(count) < 0.1, random.choice(gaps, count), drawn) if gaps else drawn
    )

"""Probing whether the whole score keeps to the directions that inputs declare.

Each declared input is swept across its range for many synthetic applicants. A reversal that is
found is real; finding none is strong evidence, and no proof.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import msgspec
import numpy as np

from scorewright.analysis.probing.applicants import Applicants, Application, application_of
from scorewright.analysis.probing.effort import MOST_ROWS, effort
from scorewright.analysis.probing.ranges import rounded
from scorewright.analysis.probing.witnesses import witnesses_for
from scorewright.compiled import Floats, Integers
from scorewright.model import Model
from scorewright.scoring.batch import Batch

TOLERANCE = 0.015  # Points. Scores are rounded to 0.01, which alone can show as a step back.
_APPLICANTS = 256  # Enough to fire a rule of three conditions a dozen times.
_FEWEST_APPLICANTS = 16  # Where rows are costly.
_MORE_STEPS = 32  # Beside an input's cells: a centroid or a network can turn between two.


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


class Moves(NamedTuple):
    """For applicant k, the score moves by `points[k]` as an input goes from start to end."""

    position: int
    values: Floats
    starts: Floats
    ends: Floats
    points: Floats


def find_reversals(model: Model) -> list[Reversal]:
    """The worst reversal of each declared input that has one."""
    reversals = []
    for name, monotone, moves in wrong_moves(model, Applicants(model.document), 1):
        start, end, points = moves.starts.item(), moves.ends.item(), abs(moves.points.item())
        application = application_of(model.document, moves.values[:, 0])
        reversals.append(Reversal(name, monotone, start, end, round(points, 2), application))
    return reversals


def wrong_moves(
    model: Model, applicants: Applicants, most: int
) -> Iterator[tuple[str, str, Moves]]:
    """Each input whose direction is broken, that direction, and the `most` worst applicants."""
    people = applicants.with_missing(applicants.draw(applicants.complete, _APPLICANTS))
    declared, cost = sum(bool(s.monotone) for s in model.document.inputs.values()), effort(model)
    for position, (name, spec) in enumerate(model.document.inputs.items()):
        if not spec.monotone or not applicants.axes[position].present:
            continue
        cells = applicants.pool(position, applicants.complete[position])
        more = np.interp(np.linspace(0, 1, _MORE_STEPS), np.linspace(0, 1, len(cells)), cells)
        steps = np.setdiff1d(np.union1d(cells, rounded(more, 4).clip(*cells[[0, -1]])), spec.codes)
        crowd = np.hstack([people, witnesses_for(model, name)])  # Chance misses narrow rules.
        if cost > 1:
            affordable = max(_FEWEST_APPLICANTS, MOST_ROWS // (cost * declared * len(steps)))
            crowd = crowd[:, :: math.ceil(crowd.shape[1] / affordable)]
        values, swept = np.repeat(crowd, len(steps), axis=1), np.tile(steps, crowd.shape[1])
        values[position] = swept
        values = applicants.derived(values)
        values[position] = swept  # A formula moves on its own.
        scores = model.decide(Batch(values, {}), reasons=False).score.reshape(-1, len(steps))
        rows, starts, ends = _worst_falls(scores if spec.monotone == "safer" else -scores, most)
        if len(rows):
            points = scores[rows, ends] - scores[rows, starts]
            before = values[:, rows * len(steps) + starts]
            yield name, spec.monotone, Moves(position, before, steps[starts], steps[ends], points)


def _worst_falls(rising: Floats, most: int) -> tuple[Integers, Integers, Integers]:
    """The rows of [applicants, steps] that fall furthest, with the steps from and to."""
    falls = np.nan_to_num(np.fmax.accumulate(rising, axis=1) - rising)
    steps = np.arange(rising.shape[1])
    rows = np.argsort(-falls.max(axis=1), kind="stable")[:most]
    rows = rows[falls[rows].max(axis=1) > TOLERANCE]
    ends = falls[rows].argmax(axis=1)
    at_peak = (falls[rows] == 0) & ~np.isnan(rising[rows]) & (steps < ends[:, None])
    return rows, (at_peak * steps).argmax(axis=1), ends

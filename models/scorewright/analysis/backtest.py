"""Scores against what became of the loans: ranking, and calibration by grade."""

from collections.abc import Mapping
from typing import Literal, NamedTuple, Self

import msgspec
import numpy as np
from numpy.typing import ArrayLike

from scorewright.analysis.statistics.calibration import (
    Verdict,
    jeffreys_test,
    totals,
    totals_by,
    verdicts,
)
from scorewright.analysis.statistics.metrics import Estimate, auc, gini, probability_of
from scorewright.analysis.statistics.sample import Sample
from scorewright.compiled import Floats
from scorewright.document.decision import Scale

_GRADED_LOG_ODDS = (-7.0, 2.2)  # The end grades are open, from a PD of about 0.1% and 90%.


class Outcomes(NamedTuple):
    """Each loan's score, and what became of it."""

    score: Floats
    sample: Sample

    @classmethod
    def of(cls, score: ArrayLike, defaults: ArrayLike, loans: ArrayLike | None = None) -> Self:
        """From one entry a loan, or with `loans`, from counts. Null scores are left out."""
        points, bad = np.asarray(score, float), np.asarray(defaults, np.int64)
        good = (1 if loans is None else np.asarray(loans, np.int64)) - bad
        counts = np.concatenate([bad, good]) * np.tile(np.isfinite(points), 2)
        defaulted = np.repeat(np.repeat([1.0, 0.0], len(points)), counts)
        return cls(np.repeat(np.tile(points, 2), counts), Sample.of(defaulted))


class GradeTest(msgspec.Struct, frozen=True):
    """Scores from `low` to under `high`, where None is open. `name` is the model's own.

    A small p-value means more defaults than `predicted` explains. `status` says what the model
    did to the risk, after allowing for the number of grades.
    """

    low: float | None
    high: float | None
    loans: int
    defaults: int
    predicted: float
    observed: Estimate
    jeffreys: float
    binomial: float
    status: Verdict
    name: str | None = None


class Backtest(msgspec.Struct, frozen=True):
    """`grades` run from the safest, and are the model's own, or else doublings of the odds."""

    status: Literal["measured", "too_little_data"]  # Of `auc` and `gini`.
    loans: int
    defaults: int
    auc: Estimate | None
    gini: Estimate | None
    overall: GradeTest | None
    grades: list[GradeTest]


def backtest(scale: Scale, outcomes: Outcomes, own: Mapping[str, float] | None = None) -> Backtest:
    """`own` has the model's grades, with the lowest score of each."""
    score, sample = outcomes
    if not len(sample):
        return Backtest("too_little_data", 0, 0, None, None, None, [])
    probability = probability_of(scale.log_odds(score))
    names = {low: name for name, low in (own or {}).items()}
    edges = sorted(names) or _doublings(scale)
    by_grade = totals_by(np.searchsorted(edges, score, "right"), probability, sample)
    bounds: list[float | None] = [None, *edges, None]
    groups = [(group, bounds[at], bounds[at + 1]) for at, group in reversed(by_grade.items())]
    groups.insert(0, (totals(probability, sample), None, None))
    statuses = verdicts([group for group, *_ in groups])
    overall, *grades = (
        GradeTest(
            low=low,
            high=high,
            loans=group.loans,
            defaults=group.defaults,
            predicted=group.predicted,
            observed=group.observed,
            jeffreys=jeffreys_test(*group.effective(group.predicted), group.predicted),
            binomial=group.too_many,
            status=status,
            name=None if low is None else names.get(low),
        )
        for (group, low, high), status in zip(groups, statuses, strict=True)
    )
    counts = len(sample), sample.defaults
    if not sample.has_enough_cases:
        return Backtest("too_little_data", *counts, None, None, overall, grades)
    area = auc(-score, sample)
    return Backtest("measured", *counts, area, gini(area), overall, grades)


def _doublings(scale: Scale) -> list[float]:
    ends = scale.line.intercept + scale.line.slope * np.array(_GRADED_LOG_ODDS)
    safest, riskiest = np.floor((ends - scale.points) / scale.pdo).astype(int).tolist()
    return [scale.points + step * scale.pdo for step in range(riskiest + 1, safest + 1)]

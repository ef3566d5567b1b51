"""Scores against what became of the loans: ranking, and calibration by grade."""

from typing import Literal, NamedTuple, Self, TypeAlias

import msgspec
import numpy as np
import scipy  # It loads `special` at the first use, so a worker that only scores never does.
from numpy.typing import ArrayLike

from scorewright.analysis.statistics.metrics import Estimate, auc, gini, probability_of, rate
from scorewright.analysis.statistics.sample import MIN_CASES, Sample
from scorewright.analysis.statistics.significance import STRICT_LEVEL, holm_levels
from scorewright.compiled import Floats, Integers
from scorewright.document.decision import Scale

MIN_LOANS = 30  # In a grade. With fewer, a test that passes says nothing.
_GRADED_LOG_ODDS = (-7.0, 2.2)  # The end grades are open, from a PD of about 0.1% and 90%.

Verdict: TypeAlias = Literal["consistent", "underestimated", "overestimated", "too_little_data"]


class Outcomes(NamedTuple):
    """Loans and defaults at each score. Scores have two decimals, so there are few of them."""

    score: Floats
    loans: Integers
    defaults: Integers

    @classmethod
    def of(cls, score: ArrayLike, defaults: ArrayLike, loans: ArrayLike | None = None) -> Self:
        """From one entry a loan, or with `loans`, from counts. Null scores are left out."""
        points = np.asarray(score, float)
        scored = np.isfinite(points)
        levels, level = np.unique(points[scored], return_inverse=True)
        weights = np.ones(len(points)) if loans is None else loans
        totals = (np.bincount(level, np.asarray(w, float)[scored]) for w in (weights, defaults))
        return cls(levels, *(total.astype(np.int64) for total in totals))


class GradeTest(msgspec.Struct, frozen=True):
    """Scores from `low` to under `high`, where None is open.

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


class Backtest(msgspec.Struct, frozen=True):
    """`grades` run from the safest, and each spans one doubling of the odds."""

    status: Literal["measured", "too_little_data"]  # Of `auc` and `gini`.
    loans: int
    defaults: int
    auc: Estimate | None
    gini: Estimate | None
    overall: GradeTest | None
    grades: list[GradeTest]


def jeffreys_test(loans: int, defaults: int, probability: float) -> float:
    return float(scipy.special.betainc(defaults + 0.5, loans - defaults + 0.5, probability))


def binomial_test(loans: int, defaults: int, probability: float) -> float:
    """The chance of this many defaults or more."""
    return (
        float(scipy.special.betainc(defaults, loans - defaults + 1, probability))
        if defaults
        else 1.0
    )


def backtest(scale: Scale, outcomes: Outcomes) -> Backtest:
    loans, defaults = int(outcomes.loans.sum()), int(outcomes.defaults.sum())
    if not loans:
        return Backtest("too_little_data", 0, 0, None, None, None, [])
    overall, *grades = _judged([_test(scale, outcomes, None, None), *_grades(scale, outcomes)])
    if min(defaults, loans - defaults) < MIN_CASES:
        return Backtest("too_little_data", loans, defaults, None, None, overall, grades)
    counts = np.concatenate([outcomes.defaults, outcomes.loans - outcomes.defaults])
    sample = Sample.of(np.repeat([1.0, 0.0], [defaults, loans - defaults]))
    area = auc(np.repeat(np.tile(-outcomes.score, 2), counts), sample)
    return Backtest("measured", loans, defaults, area, gini(area), overall, grades)


def log_odds_of(scale: Scale, score: Floats) -> Floats:
    return (score - scale.line.intercept) / scale.line.slope


def _grades(scale: Scale, outcomes: Outcomes) -> list[GradeTest]:
    def grade_of(score: Floats) -> Floats:
        return np.floor((score - scale.points) / scale.pdo)

    safest, riskiest = grade_of(
        scale.line.intercept + scale.line.slope * np.array(_GRADED_LOG_ODDS)
    )
    grade = grade_of(outcomes.score).clip(riskiest, safest)
    tests = []
    for step in np.unique(grade[outcomes.loans > 0])[::-1].tolist():
        low = None if step == riskiest else scale.points + step * scale.pdo
        high = None if step == safest else scale.points + (step + 1) * scale.pdo
        within = Outcomes(*(column[grade == step] for column in outcomes))
        tests.append(_test(scale, within, low, high))
    return tests


def _test(scale: Scale, outcomes: Outcomes, low: float | None, high: float | None) -> GradeTest:
    loans, defaults = int(outcomes.loans.sum()), int(outcomes.defaults.sum())
    predicted = float(outcomes.loans @ probability_of(log_odds_of(scale, outcomes.score))) / loans
    return GradeTest(
        low=low,
        high=high,
        loans=loans,
        defaults=defaults,
        predicted=predicted,
        observed=rate(defaults, loans),
        jeffreys=jeffreys_test(loans, defaults, predicted),
        binomial=binomial_test(loans, defaults, predicted),
        status="too_little_data",
    )


def _judged(tests: list[GradeTest]) -> list[GradeTest]:
    """The binomial test is exact, so the verdicts rest on it."""
    too_many = [test.binomial for test in tests]
    too_few = [binomial_test(t.loans, t.loans - t.defaults, 1 - t.predicted) for t in tests]
    under, over = (np.less(p, holm_levels(p, STRICT_LEVEL)) for p in (too_many, too_few))

    def verdict(place: int) -> Verdict:
        if under[place] or over[place]:
            return "underestimated" if under[place] else "overestimated"
        return "consistent" if tests[place].loans >= MIN_LOANS else "too_little_data"

    return [msgspec.structs.replace(t, status=verdict(place)) for place, t in enumerate(tests)]

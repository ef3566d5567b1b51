"""From a period's tally, reviews and outcomes to what a model's owner needs to know."""

import math
from collections.abc import Iterator
from typing import Literal, NamedTuple

from msgspec import Struct

from scorewright.analysis.backtest import Backtest, GradeTest, Outcomes, backtest
from scorewright.analysis.checks.match_causes import healthy_match
from scorewright.analysis.statistics.drift import MIN_ROWS, Drift, find_drift
from scorewright.analysis.statistics.fairness import Fairness, adverse_impact
from scorewright.analysis.statistics.metrics import Z_95, Estimate, rate
from scorewright.analysis.tally import MATCH_UNITS, STEPS_PER_PDO, Tally, far_apart_points
from scorewright.document import Document

_LARGE_PSI = 0.25  # The customary level. It words an alarm, and raises none.


class Weighted(NamedTuple):
    """A tally of weighted rows, and the number of equal rows that would tell as much."""

    tally: Tally
    effective_rows: float

    def effective(self, *counts: int) -> list[float]:
        return [count * self.effective_rows / max(self.tally.rows, 1) for count in counts]


class Reviews(Struct, frozen=True):
    """What underwriters made of the period's decisions."""

    referrals_approved: int = 0
    referrals_declined: int = 0
    approvals_overridden: int = 0
    declines_overridden: int = 0


class Volumes(Struct, frozen=True):
    """Rates are of the model's own decisions; `override_rate` is of its approvals and declines."""

    decisions: int
    approved: int
    referred: int
    declined: int
    approval_rate: Estimate | None
    referral_rate: Estimate | None
    decline_rate: Estimate | None
    override_rate: Estimate | None
    reviews: Reviews


class ScoreStep(Struct, frozen=True):
    low: float
    high: float
    rows: int


class MatchIndex(Struct, frozen=True):
    """`histogram` counts by tenths, and `unmatched` the decisions with an index of 0."""

    status: Literal["healthy", "low", "high", "too_little_data"]
    mean: Estimate | None
    band: tuple[float, float]
    trained: float | None
    histogram: list[int]
    unmatched: int


class Firing(Struct, frozen=True):
    rule: str
    rows: int
    share: float


class FactorFigures(Struct, frozen=True):
    """`unmatched` counts the decisions for which none of the factor's rules fired."""

    name: str
    mean_points: float
    mean_match_index: float
    unmatched: int


class Disagreement(Struct, frozen=True, omit_defaults=True):
    """Rules against network. `far_apart` and the next two are shares;

    "Alone" means that this score reaches `approve_from`, and the other does not.
    A network with a `limit` has no score of its own. The gap is then the size of its adjustment,
    and the last two shares are of the scores that it takes under the cut-off, and over it.
    """

    compared: int
    mean_gap: float
    far_apart_points: float
    far_apart: float
    rules_alone_approve: float
    network_alone_approves: float
    limit: float | None = None


class Alarm(Struct, frozen=True):
    """`subject` is the input, grade or attribute concerned. `message` stands alone."""

    code: Literal["score_drift", "input_drift", "match_index", "calibration", "adverse_impact"]
    subject: str | None
    message: str


class Monitoring(Struct, frozen=True):
    """`too_little_data` means that there is no alarm, but too few decisions to take comfort."""

    status: Literal["ok", "alarm", "too_little_data"]
    alarms: list[Alarm]
    volumes: Volumes
    scores: list[ScoreStep]
    score_drift: Drift
    input_drift: list[Drift]
    match_index: MatchIndex
    rules: list[Firing]
    warnings: dict[str, int]
    disagreement: Disagreement | None
    outcomes: Backtest
    fairness: list[Fairness]
    factors: list[FactorFigures]


def monitor(
    document: Document,
    tally: Tally,
    *,
    reviews: Reviews | None = None,
    outcomes: Outcomes | None = None,
    weighted: Weighted | None = None,
    fairness: list[Fairness] | None = None,
) -> Monitoring:
    """The findings for one version of a model over one period.

    With `weighted`, shares, means and tests rest on that. `fairness` replaces the tally's groups.
    """
    if tally.model != document.content_hash:
        raise ValueError("the tally was made for another version of the model")
    weighted = weighted or Weighted(tally, tally.rows)
    book, effective = weighted.tally, weighted.effective
    inputs = {name: effective(*counts) for name, counts in book.inputs.items()}
    score_drift, input_drift = find_drift(document, effective(*book.score_bins), inputs)
    match_index, factors = _match_index(document, tally, weighted), _factors(document, tally, book)
    tested = backtest(document.scale, outcomes or Outcomes.of([], []), document.grades)
    fairness = adverse_impact(tally.groups) if fairness is None else fairness
    alarms = [
        *_drift_alarms(document, score_drift, input_drift),
        *_match_alarms(match_index, factors),
        *_calibration_alarms(tested),
        *_fairness_alarms(fairness),
    ]
    return Monitoring(
        status="alarm" if alarms else "ok" if tally.rows >= MIN_ROWS else "too_little_data",
        alarms=alarms,
        volumes=count_volumes(tally, reviews or Reviews(), weighted),
        scores=_score_steps(document, tally),
        score_drift=score_drift,
        input_drift=input_drift,
        match_index=match_index,
        rules=[
            Firing(rule, tally.fired.get(rule, 0), book.fired.get(rule, 0) / max(book.rows, 1))
            for rule in document.rules
        ],
        warnings=dict(sorted(tally.warnings.items(), key=lambda item: (-item[1], item[0]))),
        disagreement=_disagreement(document, tally, book),
        outcomes=tested,
        fairness=fairness,
        factors=factors,
    )


def grade_name(grade: GradeTest) -> str:
    return grade.name or score_range(grade)


def score_range(grade: GradeTest) -> str:
    if grade.low is None:
        return "all scores" if grade.high is None else f"under {grade.high:g}"
    return f"{grade.low:g} and over" if grade.high is None else f"{grade.low:g}–{grade.high:g}"


def count_volumes(tally: Tally, reviews: Reviews, weighted: Weighted | None = None) -> Volumes:
    def share(events: float, rows: float) -> Estimate | None:
        return rate(events, rows) if rows else None

    weighted = weighted or Weighted(tally, tally.rows)
    approved, referred, declined = tally.decisions
    rates = [
        share(n, weighted.effective_rows) for n in weighted.effective(*weighted.tally.decisions)
    ]
    overridden = reviews.approvals_overridden + reviews.declines_overridden
    return Volumes(
        decisions=tally.rows,
        approved=approved,
        referred=referred,
        declined=declined,
        approval_rate=rates[0],
        referral_rate=rates[1],
        decline_rate=rates[2],
        override_rate=share(overridden, approved + declined),
        reviews=reviews,
    )


def _score_steps(document: Document, tally: Tally) -> list[ScoreStep]:
    counts, start = tally.score_steps, document.scale.points
    width = document.scale.pdo / STEPS_PER_PDO
    return [
        ScoreStep(start + step * width, start + (step + 1) * width, counts.get(step, 0))
        for step in range(min(counts, default=0), max(counts, default=-1) + 1)
    ]


def _match_index(document: Document, tally: Tally, weighted: Weighted) -> MatchIndex:
    (book, size), (low, high) = weighted, healthy_match(document)
    status: Literal["healthy", "low", "high", "too_little_data"] = "too_little_data"
    mean = None
    if rows := book.rows:
        value = book.match_sum / rows / MATCH_UNITS
        spread = (rows * book.match_squares - book.match_sum**2) / (rows**2 * max(size - 1, 1))
        reach = Z_95 * math.sqrt(max(spread, 0)) / MATCH_UNITS
        mean = Estimate(value, max(value - reach, 0.0), min(value + reach, 1.0))
        if tally.rows >= MIN_ROWS:
            status = "low" if value < low else "high" if value > high else "healthy"
    trained = document.training.mean_match_index if document.training else None
    return MatchIndex(status, mean, (low, high), trained, tally.match_bins, tally.unmatched)


def _factors(document: Document, tally: Tally, book: Tally) -> list[FactorFigures]:
    """A factor that no rule concludes takes no part in a decision, and is left out."""
    return [
        FactorFigures(
            name,
            book.factor_cents[name] / 100 / book.rows,
            book.factor_match_sums[name] / MATCH_UNITS / book.rows,
            tally.factor_unmatched[name],
        )
        for name in document.factors
        if tally.rows and document.blocks[name].is_concluded
    ]


def _disagreement(document: Document, tally: Tally, book: Tally) -> Disagreement | None:
    if not (rows := book.compared):
        return None
    return Disagreement(
        compared=tally.compared,
        mean_gap=book.gap_cents / 100 / rows,
        far_apart_points=far_apart_points(document),
        far_apart=book.far_apart / rows,
        rules_alone_approve=book.rules_alone_approve / rows,
        network_alone_approves=book.network_alone_approves / rows,
        limit=document.network_limit,
    )


def _drift_alarms(document: Document, score: Drift, inputs: list[Drift]) -> Iterator[Alarm]:
    def told(drift: Drift) -> str:
        psi, moved = drift.psi or 0.0, drift.most_moved
        size = "markedly" if psi < _LARGE_PSI else "far"
        return (
            f"has moved {size} from training (PSI {psi:.3f}, alarm from {drift.threshold:.3f}): "
            f"`{moved.label}` holds {moved.share:.1%} of the rows, up from {moved.trained:.1%}"
        )

    if score.status == "drifted":
        edited = "" if document.calibrated else "; edits to the model since then may be the cause"
        yield Alarm("score_drift", None, f"the score {told(score)}{edited}")
    for drift in sorted(inputs, key=lambda drift: -(drift.psi or 0)):
        if drift.status == "drifted":
            yield Alarm("input_drift", drift.name, f"`{drift.name}` {told(drift)}")


def _match_alarms(match: MatchIndex, factors: list[FactorFigures]) -> Iterator[Alarm]:
    """Only when the whole interval is outside the band."""
    (low, high), mean = match.band, match.mean
    if mean and match.status != "too_little_data" and (mean.high < low or mean.low > high):
        message = (
            f"the mean match index is {mean.value:.2f}, outside the healthy band of {low} to "
            f"{high}: the rules and these applicants do not fit"
        )
        if worst := min(factors, key=lambda factor: factor.mean_match_index, default=None):
            message += f"; the factor that matches worst is `{worst.name}`"
        yield Alarm("match_index", None, message)


def _calibration_alarms(tested: Backtest) -> Iterator[Alarm]:
    for grade in (tested.overall, *tested.grades):
        if grade and grade.status == "underestimated":
            subject = None if grade is tested.overall else grade_name(grade)
            where = f"in grade `{subject}`" if grade.name else f"for scores {subject}"
            message = (
                f"risk is underestimated {where if subject else 'overall'}: "
                f"{grade.defaults:,} of {grade.loans:,} loans defaulted "
                f"({grade.observed.value:.1%}), where {grade.predicted:.1%} was predicted"
            )
            yield Alarm("calibration", subject, message)


def _fairness_alarms(attributes: list[Fairness]) -> Iterator[Alarm]:
    for fairness in attributes:
        for group in fairness.groups:
            if group.ratio and group.status == "adverse":
                message = (
                    f"by `{fairness.attribute}`, the group `{group.name}` is approved at "
                    f"{group.ratio.value:.2f} of the rate of `{fairness.reference}`"
                )
                yield Alarm("adverse_impact", fairness.attribute, message)

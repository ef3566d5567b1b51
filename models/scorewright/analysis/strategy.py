"""The strategy table: what each cut-off would approve, lose and earn."""

import math

import msgspec
import numpy as np
from numpy.typing import ArrayLike

from scorewright.analysis.statistics.metrics import quantiles
from scorewright.analysis.statistics.sample import Sample, effective_size
from scorewright.compiled import Floats
from scorewright.document import Document
from scorewright.document.decision import Policy
from scorewright.errors import DataError
from scorewright.model import Model
from scorewright.scoring.batch import Batch
from scorewright.scoring.policy import APPROVE, REFER

MOST_REFERRED = 0.1  # Of the applicants, by a proposed policy.
_ANY_SCORE = -1e300
_SHARES = np.linspace(0, 0.95, 20)
_Z_95_ONE_SIDED = 1.645
_LEAST_PDO_FOR_WHOLE_POINTS = 5


class CutOff(msgspec.Struct, frozen=True):
    """Approving from this score, but for those whom a crisp rule or a warning stops."""

    cut_off: float
    approval_rate: float
    default_rate: float | None  # Among the approved.
    predicted_default_rate: float | None
    defaults_avoided: float  # The share of all defaults that is not approved.
    profit: float | None  # In all, on the approved loans.
    profit_per_applicant: float | None


class Band(msgspec.Struct, frozen=True):
    """A policy's two cut-offs, and the shares of the applicants that get each decision."""

    approve_from: float
    decline_below: float | None
    approved: float
    referred: float
    declined: float


class Strategy(msgspec.Struct, frozen=True):
    """`cut_offs` rise, and include those of the `current` and the `proposed` policy."""

    cut_offs: list[CutOff]
    current: Band | None
    proposed: Band  # The most profitable, or without amounts, as training would propose.


class Book:
    """A sample's scores, and the decisions that it would get were there no cut-off."""

    def __init__(self, document: Document, sample: Sample) -> None:
        policy = document.policy or Policy(approve_from=0)
        self._kept = policy.model_dump(include={"min_match"}, exclude_unset=True)
        lenient = Model(document.replace(policy=Policy(approve_from=_ANY_SCORE, **self._kept)))
        scores = lenient.decide(Batch(sample.values, {}), reasons=False)
        if np.isnan(scores.score).all():
            raise DataError("no rule fires for any of the rows, so there is no score to cut off")
        self._sample, self._scale = sample, document.scale
        self._decimals = 0 if document.scale.pdo >= _LEAST_PDO_FOR_WHOLE_POINTS else 2
        self._score, self._predicted = scores.score, scores.probability_of_default
        # The highest cut-off that approves each, which a blank may hold under the score.
        self._stressed, _ = lenient.stress_test.lowest(sample.values, scores.score)
        self._approvable, self._doubtful = scores.decision == APPROVE, scores.decision == REFER
        self._shares = sample.weights / sample.weights.sum()
        self._average = sample.default_rate
        if document.training and document.training.long_run:  # Its scale is not that of these rows.
            scored = ~np.isnan(self._score)
            self._average = sample.outcomes[scored].mean(self._predicted[scored])

    def average_cut_off(self) -> float:
        """It approves those who are safer than the average."""
        rate, points = self._average, self._scale.line
        score = points.intercept + points.slope * math.log(rate / (1 - rate))
        return round(score, self._decimals)

    def cut_off_approving(self, share: float) -> float:
        """The one that comes nearest to this approval rate."""
        rows = np.flatnonzero(self._approvable)
        if not len(rows):
            return float(np.nanmax(self._score))
        rows = rows[np.argsort(-self._stressed[rows], kind="stable")]
        return float(self._stressed[rows[np.abs(self._shares[rows].cumsum() - share).argmin()]])

    def best_cut_off(self, profits: Floats) -> float:
        """The strictest of those that earn most. It may approve nobody."""
        scores = self._floor(self._stressed[self._approvable])
        steps, step_of = np.unique(scores, return_inverse=True)
        earned = np.bincount(step_of, (profits * self._shares)[self._approvable], len(steps))
        cut_offs = np.append(math.floor(np.nanmax(self._score)) + 1, steps[::-1])
        return float(cut_offs[np.append(0, earned[::-1].cumsum()).argmax()])

    def policy_from(self, approve_from: float) -> Policy:
        """Refer down to twice the odds of default, or as far as `MOST_REFERRED` allows."""
        # New applicants differ from these by chance, and must stay within the share too.
        variance = MOST_REFERRED * (1 - MOST_REFERRED) / effective_size(self._shares)
        room = MOST_REFERRED - _Z_95_ONE_SIDED * math.sqrt(variance)
        below = self._score < approve_from
        doubtful = self._doubtful | (self._approvable & (self._stressed < approve_from))
        room -= self._shares @ (doubtful & ~below)
        rows = np.flatnonzero(below & (self._approvable | self._doubtful))
        rows = rows[np.argsort(-self._score[rows], kind="stable")]
        too_many = self._score[rows[self._shares[rows].cumsum() > room]]
        lowest = approve_from - self._scale.pdo
        if len(too_many):
            lowest = max(lowest, float(self._floor(too_many[0])) + 0.1**self._decimals)
        decline_below = min(round(lowest, 2), approve_from)
        return Policy(approve_from=approve_from, decline_below=decline_below, **self._kept)

    def proposal(self, approval_rate: float | None) -> Policy:
        """Approve the target share, or else those who are safer than the average."""
        if approval_rate is None:
            return self.policy_from(self.average_cut_off())
        return self.policy_from(self.cut_off_approving(approval_rate))

    def band(self, policy: Policy) -> Band:
        approved = self._approvable & (self._stressed >= policy.approve_from)
        declined = ~(self._approvable | self._doubtful)
        if policy.decline_below is not None:
            declined |= self._score < policy.decline_below
        shares = map(self._sample.mean, (approved, ~(approved | declined), declined))
        return Band(policy.approve_from, policy.decline_below, *shares)

    def spread_cut_offs(self) -> list[float]:
        """Round scores, with about a twentieth of the applicants from each to the next."""
        scored = ~np.isnan(self._score)
        scores, weights = self._score[scored], self._shares[scored]
        return list(self._floor(quantiles(scores, _SHARES, weights)).tolist())

    def at(self, cut_off: float, profits: Floats | None) -> CutOff:
        sample, approved = self._sample, self._approvable & (self._stressed >= cut_off)
        loans = sample.outcomes[approved]
        profit = None if profits is None else float(loans.weights @ profits[approved])
        return CutOff(
            cut_off=cut_off,
            approval_rate=sample.mean(approved),
            default_rate=loans.default_rate if len(loans) else None,
            predicted_default_rate=loans.mean(self._predicted[approved]) if len(loans) else None,
            defaults_avoided=sample.mean(sample.defaulted * ~approved) / sample.default_rate,
            profit=profit,
            profit_per_applicant=None if profit is None else profit / float(sample.weights.sum()),
        )

    def _floor(self, scores: Floats) -> Floats:
        unit = 10**self._decimals
        floored: Floats = np.floor(np.round(scores * unit, 6)) / unit
        return floored


def strategy_table(
    model: Model, sample: Sample, gain: ArrayLike | None = None, loss: ArrayLike | None = None
) -> Strategy:
    """The sample holds both outcomes.

    `gain` is what a repaid loan earns and `loss` what a default costs: one amount, or each row's.
    """
    book, policy = Book(model.document, sample), model.document.policy
    profits = None
    if gain is not None and loss is not None:
        profits = np.where(sample.defaulted > 0, -np.asarray(loss, float), np.asarray(gain, float))
    best = book.average_cut_off() if profits is None else book.best_cut_off(profits)
    cut_offs = {*book.spread_cut_offs(), best, *([policy.approve_from] if policy else [])}
    return Strategy(
        [book.at(cut_off, profits) for cut_off in sorted(cut_offs)],
        book.band(policy) if policy else None,
        book.band(book.policy_from(best)),
    )

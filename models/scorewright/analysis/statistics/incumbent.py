"""Our score beside the score or grade that the lender uses today, on the same loans."""

from typing import Literal, NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from scorewright.analysis.statistics.metrics import Estimate, auc, auc_gain, quantiles, share_of
from scorewright.analysis.statistics.sample import Sample
from scorewright.compiled import Floats, Integers

_USUAL_APPROVAL_RATE = 0.8  # For the swap sets of a model that approves everyone, or no one.
Approver = Literal["both", "model", "incumbent", "neither"]


class Incumbent(NamedTuple):
    """`values` are scores, or indices into `grades`; NaN where there is none.

    Which end is the safe one is read from the outcomes, as is the order of unordered grades.
    """

    column: str
    values: Floats
    grades: tuple[str, ...] = ()
    ordered: bool = True

    def take(self, rows: Integers | NDArray[np.bool_]) -> "Incumbent":
        return self._replace(values=self.values[rows])


class SwapSet(msgspec.Struct, frozen=True):
    """Loans that tie at a cut-off count in part, so `loans` is rounded."""

    approved_by: Approver
    loans: int
    share: float
    default_rate: Estimate | None


class IncumbentComparison(msgspec.Struct, frozen=True):
    """On the loans that both score. `gain` is `auc` − `incumbent_auc`, with its paired interval.

    `reading` says how the column was understood. In the swap sets, each approves its safest
    `approval_rate` of the loans; the two default rates are of those.
    """

    column: str
    reading: str
    loans: int
    unscored: int  # Loans that the incumbent has no score for.
    auc: Estimate
    incumbent_auc: Estimate
    gain: Estimate
    approval_rate: float
    default_rate: float
    incumbent_default_rate: float
    swap_sets: list[SwapSet]


def compare_incumbent(
    incumbent: Incumbent, risk: Floats, sample: Sample, approved: NDArray[np.bool_]
) -> IncumbentComparison | None:
    """`approved` gives the approval rate to compare at. None if the loans are too few."""
    both = ~np.isnan(incumbent.values)
    risk, sample = risk[both], sample.outcomes[both]
    if not sample.has_enough_cases:
        return None
    rival, reading = _as_risk(incumbent.take(both), sample)
    share = sample.mean(approved[both])
    share = share if 0 < share < 1 else _USUAL_APPROVAL_RATE
    ours, theirs = (_safest(each, share, sample.weights) for each in (risk, rival))
    common = np.minimum(ours, theirs)
    return IncumbentComparison(
        column=incumbent.column,
        reading=reading,
        loans=len(sample),
        unscored=int(np.count_nonzero(~both)),
        auc=auc(risk, sample),
        incumbent_auc=auc(rival, sample),
        gain=auc_gain(risk, rival, sample),
        approval_rate=share,
        default_rate=sample.mean(ours * sample.defaulted) / share,
        incumbent_default_rate=sample.mean(theirs * sample.defaulted) / share,
        swap_sets=[
            _swap_set("both", common, sample),
            _swap_set("model", ours - common, sample),
            _swap_set("incumbent", theirs - common, sample),
            _swap_set("neither", 1 - np.maximum(ours, theirs), sample),
        ],
    )


def _as_risk(incumbent: Incumbent, sample: Sample) -> tuple[Floats, str]:
    values, grades = incumbent.values, incumbent.grades
    if not incumbent.ordered:
        grade = values.astype(np.int64)
        bad, all_ = (np.bincount(grade, w * sample.weights) for w in (sample.defaulted, 1))
        values = (bad[grade] / all_[grade]).round(12)
    rises = auc(values, sample).value >= 0.5
    risk = values if rises else -values
    if not grades:
        return risk, f"a higher value is {'riskier' if rises else 'safer'}"
    best, worst = (grades[int(incumbent.values[at])] for at in (risk.argmin(), risk.argmax()))
    how = "" if incumbent.ordered else ", ordered by their default rates here, which favours it"
    return risk, f"the grades run from `{best}`, the safest, to `{worst}`{how}"


def _safest(risk: Floats, share: float, weights: Floats) -> Floats:
    """How much of each loan is among the safest `share`. Ties at the cut-off share the rest."""
    (cut_off,) = quantiles(risk, np.array([share]), weights)
    below, tied = risk < cut_off, risk == cut_off
    part = (share * weights.sum() - weights[below].sum()) / weights[tied].sum()
    return np.asarray(below + tied * np.clip(round(part, 6), 0, 1))


def _swap_set(approved_by: Approver, part: Floats, sample: Sample) -> SwapSet:
    rows = part > 0
    rate = share_of(sample.defaulted[rows], (part * sample.weights)[rows]) if rows.any() else None
    return SwapSet(approved_by, round(float(part.sum())), sample.mean(part), rate)

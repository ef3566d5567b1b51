"""Ranking and calibration in parts of a book, and the search for parts that are mispredicted."""

from collections.abc import Sequence
from typing import NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from scorewright.analysis.statistics.calibration import (
    MIN_LOANS,
    Totals,
    Verdict,
    totals_by,
    verdicts,
)
from scorewright.analysis.statistics.metrics import Estimate, auc, probability_of, shift_to
from scorewright.analysis.statistics.sample import Sample
from scorewright.analysis.statistics.significance import STRICT_LEVEL
from scorewright.compiled import Floats, Integers

MATERIAL_ERROR = 0.1  # Of the predicted rate. In a large book, far less is beyond chance.
_MOST_FOUND = 5


class Split(NamedTuple):
    """Rows divided by one column: each row's `group` is an index into `labels`."""

    column: str
    labels: list[str]
    group: Integers

    def take(self, rows: Integers | NDArray[np.bool_]) -> "Split":
        return self._replace(group=self.group[rows])


class Segment(msgspec.Struct, frozen=True):
    """`loans` and `defaults` count rows; `share` and the rates are weighted.

    `status` says what the model did to the risk. `auc` takes ten loans of each outcome.
    """

    column: str
    label: str
    loans: int
    defaults: int
    share: float
    predicted: float
    observed: Estimate
    auc: Estimate | None
    status: Verdict

    @property
    def is_mispredicted(self) -> bool:
        return self.status in ("underestimated", "overestimated")


def by_segment(split: Split, log_odds: Floats, sample: Sample) -> list[Segment]:
    """The figures of each group that has a loan, in the order of the labels."""
    if not len(sample):
        return []
    groups = totals_by(split.group, probability_of(log_odds), sample)
    statuses = verdicts(list(groups.values()))
    return [
        _segment(split, at, group, status, log_odds, sample)
        for (at, group), status in zip(groups.items(), statuses, strict=True)
    ]


def mispredicted(splits: Sequence[Split], log_odds: Floats, sample: Sample) -> list[Segment]:
    """The groups whose error is material, beyond chance, and their own; the plainest first.

    The error of the whole book is corrected before the search, and that of each find after it,
    so that one cause is not reported under many names.
    """
    if not (sample.has_enough_cases and splits):
        return []
    stated = [totals_by(split.group, probability_of(log_odds), sample) for split in splits]
    tested = [(s, at) for s, groups in enumerate(stated) for at in groups]
    tested = [(s, at) for s, at in tested if MIN_LOANS <= stated[s][at].loans < len(sample)]
    level = STRICT_LEVEL / max(len(tested), 1)
    suspects = [
        (s, at)
        for s, at in tested
        if _is_material(stated[s][at]) and _chance(stated[s][at]) < level
    ]
    found: list[Segment] = []
    corrected = log_odds.copy()
    while suspects and len(found) < _MOST_FOUND:
        corrected += shift_to(sample.default_rate, corrected, sample.weights)
        probability = probability_of(corrected)
        left = {s: totals_by(splits[s].group, probability, sample) for s in dict(suspects)}
        errors = {
            (s, at): error
            for s, at in suspects
            if _chance(error := _against_rest(left[s][at], sample)) < level
            and _excess(error) * _excess(stated[s][at]) > 0
        }
        if not errors:
            break
        # A group and the rest of the book are equally far off; the smaller is the news.
        s, at = max(errors, key=lambda key: _deviations(left[key[0]][key[1]]))
        status: Verdict = "underestimated" if _excess(stated[s][at]) > 0 else "overestimated"
        found.append(_segment(splits[s], at, stated[s][at], status, log_odds, sample))
        rows = splits[s].group == at
        corrected[rows] += shift_to(
            stated[s][at].default_rate, corrected[rows], sample.weights[rows]
        )
        suspects.remove((s, at))
    return found


def _segment(
    split: Split, at: int, group: Totals, status: Verdict, log_odds: Floats, sample: Sample
) -> Segment:
    rows = split.group == at
    part = sample.outcomes[rows]
    if status != "too_little_data" and not _is_material(group):
        status = "consistent"
    return Segment(
        column=split.column,
        label=split.labels[at],
        loans=group.loans,
        defaults=group.defaults,
        share=group.weight / float(sample.weights.sum()),
        predicted=group.predicted,
        observed=group.observed,
        auc=auc(log_odds[rows], part) if part.has_enough_cases else None,
        status=status,
    )


def _excess(group: Totals) -> float:
    return group.default_rate - group.predicted


def _is_material(group: Totals) -> bool:
    return abs(_excess(group)) >= MATERIAL_ERROR * group.predicted


def _chance(group: Totals) -> float:
    return min(group.too_many, group.too_few)


def _deviations(group: Totals) -> float:
    """The square of the error in standard deviations, which still orders chances that are 0."""
    loans, _ = group.effective(group.predicted)
    return loans * _excess(group) ** 2 / max(group.predicted * (1 - group.predicted), 1e-12)


def _against_rest(group: Totals, sample: Sample) -> Totals:
    """Correcting the whole book also removes the group's share of its own variance."""
    rest = 1 - group.weight / float(sample.weights.sum())
    return group._replace(weight=group.weight / max(rest, 0.01))

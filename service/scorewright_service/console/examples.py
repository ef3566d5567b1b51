"""Made-up applicants, drawn from the aggregates that a model keeps of its training data."""

from functools import lru_cache

import numpy as np

from scorewright import Model
from scorewright.analysis.probing.applicants import Applicants, Application, application_of
from scorewright.compiled import Floats
from scorewright.scoring.reference import reference_applicant
from scorewright.scoring.result import DECISIONS

CROWD = 500  # Shares come out to about two points, and a wide network scores it in 10 ms.
TYPICAL = "Typical"
_CACHED = 8  # The drafts and versions that people are looking at.
_LABELS = {"approve": "Approved", "refer": "Referred", "decline": "Declined"}


@lru_cache(_CACHED)
def crowd(model: Model) -> Floats:
    return Applicants(model.document).like_training(CROWD)


@lru_cache(_CACHED)
def examples(model: Model) -> dict[str, Application]:
    """The reference applicant, and one for each decision that the crowd gets."""
    document, values = model.document, crowd(model)
    typical = reference_applicant(document)
    if document.dates:
        typical = Applicants(document).dated(typical[:, None])[:, 0]
    found = {TYPICAL: application_of(document, typical)}
    scores = model.decide(model.admit(values.copy()), reasons=False)
    for code, decision in enumerate(DECISIONS):
        rows = np.flatnonzero(scores.decision == code)
        by_score = _decided_by_score(model, scores.score[rows], decision)
        plain = rows[by_score & ~scores.warnings[rows].any(axis=1)]
        if len(rows := plain if len(plain) else rows):
            middle = rows[np.argsort(scores.score[rows])[len(rows) // 2]]
            found[_LABELS[decision]] = application_of(document, values[:, middle])
    return found


def first_example(model: Model) -> str:
    """One near the cut-offs has rules on both sides, and so the most to show."""
    return _LABELS["refer"] if _LABELS["refer"] in examples(model) else TYPICAL


def _decided_by_score(model: Model, scores: Floats, decision: str) -> np.ndarray:
    """An example teaches more if the score decided it, and not a crisp rule."""
    policy = model.document.policy
    if policy is None or decision == "approve":
        return np.isfinite(scores)
    limit = policy.decline_below if decision == "decline" else policy.approve_from
    return scores < (limit or policy.approve_from)

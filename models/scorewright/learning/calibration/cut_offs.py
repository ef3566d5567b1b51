"""Proposing a policy, and counting what a policy does."""

import math

import numpy as np

from scorewright.analysis.statistics.sample import Sample
from scorewright.compiled import Floats
from scorewright.document import Document
from scorewright.document.decision import Policy
from scorewright.learning.summary import CutOffs
from scorewright.model import Model
from scorewright.scoring.batch import Batch
from scorewright.scoring.policy import APPROVE, DECLINE, REFER

_ANY_SCORE = -1e300


def propose_policy(document: Document, sample: Sample, approval_rate: float | None) -> Policy:
    """Approve the target share, or else those safer than the average; decline at twice the odds."""
    kept = (
        document.policy.model_dump(include={"min_match"}, exclude_unset=True)
        if document.policy
        else {}
    )
    if approval_rate is None:
        rate, points = sample.defaults / len(sample), document.scale.line
        approve_from = float(round(points.intercept + points.slope * math.log(rate / (1 - rate))))
    else:
        lenient = Model(document.replace(policy=Policy(approve_from=_ANY_SCORE, **kept)))
        scores = lenient.decide(Batch(sample.values, {}), reasons=False)
        approvable = np.sort(scores.score[scores.decision == APPROVE])[::-1]
        wanted = max(round(approval_rate * len(scores.score)), 1)
        approve_from = float(approvable[:wanted].min(initial=np.nanmax(scores.score)))
    decline_below = round(approve_from - document.scale.pdo, 2)
    return Policy(approve_from=approve_from, decline_below=decline_below, **kept)


def count_decisions(
    model: Model, sample: Sample, risk: Floats, *, proposed: bool
) -> CutOffs | None:
    """`risk` ranks the rows for the default rate, which a model would flatter on its own rows."""
    if (policy := model.document.policy) is None:
        return None
    decisions = model.decide(Batch(sample.values, {}), reasons=False).decision
    counts = np.bincount(decisions, minlength=3)
    safest = sample.defaulted[np.argsort(risk, kind="stable")[: counts[APPROVE]]]
    approved, referred, declined = (counts[[APPROVE, REFER, DECLINE]] / len(decisions)).tolist()
    default_rate = float(safest.mean()) if len(safest) else None
    return CutOffs(
        policy.approve_from,
        policy.decline_below,
        proposed,
        approved,
        referred,
        declined,
        default_rate,
    )

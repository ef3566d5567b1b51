"""Proposing a policy, and counting what a policy does."""

import numpy as np
from msgspec.structs import asdict

from scorewright.analysis.statistics.sample import Sample
from scorewright.analysis.strategy import Book
from scorewright.compiled import Floats
from scorewright.document import Document
from scorewright.document.decision import Policy
from scorewright.learning.summary import CutOffs


def propose_policy(document: Document, sample: Sample, approval_rate: float | None) -> Policy:
    """Approve the target share, or else those who are safer than the average."""
    book = Book(document, sample)
    if approval_rate is None:
        return book.policy_from(book.average_cut_off())
    return book.policy_from(book.cut_off_approving(approval_rate))


def count_decisions(
    document: Document, sample: Sample, risk: Floats, *, proposed: bool
) -> CutOffs | None:
    """`risk` ranks the rows for the default rate, which a model would flatter on its own rows."""
    if document.policy is None:
        return None
    band, order = Book(document, sample).band(document.policy), np.argsort(risk, kind="stable")
    shares = sample.weights[order] / sample.weights.sum()
    safest = sample.outcomes[order[shares.cumsum() - shares / 2 < band.approved]]
    rate = safest.default_rate if len(safest) else None
    return CutOffs(**asdict(band), proposed=proposed, default_rate_if_approved=rate)

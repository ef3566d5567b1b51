"""Underwriters settle referrals and override automatic decisions. The original stays as it was."""

from typing import Literal

from scorewright.errors import ErrorDetail
from scorewright_service.access import SEARCHERS, UNDERWRITERS, Caller
from scorewright_service.errors import Conflict, InvalidRequest
from scorewright_service.runtime.service import Service
from scorewright_service.store import decisions, existing, models, outcomes, reviews
from scorewright_service.store.reviews import Review
from scorewright_service.store.schema import now
from scorewright_service.usecases.decision_lookup import decision_for, erased
from scorewright_service.usecases.decisions import Record, page_of_records
from scorewright_service.usecases.paging import Page

# A page of text. Longer papers belong in the loan's own file.
MAX_REASON = 4_000


def review_queue(
    service: Service, caller: Caller, model: str | None, cursor: str, limit: int
) -> Page[Record]:
    """Referrals that await a review, oldest first."""
    caller.require(SEARCHERS)
    with service.database.reading() as connection:
        states = models.every(connection) if model is None else [existing.model(connection, model)]
        ids = reviews.waiting(connection, (state.name for state in states), cursor, limit + 1)
        return page_of_records(connection, caller, ids, limit)


def review_decision(
    service: Service,
    caller: Caller,
    decision_id: str,
    verdict: Literal["approve", "decline"],
    reason: str,
) -> Review:
    """A decision is reviewed once: of two at the same time, the second gets `Conflict`."""
    caller.require(UNDERWRITERS)
    reason = written_reason(reason)
    with service.database.writing() as connection:
        decision = decision_for(connection, caller, decision_id)
        if not decisions.lock_unerased(connection, [decision_id]):
            raise erased()
        if first := reviews.of_decisions(connection, [decision_id]).get(decision_id):
            if (first.reviewer, first.decision, first.reason) == (caller.name, verdict, reason):
                return first  # a retry
            raise Conflict(f"{first.reviewer} has already reviewed this decision: {first.decision}")
        if decision.decision == verdict:
            raise Conflict(f"the model's decision is already `{verdict}`, so there is no override")
        review = Review(verdict, decision.decision, reason, caller.name, now())
        reviews.add(connection, decision, review)
        outcomes.set_granted(connection, decision_id, granted=verdict == "approve")
    return review


def written_reason(reason: str) -> str:
    reason = reason.strip()
    if not 0 < len(reason) <= MAX_REASON or "\0" in reason:
        message = f"`reason` must be written out, in at most {MAX_REASON} characters"
        raise InvalidRequest([ErrorDetail("reason", message)])
    return reason
